//! The whole default model.

use crate::case::Case;
use crate::familiarity::{Familiarity, Tally, Verdict};
use crate::flaw::Flaw;
use crate::lift::Lift;
use crate::output::Output;
use crate::readout::Readout;

/// A fitted default model, as borrowed numbers. It scales its input for itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Model<'a> {
    /// From a case to its features.
    pub lift: Lift<'a>,
    /// From those to its scores.
    pub readout: Readout<'a>,
    /// From those to its probabilities or values.
    pub output: Output<'a>,
    /// How like the training cases it is. A model of format version 1 cannot tell.
    pub familiarity: Option<Familiarity<'a>>,
}

impl Model<'_> {
    /// Refuses parts that do not belong together, or whose numbers could overflow. Call it once, before any other method.
    pub fn check(&self) -> Result<(), Flaw> {
        self.lift.check()?;
        let Readout { standardiser, coefficients, intercepts } = self.readout;
        let (width, outputs) = (self.lift.width(), self.outputs());
        let within = |numbers: &[f32], limit| numbers.iter().fold(true, |all, number| all & (number.abs() <= limit));
        for numbers in [standardiser.centres, standardiser.scales] {
            Flaw::unless(numbers.len() == width, "the readout is for another number of features")?;
            Flaw::unless(within(numbers, f32::MAX), "the scaling of a feature is not finite")?;
        }
        Flaw::unless(outputs > 0, "the readout has no outputs")?;
        Flaw::unless(width.checked_mul(outputs) == Some(coefficients.len()), "the readout lacks coefficients")?;
        Flaw::unless(within(coefficients, 1e20), "a coefficient of the readout is too large")?;
        Flaw::unless(intercepts.iter().all(|intercept| intercept.abs() <= 1e20), "an intercept is too large")?;
        self.familiarity
            .iter()
            .try_for_each(|familiarity| familiarity.check(self.lift.first.grid.channels(), width))?;
        Flaw::unless(self.output.suits(outputs), "the calibration does not have finite numbers for each output")
    }

    /// The number of classes or values.
    pub fn outputs(&self) -> usize {
        self.readout.intercepts.len()
    }

    /// The numbers of scratch space that so many `cases` need, if none lasts longer than `duration`.
    pub fn room(&self, cases: usize, duration: f64) -> usize {
        cases * self.readout.standardiser.centres.len() + self.lift.room(duration)
    }

    /// Writes a row of scores for each case, and returns their standardised features, which lie in `scratch`.
    /// A [`BATCH`](crate::BATCH) of cases at a time is fastest.
    pub fn scores<'s>(&self, cases: &[Case<'_>], scratch: &'s mut [f32], out: &mut [f64]) -> &'s [f32] {
        let width = self.readout.standardiser.centres.len();
        let (features, scratch) = scratch.split_at_mut(cases.len() * width);
        for (&case, row) in cases.iter().zip(features.chunks_mut(width)) {
            self.lift.features(case, scratch, row);
        }
        self.readout.apply(features, out);
        features
    }

    /// Writes a row for each case: the probability of each class, or the predicted values. If the model has a
    /// familiarity, it writes each case's verdict too, and flattens the probabilities of unfamiliar ones.
    pub fn predict(&self, cases: &[Case<'_>], scratch: &mut [f32], out: &mut [f64], verdicts: &mut [Verdict]) {
        let (features, grid) = (self.scores(cases, scratch, out), &self.lift.first.grid);
        let rows = features.chunks(self.readout.standardiser.centres.len()).zip(out.chunks_mut(self.outputs()));
        for (at, (features, row)) in rows.enumerate() {
            let Some(familiarity) = &self.familiarity else {
                self.output.apply(row);
                continue;
            };
            let channels = cases[at].channels.iter().map(|channel| channel.values);
            verdicts[at] = familiarity
                .judge(familiarity.oddness(features, row), Tally::each(channels, grid.centres, grid.spreads))
                .with_covariates(self.lift.covariates, cases[at].covariates);
            self.output.apply(row);
            self.output.flatten(row, verdicts[at].familiarity);
        }
    }
}
