//! The latest rows of one case.

use std::collections::VecDeque;
use std::ops::Range;

use paths::{Paths, PathsBuilder};

use crate::{Error, Time};

/// Rows go by their numbers within the case.
#[derive(Clone, Debug)]
pub(super) struct Buffer<T> {
    channels: usize,
    first_row: usize,
    times: VecDeque<T>,
    /// A value for each channel of each row in turn.
    values: VecDeque<f64>,
}

impl<T: Time> Buffer<T> {
    pub fn new(channels: usize) -> Self {
        Self { channels, first_row: 0, times: VecDeque::new(), values: VecDeque::new() }
    }

    pub fn push(&mut self, time: T, values: &[f64]) {
        self.times.push_back(time);
        self.values.extend(values);
    }

    /// The rows that it holds.
    pub fn rows(&self) -> Range<usize> {
        self.first_row..self.first_row + self.times.len()
    }

    pub fn time(&self, row: usize) -> T {
        self.times[row - self.first_row]
    }

    pub fn values(&self, row: usize) -> Vec<f64> {
        self.values.range((row - self.first_row) * self.channels..).take(self.channels).copied().collect()
    }

    pub fn forget_before(&mut self, row: usize) {
        let count = row.saturating_sub(self.first_row);
        self.times.drain(..count);
        self.values.drain(..count * self.channels);
        self.first_row += count;
    }

    /// Some of its rows as one case, which starts at 0 if it has no stamps.
    pub fn path(&self, rows: Range<usize>, has_stamps: bool) -> Result<Paths<'static>, Error> {
        let times = Vec::from_iter(rows.clone().map(|row| self.time(row).since(self.time(rows.start))));
        let held = (rows.start - self.first_row) * self.channels..(rows.end - self.first_row) * self.channels;
        let column =
            |channel| Vec::from_iter(self.values.range(held.clone()).skip(channel).step_by(self.channels).copied());
        let columns = Vec::from_iter((0..self.channels).map(column));
        let mut builder = PathsBuilder::new(self.channels);
        builder.push_stamped(&Vec::from_iter(columns.iter().map(|column| (&times[..], &column[..]))))?;
        if has_stamps {
            builder.set_start(self.time(rows.start).value());
        }
        Ok(builder.finish())
    }
}
