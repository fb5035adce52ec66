//! What a fit notes of how its cases were made.

use fitting::metrics::quantile;
use pathlearn_runtime::matching::{self, Bounds};
use paths::{Extent, Path, Store, Windowing};

use super::axis::Axis;
use super::given::with_given;
use crate::mean_curves::scattered;
use crate::{Cases, Error};

/// The most training cases that are looked at.
const SAMPLE: usize = 256;

/// How a model's training cases were made. Spacings and durations are in the unit of their stamps.
#[derive(Clone, Debug, PartialEq)]
pub struct Expectations {
    /// How they were cut from recordings, if they were.
    pub windowing: Option<Windowing>,
    /// The label of the rows between events, if one was named for the cutting.
    pub background: Option<String>,
    /// Whether they had stamps. If not, their rows were at 0, 1, 2, …
    pub has_stamps: bool,
    /// Whether their stamps were given from the highest to the lowest.
    pub descending: bool,
    /// The seconds in one unit of their stamps, if that is known.
    pub time_unit: Option<f64>,
    /// The [`time_scale`](crate::Timing::time_scale) that they came with, or 1. That of new cases is divided by it.
    pub time_scale: f64,
    /// The usual time from one row to the next, in the median case. `None` if no case had two rows.
    pub spacing: Option<f64>,
    /// The range of each case's mean spacing, and of its duration.
    pub spacings: Bounds,
    /// See [`Self::spacings`].
    pub durations: Bounds,
    pub(crate) axis: Option<Axis>,
}

impl Expectations {
    /// What a model that is fitted on these cases will expect, for checking other cases before a long fit.
    pub fn of(cases: Cases<'_>) -> Result<Self, Error> {
        cases.check()?;
        Self::fit(cases.paths, cases)
    }

    /// `store` holds those of `cases` that take part in the fit.
    pub(crate) fn fit(store: &dyn Store, cases: Cases<'_>) -> Result<Self, Error> {
        let sample = store.first_chunk(&Vec::from_iter(scattered(store.cases()).take(SAMPLE)))?;
        let timed: Vec<Path<'_>> = sample.iter().filter(|path| path.length() > 1).collect();
        let steps =
            Vec::from_iter(timed.iter().map(|&path| with_given(path, |case, scratch| case.usual_step(scratch))));
        let spacing = (!steps.is_empty()).then(|| quantile(&steps, 0.5));
        let counts_rows = |&path: &Path<'_>| with_given(path, |case, scratch| case.could_be_rows(scratch));
        let could_be_rows = || spacing == Some(1.0) && timed.iter().all(counts_rows);
        let has_stamps = cases.timing.has_stamps.unwrap_or_else(|| !could_be_rows());
        // Stamps that name no unit were taken as seconds, if they were cut by a duration.
        let is_duration = |extent| matches!(extent, Extent::Seconds(_));
        let cut_by_time = cases.windowing.is_some_and(|cut| is_duration(cut.window) || is_duration(cut.stride));
        let time_unit = cases.timing.time_unit.or(cut_by_time.then_some(1.0));
        Ok(Self {
            windowing: cases.windowing,
            background: cases.background.map(String::from),
            has_stamps,
            descending: cases.timing.descending,
            time_unit,
            time_scale: cases.timing.time_scale.unwrap_or(1.0),
            spacing,
            spacings: bounds(timed.iter().map(|&path| with_given(path, |case, _| case.mean_step()))),
            durations: bounds(timed.iter().map(Path::duration)),
            axis: if cases.windowing.is_none() { Axis::shared_by(&timed, time_unit.is_some())? } else { None },
        })
    }

    /// The first and the last stamp of every training case, if all had the same.
    pub fn axis(&self) -> Option<Bounds> {
        let axis = self.axis.as_ref().filter(|_| self.has_stamps)?;
        Some(Bounds { least: axis.start, greatest: axis.start + axis.duration })
    }

    /// About the most rows in a training case.
    pub(crate) fn usual_rows(&self) -> f64 {
        self.view().usual_rows()
    }

    pub(crate) fn check(&self, channels: usize) -> Result<(), Error> {
        self.view().check(channels).map_err(|flaw| Error::damaged(flaw.0))
    }

    /// The form that the runtime applies.
    pub(crate) fn view(&self) -> matching::Expectations<'_> {
        let Self { has_stamps, descending, time_unit, time_scale, spacing, spacings, durations, .. } = *self;
        matching::Expectations {
            windowing: self
                .windowing
                .map(|cut| pathlearn_runtime::Windowing { window: cut.window.into(), stride: cut.stride.into() }),
            has_stamps,
            descending,
            time_unit,
            time_scale,
            spacing,
            spacings,
            durations,
            axis: self.axis.as_ref().map(Axis::view),
        }
    }
}

/// Both are 0 if there are no numbers.
fn bounds(numbers: impl Iterator<Item = f64>) -> Bounds {
    let widened = |a: Bounds, b: Bounds| Bounds { least: a.least.min(b.least), greatest: a.greatest.max(b.greatest) };
    numbers.map(|number| Bounds { least: number, greatest: number }).reduce(widened).unwrap_or_default()
}
