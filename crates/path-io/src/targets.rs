//! Labels and numeric targets, and telling one from the other.

use std::borrow::Cow;
use std::collections::HashSet;

use crate::error::{Place, quote};
use crate::text::{Evidence, Notation, is_gap};
use crate::{Error, ReadOptions};
use paths::pick;

/// What a data set gives to learn, with one entry a case.
#[derive(Clone, Debug, PartialEq)]
pub enum Targets {
    /// Nothing: the cases are there to be predicted.
    Absent,
    /// Class labels.
    Labels(Vec<String>),
    /// Finite numbers.
    Numbers(Vec<f64>),
    /// A few whole numbers, which could be classes or amounts.
    Either(Vec<String>),
}

impl Targets {
    /// The targets as class labels, unless they are absent or have fractions.
    pub fn labels(&self) -> Option<Cow<'_, [String]>> {
        match self {
            Self::Absent => None,
            Self::Labels(labels) | Self::Either(labels) => Some(labels.into()),
            Self::Numbers(numbers) => all_whole(numbers).then(|| spell(numbers).into()),
        }
    }

    /// The targets as numbers, if each is one.
    pub fn numbers(&self) -> Option<Cow<'_, [f64]>> {
        match self {
            Self::Absent => None,
            Self::Numbers(numbers) => Some(numbers.into()),
            Self::Labels(labels) | Self::Either(labels) => {
                labels.iter().map(|label| Notation::default().finite(label)).collect()
            }
        }
    }

    pub(crate) fn select(&self, cases: &[usize]) -> Self {
        match self {
            Self::Absent => Self::Absent,
            Self::Labels(labels) => Self::Labels(pick(labels, cases)),
            Self::Numbers(numbers) => Self::Numbers(pick(numbers, cases)),
            Self::Either(labels) => Self::Either(pick(labels, cases)),
        }
    }
}

/// What a file says its targets are.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Kind {
    #[default]
    Labels,
    Numbers,
    /// A numeric-only format: whole numbers are classes, however they are spelt.
    Codes,
    /// The values must tell.
    Unknown,
}

impl Kind {
    /// The kind that the caller asked for, or else this one.
    pub(crate) fn unless_named(self, options: &ReadOptions) -> Self {
        match (&options.label, &options.target) {
            (Some(_), _) if self != Self::Codes => Self::Labels,
            (_, Some(_)) => Self::Numbers,
            _ => self,
        }
    }
}

/// Targets as they were written. An empty text is a missing one.
#[derive(Default)]
pub(crate) struct RawTargets {
    pub kind: Kind,
    pub notation: Notation,
    pub texts: Vec<(String, Place)>,
}

impl RawTargets {
    /// Whole numbers could be classes if there are at most this many distinct ones, or each is used twice on average.
    const FEW: usize = 20;

    /// The `ids` of the cases are for messages.
    pub fn finish(self, ids: Option<&[String]>) -> Result<Targets, Error> {
        let Self { kind, mut notation, texts } = self;
        if notation.evidence != Evidence::Enough {
            notation.learn_decimal(texts.iter().map(|(text, _)| text.as_str()));
        }
        let numbers: Vec<f64> = texts.iter().filter_map(|(text, _)| notation.finite(text)).collect();
        let gaps = texts.iter().filter(|(text, _)| is_gap(text)).count();
        let numeric = match kind {
            Kind::Labels => false,
            Kind::Numbers => true,
            Kind::Codes | Kind::Unknown => {
                numbers.len() + gaps == texts.len() || (2 * numbers.len() > texts.len() && !all_whole(&numbers))
            }
        };
        let missing = |text: &str| text.is_empty() || (numeric && is_gap(text));
        if texts.iter().all(|(text, _)| missing(text) || text == "?") {
            return Ok(Targets::Absent);
        }
        for (case, (text, place)) in texts.iter().enumerate() {
            if missing(text) {
                let id = ids.and_then(|ids| ids.get(case));
                let case = id.map_or("the case that starts here".into(), |id| format!("case {}", quote(id)));
                let problem = format!("{case} has no label or target (found {})", quote(text));
                return Err(Error::new(problem, "fill it in, remove the case, or pass `no_labels`").at(*place));
            }
            if numeric && numbers.len() < texts.len() && notation.finite(text).is_none() {
                let problem = format!("the target {} is not a finite number", quote(text));
                return Err(
                    Error::new(problem, "correct it, or name the column with `label` if it holds classes").at(*place)
                );
            }
        }
        if !numeric {
            return Ok(Targets::Labels(spelt_alike(texts.into_iter().map(|(text, _)| text).collect())));
        }
        let distinct = || numbers.iter().map(|number| number.to_bits()).collect::<HashSet<_>>().len();
        Ok(match kind {
            Kind::Codes if all_whole(&numbers) => Targets::Labels(spell(&numbers)),
            Kind::Unknown if all_whole(&numbers) && distinct() <= Self::FEW.max(numbers.len() / 2) => {
                Targets::Either(spell(&numbers))
            }
            _ => Targets::Numbers(numbers),
        })
    }
}

/// Turns "1.0" into "1" where both are labels, as after joining tables of floats and of integers.
fn spelt_alike(mut labels: Vec<String>) -> Vec<String> {
    let whole: HashSet<i64> = labels.iter().filter_map(|label| label.parse().ok()).collect();
    for label in &mut labels {
        if let Some((before, zeros)) = label.split_once('.')
            && zeros.bytes().all(|digit| digit == b'0')
            && before.parse().is_ok_and(|number| whole.contains(&number))
        {
            label.truncate(before.len());
        }
    }
    labels
}

fn all_whole(numbers: &[f64]) -> bool {
    numbers.iter().all(|number| number.fract() == 0.0)
}

/// Adding zero turns −0 into 0.
fn spell(numbers: &[f64]) -> Vec<String> {
    numbers.iter().map(|number| (number + 0.0).to_string()).collect()
}
