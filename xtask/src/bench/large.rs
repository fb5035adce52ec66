//! The command on more data than it may hold: half a million cases of 3 × 100, sorted by label, under 2 GB.

use anyhow::Result;
use serde_json::Value;

use super::harness::{Bench, at_most, number};
use super::process::pathlearn;
use super::synthetic::Shape;

pub fn run(bench: &Bench) -> Result<()> {
    let file = |cases: usize, seed| {
        let file = bench.folder.join(format!("{cases}.ts"));
        Shape { cases, channels: 3, points: [100; 2], classes: 5 }.write(seed, &file).map(|()| file)
    };
    let (test, small, large) = (file(10_000, 1)?, file(50_000, 0)?, file(500_000, 0)?);
    let fit = |train: &std::path::Path, memory: &str| -> Result<_> {
        let ran = pathlearn(&format!("fit --json --max-memory {memory} --test"), &[&test, train])?;
        let accuracy = number(&serde_json::from_slice::<Value>(&ran.output)?["test"], "accuracy")?;
        let name = train.file_stem().unwrap_or_default().display();
        println!(
            "{name:>7} cases under {memory:>5}: {:5.1} s, peak {:4.0} MB, accuracy {accuracy:.4}",
            ran.seconds,
            ran.peak / 1e6
        );
        Ok((ran, accuracy))
    };
    let ((small, _), (capped, accuracy)) = (fit(&small, "2GB")?, fit(&large, "2GB")?);
    let ((tight, _), (_, in_memory)) = (fit(&large, "640MB")?, fit(&large, "100GB")?);
    at_most("peak under a cap of 2GB, GB", capped.peak / 1e9, 2.0);
    at_most("peak under a cap of 640MB, GB", tight.peak / 1e9, 0.64);
    at_most("time of 500,000 cases over that of 50,000", capped.seconds / small.seconds, 11.0);
    at_most("accuracy lost to the cap", in_memory - accuracy, 0.005);
    Ok(())
}
