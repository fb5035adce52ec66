//! Paths as the runtime takes them.

use pathlearn_runtime::{Case, Channel};
use paths::{ChunkSize, Path, Store};
use rayon::prelude::*;

use crate::Error;

/// A path's channels in the runtime's form. No value is copied.
pub(crate) struct Borrowed<'a> {
    duration: f64,
    channels: Vec<Channel<'a>>,
    covariates: &'a [f64],
}

impl<'a> Borrowed<'a> {
    pub(crate) fn new(path: Path<'a>) -> Self {
        Self { duration: path.duration(), channels: path.channels().collect(), covariates: path.covariates() }
    }

    pub(crate) fn case(&self) -> Case<'_> {
        Case { duration: self.duration, channels: &self.channels, covariates: self.covariates }
    }
}

/// Makes `scratch` at least `room` long. It is kept from case to case.
pub(crate) fn grown(scratch: &mut Vec<f32>, room: usize) -> &mut [f32] {
    if scratch.len() < room {
        *scratch = vec![0.0; room];
    }
    scratch
}

/// Zeros for so many `cases`.
pub(crate) fn blank_rows(cases: usize, width: usize) -> Vec<f32> {
    let mut rows = vec![0.0; cases * width];
    paths::prefer_huge_pages(&mut rows);
    rows
}

/// A row of `width` numbers for each of a store's `cases`, a chunk at a time. `write` gets the case, scratch space that
/// it may grow, and the row.
pub(crate) fn rows_of(
    store: &dyn Store,
    cases: &[usize],
    width: usize,
    write: impl Fn(Case<'_>, &mut Vec<f32>, &mut [f32]) + Sync,
) -> Result<Vec<f32>, Error> {
    let mut rows = blank_rows(cases.len(), width);
    write_rows(store, cases, &mut rows, write)?;
    Ok(rows)
}

/// As [`rows_of`], into `rows`.
pub(crate) fn write_rows(
    store: &dyn Store,
    cases: &[usize],
    mut rows: &mut [f32],
    write: impl Fn(Case<'_>, &mut Vec<f32>, &mut [f32]) + Sync,
) -> Result<(), Error> {
    let width = rows.len() / cases.len().max(1);
    for chunk in store.chunks(cases, ChunkSize::FIT) {
        let (paths, rows) = (store.load(chunk)?, rows.split_off_mut(..chunk.len() * width).unwrap_or_default());
        rows.par_chunks_exact_mut(width).enumerate().for_each_init(Vec::new, |scratch, (case, row)| {
            fitting::interrupt::check();
            write(Borrowed::new(paths.get(case)).case(), scratch, row);
        });
    }
    Ok(())
}
