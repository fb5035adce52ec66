//! The choice of a gain for each set of features, and held-out outputs that this choice does not flatter.

use faer::Mat;
use rayon::prelude::*;

use super::dual::Dual;
use super::grams::Grams;
use super::standard::FeatureSet;
use super::{evidence, penalty};
use crate::metrics::mean;
use crate::{Error, Seed, Supervision};

/// The cases that choose the penalty at which the sets are weighed.
const FEW: usize = 256;

/// With at most this many blocks, the gains for held-out cases come from three quarters of them, and else from half.
const FEW_BLOCKS: usize = 128;
/// By how many standard errors gains from dependent cases must lower the held-out error to replace the prior ones.
const CLEARLY: f64 = 2.0;
/// Fewer blocks than this give no standard error to go by.
const ENOUGH_BLOCKS: usize = 10;

pub(super) struct Weighing<'a> {
    grams: &'a Grams,
    /// That of the best penalty under the prior gains.
    pub(super) power: i32,
    /// If not, the gains keep their prior values.
    pub(super) uses_goal: bool,
    supervision: &'a Supervision,
    prior: Vec<f64>,
}

impl<'a> Weighing<'a> {
    pub(super) fn new(grams: &'a Grams, sets: &[FeatureSet], supervision: &'a Supervision) -> Result<Self, Error> {
        let cases = grams.cases();
        let (prior, few) = (grams.prior(sets), supervision.first(cases.min(FEW)));
        let corner = grams.combine(&prior, cases.min(FEW));
        let error = |penalty| Ok(few.validation_error(&Dual::solve(corner.clone(), penalty, &few)?.held_out(&few)?));
        let (uses_goal, is_dependent) = (supervision.can_hold_out(), 4 * supervision.blocks.count() < 3 * cases);
        let power = match is_dependent {
            true => penalty::scan(error),
            false => penalty::search(penalty::START, |penalty| Ok((error(penalty)?, ())))?.0,
        };
        let mut weighing = Self { grams, power, uses_goal, supervision, prior };
        weighing.uses_goal = uses_goal && (!is_dependent || weighing.beats_prior()?);
        Ok(weighing)
    }

    /// The gains that the given cases speak for. The evidence takes cases for independent, so it gets one of each block.
    pub(super) fn gains(&self, cases: &[usize]) -> Result<Vec<f64>, Error> {
        let (blocks, mut taken) = (self.supervision.blocks.of_cases(), vec![false; self.supervision.blocks.count()]);
        let mut cases = cases.to_vec();
        cases.retain(|&case| !std::mem::replace(&mut taken[blocks[case]], true));
        if !self.uses_goal || cases.len() < 2 {
            return Ok(self.prior.clone());
        }
        let selected = (cases.len() < blocks.len()).then(|| self.grams.select(&cases));
        let (grams, penalty) = (selected.as_ref().unwrap_or(self.grams), penalty::penalty(self.power));
        evidence::weigh(grams, self.prior.clone(), penalty, &self.supervision.select(&cases))
    }

    /// Replaces each weighed case's `held_out` outputs by those `under` gains that were chosen without its block too.
    /// The gains of all cases would flatter them: twenty random labels would seem to be 65% right.
    pub(super) fn hold_out(
        &self,
        held_out: &mut Mat<f64>,
        under: impl Fn(&[f64]) -> Result<Mat<f64>, Error> + Sync,
    ) -> Result<(), Error> {
        let Supervision { goal, blocks, .. } = self.supervision;
        let folds = blocks.folds(&goal.strata(), if blocks.count() <= FEW_BLOCKS { 4 } else { 2 }, Seed(0));
        let parts = folds.par_iter().with_max_len(1).map(|fold| under(&self.gains(&fold.train)?));
        for (fold, part) in folds.iter().zip(parts.collect::<Vec<_>>()) {
            let part = part?;
            fold.test.iter().for_each(|&case| held_out.row_mut(case).copy_from(part.row(case)));
        }
        Ok(())
    }

    fn held_out_under(&self, gains: &[f64]) -> Result<Mat<f64>, Error> {
        let gram = self.grams.combine(gains, self.grams.cases());
        Dual::solve(gram, penalty::penalty(self.power), self.supervision)?.held_out(self.supervision)
    }

    /// Whether gains that were chosen without a block lower its error, by more than luck would over so many blocks.
    fn beats_prior(&self) -> Result<bool, Error> {
        let Supervision { goal, validation_weights, blocks, .. } = self.supervision;
        if blocks.count() < ENOUGH_BLOCKS {
            return Ok(false);
        }
        let before = self.held_out_under(&self.prior)?;
        let mut after = before.clone();
        self.hold_out(&mut after, |gains| self.held_out_under(gains))?;
        let mut savings = vec![0.0; blocks.count()];
        for (case, &block) in blocks.of_cases().iter().enumerate() {
            let error = |outputs: &Mat<f64>| goal.squared_error(case, outputs.row(case).iter().copied());
            savings[block] += validation_weights[case] * (error(&before) - error(&after));
        }
        let saving = mean(savings.iter().copied());
        let variance = mean(savings.iter().map(|own| (own - saving).powi(2))) / (savings.len() - 1) as f64;
        Ok(saving > CLEARLY * variance.sqrt())
    }
}
