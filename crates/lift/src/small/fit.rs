//! The readout of a small model, with held-out outputs that its choice of features does not flatter.

use faer::{Mat, MatRef};
use fitting::ridge::{FeatureSet, Pilot, Readout, Solution, Standardiser};
use fitting::{Blocks, Goal, HeldOut, Seed, Supervision};
use pathlearn_runtime::{Bundle, RoundedBundle};
use paths::pick;

use super::budget::{self, Budget, bare_familiarity};
use super::catalogue::{self, Catalogue};
use super::choice::{Choice, evenly};
use super::pruning::{Pruned, Pruning, Whole};
use super::rounding::round;
use crate::Error;
use crate::committee::{Candidates, Purse};
use crate::familiar::{Memory, Solved};
use crate::fit::{FOLDS, Fit};
use crate::model::{Lifted, Output};
use crate::pass::{Pass, Totals};

/// With up to this many cases, the whole choice is made again without each fold. With more, a pilot makes it once.
const MOST_REPEATED: usize = 2048;

impl Fit<'_> {
    /// A model with no neuron, summary or weight. Its blob has the bytes that no small model can do without.
    pub fn bare(&self) -> Result<Lifted, Error> {
        let (lift, outputs) = (catalogue::bare(&self.lift)?, self.supervision.goal.outputs());
        let standardiser = Standardiser { centres: vec![0.0; lift.width()], scales: vec![0.0; lift.width()] };
        let readout =
            Readout { standardiser, coefficients: vec![0.0; outputs * lift.width()], intercepts: vec![0.0; outputs] };
        // No output has more numbers than these.
        let output = match &self.supervision.goal {
            Goal::Several(aims) if self.supervision.goal.classifies() => Output::Labels {
                classes: aims.iter().map(|aim| aim.outputs.len() as u32).collect(),
                slopes: vec![1.0; aims.len()],
                offsets: vec![0.0; outputs],
            },
            Goal::Classes { .. } => {
                Output::Labels { classes: vec![outputs as u32], slopes: vec![1.0], offsets: vec![0.0; outputs] }
            }
            _ => self.in_units(),
        };
        Lifted::new(lift, readout, output, Some(bare_familiarity(self.store.channels())))
    }

    /// The fewest bytes beyond [`Self::bare`] that [`Self::within`] can make a model of.
    pub fn least_spare(&self) -> usize {
        budget::least_spare(self.supervision.goal.outputs())
    }

    /// Makes the model's blob at most `spare` bytes larger than that of [`Self::bare`].
    pub fn within(mut self, spare: usize) -> Result<Self, Error> {
        let (cases, outputs) = (self.order.len(), self.supervision.goal.outputs());
        if let Some(left) = spare.checked_sub(self.full_bytes()) {
            return Ok(Self { purse: Purse { left, of_readout: None }, ..self });
        }
        self.lift = catalogue::with_rounded_neurons(&self.lift)?;
        let mut budget = Budget::for_readout(spare, outputs, cases);
        if cases > self.size.min(MOST_REPEATED) {
            budget.most_features = self.size;
            let folds = || self.supervision.blocks.folds(&self.supervision.goal.strata(), FOLDS, Seed(0));
            self.folds = self.is_dependent().then(folds);
        }
        Ok(Self { budget: Some(budget), ..self })
    }

    /// The most that the model takes beyond [`Self::bare`] if nothing is left out or rounded.
    fn full_bytes(&self) -> usize {
        let (catalogue, view) = (Catalogue::of(&self.lift), self.lift.view());
        let bundles = view.first.bundles.count() + view.sound.map_or(0, |sound| sound.second.bundles.count());
        let of_feature = size_of::<f32>() * (2 + self.supervision.goal.outputs());
        catalogue.bytes(&catalogue.all())
            + bundles * (size_of::<Bundle>() - size_of::<RoundedBundle>())
            + view.width() * of_feature
            + budget::bytes_of(Memory::FULL)
    }

    /// Whether the readout is solved on all cases at once.
    pub(crate) fn holds_all_cases(&self) -> bool {
        self.order.len() <= if self.budget.is_some() { self.size.min(MOST_REPEATED) } else { self.size }
    }

    fn is_dependent(&self) -> bool {
        2 * self.supervision.blocks.lone_cases().into_iter().filter(|&lone| lone).count() < self.order.len()
    }

    /// Narrows the lift, and solves for a rounded readout on it.
    pub(crate) fn solve_small<E: From<Error>>(
        &mut self,
        mut budget: Budget,
        run: impl Fn(&Pass) -> Result<Totals, E>,
    ) -> Result<Solved, E> {
        let (cases, piloted) = if self.holds_all_cases() {
            let piloted;
            (self.order, piloted) = self.pilot_first();
            (self.order.clone(), piloted)
        } else {
            let pilot = self.pilot();
            let piloted = pilot.len();
            (pilot, piloted)
        };
        let (features, supervision) = (self.features(&cases)?, self.supervision.select(&cases));
        let (catalogue, sets) = (Catalogue::of(&self.lift), self.lift.feature_sets());
        let whole = Whole::fit(features.clone(), piloted, &sets, &supervision)?;
        let Solution { held_out, gains, .. } = whole.solution();
        self.purse = self.reserve(budget.bytes, HeldOut::new(cases, held_out))?;
        budget.bytes -= self.purse.left;

        let pruning = Pruning { catalogue: &catalogue, budget };
        if self.holds_all_cases() {
            let pruned = pruning.run(whole)?;
            let held_out =
                supervision.can_hold_out().then(|| hold_out(&pruning, &features, piloted, &sets, &supervision));
            return Ok(self.keep(&catalogue, pruned, held_out.transpose()?)?);
        }
        drop(features);
        // The large fit has the same pilot, and holds out other cases. But where they depend on one another, the pilot has
        // seen every block, and a choice by its labels would flatter them all.
        let choice = if self.folds.is_some() {
            drop(whole);
            Choice::new(&catalogue, &evenly(&catalogue, &gains), budget)
        } else {
            pruning.run(whole)?.choice
        };
        (self.lift, self.size) = (choice.staying.of(&self.lift)?, choice.columns.len());
        let mut solved = self.solve_large(run)?;
        solved.held_out.outputs += round(&mut solved.solution.readout, &solved.columns, &mut solved.rows);
        Ok(solved)
    }

    /// Sets aside some of the readout's `bytes` for the members that pay beside the `held_out` scores of a whole readout.
    fn reserve(&self, bytes: usize, mut held_out: HeldOut) -> Result<Purse, Error> {
        held_out.restore_shares(&self.supervision, &self.supervision.blocks);
        let (purse, order) = (Purse { left: bytes / 2, of_readout: Some(bytes) }, &held_out.cases.clone());
        let (committee, _) = Candidates { order, ..self.candidates() }.choose(&self.lift, &mut held_out, purse)?;
        // The final members are fitted anew, and their trees come out a little larger or smaller.
        let taken = committee.view().bytes();
        let margin = if committee.forests.is_some() { taken / 8 } else { 0 };
        Ok(Purse { left: (taken + margin).min(purse.left), of_readout: None })
    }

    /// Narrows the lift to what a readout on all cases has chosen, and rounds that readout.
    fn keep(&mut self, catalogue: &Catalogue, pruned: Pruned, held_out: Option<Mat<f64>>) -> Result<Solved, Error> {
        let Pruned { choice, solution, rows } = pruned;
        let outputs = held_out.unwrap_or_else(|| solution.held_out.clone());

        self.lift = choice.staying.of(&self.lift)?;
        let sources = catalogue.sources(&choice.staying, &self.lift);
        let mut solution = Solution { held_out: outputs.clone(), ..solution.select(&sources) };
        let place = |(column, source)| Some((column, choice.columns.binary_search(source).ok()?));
        let (columns, places): (Vec<usize>, Vec<usize>) = sources.iter().enumerate().filter_map(place).unzip();
        let mut rows = Vec::from_iter(rows.chunks(places.len()).flat_map(|row| pick(row, &places)));
        round(&mut solution.readout, &columns, &mut rows);
        Ok(Solved { solution, held_out: HeldOut::new(self.order.clone(), outputs), columns, rows })
    }
}

