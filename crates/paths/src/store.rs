//! Cases that need not fit in memory.

use std::fmt;

use crate::{Error, Paths};

/// Cases that can be loaded a few at a time: from memory, from disk or from other machines.
pub trait Store: Sync {
    /// The number of cases.
    fn cases(&self) -> usize;

    /// The number of channels in each.
    fn channels(&self) -> usize;

    /// A case's [`Path::bytes`](crate::Path::bytes).
    fn bytes(&self, case: usize) -> usize;

    /// A case's [`Path::covariates`](crate::Path::covariates), without loading it.
    fn covariates(&self, _case: usize) -> &[f64] {
        &[]
    }

    /// The given cases, in the given order.
    fn load(&self, cases: &[usize]) -> Result<Paths<'_>, Error>;
}

/// How much is loaded at once. A chunk ends when it has so many cases, or has reached so many bytes.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct ChunkSize {
    pub cases: usize,
    pub bytes: usize,
}

impl ChunkSize {
    /// The chunks of a fit. They depend on the data alone, never on free memory.
    pub const FIT: Self = Self { cases: 2048, bytes: 16 << 20 };
}

impl dyn Store + '_ {
    /// Divides `cases` into chunks to load.
    pub fn chunks<'a>(&self, mut cases: &'a [usize], size: ChunkSize) -> impl Iterator<Item = &'a [usize]> {
        std::iter::from_fn(move || {
            let (mut count, mut bytes) = (0, 0);
            while count < cases.len().min(size.cases) && bytes < size.bytes {
                bytes += self.bytes(cases[count]);
                count += 1;
            }
            cases.split_off(..count).filter(|chunk| !chunk.is_empty())
        })
    }

    /// Loads as many of `cases`, from the first on, as make one chunk of a fit.
    pub fn first_chunk(&self, cases: &[usize]) -> Result<Paths<'_>, Error> {
        self.load(self.chunks(cases, ChunkSize::FIT).next().unwrap_or_default())
    }

    /// Loads every case.
    pub fn load_all(&self) -> Result<Paths<'_>, Error> {
        self.load(&Vec::from_iter(0..self.cases()))
    }

    /// The bytes of all cases.
    pub fn total_bytes(&self) -> usize {
        (0..self.cases()).map(|case| self.bytes(case)).sum()
    }

    /// The most bytes in any chunk of a fit.
    pub fn chunk_bytes(&self) -> usize {
        let largest = (0..self.cases()).map(|case| self.bytes(case)).max().unwrap_or(0);
        self.total_bytes().min(ChunkSize::FIT.bytes + largest)
    }
}

impl fmt::Debug for dyn Store + '_ {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Store of {} cases with {} channels", self.cases(), self.channels())
    }
}

impl Store for Paths<'_> {
    fn cases(&self) -> usize {
        self.len()
    }

    fn channels(&self) -> usize {
        self.channel_count()
    }

    fn bytes(&self, case: usize) -> usize {
        self.get(case).bytes()
    }

    fn covariates(&self, case: usize) -> &[f64] {
        self.get(case).covariates()
    }

    fn load(&self, cases: &[usize]) -> Result<Paths<'_>, Error> {
        Ok(self.select(cases.iter().copied()))
    }
}

/// Some of a store's cases.
#[derive(Clone, Copy, Debug)]
pub struct Subset<'a> {
    /// All the cases.
    pub whole: &'a dyn Store,
    /// Those that are taken, in their new order.
    pub cases: &'a [usize],
}

impl Store for Subset<'_> {
    fn cases(&self) -> usize {
        self.cases.len()
    }

    fn channels(&self) -> usize {
        self.whole.channels()
    }

    fn bytes(&self, case: usize) -> usize {
        self.whole.bytes(self.cases[case])
    }

    fn covariates(&self, case: usize) -> &[f64] {
        self.whole.covariates(self.cases[case])
    }

    fn load(&self, cases: &[usize]) -> Result<Paths<'_>, Error> {
        self.whole.load(&pick(self.cases, cases))
    }
}

/// The entries of the given cases, from a list with one entry a case.
pub fn pick<T: Clone>(list: &[T], cases: &[usize]) -> Vec<T> {
    cases.iter().map(|&case| list[case].clone()).collect()
}
