//! Gauss–Legendre quadrature.

use std::f64::consts::PI;

/// The ascending (node, weight) pairs that integrate polynomials of degree below 2 · `count` over [`from`, `to`].
///
/// The nodes are the roots of the Legendre polynomial, found by Newton's method. O(`count`²).
pub fn gauss_legendre(count: usize, from: f64, to: f64) -> Vec<(f64, f64)> {
    let (degree, half) = (count as f64, (to - from) / 2.0);
    let value_and_slope = |u: f64| {
        let (below, value) = legendre_values(u).take(count + 1).fold((0.0, 0.0), |(_, last), next| (last, next));
        (value, degree * (below - u * value) / ((1.0 - u) * (1.0 + u)))
    };
    let pair = |index: usize| {
        let mut root = -(PI * (index as f64 + 0.75) / (degree + 0.5)).cos();
        // The guess is within 0.011 of the root, and each step squares the error.
        for _ in 0..5 {
            let (value, slope) = value_and_slope(root);
            root -= value / slope;
        }
        let slope = value_and_slope(root).1;
        (from + half * (1.0 + root), 2.0 * half / ((1.0 - root) * (1.0 + root) * slope * slope))
    };
    (0..count).map(pair).collect()
}

/// P₀(u), P₁(u), …, by Bonnet's recurrence.
pub(crate) fn legendre_values(u: f64) -> impl Iterator<Item = f64> {
    let next = move |&(k, below, value): &(f64, f64, f64)| {
        Some((k + 1.0, value, ((2.0 * k + 1.0) * u * value - k * below) / (k + 1.0)))
    };
    std::iter::successors(Some((0.0, 0.0, 1.0)), next).map(|(_, _, value)| value)
}
