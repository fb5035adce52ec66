//! Split conformal prediction, on the plain outputs of any model.
//!
//! If the calibration cases and a new case are exchangeable, and none was used in the fit, the new case's set or
//! interval holds the truth with a chance of at least `coverage`. That is an average over cases and calibration samples,
//! and no promise for each class.

use faer::MatRef;

use crate::{Error, error};

/// The ⌈(m + 1) · `coverage`⌉-th smallest of m scores, or ∞ if m is too small to have one.
pub fn conformal_threshold(scores: &[f64], coverage: f64) -> Result<f64, Error> {
    let wanted = (error::at_least(1, scores.len())? + 1.0) * error::level("the coverage", coverage)?;
    if scores.iter().any(|score| score.is_nan()) {
        return Err(fitting::Error::NotFinite { what: "a calibration score" }.into());
    }
    // A coverage such as 0.9 is stored a little too large, which must not cost a whole rank.
    let rank = (wanted * (1.0 - 4.0 * f64::EPSILON)).ceil() as usize;
    Ok(if rank > scores.len() {
        f64::INFINITY
    } else {
        *scores.to_vec().select_nth_unstable_by(rank - 1, f64::total_cmp).1
    })
}

/// As [`conformal_threshold`], for scores that come in groups. If the groups and a new one are exchangeable, a case of
/// the new group scores at most this with a chance of at least `coverage`.
///
/// Each of the G groups has the weight 1/(G + 1), shared among its scores, and ∞ has the rest. This is the method of
/// Lee, Barber and Willett, *Distribution-free inference with hierarchical data*.
pub fn grouped_conformal_threshold(groups: &[Vec<f64>], coverage: f64) -> Result<f64, Error> {
    let wanted = (error::at_least(1, groups.len())? + 1.0) * error::level("the coverage", coverage)?;
    let weighted = |scores: &Vec<f64>| Vec::from_iter(scores.iter().map(|&score| (score, 1.0 / scores.len() as f64)));
    let mut scores: Vec<(f64, f64)> = groups.iter().flat_map(weighted).collect();
    if scores.iter().any(|(score, _)| score.is_nan()) {
        return Err(fitting::Error::NotFinite { what: "a calibration score" }.into());
    }
    scores.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let mut passed = 0.0;
    for (score, weight) in scores {
        passed += weight;
        // The margin is for the rounding in that sum.
        if passed >= wanted * (1.0 - 1e-10) {
            return Ok(score);
        }
    }
    Ok(f64::INFINITY)
}

/// Sets of labels: the classes whose score is close enough to the best one. A set is never empty.
///
/// Scores should be margins or logits. Probabilities saturate into ties, which only makes the sets larger.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ConformalSets {
    /// How far below the best score a class may lie.
    pub reach: f64,
}

impl ConformalSets {
    /// `scores` has a row a case and a column a class, and a larger score is a likelier class.
    pub fn calibrate(scores: MatRef<'_, f64>, labels: &[usize], coverage: f64) -> Result<Self, Error> {
        error::count("labels", scores.nrows(), labels.len())?;
        let shortfall = |(case, &label): (usize, &usize)| {
            let classes = scores.ncols();
            let known =
                if label < classes { Ok(label) } else { Err(classifier::Error::Label { case, label, classes }) };
            known.map(|label| best(scores.row(case).iter()) - scores[(case, label)])
        };
        let shortfalls: Vec<f64> = labels.iter().enumerate().map(shortfall).collect::<Result<_, _>>()?;
        Ok(Self { reach: conformal_threshold(&shortfalls, coverage)? })
    }

    /// The classes in the set of a case with these scores, in ascending order.
    pub fn set(&self, scores: &[f64]) -> Vec<usize> {
        let best = best(scores.iter());
        (0..scores.len()).filter(|&class| best - scores[class] <= self.reach).collect()
    }
}

fn best<'a>(scores: impl Iterator<Item = &'a f64>) -> f64 {
    scores.copied().fold(f64::NEG_INFINITY, f64::max)
}

/// Intervals of one width around a regression's predictions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ConformalIntervals {
    /// Half the width.
    pub reach: f64,
}

impl ConformalIntervals {
    /// Calibrates on the absolute errors.
    pub fn calibrate(predicted: &[f64], truth: &[f64], coverage: f64) -> Result<Self, Error> {
        error::count("targets", predicted.len(), truth.len())?;
        let errors: Vec<f64> =
            predicted.iter().zip(truth).map(|(predicted, truth)| (predicted - truth).abs()).collect();
        Ok(Self { reach: conformal_threshold(&errors, coverage)? })
    }

    /// The two ends of a prediction's interval.
    pub fn interval(&self, predicted: f64) -> (f64, f64) {
        (predicted - self.reach, predicted + self.reach)
    }
}
