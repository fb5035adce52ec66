//! Finds the windows and the outages of a recording from the times of its rows.

use std::collections::VecDeque;
use std::ops::Range;

use crate::clock::positive;
use crate::{Error, Extent, Windowing};

/// A pause of this many usual steps is still sampling. Of steps at random times, one in a thousand is longer.
const DROPPED_STEPS: f64 = 10.0;
/// The share of a usual step by which a rounded stamp may miss the edge of a window.
const ROUNDING: f64 = 1e-4;

/// An [`Extent`] on the recording's own clock.
#[derive(Clone, Copy, Debug)]
enum Length {
    Rows(usize),
    Time(f64),
}

/// Takes the times of one recording's rows in order, and tells which rows make each window. It holds one window's times.
///
/// A window of a duration has the rows from its start up to, but not at, its end. No window spans an *outage*: a step
/// longer than both ten usual steps and half a window, or than a whole window of a duration. Windows start afresh at
/// the row after one.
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
    window: Length,
    stride: Length,
    usual_step: f64,
    longest_step: f64,
    /// The times of the rows from `first_row` on.
    times: VecDeque<f64>,
    first_row: usize,
    latest: Option<f64>,
    /// The next window starts no earlier than this row, and with a stride in time, `strides` of those after `origin`.
    next_row: usize,
    origin: f64,
    strides: f64,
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
        let length = |extent: Extent| match extent {
            _ if !extent.is_valid() => Err(Error::Extent { text: extent.to_string() }),
            Extent::Rows(rows) => Ok(Length::Rows(rows)),
            Extent::Seconds(seconds) => Ok(Length::Time(seconds / unit)),
        };
        let (window, stride) = (length(windowing.window)?, length(windowing.stride)?);
        let sample = &sample[..sample.len().min(Self::sample_rows(windowing))];
        let usual_step = median_step(sample);
        let dropped = usual_step.map_or(f64::INFINITY, |step| DROPPED_STEPS * step);
        let longest_step = match window {
            Length::Time(duration) => dropped.clamp(duration / 2.0, duration),
            Length::Rows(rows) => {
                // Rows that come in packets take far longer than their median step says.
                let quickest = sample.windows(rows).map(|times| times[rows - 1] - times[0]).reduce(f64::min);
                dropped.max(quickest.unwrap_or(0.0).max(usual_step.unwrap_or(0.0) * rows as f64) / 2.0)
            }
        };
        Ok(Self {
            window,
            stride,
            usual_step: usual_step.unwrap_or(0.0),
            longest_step,
            times: VecDeque::new(),
            first_row: 0,
            latest: None,
            next_row: 0,
            origin: 0.0,
            strides: 0.0,
            ready: VecDeque::new(),
        })
    }

    /// Adds a row, whose time is finite and no earlier than the one before. Returns whether an outage lies before it.
    pub fn push(&mut self, time: f64) -> bool {
        let follows_outage = self.latest.is_some_and(|latest| time - latest > self.longest_step);
        if follows_outage {
            self.finish();
        }
        if self.latest.replace(time).is_none() {
            (self.next_row, self.origin, self.strides) = (self.first_row, time, 0.0);
        }
        self.times.push_back(time);
        self.find_windows(time);
        follows_outage
    }

    /// Ends the recording. This completes a window of a duration that lacks no row.
    pub fn finish(&mut self) {
        if let Some(latest) = self.latest.take() {
            // The next row would have come a step later, give or take some jitter.
            self.find_windows(latest + 1.25 * self.usual_step);
        }
        self.first_row += self.times.len();
        self.times.clear();
    }

    /// Takes the rows of the earliest window that is complete, counted from the recording's first.
    pub fn pop(&mut self) -> Option<Range<usize>> {
        self.ready.pop_front()
    }

    /// No window that is still to be taken has a row before this one.
    pub fn first_needed_row(&self) -> usize {
        self.ready.front().map_or(self.first_row, |rows| rows.start)
    }

    /// Queues the windows that are complete, given that every row before the time `reached` has come.
    fn find_windows(&mut self, reached: f64) {
        let slack = ROUNDING * self.usual_step;
        while let Some(&first_time) = self.times.front() {
            let start = match self.stride {
                Length::Rows(_) => first_time,
                Length::Time(stride) => self.origin + self.strides * stride,
            };
            if self.first_row < self.next_row || first_time < start - slack {
                self.times.pop_front();
                self.first_row += 1;
                continue;
            }
            let (rows, least) = match self.window {
                Length::Rows(rows) if self.times.len() >= rows => (rows, 1),
                Length::Time(duration) if reached >= start + duration - slack => {
                    (self.times.partition_point(|&time| time < start + duration - slack), 2)
                }
                _ => return,
            };
            if rows >= least {
                self.ready.push_back(self.first_row..self.first_row + rows);
            }
            match self.stride {
                Length::Rows(stride) => self.next_row = self.first_row.saturating_add(stride),
                Length::Time(stride) => {
                    self.next_row = self.first_row + 1;
                    self.strides = ((first_time + slack - self.origin) / stride).floor() + 1.0;
                }
            }
        }
    }
}

/// The median of the steps that are above 0.
fn median_step(times: &[f64]) -> Option<f64> {
    let mut steps: Vec<f64> = times.windows(2).map(|pair| pair[1] - pair[0]).filter(|&step| step > 0.0).collect();
    let middle = steps.len().checked_sub(1)? / 2;
    Some(*steps.select_nth_unstable_by(middle, f64::total_cmp).1)
}
