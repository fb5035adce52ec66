//! Guarantees from cases that the fit never saw: a bound on the error rate, and conformal sets and intervals.
//!
//! Both assume that these cases and new ones are independent draws from one source, and that these played no part in
//! choosing the model.

use learning_theory::{ConformalIntervals, ConformalSets};
use paths::Cut;
use serde::Serialize;

use crate::evaluation::log_probability;
use crate::fingerprint::fingerprints;
use crate::{Cases, Error, Evaluation, Model, Target, ValueResults};

/// A model's results on cases that it was not trained on. No training case can get in.
#[derive(Clone, Debug)]
pub struct HeldOut(Evaluation);

/// With probability `confidence` over the held-out cases, the model errs on at most `holdout_bound` of new ones.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Certificate {
    /// The number of held-out cases.
    pub cases: usize,
    /// How many of them the model got wrong.
    pub errors: usize,
    /// Their share.
    pub error_rate: f64,
    /// The probability with which the bound holds.
    pub confidence: f64,
    /// The Clopper–Pearson upper limit of the error rate.
    pub holdout_bound: f64,
}

/// Label sets or intervals that hold a new case's truth with a given probability, on average over cases.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, serde::Deserialize)]
pub struct Conformal {
    threshold: f64,
}

impl Model {
    /// The model's results on `cases`. It is an error if it was trained on any of them.
    pub fn hold_out<'a>(&self, cases: impl Into<Cases<'a>>, target: &Target) -> Result<HeldOut, Error> {
        let cases = cases.into();
        let overlap = |pair: &[Cut]| {
            pair[0].recording == pair[1].recording && pair[0].first_row.abs_diff(pair[1].first_row) < pair[0].rows
        };
        if cases.cuts.is_some_and(|cuts| cuts.windows(2).any(overlap)) {
            return Err(Error::Overlapping);
        }
        let fingerprints = fingerprints(&self.channels.align(cases)?)?;
        let seen: Vec<usize> = (0..cases.len()).filter(|&case| self.seen.contains(fingerprints[case])).collect();
        match seen.first() {
            Some(&first) => Err(Error::Seen { count: seen.len(), case: cases.id(first) }),
            None => self.evaluate(cases, target).map(HeldOut),
        }
    }
}

impl HeldOut {
    /// The results.
    pub fn evaluation(&self) -> &Evaluation {
        &self.0
    }

    /// Bounds the error rate. A regressor errs where it misses by more than `tolerance`, which a classifier does not take.
    pub fn certify(&self, confidence: f64, tolerance: Option<f64>) -> Result<Certificate, Error> {
        self.check("confidence", confidence)?;
        let refuse = |remedy| {
            let value = tolerance.map_or("left out".into(), |tolerance| tolerance.to_string());
            Err(Error::Setting { name: "tolerance", value, remedy })
        };
        let errors = match (&self.0, tolerance) {
            (Evaluation::Classes(results), None) => results.right().filter(|right| !right).count(),
            (Evaluation::Classes(_), Some(_)) => return refuse("it is for regressors"),
            (Evaluation::Values(results), Some(tolerance @ 0.0..)) => {
                misses(results).filter(|&miss| miss > tolerance).count()
            }
            (Evaluation::Values(_), _) => return refuse("say how far a prediction may miss before it is an error"),
        };
        let cases = self.0.cases();
        let holdout_bound = learning_theory::holdout_bound(errors, cases, confidence)?;
        Ok(Certificate { cases, errors, error_rate: errors as f64 / cases as f64, confidence, holdout_bound })
    }

    /// Split conformal prediction. A class scores by its log odds against its strongest rival, and a value by its miss.
    pub fn conformal(&self, coverage: f64) -> Result<Conformal, Error> {
        self.check("coverage", coverage)?;
        let scores: Vec<f64> = match &self.0 {
            Evaluation::Classes(results) => results.deficits().collect(),
            Evaluation::Values(results) => misses(results).collect(),
        };
        let threshold = learning_theory::conformal_threshold(&scores, coverage)?;
        let needed = (coverage / (1.0 - coverage) - 1e-9).ceil() as usize;
        if threshold < f64::INFINITY { Ok(Conformal { threshold }) } else { Err(Error::FewCases { coverage, needed }) }
    }

    fn check(&self, name: &'static str, level: f64) -> Result<(), Error> {
        match level {
            _ if self.0.cases() == 0 => Err(Error::NoCases),
            _ if level > 0.0 && level < 1.0 => Ok(()),
            _ => Err(Error::Setting { name, value: level.to_string(), remedy: "use a number between 0 and 1" }),
        }
    }
}

fn misses(results: &ValueResults) -> impl Iterator<Item = f64> {
    results.truth.iter().zip(&results.predicted).map(|(truth, predicted)| (truth - predicted).abs())
}

impl Conformal {
    /// The classes in a case's set, most probable first, from its row of [`Model::predict`].
    ///
    /// The predicted class is always there, so coverage can exceed what was asked for.
    pub fn set(&self, probabilities: &[f64]) -> Vec<usize> {
        let scores: Vec<f64> = probabilities.iter().copied().map(log_probability).collect();
        let mut set = ConformalSets { reach: self.threshold.max(0.0) }.set(&scores);
        set.sort_by(|&a, &b| probabilities[b].total_cmp(&probabilities[a]));
        set
    }

    /// The interval around a predicted value.
    pub fn interval(&self, prediction: f64) -> (f64, f64) {
        ConformalIntervals { reach: self.threshold }.interval(prediction)
    }
}
