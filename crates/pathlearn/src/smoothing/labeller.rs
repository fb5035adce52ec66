//! Gives each window of a recording its class, or finds it unfamiliar, a fixed lag after it came.

use std::collections::VecDeque;
use std::ops::Range;

use pathlearn_runtime::Smoother;

use super::rule::smoother;

/// A window that has its label.
pub(crate) struct Labelled<W> {
    /// What the caller gave with it.
    pub window: W,
    /// `None` within an unfamiliar stretch.
    pub class: Option<usize>,
    /// What this window alone gave that class, or NaN.
    pub probability: f64,
}

/// Two smoothers in step: one over the classes, and one over familiar and unfamiliar.
#[derive(Clone, Debug)]
pub(crate) struct Labeller<W> {
    classes: Owned,
    familiar: Owned,
    waiting: VecDeque<(W, Vec<f64>)>,
}

#[derive(Clone, Debug)]
struct Owned {
    smoother: Smoother,
    state: Vec<f32>,
}

const FAMILIAR: usize = 0;
/// With these chances and this cost, an unfamiliar stretch must outlast 1.6 windows. One bad row spoils only 1.
const IF_FAMILIAR: [f64; 2] = [0.73, 0.27];
const IF_UNFAMILIAR: [f64; 2] = [0.27, 0.73];
const FAMILIARITY_COST: f64 = 0.8;

impl<W> Labeller<W> {
    pub fn new(classes: usize, steps_a_window: f64, change_cost: f64) -> Self {
        let owned = |smoother: Smoother| Owned { state: vec![0.0; smoother.room()], smoother };
        let familiar = smoother(2, steps_a_window, FAMILIARITY_COST);
        let classes = smoother(classes, steps_a_window, change_cost);
        Self { classes: owned(classes), familiar: owned(familiar), waiting: VecDeque::new() }
    }

    /// Takes the next window, and returns an earlier one.
    pub fn push(&mut self, window: W, probabilities: Vec<f64>, is_familiar: bool) -> Option<Labelled<W>> {
        let chances = if is_familiar { IF_FAMILIAR } else { IF_UNFAMILIAR };
        let class = self.classes.smoother.push(&probabilities, &mut self.classes.state);
        let familiar = self.familiar.smoother.push(&chances, &mut self.familiar.state);
        self.waiting.push_back((window, probabilities));
        self.take(class?, familiar?)
    }

    /// Returns the next of the windows that still wait. After `None`, it is ready for another run of windows.
    pub fn finish(&mut self) -> Option<Labelled<W>> {
        let class = self.classes.smoother.finish(&mut self.classes.state);
        let familiar = self.familiar.smoother.finish(&mut self.familiar.state);
        self.take(class?, familiar?)
    }

    fn take(&mut self, class: usize, familiar: usize) -> Option<Labelled<W>> {
        let (window, probabilities) = self.waiting.pop_front()?;
        let class = (familiar == FAMILIAR).then_some(class);
        Some(Labelled { window, class, probability: class.map_or(f64::NAN, |class| probabilities[class]) })
    }
}

/// The row at which a window takes over from the one that started at the row `previous`: midway between their middles.
pub(crate) fn boundary(rows: &Range<usize>, previous: Option<usize>) -> usize {
    let advance = previous.map_or(rows.len(), |previous| rows.len().min(rows.start - previous));
    rows.start + (rows.len() - advance) / 2
}
