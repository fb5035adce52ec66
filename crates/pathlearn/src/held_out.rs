//! Guarantees from cases that the fit never saw: a bound on the error rate, and conformal sets and intervals.
//!
//! Both count independent draws: cases, or groups or recordings of them. These and new ones must come from one source,
//! and these must have played no part in choosing the model.

use fitting::{Blocks, Goal};
use learning_theory::{conformal_threshold, grouped_conformal_threshold};
use pathlearn_runtime::margins::Widths;
use paths::pick;
use serde::Serialize;

use crate::conformal::familiarity;
use crate::coverage::fewest_cases;
use crate::dependence::{Dependence, STRETCHES};
use crate::{Cases, Conformal, Error, Evaluation, Guarantee, Mat, Model, Target, Unit, ValueResults, marks};

/// A model's results on cases that it was not trained on. No training case, row or group can get in.
#[derive(Clone, Debug)]
pub struct HeldOut {
    evaluation: Evaluation,
    /// The cases of each group or recording, or each case with its copies.
    blocks: Blocks,
    unit: Unit,
    /// The model's widths, which were fixed before these cases were seen, and a regressor's width for each case.
    widths: Widths,
    width_of_case: Vec<f64>,
    outputs: usize,
}

/// With probability `confidence` over the held-out data, the model errs on at most `holdout_bound` of new cases.
/// Where the `unit` is a group or a recording, that is the mean over new ones of the share of errors in each.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Certificate {
    /// The number of held-out cases.
    pub cases: usize,
    /// How many of them the model got wrong.
    pub errors: usize,
    /// Their share.
    pub error_rate: f64,
    /// What the bound counts as an independent draw.
    pub unit: Unit,
    /// How many of those there were. Copies of a case count as one.
    pub units: usize,
    /// The probability with which the bound holds.
    pub confidence: f64,
    /// The upper limit of the error rate.
    pub holdout_bound: f64,
}

impl Model {
    /// What ties some new cases together. Their targets play no part in it.
    pub(crate) fn dependence_of(&self, cases: Cases<'_>) -> Result<Dependence, Error> {
        let (store, all) = (self.channels.align(cases)?, Vec::from_iter(0..cases.len()));
        let marks = marks::marks(&store, &cases.covariate_rows(&self.covariates, 0..cases.len())?)?;
        Ok(Dependence::new(cases, &all, &marks, &vec![0; cases.len()]))
    }

    /// The model's results on `cases`. It is an error if training had any of them, their rows or their groups.
    pub fn hold_out<'a>(&self, cases: impl Into<Cases<'a>>, target: &Target) -> Result<HeldOut, Error> {
        self.refuse_detector("certificates, conformal sets or intervals")?;
        self.refuse_several("certificates or calibration on separate cases")?;
        let cases = cases.into();
        target.check(cases.len())?;
        let (dependence, goal) = (self.dependence_of(cases)?, Goal::Values(Mat::zeros(cases.len(), 1)));
        self.seen.check(cases, &self.channels.align(cases)?, &dependence)?;
        let division = dependence.divide(&goal, STRETCHES);
        let unit = match division.unit {
            unit if cases.groups.is_some() && unit != Unit::Group => return Err(Error::OneSource { unit: "group" }),
            Unit::Stretch => return Err(Error::OneSource { unit: "recording" }),
            unit => unit,
        };
        let (widths, mut width_of_case) =
            (self.errors.as_ref().map_or(Widths::EVEN, |it| it.margins[0].widths), Vec::new());
        let evaluation = self.evaluate_with(cases, target, |_, predictions| {
            let of_case = |case| widths.of(predictions[(case, 0)], familiarity(predictions, case));
            width_of_case.extend((0..predictions.nrows()).map(of_case));
        })?;
        Ok(HeldOut { evaluation, blocks: division.blocks, unit, widths, width_of_case, outputs: self.outputs() })
    }
}

impl HeldOut {
    /// The results.
    pub fn evaluation(&self) -> &Evaluation {
        &self.evaluation
    }

