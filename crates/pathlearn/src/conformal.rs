//! Intervals and sets of labels at one level of coverage, and the guarantee that they have.

use std::fmt;

use pathlearn_runtime::margins::{WIDTH_KNOTS, Widths, is_in_set};
use serde::{Deserialize, Serialize};

use crate::{Predictions, Unit};

/// The label sets or intervals of one target. They hold a new case's truth with a given probability, on average over
/// cases. [`Self::guarantee`] says how surely.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Conformal {
    pub(crate) guarantee: Guarantee,
    pub(crate) threshold: f64,
    #[serde(with = "StoredWidths")]
    pub(crate) widths: Widths,
    /// The first of the target's columns in the predictions, and how many it has.
    pub(crate) first_column: usize,
    pub(crate) columns: usize,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Widths")]
struct StoredWidths {
    knots: [f64; WIDTH_KNOTS],
    log_errors: [f64; WIDTH_KNOTS],
    strangeness_weight: f64,
}

/// What the coverage of some sets or intervals rests on. It displays as a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Guarantee {
    /// The share of new cases whose truth they are to hold.
    pub coverage: f64,
    /// Whether they were sized on separate calibration cases, which proves that share. If not, it is approximate.
    pub is_exact: bool,
    /// What was held out together.
    pub unit: Unit,
    /// How many of those there were.
    pub units: usize,
}

impl fmt::Display for Guarantee {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { coverage, is_exact, unit, units } = *self;
        let plural = unit.plural();
        if is_exact {
            write!(out, "exact (split conformal on {units} calibration {plural}): coverage is at least {coverage}")?;
        } else {
            write!(
                out,
                "approximate (from the fit's own errors on {units} held-out {plural}): coverage is about {coverage}"
            )?;
        }
        let source = if unit == Unit::Stretch { "recording" } else { "source" };
        write!(out, " on average over new {plural} from the same {source}")?;
        if unit == Unit::Case { Ok(()) } else { write!(out, ", and can be far less in any one {unit}") }
    }
}

impl Conformal {
    /// What its coverage rests on.
    pub fn guarantee(&self) -> Guarantee {
        self.guarantee
    }

    /// The classes in the set of one case of [`Model::predict`](crate::Model::predict), most probable first.
    ///
    /// The predicted class is always there, and an unfamiliar case gets more, so coverage can exceed what was asked for.
    pub fn set(&self, predictions: &Predictions, case: usize) -> Vec<usize> {
        let probability = |class: usize| predictions[(case, self.first_column + class)];
        let (best, familiarity) =
            ((0..self.columns).map(probability).fold(0.0, f64::max), familiarity(predictions, case));
        let is_member = |&class: &usize| is_in_set(self.threshold, probability(class), best, familiarity);
        let mut set: Vec<usize> = (0..self.columns).filter(is_member).collect();
        set.sort_by(|&a, &b| probability(b).total_cmp(&probability(a)));
        set
    }

    /// The interval around the predicted value of one case. Its width follows that value and the case's familiarity.
    pub fn interval(&self, predictions: &Predictions, case: usize) -> (f64, f64) {
        self.widths.interval(self.threshold, predictions[(case, self.first_column)], familiarity(predictions, case))
    }
}

/// To a model that cannot tell, every case is familiar.
pub(crate) fn familiarity(predictions: &Predictions, case: usize) -> f64 {
    predictions.familiarity(case).unwrap_or(1.0)
}
