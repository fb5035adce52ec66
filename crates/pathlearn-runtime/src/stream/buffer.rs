//! The latest rows of a stream.

use crate::memory::{Memory, total};
use crate::refusal::Refusal;

/// Each channel's values lie together and start at its front, so that a window is read where it lies.
#[derive(Debug)]
pub(super) struct Buffer<'a> {
    times: &'a mut [f64],
    /// As many as `times` for each channel in turn.
    values: &'a mut [f64],
    rows: usize,
}

impl<'a> Buffer<'a> {
    /// The bytes that [`Self::new`] takes.
    pub fn size(channels: usize, capacity: usize) -> usize {
        total([Memory::size_of::<f64>(capacity), Memory::size_of::<f64>(capacity.saturating_mul(channels))])
    }

    pub fn new(channels: usize, capacity: usize, memory: &mut Memory<'a>) -> Result<Self, Refusal> {
        let times = memory.take(capacity, 0.0)?;
        Ok(Self { times, values: memory.take(capacity.saturating_mul(channels), 0.0)?, rows: 0 })
    }

    pub fn capacity(&self) -> usize {
        self.times.len()
    }

    /// The time of each row that it holds.
    pub fn times(&self) -> &[f64] {
        &self.times[..self.rows]
    }

    /// Each channel starts [`Self::capacity`] after the one before.
    pub fn values(&self) -> &[f64] {
        self.values
    }

    /// Adds a row, for which there must be room.
    pub fn push(&mut self, time: f64, row: &[f64]) {
        self.times[self.rows] = time;
        for (channel, &value) in self.values.chunks_mut(self.times.len()).zip(row) {
            channel[self.rows] = value;
        }
        self.rows += 1;
    }

    /// Drops so many of its first rows.
    pub fn forget(&mut self, rows: usize) {
        if rows > 0 {
            for numbers in self.values.chunks_mut(self.times.len()).chain([&mut *self.times]) {
                numbers.copy_within(rows..self.rows, 0);
            }
            self.rows -= rows;
        }
    }
}
