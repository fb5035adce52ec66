//! Chooses the cases that one case is explained against.

use std::ops::Range;

use paths::Path;

use super::sample::Answered;

/// How many references a case gets.
const NEIGHBOURS: usize = 8;
const SPREAD_OUT: usize = 32;
/// The points of each channel at which cases are compared.
const POINTS: usize = 32;

/// What is explained.
#[derive(Clone, Debug)]
pub(super) enum Question {
    /// The log odds of a class against its rival, which are two of these columns of the predictions.
    Contest { class: usize, rival: usize, among: Range<usize> },
    /// The value in this column of the predictions.
    Value { output: usize },
    /// The novelty, which is too high above this limit.
    Novelty { limit: f64 },
}

impl Question {
    /// The explained quantity, from a prediction's evidence.
    pub fn output(&self, evidence: &[f64]) -> f64 {
        match *self {
            Self::Contest { class, rival, .. } => evidence[class] - evidence[rival],
            Self::Value { output } => evidence[output],
            Self::Novelty { .. } => evidence[0],
        }
    }

    /// Those of the `candidates` that the `case` is best told from. There are none if no candidate would do.
    ///
    /// For a class, they are the nearest that the model puts on the other side. For a novelty, they are the nearest
    /// normal ones. For a value, they stand for all candidates, so their mean prediction is near that of all.
    pub fn choose<'a>(&self, case: &Answered, candidates: &'a [Answered]) -> Vec<&'a Answered> {
        let output = |answered: &Answered| self.output(&answered.evidence);
        let those = |suits: &dyn Fn(&Answered) -> bool| Vec::from_iter(candidates.iter().filter(|other| suits(other)));
        match *self {
            Self::Contest { class, rival, ref among } => {
                let predicted =
                    |answered: &Answered| among.start + fitting::argmax(answered.evidence[among.clone()].to_vec());
                let opposed = if predicted(case) == class { rival } else { class };
                let of_that_class = those(&|other| predicted(other) == opposed);
                let on_its_side = || those(&|other| output(other) * output(case) < 0.0);
                nearest(case, if of_that_class.is_empty() { on_its_side() } else { of_that_class })
            }
            Self::Novelty { limit } => nearest(case, those(&|other| output(other) <= limit)),
            Self::Value { .. } => {
                let mut sorted = familiar(those(&|_| true));
                sorted.sort_by(|a, b| output(a).total_cmp(&output(b)));
                let count = sorted.len().min(SPREAD_OUT);
                (0..count).map(|at| sorted[((at as f64 + 0.5) / count as f64 * sorted.len() as f64) as usize]).collect()
            }
        }
    }
}

/// The familiar ones, unless none is.
fn familiar(candidates: Vec<&Answered>) -> Vec<&Answered> {
    let (familiar, others): (Vec<_>, Vec<_>) = candidates.into_iter().partition(|other| other.is_familiar());
    if familiar.is_empty() { others } else { familiar }
}

/// Each channel counts by how far it lies from the case's, as a share of the sum of that over all candidates.
fn nearest<'a>(case: &Answered, candidates: Vec<&'a Answered>) -> Vec<&'a Answered> {
    let mut ranked = Vec::from_iter(familiar(candidates).into_iter().map(|other| (0.0, other)));
    for channel in 0..case.path().channel_count() {
        let gaps = Vec::from_iter(ranked.iter().map(|(_, other)| gap(case.path(), other.path(), channel)));
        let total = gaps.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        ranked.iter_mut().zip(gaps).for_each(|((distance, _), gap)| *distance += gap / total);
    }
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    ranked.into_iter().take(NEIGHBOURS).map(|(_, other)| other).collect()
}

/// The sum of the absolute differences at even steps through both cases, or 0 if either lacks the channel.
fn gap(a: Path<'_>, b: Path<'_>, channel: usize) -> f64 {
    let value = |path: Path<'_>, point: usize| {
        path.channel(channel).value_at(path.duration() * (point as f64 + 0.5) / POINTS as f64)
    };
    (0..POINTS).filter_map(|point| Some((value(a, point)? - value(b, point)?).abs())).sum()
}
