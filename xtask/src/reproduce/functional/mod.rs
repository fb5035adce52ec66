//! The experiments of the functional MLP.

mod tecator;
mod theorems;

use std::f64::consts::{PI, SQRT_2};

use anyhow::Result;
use fitting::Seed;
use fitting::linalg::dot;
use paths::Paths;
use rand::RngExt;
pub use tecator::{tecator, weight_functions};
pub use theorems::{approximation, consistency};

const POINTS: usize = 121;

/// Draws from a compact set of curves: Σₖ uₖ √2 cos(πks) / (k + 1)^(3/2) for k < 32, with each uₖ uniform on [−1, 1].
fn curves(cases: usize, seed: Seed) -> Result<Paths<'static>> {
    let wave = |k: i32, s: f64| SQRT_2 * (PI * f64::from(k) * s).cos() / f64::from(k + 1).powf(1.5);
    let waves: Vec<Vec<f64>> = grid().map(|s| (0..32).map(|k| wave(k, s)).collect()).collect();
    let (mut rng, mut values) = (seed.rng(), Vec::with_capacity(cases * POINTS));
    for _ in 0..cases {
        let draws: [f64; 32] = std::array::from_fn(|_| rng.random_range(-1.0..1.0));
        values.extend(waves.iter().map(|waves| dot(waves, &draws)));
    }
    Ok(Paths::regular(values, 1, POINTS)?)
}

fn grid() -> impl Iterator<Item = f64> + Clone {
    (0..POINTS).map(|point| point as f64 / (POINTS - 1) as f64)
}

/// The mean over their span of equally spaced values, joined by straight pieces.
fn mean_of_pieces(values: &[f64]) -> f64 {
    fitting::metrics::mean(values.windows(2).map(|ends| (ends[0] + ends[1]) / 2.0))
}
