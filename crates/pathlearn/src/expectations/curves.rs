//! Completes a curve that has only some points of the training axis, or other points on it.

use faer::Mat;
use fitting::linalg::{self, dot};
use paths::{Channel, Times};

use crate::Error;

/// The most principal curves, and the most cases that they are found from.
const COMPONENTS: usize = 12;
const CASES: usize = 48;

/// A Gaussian model of one channel's training curves: x = mean + Σ cₖ componentₖ + noise, with each cₖ of variance 1.
///
/// This is probabilistic PCA (Tipping and Bishop, 1999). All of it is in multiples of `unit`, so no square overflows.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Curves {
    pub unit: f64,
    pub mean: Vec<f64>,
    pub components: Vec<Vec<f64>>,
    /// The variance of the noise at a point.
    pub noise: f64,
}

impl Curves {
    /// From at least one curve. All have the same points.
    pub fn fit(curves: &[&[f64]]) -> Result<Self, Error> {
        let curves = &curves[..curves.len().min(CASES)];
        let (cases, points) = (curves.len(), curves[0].len());
        let unit = curves.iter().copied().flatten().fold(f64::MIN_POSITIVE, |most, value| most.max(value.abs()));
        let mean_at = |point: usize| curves.iter().map(|curve| curve[point] / unit).sum::<f64>() / cases as f64;
        let mean: Vec<f64> = (0..points).map(mean_at).collect();
        let centred = Mat::from_fn(points, cases, |point, case| {
            (curves[case][point] / unit - mean[point]) / (cases as f64).sqrt()
        });
        let (variances, mixtures) =
            linalg::symmetric_eigen(linalg::product(centred.transpose(), centred.as_ref()).as_ref())?;
        let mut order = Vec::from_iter(0..cases);
        order.sort_by(|&a, &b| variances[b].total_cmp(&variances[a]));
        let (kept, others) = order.split_at(COMPONENTS.min(cases / 2));
        let all = linalg::product(centred.as_ref(), mixtures.as_ref());
        let left = others.iter().map(|&at| variances[at]).sum::<f64>() / points as f64;
        Ok(Self {
            unit,
            mean,
            components: kept.iter().map(|&at| all.col_as_slice(at).to_vec()).collect(),
            noise: left.max(1e-9 * variances[order[0]]).max(f64::MIN_POSITIVE),
        })
    }

    /// The values at the points of the `axis` of a curve that was `observed` elsewhere, at one point or more.
    ///
    /// They are the model's most probable curve, plus what it leaves unexplained, which is taken as linear between
    /// observations and flat past them. So an observed point keeps its value.
    pub fn complete(&self, axis: Times<'_>, observed: Channel<'_>) -> Vec<f64> {
        let where_observed = |values: &[f64]| -> Vec<f64> {
            let curve = Channel { times: axis, values };
            observed.points().map(|(time, _)| curve.value_at(time).unwrap_or(0.0)).collect()
        };
        let mut residuals: Vec<f64> = observed.values.iter().map(|value| value / self.unit).collect();
        linalg::add_scaled(&mut residuals, -1.0, &where_observed(&self.mean));
        let seen: Vec<Vec<f64>> = self.components.iter().map(|component| where_observed(component)).collect();
        let precision = Mat::from_fn(seen.len(), seen.len(), |a, b| {
            dot(&seen[a], &seen[b]) + if a == b { self.noise } else { 0.0 }
        });
        let evidence = Mat::from_fn(seen.len(), 1, |at, _| dot(&seen[at], &residuals));
        let weights = linalg::solve(precision.as_ref(), evidence.as_ref());
        let mut curve = self.mean.clone();
        for (at, &weight) in weights.col_as_slice(0).iter().enumerate() {
            linalg::add_scaled(&mut curve, weight, &self.components[at]);
            linalg::add_scaled(&mut residuals, -weight, &seen[at]);
        }
        let (curve, residuals) = (Channel { times: axis, values: &curve }, Channel { values: &residuals, ..observed });
        curve.points().map(|(time, value)| (value + residuals.value_at(time).unwrap_or(0.0)) * self.unit).collect()
    }

    pub fn is_sound(&self, points: usize) -> bool {
        let is_curve = |curve: &Vec<f64>| curve.len() == points && curve.iter().all(|value| value.is_finite());
        [self.unit, self.noise].iter().all(|number| number.is_finite() && *number > 0.0)
            && self.components.len() <= COMPONENTS
            && is_curve(&self.mean)
            && self.components.iter().all(is_curve)
    }
}
