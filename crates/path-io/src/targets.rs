//! Labels and numeric targets, and telling one from the other.

use std::borrow::Cow;
use std::collections::HashSet;

use crate::error::{Place, quote};
use crate::text::{Evidence, Notation, is_gap};
use crate::{Error, ReadOptions, several};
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
    /// The name of each of several columns, with its labels or its numbers. A gap is an empty label, or NaN.
    Several(Vec<(String, Targets)>),
}

impl Targets {
    /// The targets as class labels, unless they are absent, several, or have fractions.
    pub fn labels(&self) -> Option<Cow<'_, [String]>> {
        match self {
            Self::Absent | Self::Several(_) => None,
            Self::Labels(labels) | Self::Either(labels) => Some(labels.into()),
            Self::Numbers(numbers) => all_whole(numbers).then(|| spell(numbers).into()),
        }
    }

    /// The targets as numbers, if each is one.
    pub fn numbers(&self) -> Option<Cow<'_, [f64]>> {
        match self {
            Self::Absent | Self::Several(_) => None,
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
            Self::Several(columns) => {
                Self::Several(columns.iter().map(|(name, column)| (name.clone(), column.select(cases))).collect())
            }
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
            _ if options.known_targets.is_empty() => self,
            _ if options.numeric_targets == Some(true) => Self::Numbers,
            _ => Self::Labels,
        }
    }
}

/// Targets as they were written. An empty text is a missing one.
#[derive(Default)]
pub(crate) struct RawTargets {
    pub kind: Kind,
    pub notation: Notation,
    /// Those of their columns, where a table has them.
    pub names: Vec<String>,
    /// Each joins the cells of those columns.
    pub texts: Vec<(String, Place)>,
}

impl RawTargets {
    /// Whole numbers could be classes if there are at most this many distinct ones, or each is used twice on average.
    const FEW: usize = 20;

    /// The `ids` of the cases are for messages.
    pub fn finish(self, ids: Option<&[String]>) -> Result<Targets, Error> {
        if self.names.len() > 1 {
            return self.finish_several(ids);
        }
        let Self { kind, mut notation, texts, .. } = self;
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
                return Err(unlabelled(ids, case, text).at(*place));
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

    /// Each column is read as it would be alone, without its gaps. A case must have something in one of them.
    fn finish_several(self, ids: Option<&[String]>) -> Result<Targets, Error> {
        let mut rows = Vec::from_iter(self.texts.iter().map(|(text, _)| several::cells(text)));
        let (mut columns, mut has_any) = (Vec::new(), vec![false; rows.len()]);
        for name in &self.names {
            let cells = Vec::from_iter(rows.iter_mut().flat_map(Iterator::next));
            // "NA" may be a label among words, but not among numbers.
            let has_words = self.kind == Kind::Labels
                && cells
                    .iter()
                    .any(|cell| !is_gap(cell) && Notation::lenient().finite(cell).is_none() && !is_truth(cell));
            let is_known = |&case: &usize| !["", "?"].contains(&cells[case]) && (has_words || !is_gap(cells[case]));
            let known = Vec::from_iter((0..cells.len()).filter(is_known));
            known.iter().for_each(|&case| has_any[case] = true);
            let texts = known.iter().map(|&case| (cells[case].to_string(), self.texts[case].1)).collect();
            let alone = Self { kind: self.kind, notation: self.notation, names: Vec::new(), texts };
            let alone = alone.finish(None).map_err(|error| error.in_column(name))?;
            let column = match self.kind {
                Kind::Labels => {
                    Targets::Labels(spread(&alone.labels().unwrap_or_default(), &known, cells.len(), String::new()))
                }
                _ => Targets::Numbers(spread(&alone.numbers().unwrap_or_default(), &known, cells.len(), f64::NAN)),
            };
            columns.push((name.clone(), column));
        }
        match has_any.iter().position(|has_any| !has_any) {
            None => Ok(Targets::Several(columns)),
            Some(case) if has_any.contains(&true) => {
                Err(unlabelled(ids, case, &self.texts[case].0).at(self.texts[case].1))
            }
            Some(_) => Ok(Targets::Absent),
        }
    }
}

fn unlabelled(ids: Option<&[String]>, case: usize, text: &str) -> Error {
    let id = ids.and_then(|ids| ids.get(case));
    let case = id.map_or("the case that starts here".into(), |id| format!("case {}", quote(id)));
    let problem = format!("{case} has no label or target (found {})", quote(text));
    Error::new(problem, "fill it in, remove the case, or pass `no_labels`")
}

fn is_truth(cell: &str) -> bool {
    ["true", "false"].iter().any(|word| cell.eq_ignore_ascii_case(word))
}

/// An entry for each of so many `cases`, from those of the `known` ones.
fn spread<T: Clone>(entries: &[T], known: &[usize], cases: usize, gap: T) -> Vec<T> {
    let mut all = vec![gap; cases];
    known.iter().zip(entries).for_each(|(&case, entry)| all[case] = entry.clone());
    all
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
