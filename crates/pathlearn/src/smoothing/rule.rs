//! The constants of smoothing, and the smoother that follows from them.

use pathlearn_runtime::Smoother;

use crate::Error;

/// A window's label is settled once the recording has gone on for so many windows' length.
const LAG_WINDOWS: f64 = 2.0;

/// The cost of a change where the fit chose none. A stretch of one window's length then needs odds of 16 to 1.
pub(crate) const DEFAULT_COST: f64 = 1.4;

pub(crate) fn check_cost(cost: f64) -> Result<(), Error> {
    let is_sound = (0.0..=1e6).contains(&cost);
    if is_sound { Ok(()) } else { Err(Error::setting("change_cost", cost, "give a number from 0 to a million")) }
}

/// How many later windows a window waits for, if so many start within the length of one.
pub(crate) fn lag_steps(steps_a_window: f64) -> usize {
    (LAG_WINDOWS * steps_a_window).round() as usize
}

/// Each window counts for the share of it that is new, so that a cost means the same at any stride.
pub(super) fn smoother(classes: usize, steps_a_window: f64, change_cost: f64) -> Smoother {
    let weight = steps_a_window.max(1.0).recip();
    Smoother::new(classes, lag_steps(steps_a_window), weight as f32, change_cost as f32)
}
