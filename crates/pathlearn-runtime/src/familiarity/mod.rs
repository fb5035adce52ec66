//! How like the training cases a new case is.
//!
//! A case's *oddness* adds how remote it is from the training cases and, for the default classifier, how far its scores
//! lie from any class's. Its *familiarity* is the share of held-out training cases that were at least as odd. A channel
//! or a covariate that is far out of its training range makes it lower still.

mod landmarks;
mod ranges;

pub use landmarks::{Landmarks, MAX_COMPARED, as_byte};
pub use ranges::{Excess, Measure, Ranges, Tally};

pub use crate::output::{UNFAMILIAR, flatten, trust};

use crate::covariate::Covariate;
use crate::flaw::Flaw;
#[allow(unused_imports)]
use crate::float::Float;

/// The log of the squared distance from least-squares `scores` to the indicator of the best class.
pub fn indecision(scores: &[f64]) -> f64 {
    let best = scores.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    ((scores.iter().map(|score| score * score).sum::<f64>() - 2.0 * best + 1.0).max(0.0) + 1e-4).ln()
}

/// The oddness of the held-out training cases.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reference<'a> {
    /// Its quantiles at even steps, from the least to the greatest.
    pub quantiles: &'a [f64],
    /// The chance that a new block of cases is the oddest of all: 1 / (blocks + 1).
    pub tail_share: f64,
    /// Past this oddness, that chance falls by a factor of e for each `tail_length`.
    pub tail_start: f64,
    /// See `tail_start`. It is positive.
    pub tail_length: f64,
}

impl Reference<'_> {
    /// The share of ordinary cases that are at least so odd.
    pub fn share(&self, oddness: f64) -> f64 {
        let (passed, steps) =
            (self.quantiles.partition_point(|&quantile| quantile < oddness), self.quantiles.len() - 1);
        let seen = match (passed.checked_sub(1), self.quantiles.get(passed)) {
            (None, _) => 1.0,
            (_, None) => 0.0,
            (Some(before), Some(after)) => {
                ((steps - passed) as f64 + (after - oddness) / (after - self.quantiles[before])) / steps as f64
            }
        };
        let unseen = self.tail_share * ((self.tail_start - oddness).min(0.0) / self.tail_length).exp();
        seen * (1.0 - unseen) + unseen
    }
}

/// What a model knows of its training cases' looks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Familiarity<'a> {
    /// Some of those cases.
    pub landmarks: Landmarks<'a>,
    /// The oddness is the remoteness, plus this times the [`indecision`].
    pub indecision_weight: f64,
    /// What oddness is usual.
    pub reference: Reference<'a>,
    /// Those of each channel.
    pub ranges: &'a [Ranges],
}

/// How familiar one case is, and why not.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Verdict {
    /// From 0 to 1.
    pub familiarity: f64,
    /// The channel that is furthest out of its range, if any is well out.
    pub excess: Option<Excess>,
    /// The covariate that is furthest out of its range, if any is well out, or has a gap as no training case did.
    pub odd_covariate: Option<usize>,
}

/// An excess is worth naming from this severity on.
const WELL_OUT: f64 = 0.4;

/// This reaches [`UNFAMILIAR`] at a severity of 1, and is near 1 up to half of that.
fn familiarity_at(severity: f64) -> f64 {
    (UNFAMILIAR.ln() * severity.powi(4)).exp()
}

impl Verdict {
    /// The verdict on a case that has these `values` of a model's `covariates` too.
    pub fn with_covariates(self, covariates: &[Covariate], values: &[f64]) -> Self {
        let severities = covariates.iter().zip(values).map(|(covariate, &value)| covariate.severity(value));
        let Some((worst, severity)) = severities.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)) else { return self };
        let familiarity = self.familiarity.min(familiarity_at(severity));
        Self { familiarity, odd_covariate: (severity > WELL_OUT).then_some(worst), ..self }
    }
}

impl Familiarity<'_> {
    /// Refuses parts that do not belong together, or to cases with so many `channels` and `features`.
    pub fn check(&self, channels: usize, features: usize) -> Result<(), Flaw> {
        let Landmarks { columns, bytes, spacings } = self.landmarks;
        let Reference { quantiles, tail_share, tail_start, tail_length } = self.reference;
        Flaw::unless((1..=MAX_COMPARED).contains(&columns.len()), "too few features are compared, or too many")?;
        Flaw::unless(columns.iter().all(|&column| (column as usize) < features), "a compared feature does not exist")?;
        Flaw::unless(columns.len().checked_mul(spacings.len()) == Some(bytes.len()), "the landmarks are cut short")?;
        Flaw::unless(columns.is_sorted_by(|a, b| a < b), "the compared features are out of order")?;
        Flaw::unless(spacings.iter().all(|&spacing| spacing >= 1e-3), "a landmark's spacing is too small")?;
        Flaw::unless(self.ranges.len() == channels, "the ranges are for other channels")?;
        Flaw::unless(quantiles.len() > 1 && quantiles.is_sorted(), "the quantiles of oddness are out of order")?;
        let numbers = [tail_start, tail_length, self.indecision_weight];
        Flaw::unless(quantiles.iter().chain(&numbers).all(|number| number.abs() < 1e9), "an oddness is too large")?;
        Flaw::unless((0.0..=1.0).contains(&tail_share) && tail_length > 0.0, "the tail of the oddness is not valid")
    }

    /// How odd a case is, from its [`Landmarks::compared`] `bytes` and its `scores` before calibration.
    pub fn oddness(&self, bytes: &[i8], scores: &[f64]) -> f64 {
        let of_scores = if self.indecision_weight > 0.0 { self.indecision_weight * indecision(scores) } else { 0.0 };
        self.landmarks.remoteness(bytes, |_| true) + of_scores
    }

    /// Judges a case by its oddness and the tally of each channel.
    pub fn judge(&self, oddness: f64, tallies: impl Iterator<Item = Tally>) -> Verdict {
        let excess = ranges::worst(tallies, self.ranges);
        let by_range = excess.map_or(1.0, |excess| familiarity_at(excess.severity));
        let familiarity = self.reference.share(oddness).min(by_range);
        Verdict { familiarity, excess: excess.filter(|excess| excess.severity > WELL_OUT), odd_covariate: None }
    }
}
