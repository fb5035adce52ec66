//! The least familiar of the cases that were predicted.

use std::collections::HashMap;

use pathlearn_runtime::familiarity::Verdict;

use crate::{Cases, Model, Predictions, Unfamiliar};

/// How many of them are kept, and how many of one group or recording, whose neighbouring windows would be alike.
const KEPT: usize = 6;
const KEPT_OF_A_GROUP: usize = 2;

/// The unfamiliar cases among some predictions.
#[derive(Clone, Debug, Default)]
pub struct Oddities {
    /// Their count, and the commonest reasons.
    pub unfamiliar: Unfamiliar,
    /// The least familiar few, in that order, and two of a group at most. They may be familiar enough.
    /// A model of format 1 has none.
    pub least_familiar: Vec<Oddity>,
}

/// One of the least familiar cases.
#[derive(Clone, Debug)]
pub struct Oddity {
    /// Its position.
    pub case: usize,
    /// Its familiarity.
    pub familiarity: f64,
    /// Why it is unfamiliar, if it is.
    pub reason: Option<String>,
    /// The channel that is furthest out of its range in training, if any is well out.
    pub channel: Option<usize>,
}

impl Oddities {
    /// Takes in some `predictions` of a model. `position` says where each of their cases is among all `cases`.
    pub(super) fn add(
        &mut self,
        model: &Model,
        predictions: &Predictions,
        cases: Cases<'_>,
        position: impl Fn(usize) -> usize,
    ) {
        self.unfamiliar.add(model, predictions, |case| cases.id(position(case)));
        let judged = (0..predictions.nrows()).filter_map(|at| Some((at, predictions.verdict(at)?)));
        let oddity = |(at, verdict): (usize, Verdict)| Oddity {
            case: position(at),
            familiarity: verdict.familiarity,
            reason: model.reason(predictions, at),
            channel: verdict.excess.map(|excess| excess.channel),
        };
        self.keep(judged.map(oddity), cases);
    }

    pub(super) fn join(mut self, other: Self, cases: Cases<'_>) -> Self {
        self.unfamiliar.join(other.unfamiliar);
        self.keep(other.least_familiar, cases);
        self
    }

    fn keep(&mut self, more: impl IntoIterator<Item = Oddity>, cases: Cases<'_>) {
        let mut all = Vec::from_iter(self.least_familiar.drain(..).chain(more));
        all.sort_by(|a, b| a.familiarity.total_cmp(&b.familiarity));
        let mut counts = HashMap::new();
        let has_room = |oddity: &Oddity| {
            cases
                .group_of(oddity.case)
                .is_none_or(|group| *counts.entry(group).and_modify(|it| *it += 1).or_insert(1) <= KEPT_OF_A_GROUP)
        };
        self.least_familiar = all.into_iter().filter(has_room).take(KEPT).collect();
    }
}
