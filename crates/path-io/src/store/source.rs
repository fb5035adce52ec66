//! A data set that need not fit in memory.

use std::path::Path;

use super::spool::{Kept, Spool};
use super::{About, Collector};
use crate::error::Place;
use crate::{Dataset, Error, ReadOptions, formats};

/// A file that has been parsed once, and whose cases can be loaded in any order, any number of times.
///
/// Ids, targets and groups are those of the whole file and stay in memory, at about 200 bytes a case.
pub type Source = Dataset<Spool>;

impl Source {
    /// Reads a file, a folder or standard input (`-`), holding about `memory` bytes of its numbers at most.
    ///
    /// What does not fit goes to a file in the system's temporary folder. One case must fit.
    pub fn open(path: impl AsRef<Path>, options: &ReadOptions, memory: usize) -> Result<Self, Error> {
        options.check()?;
        let read = formats::read(path.as_ref(), options, memory).and_then(|read| read.into_source(options));
        read.map_err(|error| error.in_file(path.as_ref()))
    }

    /// The number of cases.
    pub fn len(&self) -> usize {
        match &self.paths.0 {
            Kept::Memory(paths) => paths.len(),
            Kept::Disk(disk) => disk.offsets.len() - 1,
        }
    }

    /// Whether there are no cases.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The number of channels in every case.
    pub fn channel_count(&self) -> usize {
        match &self.paths.0 {
            Kept::Memory(paths) => paths.channel_count(),
            Kept::Disk(disk) => disk.channels,
        }
    }

    /// The most memory that a case's numbers take once loaded. It does not depend on where they are kept.
    pub fn bytes(&self, case: usize) -> usize {
        match &self.paths.0 {
            Kept::Memory(paths) => paths.get(case).bytes(),
            Kept::Disk(disk) => disk.bytes(case),
        }
    }

    /// A copy of the given cases, in the given order. Each keeps the id that it has in the whole.
    pub fn load(&self, cases: impl IntoIterator<Item = usize>) -> Result<Dataset, Error> {
        let cases: Vec<usize> = cases.into_iter().collect();
        Ok(self.part(&cases, self.load_paths(&cases)?.into_owned()))
    }

    /// Only the paths of the given cases, borrowed if they are in memory.
    pub fn load_paths(&self, cases: &[usize]) -> Result<paths::Paths<'_>, Error> {
        match &self.paths.0 {
            Kept::Memory(paths) => Ok(paths.select(cases.iter().copied())),
            Kept::Disk(disk) => disk.load(cases),
        }
    }

    /// Every case in order, in chunks of at most `bytes` or of a single case.
    /// Each case counts for `extra` bytes more, which the caller needs for its results.
    pub fn chunks(&self, bytes: usize, extra: usize) -> impl Iterator<Item = Result<Dataset, Error>> {
        let mut end = 0;
        std::iter::from_fn(move || {
            let (start, mut size) = (end, 0);
            while end < self.len() && (end == start || size + self.bytes(end) + extra <= bytes) {
                size += self.bytes(end) + extra;
                end += 1;
            }
            (start < end).then(|| self.load(start..end))
        })
    }

    /// Every case, in memory.
    pub fn into_dataset(mut self) -> Result<Dataset, Error> {
        let paths = match &mut self.paths.0 {
            Kept::Memory(paths) => std::mem::replace(paths, paths::PathsBuilder::new(0).finish()),
            Kept::Disk(disk) => disk.load(&Vec::from_iter(0..disk.offsets.len() - 1))?,
        };
        Ok(self.map_paths(|_| paths))
    }
}

impl paths::Store for Source {
    fn cases(&self) -> usize {
        self.len()
    }

    fn channels(&self) -> usize {
        self.channel_count()
    }

    fn bytes(&self, case: usize) -> usize {
        self.bytes(case)
    }

    fn load(&self, cases: &[usize]) -> Result<paths::Paths<'_>, paths::Error> {
        self.load_paths(cases).map_err(|error| {
            let kind = error.io_kind().unwrap_or(std::io::ErrorKind::InvalidData);
            paths::Error::Unavailable { kind, message: error.to_string() }
        })
    }
}

/// Gathers a [`Source`] from cases that arrive in chunks.
pub struct SourceBuilder(Collector);

impl SourceBuilder {
    /// A builder that holds about `memory` bytes of numbers at most.
    pub fn new(memory: usize) -> Self {
        Self(Collector::new(memory))
    }

    /// Adds a copy of each case.
    pub fn push(&mut self, paths: &paths::Paths<'_>) -> Result<(), Error> {
        paths.iter().try_for_each(|path| self.0.copy(path, About::labelled(Place::Row(self.0.len() as u64 + 1), None)))
    }

    /// The cases, with no names and no targets.
    pub fn finish(self) -> Result<Source, Error> {
        self.0.finish()
    }
}

impl From<Dataset> for Source {
    fn from(dataset: Dataset) -> Self {
        dataset.map_paths(|paths| Spool(Kept::Memory(paths)))
    }
}
