//! Smooths a stream's windows, and tells where their label changes.

use super::options::Smoothing;
use crate::labeller::{Label, Labeller, lag_steps};
use crate::memory::{Memory, total};
use crate::refusal::Refusal;

/// A label that holds from the time `start` on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Change {
    pub start: f64,
    pub label: Label,
}

#[derive(Debug)]
pub(super) struct Changes<'a> {
    labeller: Labeller,
    state: &'a mut [f32],
    /// When each of so many `waiting` windows takes over from the one before.
    starts: &'a mut [f64],
    waiting: usize,
    /// The label that was reported last since an outage.
    reported: Option<Label>,
}

impl<'a> Changes<'a> {
    /// The bytes that [`Self::new`] takes.
    pub fn size(smoothing: Smoothing) -> usize {
        let starts = lag_steps(smoothing.steps_a_window) + 1;
        total([Memory::size_of::<f32>(labeller(smoothing).room()), Memory::size_of::<f64>(starts)])
    }

    pub fn new(smoothing: Smoothing, memory: &mut Memory<'a>) -> Result<Self, Refusal> {
        let labeller = labeller(smoothing);
        let starts = memory.take(lag_steps(smoothing.steps_a_window) + 1, 0.0)?;
        Ok(Self { labeller, state: memory.take(labeller.room(), 0.0)?, starts, waiting: 0, reported: None })
    }

    /// Takes a window that takes over at `start`. An earlier one may be settled by it.
    pub fn push(&mut self, start: f64, probabilities: &[f64], is_familiar: bool) -> Option<Change> {
        self.starts[self.waiting] = start;
        self.waiting += 1;
        let label = self.labeller.push(probabilities, is_familiar, self.state)?;
        self.settle(label)
    }

    /// The next change among the windows that still wait. After `None`, it is ready for another run of windows.
    pub fn finish(&mut self) -> Option<Change> {
        while let Some(label) = self.labeller.finish(self.state) {
            if let Some(change) = self.settle(label) {
                return Some(change);
            }
        }
        self.reported = None;
        None
    }

    fn settle(&mut self, label: Label) -> Option<Change> {
        let start = self.starts[0];
        self.starts.copy_within(1..self.waiting, 0);
        self.waiting -= 1;
        (self.reported.replace(label) != Some(label)).then_some(Change { start, label })
    }
}

fn labeller(Smoothing { classes, steps_a_window, change_cost }: Smoothing) -> Labeller {
    Labeller::new(classes, steps_a_window, change_cost)
}
