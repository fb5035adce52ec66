//! The axis that all training cases share, such as the wavelengths of spectra.

use pathlearn_runtime::matching::{self, Curves, SAME};
use paths::{Path, Rows};

use super::curves::Gaussian;
use crate::Error;

/// A stamp above this is taken for a time since 1970, which new cases will not share.
const EPOCH: f64 = 1e8;
/// The most numbers in the mean curves of all channels, for which [`Curves`] are kept.
const MOST_CURVE_POINTS: usize = 1 << 15;

/// It owns the numbers of the runtime's [`Axis`](matching::Axis).
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Axis {
    pub start: f64,
    pub duration: f64,
    pub points: usize,
    pub uneven: Option<Vec<f64>>,
    pub is_anchored: bool,
    pub curves: Vec<Curves>,
    pub curve_values: Vec<f64>,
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
        let mut axis = Self { start, duration, points, ..Self::default() };
        let (even, step) = (axis.view().times(), axis.view().step());
        if !(0..points).all(|point| (even.at(point) - times[point]).abs() <= 1e-6 * step) {
            axis.uneven = Some(times.to_vec());
        }
        let counts_from_start = [0.0, 1.0, step].iter().any(|first| (start - first).abs() <= slack);
        axis.is_anchored = !is_time && !counts_from_start && start.abs() < EPOCH;
        if axis.is_anchored && points * fullest.channel_count() <= MOST_CURVE_POINTS {
            for channel in 0..fullest.channel_count() {
                let (view, all) = (axis.view(), paths.iter().map(|path| path.channel(channel)));
                let whole =
                    Vec::from_iter(all.filter(|&series| view.has(series, 1.0, 0.0)).map(|series| series.values));
                if 10 * whole.len() >= 9 * paths.len() {
                    axis.add_curves(channel, Gaussian::fit(&whole)?);
                }
            }
        }
        Ok(Some(axis))
    }

    /// Keeps the model of a channel that comes after all those that have one.
    pub fn add_curves(&mut self, channel: usize, Gaussian { unit, noise, rows }: Gaussian) {
        let first_row = self.curves.last().map_or(0, |last| last.first_row + 1 + last.components);
        let components = rows.len().saturating_sub(1) as u32;
        self.curves.push(Curves { channel: channel as u32, first_row, components, padding: 0, unit, noise });
        self.curve_values.extend(rows.concat());
    }

    pub fn view(&self) -> matching::Axis<'_> {
        let Self { start, duration, points, is_anchored, .. } = *self;
        let (uneven, curves, curve_values) = (self.uneven.as_deref(), &self.curves[..], &self.curve_values[..]);
        matching::Axis { start, duration, points, uneven, is_anchored, curves, curve_values }
    }
}
