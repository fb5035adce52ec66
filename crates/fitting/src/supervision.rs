//! What a fit learns from: a goal, a weight for each case, and the blocks in which cases are held out.

use faer::Mat;

use crate::folds::Fold;
use crate::{Aim, Blocks, Error, Goal, Seed};

/// All that is known of the training cases but their paths.
#[derive(Clone, Debug, PartialEq)]
pub struct Supervision {
    /// What the outputs should be.
    pub goal: Goal,
    /// Each case's weight in the loss. They are positive, with a mean near 1.
    pub weights: Vec<f64>,
    /// The weight of each case's held-out error in the fit's choices. It is 0 for a case that cannot be predicted from
    /// the other blocks, as when its class is in no other.
    pub validation_weights: Vec<f64>,
    /// Which cases are held out together.
    pub blocks: Blocks,
}

impl Supervision {
    /// Without `weights` every case counts the same, and without `blocks` the cases are independent.
    pub fn new(goal: Goal, weights: Option<&[f64]>, blocks: Option<Blocks>) -> Result<Self, Error> {
        let mut weights = crate::case_weights(weights, goal.cases())?;
        let largest = weights.iter().copied().fold(0.0, f64::max);
        weights.iter_mut().for_each(|weight| *weight = (*weight / largest).max(1e-12));
        let mean = weights.iter().sum::<f64>() / weights.len() as f64;
        weights.iter_mut().for_each(|weight| *weight /= mean);
        let blocks = blocks.unwrap_or_else(|| Blocks::independent(goal.cases()));
        Error::check_count("cases in blocks", goal.cases(), blocks.of_cases().len())?;
        let validation_weights = testable(&goal, &blocks).into_iter().zip(&weights);
        let validation_weights =
            validation_weights.map(|(testable, &weight)| if testable { weight } else { 0.0 }).collect();
        Ok(Self { goal, weights, validation_weights, blocks })
    }

    /// Whether any case can be predicted from the other blocks.
    pub fn can_hold_out(&self) -> bool {
        self.validation_weights.iter().any(|&weight| weight > 0.0)
    }

    /// The part for the given cases.
    pub fn select(&self, cases: &[usize]) -> Self {
        let pick = |list: &[f64]| cases.iter().map(|&case| list[case]).collect();
        let (weights, validation_weights) = (pick(&self.weights), pick(&self.validation_weights));
        Self { goal: self.goal.select(cases), weights, validation_weights, blocks: self.blocks.select(cases) }
    }

    /// The part for a sample of `cases`, whose held-out errors each count for as many cases as `counts` says. Those
    /// past the end of `counts` are only trained on.
    pub fn of_sample(&self, cases: &[usize], counts: &[f64]) -> Self {
        let mut sample = self.select(cases);
        let counts = counts.iter().chain(std::iter::repeat(&0.0));
        sample.validation_weights.iter_mut().zip(counts).for_each(|(weight, count)| *weight *= count);
        sample
    }

    /// The supervision of one of its goal's aims alone, on the cases of [`Aim::known`].
    pub fn of_aim(&self, aim: &Aim) -> Self {
        let known = aim.known();
        let (goal, blocks) = (aim.goal.select(&known), self.blocks.select(&known));
        let times_own = |weights: &[f64]| Vec::from_iter(known.iter().map(|&case| weights[case] * aim.weights[case]));
        let mut validation_weights = times_own(&self.validation_weights);
        validation_weights.iter_mut().zip(testable(&goal, &blocks)).for_each(|(weight, is)| *weight *= f64::from(is));
        Self { goal, weights: times_own(&self.weights), validation_weights, blocks }
    }

    /// At most `count` folds of whole blocks, each with some case of every class to train on.
    ///
    /// A fold that would lack a class trains on its cases too. It then tests only those of them that have no validation
    /// weight anyway.
    pub fn folds(&self, count: usize, seed: Seed) -> Vec<Fold> {
        let strata = self.goal.strata();
        let mut folds = self.blocks.folds(&strata, count, seed);
        for Fold { train, test } in &mut folds {
            let mut present = vec![false; self.goal.outputs()];
            train.iter().for_each(|&case| present[strata[case]] = true);
            train.extend((0..strata.len()).filter(|&case| !present[strata[case]]));
            test.retain(|&case| present[strata[case]] || self.validation_weights[case] == 0.0);
        }
        if folds.iter().all(|fold| fold.test.is_empty()) {
            let all: Vec<usize> = (0..strata.len()).collect();
            return vec![Fold { train: all.clone(), test: all }];
        }
        folds.retain(|fold| !fold.test.is_empty());
        folds
    }

    /// The part for the first so many cases.
    pub fn first(&self, cases: usize) -> Self {
        self.select(&Vec::from_iter(0..cases))
    }

    /// The squared error of held-out `outputs`, under the validation weights.
    pub(crate) fn validation_error(&self, outputs: &Mat<f64>) -> f64 {
        let of_output = |output: usize| {
            let cases = outputs.col_as_slice(output).iter().zip(&self.validation_weights).enumerate();
            cases.map(move |(case, (value, weight))| weight * (value - self.goal.value(case, output)).powi(2))
        };
        (0..outputs.ncols()).flat_map(of_output).sum()
    }

    /// The number of cases, if `rows` has `width` features for each of them.
    pub(crate) fn cases_in(&self, rows: &[f32], width: usize) -> Result<usize, Error> {
        Error::check_count("feature values", self.goal.cases().max(1) * width, rows.len())?;
        Ok(self.goal.cases())
    }
}

/// Whether each case can be predicted from the other blocks. That takes two classes that each recur.
pub fn testable(goal: &Goal, blocks: &Blocks) -> Vec<bool> {
    match goal {
        Goal::Classes { labels, classes } => {
            let recurs = blocks.recurring_classes(labels, *classes);
            let has_rival = recurs.iter().filter(|&&recurs| recurs).count() > 1;
            labels.iter().map(|&label| has_rival && recurs[label]).collect()
        }
        Goal::Values(values) => vec![blocks.count() > 1; values.nrows()],
        Goal::Several(aims) => {
            let mut in_any = vec![false; goal.cases()];
            for aim in aims {
                let known = aim.known();
                let in_this = testable(&aim.goal.select(&known), &blocks.select(&known));
                known.into_iter().zip(in_this).for_each(|(case, is_testable)| in_any[case] |= is_testable);
            }
            in_any
        }
    }
}
