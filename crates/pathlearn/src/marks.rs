//! What the cases' own values show of how they depend on one another.

use std::collections::HashMap;

use paths::{ChunkSize, CovariateRows, Path, Paths, Store};
use rayon::prelude::*;

use crate::Error;
use crate::fingerprint::{self, TELLING_VALUES, full_channels, is_telling};

/// How many passages of its recordings a model keeps: those with the least hashes, which are a fair sample. A file that
/// holds a thousandth of the training rows is all but sure to have one.
const PASSAGES: usize = 8192;
/// A flat case that occurs this often, as a sensor at rest gives, is a common value and no copy.
const COMMON: usize = 3;

/// What is noted of one case.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Mark {
    pub fingerprint: u64,
    /// Whether every channel is constant.
    pub is_flat: bool,
    pub rows: usize,
    /// The row of the case before it at which it starts, if the two are overlapping windows.
    pub starts_at: Option<usize>,
}

/// Visits every chunk of a store, with its first case's position.
pub(crate) fn each_chunk(store: &dyn Store, mut visit: impl FnMut(usize, &Paths<'_>)) -> Result<(), Error> {
    for chunk in store.chunks(&Vec::from_iter(0..store.cases()), ChunkSize::FIT) {
        fitting::interrupt::check();
        visit(chunk[0], &store.load(chunk)?);
    }
    Ok(())
}

/// The mark of every case.
pub(crate) fn marks(store: &dyn Store, covariates: &CovariateRows) -> Result<Vec<Mark>, Error> {
    let (mut marks, mut seams) = (Vec::with_capacity(store.cases()), Vec::new());
    each_chunk(store, |first, paths| {
        let mark = |words: &mut Vec<_>, case: usize| {
            let path = paths.get(case);
            Mark {
                fingerprint: fingerprint::of_case(path, words),
                is_flat: path.channels().all(|channel| channel.values.windows(2).all(|pair| pair[0] == pair[1])),
                rows: path.length(),
                starts_at: case.checked_sub(1).and_then(|before| start_within(paths.get(before), path)),
            }
        };
        marks.par_extend((0..paths.len()).into_par_iter().with_min_len(16).map_init(Vec::new, mark));
        seams.push(first);
    })?;
    join(&mut marks, &seams, store)?;
    add_covariates(&mut marks, covariates);
    Ok(marks)
}

/// Cases with the same curves are copies only if they have the same covariates too.
pub(crate) fn add_covariates(marks: &mut [Mark], covariates: &CovariateRows) {
    for (case, mark) in marks.iter_mut().enumerate() {
        mark.fingerprint = fingerprint::with_covariates(mark.fingerprint, covariates.row(case));
    }
}

/// Compares the cases at `seams` with the ones before them, which were marked apart.
pub(crate) fn join(marks: &mut [Mark], seams: &[usize], store: &dyn Store) -> Result<(), Error> {
    for &case in seams.iter().filter(|&&case| 0 < case && case < store.cases()) {
        let pair = store.load(&[case - 1, case])?;
        marks[case].starts_at = start_within(pair.get(0), pair.get(1));
    }
    Ok(())
}

/// The row from which `earlier` holds, to its end, the very values that `later` starts with.
fn start_within(earlier: Path<'_>, later: Path<'_>) -> Option<usize> {
    let (earlier, later) = (full_channels(earlier), full_channels(later));
    let (first, start) = (*earlier.first()?, *later.first()?.first()?);
    let starts = (1..first.len().saturating_sub(TELLING_VALUES)).filter(|&row| first[row] == start);
    let shared = |row: usize| (first.len() - row).min(later[0].len());
    let matches =
        |&row: &usize| earlier.iter().zip(&later).all(|(a, b)| a[row..][..shared(row)].iter().eq(&b[..shared(row)]));
    // Only the first match is judged, since a flat case would match everywhere.
    starts.into_iter().find(matches).filter(|&row| earlier.len() == later.len() && is_telling(&later, 0..shared(row)))
}

/// Each case's fingerprint, unless it is of a common flat case, which says nothing of where it came from.
pub(crate) fn identities(marks: &[Mark]) -> Vec<Option<u64>> {
    let mut flat = HashMap::<u64, usize>::new();
    marks.iter().filter(|mark| mark.is_flat).for_each(|mark| *flat.entry(mark.fingerprint).or_default() += 1);
    let is_common = |mark: &Mark| mark.is_flat && flat[&mark.fingerprint] >= COMMON;
    marks.iter().map(|mark| (!is_common(mark)).then_some(mark.fingerprint)).collect()
}

/// A sample of the hashes of the cases' passages.
pub(crate) fn passages(store: &dyn Store) -> Result<Vec<u64>, Error> {
    let mut least = Vec::new();
    each_chunk(store, |_, paths| {
        // The limit falls as the sample fills, and only hashes below it are examined.
        for cases in Vec::from_iter(0..paths.len()).chunks(64) {
            let limit = least.get(PASSAGES - 1).copied().unwrap_or(u64::MAX);
            let found =
                cases.par_iter().flat_map_iter(|&case| fingerprint::of_passages(paths.get(case), |hash| hash < limit));
            least.par_extend(found);
            least = least_passages(std::mem::take(&mut least));
        }
    })?;
    Ok(least)
}

/// The sample among some hashes of passages, in ascending order.
pub(crate) fn least_passages(mut hashes: Vec<u64>) -> Vec<u64> {
    hashes.sort();
    hashes.dedup();
    hashes.truncate(PASSAGES);
    hashes
}
