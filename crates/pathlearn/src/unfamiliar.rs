//! Tells people how many cases were unfamiliar, and why.

use std::collections::BTreeMap;
use std::fmt;

use pathlearn_runtime::familiarity::{Excess, Measure, UNFAMILIAR, Verdict};

use crate::{Channels, Error, Model, Predictions};

/// The most reasons that a summary gives.
const REASONS: usize = 3;

impl Model {
    /// Checks a familiarity below which cases are to be left without a prediction.
    pub fn check_reject(&self, level: Option<f64>) -> Result<(), Error> {
        match level {
            Some(level) if !(0.0..=1.0).contains(&level) => {
                Err(Error::setting("reject", level, "give a familiarity from 0 to 1, such as 0.01"))
            }
            Some(level) if level > 0.0 && !self.has_familiarity() => {
                Err(Error::setting("reject", level, "a model of format 1 has no familiarity; fit it again"))
            }
            _ => Ok(()),
        }
    }

    /// Why one of its `predictions` is unfamiliar, in words. A familiar case has no reason.
    pub fn reason(&self, predictions: &Predictions, case: usize) -> Option<String> {
        let verdict = predictions.verdict(case).filter(|verdict| verdict.familiarity < UNFAMILIAR)?;
        Some(self.describe(verdict))
    }

    fn describe(&self, verdict: Verdict) -> String {
        let Cause::Covariate(at) = Cause::of(verdict) else { return describe(&self.channels, verdict.excess) };
        let (known, [least, .., greatest]) = (&self.covariates[at], self.fitted.covariates()[at].knots);
        match known.levels {
            Some(_) => format!("covariate {} has none of its levels in training", known.name),
            None => format!("covariate {} is not from {least} to {greatest}, as it was in training", known.name),
        }
    }
}

fn describe(channels: &Channels, excess: Option<Excess>) -> String {
    let Some(Excess { channel, measure, amount, .. }) = excess else {
        return "its shape is unlike that of any training case".into();
    };
    let how = match measure {
        Measure::Level => {
            let side = if amount > 0.0 { "above" } else { "below" };
            format!("lies {} standard deviations {side} its range in training", rounded(amount.abs()))
        }
        Measure::Spread if amount > 1.0 => {
            format!("varies {} times as much as it ever did in training", rounded(amount))
        }
        Measure::Spread if amount < 0.05 => "is all but constant, as it never was in training".into(),
        Measure::Spread => format!("varies only {amount:.2} times as much as it did at its least in training"),
        Measure::Presence => "has no values, as never happened in training".into(),
        Measure::Roughness => format!("is {} times as rough as it ever was in training", rounded(amount)),
    };
    format!("channel {} {how}", channels.name(channel))
}

fn is_above(excess: Excess) -> bool {
    excess.amount > if excess.measure == Measure::Level { 0.0 } else { 1.0 }
}

fn rounded(amount: f64) -> String {
    match amount {
        ..10.0 => format!("{amount:.1}"),
        ..1e6 => format!("{amount:.0}"),
        _ => format!("{amount:.1e}"),
    }
}

/// What makes a case unfamiliar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Cause {
    Shape,
    /// A channel, its measure that is out of range, and whether that lies above.
    Channel(usize, Measure, bool),
    Covariate(usize),
}

impl Cause {
    /// A channel comes before a covariate only if it is far enough out to be the cause by itself.
    fn of(verdict: Verdict) -> Self {
        match (verdict.excess, verdict.odd_covariate) {
            (excess, Some(covariate)) if excess.is_none_or(|excess| excess.severity < 1.0) => {
                Self::Covariate(covariate)
            }
            (Some(excess), _) => Self::Channel(excess.channel, excess.measure, is_above(excess)),
            (None, _) => Self::Shape,
        }
    }
}

/// A count of the unfamiliar cases among some predictions. It displays as a sentence with the commonest reasons.
#[derive(Clone, Debug, Default)]
pub struct Unfamiliar {
    /// The cases that were counted.
    pub cases: usize,
    /// How many of them were unfamiliar.
    pub count: usize,
    /// For each cause, how many cases had it, and the first one's id and reason.
    reasons: BTreeMap<Cause, (usize, String)>,
}

impl Unfamiliar {
    /// Counts more predictions of a model. `id` names each case.
    pub fn add(&mut self, model: &Model, predictions: &Predictions, id: impl Fn(usize) -> String) {
        for case in 0..predictions.nrows() {
            self.add_one(model, predictions.verdict(case), || id(case));
        }
    }

    pub(crate) fn add_one(&mut self, model: &Model, verdict: Option<Verdict>, id: impl Fn() -> String) {
        self.cases += 1;
        if let Some(verdict) = verdict.filter(|verdict| verdict.familiarity < UNFAMILIAR) {
            let example = || (0, format!("{:?}: {}", id(), model.describe(verdict)));
            self.reasons.entry(Cause::of(verdict)).or_insert_with(example).0 += 1;
            self.count += 1;
        }
    }

    /// Takes in a count of other cases.
    pub(crate) fn join(&mut self, other: Self) {
        (self.cases, self.count) = (self.cases + other.cases, self.count + other.count);
        for (cause, (count, example)) in other.reasons {
            self.reasons.entry(cause).or_insert((0, example)).0 += count;
        }
    }

    /// Whether there are more than ordinary cases would give: five times their share, or one case in a few.
    pub fn is_alarming(&self) -> bool {
        self.count as f64 > 5.0 * UNFAMILIAR * self.cases as f64
    }
}

impl fmt::Display for Unfamiliar {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = if self.count == 1 { "is" } else { "are" };
        write!(out, "{} of {} cases {verb} unfamiliar (familiarity below {UNFAMILIAR})", self.count, self.cases)?;
        let mut reasons: Vec<&(usize, String)> = self.reasons.values().collect();
        reasons.sort_by_key(|(count, _)| std::cmp::Reverse(*count));
        reasons.iter().take(REASONS).try_for_each(|(count, example)| write!(out, "; {count} like case {example}"))
    }
}
