//! The mean training curve of each channel, which an explanation compares a case with.

use faer::Mat;
use paths::{Channel, Path, Store};
use rayon::prelude::*;

use crate::Error;

/// The points on each curve, and the most cases that it averages.
pub(crate) const CURVE_POINTS: usize = 64;
const CURVE_CASES: usize = 128;

/// A row a channel: its mean over training cases, at even steps through each case's span.
#[derive(Clone, Debug)]
pub(crate) struct MeanCurves(pub Mat<f64>);

/// Every case once, in an order that follows no pattern: the stride is prime, and larger than any data set.
pub(crate) fn scattered(cases: usize) -> impl Iterator<Item = usize> {
    (0..cases as u64).map(move |taken| (taken * 4_294_967_311 % cases as u64) as usize)
}

impl MeanCurves {
    pub fn fit(store: &dyn Store) -> Result<Self, Error> {
        let paths = store.first_chunk(&Vec::from_iter(scattered(store.cases())))?;
        if paths.observations() == 0 {
            return Err(Error::NoObservations);
        }
        let curve = |channel: usize| {
            let observed: Vec<Path> =
                paths.iter().filter(|path| !path.channel(channel).is_empty()).take(CURVE_CASES).collect();
            let (count, mut curve) = (observed.len(), [0.0; CURVE_POINTS]);
            for path in observed {
                let (series, step) = (path.channel(channel), path.duration() / (CURVE_POINTS - 1) as f64);
                for (point, mean) in curve.iter_mut().enumerate() {
                    *mean += series.value_at(point as f64 * step).unwrap_or(0.0) / count as f64;
                }
            }
            curve.map(|mean| mean.clamp(f64::MIN, f64::MAX))
        };
        let curves: Vec<_> = (0..paths.channel_count()).into_par_iter().map(curve).collect();
        Ok(Self(Mat::from_fn(curves.len(), CURVE_POINTS, |channel, point| curves[channel][point])))
    }

    pub fn check(&self, channels: usize) -> Result<(), Error> {
        Error::check_count("mean curves", channels, self.0.nrows())?;
        Error::check_count("points on a mean curve", CURVE_POINTS, self.0.ncols())?;
        if self.0.is_all_finite() { Ok(()) } else { Err(fitting::Error::NotFinite { what: "a mean curve" }.into()) }
    }

    /// For each observation of `channel`: its share of the case's span, and how far it lies above the mean curve.
    pub fn excess(&self, path: Path<'_>, channel: usize) -> Vec<(f64, f64)> {
        let values: Vec<f64> = self.0.row(channel).iter().copied().collect();
        let curve = Channel { times: paths::Times::Even { step: 1.0 / (CURVE_POINTS - 1) as f64 }, values: &values };
        let excess = |(time, value): (f64, f64)| {
            let share = if path.duration() > 0.0 { time / path.duration() } else { 0.5 };
            (share, value - curve.value_at(share).unwrap_or(value))
        };
        path.channel(channel).points().map(excess).collect()
    }
}
