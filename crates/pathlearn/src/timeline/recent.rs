//! Something of each of a recording's latest rows.

use std::collections::VecDeque;

/// It is indexed by a row's number within the recording.
pub(super) struct Recent<V> {
    first_row: usize,
    values: VecDeque<V>,
}

impl<V: Copy> Recent<V> {
    pub fn new() -> Self {
        Self { first_row: 0, values: VecDeque::new() }
    }

    pub fn extend(&mut self, values: impl IntoIterator<Item = V>) {
        self.values.extend(values);
    }

    pub fn at(&self, row: usize) -> V {
        self.values[row - self.first_row]
    }

    /// The number of rows so far.
    pub fn end(&self) -> usize {
        self.first_row + self.values.len()
    }

    pub fn forget_before(&mut self, row: usize) {
        self.values.drain(..row - self.first_row);
        self.first_row = row;
    }
}
