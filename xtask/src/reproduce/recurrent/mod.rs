//! The experiments of *Path classification by stochastic linear recurrent neural networks*.

mod certificates;
mod geometry;
mod learning;
mod numerics;

use std::f64::consts::TAU;

use anyhow::Result;
pub use certificates::certificates;
use fitting::Seed;
use fitting::metrics::quantile;
pub use geometry::geometry;
pub use learning::{polynomials, vowels};
use linsde::Network;
pub use numerics::{euler, truncation};
use pathlearn_report::plot::Panel;
use paths::{Clock, Paths};
use rand::RngExt;
use rayon::prelude::*;

use super::section::{Section, figure};
use crate::paper;

/// The paper's n and 1 − δ.
const UNITS: usize = 50;
const CONFIDENCE: f64 = 0.99;

/// Runs `trial` `count` times, or twice in a quick run, each with its own seed.
fn repeat<T: Send>(section: &Section, count: u64, trial: impl Fn(Seed) -> Result<T> + Sync) -> Result<Vec<T>> {
    let seed = section.seed;
    (0..if section.quick { 2 } else { count }).into_par_iter().map(|index| trial(seed.child(index))).collect()
}

/// The network of the trigonometric task at its lowest noise scale.
fn polynomial_network(seed: Seed) -> Result<Network> {
    Ok(Network::random(UNITS, 2.0, Clock::stretched(TAU)?, seed)?)
}

/// Polynomials whose labels are tosses of a coin, as the bounds assume.
fn independent_polynomials(cases: usize, seed: Seed) -> Result<(Paths<'static>, Vec<bool>)> {
    let mut rng = seed.child(0).rng();
    let positive: Vec<bool> = (0..cases).map(|_| rng.random()).collect();
    Ok((paper::draw_polynomials(&positive, seed.child(1))?, positive))
}

/// The median of some repeats, and the range of their middle 80%.
#[derive(Clone, Copy)]
struct Spread {
    low: f64,
    median: f64,
    high: f64,
}

impl Spread {
    fn of<T>(runs: &[T], value: impl Fn(&T) -> f64) -> Self {
        let values: Vec<f64> = runs.iter().map(value).collect();
        let [low, median, high] = [0.1, 0.5, 0.9].map(|level| quantile(&values, level));
        Self { low, median, high }
    }

    fn text(self) -> String {
        format!("{} ({} to {})", figure(self.median), figure(self.low), figure(self.high))
    }

    /// Draws the medians as a line in a band.
    fn plot(panel: Panel, name: &str, points: impl Iterator<Item = (f64, Self)>) -> Panel {
        let points: Vec<_> = points.collect();
        let band = panel.band(name, points.iter().map(|(x, spread)| (*x, spread.low, spread.high)));
        band.line(name, points.iter().map(|(x, spread)| (*x, spread.median)))
    }
}

/// Some figures, in order, for a sentence.
fn listed(values: impl IntoIterator<Item = f64>) -> String {
    values.into_iter().map(figure).collect::<Vec<_>>().join(", ")
}
