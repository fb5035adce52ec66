//! How a timeline is made.

use pathlearn_runtime::labeller::{DEFAULT_COST, lag_steps, normal_or_novel, steps_a_window, usual_stride};
use paths::{Extent, Windowing};

use super::results::Coverage;
use crate::smoothing::{Labeller, check_cost};
use crate::target::class_of;
use crate::{Answer, Error, Model, Task, UNFAMILIAR};

/// Whatever is `None` comes from the model.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TimelineOptions {
    /// The length of a window. A model that was not fitted on windows needs it.
    pub window: Option<Extent>,
    /// From one window to the next: a quarter of one, or for a curve the fit's stride if that is less.
    pub stride: Option<Extent>,
    /// What a change of label costs, against the log probability of one window's length. At 0, nothing is smoothed.
    pub change_cost: Option<f64>,
    /// The label between events.
    pub background: Option<String>,
    /// Windows of a lower familiarity are unfamiliar (0.01). If it is given, their points on a curve have no value.
    pub reject: Option<f64>,
    /// As [`Timing::time_scale`](crate::Timing::time_scale).
    pub time_scale: Option<f64>,
    /// As [`Cases::allow_missing`](crate::Cases::allow_missing).
    pub allow_missing: bool,
}

/// Checked options, with the model's choices filled in.
#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub windowing: Windowing,
    pub steps_a_window: f64,
    pub change_cost: f64,
    pub background: Option<usize>,
    /// Their number, for a classifier.
    pub classes: Option<usize>,
    pub reject: Option<f64>,
    /// For a novelty detector, the familiarity below which a window is novel.
    pub novel_below: Option<f64>,
}

impl TimelineOptions {
    /// The windows that a timeline of this model predicts.
    pub fn windowing(&self, model: &Model) -> Result<Windowing, Error> {
        model.refuse_several("timelines")?;
        let fitted = model.windowing();
        let window = self.window.or(fitted.map(|fitted| fitted.window)).ok_or(Error::NoWindow)?;
        let quarter = usual_stride(window.into()).into();
        let of_curve = fitted.filter(|_| model.task() == Task::Regression).map(|fitted| fitted.stride);
        let finer = of_curve.filter(|&stride| is_shorter(stride, quarter));
        Ok(Windowing { window, stride: self.stride.or(finer).unwrap_or(quarter) })
    }

    pub(crate) fn plan(&self, model: &Model, windowing: Windowing) -> Result<Plan, Error> {
        model.check_reject(self.reject)?;
        let change_cost = self.change_cost.or(model.change_cost()).unwrap_or(DEFAULT_COST);
        check_cost(change_cost)?;
        let novel_below = model.novel_below().map(|level| self.reject.unwrap_or(level));
        let plan = Plan {
            windowing,
            steps_a_window: 1.0,
            change_cost,
            background: None,
            classes: None,
            reject: self.reject,
            novel_below,
        };
        let Some(classes) = &model.segment_labels() else {
            return match self.change_cost {
                Some(cost) => Err(Error::setting("change_cost", cost, "leave it out, as the model predicts numbers")),
                None => Ok(plan),
            };
        };
        let background = match (&self.background, model.expectations()) {
            _ if novel_below.is_some() => Some(0),
            (Some(label), _) => Some(class_of(classes, label)?),
            (None, expects) => expects.and_then(|expects| class_of(classes, expects.background.as_ref()?).ok()),
        };
        let Windowing { window, stride } = windowing;
        let remedy =
            "give it in rows or as a duration, whichever the window is, and as a ten-thousandth of it at least";
        let steps = steps_a_window(window.into(), stride.into());
        let steps_a_window = steps.ok_or_else(|| Error::setting("stride", stride, remedy))?;
        Ok(Plan { steps_a_window, background, classes: Some(classes.len()), ..plan })
    }
}

impl Plan {
    pub fn labeller<W>(&self) -> Labeller<W> {
        Labeller::new(self.classes.unwrap_or(0), self.steps_a_window, self.change_cost)
    }

    /// A window without an answer is not. A detector has a label of its own for unfamiliar ones.
    pub fn is_familiar(&self, answer: Option<&Answer>) -> bool {
        answer.is_some_and(|answer| self.novel_below.is_some() || !answer.is_below(self.reject.unwrap_or(UNFAMILIAR)))
    }

    /// A classifier's probabilities, which are even for a window without an answer. A detector's are of normal and novel.
    pub fn probabilities(&self, answer: Option<Answer>) -> Vec<f64> {
        if let Some((level, familiarity)) = self.novel_below.zip(answer.as_ref().and_then(|it| it.familiarity)) {
            return normal_or_novel(familiarity, level).into();
        }
        let classes = self.classes.unwrap_or(0);
        answer.map_or_else(|| vec![1.0 / classes as f64; classes], |answer| answer.outputs)
    }

    /// From where a window takes over from the one before to the end of the window that settles its label.
    pub fn lag(&self) -> Extent {
        let windows = 0.5 + (0.5 + lag_steps(self.steps_a_window) as f64) / self.steps_a_window.max(1.0);
        match self.windowing.window {
            Extent::Rows(rows) => Extent::Rows((windows * rows as f64).round() as usize),
            Extent::Seconds(seconds) => Extent::Seconds(windows * seconds),
        }
    }

    pub fn check_covered(&self, coverage: &Coverage) -> Result<(), Error> {
        if coverage.windows == 0 { Err(Error::ShortRecordings { window: self.windowing.window }) } else { Ok(()) }
    }
}

/// Whether both have one unit, and the `first` is less.
fn is_shorter(first: Extent, second: Extent) -> bool {
    match (first, second) {
        (Extent::Rows(first), Extent::Rows(second)) => first < second,
        (Extent::Seconds(first), Extent::Seconds(second)) => first < second,
        _ => false,
    }
}
