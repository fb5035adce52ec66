//! The rule by which a recording's rows make windows and outages.

#[allow(unused_imports)]
use crate::float::Float;
use crate::order::nth_least;

/// A pause of this many usual steps is still sampling. Of steps at random times, one in a thousand is longer.
const DROPPED_STEPS: f64 = 10.0;
/// The share of a usual step by which a rounded stamp may miss the edge of a window.
const ROUNDING: f64 = 1e-4;
/// A stream's cutter must be there in time for a window whose last step was rounded down.
const NEARLY: f64 = 0.99;

/// A length along a recording.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Length {
    /// A number of rows.
    Rows(usize),
    /// A duration.
    Time(f64),
}

/// How long windows are, and how far apart they start.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Windowing {
    pub window: Length,
    pub stride: Length,
}

/// What the first rows of a stream allow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opening {
    /// They are too few to show the usual step.
    Wait,
    /// The last follows an outage, which is no sign of the usual step. The others are to be forgotten.
    Restart,
    /// They could fill a window, so a [`Cutter`] can be made from them.
    Cut,
}

impl Length {
    /// Whether it is finite and above 0.
    pub fn is_valid(self) -> bool {
        match self {
            Self::Rows(rows) => rows > 0,
            Self::Time(duration) => duration.is_finite() && duration > 0.0,
        }
    }

    /// The same length, on a clock whose unit is so many of this one's.
    pub fn in_unit(self, unit: f64) -> Self {
        match self {
            Self::Rows(_) => self,
            Self::Time(duration) => Self::Time(duration / unit),
        }
    }

    /// What a stream with this window does with its first `rows`, which last for `duration` and end with `last_step`.
    pub fn opening(self, rows: usize, duration: f64, last_step: f64) -> Opening {
        match self {
            Self::Rows(window) if rows >= window => Opening::Cut,
            Self::Time(window) if last_step > window => Opening::Restart,
            Self::Time(window) if duration >= NEARLY * window => Opening::Cut,
            _ => Opening::Wait,
        }
    }
}

/// Tells which rows of a recording make each window. The caller holds the times of the rows that are still needed.
///
/// A window of a duration has the rows from its start up to, but not at, its end. No window spans an *outage*: a step
/// longer than both ten usual steps and half a window, or than a whole window of a duration.
#[derive(Clone, Copy, Debug)]
pub struct Cutter {
    window: Length,
    stride: Length,
    usual_step: f64,
    longest_step: f64,
    /// The time of the latest row, unless the rows have ended.
    latest: Option<f64>,
    /// Every row before this time has come.
    reached: f64,
    /// The next window starts after so many of the held rows, and with a stride in time, `strides` after `origin`.
    skip: usize,
    origin: f64,
    strides: f64,
}

/// What [`Cutter::find`] found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Found {
    /// No further window has any of so many of the first held rows. The caller must forget them.
    pub passed: usize,
    /// So many of the rows after those make a window.
    pub window: Option<usize>,
}

impl Cutter {
    /// The `sample` has the recording's first times, to show its usual step, which is the median one. `scratch` is as
    /// long. The lengths are valid, and on the recording's clock.
    pub fn new(window: Length, stride: Length, sample: &[f64], scratch: &mut [f64]) -> Self {
        let usual_step = median_step(sample, scratch);
        let dropped = usual_step.map_or(f64::INFINITY, |step| DROPPED_STEPS * step);
        let usual_step = usual_step.unwrap_or(0.0);
        let longest_step = match window {
            Length::Time(duration) => dropped.max(duration / 2.0).min(duration),
            Length::Rows(rows) => {
                // Rows that come in packets take far longer than their median step says.
                let quickest = sample.windows(rows).map(|times| times[rows - 1] - times[0]).reduce(f64::min);
                dropped.max(quickest.unwrap_or(0.0).max(usual_step * rows as f64) / 2.0)
            }
        };
        Self {
            window,
            stride,
            usual_step,
            longest_step,
            latest: None,
            reached: 0.0,
            skip: 0,
            origin: 0.0,
            strides: 0.0,
        }
    }

    /// Whether an outage lies before a row at this time. If so, [`Self::end`] the rows before it.
    #[inline]
    pub fn is_outage(&self, time: f64) -> bool {
        self.latest.is_some_and(|latest| time - latest > self.longest_step)
    }

    /// Takes the next row's time, which is finite and no earlier than the one before.
    #[inline]
    pub fn advance(&mut self, time: f64) {
        if self.latest.replace(time).is_none() {
            (self.skip, self.origin, self.strides) = (0, time, 0.0);
        }
        self.reached = time;
    }

    /// Ends the rows so far, which completes a window of a duration that lacks no row. Find it, and then forget them all.
    pub fn end(&mut self) {
        if let Some(latest) = self.latest.take() {
            // The next row would have come a step later, give or take some jitter.
            self.reached = latest + 1.25 * self.usual_step;
        }
    }

    /// Whether no row has come since the start or the last [`Self::end`].
    pub fn has_ended(&self) -> bool {
        self.latest.is_none()
    }

    /// Looks for the earliest window that is complete among the `held` rows. Call it until it finds none.
    #[inline]
    pub fn find(&mut self, held: &[f64]) -> Found {
        let (slack, mut passed) = (ROUNDING * self.usual_step, 0);
        while let times @ &[first_time, ..] = &held[passed..] {
            let start = match self.stride {
                Length::Rows(_) => first_time,
                Length::Time(stride) => self.origin + self.strides * stride,
            };
            if self.skip > 0 || first_time < start - slack {
                (self.skip, passed) = (self.skip.saturating_sub(1), passed + 1);
                continue;
            }
            let (rows, least) = match self.window {
                Length::Rows(rows) if times.len() >= rows => (rows, 1),
                Length::Time(duration) if self.reached >= start + duration - slack => {
                    (times.partition_point(|&time| time < start + duration - slack), 2)
                }
                _ => break,
            };
            match self.stride {
                Length::Rows(stride) => self.skip = stride,
                Length::Time(stride) => {
                    self.skip = 1;
                    self.strides = ((first_time + slack - self.origin) / stride).floor() + 1.0;
                }
            }
            if rows >= least {
                return Found { passed, window: Some(rows) };
            }
        }
        Found { passed, window: None }
    }
}

/// The lower median of the steps that are above 0.
fn median_step(times: &[f64], scratch: &mut [f64]) -> Option<f64> {
    let steps = times.windows(2).map(|pair| pair[1] - pair[0]).filter(|&step| step > 0.0);
    let count = scratch.iter_mut().zip(steps).map(|(slot, step)| *slot = step).count();
    Some(nth_least(&mut scratch[..count], count.checked_sub(1)? / 2))
}