    /// Bounds the error rate. A regressor errs where it misses by more than `tolerance`, which a classifier does not take.
    pub fn certify(&self, confidence: f64, tolerance: Option<f64>) -> Result<Certificate, Error> {
        check_probability("confidence", confidence)?;
        let refuse = |remedy| {
            let value = tolerance.map_or("left out".into(), |tolerance| tolerance.to_string());
            Err(Error::Setting { name: "tolerance", value, remedy })
        };
        let wrong: Vec<f64> = match (&self.evaluation, tolerance) {
            (Evaluation::Classes(results), None) => results.right().map(|right| f64::from(!right)).collect(),
            (Evaluation::Classes(_), Some(_)) => return refuse("it is for regressors"),
            (Evaluation::Values(results), Some(tolerance @ 0.0..)) => {
                misses(results).map(|miss| f64::from(miss > tolerance)).collect()
            }
            (Evaluation::Novelty(_) | Evaluation::Several(_), _) => unreachable!("`hold_out` refuses these"),
            (Evaluation::Values(_), _) => return refuse("say how far a prediction may miss before it is an error"),
        };
        let count = |wrong: &[f64]| wrong.iter().sum::<f64>() as usize;
        let holdout_bound = if self.unit == Unit::Case {
            self.safer(&wrong, |wrong| learning_theory::holdout_bound(count(wrong), wrong.len(), confidence))?
        } else {
            let rates: Vec<f64> = self.by_block(&wrong).into_iter().map(fitting::metrics::mean).collect();
            learning_theory::group_bound(&rates, confidence)?
        };
        let (cases, errors, unit, units) = (wrong.len(), count(&wrong), self.unit, self.blocks.count());
        Ok(Certificate {
            cases,
            errors,
            error_rate: errors as f64 / cases as f64,
            unit,
            units,
            confidence,
            holdout_bound,
        })
    }

    /// Split conformal prediction. A class scores by its log odds against its strongest rival, and a value by its miss
    /// over the width that the model gives its case.
    pub fn conformal(&self, coverage: f64) -> Result<Conformal, Error> {
        check_probability("coverage", coverage)?;
        let scores: Vec<f64> = match &self.evaluation {
            Evaluation::Classes(results) => results.deficits().collect(),
            Evaluation::Values(results) => {
                misses(results).zip(&self.width_of_case).map(|(miss, width)| miss / width).collect()
            }
            Evaluation::Novelty(_) | Evaluation::Several(_) => unreachable!("`hold_out` refuses these"),
        };
        let threshold = if self.unit == Unit::Case {
            self.safer(&scores, |scores| conformal_threshold(scores, coverage))?
        } else {
            grouped_conformal_threshold(&self.by_block(&scores), coverage)?
        };
        if threshold == f64::INFINITY {
            let needed = fewest_cases(coverage);
            return Err(Error::FewCases { coverage, needed, found: self.blocks.count(), unit: self.unit.to_string() });
        }
        let guarantee = Guarantee { coverage, is_exact: true, unit: self.unit, units: self.blocks.count() };
        Ok(Conformal { guarantee, threshold, widths: self.widths, first_column: 0, columns: self.outputs })
    }

    fn by_block(&self, of_case: &[f64]) -> Vec<Vec<f64>> {
        self.blocks.list().iter().map(|block| pick(of_case, &block.cases)).collect()
    }

    /// Equal cases may be one draw that was copied, or several that agree by chance. The higher of the two limits is
    /// right either way.
    fn safer(
        &self,
        of_case: &[f64],
        limit: impl Fn(&[f64]) -> Result<f64, learning_theory::Error>,
    ) -> Result<f64, Error> {
        let once: Vec<f64> = self.by_block(of_case).iter().map(|copies| copies[0]).collect();
        Ok(limit(of_case)?.max(limit(&once)?))
    }
}

fn check_probability(name: &'static str, value: f64) -> Result<(), Error> {
    if value > 0.0 && value < 1.0 { Ok(()) } else { Err(Error::setting(name, value, "use a number between 0 and 1")) }
}

fn misses(results: &ValueResults) -> impl Iterator<Item = f64> {
    results.truth.iter().zip(&results.predicted).map(|(truth, predicted)| (truth - predicted).abs())
}