/// Each case's outputs from a readout that was chosen, fitted and rounded without the case's fold. The first so
/// many cases are `piloted`.
fn hold_out(
    pruning: &Pruning<'_>,
    features: &[f32],
    piloted: usize,
    sets: &[FeatureSet],
    supervision: &Supervision,
) -> Result<Mat<f64>, Error> {
    let (cases, outputs) = (supervision.goal.cases(), supervision.goal.outputs());
    let width = features.len() / cases;
    let rows_of =
        |cases: &[usize]| Vec::from_iter(cases.iter().map(|&case| &features[case * width..][..width])).concat();
    let (mut held_out, mut fold_of) = (HeldOut::new((0..cases).collect(), Mat::zeros(cases, outputs)), vec![0; cases]);
    for (at, fold) in supervision.blocks.folds(&supervision.goal.strata(), FOLDS, Seed(0)).iter().enumerate() {
        fold.test.iter().for_each(|&case| fold_of[case] = at);
        // With no case left to fit, every output is 0.
        if fold.train.is_empty() {
            continue;
        }
        let piloted =
            fold.train.partition_point(|&case| case < piloted).max(Pilot::size(&supervision.goal, fold.train.len()));
        let whole = Whole::fit(rows_of(&fold.train), piloted, sets, &supervision.select(&fold.train))?;
        let Pruned { choice, mut solution, mut rows } = pruning.run(whole)?;
        round(&mut solution.readout, &choice.columns, &mut rows);
        let mut scores = vec![0.0; fold.test.len() * outputs];
        solution.readout.view().apply(&mut rows_of(&fold.test), &mut scores);
        let scores = MatRef::from_row_major_slice(&scores, fold.test.len(), outputs);
        fold.test.iter().zip(scores.row_iter()).for_each(|(&case, row)| held_out.outputs.row_mut(case).copy_from(row));
    }
    held_out.restore_shares(supervision, &Blocks::by_key(fold_of));
    Ok(held_out.outputs)
}
