//! Tests of the `paths` crate.

mod collections;
mod injectivity;
mod properties;
mod reference;
mod scaling;
mod windows;

use paths::{Paths, PathsBuilder};
use proptest::test_runner::{Config, RngSeed};

/// One case of one channel.
fn curve(times: &[f64], values: &[f64]) -> Paths<'static> {
    let mut builder = PathsBuilder::new(1);
    builder.push_stamped(&[(times, values)]).unwrap();
    builder.finish()
}

/// Stamps from 0 with these steps between them.
fn stamps(steps: &[f64]) -> Vec<f64> {
    (0..=steps.len()).map(|count| steps[..count].iter().sum::<f64>() + 0.0).collect()
}

#[track_caller]
fn assert_within(found: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(found.len(), expected.len());
    for (index, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert!((found - expected).abs() <= tolerance, "entry {index}: {found} for {expected}, past {tolerance:e}");
    }
}

/// The tolerance is relative to the largest expected entry.
#[track_caller]
fn assert_close(found: &[f64], expected: &[f64], tolerance: f64) {
    assert_within(found, expected, tolerance * expected.iter().fold(0.0, |most, entry| entry.abs().max(most)));
}

fn config() -> Config {
    Config { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
