//! Functional principal components.

use faer::{Accum, Mat, MatRef};
use fitting::linalg::{orthonormal_columns, product, product_into, symmetric_eigen};
use fitting::{Seed, case_weights, normal_matrix};
use rayon::prelude::*;

use crate::Error;
use crate::error::{check_count, check_finite, check_size};

/// The orthonormal functions along which a sample varies most, within the span of a basis.
///
/// Orthonormal coordinates keep inner products, so these are the principal components of the coordinates. Several
/// channels are analysed jointly.
#[derive(Clone, Debug, PartialEq)]
pub struct PrincipalComponents {
    mean: Vec<f64>,
    directions: Mat<f64>,
    deviations: Vec<f64>,
}

impl PrincipalComponents {
    /// The first `count` components of `coordinates` (a row a case), or as many as vary beyond rounding.
    ///
    /// They are exact up to max(192, 2 · `count`) coordinates or cases. Beyond both they come from three rounds of
    /// subspace iteration, so that the cost stays linear in each.
    pub fn fit(coordinates: MatRef<'_, f64>, weights: Option<&[f64]>, count: usize) -> Result<Self, Error> {
        let (cases, width) = coordinates.shape();
        check_size("number of components", count)?;
        if cases == 0 || width == 0 {
            return Err(Error::Empty);
        }
        check_finite("a coordinate", coordinates.is_all_finite())?;
        let shares = shares(&case_weights(weights, cases)?);
        let mean: Vec<f64> =
            coordinates.col_iter().map(|column| column.iter().zip(&shares).map(|(x, share)| x * share).sum()).collect();
        // In this unit no square overflows or vanishes.
        let unit = coordinates.norm_max().max(f64::MIN_POSITIVE);
        let roots: Vec<f64> = shares.iter().map(|share| share.sqrt() / unit).collect();
        // The covariance times a matrix, or the covariance itself.
        let covariance = |times: Option<MatRef<'_, f64>>| {
            let part = |first: usize| {
                let mut sum = Mat::zeros(width, times.map_or(width, |times| times.ncols()));
                for first in (first..cases).step_by(4 * BLOCK) {
                    let entry = |i, k| (coordinates[(first + i, k)] - mean[k]) * roots[first + i];
                    let block = Mat::from_fn(BLOCK.min(cases - first), width, entry);
                    let right = times.map(|times| product(block.as_ref(), times));
                    product_into(
                        sum.as_mut(),
                        Accum::Add,
                        block.transpose(),
                        right.as_ref().unwrap_or(&block).as_ref(),
                        1.0,
                    );
                }
                sum
            };
            let parts: Vec<_> = (0..cases.div_ceil(BLOCK).min(4)).into_par_iter().map(|at| part(at * BLOCK)).collect();
            parts.into_iter().reduce(|sum, part| sum + part).unwrap_or_else(Mat::new)
        };
        let sketch = (2 * count).max(192);
        let (variances, vectors) = if width <= sketch.min(cases.max(192)) {
            symmetric_eigen(covariance(None).as_ref())?
        } else {
            let mut span = normal_matrix(width, sketch.min(cases), &mut Seed(0).rng());
            for _ in 0..if cases <= sketch { 2 } else { 3 } {
                span = orthonormal_columns(covariance(Some(span.as_ref())).as_ref());
            }
            let within = product(span.transpose(), covariance(Some(span.as_ref())).as_ref());
            let (variances, vectors) = symmetric_eigen(within.as_ref())?;
            (variances, product(span.as_ref(), vectors.as_ref()))
        };
        let rounding =
            1e-13 * variances[variances.len() - 1] + 1e-24 * mean.iter().map(|x| (x / unit).powi(2)).sum::<f64>();
        let kept = variances.iter().rev().take(count).take_while(|&&variance| variance > rounding);
        let deviations: Vec<f64> = kept.map(|variance| unit * variance.sqrt()).collect();
        let mut directions = vectors.reverse_cols().subcols(0, deviations.len()).to_owned();
        // An eigenvector's sign is arbitrary, and rounding could flip it: make its largest entry positive.
        for column in directions.col_iter_mut() {
            let sign = column[fitting::argmax(column.as_ref().iter().map(|entry| entry.abs()))].signum();
            column.iter_mut().for_each(|entry| *entry *= sign);
        }
        Ok(Self { mean, directions, deviations })
    }

    /// The coordinates of the mean function.
    pub fn mean(&self) -> &[f64] {
        &self.mean
    }

    /// The coordinates of each component, as a column.
    pub fn directions(&self) -> MatRef<'_, f64> {
        self.directions.as_ref()
    }

    /// The sample's standard deviation along each component, largest first.
    pub fn deviations(&self) -> &[f64] {
        &self.deviations
    }

    /// The coordinates of each centred case on the components.
    pub fn scores(&self, coordinates: MatRef<'_, f64>) -> Result<Mat<f64>, Error> {
        check_count("coordinates", self.mean.len(), coordinates.ncols())?;
        let mut scores = Mat::zeros(coordinates.nrows(), self.deviations.len());
        for first in (0..coordinates.nrows()).step_by(BLOCK) {
            let rows = BLOCK.min(coordinates.nrows() - first);
            let block = Mat::from_fn(rows, self.mean.len(), |i, k| coordinates[(first + i, k)] - self.mean[k]);
            product_into(scores.subrows_mut(first, rows), Accum::Replace, block.as_ref(), self.directions(), 1.0);
        }
        Ok(scores)
    }
}

/// How many cases are centred at a time.
const BLOCK: usize = 256;

/// Checked case weights, scaled to sum to 1.
pub(crate) fn shares(weights: &[f64]) -> Vec<f64> {
    let largest = weights.iter().copied().fold(0.0, f64::max);
    let total: f64 = weights.iter().map(|weight| weight / largest).sum();
    weights.iter().map(|weight| weight / largest / total).collect()
}
