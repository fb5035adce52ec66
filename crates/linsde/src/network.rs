//! The fixed part of equation (1): connectivity, noise and time.

use faer::{Mat, MatRef};
use fitting::linalg::{orthonormal_columns, product};
use fitting::{Seed, normal_matrix};
use paths::Clock;
use rand::RngExt;

use crate::Error;
use crate::limits::MAX_UNITS;

/// The connectivity W (n × n), the noise matrix Σ (n × d), and the clock that places paths on [0, T].
#[derive(Clone, Debug, PartialEq)]
pub struct Network {
    connectivity: Mat<f64>,
    drift: Mat<f64>,
    noise: Mat<f64>,
    clock: Clock,
}

impl Network {
    /// Any W and Σ. W − I may be unstable, singular, defective or stiff, and Σ may have any rank.
    pub fn new(connectivity: Mat<f64>, noise: Mat<f64>, clock: Clock) -> Result<Self, Error> {
        let n = checked_units(connectivity.nrows())?;
        Error::check_matrix("the connectivity", connectivity.as_ref(), n, Some(n))?;
        Error::check_matrix("the noise matrix", noise.as_ref(), n, None)?;
        let drift = Mat::from_fn(n, n, |i, j| connectivity[(i, j)] - f64::from(i == j));
        Ok(Self { connectivity, drift, noise, clock })
    }

    /// The network of section 5. W has independent normal entries of standard deviation 0.9/√n, and (8) is
    /// Σ = `noise_scale` · Uᵀ diag(λ) U, for a uniformly drawn rotation U and each λᵢ uniform on (0, 1).
    pub fn random(units: usize, noise_scale: f64, clock: Clock, seed: Seed) -> Result<Self, Error> {
        let (n, mut rng) = (checked_units(units)?, seed.rng());
        let connectivity = scaled(normal_matrix(n, n, &mut rng).as_ref(), 0.9 / (n as f64).sqrt());
        let rotation = orthonormal_columns(normal_matrix(n, n, &mut rng).as_ref());
        let levels: Vec<f64> = (0..n).map(|_| rng.random()).collect();
        let noise = product(rotation.transpose(), Mat::from_fn(n, n, |i, j| levels[i] * rotation[(i, j)]).as_ref());
        Self::new(connectivity, noise, clock)?.scale_noise(noise_scale)
    }

    /// The same network with Σ multiplied by `factor`.
    pub fn scale_noise(&self, factor: f64) -> Result<Self, Error> {
        if factor != 0.0 && !(1e-100..=1e100).contains(&factor) {
            return Err(Error::NoiseScale { value: factor });
        }
        Self::new(self.connectivity.clone(), scaled(self.noise(), factor), self.clock)
    }

    /// n.
    pub fn units(&self) -> usize {
        self.drift.nrows()
    }

    /// W.
    pub fn connectivity(&self) -> MatRef<'_, f64> {
        self.connectivity.as_ref()
    }

    /// W₀ = W − I.
    pub fn drift(&self) -> MatRef<'_, f64> {
        self.drift.as_ref()
    }

    /// Σ.
    pub fn noise(&self) -> MatRef<'_, f64> {
        self.noise.as_ref()
    }

    /// What places paths on [0, T].
    pub fn clock(&self) -> Clock {
        self.clock
    }

    /// exp(W₀ · `time`).
    pub fn flow(&self, time: f64) -> Result<Mat<f64>, Error> {
        crate::exponential(scaled(self.drift(), time).as_ref())
    }

    /// ‖W₀⁴‖^¼ in the Frobenius norm: how fast the powers of W₀ grow, which sets the reach of a Taylor series.
    pub(crate) fn rate(&self) -> f64 {
        let square = product(self.drift(), self.drift());
        product(square.as_ref(), square.as_ref()).norm_l2().sqrt().sqrt()
    }
}

fn checked_units(units: usize) -> Result<usize, Error> {
    if (1..=MAX_UNITS).contains(&units) { Ok(units) } else { Err(Error::Units { units }) }
}

pub(crate) fn scaled(matrix: MatRef<'_, f64>, factor: f64) -> Mat<f64> {
    let mut result = matrix.to_owned();
    (0..result.ncols()).for_each(|j| result.col_as_slice_mut(j).iter_mut().for_each(|entry| *entry *= factor));
    result
}
