//! What a blob predicts, and the interval or the set of classes for each.

use core::ops::Range;

use super::names::Names;
use crate::flaw::Flaw;
use crate::margins::{Margins, is_in_set};
use crate::output::outputs_of_labels;

/// The labels or numbers that a blob predicts. Most have one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Targets<'a> {
    /// The name of each. A single one is called "target", or "novelty".
    pub names: Names<'a>,
    /// How many of the blob's outputs each has: one for each class, or one for the number.
    pub outputs: &'a [u32],
    /// Those of each, if the fit held cases out.
    pub margins: &'a [Margins],
    /// The level of coverage that the fit was asked for.
    pub coverage: Option<f64>,
}

impl Targets<'_> {
    /// Where one target lies among the numbers that [`Blob::predict`](super::Blob::predict) writes.
    pub fn outputs_of(&self, target: usize) -> Option<Range<usize>> {
        outputs_of_labels(self.outputs).nth(target)
    }

    /// The place among all `outputs` of one label's most probable class.
    pub fn best(&self, target: usize, outputs: &[f64]) -> Option<usize> {
        let own = self.outputs_of(target).filter(|own| own.end <= outputs.len())?;
        own.reduce(|best, class| if outputs[class] > outputs[best] { class } else { best })
    }

    /// The interval of a number, from one case's `outputs` and `familiarity`. There is none if the fit held out too few
    /// cases for this `level` of coverage.
    pub fn interval(&self, target: usize, level: f64, outputs: &[f64], familiarity: f64) -> Option<(f64, f64)> {
        let (margins, predicted) = (self.margins.get(target)?, outputs.get(self.outputs_of(target)?.start)?);
        Some(margins.widths.interval(margins.threshold(level)?, *predicted, familiarity))
    }

    /// As [`Self::interval`], for a label: whether each of its classes is in the set.
    pub fn set<'o>(
        &self,
        target: usize,
        level: f64,
        outputs: &'o [f64],
        familiarity: f64,
    ) -> Option<impl Iterator<Item = bool> + use<'o>> {
        let (threshold, probabilities) =
            (self.margins.get(target)?.threshold(level)?, outputs.get(self.outputs_of(target)?)?);
        let best = probabilities.iter().copied().fold(0.0, f64::max);
        Some(probabilities.iter().map(move |&probability| is_in_set(threshold, probability, best, familiarity)))
    }

    pub(super) fn check(&self, outputs: usize) -> Result<(), Flaw> {
        let (count, total) = (self.outputs.len(), self.outputs.iter().copied().map(u64::from).sum::<u64>());
        let are_whole = total == outputs as u64 && !self.outputs.contains(&0) && self.names.count() == count;
        Flaw::unless(are_whole, "the targets are of other outputs")?;
        Flaw::unless([0, count].contains(&self.margins.len()), "the margins are of other targets")?;
        self.margins.iter().try_for_each(Margins::check)
    }
}
