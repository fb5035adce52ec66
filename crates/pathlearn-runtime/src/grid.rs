//! The even grid on which the windows slide, and the scaling of each channel.

use crate::case::{Case, Channel, Times};
#[allow(unused_imports)]
use crate::float::Float;

/// The fewest cells: a case with fewer observations is interpolated.
pub const MIN_CELLS: usize = 16;
/// The most cells: a case with more observations is averaged down to this.
pub const MAX_CELLS: usize = 1 << MAX_HALVINGS;
/// How often the largest grid can be halved.
pub const MAX_HALVINGS: usize = 16;
/// Scaled values are held within this many deviations of the mean, so that no later step can overflow.
const REACH: f64 = 1e6;

/// How a case of any length and stamps becomes evenly spaced, scaled values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid<'a> {
    /// The cells of a case of typical duration.
    pub cells: usize,
    /// That duration.
    pub duration: f64,
    /// What is subtracted from each channel.
    pub centres: &'a [f64],
    /// What each channel is then divided by. A channel that never varied in training has 0, and reads as 0.
    pub spreads: &'a [f64],
}

impl Grid<'_> {
    /// The number of channels.
    pub fn channels(&self) -> usize {
        self.centres.len()
    }

    /// The cells that keep the real pace of a case of this duration, within a factor of four of the typical count.
    pub fn paced_cells(&self, duration: f64) -> usize {
        let ratio = if self.duration > 0.0 { (duration / self.duration).clamp(0.25, 4.0) } else { 1.0 };
        (((self.cells - 1) as f64 * ratio).round() as usize + 1).min(MAX_CELLS)
    }

    /// The map from a channel's values to scaled ones.
    #[cfg_attr(feature = "std", inline(always))]
    pub(crate) fn scaler(&self, channel: usize) -> impl Fn(f64) -> f64 + use<> {
        let (centre, spread) = (self.centres[channel], self.spreads[channel]);
        // Halving first keeps the difference of two huge values finite.
        let factor = if spread > 0.0 { (2.0 / spread).min(f64::MAX) } else { 0.0 };
        move |value| scaled(value, centre, factor)
    }

    /// Fills `out` with one channel's scaled values at evenly spaced times from the case's start to its end.
    ///
    /// Where the observations are denser than the cells, each cell is the path's exact mean over a stretch as wide as
    /// the difference in spacing. So equal spacings give the observations themselves, and nothing is skipped.
    #[inline(always)]
    pub(crate) fn sample(&self, case: Case<'_>, index: usize, out: &mut [f32]) {
        self.sample_part(case, index, out.len(), 0, out);
    }

    /// As [`Self::sample`] on so many `cells`, but `out` takes only those from the `first` on that it has room for.
    #[inline(always)]
    pub(crate) fn sample_part(&self, case: Case<'_>, index: usize, cells: usize, first: usize, out: &mut [f32]) {
        let (channel, scale) = (case.channels[index], self.scaler(index));
        let points = channel.values.len();
        if points < 2 {
            return out.fill(channel.values.first().map_or(0.0, |&value| scale(value) as f32));
        }
        let spans_the_case = channel.time(points - 1) == case.duration;
        if spans_the_case && points == cells && matches!(channel.times, Times::Even { .. }) {
            return out.iter_mut().zip(&channel.values[first..]).for_each(|(out, &value)| *out = scale(value) as f32);
        }
        let spacing = 1.0 / (cells - 1) as f64;
        let width = spacing - 1.0 / (points - 1) as f64;
        let mut cursor = Cursor::new(channel, case.duration, scale, first.saturating_sub(1) as f64 * spacing);
        for (cell, out) in (first..).zip(out) {
            let centre = cell as f64 * spacing;
            *out = if width > 1e-3 * spacing {
                let (from, to) = ((centre - width / 2.0).max(0.0), (centre + width / 2.0).min(1.0));
                cursor.advance(from);
                cursor.advance(to) / (to - from)
            } else {
                cursor.advance(centre);
                cursor.here.value
            } as f32;
        }
    }
}

/// On a microcontroller each operation in double precision is a call, so copies of this would be large and no faster.
#[cfg_attr(feature = "std", inline(always))]
fn scaled(value: f64, centre: f64, factor: f64) -> f64 {
    ((value / 2.0 - centre / 2.0) * factor).clamp(-REACH, REACH)
}

#[derive(Clone, Copy)]
struct Point {
    time: f64,
    value: f64,
}

/// Walks forward along a scaled channel whose case is stretched onto [0, 1].
struct Cursor<'a, F> {
    channel: Channel<'a>,
    duration: f64,
    scale: F,
    here: Point,
    /// The next observation, and its index.
    ahead: Point,
    index: usize,
}

impl<'a, F: Fn(f64) -> f64> Cursor<'a, F> {
    /// A cursor whose first move must be to `start` or beyond, and gives no integral.
    fn new(channel: Channel<'a>, duration: f64, scale: F, start: f64) -> Self {
        let passed = match channel.times {
            Times::Even { step } => ((start * duration / step) as usize).min(channel.values.len()),
            Times::At(times) => times.partition_point(|time| time / duration < start),
        };
        let index = passed.saturating_sub(1);
        let ahead = Point { time: channel.time(index) / duration, value: scale(channel.values[index]) };
        Self { channel, duration, scale, here: Point { time: 0.0, ..ahead }, ahead, index }
    }

    /// Moves on to `time`, and returns the integral along the way.
    #[cfg_attr(feature = "std", inline(always))]
    fn advance(&mut self, time: f64) -> f64 {
        let mut twice = 0.0;
        while self.ahead.time <= time {
            twice += (self.ahead.time - self.here.time) * (self.ahead.value + self.here.value);
            self.here = self.ahead;
            self.index += 1;
            self.ahead = match self.channel.values.get(self.index) {
                Some(&value) => {
                    Point { time: self.channel.time(self.index) / self.duration, value: (self.scale)(value) }
                }
                None => Point { time: f64::INFINITY, ..self.here },
            };
        }
        let (start, step) = (self.here, time - self.here.time);
        let value = start.value + (self.ahead.value - start.value) * (step / (self.ahead.time - start.time));
        self.here = Point { time, value };
        (twice + step * (start.value + value)) / 2.0
    }
}
