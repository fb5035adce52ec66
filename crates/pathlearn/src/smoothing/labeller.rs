//! Keeps the windows of a recording until the runtime's labeller has settled them.

use std::collections::VecDeque;
use std::ops::Range;

use pathlearn_runtime::labeller::{self, Label};

/// A window that has its label.
pub(crate) struct Labelled<W> {
    /// What the caller gave with it.
    pub window: W,
    /// `None` within an unfamiliar stretch.
    pub class: Option<usize>,
    /// What this window alone gave that class, or NaN.
    pub probability: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct Labeller<W> {
    labeller: labeller::Labeller,
    state: Vec<f32>,
    waiting: VecDeque<(W, Vec<f64>)>,
}

impl<W> Labeller<W> {
    pub fn new(classes: usize, steps_a_window: f64, change_cost: f64) -> Self {
        let labeller = labeller::Labeller::new(classes, steps_a_window, change_cost);
        Self { labeller, state: vec![0.0; labeller.room()], waiting: VecDeque::new() }
    }

    /// Takes the next window, and returns an earlier one.
    pub fn push(&mut self, window: W, probabilities: Vec<f64>, is_familiar: bool) -> Option<Labelled<W>> {
        let label = self.labeller.push(&probabilities, is_familiar, &mut self.state);
        self.waiting.push_back((window, probabilities));
        self.take(label?)
    }

    /// Returns the next of the windows that still wait. After `None`, it is ready for another run of windows.
    pub fn finish(&mut self) -> Option<Labelled<W>> {
        let label = self.labeller.finish(&mut self.state)?;
        self.take(label)
    }

    fn take(&mut self, label: Label) -> Option<Labelled<W>> {
        let (window, probabilities) = self.waiting.pop_front()?;
        let class = if let Label::Class(class) = label { Some(class) } else { None };
        Some(Labelled { window, class, probability: class.map_or(f64::NAN, |class| probabilities[class]) })
    }
}

/// The row at which a window takes over from the one that started at the row `previous`.
pub(crate) fn boundary(rows: &Range<usize>, previous: Option<usize>) -> usize {
    rows.start + labeller::boundary(rows.len(), previous.map(|previous| rows.start - previous))
}
