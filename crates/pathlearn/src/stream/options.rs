//! How a stream is set up.

use paths::{Extent, Windowing};

use crate::timeline::Plan;
use crate::{Error, Model, Task, TimelineOptions, Timing};

/// What a [`Stream`](crate::Stream) answers from, and when.
#[derive(Clone, Debug, PartialEq)]
pub struct StreamOptions {
    /// The latest rows or time that an answer is from. By default the model's window, or else all of a case's rows.
    pub window: Option<Extent>,
    /// From one answer to the next. By default the model's stride along with its window, and otherwise one row. With
    /// `changes`, it is a timeline's. Where each answer reads all of a case's rows, the default grows once it is
    /// [long](crate::EventKind::Long).
    pub stride: Option<Extent>,
    /// Report only where the label changes, by the smoothing of a timeline.
    pub changes: bool,
    /// As [`TimelineOptions::change_cost`].
    pub change_cost: Option<f64>,
    /// Answers of a lower familiarity are [rejected](crate::Stream::rejects). With `changes`, as in a timeline.
    pub reject: Option<f64>,
    /// The most cases that are kept. For a further one, the case that has been silent for longest is forgotten.
    pub max_ids: usize,
    /// As [`Cases::allow_missing`](crate::Cases::allow_missing).
    pub allow_missing: bool,
    /// What the rows' times mean. Rows without stamps come with their numbers for times.
    pub timing: Timing,
}

impl Default for StreamOptions {
    fn default() -> Self {
        Self {
            window: None,
            stride: None,
            changes: false,
            change_cost: None,
            reject: None,
            max_ids: 10_000,
            allow_missing: false,
            timing: Timing::default(),
        }
    }
}

/// Which rows an answer is from.
#[derive(Clone, Debug)]
pub(super) enum Reach {
    /// A case's rows so far, or at most so many of the latest. An answer is due after `every` so many, if
    /// the caller has said.
    SoFar { most: Option<usize>, every: Option<usize> },
    /// Full windows, which span no outage.
    Windows(Windowing),
    /// The same, smoothed.
    Changes(Plan),
}

impl StreamOptions {
    pub(super) fn reach(&self, model: &Model) -> Result<Reach, Error> {
        model.refuse_several("streams")?;
        let Self { window, stride, change_cost, reject, .. } = *self;
        if let Some(window) = window.filter(|window| !window.is_valid()) {
            return Err(Error::setting("window", window, "keep at least one row"));
        }
        if let Some(stride) = stride.filter(|stride| !stride.is_valid()) {
            return Err(Error::setting("stride", stride, "advance by at least one row"));
        }
        self.timing.check()?;
        if self.max_ids == 0 {
            return Err(Error::setting("max_ids", 0, "keep at least one"));
        }
        if self.changes {
            if model.task() == Task::Regression {
                return Err(Error::setting("changes", "used", "the model predicts numbers, and has no labels"));
            }
            let options = TimelineOptions { window, stride, change_cost, reject, ..Default::default() };
            return Ok(Reach::Changes(options.plan(model, options.windowing(model)?)?));
        }
        if let Some(cost) = change_cost {
            return Err(Error::setting("change_cost", cost, "leave it out, or ask for `changes`"));
        }
        model.check_reject(reject)?;
        let (each_row, is_given) = (Extent::Rows(1), stride.is_some());
        Ok(match (model.windowing(), window, stride.unwrap_or(each_row)) {
            (None, None, Extent::Rows(every)) => Reach::SoFar { most: None, every: is_given.then_some(every) },
            (None, Some(Extent::Rows(most)), Extent::Rows(every)) => {
                Reach::SoFar { most: Some(most), every: Some(every) }
            }
            (None, None, Extent::Seconds(_)) => return Err(Error::NoWindow),
            (_, Some(window), stride) => Reach::Windows(Windowing { window, stride }),
            (Some(fitted), None, _) => Reach::Windows(Windowing { stride: stride.unwrap_or(fitted.stride), ..fitted }),
        })
    }
}
