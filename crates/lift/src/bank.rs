//! A bank: one sliding window, and the neurons that read its memory.

use crate::Error;
use crate::family::KINDS;
use crate::grid::MAX_LEVEL;
use crate::memory::MAX_TAPS;
use crate::neurons::{BLOCK, ROWS};

/// The numbers in a window's memory.
pub(crate) const STATE: usize = 8;

/// What a window slides along.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// The scaled values.
    Value,
    /// Their differences from cell to cell.
    Slope,
    /// The square root of the size of those differences.
    Activity,
}

/// One channel's part in one of a bank's inputs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Term {
    /// Which input it is added to.
    pub input: usize,
    /// The channel.
    pub channel: usize,
    /// Its factor.
    pub weight: f32,
}

/// One sliding window and its neurons.
#[derive(Clone, Debug, PartialEq)]
pub struct Bank {
    /// Banks of a family are drawn alike and have windows of like length. The readout weighs them together.
    pub family: usize,
    /// What the window slides along.
    pub source: Source,
    /// Whether the case keeps its real pace. Otherwise it is stretched to the typical length.
    pub paced: bool,
    /// The window covers `taps` means of 2^`level` cells, and moves one such mean at a time.
    pub level: usize,
    /// See `level`.
    pub taps: usize,
    /// Whether the memory starts at degree 0, with the ends of the path held. Otherwise it starts at degree 1, and the
    /// path is at the training mean beyond its ends.
    pub reads_level: bool,
    /// The window reads 1, 2, 4 or 8 mixtures of channels, and divides its memory among them.
    pub inputs: usize,
    /// The mixtures.
    pub terms: Vec<Term>,
    /// The 8 × 8 map, by rows, that evens out the sizes of the moments.
    pub whitening: Vec<f32>,
    /// If positive, the memory y becomes y / √(|y|² + `softness`), which keeps its shape and drops its size.
    pub softness: f32,
    /// For each block of 16 pairs of neurons, 8 rows of weights and then the rows of thresholds.
    pub neurons: Vec<f32>,
}

impl Bank {
    /// The number of pairs of neurons.
    pub fn pairs(&self) -> usize {
        self.neurons.len() / ROWS
    }

    pub(crate) fn check(&self, channels: usize) -> Result<(), Error> {
        let numbers = self.whitening.iter().chain(&self.neurons).chain(self.terms.iter().map(|term| &term.weight));
        let valid = self.family < 2 * KINDS.len()
            && self.level <= MAX_LEVEL
            && (STATE + 1..=MAX_TAPS).contains(&self.taps)
            && [1, 2, 4, 8].contains(&self.inputs)
            && self.terms.iter().all(|term| term.input < self.inputs && term.channel < channels)
            && self.terms.iter().all(|term| term.weight.abs() <= 10.0)
            && self.whitening.len() == STATE * STATE
            && (self.softness == 0.0 || (1e-6..=1e6).contains(&self.softness))
            && !self.neurons.is_empty()
            && self.neurons.len().is_multiple_of(ROWS * BLOCK)
            && numbers.fold(true, |bounded, number| bounded & (number.abs() <= 1e7));
        if valid { Ok(()) } else { Err(Error::Parts { what: "bank of neurons" }) }
    }
}
