//! The loss and the SVM against reference values, ERM against its optimality conditions, and the estimator as a whole.

mod erm;
mod estimator;
#[path = "../../../../tests/reference/read.rs"]
mod read;
mod reference;

use fitting::{Seed, normal};
use paths::Paths;

/// Noisy cases of eight points. Each class has its own line in each channel, whatever the seed.
fn cases(labels: &[usize], channels: usize, spread: f64, seed: u64) -> Paths<'static> {
    let (mut rng, mut values) = (Seed(seed).rng(), Vec::new());
    for &label in labels {
        let mut shape = Seed(label as u64).child(1).rng();
        for _ in 0..channels {
            let (level, slope) = (normal(&mut shape), normal(&mut shape));
            values.extend((0..8).map(|point| level + slope * f64::from(point) / 4.0 + spread * normal(&mut rng)));
        }
    }
    Paths::regular(values, channels, 8).unwrap()
}

fn cycle(cases: usize, classes: usize) -> Vec<usize> {
    (0..cases).map(|case| case % classes).collect()
}
