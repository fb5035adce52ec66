//! Splitting the state space into the directions that the noise reaches and those that it does not.

use faer::{Mat, MatRef};
use fitting::linalg::{cholesky, invert_lower, symmetric_eigen};

use crate::Error;

/// The variance along a unit direction that rounding cannot tell from 0.
pub(crate) fn silence(covariance: MatRef<'_, f64>) -> f64 {
    1e-13 * (0..covariance.nrows()).map(|i| covariance[(i, i)]).sum::<f64>()
}

/// Directions in the state space, as rows.
pub(crate) struct Whitening {
    /// They span the range of A, and the noise along them is independent with variance 1.
    pub(crate) noisy: Mat<f64>,
    /// An orthonormal basis of Ker A.
    pub(crate) silent: Mat<f64>,
}

impl Whitening {
    pub(crate) fn new(covariance: MatRef<'_, f64>) -> Result<Self, Error> {
        let (n, silence) = (covariance.nrows(), silence(covariance));
        let inverse = cholesky(covariance).map(|lower| invert_lower(lower.as_ref()));
        if let Some(noisy) = inverse.ok().filter(|inverse| inverse.squared_norm_l2() * silence < 1.0) {
            return Ok(Self { noisy, silent: Mat::zeros(0, n) });
        }
        let (values, vectors) = symmetric_eigen(covariance)?;
        let nullity = values.partition_point(|&value| value <= silence);
        let noisy = Mat::from_fn(n - nullity, n, |i, j| vectors[(j, nullity + i)] / values[nullity + i].sqrt());
        Ok(Self { noisy, silent: vectors.subcols(0, nullity).transpose().to_owned() })
    }
}
