//! The axis that all training cases share, such as the wavelengths of spectra.

use super::curves::{Curves, Gaussian};
use crate::case::{Channel, Times};
use crate::parts::FULL;

/// Two stamps are the same point if they are within this share of a step. Files round them.
pub const SAME: f64 = 0.02;
/// A gap of so many points is short on any axis.
const SHORT_GAP: usize = 8;

/// The span of every training case, and the points of the fullest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axis<'a> {
    /// The first stamp.
    pub start: f64,
    /// The time from it to the last.
    pub duration: f64,
    /// At least two.
    pub points: usize,
    /// The time of each point since the start, unless they are evenly spaced.
    pub uneven: Option<&'a [f64]>,
    /// Whether a stamp is a place, as a wavelength is, and not a time that could as well count from elsewhere.
    pub is_anchored: bool,
    /// Those of each channel that nine cases in ten had at every point, in order of channel.
    pub curves: &'a [Curves],
    /// Their values, a row of `points` for each curve.
    pub curve_values: &'a [f64],
}

impl<'a> Axis<'a> {
    /// The mean time between points.
    pub fn step(&self) -> f64 {
        self.duration / (self.points - 1) as f64
    }

    /// How far a stamp may be from a point, and still be it.
    pub fn slack(&self) -> f64 {
        SAME * self.step()
    }

    /// The time of each point since the start.
    pub fn times(&self) -> Times<'a> {
        self.uneven.map_or(Times::Even { step: self.step() }, Times::At)
    }

    /// Whether a channel has just these points, once its times are multiplied by `factor` and moved by `offset`.
    pub fn has(&self, channel: Channel<'_>, factor: f64, offset: f64) -> bool {
        let (times, slack) = (self.times(), self.slack());
        let is_at = |point| (offset + factor * channel.time(point) - times.at(point)).abs() <= slack;
        let step = if let (Times::Even { .. }, None) = (channel.times, self.uneven) { self.points - 1 } else { 1 };
        channel.len() == self.points && (0..self.points).step_by(step).all(is_at)
    }

    /// The duration of a case on this axis. No point lies beyond it, however it was rounded.
    pub(super) fn end(&self) -> f64 {
        self.times().at(self.points - 1).max(self.uneven.map_or(0.0, |_| self.duration))
    }

    /// Whether it is anchored. Like the next, this lets a lean build leave out what only such an axis needs.
    pub(super) fn anchors(&self) -> bool {
        FULL && self.is_anchored
    }

    pub(super) fn modelled(&self) -> &'a [Curves] {
        if FULL { self.curves } else { &[] }
    }

    /// The model of a channel's curves, if it has one.
    pub(super) fn gaussian(&self, channel: usize) -> Option<Gaussian<'a>> {
        let at = self.modelled().binary_search_by_key(&channel, |curves| curves.channel as usize).ok()?;
        self.curves[at].gaussian(self.curve_values, self.points)
    }

    /// How many points lie past the ends of a channel with values, or in its long gaps. Short gaps are easily bridged.
    pub(super) fn missing(&self, channel: Channel<'_>, factor: f64, offset: f64) -> usize {
        let (times, slack) = (self.times(), self.slack());
        let before = |at: usize| times.count_before(self.points, offset + factor * channel.time(at) - slack);
        let gaps = (1..channel.len()).map(|at| before(at).saturating_sub(before(at - 1) + 1));
        let ends = before(0) + (self.points - before(channel.len() - 1)).saturating_sub(1);
        ends + gaps.filter(|&gap| gap > SHORT_GAP.max(self.points / 10)).sum::<usize>()
    }

    pub(super) fn is_sound(&self, channels: usize) -> bool {
        let is_in_order = |times: &[f64]| {
            let is_inside = times.first() >= Some(&0.0) && times.last() <= Some(&f64::MAX);
            times.len() == self.points && is_inside && times.is_sorted_by(|a, b| a < b)
        };
        let is_model = |curves: &Curves| {
            (curves.channel as usize) < channels
                && curves.gaussian(self.curve_values, self.points).is_some_and(|gaussian| gaussian.is_sound())
        };
        self.points > 1
            && self.step() > 0.0
            && (self.start + 2.0 * self.duration).is_finite()
            && self.uneven.is_none_or(is_in_order)
            && self.modelled().is_sorted_by(|a, b| a.channel < b.channel)
            && self.modelled().iter().all(is_model)
    }
}
