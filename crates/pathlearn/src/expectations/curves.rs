//! Fits the model by which the runtime completes a curve that lacks some points of the training axis.

use faer::Mat;
use fitting::linalg;
use pathlearn_runtime::matching::MAX_COMPONENTS;

use crate::Error;

/// The most cases that the principal curves are found from.
const CASES: usize = 48;

/// One channel's [`Curves`](pathlearn_runtime::matching::Curves), with their values.
pub(crate) struct Gaussian {
    pub unit: f64,
    pub noise: f64,
    /// The mean, and then the components.
    pub rows: Vec<Vec<f64>>,
}

impl Gaussian {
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
        let (kept, others) = order.split_at(MAX_COMPONENTS.min(cases / 2));
        let all = linalg::product(centred.as_ref(), mixtures.as_ref());
        let left = others.iter().map(|&at| variances[at]).sum::<f64>() / points as f64;
        let noise = left.max(1e-9 * variances[order[0]]).max(f64::MIN_POSITIVE);
        let components = kept.iter().map(|&at| all.col_as_slice(at).to_vec());
        Ok(Self { unit, noise, rows: [mean].into_iter().chain(components).collect() })
    }
}
