//! A day of three channels at 50 Hz, from CSV to segments, beside MiniRocket's prediction of all its windows.
//!
//! The peer is timed on one hour's windows, which it is given as an array, and that time is scaled.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use fitting::{Seed, normal};
use serde_json::{Value, json};

use super::harness::{Bench, at_least, at_most, number};
use super::process::pathlearn;

const RATE: usize = 50;
const HOUR: usize = 3600 * RATE;
pub const WINDOW: usize = 128;
/// Each activity lasts for so many rows, which is a whole number of windows.
const STRETCH: usize = 8 * WINDOW;

/// The class and the values of each row: noisy waves, whose frequency changes with the class.
fn rows(seed: u64) -> impl Iterator<Item = (usize, [f64; 3])> {
    let mut rng = Seed(seed).rng();
    (0..).map(move |row: usize| {
        let class = row / STRETCH % 6;
        let phase = row as f64 * (0.15 + 0.03 * class as f64);
        (class, [0.0, 1.0, 2.0].map(|shift| (phase + shift).sin() + normal(&mut rng)))
    })
}

pub fn write(bench: &Bench, seed: u64, hours: usize) -> Result<PathBuf> {
    let file = bench.folder.join(format!("{seed}-{hours}.csv"));
    let write = |out: &mut dyn Write| {
        writeln!(out, "time_s,x,y,z,label")?;
        for (row, (class, [x, y, z])) in rows(seed).take(hours * HOUR).enumerate() {
            writeln!(out, "{:.2},{x:.3},{y:.3},{z:.3},c{class}", row as f64 / RATE as f64)?;
        }
        Ok(())
    };
    if !file.exists() {
        path_io::write_atomically(&file, write)?;
    }
    Ok(file)
}

/// The windows of an hour, as (window, channel, row), and their classes.
fn windows(seed: u64, stride: usize) -> (Vec<f64>, Vec<usize>) {
    let rows = Vec::from_iter(rows(seed).take(HOUR));
    let windows = || rows.windows(WINDOW).step_by(stride);
    let values = windows().flat_map(|rows| (0..3).flat_map(move |channel| rows.iter().map(move |row| row.1[channel])));
    (values.collect(), windows().map(|rows| rows[0].0).collect())
}

pub fn run(bench: &Bench) -> Result<()> {
    let (train, day, days) = (write(bench, 0, 1)?, write(bench, 1, 24)?, write(bench, 1, 72)?);
    let model = bench.folder.join("model.safetensors");
    pathlearn(&format!("fit --window {WINDOW} -o"), &[&model, &train])?;
    let ((train, labels), (test, _)) = (windows(0, WINDOW), windows(1, WINDOW / 4));
    let (train, test) = (bench.share("train", &train)?, bench.share("test", &test)?);
    let jobs = bench.folder.join("jobs.json");
    let job = json!({ "train": train, "test": test, "channels": 3, "points": WINDOW, "labels": [labels] });
    std::fs::write(&jobs, json!([job]).to_string())?;

    for &threads in &bench.options.threads {
        let ours = pathlearn(&format!("timeline --json --threads {threads}"), &[&model, &day])?;
        let figures: Value = serde_json::from_slice(&ours.output)?;
        let peer = bench.peer("minirocket.py", threads, &json!({ "measure": "predicting", "jobs": jobs }))?;
        let theirs = number(&peer["results"][0], "seconds_a_case")? * number(&figures, "windows")?;
        println!(
            "{threads} threads: {:.1} s, peak {:.0} MB, {:.4} of rows right; {:.2} of windows predicted; MiniRocket {theirs:.0} s",
            ours.seconds,
            ours.peak / 1e6,
            number(&figures, "rows_right")?,
            number(&figures, "predicted_windows")? / number(&figures, "windows")?
        );
        at_least(&format!("times faster than MiniRocket, on {threads} threads"), theirs / ours.seconds, 8.0);
        let every = pathlearn(&format!("timeline --json --change-cost 0 --threads {threads}"), &[&model, &day])?;
        println!("if it must predict every window: {:.1} s, {:.1} times faster", every.seconds, theirs / every.seconds);
    }
    let peak = |file| pathlearn("timeline --json", &[&model, file]).map(|ran| ran.peak);
    at_most("peak memory of three days over that of one", peak(&days)? / peak(&day)?, 1.1);
    Ok(())
}
