//! Ridge solved in cases: O(cases² · features + cases³).

use faer::linalg::matmul::matmul;
use faer::{Accum, Mat, MatMut, MatRef, Par};
use rayon::prelude::*;

use super::bytes::Bytes;
use super::dual::Dual;
use super::grams::Grams;
use super::panels::{Lower, SIDE};
use super::weighing::Weighing;
use super::{FeatureSet, Readout, Solution, Standardiser, penalty};
use crate::{Error, Supervision};

/// The sets are weighed on half the cases, within these limits. Each set needs its own Gram matrix there.
const WEIGHED: [usize; 2] = [512, 1024];
/// With more cases than this, the few gains have too little hold on each to flatter its held-out outputs.
const FLATTERED: usize = 1024;

/// Fits the goal on all `features`, as a [`Problem`] does.
pub fn fit(features: &mut [f32], sets: &[FeatureSet], supervision: &Supervision) -> Result<Solution, Error> {
    let problem = Problem::new(features, sets)?;
    problem.weigh(supervision)?.solve(&vec![true; problem.width])
}

/// About the most bytes that [`fit`] needs, with its features.
pub fn fit_bytes(cases: usize, sets: &[FeatureSet], outputs: usize) -> usize {
    let (width, weighed) = (sets.last().map_or(0, |set| set.columns.end), cases.min(WEIGHED[1]) + SIDE);
    let (weighing, systems) = ((3 * sets.len() + 16) * weighed * weighed, 18 * cases * cases);
    width * (6 * cases + 4 * outputs + 48) + weighing + systems + 80 * cases * outputs
}

/// Features that are ready for any goal.
pub struct Problem<'a> {
    /// Standardised and rounded.
    rows: &'a [f32],
    width: usize,
    sets: &'a [FeatureSet],
    standardiser: Standardiser,
    bytes: Bytes,
    /// Those of the first cases, on which the sets are weighed.
    grams: Grams,
    /// The cases that these are a sample of.
    all_cases: usize,
}

/// A [`Problem`] with the gains that suit one goal.
pub struct Weighed<'a> {
    problem: &'a Problem<'a>,
    supervision: &'a Supervision,
    weighing: Weighing<'a>,
    /// That of each set.
    gains: Vec<f64>,
}

impl<'a> Problem<'a> {
    /// Leaves the `features` standardised, and rounded to sixteenths. `sets` cover the columns in order.
    /// More than 512 cases should come in random order.
    pub fn new(features: &'a mut [f32], sets: &'a [FeatureSet]) -> Result<Self, Error> {
        Self::of_sample(features, sets, 0)
    }

    /// As [`Self::new`], for gains that are to serve so many cases in all.
    pub fn of_sample(features: &'a mut [f32], sets: &'a [FeatureSet], all_cases: usize) -> Result<Self, Error> {
        let width = sets.last().map_or(0, |set| set.columns.end);
        let cases = features.len().checked_div(width).unwrap_or(0).max(1);
        Error::check_count("feature values", cases * width.max(1), features.len())?;
        let (standardiser, all_cases) = (Standardiser::fit(features, sets), all_cases.max(cases));
        let bytes = Bytes::of_cases(features, sets, &standardiser);
        let weighed = (all_cases / 2).next_multiple_of(SIDE).clamp(WEIGHED[0], WEIGHED[1]).min(cases);
        let grams = Grams::new(&bytes, sets.len(), weighed);
        Ok(Self { rows: features, width, sets, standardiser, bytes, grams, all_cases })
    }

