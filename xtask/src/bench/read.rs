//! Reading 100 MB files: `.ts` beside aeon, and CSV beside pandas, Polars and pyarrow.

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use fitting::{Seed, normal};
use serde_json::json;

use super::harness::{Bench, at_least, at_most, fastest, number, with_threads};
use super::process::pathlearn;
use super::synthetic::Shape;

const ROWS: usize = 2_200_000;
const CASES: usize = 10_000;
/// The points in a row of the wide table.
const POINTS: usize = 1000;

pub fn run(bench: &Bench) -> Result<()> {
    let [ts, grouped, interleaved, wide] =
        ["cases.ts", "grouped.csv", "interleaved.csv", "wide.csv"].map(|name| bench.folder.join(name));
    Shape { cases: 10_300, channels: 3, points: [500, 500], classes: 5 }.write(0, &ts)?;
    write_long(&grouped, |row| (row / (ROWS / CASES), row % (ROWS / CASES)))?;
    write_long(&interleaved, |row| (row % CASES, row / CASES))?;
    write_wide(&wide)?;
    race(bench, &ts, 0, &[(&["aeon"], 5.0)])?;
    for (file, stamps) in [(grouped, ROWS), (interleaved, ROWS), (wide, 0)] {
        race(bench, &file, stamps, &[(&["pandas"], 1.0), (&["Polars", "pyarrow"], 0.7)])?;
    }
    Ok(())
}

/// Reads a file with so many `stamps`. Each target is for the fastest of some readers, on as many threads as we have.
fn race(bench: &Bench, file: &Path, stamps: usize, targets: &[(&[&str], f64)]) -> Result<()> {
    let name =
        format!("{} ({} MB)", file.file_name().unwrap_or_default().display(), file.metadata()?.len() / 1_000_000);
    let mut values = 0;
    for &threads in &bench.options.threads {
        let read = || path_io::read(file, &Default::default()).map(|data| data.paths.observations());
        let (observations, ours) = with_threads(threads, || fastest(read))?;
        values = observations?;
        for &(readers, target) in targets {
            let mut theirs = f64::INFINITY;
            for reader in readers {
                let answer = bench.peer("read.py", threads, &json!({"file": file, "reader": reader}))?;
                theirs = theirs.min(number(&answer, "seconds")?);
            }
            let what = format!("{name}, {threads} threads, {ours:.2} s: times faster than {}", readers.join(" and "));
            at_least(&what, theirs / ours, target);
        }
    }
    let peak = pathlearn("inspect --max-memory 1TB", &[file])?.peak;
    at_most(&format!("{name}: peak memory over its values and stamps"), peak / (8 * (values + stamps)) as f64, 3.0);
    Ok(())
}

/// A row a case, with its label last.
fn write_wide(file: &Path) -> Result<()> {
    let write = |out: &mut dyn Write| {
        let mut rng = Seed(0).rng();
        (0..POINTS).try_for_each(|point| write!(out, "t{point},"))?;
        writeln!(out, "label")?;
        (0..CASES).try_for_each(|case| {
            (0..POINTS).try_for_each(|_| write!(out, "{:.7},", normal(&mut rng)))?;
            writeln!(out, "c{}", case % 5)
        })
    };
    Ok(if file.exists() { Ok(()) } else { path_io::write_atomically(file, write) }?)
}

/// Three channels, with the case and the time of each row given by `place`.
fn write_long(file: &Path, place: impl Fn(usize) -> (usize, usize)) -> Result<()> {
    let write = |out: &mut dyn Write| {
        let mut rng = Seed(0).rng();
        writeln!(out, "id,time,x,y,z,label")?;
        (0..ROWS).map(&place).try_for_each(|(case, time)| {
            let [x, y, z] = [(); 3].map(|()| normal(&mut rng));
            writeln!(out, "case{case},{time},{x:.7},{y:.7},{z:.7},c{}", case % 5)
        })
    };
    Ok(if file.exists() { Ok(()) } else { path_io::write_atomically(file, write) }?)
}
