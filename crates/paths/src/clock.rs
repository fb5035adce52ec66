//! How a case's own times are placed on the model's interval [0, T].

use crate::{Error, Paths};

/// Places every case on [0, T], with its last stamp at T.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clock {
    horizon: f64,
    window: Option<f64>,
}

impl Clock {
    /// Each case stretched onto [0, 1].
    pub const UNIT: Self = Self { horizon: 1.0, window: None };

    /// [`Self::elapsed`] if there is a `window`, and [`Self::stretched`] if not.
    pub fn new(horizon: f64, window: Option<f64>) -> Result<Self, Error> {
        let window = window.map(|window| positive("time window", window)).transpose()?;
        Ok(Self { horizon: positive("horizon", horizon)?, window })
    }

    /// Each case stretched onto [0, `horizon`], whatever its duration.
    pub fn stretched(horizon: f64) -> Result<Self, Error> {
        Self::new(horizon, None)
    }

    /// Real elapsed time: the last `window` of the caller's time fills [0, `horizon`].
    ///
    /// A shorter case holds its first values back to 0. A longer one is squeezed to fit, so no observation is lost.
    pub fn elapsed(horizon: f64, window: f64) -> Result<Self, Error> {
        Self::new(horizon, Some(window))
    }

    /// Real elapsed time, with the longest of these cases as the window.
    pub fn elapsed_over(horizon: f64, paths: &Paths<'_>) -> Result<Self, Error> {
        let longest = paths.iter().map(|path| path.duration()).fold(0.0, f64::max);
        Self::elapsed(horizon, if longest > 0.0 { longest } else { 1.0 })
    }

    /// T.
    pub fn horizon(&self) -> f64 {
        self.horizon
    }

    /// The real time that fills [0, T], or `None` if each case is stretched.
    pub fn window(&self) -> Option<f64> {
        self.window
    }

    /// Where `time`, counted from the start of a case of this `duration`, lies in [0, T].
    pub fn position(&self, duration: f64, time: f64) -> f64 {
        self.horizon * (1.0 - self.remaining(duration, time))
    }

    /// The inverse of [`Self::position`]. It is negative before the case starts.
    pub fn time(&self, duration: f64, position: f64) -> f64 {
        duration - (1.0 - position / self.horizon) * self.covered(duration)
    }

    /// The share of [0, T] that lies after `time`.
    #[inline(always)]
    pub(crate) fn remaining(&self, duration: f64, time: f64) -> f64 {
        let covered = self.covered(duration);
        (duration - time) / if covered > 0.0 { covered } else { 1.0 }
    }

    /// The real time that fills [0, T] for a case of this duration.
    #[inline(always)]
    pub(crate) fn covered(&self, duration: f64) -> f64 {
        duration.max(self.window.unwrap_or(0.0))
    }
}

pub(crate) fn positive(what: &'static str, value: f64) -> Result<f64, Error> {
    if value.is_finite() && value > 0.0 { Ok(value) } else { Err(Error::NotPositive { what, value }) }
}
