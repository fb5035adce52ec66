//! The command as a whole process: from its start to the first prediction, and a whole fit of Japanese Vowels.

use std::ffi::OsStr;
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::Value;

use super::harness::{Bench, at_least, at_most, number, timed};

const RUNS: usize = 15;

pub fn run(bench: &Bench) -> Result<()> {
    xtask::run(&mut xtask::cargo("build --release --quiet --package pathlearn-cli"))?;
    let [train, test] =
        ["TRAIN", "TEST"].map(|part| xtask::root().join(format!("tests/data/JapaneseVowels_{part}.ts.gz")));
    let (one, model) = (bench.folder.join("one.ts"), bench.folder.join("model.safetensors"));
    path_io::write(&one, &path_io::read(&test, &Default::default())?.select(&[0]))?;

    for kind in ["lifted", "rnn", "svm", "fmlp"] {
        pathlearn(&format!("fit --model {kind} -o"), &[model.as_ref(), train.as_ref()])?;
        let (_, seconds) = median(|| pathlearn("predict", &[model.as_ref(), one.as_ref()]))?;
        at_most(&format!("{kind}: start to first prediction, ms"), 1e3 * seconds, 20.0);
    }
    let (report, seconds) = median(|| pathlearn("fit --model rnn --json --test", &[test.as_ref(), train.as_ref()]))?;
    at_most("rnn on Japanese Vowels: read, fit and test, s", seconds, 1.0);
    at_least(
        "rnn on Japanese Vowels: accuracy",
        number(&serde_json::from_slice::<Value>(&report)?["test"], "accuracy")?,
        0.95,
    );
    Ok(())
}

/// What the command prints.
fn pathlearn(words: &str, files: &[&OsStr]) -> Result<Vec<u8>> {
    let output = Command::new(xtask::built("release", "pathlearn")).args(words.split(' ')).args(files).output()?;
    ensure!(output.status.success(), "pathlearn {words}: {}", String::from_utf8_lossy(&output.stderr));
    Ok(output.stdout)
}

/// The output and the seconds of the median run.
fn median(work: impl Fn() -> Result<Vec<u8>>) -> Result<(Vec<u8>, f64)> {
    let mut runs: Vec<_> = (0..RUNS).map(|_| timed(&work)).collect();
    runs.sort_by(|a, b| a.1.total_cmp(&b.1));
    let (output, seconds) = runs.swap_remove(RUNS / 2);
    Ok((output?, seconds))
}
