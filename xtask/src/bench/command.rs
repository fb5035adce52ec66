//! The command as a whole process: from its start to the first prediction, and a whole fit of Japanese Vowels.

use std::path::Path;

use anyhow::Result;
use serde_json::Value;

use super::harness::{Bench, at_least, at_most, number};
use super::process::{Ran, pathlearn};

const RUNS: usize = 15;

pub fn run(bench: &Bench) -> Result<()> {
    let [train, test] =
        ["TRAIN", "TEST"].map(|part| xtask::root().join(format!("tests/data/JapaneseVowels_{part}.ts.gz")));
    let (one, model) = (bench.folder.join("one.ts"), bench.folder.join("model.safetensors"));
    path_io::write(&one, &path_io::read(&test, &Default::default())?.select(&[0]))?;

    for kind in ["lifted", "rnn", "svm", "fmlp"] {
        pathlearn(&format!("fit --model {kind} -o"), &[&model, &train])?;
        let Ran { seconds, .. } = median("predict", &[&model, &one])?;
        at_most(&format!("{kind}: start to first prediction, ms"), 1e3 * seconds, 20.0);
    }
    let Ran { output: report, seconds, .. } = median("fit --model rnn --json --test", &[&test, &train])?;
    at_most("rnn on Japanese Vowels: read, fit and test, s", seconds, 1.0);
    at_least(
        "rnn on Japanese Vowels: accuracy",
        number(&serde_json::from_slice::<Value>(&report)?["test"], "accuracy")?,
        0.95,
    );
    Ok(())
}

/// The run of median length.
fn median(words: &str, files: &[&Path]) -> Result<Ran> {
    let mut runs = (0..RUNS).map(|_| pathlearn(words, files)).collect::<Result<Vec<_>>>()?;
    runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    Ok(runs.swap_remove(RUNS / 2))
}
