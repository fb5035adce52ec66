//! Finds the kind and the levels of each covariate from the training cases.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use pathlearn_runtime::MAX_LEVELS;
use paths::{Covariate, Value};

use super::known::{KnownCovariate, level_name};
use crate::{Cases, Error, Kind, listing};

/// The most covariates of one model.
pub const MAX_COVARIATES: usize = 1000;

/// What a fit makes of its cases' covariates.
#[derive(Clone, Debug, Default)]
pub struct Covariates {
    /// Those that the model uses.
    pub known: Vec<KnownCovariate>,
    /// Whatever was left out or joined, as sentences.
    pub notes: Vec<String>,
}

impl Covariates {
    /// For a fit of this `kind` on all the cases.
    pub fn of(cases: Cases<'_>, kind: Kind) -> Result<Self, Error> {
        cases.check()?;
        Self::learn(cases, &Vec::from_iter(0..cases.len()), kind)
    }

    /// For a fit on those `taken` from the cases. A covariate has levels if any value is text.
    pub(crate) fn learn(cases: Cases<'_>, taken: &[usize], kind: Kind) -> Result<Self, Error> {
        if kind != Kind::Lifted && !cases.covariates.is_empty() {
            let instead = "`kind=lifted`, or leave out `static`";
            return Err(Error::Unsupported { kind, what: "covariates", instead });
        }
        if cases.covariates.len() > MAX_COVARIATES {
            return Err(Error::ManyCovariates { count: cases.covariates.len() });
        }
        let mut learnt = Self::default();
        for Covariate { name, values } in cases.covariates {
            let values = taken.iter().map(|&case| &values[case]);
            if values.clone().all(|value| level_name(value).is_none()) {
                learnt.notes.push(format!("left out the covariate {name:?}, of which no case has a value"));
            } else if values.clone().any(|value| matches!(value, Value::Text(_))) {
                learnt.add_levels(name, values.filter_map(level_name));
            } else {
                learnt.known.push(KnownCovariate { name: name.clone(), levels: None });
            }
        }
        Ok(learnt)
    }

    /// Keeps the levels that recur, since nothing can be learnt of one case alone.
    fn add_levels(&mut self, name: &str, values: impl Iterator<Item = String>) {
        let mut levels = spellings_by_level(values);
        let is_spelt_twice = |spellings: &&Spellings| spellings.len() > 1;
        if let Some(spellings) = levels.iter().find(is_spelt_twice) {
            let spellings = listing(spellings.iter().map(|(spelling, _)| spelling));
            self.notes
                .push(format!("letter case does not count in the covariate {name:?}, so {spellings} are one level"));
        }
        let (found, cases) = (levels.len(), |level: &Spellings| level.iter().map(|(_, cases)| cases).sum::<usize>());
        levels.retain(|level| cases(level) > 1);
        levels.sort_by_key(|level| Reverse(cases(level)));
        levels.truncate(MAX_LEVELS);
        if levels.is_empty() {
            self.notes.push(format!("left out the covariate {name:?}, whose text is different in every case"));
            return;
        }
        if levels.len() < found {
            let rare = found - levels.len();
            self.notes.push(format!(
                "the covariate {name:?} has {found} levels; those too rare to learn from ({rare}) count as gaps"
            ));
        }
        let mut names: Vec<String> = levels.into_iter().map(|mut spellings| spellings.swap_remove(0).0).collect();
        names.sort_by_cached_key(|name| (name.to_lowercase(), name.clone()));
        self.known.push(KnownCovariate { name: name.into(), levels: Some(names) });
    }
}

/// The ways in which one level is written, each with its number of cases, and the commonest first.
type Spellings = Vec<(String, usize)>;

/// Names that differ only in letter case are one level, unless nothing else differs, as in the genotypes AA, Aa and aa.
fn spellings_by_level(values: impl Iterator<Item = String>) -> Vec<Spellings> {
    let mut counts = BTreeMap::<String, usize>::new();
    values.for_each(|value| *counts.entry(value).or_default() += 1);
    let mut levels = BTreeMap::<String, Spellings>::new();
    counts.into_iter().for_each(|spelling| levels.entry(spelling.0.to_lowercase()).or_default().push(spelling));
    let mut levels: Vec<Spellings> = levels.into_values().collect();
    levels.iter_mut().for_each(|spellings| spellings.sort_by_key(|(_, cases)| Reverse(*cases)));
    match &levels[..] {
        [only] => only.iter().map(|spelling| vec![spelling.clone()]).collect(),
        _ => levels,
    }
}
