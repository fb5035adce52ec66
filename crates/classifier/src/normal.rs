//! The standard normal distribution, accurate far into its tails.

use std::f64::consts::{FRAC_1_SQRT_2, PI, TAU};
use std::sync::LazyLock;

use pulp::{Arch, Simd, WithSimd};

/// φ(z).
pub fn density(z: f64) -> f64 {
    (-z * z / 2.0).exp() / TAU.sqrt()
}

/// Φ(z).
pub fn cdf(z: f64) -> f64 {
    libm::erfc(-z * FRAC_1_SQRT_2) / 2.0
}

/// log Φ(z), also where Φ underflows or rounds to 1.
pub fn log_cdf(z: f64) -> f64 {
    if z > 0.0 { (-cdf(-z)).ln_1p() } else { -z * z / 2.0 - (TAU.sqrt() * density_over_cdf(z)).ln() }
}

/// φ(z)/Φ(z), the derivative of log Φ. In the lower tail it is Laplace's continued fraction.
pub fn density_over_cdf(z: f64) -> f64 {
    if z > -6.0 { density(z) / cdf(z) } else { (1..=40).rev().fold(-z, |rest, k| f64::from(k) / rest - z) }
}

/// The tail Φ(−t) is φ(t) w f(w), with w = `KNEE`/(`KNEE` + t) and f smooth on [0, 1].
const KNEE: f64 = 4.0;
const DEGREES: usize = 18;

/// The Chebyshev coefficients of f, by interpolation.
static TAIL: LazyLock<[f64; DEGREES]> = LazyLock::new(|| {
    let angles = (0..DEGREES).map(|node| PI * (node as f64 + 0.5) / DEGREES as f64);
    let f = |w: f64| 1.0 / (w * density_over_cdf(KNEE - KNEE / w));
    std::array::from_fn(|k| {
        let sum: f64 = angles.clone().map(|angle| f((1.0 + angle.cos()) / 2.0) * (k as f64 * angle).cos()).sum();
        sum * if k == 0 { 1.0 } else { 2.0 } / DEGREES as f64
    })
});

/// For each margin z, writes Φ(−z) to `losses` and replaces z by φ(z), both times exp(`least`²/2). Vectorised, and
/// good to ten digits in what is not negligible beside the largest loss.
///
/// `least` is the smallest margin, or 0 if that is negative. The factor keeps tiny losses from underflowing.
pub(crate) fn scaled_losses(least: f64, margins: &mut [f64], losses: &mut [f64]) {
    Arch::new().dispatch(ScaledLosses { tail: &TAIL, least, margins, losses });
}

struct ScaledLosses<'a> {
    tail: &'a [f64; DEGREES],
    least: f64,
    margins: &'a mut [f64],
    losses: &'a mut [f64],
}

impl WithSimd for ScaledLosses<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let (margins, last_margins) = S::as_mut_simd_f64s(self.margins);
        let (losses, last_losses) = S::as_mut_simd_f64s(self.losses);
        for (margin, loss) in margins.iter_mut().zip(losses) {
            (*margin, *loss) = density_and_loss(simd, self.tail, self.least, *margin);
        }
        let (density, loss) = density_and_loss(simd, self.tail, self.least, simd.partial_load_f64s(last_margins));
        simd.partial_store_f64s(last_margins, density);
        simd.partial_store_f64s(last_losses, loss);
    }
}

#[inline(always)]
fn density_and_loss<S: Simd>(simd: S, tail: &[f64; DEGREES], least: f64, z: S::f64s) -> (S::f64s, S::f64s) {
    let (zero, one, least) = (simd.splat_f64s(0.0), simd.splat_f64s(1.0), simd.splat_f64s(least));
    // exp(x) = exp(x/256)²⁵⁶, with x = (least² − z²)/2 held above −64.
    let exponent = simd.mul_f64s(simd.sub_f64s(least, z), simd.add_f64s(least, z));
    let small = simd.max_f64s(simd.mul_f64s(exponent, simd.splat_f64s(1.0 / 512.0)), simd.splat_f64s(-0.25));
    let (mut power, mut coefficient) = (zero, 1.0 / 362_880.0);
    for order in (0..10).rev() {
        power = simd.mul_add_e_f64s(power, small, simd.splat_f64s(coefficient));
        coefficient *= f64::from(order);
    }
    for _ in 0..8 {
        power = simd.mul_f64s(power, power);
    }
    let density = simd.mul_f64s(power, simd.splat_f64s(1.0 / TAU.sqrt()));

    let knee = simd.splat_f64s(KNEE);
    let w = simd.div_f64s(knee, simd.add_f64s(knee, simd.abs_f64s(z)));
    let y = simd.sub_f64s(simd.add_f64s(w, w), one);
    let (twice, mut sum, mut before) = (simd.add_f64s(y, y), zero, zero);
    for &coefficient in tail[1..].iter().rev() {
        (sum, before) = (simd.mul_add_e_f64s(twice, sum, simd.sub_f64s(simd.splat_f64s(coefficient), before)), sum);
    }
    let f = simd.mul_add_e_f64s(y, sum, simd.sub_f64s(simd.splat_f64s(tail[0]), before));
    let beyond = simd.mul_f64s(density, simd.mul_f64s(w, f));
    (density, simd.select_f64s(simd.less_than_f64s(z, zero), simd.sub_f64s(one, beyond), beyond))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_vector_kernel_agrees_with_the_plain_functions() {
        for first in [-30.0f64, -3.0, 0.0, 2.0, 9.0, 50.0] {
            let (least, margins): (_, Vec<f64>) =
                (first.max(0.0), (0..403).map(|k| first + 0.1 * f64::from(k)).collect());
            let (mut densities, mut losses) = (margins.clone(), margins.clone());
            scaled_losses(least, &mut densities, &mut losses);
            for ((z, density), loss) in margins.iter().zip(densities).zip(losses) {
                let plain = (log_cdf(-z) + least * least / 2.0).exp();
                assert!((loss - plain).abs() < 1e-10 * plain + 1e-15, "{z}: {loss} {plain}");
                assert!((density - plain * density_over_cdf(-z)).abs() < 1e-10 * density + 1e-15, "{z}");
            }
        }
    }
}
