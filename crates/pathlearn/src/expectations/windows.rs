//! Whether a case is like the windows that a model was trained on.

use paths::{Extent, Path, Windowing};

use super::mismatch::Mismatch;
use super::pace::{self, ALIKE, Bounds};
use super::record::Expectations;
use crate::Timing;

/// A case this many times as long as any training window is a recording that was not cut.
const UNCUT: f64 = 1.5;
/// So is one with this many times the rows, if its unit of time is in doubt.
const UNCUT_ROWS: f64 = 10.0;
/// Windows of the same rows are too unlike if one sensor is this many times as fast as the other.
const OTHER_RATE: f64 = 1.5;

impl Expectations {
    /// Refuses a recording that was not cut, and a window that was cut otherwise.
    pub(super) fn check_window(
        &self,
        path: Path<'_>,
        timing: Timing,
        factor: f64,
        given: Option<Windowing>,
    ) -> Result<(), Mismatch> {
        let Some(expected) = self.windowing else { return Ok(()) };
        let (duration, rows) = (factor * path.duration(), path.length());
        let has_more_rows = !matches!(expected.window, Extent::Rows(window) if rows <= window);
        let is_long = duration > UNCUT * self.durations.greatest
            || !self.knows_unit(timing) && rows as f64 > UNCUT_ROWS * self.usual_rows();
        match given.map(|given| given.window) {
            // Another window may come to the same: in seconds for rows, or in the rows of a faster sensor.
            Some(found) if found != expected.window && !self.durations.widened(ALIKE).contains(duration) => {
                Err(Mismatch::Window { found, expected: expected.window })
            }
            None if has_more_rows && is_long => Err(Mismatch::Uncut { rows, expected }),
            _ => Ok(()),
        }
    }

    /// Refuses a window whose length is right by its making, and whose spacing is not: the model's rows from a much
    /// faster or slower sensor, or its duration in a unit that was only assumed.
    pub(super) fn check_rate(&self, path: Path<'_>, timing: Timing, factor: f64) -> Result<(), Mismatch> {
        let (Some(windowing), Some(expected), 4..) = (self.windowing, self.spacing, path.length()) else {
            return Ok(());
        };
        let (spacing, spacings) = (factor * pace::mean_step(path), self.spacings);
        // Lost rows lengthen the mean step, and leave the median as it is.
        let is_outside = |near: Bounds| !near.contains(spacing) && !near.contains(factor * pace::median_step(path));
        match windowing.window {
            Extent::Rows(rows)
                if path.length() == rows
                    && is_outside(spacings.widened(OTHER_RATE * spacings.greatest / spacings.least)) =>
            {
                Err(Mismatch::Rate { spacing, expected, rows: (rows as f64 * expected / spacing).round() as usize })
            }
            Extent::Seconds(_)
                if self.has_stamps && !self.knows_unit(timing) && is_outside(spacings.surroundings()) =>
            {
                let (duration, factor) = (factor * path.duration(), pace::likely_conversion(expected / spacing));
                Err(Mismatch::Pace { spacing, duration, spacings, durations: self.durations, factor })
            }
            _ => Ok(()),
        }
    }

    fn knows_unit(&self, timing: Timing) -> bool {
        timing.time_unit.and(self.time_unit).or(timing.time_scale).is_some()
    }
}
