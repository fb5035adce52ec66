//! Intervals and sets of classes, sized by the errors that the fit made on held-out cases.

use bytemuck_derive::{Pod, Zeroable};

use crate::flaw::Flaw;
#[allow(unused_imports)]
use crate::float::Float;
use crate::output::{UNFAMILIAR, trust};

/// The predicted values at which a model knows the size of its errors.
pub const WIDTH_KNOTS: usize = 7;

/// The levels of coverage whose thresholds are kept. Those between them are interpolated.
pub const LEVELS: [f64; 32] = [
    0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.65, 0.7, 0.75, 0.8, 0.81, 0.82, 0.83, 0.84, 0.85, 0.86, 0.87, 0.88, 0.89, 0.9,
    0.91, 0.92, 0.93, 0.94, 0.95, 0.96, 0.97, 0.98, 0.99, 0.995, 0.998, 0.999,
];

/// The set of a wholly unfamiliar case reaches this much further in log odds, which takes in every flattened class.
const UNFAMILIAR_REACH: f64 = 3.0;

/// How the size of a regressor's errors depends on the case.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Widths {
    /// Predicted values, in ascending order.
    pub knots: [f64; WIDTH_KNOTS],
    /// The log of the typical error at each. It is linear between them, and constant beyond.
    pub log_errors: [f64; WIDTH_KNOTS],
    /// What each unit of [`strangeness`] adds to that log. It is not negative.
    pub strangeness_weight: f64,
}

impl Widths {
    /// The same width for every case.
    pub const EVEN: Self = Self { knots: [0.0; WIDTH_KNOTS], log_errors: [0.0; WIDTH_KNOTS], strangeness_weight: 0.0 };

    /// The size of a case's error, up to a factor that all cases share. An unfamiliar case has up to 50 times more.
    pub fn of(&self, predicted: f64, familiarity: f64) -> f64 {
        let log_error = interpolate(&self.knots, |knot| self.log_errors[knot], predicted);
        (log_error + self.strangeness_weight * strangeness(familiarity)).exp() / trust(familiarity)
    }

    /// The two ends of a case's interval, for a `threshold` from [`Margins::threshold`].
    pub fn interval(&self, threshold: f64, predicted: f64, familiarity: f64) -> (f64, f64) {
        let reach = threshold * self.of(predicted, familiarity);
        (predicted - reach, predicted + reach)
    }
}

/// 0 for the more familiar two thirds of ordinary cases, and up to 3.6 for an unfamiliar one.
pub fn strangeness(familiarity: f64) -> f64 {
    (-familiarity.max(UNFAMILIAR).ln() - 1.0).max(0.0)
}

/// Whether a class of this `probability` is in the set of a case whose most probable class has `best`.
pub fn is_in_set(threshold: f64, probability: f64, best: f64, familiarity: f64) -> bool {
    deficit(probability, best) <= threshold.max(0.0) + (1.0 - trust(familiarity)) * UNFAMILIAR_REACH
}

/// ln(rival / own): a difference of calibrated scores, which keeps cases apart where probabilities round to 1.
pub fn deficit(own: f64, rival: f64) -> f64 {
    rival.max(f64::MIN_POSITIVE).ln() - own.max(f64::MIN_POSITIVE).ln()
}

/// What the held-out errors of one target say of new cases.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Margins {
    /// Those of a label are even.
    pub widths: Widths,
    /// For each of [`LEVELS`], the quantile of the true class's [`deficit`], or of the miss over its width.
    pub thresholds: [f32; LEVELS.len()],
    /// How many independent cases the held-out ones were worth.
    pub worth: f64,
}

impl Margins {
    /// The highest coverage that so many cases can show.
    pub fn highest_level(&self) -> f64 {
        (self.worth / (self.worth + 1.0)).min(LEVELS[LEVELS.len() - 1])
    }

    /// The threshold for a `level` of coverage, unless that is not above 0 or is past [`Self::highest_level`].
    pub fn threshold(&self, level: f64) -> Option<f64> {
        let is_known = level > 0.0 && level <= self.highest_level() + 1e-12;
        is_known.then(|| interpolate(&LEVELS, |at| f64::from(self.thresholds[at]), level))
    }

    /// Refuses numbers that would give no interval.
    pub fn check(&self) -> Result<(), Flaw> {
        let Widths { knots, log_errors, strangeness_weight } = &self.widths;
        let are_finite =
            knots.iter().chain(log_errors).chain([strangeness_weight, &self.worth]).all(|it| it.is_finite())
                && self.thresholds.iter().all(|threshold| threshold.is_finite());
        let are_ordered = knots.is_sorted() && self.thresholds.is_sorted() && self.thresholds[0] >= 0.0;
        Flaw::unless(are_finite && are_ordered && self.worth >= 0.0, "the margins of error are not valid")
    }
}

/// The function that has `value(i)` at `knots[i]`, is linear between them and constant beyond.
pub fn interpolate(knots: &[f64], value: impl Fn(usize) -> f64, at: f64) -> f64 {
    match knots.partition_point(|&knot| knot <= at) {
        0 => value(0),
        passed if passed == knots.len() => value(passed - 1),
        passed => {
            let share = (at - knots[passed - 1]) / (knots[passed] - knots[passed - 1]);
            value(passed - 1) + share * (value(passed) - value(passed - 1))
        }
    }
}
