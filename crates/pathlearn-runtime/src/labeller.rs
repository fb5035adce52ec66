//! Gives each window of a recording its class, or finds it unfamiliar, a fixed lag after it came.

use crate::cutter::Length;
#[allow(unused_imports)]
use crate::float::Float;
use crate::smoother::Smoother;

/// So many windows start within the length of one. More place a change no better, and take longer.
const STEPS_A_WINDOW: usize = 4;
/// No more may start within it.
const MOST_STEPS: f64 = 1e4;
/// A window's label is settled once the recording has gone on for so many windows' length.
const LAG_WINDOWS: f64 = 2.0;

const FAMILIAR: usize = 0;
/// With these chances and this cost, an unfamiliar stretch must outlast 1.6 windows. One bad row spoils only 1.
const IF_FAMILIAR: [f64; 2] = [0.73, 0.27];
const IF_UNFAMILIAR: [f64; 2] = [0.27, 0.73];
const FAMILIARITY_COST: f64 = 0.8;

/// The cost of a change where the fit chose none. A stretch of one window's length then needs odds of 16 to 1.
pub const DEFAULT_COST: f64 = 1.4;

/// Whether a change of label can have this cost.
pub fn is_cost(cost: f64) -> bool {
    (0.0..=1e6).contains(&cost)
}

/// The stride of a timeline with this window.
pub fn usual_stride(window: Length) -> Length {
    match window {
        Length::Rows(rows) => Length::Rows(rows.div_ceil(STEPS_A_WINDOW)),
        Length::Time(duration) => Length::Time(duration / STEPS_A_WINDOW as f64),
    }
}

/// How many windows start within the length of one, if both lengths have one unit and that is not too many.
pub fn steps_a_window(window: Length, stride: Length) -> Option<f64> {
    let steps = match (window, stride) {
        (Length::Rows(window), Length::Rows(stride)) => window as f64 / stride as f64,
        (Length::Time(window), Length::Time(stride)) => window / stride,
        _ => return None,
    };
    (steps <= MOST_STEPS).then_some(steps)
}

/// How many later windows a window waits for.
pub fn lag_steps(steps_a_window: f64) -> usize {
    (LAG_WINDOWS * steps_a_window).round() as usize
}

/// Each window counts for the share of it that is new, so that a cost means the same at any stride.
pub fn smoother(classes: usize, steps_a_window: f64, change_cost: f64) -> Smoother {
    let weight = steps_a_window.max(1.0).recip();
    Smoother::new(classes, lag_steps(steps_a_window), weight as f32, change_cost as f32)
}

/// Which of its `rows` a window takes over at from one that started `advance` rows earlier: midway between their middles.
pub fn boundary(rows: usize, advance: Option<usize>) -> usize {
    advance.map_or(0, |advance| rows.saturating_sub(advance) / 2)
}

/// A detector's chances of normal and novel. Their odds are the familiarity against the `level` below which it is novel.
pub fn normal_or_novel(familiarity: f64, level: f64) -> [f64; 2] {
    let normal = if level > 0.0 { familiarity / (familiarity + level) } else { 1.0 };
    [normal, 1.0 - normal]
}

/// What a window is found to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    /// This class.
    Class(usize),
    /// Part of a stretch that is unlike the training data.
    Unfamiliar,
}

/// Two smoothers in step: one over the classes, and one over familiar and unfamiliar.
///
/// It keeps its state in [`Self::room`] numbers of the caller's, which must be the same in every call.
#[derive(Clone, Copy, Debug)]
pub struct Labeller {
    classes: Smoother,
    familiar: Smoother,
}

impl Labeller {
    /// It has seen no window.
    pub fn new(classes: usize, steps_a_window: f64, change_cost: f64) -> Self {
        let familiar = smoother(2, steps_a_window, FAMILIARITY_COST);
        Self { classes: smoother(classes, steps_a_window, change_cost), familiar }
    }

    /// The numbers of state that it needs.
    pub fn room(&self) -> usize {
        self.classes.room() + self.familiar.room()
    }

    /// Takes the next window, and returns the label of the one [`lag_steps`] before it.
    pub fn push(&mut self, probabilities: &[f64], is_familiar: bool, state: &mut [f32]) -> Option<Label> {
        let (of_classes, of_familiar) = state.split_at_mut(self.classes.room());
        let chances = if is_familiar { IF_FAMILIAR } else { IF_UNFAMILIAR };
        label(self.classes.push(probabilities, of_classes), self.familiar.push(&chances, of_familiar))
    }

    /// Labels the next of the windows that still wait. After `None`, it is ready for another run of windows.
    pub fn finish(&mut self, state: &mut [f32]) -> Option<Label> {
        let (of_classes, of_familiar) = state.split_at_mut(self.classes.room());
        label(self.classes.finish(of_classes), self.familiar.finish(of_familiar))
    }
}

fn label(class: Option<usize>, familiar: Option<usize>) -> Option<Label> {
    Some(if familiar? == FAMILIAR { Label::Class(class?) } else { Label::Unfamiliar })
}