    /// Chooses the gain of each set.
    pub fn weigh(&'a self, supervision: &'a Supervision) -> Result<Weighed<'a>, Error> {
        supervision.cases_in(self.rows, self.width)?;
        let weighing = Weighing::new(&self.grams, self.sets, supervision.first(self.grams.cases()))?;
        let gains = weighing.gains(&Vec::from_iter(0..self.grams.cases()))?;
        Ok(Weighed { problem: self, supervision, weighing, gains })
    }

    fn cases(&self) -> usize {
        self.rows.len() / self.width
    }

    /// The Gram matrix of all cases and features, under the `gains` of the sets.
    fn gram(&self, gains: &[f64]) -> Lower {
        if self.cases() == self.grams.cases() {
            self.grams.combine(gains, self.cases())
        } else {
            self.bytes.gram(self.cases(), gains.iter().copied().enumerate())
        }
    }

    /// g Zᵀα, as a row for each output, from the gain g of each feature.
    fn coefficients(&self, gains: &[f64], multipliers: &Mat<f64>) -> Vec<f32> {
        let (cases, outputs) = multipliers.shape();
        let features = MatRef::from_row_major_slice(self.rows, cases, self.width);
        let multipliers = Mat::from_fn(cases, outputs, |case, output| multipliers[(case, output)] as f32);
        let mut coefficients = vec![0.0; self.width * outputs];
        let (mut rest, mut parts) =
            (MatMut::from_column_major_slice_mut(&mut coefficients, self.width, outputs), Vec::new());
        for run in gains.chunk_by(|a, b| a == b) {
            let (columns, part) =
                (features.subcols(self.width - rest.nrows(), run.len()), rest.split_at_row_mut(run.len()));
            parts.extend((run[0] > 0.0).then_some((part.0, columns, run[0] as f32)));
            rest = part.1;
        }
        parts.into_par_iter().for_each(|(part, features, gain)| {
            matmul(part, Accum::Replace, features.transpose(), multipliers.as_ref(), gain, Par::Seq);
        });
        coefficients
    }

    /// The gain of each feature, from that of each set.
    fn of_features(&self, gains: &[f64]) -> Vec<f64> {
        self.sets.iter().zip(gains).flat_map(|(set, &gain)| std::iter::repeat_n(gain, set.columns.len())).collect()
    }
}

impl Weighed<'_> {
    /// The gain of each feature. They add up to about 1.
    pub fn gains(&self) -> Vec<f64> {
        self.problem.of_features(&self.gains)
    }

    /// Chooses the penalty, and solves on the features that `is_used` marks. They share out the gain of the others in
    /// their set.
    ///
    /// The marks may follow the gains, which have seen the goal. So where the held-out outputs choose their gains
    /// again, they come from all features.
    pub fn solve(&self, is_used: &[bool]) -> Result<Solution, Error> {
        let Self { problem, supervision, ref weighing, .. } = *self;
        Error::check_count("marks on features", problem.width, is_used.len())?;
        let marks = Vec::from_iter(problem.sets.iter().map(|set| &is_used[set.columns.clone()]));
        let raised = |(marks, gain): (&&[bool], &f64)| {
            gain * (marks.len() as f64 / marks.iter().filter(|&&is_used| is_used).count().max(1) as f64)
        };
        let gains = Vec::from_iter(marks.iter().zip(&self.gains).map(raised));
        let gram = if is_used.contains(&false) {
            problem.bytes.select(&marks).gram(problem.cases(), gains.iter().copied().enumerate())
        } else {
            problem.gram(&gains)
        };
        let solve = |penalty| {
            let dual = Dual::solve(gram.clone(), penalty, supervision)?;
            let held_out = dual.held_out(supervision)?;
            Ok((supervision.validation_error(&held_out), (dual.multipliers, dual.intercepts, held_out)))
        };
        let (power, (multipliers, intercepts, mut held_out)) = penalty::search(weighing.power - 1, solve)?;
        let penalty = penalty::penalty(power);
        if weighing.uses_goal && problem.all_cases <= FLATTERED {
            let under = |gains: &[f64]| Dual::solve(problem.gram(gains), penalty, supervision)?.held_out(supervision);
            weighing.hold_out(&mut held_out, under)?;
        }

        let mut gains = problem.of_features(&gains);
        gains.iter_mut().zip(is_used).for_each(|(gain, &is_used)| *gain = if is_used { *gain } else { 0.0 });
        let coefficients = problem.coefficients(&gains, &multipliers);
        let readout = Readout { standardiser: problem.standardiser.clone(), coefficients, intercepts };
        Ok(Solution { readout, penalty, gains, held_out })
    }
}
