//! Whether a case is like the windows that a model was trained on.

use super::expectations::{ALIKE, Bounds, Expectations, Timing};
use super::given::Given;
use crate::cutter::{Length, Windowing};
use crate::refusal::Mismatch;

/// A case this many times as long as any training window is a recording that was not cut.
const UNCUT: f64 = 1.5;
/// So is one with this many times the rows, if its unit of time is in doubt.
const UNCUT_ROWS: f64 = 10.0;
/// Windows of the same rows are too unlike if one sensor is this many times as fast as the other.
const OTHER_RATE: f64 = 1.5;

impl Expectations<'_> {
    /// Refuses a recording that was not cut, and a window that was cut otherwise.
    pub(super) fn check_window(
        &self,
        case: Given<'_>,
        timing: Timing,
        factor: f64,
        given: Option<Length>,
    ) -> Result<(), Mismatch> {
        let Some(Windowing { window: expected, .. }) = self.windowing else { return Ok(()) };
        let (duration, rows) = (factor * case.duration, case.length());
        let has_more_rows = !matches!(expected, Length::Rows(window) if rows <= window);
        let is_long = duration > UNCUT * self.durations.greatest
            || !self.knows_unit(timing) && rows as f64 > UNCUT_ROWS * self.usual_rows();
        match given {
            // Another window may come to the same: in seconds for rows, or in the rows of a faster sensor.
            Some(found) if found != expected && !self.durations.widened(ALIKE).contains(duration) => {
                Err(Mismatch::Window)
            }
            None if has_more_rows && is_long => Err(Mismatch::Uncut),
            _ => Ok(()),
        }
    }

    /// Refuses a window whose length is right by its making, and whose spacing is not: the model's rows from a much
    /// faster or slower sensor, or its duration in a unit that was only assumed.
    pub(super) fn check_rate(
        &self,
        case: Given<'_>,
        timing: Timing,
        factor: f64,
        scratch: &mut [f64],
    ) -> Result<(), Mismatch> {
        let (Some(Windowing { window, .. }), Some(_), 4..) = (self.windowing, self.spacing, case.length()) else {
            return Ok(());
        };
        let spacings = self.spacings;
        let (near, mismatch): (Bounds, _) = match window {
            Length::Rows(rows) if case.length() == rows => {
                (spacings.widened(OTHER_RATE * spacings.greatest / spacings.least), Mismatch::Rate)
            }
            Length::Time(_) if self.has_stamps && !self.knows_unit(timing) => (spacings.surroundings(), Mismatch::Pace),
            _ => return Ok(()),
        };
        // Lost rows lengthen the mean step, and leave the median as it is.
        let is_near = near.contains(factor * case.mean_step()) || near.contains(factor * case.median_step(scratch));
        if is_near { Ok(()) } else { Err(mismatch) }
    }

    fn knows_unit(&self, timing: Timing) -> bool {
        timing.time_unit.and(self.time_unit).or(timing.time_scale).is_some()
    }
}
