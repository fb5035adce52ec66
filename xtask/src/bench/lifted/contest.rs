//! Running the default model and a peer on the same sets.

use anyhow::{Context, Result};
use faer::Mat;
use fitting::metrics::{accuracy, best_classes, mean, quantile};
use pathlearn::{Model, Settings, Task};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, from_value, json};

use super::sets::{self, Set, classes};
use crate::bench::harness::{Bench, timed, with_threads};

pub const SEEDS: u64 = 3;

/// One fit and its prediction.
#[derive(Deserialize)]
pub struct Run {
    predictions: Vec<usize>,
    /// Those of both, and of the prediction alone.
    seconds: f64,
    #[serde(default)]
    predicting: f64,
}

/// One model on one set: the mean accuracy over the seeds, and the median times.
#[derive(Clone, Copy)]
pub struct Outcome {
    pub accuracy: f64,
    pub seconds: f64,
    pub predicting: f64,
}

impl Outcome {
    pub fn of(set: &Set, runs: &[Run]) -> Self {
        let median = |of_run: fn(&Run) -> f64| quantile(&Vec::from_iter(runs.iter().map(of_run)), 0.5);
        let accuracy = mean(runs.iter().map(|run| accuracy(classes(&set.truth), &run.predictions)));
        Self { accuracy, seconds: median(|run| run.seconds), predicting: median(|run| run.predicting) }
    }

    /// The mean accuracy over some sets, and the geometric means of the times.
    pub fn typical(all: &[Self]) -> Self {
        let geometric = |of_one: fn(&Self) -> f64| mean(all.iter().map(|one| of_one(one).ln())).exp();
        let accuracy = mean(all.iter().map(|one| one.accuracy));
        Self { accuracy, seconds: geometric(|one| one.seconds), predicting: geometric(|one| one.predicting) }
    }
}

/// The sets in the folder of `--data`, or none.
pub fn given_sets(bench: &Bench) -> Result<Vec<Set>> {
    let Some(folder) = &bench.options.data else {
        println!("skipped: it needs --data DIR");
        return Ok(Vec::new());
    };
    sets::read(folder)
}

/// The default model's outputs for a set's test cases, with that share of its training labels `flipped`.
pub fn fit(set: &Set, seed: u64, effort: f64, flipped: f64) -> Result<(Mat<f64>, Run)> {
    let (target, settings) =
        (set.flipped(flipped, seed), Settings { seed, effort: Some(effort), ..Settings::default() });
    let (model, fitting) = timed(|| Model::fit(&set.train, &target, None, &settings));
    let model = model.with_context(|| set.name.clone())?;
    let (outputs, predicting) = timed(|| model.predict(&set.test));
    let outputs = outputs?.into_matrix();
    let predictions = best_classes(outputs.as_ref());
    Ok((outputs, Run { predictions, seconds: fitting + predicting, predicting }))
}

pub struct Contest<'a> {
    pub bench: &'a Bench,
    pub sets: Vec<Set>,
    seeds: u64,
    /// Each set as a peer reads it.
    shared: Vec<Value>,
}

impl<'a> Contest<'a> {
    /// A contest on those of the `sets` that have classes, if any do.
    pub fn new(bench: &'a Bench, mut sets: Vec<Set>, seeds: u64) -> Result<Option<Self>> {
        sets.retain(|set| set.target.task() == Task::Classification);
        let shared = sets.iter().map(|set| set.share(bench)).collect::<Result<_>>()?;
        Ok((!sets.is_empty()).then_some(Self { bench, sets, seeds, shared }))
    }

    pub fn ours(&self, threads: usize, effort: f64, flipped: f64) -> Result<Vec<Outcome>> {
        let of_set = |set| {
            let runs = (0..self.seeds).map(|seed| Ok(fit(set, seed, effort, flipped)?.1));
            Ok(Outcome::of(set, &runs.collect::<Result<Vec<_>>>()?))
        };
        with_threads(threads, || self.sets.iter().map(of_set).collect())?
    }

    pub fn minirocket(&self, threads: usize, flipped: f64) -> Result<Vec<Outcome>> {
        let runs: Vec<Vec<Run>> = self.peer("minirocket.py", "timed", threads, flipped, 0..self.sets.len())?;
        Ok(self.sets.iter().zip(runs).map(|(set, runs)| Outcome::of(set, &runs)).collect())
    }

    /// What a peer's `script` gives for one `measure` on each of some `sets`.
    pub fn peer<T: DeserializeOwned>(
        &self,
        script: &str,
        measure: &str,
        threads: usize,
        flipped: f64,
        sets: impl Iterator<Item = usize>,
    ) -> Result<Vec<T>> {
        let job = |at: usize| {
            let mut job = self.shared[at].clone();
            job["labels"] = (0..self.seeds).map(|seed| json!(classes(&self.sets[at].flipped(flipped, seed)))).collect();
            job
        };
        let jobs = self.bench.folder.join("jobs.json");
        std::fs::write(&jobs, Value::from_iter(sets.map(job)).to_string())?;
        let mut answer = self.bench.peer(script, threads, &json!({"measure": measure, "jobs": jobs}))?;
        Ok(from_value(answer["results"].take())?)
    }
}
