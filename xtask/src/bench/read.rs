//! Reading 100 MB files: `.ts` beside aeon, and long CSV beside pandas.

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

pub fn run(bench: &Bench) -> Result<()> {
    let [ts, grouped, interleaved] = ["cases.ts", "grouped.csv", "interleaved.csv"].map(|name| bench.folder.join(name));
    Shape { cases: 10_300, channels: 3, points: [500, 500], classes: 5 }.write(0, &ts)?;
    write_long(&grouped, |row| (row / (ROWS / CASES), row % (ROWS / CASES)))?;
    write_long(&interleaved, |row| (row % CASES, row / CASES))?;
    for (file, peer, target) in [(ts, "aeon", 5.0), (grouped, "pandas", 1.0), (interleaved, "pandas", 1.0)] {
        let name =
            format!("{} ({} MB)", file.file_name().unwrap_or_default().display(), file.metadata()?.len() / 1_000_000);
        let (theirs, mut values) = (number(&bench.peer("read.py", 1, &json!(file))?, "seconds")?, 0);
        for &threads in &bench.options.threads {
            let read = || path_io::read(&file, &Default::default()).map(|data| data.paths.observations());
            let (observations, ours) = with_threads(threads, || fastest(read))?;
            values = observations?;
            at_least(
                &format!("{name}, {threads} threads, {ours:.2} s: times faster than {peer}"),
                theirs / ours,
                target,
            );
        }
        let numbers = values + if peer == "pandas" { ROWS } else { 0 };
        let peak = pathlearn("inspect --max-memory 1TB", &[&file])?.peak;
        at_most(&format!("{name}: peak memory over its values and stamps"), peak / (8 * numbers) as f64, 3.0);
    }
    Ok(())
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
