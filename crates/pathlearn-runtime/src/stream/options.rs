//! How a stream is set up, and the memory that follows from that.

use crate::blob::{Blob, Shape};
use crate::cutter::{Length, Windowing};
use crate::labeller::{is_cost, steps_a_window, usual_stride};
use crate::matching::Timing;
use crate::refusal::Refusal;

/// A window of a duration has room for this many times the rows that training's would have had, and a few more.
const SPARE_FACTOR: f64 = 2.0;
const SPARE_ROWS: usize = 4;

/// Whatever is `None` comes from the model.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Options<'a> {
    /// What an answer is from, with a duration in seconds. A model that was not fitted on windows needs it.
    pub window: Option<Length>,
    /// From one window to the next: a timeline's with `changes`, the fit's along with its window, or else one row.
    pub stride: Option<Length>,
    /// Also report where the label changes, by the smoothing of a timeline.
    pub changes: bool,
    /// What a change of label costs.
    pub change_cost: Option<f64>,
    /// Whether samples come with times. If not, they are evenly spaced, and their numbers stand for their times.
    pub has_times: bool,
    /// As [`Timing::time_unit`].
    pub time_unit: Option<f64>,
    /// As [`Timing::time_scale`].
    pub time_scale: Option<f64>,
    /// Whether to count on memory for samples with gaps.
    pub has_gaps: bool,
    /// The most rows in a window of a duration, if they come with times.
    pub most_rows: Option<usize>,
    /// As [`Case::covariates`](crate::Case::covariates), for every window.
    pub covariates: &'a [f64],
}

/// Checked options, with the model's choices filled in.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plan {
    pub timing: Timing,
    /// With a duration in seconds.
    pub window: Length,
    /// On the samples' clock.
    pub cutting: Windowing,
    /// The rows that must be held.
    pub capacity: usize,
    pub smoothing: Option<Smoothing>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Smoothing {
    pub classes: usize,
    pub steps_a_window: f64,
    pub change_cost: f64,
}

impl Options<'_> {
    pub(super) fn plan(&self, blob: &Blob<'_>) -> Result<Plan, Refusal> {
        let Self { has_times, time_unit, time_scale, .. } = *self;
        let timing = Timing { has_stamps: has_times, descending: false, time_unit, time_scale }.checked()?;
        let expects = blob.expectations.as_ref();
        let fitted = expects.and_then(|expects| expects.windowing);
        let window = self.window.or(fitted.map(|fitted| fitted.window)).ok_or(Refusal::NoWindow)?;
        let stride = match (self.stride, fitted.filter(|_| self.window.is_none())) {
            (Some(stride), _) => stride,
            (None, _) if self.changes => usual_stride(window),
            (None, fitted) => fitted.map_or(Length::Rows(1), |fitted| fitted.stride),
        };
        let counts_rows = matches!((window, stride), (Length::Rows(_), Length::Rows(_)));
        // Times in no known unit are taken as seconds.
        let seconds = time_unit.or_else(|| expects?.seconds_in(timing)).or((has_times || counts_rows).then_some(1.0));
        let seconds = seconds.ok_or(Refusal::Setting)?;
        let cutting = Windowing { window: window.in_unit(seconds), stride: stride.in_unit(seconds) };
        if !(cutting.window.is_valid() && cutting.stride.is_valid()) {
            return Err(Refusal::Setting);
        }
        let capacity = match cutting.window {
            Length::Rows(rows) => Some(rows),
            Length::Time(rows) if !has_times => Some((rows as usize).saturating_add(SPARE_ROWS)),
            Length::Time(duration) => {
                let of_training = || Some(duration * expects?.factor(timing)? / expects?.spacings.least);
                let rows = self.most_rows.or_else(|| Some((SPARE_FACTOR * of_training()?) as usize));
                rows.map(|rows| rows.saturating_add(SPARE_ROWS))
            }
        };
        let smoothing = self.changes.then(|| self.smoothing(blob, window, stride)).transpose()?;
        Ok(Plan { timing, window, cutting, capacity: capacity.ok_or(Refusal::Setting)?, smoothing })
    }

    fn smoothing(&self, blob: &Blob<'_>, window: Length, stride: Length) -> Result<Smoothing, Refusal> {
        let classes = blob.segment_labels().ok_or(Refusal::NoLabels)?;
        let change_cost = self.change_cost.unwrap_or(blob.change_cost);
        let steps_a_window = steps_a_window(window, stride).filter(|_| is_cost(change_cost));
        Ok(Smoothing { classes, steps_a_window: steps_a_window.ok_or(Refusal::Setting)?, change_cost })
    }
}

impl Plan {
    /// The bytes in which any window can be answered.
    pub fn work(&self, blob: &Blob<'_>, has_gaps: bool) -> usize {
        let Timing { has_stamps, time_unit, time_scale, .. } = self.timing;
        let longest = match self.cutting.window {
            Length::Time(duration) => duration,
            Length::Rows(_) if has_stamps => f64::INFINITY,
            Length::Rows(rows) => (rows - 1) as f64,
        };
        let factor = blob.expectations.as_ref().map_or(Some(1.0), |expects| expects.factor(self.timing));
        let has_times = has_stamps || has_gaps && time_unit.or(time_scale).is_some();
        let shape = Shape { rows: self.capacity, has_times, has_gaps };
        blob.memory_up_to(shape, factor.map_or(f64::INFINITY, |factor| factor * longest))
    }
}
