//! Legendre moments: the coordinates of a path on the orthonormal polynomials of [0, T].

use std::sync::Arc;

use pulp::{Arch, Simd, WithSimd};

use crate::error::MAX_TERMS;
use crate::quadrature::legendre_values;
use crate::{Clock, Error, Family, Paths, integrate};

/// The first few polynomials φₖ(s) = √((2k+1)/T) Pₖ(2s/T − 1), and the clock that places paths on [0, T].
///
/// Moments and signatures are flat arrays, laid out as (case, channel, degree). Clones share their tables.
#[derive(Clone, Debug, PartialEq)]
pub struct Legendre {
    clock: Clock,
    totals: Arc<[f64]>,
    steps: Arc<[Step]>,
}

/// The constants of one degree from 2 up, in the recurrence of [`SegmentMeans`].
#[derive(Clone, Copy, Debug, PartialEq)]
struct Step {
    lag: f64,
    scale: f64,
}

impl Legendre {
    /// Degrees 0 to `terms` − 1.
    pub fn new(terms: usize, clock: Clock) -> Result<Self, Error> {
        if !(1..=MAX_TERMS).contains(&terms) {
            return Err(Error::Terms { terms });
        }
        let mut leading = 0.125;
        let step = |degree: usize| {
            let k = degree as f64;
            let scale = leading * (2.0 * k + 1.0).sqrt();
            leading *= (k + 0.5) / (k + 3.0);
            Step { lag: -(k + 2.0) * (k - 2.0) / ((k + 0.5) * (k - 0.5)), scale }
        };
        let totals = (0..terms).map(|degree| f64::from(degree == 0)).collect();
        Ok(Self { clock, totals, steps: (2..terms).map(step).collect() })
    }

    /// The number of degrees.
    pub fn terms(&self) -> usize {
        self.totals.len()
    }

    /// What places paths on [0, T].
    pub fn clock(&self) -> Clock {
        self.clock
    }

    /// ℓₖ(x) = ∫₀ᵀ φₖ(s) x(s) ds, exactly. O(terms) an observation, vectorised and threaded.
    ///
    /// An unobserved channel has zero moments. A case's moments do not depend, in any bit, on the other cases.
    pub fn moments(&self, paths: &Paths<'_>) -> Result<Vec<f64>, Error> {
        integrate(paths, self.clock, self)
    }

    /// φₖ(`position`) for each degree.
    pub fn basis_at(&self, position: f64) -> Vec<f64> {
        self.basis(position).collect()
    }

    /// Σₖ ℓₖ φₖ(`position`), from the moments of one channel: the nearest polynomial to it in L².
    pub fn value_at(&self, moments: &[f64], position: f64) -> f64 {
        self.basis(position).zip(moments).map(|(basis, moment)| basis * moment).sum()
    }

    /// The paths that these moments describe, sampled at `points` even steps from 0 to T.
    pub fn rebuild(&self, moments: &[f64], channels: usize, points: usize) -> Result<Paths<'static>, Error> {
        let series = self.series(moments)?;
        Error::check_size(series.len().max(1).saturating_mul(points))?;
        let step = self.clock.horizon() / (points.max(2) - 1) as f64;
        let grid: Vec<f64> = (0..points).map(|point| point as f64 * step).collect();
        let mut values = vec![0.0; series.len() * points];
        for (point, &position) in grid.iter().enumerate() {
            let basis = self.basis_at(position);
            for (row, moments) in series.clone().enumerate() {
                values[row * points + point] = basis.iter().zip(moments).map(|(basis, moment)| basis * moment).sum();
            }
        }
        Paths::on_grid(Error::check_finite(values)?, channels, &grid)
    }

    /// Splits a flat array into its channels.
    pub(crate) fn series<'a>(&self, values: &'a [f64]) -> Result<std::slice::ChunksExact<'a, f64>, Error> {
        if values.len().is_multiple_of(self.terms()) {
            Ok(values.chunks_exact(self.terms()))
        } else {
            Err(Error::TermCount { terms: self.terms(), found: values.len() })
        }
    }

    fn basis(&self, position: f64) -> impl Iterator<Item = f64> {
        let horizon = self.clock.horizon();
        let values = legendre_values(2.0 * position / horizon - 1.0).take(self.terms());
        values.enumerate().map(move |(k, value)| value * ((2 * k + 1) as f64 / horizon).sqrt())
    }
}

impl Family for Legendre {
    fn totals(&self) -> &[f64] {
        &self.totals
    }

    fn segment_means(&self, from: &[f64], to: &[f64], means: &mut [f64]) {
        Arch::new().dispatch(SegmentMeans { steps: &self.steps, from, to, means });
    }
}

/// The mean of Φₖ on [a, b] is the divided difference of φₖ's second antiderivative.
///
/// In v = 4s − 2 and from k = 2, that antiderivative is a multiple of Rₖ, where R₂ = (1 − v²/4)² and
/// Rₖ₊₁ = v Rₖ + lagₖ Rₖ₋₁ (Gegenbauer polynomials of index −3/2). By Leibniz's rule the divided differences follow
/// Dₖ₊₁ = a Dₖ + Rₖ(b) + lagₖ Dₖ₋₁, which stays accurate however short the segment.
struct SegmentMeans<'a> {
    steps: &'a [Step],
    from: &'a [f64],
    to: &'a [f64],
    means: &'a mut [f64],
}

impl WithSimd for SegmentMeans<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let (from, to) = (S::as_simd_f64s(self.from).0, S::as_simd_f64s(self.to).0);
        let (means, stride) = (S::as_mut_simd_f64s(self.means).0, from.len());
        let [zero, half, one, four, minus_two] = [0.0, 0.5, 1.0, 4.0, -2.0].map(|value| simd.splat_f64s(value));
        for (at, (&from, &to)) in from.iter().zip(to).enumerate() {
            let middle = simd.mul_f64s(simd.add_f64s(from, to), half);
            means[at] = middle;
            // Φ₁ = −√3 s(1 − s), by Simpson's rule.
            let hump_from = simd.mul_f64s(from, simd.sub_f64s(one, from));
            let hump_to = simd.mul_f64s(to, simd.sub_f64s(one, to));
            let (humps, hump_middle) =
                (simd.add_f64s(hump_from, hump_to), simd.mul_f64s(middle, simd.sub_f64s(one, middle)));
            if let Some(mean) = means.get_mut(stride + at) {
                let simpson = simd.mul_add_e_f64s(four, hump_middle, humps);
                *mean = simd.mul_f64s(simpson, simd.splat_f64s(-(3f64.sqrt()) / 6.0));
            }
            let (a, b) = (simd.mul_add_e_f64s(four, from, minus_two), simd.mul_add_e_f64s(four, to, minus_two));
            let root = simd.mul_f64s(four, hump_to);
            let (mut value, mut value_below) = (simd.mul_f64s(root, root), zero);
            let (mut difference, mut difference_below) =
                (simd.mul_f64s(humps, simd.neg_f64s(simd.add_f64s(a, b))), zero);
            for (row, step) in self.steps.iter().enumerate() {
                means[(row + 2) * stride + at] = simd.mul_f64s(difference, simd.splat_f64s(step.scale));
                let lag = simd.splat_f64s(step.lag);
                let next = simd.mul_add_e_f64s(a, difference, simd.mul_add_e_f64s(lag, difference_below, value));
                (difference, difference_below) = (next, difference);
                (value, value_below) = (simd.mul_add_e_f64s(b, value, simd.mul_f64s(lag, value_below)), value);
            }
        }
    }
}
