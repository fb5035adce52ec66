//! Archive sets, and their form for a peer that needs equal lengths and no gaps.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use fitting::Seed;
use fitting::metrics::quantile;
use path_io::Dataset;
use pathlearn::Target;
use rand::RngExt;
use rand::seq::index;
use serde_json::{Value, json};

use crate::bench::harness::Bench;

/// MiniRocket refuses shorter series.
const SHORTEST: usize = 9;

/// One set, on its own split. Both targets have the same list of classes.
pub struct Set {
    pub name: String,
    pub files: [PathBuf; 2],
    pub train: Dataset,
    pub test: Dataset,
    pub target: Target,
    pub truth: Target,
}

/// Every set in the folder, by name.
pub fn read(folder: &Path) -> Result<Vec<Set>> {
    let mut sets = Vec::new();
    for set in entries(folder)?.into_iter().filter(|entry| entry.is_dir()) {
        let (name, files) = (set.file_name().unwrap_or_default().to_string_lossy().into_owned(), entries(&set)?);
        let part = |part: &str| {
            let named = |file: &&PathBuf| file.to_string_lossy().contains(&format!("{name}_{part}."));
            files.iter().find(named).cloned().with_context(|| format!("{} has no {name}_{part} file", set.display()))
        };
        let files = [part("TRAIN")?, part("TEST")?];
        let (train, test) =
            (path_io::read(&files[0], &Default::default())?, path_io::read(&files[1], &Default::default())?);
        let (target, truth) = match (Target::from_file(&train.targets, None)?, test.targets.labels()) {
            (Target::Classes { .. }, Some(labels)) => {
                let both = Target::from_labels(&[train.targets.labels().unwrap_or_default(), labels].concat());
                let cases: Vec<usize> = (0..train.len() + test.len()).collect();
                (both.select(&cases[..train.len()]), both.select(&cases[train.len()..]))
            }
            (target, _) => (target.clone(), Target::from_file(&test.targets, Some(target.task()))?),
        };
        sets.push(Set { name, files, train, test, target, truth });
    }
    ensure!(!sets.is_empty(), "{} holds no folders of sets", folder.display());
    Ok(sets)
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = folder.read_dir().with_context(|| format!("cannot list {}", folder.display()))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

/// The class of each case, or nothing for values.
pub fn classes(target: &Target) -> &[usize] {
    if let Target::Classes { indices, .. } = target { indices } else { &[] }
}

impl Set {
    /// So many training cases, and at most as many test cases, drawn evenly.
    pub fn subset(&self, size: usize) -> Self {
        let part = |data: &Dataset, target: &Target| {
            let cases = index::sample(&mut Seed(0).rng(), data.len(), size.min(data.len())).into_vec();
            (Dataset::new(data.paths.select(cases.iter().copied()).into_owned()), target.select(&cases))
        };
        let ((train, target), (test, truth)) = (part(&self.train, &self.target), part(&self.test, &self.truth));
        Self { name: format!("{}-{size}", self.name), files: self.files.clone(), train, test, target, truth }
    }

    /// The training labels with this share of them moved to another class, drawn evenly.
    pub fn flipped(&self, share: f64, seed: u64) -> Target {
        let (mut target, mut rng) = (self.target.clone(), Seed(seed).child(1).rng());
        if let Target::Classes { names, indices } = &mut target {
            for case in index::sample(&mut rng, indices.len(), (share * indices.len() as f64).round() as usize) {
                indices[case] = (indices[case] + rng.random_range(1..names.len())) % names.len();
            }
        }
        target
    }

    /// Writes the cases for the peer, interpolated to the median training length, and describes them.
    pub fn share(&self, bench: &Bench) -> Result<Value> {
        let lengths: Vec<f64> = self.train.paths.iter().map(|path| path.length() as f64).collect();
        let points = (quantile(&lengths, 0.5) as usize).max(SHORTEST);
        let centres = paths::Scaling::fit(&self.train.paths).centres().to_vec();
        let write = |part: &str, data: &Dataset| {
            let mut values = Vec::new();
            for path in data.paths.iter() {
                for (channel, &centre) in path.channels().zip(&centres) {
                    let time = |point| point as f64 * path.duration() / (points - 1) as f64;
                    values.extend((0..points).map(|point| channel.value_at(time(point)).unwrap_or(centre)));
                }
            }
            bench.share(&format!("{}.{part}", self.name), &values)
        };
        let (train, test) = (write("train", &self.train)?, write("test", &self.test)?);
        Ok(json!({"train": train, "test": test, "channels": centres.len(), "points": points}))
    }
}
