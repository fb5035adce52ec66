//! Tests of the `fmlp` crate.

mod estimators;
mod network;
mod spaces;

use fitting::{Seed, normal};
use fmlp::Space;
use paths::{Paths, PathsBuilder};

const SPACES: [Space; 7] = [
    Space::Legendre,
    Space::Fourier,
    Space::Haar,
    Space::Spline { degree: 0 },
    Space::Spline { degree: 1 },
    Space::Spline { degree: 3 },
    Space::Spline { degree: 5 },
];

/// One case of one channel.
fn curve(times: &[f64], values: &[f64]) -> Paths<'static> {
    let mut builder = PathsBuilder::new(1);
    builder.push_stamped(&[(times, values)]).unwrap();
    builder.finish()
}

/// Random curves a + b cos 3s + c sin 7s at 30 points, and their (a, b, c).
fn waves(cases: usize, seed: u64) -> (Paths<'static>, Vec<[f64; 3]>) {
    let mut rng = Seed(seed).rng();
    let drawn: Vec<[f64; 3]> = (0..cases).map(|_| std::array::from_fn(|_| normal(&mut rng))).collect();
    let sample = |&[a, b, c]: &[f64; 3]| {
        (0..30).map(|point| f64::from(point) / 29.0).map(move |s| a + b * (3.0 * s).cos() + c * (7.0 * s).sin())
    };
    (Paths::regular(drawn.iter().flat_map(sample).collect::<Vec<_>>(), 1, 30).unwrap(), drawn)
}

/// ∫ f over the span of the `breaks`, between which it is smooth.
fn integral(mut breaks: Vec<f64>, function: impl Fn(f64) -> f64) -> f64 {
    breaks.sort_by(f64::total_cmp);
    let nodes = breaks.windows(2).flat_map(|ends| paths::gauss_legendre(24, ends[0], ends[1]));
    nodes.map(|(node, weight)| weight * function(node)).sum()
}

/// Points of [0, `horizon`] that include the cell edges of this basis.
fn edges(basis: &fmlp::Basis, horizon: f64) -> Vec<f64> {
    let cells = match basis.space() {
        Space::Spline { degree } => basis.dimension() - degree,
        _ => basis.dimension().next_power_of_two(),
    };
    (0..=cells).map(|edge| horizon * edge as f64 / cells as f64).collect()
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} for {expected}, past {tolerance:e}");
}
