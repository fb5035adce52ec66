//! The partial signature Ŝₖ(x) = ∫₀ᵀ (T − s)ᵏ/k! x(s) ds, equation (7) of the RNN paper.

use rayon::prelude::*;

use crate::{Channel, Clock, Error, Legendre, Paths};

impl Legendre {
    /// Ŝ₀ to Ŝ of order `terms` − 1, exactly. O(terms) an observation.
    ///
    /// It is summed from the observations with positive weights, so each level is accurate relative to its own size.
    pub fn signature(&self, paths: &Paths<'_>) -> Result<Vec<f64>, Error> {
        let size = paths.series.len().saturating_mul(self.terms());
        Error::check_size(size)?;
        let mut out = vec![0.0; size];
        let factors: Vec<f64> =
            self.level_sizes().zip(1..).map(|(size, k)| size / f64::from(k) / f64::from(k + 1)).collect();
        out.par_chunks_mut(self.terms()).enumerate().for_each(|(index, levels)| {
            let path = paths.get(index / paths.channels);
            add_power_sums(path.channel(index % paths.channels), path.duration(), self.clock(), levels);
            levels.iter_mut().zip(&factors).for_each(|(level, factor)| *level *= factor);
        });
        Error::check_finite(out)
    }

    /// The signature of the paths that have these moments. O(terms²) a channel.
    pub fn signature_from_moments(&self, moments: &[f64]) -> Result<Vec<f64>, Error> {
        let (series, mut out) = (self.series(moments)?, vec![0.0; moments.len()]);
        for (level, size) in self.level_sizes().enumerate() {
            let row = self.power_on_basis(level);
            for (moments, out) in series.clone().zip(out.chunks_exact_mut(self.terms())) {
                out[level] = size * row.iter().zip(moments).map(|(entry, moment)| entry * moment).sum::<f64>();
            }
        }
        Error::check_finite(out)
    }

    /// The moments of the paths that have this signature. O(terms²) a channel.
    ///
    /// The map is badly conditioned: degree k magnifies the signature's rounding about 6ᵏ times.
    pub fn moments_from_signature(&self, signature: &[f64]) -> Result<Vec<f64>, Error> {
        let (series, mut out) = (self.series(signature)?, vec![0.0; signature.len()]);
        for (level, size) in self.level_sizes().enumerate() {
            let row = self.power_on_basis(level);
            for (signature, out) in series.clone().zip(out.chunks_exact_mut(self.terms())) {
                let known: f64 = row.iter().zip(&out[..level]).map(|(entry, moment)| entry * moment).sum();
                out[level] = (signature[level] / size - known) / row[level];
            }
        }
        Error::check_finite(out)
    }

    /// Tᵏ⁺¹/k! for each level.
    fn level_sizes(&self) -> impl Iterator<Item = f64> {
        let horizon = self.clock().horizon();
        taylor_terms(horizon).map(move |term| term * horizon).take(self.terms())
    }

    /// The moments of (1 − s/T)ᵏ/T, which are (−1)ʲ √((2j+1)/T) k!² / ((k−j)! (k+j+1)!) for j ≤ k.
    fn power_on_basis(&self, level: usize) -> Vec<f64> {
        let (k, horizon) = (level as f64, self.clock().horizon());
        let mut ratio = 1.0 / (k + 1.0);
        let entry = |j: f64| {
            let entry = ratio * ((2.0 * j + 1.0) / horizon).sqrt();
            ratio *= (j - k) / (k + j + 2.0);
            entry
        };
        (0..=level).map(|j| j as f64).map(entry).collect()
    }
}

/// xᵏ/k! for k = 0, 1, ….
pub(crate) fn taylor_terms(x: f64) -> impl Iterator<Item = f64> {
    let next = move |&(k, term): &(f64, f64)| Some((k + 1.0, term * (x / (k + 1.0))));
    std::iter::successors(Some((0.0, 1.0)), next).map(|(_, term)| term)
}

/// Adds (k+1)(k+2) ∫₀¹ rᵏ x dr to `sums[k]`, where r = 1 − s/T.
///
/// A segment from r = a to r = b gives (a − b) Σⱼ aʲ bᵏ⁻ʲ ((j+1) x(a) + (k−j+1) x(b)).
fn add_power_sums(channel: Channel<'_>, duration: f64, clock: Clock, sums: &mut [f64]) {
    const LANES: usize = 8;
    let (Some(&first), Some(&last)) = (channel.values.first(), channel.values.last()) else { return };
    let knot = |index: usize| match index {
        0 => (1.0, first),
        _ if index > channel.len() => (0.0, last),
        _ => (clock.remaining(duration, channel.time(index - 1)), channel.values[index - 1]),
    };
    for start in (0..=channel.len()).step_by(LANES) {
        let knots: [(f64, f64); LANES + 1] = std::array::from_fn(|lane| knot(start + lane));
        let (a, b): ([f64; LANES], [f64; LANES]) =
            (std::array::from_fn(|lane| knots[lane].0), std::array::from_fn(|lane| knots[lane + 1].0));
        let mut power_a: [f64; LANES] = std::array::from_fn(|lane| (a[lane] - b[lane]) * knots[lane].1);
        let mut power_b: [f64; LANES] = std::array::from_fn(|lane| (a[lane] - b[lane]) * knots[lane + 1].1);
        let (mut from_a, mut from_b) = ([0.0; LANES], [0.0; LANES]);
        for (sum, count) in sums.iter_mut().zip(1..) {
            for lane in 0..LANES {
                from_a[lane] = b[lane] * from_a[lane] + f64::from(count) * power_a[lane];
                from_b[lane] = a[lane] * from_b[lane] + f64::from(count) * power_b[lane];
                (power_a[lane], power_b[lane]) = (power_a[lane] * a[lane], power_b[lane] * b[lane]);
            }
            *sum += from_a.iter().zip(&from_b).map(|(a, b)| a + b).sum::<f64>();
        }
    }
}
