//! The default functional MLP, beside scikit-fda with scikit-learn's MLP on the same projection and candidates.

use anyhow::{Context, Result};
use faer::MatRef;
use fitting::Seed;
use fitting::metrics::{accuracy, best_classes, quantile, rmse};
use fmlp::{Estimator, Report};
use path_io::{Dataset, Targets};
use serde_json::{Value, json};

use super::harness::{Bench, at_least, at_most, number, timed, with_threads};
use crate::data::{bundled, numbers, scaled_split};

const SEEDS: u64 = 5;

pub fn run(bench: &Bench) -> Result<()> {
    at_most("Tecator: test RMSE, median of 5 seeds", compare(bench, "Tecator", &bundled("Tecator")?)?, 0.5);
    match bench.options.data.as_ref().map(|data| data.join("FdaPhoneme")).filter(|folder| folder.is_dir()) {
        Some(folder) => {
            let error = compare(bench, "FdaPhoneme", &scaled_split(&folder, "FdaPhoneme")?)?;
            at_least("FdaPhoneme: accuracy, median of 5 seeds", 1.0 - error, 0.92);
        }
        None => println!("For classification, give --data a folder that holds FdaPhoneme."),
    }
    Ok(())
}

/// Prints the ratios of time and of error, and returns our median error: the RMSE, or the share of wrong classes.
fn compare(bench: &Bench, name: &str, [train, test]: &[Dataset; 2]) -> Result<f64> {
    let (targets, truth, classes) = match &train.targets {
        Targets::Labels(labels) => {
            let mut names = labels.clone();
            names.sort();
            names.dedup();
            let indices = |data: &Dataset| {
                let index = |label: &String| names.partition_point(|name| name < label) as f64;
                data.targets.labels().map(|labels| labels.iter().map(index).collect::<Vec<_>>()).context("no labels")
            };
            (indices(train)?, indices(test)?, Some(names.len()))
        }
        _ => (numbers(train)?, numbers(test)?, None),
    };
    let whole = |values: &[f64]| values.iter().map(|&value| value as usize).collect::<Vec<_>>();
    let fit_and_test = |seed: u64| {
        let estimator = Estimator { seed: Seed(seed), ..Estimator::default() };
        let (model, report) = match classes {
            Some(classes) => estimator.classify(&train.paths, &whole(&targets), classes, None)?,
            None => estimator.regress(&train.paths, MatRef::from_column_major_slice(&targets, train.len(), 1), None)?,
        };
        let predicted = model.predict(&test.paths)?;
        let error = match classes {
            Some(_) => 1.0 - accuracy(&whole(&truth), &best_classes(predicted.as_ref())),
            None => rmse(&truth, predicted.col_as_slice(0)),
        };
        Ok((error, search(&report, model.parts().basis.dimension())))
    };
    let values =
        |data: &Dataset| data.paths.iter().flat_map(|path| path.channel(0).values).copied().collect::<Vec<_>>();
    let mut error = f64::NAN;
    for &threads in &bench.options.threads {
        let (runs, seconds) =
            with_threads(threads, || timed(|| (0..SEEDS).map(fit_and_test).collect::<Result<Vec<_>>>()))?;
        let (errors, searches): (Vec<f64>, Vec<Value>) = runs?.into_iter().unzip();
        let request = json!({
            "train": bench.share("train", &values(train))?, "targets": bench.share("targets", &targets)?,
            "test": bench.share("test", &values(test))?, "truth": bench.share("truth", &truth)?,
            "classify": classes.is_some(), "searches": searches, "threads": threads,
        });
        let answer = bench.peer("functional.py", threads, &request)?;
        error = quantile(&errors, 0.5);
        let what = format!("{name}, {threads} threads: {:.0} ms a fit, times faster", 1e3 * seconds / SEEDS as f64);
        at_least(&what, number(&answer, "seconds")? / seconds, 10.0);
        at_most(&format!("{name}: error {error:.3}, over the peer's"), error / number(&answer, "error")?, 1.0);
    }
    Ok(error)
}

/// The work of one of our fits, for the peer to repeat.
fn search(report: &Report, dimension: usize) -> Value {
    let candidate = |trial: &fmlp::Trial| {
        let fmlp::Candidate { components, whitened, units, penalty } = trial.candidate;
        json!({ "components": components, "whitened": whitened, "units": units, "penalty": penalty })
    };
    let candidates: Vec<Value> = report.trials.iter().map(candidate).collect();
    json!({ "dimension": dimension, "candidates": candidates, "folds": report.folds, "networks": report.networks })
}
