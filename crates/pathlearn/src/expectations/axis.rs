//! The axis that all training cases share, such as the wavelengths of spectra.

use paths::{Channel, Path, Rows, Times};

use super::curves::Curves;
use crate::Error;

/// Two stamps are the same point if they are within this share of a step. Files round them.
const SAME: f64 = 0.02;
/// A stamp above this is taken for a time since 1970, which new cases will not share.
const EPOCH: f64 = 1e8;
/// A gap of so many points is short on any axis.
const SHORT_GAP: usize = 8;
/// The most numbers in the mean curves of all channels, for which [`Curves`] are kept.
const MOST_CURVE_POINTS: usize = 1 << 15;

/// The span of every training case, and the points of the fullest.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Axis {
    pub start: f64,
    pub duration: f64,
    pub points: usize,
    /// The time of each point since the start, unless they are evenly spaced.
    pub uneven: Option<Vec<f64>>,
    /// Whether a stamp is a place, as a wavelength is, and not a time that could as well count from elsewhere.
    pub is_anchored: bool,
    /// Nothing, or an entry a channel: its curves, if nine cases in ten had it at every point.
    pub curves: Vec<Option<Curves>>,
}

impl Axis {
    /// The axis of these cases, if they have one. `is_time` says that their stamps have a unit of time.
    pub fn shared_by(paths: &[Path<'_>], is_time: bool) -> Result<Option<Self>, Error> {
        let (Some(&fullest), 2..) = (paths.iter().max_by_key(|path| path.length()), paths.len()) else {
            return Ok(None);
        };
        let (start, duration) = (fullest.start(), fullest.duration());
        let slack = SAME * duration / (fullest.length() - 1) as f64;
        let is_same = |path: &Path<'_>| (path.start() - start).abs() + (path.duration() - duration).abs() <= slack;
        if !paths.iter().all(is_same) {
            return Ok(None);
        }
        let rows = Rows::new(fullest);
        let (points, times) = (rows.times().len(), rows.times());
        let mut axis = Self { start, duration, points, uneven: None, is_anchored: false, curves: Vec::new() };
        if !(0..points).all(|point| (axis.time(point) - times[point]).abs() <= 1e-6 * axis.step()) {
            axis.uneven = Some(times.to_vec());
        }
        let counts_from_start = [0.0, 1.0, axis.step()].iter().any(|first| (start - first).abs() <= slack);
        axis.is_anchored = !is_time && !counts_from_start && start.abs() < EPOCH;
        if axis.is_anchored && points * fullest.channel_count() <= MOST_CURVE_POINTS {
            let of_channel = |channel: usize| {
                let whole = paths.iter().map(|path| path.channel(channel)).filter(|&series| axis.has(series, 1.0, 0.0));
                let whole: Vec<&[f64]> = whole.map(|series| series.values).collect();
                (10 * whole.len() >= 9 * paths.len()).then(|| Curves::fit(&whole)).transpose()
            };
            axis.curves = (0..fullest.channel_count()).map(of_channel).collect::<Result<_, _>>()?;
        }
        Ok(Some(axis))
    }

    /// The mean time between points.
    pub fn step(&self) -> f64 {
        self.duration / (self.points - 1) as f64
    }

    /// How far a stamp may be from a point, and still be it.
    pub fn slack(&self) -> f64 {
        SAME * self.step()
    }

    pub fn times(&self) -> Times<'_> {
        self.uneven.as_deref().map_or(Times::Even { step: self.step() }, Times::At)
    }

    pub fn time(&self, point: usize) -> f64 {
        Channel { times: self.times(), values: &[] }.time(point)
    }

    /// Whether a channel has just these points, once its times are multiplied by `factor` and moved by `offset`.
    pub fn has(&self, channel: Channel<'_>, factor: f64, offset: f64) -> bool {
        let is_at = |point| (offset + factor * channel.time(point) - self.time(point)).abs() <= self.slack();
        channel.len() == self.points
            && match (channel.times, &self.uneven) {
                (Times::Even { .. }, None) => is_at(0) && is_at(self.points - 1),
                _ => (0..self.points).all(is_at),
            }
    }

    /// How many points lie past the ends of such a channel, or in its long gaps. Short gaps are easily bridged.
    pub fn missing(&self, channel: Channel<'_>, factor: f64, offset: f64) -> usize {
        let times = Vec::from_iter((0..self.points).map(|point| self.time(point)));
        let before =
            |at: usize| times.partition_point(|&time| time < offset + factor * channel.time(at) - self.slack());
        let gaps = (1..channel.len()).map(|at| (before(at) - before(at - 1)).saturating_sub(1));
        let ends = before(0) + (self.points - before(channel.len() - 1)).saturating_sub(1);
        ends + gaps.filter(|&gap| gap > SHORT_GAP.max(self.points / 10)).sum::<usize>()
    }

    pub fn is_sound(&self, channels: usize) -> bool {
        let is_in_order = |times: &Vec<f64>| times.len() == self.points && times.is_sorted_by(|a, b| a < b);
        self.points > 1
            && self.duration > 0.0
            && (self.start + self.duration).is_finite()
            && self.uneven.iter().all(is_in_order)
            && (self.curves.is_empty() || self.curves.len() == channels)
            && self.curves.iter().flatten().all(|curves| curves.is_sound(self.points))
    }
}
