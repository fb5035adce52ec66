//! The even grid on which the windows slide, and the scaling of each channel.

use paths::{Channel, Path, Paths, Scaling, Times};

use crate::Error;

/// The fewest cells: a case with fewer observations is interpolated.
pub(crate) const MIN_CELLS: usize = 16;
/// The most cells: a case with more observations is averaged down to this.
pub(crate) const MAX_CELLS: usize = 1 << MAX_LEVEL;
pub(crate) const MAX_LEVEL: usize = 16;
/// Scaled values are held within this many deviations of the mean, so that no later step can overflow.
const REACH: f64 = 1e6;

/// How a case of any length and stamps becomes evenly spaced, scaled values. It is fixed at the fit.
#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    /// The cells of a case of typical duration: the median length in training, within limits.
    pub cells: usize,
    /// The median duration in training.
    pub duration: f64,
    /// Each channel's centre and spread.
    pub scaling: Scaling,
}

impl Grid {
    pub(crate) fn fit(paths: &Paths<'_>) -> Result<Self, Error> {
        let median = |mut values: Vec<f64>| *values.select_nth_unstable_by(paths.len() / 2, f64::total_cmp).1;
        let length = median(paths.iter().map(|path| path.length() as f64).collect());
        let duration = median(paths.iter().map(|path| path.duration()).collect());
        // Short cases get a whole number of cells between observations, so that the grid passes through each one.
        let steps = (length as usize).clamp(2, MAX_CELLS) - 1;
        Ok(Self { cells: (MIN_CELLS - 1).next_multiple_of(steps) + 1, duration, scaling: Scaling::fit(paths) })
    }

    /// The number of channels.
    pub fn channels(&self) -> usize {
        self.scaling.centres().len()
    }

    /// The cells that keep a case's real pace, within a factor of four of the typical count.
    pub(crate) fn paced_cells(&self, path: Path<'_>) -> usize {
        let ratio = if self.duration > 0.0 { (path.duration() / self.duration).clamp(0.25, 4.0) } else { 1.0 };
        (((self.cells - 1) as f64 * ratio).round() as usize + 1).min(MAX_CELLS)
    }

    /// The map from a channel's values to scaled ones.
    pub(crate) fn scaler(&self, channel: usize) -> impl Fn(f64) -> f64 + use<> {
        let (centre, spread) = (self.scaling.centres()[channel], self.scaling.spreads()[channel]);
        let factor = if spread > 0.0 { (2.0 / spread).min(f64::MAX) } else { 0.0 };
        move |value| ((value / 2.0 - centre / 2.0) * factor).clamp(-REACH, REACH)
    }

    /// Fills `out` with one channel's scaled values at evenly spaced times from the case's start to its end.
    ///
    /// Where the observations are denser than the cells, each cell is the path's exact mean over a stretch as wide as
    /// the difference in spacing. So equal spacings give the observations themselves, and nothing is skipped.
    #[inline(always)]
    pub(crate) fn sample(&self, path: Path<'_>, index: usize, out: &mut [f32]) {
        let (channel, scale) = (path.channel(index), self.scaler(index));
        if channel.len() < 2 {
            return out.fill(channel.values.first().map_or(0.0, |&value| scale(value) as f32));
        }
        let whole = channel.time(channel.len() - 1) == path.duration();
        if whole && channel.len() == out.len() && matches!(channel.times, Times::Even { .. }) {
            return out.iter_mut().zip(channel.values).for_each(|(out, &value)| *out = scale(value) as f32);
        }
        let spacing = 1.0 / (out.len() - 1) as f64;
        let width = spacing - 1.0 / (channel.len() - 1) as f64;
        let mut cursor = Cursor::new(channel, path.duration(), scale);
        for (cell, out) in out.iter_mut().enumerate() {
            let centre = cell as f64 * spacing;
            *out = if width > 1e-3 * spacing {
                let (from, to) = ((centre - width / 2.0).max(0.0), (centre + width / 2.0).min(1.0));
                cursor.advance(from);
                cursor.advance(to) / (to - from)
            } else {
                cursor.advance(centre);
                cursor.here.1
            } as f32;
        }
    }
}

/// Walks forward along a scaled channel whose case is stretched onto [0, 1].
struct Cursor<'a, F> {
    channel: Channel<'a>,
    duration: f64,
    scale: F,
    /// The index of `ahead` among the observations.
    index: usize,
    /// The current (time, value), and the next observation.
    here: (f64, f64),
    ahead: (f64, f64),
}

impl<'a, F: Fn(f64) -> f64> Cursor<'a, F> {
    fn new(channel: Channel<'a>, duration: f64, scale: F) -> Self {
        let ahead = (channel.time(0) / duration, scale(channel.values[0]));
        Self { channel, duration, scale, index: 0, here: (0.0, ahead.1), ahead }
    }

    /// Moves on to `time`, and returns the integral along the way.
    #[inline(always)]
    fn advance(&mut self, time: f64) -> f64 {
        let mut twice = 0.0;
        while self.ahead.0 <= time {
            twice += (self.ahead.0 - self.here.0) * (self.ahead.1 + self.here.1);
            (self.here, self.index) = (self.ahead, self.index + 1);
            self.ahead = match self.channel.values.get(self.index) {
                Some(&value) => (self.channel.time(self.index) / self.duration, (self.scale)(value)),
                None => (f64::INFINITY, self.here.1),
            };
        }
        let (step, start) = (time - self.here.0, self.here.1);
        self.here = (time, start + (self.ahead.1 - start) * (step / (self.ahead.0 - self.here.0)));
        (twice + step * (start + self.here.1)) / 2.0
    }
}
