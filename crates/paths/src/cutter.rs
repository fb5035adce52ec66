//! Finds the windows and the outages of a recording from the times of its rows.

use std::collections::VecDeque;
use std::ops::Range;

use pathlearn_runtime::{Found, Length};

use crate::clock::positive;
use crate::{Error, Extent, Windowing};

/// Takes the times of one recording's rows in order, and tells which rows make each window. It holds one window's times.
///
/// The runtime's [`Cutter`](pathlearn_runtime::Cutter) has the rule. Windows start afresh at the row after an outage.
///
/// ```
/// use paths::{Cutter, Windowing};
///
/// let times = [0.0, 1.0, 2.0, 3.0, 4.0, 600.0, 601.0];
/// let mut cutter = Cutter::new(Windowing { window: "2s".parse()?, stride: "2s".parse()? }, 1.0, &times)?;
/// let outages = times.iter().filter(|&&time| cutter.push(time)).count();
/// cutter.finish();
/// assert_eq!((outages, Vec::from_iter(std::iter::from_fn(|| cutter.pop()))), (1, vec![0..2, 2..4, 5..7]));
/// # Ok::<(), paths::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Cutter {
    rule: pathlearn_runtime::Cutter,
    /// The times of the rows from `first_row` on, after so many `passed` ones that are yet to be dropped.
    times: Vec<f64>,
    passed: usize,
    first_row: usize,
    ready: VecDeque<Range<usize>>,
}

impl Cutter {
    /// How many of a recording's first rows show its usual step.
    pub fn sample_rows(windowing: Windowing) -> usize {
        match windowing.window {
            Extent::Rows(rows) => rows.max(4096),
            Extent::Seconds(_) => 4096,
        }
    }

    /// A cutter for a recording whose times are in units of `seconds_per_unit`.
    ///
    /// `sample` has the first times in order, [`Self::sample_rows`] of them or as many as there are. It only shows the
    /// usual step, which is the median one: those rows must still be pushed.
    pub fn new(windowing: Windowing, seconds_per_unit: f64, sample: &[f64]) -> Result<Self, Error> {
        let unit = positive("unit of time", seconds_per_unit)?;
        let length = |extent: Extent| {
            if extent.is_valid() {
                Ok(Length::from(extent).in_unit(unit))
            } else {
                Err(Error::Extent { text: extent.to_string() })
            }
        };
        let (window, stride) = (length(windowing.window)?, length(windowing.stride)?);
        let sample = &sample[..sample.len().min(Self::sample_rows(windowing))];
        let rule = pathlearn_runtime::Cutter::new(window, stride, sample, &mut vec![0.0; sample.len()]);
        Ok(Self { rule, times: Vec::new(), passed: 0, first_row: 0, ready: VecDeque::new() })
    }

    /// Adds a row, whose time is finite and no earlier than the one before. Returns whether an outage lies before it.
    pub fn push(&mut self, time: f64) -> bool {
        let follows_outage = self.rule.is_outage(time);
        if follows_outage {
            self.finish();
        }
        self.rule.advance(time);
        self.times.push(time);
        self.find_windows();
        follows_outage
    }

    /// Ends the recording. This completes a window of a duration that lacks no row.
    pub fn finish(&mut self) {
        self.rule.end();
        self.find_windows();
        self.forget(self.times.len() - self.passed);
    }

    /// Takes the rows of the earliest window that is complete, counted from the recording's first.
    pub fn pop(&mut self) -> Option<Range<usize>> {
        self.ready.pop_front()
    }

    /// No window that is still to be taken has a row before this one.
    pub fn first_needed_row(&self) -> usize {
        self.ready.front().map_or(self.first_row, |rows| rows.start)
    }

    /// Queues the windows that are complete.
    fn find_windows(&mut self) {
        loop {
            let Found { passed, window } = self.rule.find(&self.times[self.passed..]);
            self.forget(passed);
            let Some(rows) = window else { return };
            self.ready.push_back(self.first_row..self.first_row + rows);
        }
    }

    fn forget(&mut self, rows: usize) {
        self.first_row += rows;
        self.passed += rows;
        // Waiting for half of them moves each time only once, on average.
        if 2 * self.passed > self.times.len() {
            self.times.drain(..std::mem::take(&mut self.passed));
        }
    }
}
