//! Each feature of the default model through Rust, the command and Python, on a small and a large file of recordings.
//!
//! Every job starts from the file, on all threads. The command also starts its process and writes its table.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use fitting::{Seed, normal};
use path_io::{Dataset, ReadOptions};
use pathlearn::{Model, Settings, Split, Stream, StreamOptions, Study, Target, TimelineOptions};
use pathlearn_report::{Page, Sources};
use serde_json::json;

use super::harness::{Bench, at_most, number, timed};
use super::process::pathlearn;

/// The subjects in each file, and the windows of each.
const SIZES: [(usize, usize); 2] = [(6, 24), (20, 400)];
const WINDOW: usize = 128;
/// What a process, an interpreter or the noise of a machine may add to a job, in seconds.
const ALLOWANCE: f64 = 0.03;

/// The files of one size.
struct Files<'a> {
    data: &'a Path,
    model: &'a Path,
    output: &'a Path,
}

type Job = fn(&Files<'_>) -> Result<()>;

/// A name, the command's words with the files left open, and the same job in Rust. `features.py` has it under that name.
const JOBS: [(&str, &str, Job); 14] = [
    ("fit", "fit DATA --window 128 -o MODEL", |files| {
        Ok(fit(files, windows(), Settings::default())?.save(files.model)?)
    }),
    ("covariates", "fit DATA --window 128 --static age", |files| {
        fit(files, ReadOptions { r#static: vec!["age".into()], ..windows() }, Settings::default()).map(drop)
    }),
    ("two targets", "fit DATA --window 128 --target x,y", |files| {
        fit(files, ReadOptions { target: Some("x,y".into()), ..windows() }, Settings::default()).map(drop)
    }),
    ("sound", "fit DATA --window 1024", |files| {
        fit(files, ReadOptions { window: Some(1024.into()), ..windows() }, Settings::default()).map(drop)
    }),
    ("32 KB", "fit DATA --window 128 --max-size 32KB", |files| {
        fit(files, windows(), Settings { max_size: "32KB".parse().ok(), ..Settings::default() }).map(drop)
    }),
    ("novelty", "fit DATA --window 128 --task novelty --no-labels", |files| {
        let data = path_io::read(files.data, &ReadOptions { no_labels: true, ..windows() })?;
        Ok(Model::fit(&data, &Target::all_normal(data.len()), None, &Settings::default()).map(drop)?)
    }),
    ("cv", "cv DATA --window 128", |files| {
        let ((data, target), split) = (read(files, windows())?, Split { folds: 5, groups: None });
        Ok(pathlearn::cross_validate(&data, &target, &Settings::default(), split, drop).map(drop)?)
    }),
    ("sets", "predict MODEL DATA --coverage 0.9", |files| {
        let model = Model::load(files.model)?;
        let (predictions, conformal) = (model.predict(&read(files, windows())?.0)?, model.conformal(0.9)?);
        (0..predictions.nrows()).for_each(|case| drop(conformal[0].set(&predictions, case)));
        Ok(())
    }),
    ("report", "evaluate MODEL DATA --report OUTPUT", |files| {
        let (model, (data, target)) = (Model::load(files.model)?, read(files, windows())?);
        Ok(Page::new(&Study::evaluate(&model, &data, &target)?, &Sources::default())?.save(files.output)?)
    }),
    ("explain", "explain MODEL DATA --case s0/0", |files| {
        Ok(Model::load(files.model)?.explain(&read(files, windows())?.0, 0, None).map(drop)?)
    }),
    ("importance", "importance MODEL DATA", |files| {
        Ok(Model::load(files.model)?.importance(&read(files, windows())?.0).map(drop)?)
    }),
    ("timeline", "timeline MODEL DATA", |files| {
        Ok(Model::load(files.model)?.timeline(&recordings(files)?, &TimelineOptions::default()).map(drop)?)
    }),
    ("stream", "stream MODEL DATA --changes", stream),
    ("export", "export MODEL --to blob -o OUTPUT", |files| Ok(Model::load(files.model)?.save_blob(files.output)?)),
];

pub fn run(bench: &Bench) -> Result<()> {
    let package = xtask::python_package("release")?;
    let [data, model, output] = ["data.csv", "model.safetensors", "output.html"].map(|name| bench.folder.join(name));
    let (files, mut worst) = (Files { data: &data, model: &model, output: &output }, 0.0);
    for (subjects, windows) in SIZES {
        write(&data, subjects, windows)?;
        let python = bench.peer("features.py", 1, &json!({"package": package, "data": data, "output": output}))?;
        println!("\n| Seconds for {} windows | Rust | Command | Python |\n|---|---|---|---|", subjects * windows);
        for (name, words, job) in JOBS {
            let rust = least_of_two(|| {
                let (done, seconds) = timed(|| job(&files));
                done.map(|()| seconds)
            })?;
            let (command, python) = (least_of_two(|| command(words, &files))?, number(&python, name)?);
            println!("| {name} | {rust:.3} | {command:.3} | {python:.3} |");
            // Python's loop over the rows of a stream is the caller's own.
            let slower = if name == "stream" { command } else { command.max(python) };
            worst = f64::max(worst, (slower - ALLOWANCE) / rust);
        }
    }
    at_most("the most that another interface takes, over Rust's time", worst, 2.0);
    Ok(())
}

fn least_of_two(seconds: impl Fn() -> Result<f64>) -> Result<f64> {
    Ok(seconds()?.min(seconds()?))
}

fn command(words: &str, files: &Files<'_>) -> Result<f64> {
    let mut arguments = Vec::from_iter(words.split(' ').map(|word| match word {
        "DATA" => files.data,
        "MODEL" => files.model,
        "OUTPUT" => files.output,
        word => Path::new(word),
    }));
    if words.starts_with("fit") || words.starts_with("cv") {
        arguments.extend(["--group", "subject", "--channels", channels(words.contains("--target"))].map(Path::new));
    }
    Ok(pathlearn("--quiet", &arguments)?.seconds)
}

fn channels(has_targets: bool) -> &'static str {
    if has_targets { "z" } else { "x,y,z" }
}

fn windows() -> ReadOptions {
    ReadOptions { window: Some(WINDOW.into()), group: Some("subject".into()), ..ReadOptions::default() }
}

fn read(files: &Files<'_>, options: ReadOptions) -> Result<(Dataset, Target)> {
    let channels = channels(options.target.is_some()).split(',').map(String::from).collect();
    let data = path_io::read(files.data, &ReadOptions { channels, ..options })?;
    let target = Target::from_file(&data.targets, None)?;
    Ok((data, target))
}

fn recordings(files: &Files<'_>) -> Result<Dataset> {
    Ok(path_io::read(files.data, &ReadOptions { no_labels: true, drop: vec!["age".into()], ..ReadOptions::default() })?)
}

fn fit(files: &Files<'_>, options: ReadOptions, settings: Settings) -> Result<Model> {
    let (data, target) = read(files, options)?;
    Ok(Model::fit(&data, &target, None, &settings)?)
}

fn stream(files: &Files<'_>) -> Result<()> {
    let options = StreamOptions { changes: true, ..StreamOptions::default() };
    let mut stream = Stream::with_options(Arc::new(Model::load(files.model)?), None, &options)?;
    for (case, path) in recordings(files)?.paths.iter().enumerate() {
        let id = case.to_string();
        for row in 0..path.length() {
            stream.feed(&id, path.channel(0).time(row), &[0, 1, 2].map(|channel| path.channel(channel).values[row]))?;
        }
    }
    Ok(())
}

/// Noisy waves, whose frequency changes with the label every eight windows.
fn write(file: &Path, subjects: usize, windows: usize) -> Result<()> {
    let write = |out: &mut dyn Write| {
        let mut rng = Seed(0).rng();
        writeln!(out, "subject,time_s,x,y,z,age,label")?;
        for (subject, row) in (0..subjects).flat_map(|subject| (0..windows * WINDOW).map(move |row| (subject, row))) {
            let class = row / (8 * WINDOW) % 3;
            let phase = row as f64 * (0.15 + 0.03 * class as f64);
            let [x, y, z] = [0.0, 1.0, 2.0].map(|shift| (phase + shift).sin() + normal(&mut rng));
            writeln!(out, "s{subject},{:.2},{x:.3},{y:.3},{z:.3},{},c{class}", row as f64 / 50.0, 20 + subject)?;
        }
        Ok(())
    };
    Ok(path_io::write_atomically(file, write)?)
}
