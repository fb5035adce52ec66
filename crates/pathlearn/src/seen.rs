//! What a model keeps of its training data, so that none of it can pass for evidence about the model.

use paths::Store;
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use crate::dependence::Dependence;
use crate::marks::{Mark, each_chunk};
use crate::{Cases, Error, fingerprint};

/// Distinct hashes in ascending order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Hashes(Vec<u64>);

impl Hashes {
    pub fn as_slice(&self) -> &[u64] {
        &self.0
    }

    fn contains(&self, hash: u64) -> bool {
        self.0.last().is_some_and(|&largest| hash <= largest) && self.0.binary_search(&hash).is_ok()
    }
}

impl FromIterator<u64> for Hashes {
    fn from_iter<I: IntoIterator<Item = u64>>(hashes: I) -> Self {
        let mut sorted = Vec::from_iter(hashes);
        sorted.sort_unstable();
        sorted.dedup();
        Self(sorted)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Seen {
    pub cases: Hashes,
    /// What a model of format version 1 has in place of `cases`.
    pub exact_cases: Hashes,
    /// A sample of the passages of the recordings, if the cases were windows.
    pub passages: Hashes,
    /// The names of the groups, if the cases had any.
    pub groups: Hashes,
}

impl Seen {
    pub fn new(marks: &[Mark], passages: Vec<u64>, groups: Option<&[String]>) -> Self {
        Self {
            cases: marks.iter().map(|mark| mark.fingerprint).collect(),
            exact_cases: Hashes::default(),
            passages: passages.into_iter().collect(),
            groups: groups.unwrap_or_default().iter().map(|name| xxh3_64(name.as_bytes())).collect(),
        }
    }

    /// Refuses `cases` if training had any of them, their rows or their groups. `store` has their paths as they were given,
    /// with the model's channels.
    pub fn check(&self, cases: Cases<'_>, store: &dyn Store, dependence: &Dependence) -> Result<(), Error> {
        let identities = &dependence.identities;
        let mut is_seen: Vec<bool> =
            identities.iter().map(|hash| hash.is_some_and(|hash| self.cases.contains(hash))).collect();
        let mut shares_rows = Vec::new();
        if !(self.exact_cases.0.is_empty() && self.passages.0.is_empty()) {
            each_chunk(store, |first, paths| {
                for (case, path) in (first..).zip(paths.iter()).filter(|_| !self.exact_cases.0.is_empty()) {
                    let hash = fingerprint::of_exact_case(path, &mut Vec::new());
                    is_seen[case] |= identities[case].is_some() && self.exact_cases.contains(hash);
                }
                let known = |case| fingerprint::of_passages(paths.get(case), |hash| self.passages.contains(hash));
                shares_rows.par_extend((0..paths.len()).into_par_iter().map(|case| !known(case).is_empty()));
            })?;
        }
        if let Some(first) = is_seen.iter().position(|&seen| seen) {
            return Err(Error::Seen { count: is_seen.iter().filter(|&&seen| seen).count(), case: cases.id(first) });
        }
        if let Some(first) = shares_rows.iter().position(|&shares| shares) {
            return Err(Error::SeenRows { case: cases.id(first) });
        }
        match cases.groups {
            None if !self.groups.0.is_empty() => Err(Error::NoGroups),
            None => Ok(()),
            Some(groups) => match groups.iter().find(|name| self.groups.contains(xxh3_64(name.as_bytes()))) {
                Some(group) => Err(Error::SeenGroup { group: group.clone() }),
                None => Ok(()),
            },
        }
    }
}
