//! What a caller can choose about the default estimator.

use fitting::{Blocks, Seed};
use paths::Clock;

use crate::Basis;

/// Fits a committee of small networks on functional principal components. What is `None` is chosen from the training
/// cases.
///
/// The channels should be on comparable scales, as [`paths::Scaling`] leaves them. Targets may have any units.
#[derive(Clone, Debug, PartialEq)]
pub struct Estimator {
    /// The seed of the folds and the starting weights.
    pub seed: Seed,
    /// The cases that must be held out together. By default they are independent.
    pub blocks: Option<Blocks>,
    /// What places each case on [0, T].
    pub clock: Clock,
    /// The space in which the components are sought. By default, cubic splines about as many as a case has points.
    pub basis: Option<Basis>,
    /// How many components a network reads.
    pub components: Option<usize>,
    /// How many hidden units a network has.
    pub units: Option<usize>,
    /// λ in Σ loss + λ/2 Σ weight², for standardised inputs and targets and case weights of mean 1.
    pub penalty: Option<f64>,
    /// How many networks are trained from random starts and averaged.
    pub networks: Option<usize>,
}

impl Default for Estimator {
    fn default() -> Self {
        Self {
            seed: Seed(0),
            blocks: None,
            clock: Clock::UNIT,
            basis: None,
            components: None,
            units: None,
            penalty: None,
            networks: None,
        }
    }
}
