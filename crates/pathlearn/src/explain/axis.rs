//! Where the stretches of an explanation lie, in the units that the user knows.

use fitting::metrics::quantile;
use paths::Path;

use crate::{Expectations, Timing};

/// Cases share a start, or a duration, if all but [`STRAYS`] of them are within this share of the duration from the median.
const ALIKE: f64 = 0.05;
const STRAYS: f64 = 0.1;
/// The steps in seconds to which a date may be rounded, coarsest first.
const CALENDAR_STEPS: [f64; 7] = [86_400.0, 3600.0, 60.0, 1.0, 1e-3, 1e-6, 1e-9];

/// What the numbers along an explanation's axis are. A `time_unit` is in seconds, where it is known.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum AxisKind {
    /// The cases' own stamps, such as wavelengths.
    Stamps { time_unit: Option<f64> },
    /// Dates, as seconds since 1970.
    Dates,
    /// Rows from 0, as there are no stamps.
    Rows,
    /// The time since the start of a case, as the cases last equally long but start at different times.
    Elapsed { time_unit: Option<f64> },
    /// Shares of a case from 0 to 1, as the cases differ in duration.
    Share,
}

impl AxisKind {
    /// `stamps`, `dates`, `rows`, `elapsed` or `share`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Stamps { .. } => "stamps",
            Self::Dates => "dates",
            Self::Rows => "rows",
            Self::Elapsed { .. } => "elapsed",
            Self::Share => "share",
        }
    }
}

/// The stretch of an axis that cases cover from start to end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    /// What its numbers are.
    pub kind: AxisKind,
    /// The first of them.
    pub start: f64,
    /// The last less the first.
    pub length: f64,
}

impl Span {
    /// That of one or more `paths`, which came with this `timing` and have been brought to what a model `expects`.
    pub fn of(paths: &[Path<'_>], timing: Timing, expects: Option<&Expectations>) -> Self {
        let median = |measure: fn(&Path<'_>) -> f64| quantile(&Vec::from_iter(paths.iter().map(measure)), 0.5);
        let (start, duration) = (median(|path| path.start()), median(|path| path.duration()));
        let is_shared = |measure: fn(&Path<'_>) -> f64, median: f64| {
            let strays = paths.iter().filter(|path| (measure(path) - median).abs() > ALIKE * duration);
            strays.count() as f64 <= STRAYS * paths.len() as f64
        };
        if !is_shared(|path| path.duration(), duration) {
            return Self { kind: AxisKind::Share, start: 0.0, length: 1.0 };
        }
        let has_stamps = timing.has_stamps != Some(false);
        let (factor, time_unit) = match expects {
            None if has_stamps => (1.0, timing.time_unit),
            Some(expects) if expects.has_stamps && has_stamps => {
                (expects.factor(timing).unwrap_or(1.0), timing.time_unit)
            }
            Some(expects) if expects.has_stamps => (1.0, expects.time_unit),
            _ => return Self { kind: AxisKind::Rows, start: 0.0, length: duration },
        };
        if !is_shared(|path| path.start(), start) {
            return Self { kind: AxisKind::Elapsed { time_unit }, start: 0.0, length: duration / factor };
        }
        let kind = if timing.has_dates { AxisKind::Dates } else { AxisKind::Stamps { time_unit } };
        Self { kind, start: start / factor, length: duration / factor }
    }

    /// The number at `share` of the way from the start to the end.
    pub fn at(&self, share: f64) -> f64 {
        self.start + share * self.length
    }

    /// Where so many equal stretches meet, and both ends. Digits that would place one to better than a twentieth of
    /// a stretch are rounded away.
    pub(super) fn edges(&self, stretches: usize) -> Vec<f64> {
        let slack = self.length / (20 * stretches) as f64;
        let step = match self.kind {
            AxisKind::Dates => CALENDAR_STEPS.into_iter().find(|&step| step <= slack).unwrap_or(0.0),
            _ => 10f64.powi(slack.log10().floor() as i32),
        };
        let edge = |edge: usize| {
            let exact = self.at(edge as f64 / stretches as f64);
            match (exact / step).round() {
                steps if edge == 0 || edge == stretches || !steps.is_finite() => exact,
                // Dividing by 10 gives 0.3, where multiplying by 0.1 gives 0.30000000000000004.
                steps if step < 1.0 => steps / step.recip().round(),
                steps => steps * step,
            }
        };
        (0..=stretches).map(edge).collect()
    }
}
