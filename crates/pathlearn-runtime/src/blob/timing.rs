//! How a model's training cases lay in time.

use crate::flaw::Flaw;

/// A length along a recording.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Extent {
    Rows(usize),
    Seconds(f64),
}

/// How the training cases were cut from recordings.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Windowing {
    /// The length of a window.
    pub window: Extent,
    /// From the start of one window to the start of the next, in training.
    pub stride: Extent,
    /// The same in a timeline, by default.
    pub timeline_stride: Extent,
}

/// The span that all training cases shared, such as the wavelengths of spectra.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axis<'a> {
    /// The first stamp.
    pub start: f64,
    /// From that to the last.
    pub duration: f64,
    /// The points of the fullest case.
    pub points: usize,
    /// The time of each point since the start, unless they are evenly spaced.
    pub uneven: Option<&'a [f64]>,
    /// Whether a stamp is a place, as a wavelength is, and not a time that could as well count from elsewhere.
    pub is_anchored: bool,
}

/// How the training cases were made. Times are in the unit of their stamps, which is that of a new [`Case`](crate::Case).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timing<'a> {
    /// Whether they had stamps. If not, their rows were at 0, 1, 2, …
    pub has_stamps: bool,
    /// Whether their stamps were given from the highest to the lowest.
    pub descending: bool,
    /// The seconds in one unit of their stamps, if that is known.
    pub time_unit: Option<f64>,
    /// The usual time from one row to the next, if any case had two rows.
    pub spacing: Option<f64>,
    /// The least and the greatest mean spacing of a case.
    pub spacings: [f64; 2],
    /// The least and the greatest duration.
    pub durations: [f64; 2],
    /// How they were cut from recordings, if they were.
    pub windowing: Option<Windowing>,
    /// Their axis, if they shared one.
    pub axis: Option<Axis<'a>>,
}

fn is_positive(number: f64) -> bool {
    number.is_finite() && number > 0.0
}

impl Timing<'_> {
    pub(super) fn check(&self) -> Result<(), Flaw> {
        let is_extent = |extent: &Extent| match *extent {
            Extent::Rows(rows) => rows > 0,
            Extent::Seconds(seconds) => is_positive(seconds),
        };
        let is_windowing = |cut: Windowing| [cut.window, cut.stride, cut.timeline_stride].iter().all(is_extent);
        let is_range = |[least, greatest]: [f64; 2]| 0.0 <= least && least <= greatest;
        let are_steps = self.time_unit.is_none_or(is_positive) && self.spacing.is_none_or(is_positive);
        Flaw::unless(are_steps, "the unit of time or the spacing is not positive and finite")?;
        Flaw::unless(is_range(self.spacings) && is_range(self.durations), "a range of times is out of order")?;
        Flaw::unless(self.windowing.is_none_or(is_windowing), "the window or its stride is not positive and finite")?;
        Flaw::unless(self.axis.as_ref().is_none_or(Axis::is_valid), "the axis is out of order")
    }
}

impl Axis<'_> {
    fn is_valid(&self) -> bool {
        let is_in_order = |times: &[f64]| times.len() == self.points && times.is_sorted_by(|a, b| a < b);
        self.points > 1 && self.start.is_finite() && is_positive(self.duration) && self.uneven.is_none_or(is_in_order)
    }
}
