//! What is known of the times of training, and of those of new cases.

use super::axis::Axis;
use crate::cutter::Windowing;
use crate::flaw::Flaw;
#[allow(unused_imports)]
use crate::float::Float;
use crate::parts::MEDIUM;
use crate::refusal::Refusal;

/// A spacing or a duration is nowhere near training's if it is this many times past all of those.
const FAR: f64 = 3.0;
/// Durations within this factor of training's are like them.
pub(super) const ALIKE: f64 = 1.05;

/// The least and the greatest of some numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct Bounds {
    pub least: f64,
    pub greatest: f64,
}

impl Bounds {
    pub(super) fn contains(self, number: f64) -> bool {
        self.least <= number && number <= self.greatest
    }

    /// Positive bounds, moved apart by a factor on each side.
    pub(super) fn widened(self, factor: f64) -> Self {
        Self { least: self.least / factor, greatest: self.greatest * factor }
    }

    /// What is still near these. The more they differ, the further a new case may be from them.
    pub(super) fn surroundings(self) -> Self {
        self.widened(FAR * (self.greatest / self.least).sqrt())
    }
}

/// What the times of a new case mean.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Timing {
    /// Whether they were given. If not, its rows are at 0, 1, 2, …
    pub has_stamps: bool,
    /// Whether they were given from the highest to the lowest.
    pub descending: bool,
    /// The seconds in one unit of them.
    pub time_unit: Option<f64>,
    /// The factor that brings them to the model's unit, in place of any other conversion. With 1 they are right as they
    /// are, and are not refused however far they are from those of training.
    pub time_scale: Option<f64>,
}

impl Timing {
    /// Refuses a unit or a scale that is not a finite number above 0.
    pub(crate) fn checked(self) -> Result<Self, Refusal> {
        let is_valid = is_positive(self.time_unit) && is_positive(self.time_scale);
        if is_valid { Ok(self) } else { Err(Refusal::Setting) }
    }
}

fn is_positive(number: Option<f64>) -> bool {
    number.is_none_or(|number| number.is_finite() && number > 0.0)
}

/// How a model's training cases were made. Spacings and durations are in the unit of their stamps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Expectations<'a> {
    /// The window and the stride that cut them from recordings, with durations in seconds.
    pub windowing: Option<Windowing>,
    /// Whether they had stamps.
    pub has_stamps: bool,
    /// Whether those were given from the highest to the lowest.
    pub descending: bool,
    /// The seconds in one unit of them.
    pub time_unit: Option<f64>,
    /// The [`Timing::time_scale`] that they came with, or 1. That of new cases is divided by it.
    pub time_scale: f64,
    /// The usual time from one row to the next, in the median case. `None` if no case had two rows.
    pub spacing: Option<f64>,
    /// The range of each case's mean spacing.
    pub spacings: Bounds,
    /// The range of their durations.
    pub durations: Bounds,
    /// The axis that they all shared.
    pub axis: Option<Axis<'a>>,
}

impl Expectations<'_> {
    /// Refuses numbers that no training cases with so many `channels` could give.
    pub fn check(&self, channels: usize) -> Result<(), Flaw> {
        let is_sound = [self.time_unit, Some(self.time_scale), self.spacing].into_iter().all(is_positive)
            && self.windowing.is_none_or(|cut| cut.window.is_valid() && cut.stride.is_valid())
            && [self.spacings, self.durations].iter().all(|range| 0.0 <= range.least && range.least <= range.greatest)
            && self.shared_axis().is_none_or(|axis| axis.is_sound(channels));
        Flaw::unless(is_sound, "what it expects of times is impossible")
    }

    /// Its axis. This lets a lean build leave out the code for one.
    pub(crate) fn shared_axis(&self) -> Option<&Axis<'_>> {
        self.axis.as_ref().filter(|_| MEDIUM)
    }

    /// The factor on times with this timing, if that does not depend on the times themselves.
    pub fn factor(&self, timing: Timing) -> Option<f64> {
        match (timing.time_scale, timing.time_unit.zip(self.time_unit)) {
            (Some(scale), _) => Some(scale / self.time_scale),
            (None, Some((given, own))) => Some(given / own),
            (None, None) if !timing.has_stamps => Some(self.spacing.filter(|_| self.has_stamps).unwrap_or(1.0)),
            (None, None) => self.has_stamps.then(|| 1.0 / self.time_scale),
        }
    }

    /// The seconds in one unit of times with this timing, by the unit or the spacing of training.
    pub fn seconds_in(&self, timing: Timing) -> Option<f64> {
        Some(self.factor(timing)? * self.time_unit?)
    }

    /// About the most rows in a training case.
    pub fn usual_rows(&self) -> f64 {
        1.0 + self.spacing.map_or(0.0, |spacing| self.durations.greatest / spacing)
    }
}
