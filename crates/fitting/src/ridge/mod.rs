//! The ridge readout on many single-precision features, stored as one row a case.
//!
//! It minimises Σᵢ wᵢ |yᵢ − b − Σⱼ zᵢⱼ cⱼ|² + λ Σⱼ |cⱼ|² / gⱼ over standardised features z. The penalty λ has the least
//! leave-one-out error, in closed form, and the gains g are shared within each [`Group`] of features.
//! [`fit`] solves in cases; [`Design`] and [`Sums`] solve in features, a block of cases at a time.

mod cases;
mod dual;
mod evidence;
mod features;
mod gram;
mod penalty;
mod readout;
mod standard;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub use cases::{fit, fit_bytes};
use faer::Mat;
pub use features::{Design, Sums, reduce};
pub use readout::Readout;
pub use standard::Standardiser;

use crate::Error;

/// Features of one kind.
#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    /// Their columns.
    pub columns: Range<usize>,
    /// Their share of the Gram matrix before the targets are seen, relative to the other groups.
    pub weight: f64,
}

/// What a readout is fitted to.
#[derive(Clone, Debug, PartialEq)]
pub struct Targets {
    /// A row a case.
    pub values: Mat<f64>,
    /// Each case's weight in the loss. They are positive, with a mean near 1.
    pub weights: Vec<f64>,
    /// The weight of each case's leave-one-out error in the choice of penalty. It should be 0 for a case that cannot
    /// be predicted from the others, such as the only one of its class.
    pub votes: Vec<f64>,
}

impl Targets {
    /// The number of cases, if `rows` has `width` features for each of them.
    fn cases(&self, rows: &[f32], width: usize) -> Result<usize, Error> {
        let cases = self.values.nrows();
        Error::check_count("feature values", cases.max(1) * width, rows.len())?;
        Error::check_count("case weights", cases, self.weights.len())?;
        Error::check_count("votes", cases, self.votes.len())?;
        Ok(cases)
    }

    fn first(&self, cases: usize) -> Self {
        let values = self.values.subrows(0, cases).to_owned();
        Self { values, weights: self.weights[..cases].to_vec(), votes: self.votes[..cases].to_vec() }
    }

    /// The squared error of `outputs`, weighted by the votes.
    fn error(&self, outputs: &Mat<f64>) -> f64 {
        let errors =
            |at| outputs.col_as_slice(at).iter().zip(self.values.col_as_slice(at)).map(|(a, b)| (a - b).powi(2));
        (0..outputs.ncols()).flat_map(|at| errors(at).zip(&self.votes)).map(|(error, vote)| vote * error).sum()
    }
}

/// A fitted readout, and how it was chosen.
#[derive(Clone, Debug)]
pub struct Solution {
    /// The readout.
    pub readout: Readout,
    /// λ, on the scale where a typical case has |z|² = 1 after the gains.
    pub penalty: f64,
    /// The gain of each feature.
    pub gains: Vec<f64>,
    /// For each given case, the outputs of the ridge solution without that case.
    pub held_out: Mat<f64>,
}
