//! Archive sets, ready for a model.

use std::path::Path;

use anyhow::{Context, Result};
use path_io::{Dataset, ReadOptions};
use paths::Scaling;

/// The training and test cases of `folder/NAME_TRAIN.ts.gz` and its twin, both scaled as the training cases ask.
pub fn scaled_split(folder: &Path, name: &str) -> Result<[Dataset; 2]> {
    let read = |part: &str| path_io::read(folder.join(format!("{name}_{part}.ts.gz")), &ReadOptions::default());
    let mut split = [read("TRAIN")?, read("TEST")?];
    let scaling = Scaling::fit(&split[0].paths);
    for part in &mut split {
        part.paths = scaling.apply(&part.paths)?;
    }
    Ok(split)
}

/// As [`scaled_split`], for a set in `tests/data`.
pub fn bundled(name: &str) -> Result<[Dataset; 2]> {
    scaled_split(&xtask::root().join("tests/data"), name)
}

/// A set's targets as numbers.
pub fn numbers(data: &Dataset) -> Result<Vec<f64>> {
    Ok(data.targets.numbers().context("the set has no numeric targets")?.into_owned())
}
