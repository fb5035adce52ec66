//! Ridge solved in cases: O(cases² · features + cases³).

use faer::linalg::matmul::matmul;
use faer::{Accum, Mat, MatMut, MatRef, Par};
use rayon::prelude::*;

use super::bytes::Bytes;
use super::dual::Dual;
use super::panels::Lower;
use super::{FeatureSet, Readout, Solution, Standardiser, penalty};
use crate::{Error, Supervision};

/// The features of some cases, standardised and rounded to sixteenths.
pub struct Cases<'a> {
    rows: &'a [f32],
    pub(super) sets: &'a [FeatureSet],
    standardiser: Standardiser,
    pub(super) bytes: Bytes,
}

impl<'a> Cases<'a> {
    /// Standardises and rounds the `features` in place, but for those of the first so many cases, which are `ready`.
    /// `sets` cover the columns in order.
    pub fn new(features: &'a mut [f32], sets: &'a [FeatureSet], standardiser: Standardiser, ready: usize) -> Self {
        let bytes = Bytes::of_cases(features, sets, &standardiser, ready);
        Self { rows: features, sets, standardiser, bytes }
    }

    /// About the most bytes that a solution on so many `cases` needs, with its features.
    pub fn bytes(cases: usize, sets: &[FeatureSet], outputs: usize) -> usize {
        let width = sets.last().map_or(0, |set| set.columns.end);
        width * (6 * cases + 4 * outputs + 48) + 18 * cases * cases + 80 * cases * outputs
    }

    /// Solves under the gains of a `pilot`, which was fitted on the first of these cases.
    pub fn solve_after(&self, pilot: &Solution, supervision: &Supervision) -> Result<Solution, Error> {
        self.check(supervision)?;
        let gram = self.gram(&pilot.gains);
        let mut solution = self.solve(&gram, pilot.gains.clone(), penalty::power(pilot.penalty), supervision)?;
        if let Some(flattery) = &pilot.flattery {
            let mut of_pilot = solution.held_out.subrows_mut(0, flattery.nrows());
            of_pilot -= flattery;
        }
        Ok(solution)
    }

    pub(super) fn count(&self) -> usize {
        self.rows.len() / self.width()
    }

    pub(super) fn width(&self) -> usize {
        self.standardiser.centres.len()
    }

    pub(super) fn check(&self, supervision: &Supervision) -> Result<(), Error> {
        supervision.cases_in(self.rows, self.width()).map(drop)
    }

    /// The Gram matrix under the `gains` of the features. Within a set they are equal, or 0.
    pub(super) fn gram(&self, gains: &[f64]) -> Lower {
        let of_set = |set: &FeatureSet| gains[set.columns.clone()].iter().copied().fold(0.0, f64::max);
        let of_sets = self.sets.iter().map(of_set).enumerate();
        if gains.iter().all(|&gain| gain > 0.0) {
            return self.bytes.gram(self.count(), of_sets);
        }
        let is_used = Vec::from_iter(gains.iter().map(|&gain| gain > 0.0));
        let marks = Vec::from_iter(self.sets.iter().map(|set| &is_used[set.columns.clone()]));
        self.bytes.select(&marks).gram(self.count(), of_sets)
    }

    /// Searches for the penalty from this `power` down or up, and solves. `gram` is that of the `gains`.
    pub(super) fn solve(
        &self,
        gram: &Lower,
        gains: Vec<f64>,
        power: i32,
        supervision: &Supervision,
    ) -> Result<Solution, Error> {
        let solve = |penalty| {
            let dual = Dual::solve(gram.clone(), penalty, supervision)?;
            let held_out = dual.held_out(supervision)?;
            Ok((supervision.validation_error(&held_out), (dual.multipliers, dual.intercepts, held_out)))
        };
        let (power, (multipliers, intercepts, held_out)) = penalty::search(power - 1, solve)?;
        let coefficients = self.coefficients(&gains, &multipliers);
        let readout = Readout { standardiser: self.standardiser.clone(), coefficients, intercepts };
        Ok(Solution { readout, penalty: penalty::penalty(power), gains, held_out, flattery: None })
    }

    /// g Zᵀα, as a row for each output, from the gain g of each feature.
    fn coefficients(&self, gains: &[f64], multipliers: &Mat<f64>) -> Vec<f32> {
        let ((cases, outputs), width) = (multipliers.shape(), self.width());
        let features = MatRef::from_row_major_slice(self.rows, cases, width);
        let multipliers = Mat::from_fn(cases, outputs, |case, output| multipliers[(case, output)] as f32);
        let mut coefficients = vec![0.0; width * outputs];
        let (mut rest, mut parts) =
            (MatMut::from_column_major_slice_mut(&mut coefficients, width, outputs), Vec::new());
        for run in gains.chunk_by(|a, b| a == b) {
            let (columns, part) = (features.subcols(width - rest.nrows(), run.len()), rest.split_at_row_mut(run.len()));
            parts.extend((run[0] > 0.0).then_some((part.0, columns, run[0] as f32)));
            rest = part.1;
        }
        parts.into_par_iter().for_each(|(part, features, gain)| {
            matmul(part, Accum::Replace, features.transpose(), multipliers.as_ref(), gain, Par::Seq);
        });
        coefficients
    }
}
