//! The first fit of a readout, which weighs the sets of features. It takes all of a few cases, or a sample of many.

use super::cases::Cases;
use super::dual::Dual;
use super::grams::Grams;
use super::panels::SIDE;
use super::weighing::Weighing;
use super::{FeatureSet, Solution, Standardiser};
use crate::{Error, Goal, Supervision};

/// A pilot has half the cases, within these limits. Each set needs its own Gram matrix there.
const FEWEST_LABELS: usize = 256;
const FEWEST_VALUES: usize = 512;
const MOST_CASES: usize = 1024;
/// Fewer other cases than this are not worth a second fit.
const FEWEST_OTHERS: usize = 48;

/// Features that are ready for any goal.
pub struct Pilot<'a> {
    cases: Cases<'a>,
    grams: Grams,
}

/// A [`Pilot`] with the gains that suit one goal.
pub struct Weighed<'a> {
    pilot: &'a Pilot<'a>,
    supervision: &'a Supervision,
    weighing: Weighing<'a>,
    /// That of each set.
    gains: Vec<f64>,
}

impl<'a> Pilot<'a> {
    /// How many of so many `cases` a pilot for this `goal` should have.
    pub fn size(goal: &Goal, cases: usize) -> usize {
        let fewest = if goal.classifies() { FEWEST_LABELS } else { FEWEST_VALUES };
        let size = (cases / 2).next_multiple_of(SIDE).clamp(fewest, MOST_CASES);
        if size + FEWEST_OTHERS <= cases { size } else { cases }
    }

    /// About the most bytes that a pilot on so many `cases` needs, with its features.
    pub fn bytes(cases: usize, sets: &[FeatureSet], outputs: usize) -> usize {
        Cases::bytes(cases, sets, outputs) + (3 * sets.len() + 16) * (cases + SIDE) * (cases + SIDE)
    }

    /// Leaves the `features` standardised, and rounded to sixteenths. `sets` cover the columns in order. The cases
    /// should come in random order.
    pub fn new(features: &'a mut [f32], sets: &'a [FeatureSet]) -> Result<Self, Error> {
        let width = sets.last().map_or(0, |set| set.columns.end);
        let count = features.len().checked_div(width).unwrap_or(0).max(1);
        Error::check_count("feature values", count * width.max(1), features.len())?;
        let standardiser = Standardiser::fit(features, sets);
        let cases = Cases::new(features, sets, standardiser, 0);
        Ok(Self { grams: Grams::new(&cases.bytes, sets.len(), count), cases })
    }

    /// Chooses the gain of each set.
    pub fn weigh(&'a self, supervision: &'a Supervision) -> Result<Weighed<'a>, Error> {
        self.cases.check(supervision)?;
        let weighing = Weighing::new(&self.grams, self.cases.sets, supervision)?;
        let gains = weighing.gains(&Vec::from_iter(0..self.grams.cases()))?;
        Ok(Weighed { pilot: self, supervision, weighing, gains })
    }

    /// Weighs the sets, and solves on all features.
    pub fn solve(&self, supervision: &Supervision) -> Result<Solution, Error> {
        self.weigh(supervision)?.solve(&vec![true; self.cases.width()])
    }
}

impl Weighed<'_> {
    /// The gain of each feature. They add up to about 1.
    pub fn gains(&self) -> Vec<f64> {
        let sets = self.pilot.cases.sets.iter().zip(&self.gains);
        sets.flat_map(|(set, &gain)| std::iter::repeat_n(gain, set.columns.len())).collect()
    }

    /// Chooses the penalty, and solves on the features that `is_used` marks. They share out the gain of the others in
    /// their set.
    ///
    /// The marks may follow the gains, which have seen the goal. So where the held-out outputs choose their gains
    /// again, they come from all features.
    pub fn solve(&self, is_used: &[bool]) -> Result<Solution, Error> {
        let Self { pilot: Pilot { cases, grams }, supervision, weighing, .. } = self;
        Error::check_count("marks on features", cases.width(), is_used.len())?;
        let mut gains = Vec::with_capacity(is_used.len());
        for (set, gain) in cases.sets.iter().zip(&self.gains) {
            let marks = &is_used[set.columns.clone()];
            let raised = gain * (marks.len() as f64 / marks.iter().filter(|&&is_used| is_used).count() as f64);
            gains.extend(marks.iter().map(|&is_used| if is_used { raised } else { 0.0 }));
        }
        let gram =
            if is_used.contains(&false) { cases.gram(&gains) } else { grams.combine(&self.gains, grams.cases()) };
        let mut solution = cases.solve(&gram, gains, weighing.power, supervision)?;
        if weighing.uses_goal {
            let (flattered, penalty) = (solution.held_out.clone(), solution.penalty);
            weighing.hold_out(&mut solution.held_out, |gains| {
                Dual::solve(grams.combine(gains, grams.cases()), penalty, supervision)?.held_out(supervision)
            })?;
            solution.flattery = Some(flattered - &solution.held_out);
        }
        Ok(solution)
    }
}
