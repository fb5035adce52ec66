//! Penalised least squares, for curves that are sparse or noisy.

use faer::{Mat, MatMut};
use fitting::linalg::{cholesky, product, solve_cholesky};
use paths::{Channel, Clock, Paths};
use rayon::prelude::*;

use super::by_case;
use crate::error::{check_finite, check_positive, check_setting};
use crate::{Basis, Error, Space};

/// Gives each channel the f in a space that minimises Σᵢ (xᵢ − f(sᵢ))² + penalty · ∫₀¹ f′², with time scaled to [0, 1].
///
/// One observation is enough to determine f. In a rich space, a small penalty gives the straight pieces between the
/// observations, and a large one their mean. The integral is a sum over differences on a fine grid; for steps, over
/// jumps.
#[derive(Clone, Debug)]
pub struct Smoother {
    basis: Basis,
    /// The penalty as a quadratic form in the coordinates.
    roughness: Mat<f64>,
}

impl Smoother {
    /// A smoother with a penalty above 0. It averages over about √(penalty / observations) of the interval.
    pub fn new(basis: Basis, penalty: f64) -> Result<Self, Error> {
        check_positive("smoothing penalty", penalty)?;
        check_setting(basis.dimension() <= 512, "dimension of a smoother", basis.dimension() as f64, "at most 512")?;
        let grid: Vec<f64> = if matches!(basis.space(), Space::Haar | Space::Spline { degree: 0 }) {
            (0..basis.cells()).map(|cell| (cell as f64 + 0.5) / basis.cells() as f64).collect()
        } else {
            // Closer at the ends, where polynomials turn fastest.
            let steps = 16 * basis.dimension();
            (0..=steps).map(|at| (std::f64::consts::FRAC_PI_2 * at as f64 / steps as f64).sin().powi(2)).collect()
        };
        let values: Vec<_> = grid.iter().map(|&position| basis.values_at(position)).collect();
        let slopes = Mat::from_fn(grid.len() - 1, basis.dimension(), |at, k| {
            (values[at + 1][k] - values[at][k]) * (penalty / (grid[at + 1] - grid[at])).sqrt()
        });
        Ok(Self { basis, roughness: product(slopes.transpose(), slopes.as_ref()) })
    }

    /// The coordinates of each channel's f, laid out as by [`Basis::project`].
    ///
    /// O(p²) an observation and O(p³) a curve, but O(p) an observation where neighbouring curves share their stamps.
    pub fn project(&self, paths: &Paths<'_>, clock: Clock) -> Result<Mat<f64>, Error> {
        const BATCH: usize = 64;
        let (width, channels) = (self.basis.dimension(), paths.channel_count());
        let mut out = vec![0.0; paths.len() * channels * width];
        out.par_chunks_mut(BATCH * width).enumerate().try_for_each(|(batch, out)| {
            let mut solver = None;
            for (index, out) in (batch * BATCH..).zip(out.chunks_exact_mut(width)) {
                let path = paths.get(index / channels);
                let channel = path.channel(index % channels);
                if channel.is_empty() {
                    continue;
                }
                let stamps = (path.duration(), channel.times, channel.len());
                let (_, design, factor) = match solver.take().filter(|(known, _, _)| *known == stamps) {
                    Some(known) => solver.insert(known),
                    None => {
                        let (design, factor) = self.factorise(channel, path.duration(), clock)?;
                        solver.insert((stamps, design, factor))
                    }
                };
                for (k, out) in out.iter_mut().enumerate() {
                    *out = fitting::linalg::dot(design.col_as_slice(k), channel.values) * clock.horizon().sqrt();
                }
                solve_cholesky(factor.as_ref(), MatMut::from_column_major_slice_mut(out, width, 1));
                check_finite("a smoothed curve", out.iter().all(|coordinate| coordinate.is_finite()))?;
            }
            Ok::<(), Error>(())
        })?;
        Ok(by_case(&out, paths.len(), channels * width))
    }

    /// The basis at a channel's stamps, and the Cholesky factor of the normal equations.
    fn factorise(&self, channel: Channel<'_>, duration: f64, clock: Clock) -> Result<(Mat<f64>, Mat<f64>), Error> {
        let mut design = Mat::zeros(channel.len(), self.basis.dimension());
        for (row, (time, _)) in design.row_iter_mut().zip(channel.points()) {
            let values = self.basis.values_at(clock.position(duration, time) / clock.horizon());
            row.iter_mut().zip(values).for_each(|(entry, value)| *entry = value);
        }
        let factor = cholesky((product(design.transpose(), design.as_ref()) + &self.roughness).as_ref())?;
        Ok((design, factor))
    }
}
