//! The whole default model.

use crate::case::Case;
use crate::committee::Committee;
use crate::familiarity::{Familiarity, Tally, Verdict};
use crate::flaw::Flaw;
use crate::lift::Lift;
use crate::output::Output;
use crate::scorer::Scorer;

/// A fitted default model, as borrowed numbers. It scales its input for itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Model<'a> {
    /// From a case to its features.
    pub lift: Lift<'a>,
    /// From those to its scores.
    pub readout: Scorer<'a>,
    /// What other members make of those.
    pub committee: Committee<'a>,
    /// From those to its probabilities or values.
    pub output: Output<'a>,
    /// How like the training cases it is. A model of format version 1 cannot tell.
    pub familiarity: Option<Familiarity<'a>>,
}

impl Model<'_> {
    /// Refuses parts that do not belong together, or whose numbers could overflow. Call it once, before any other method.
    pub fn check(&self) -> Result<(), Flaw> {
        self.lift.check()?;
        let (width, outputs) = (self.lift.width(), self.outputs());
        self.readout.check(width)?;
        self.familiarity
            .iter()
            .try_for_each(|familiarity| familiarity.check(self.lift.first.grid.channels(), width))?;
        self.committee.check(&self.lift, outputs)?;
        Flaw::unless(self.output.suits(outputs), "the calibration does not have finite numbers for each output")
    }

    /// The number of classes or values.
    pub fn outputs(&self) -> usize {
        self.readout.intercepts().len()
    }

    /// The numbers of scratch space that so many `cases` need, if none lasts longer than `duration`.
    pub fn room(&self, cases: usize, duration: f64) -> usize {
        let for_rows = cases * self.readout.row_width(self.compared());
        let for_readout = self.readout.room() + self.lift.room(duration);
        self.room_to_compare() + for_rows + for_readout.max(self.committee.room(&self.lift, self.outputs()))
    }

    /// The features that its familiarity compares.
    fn compared(&self) -> &[u32] {
        self.familiarity.as_ref().map_or(&[], |familiarity| familiarity.landmarks.columns)
    }

    fn room_to_compare(&self) -> usize {
        self.familiarity.as_ref().map_or(0, |familiarity| familiarity.landmarks.room())
    }

    /// Writes a row of the readout's scores for each case, and returns the [`Scorer`]'s rows of features, which lie in `scratch`.
    /// A [`BATCH`](crate::BATCH) of cases at a time is fastest.
    pub fn scores<'s>(&self, cases: &[Case<'_>], scratch: &'s mut [f32], out: &mut [f64]) -> &'s [f32] {
        let compared = self.compared();
        let (features, scratch) = scratch.split_at_mut(cases.len() * self.readout.row_width(compared));
        self.readout.score(&self.lift, cases, (compared, features), scratch, out);
        features
    }

    /// Writes a row for each case: the probability of each class, or the predicted values. If the model has a
    /// familiarity, it writes each case's verdict too, and flattens the probabilities of unfamiliar ones.
    pub fn predict(&self, cases: &[Case<'_>], scratch: &mut [f32], out: &mut [f64], verdicts: &mut [Verdict]) {
        let (for_bytes, scratch) = scratch.split_at_mut(self.room_to_compare());
        let (features, grid) = (self.scores(cases, scratch, out).len(), &self.lift.first.grid);
        let (features, scratch) = scratch.split_at_mut(features);
        let rows = features.chunks(self.readout.row_width(self.compared())).zip(out.chunks_mut(self.outputs()));
        for (at, (features, row)) in rows.enumerate() {
            let Some(familiarity) = &self.familiarity else {
                self.committee.apply(&self.lift, cases[at], scratch, row);
                self.output.apply(row);
                continue;
            };
            let channels = cases[at].channels.iter().map(|channel| channel.values);
            let bytes = self.readout.compared(&familiarity.landmarks, features, for_bytes);
            verdicts[at] = familiarity
                .judge(familiarity.oddness(bytes, row), Tally::each(channels, grid.centres, grid.spreads))
                .with_covariates(self.lift.known(), cases[at].covariates);
            self.committee.apply(&self.lift, cases[at], scratch, row);
            self.output.apply(row);
            self.output.flatten(row, verdicts[at].familiarity);
        }
    }
}
