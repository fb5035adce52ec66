//! Finished cases, in memory or on disk.

use paths::{Paths, PathsBuilder};

use super::scratch::Scratch;
use crate::Error;

/// The numbers of a [`Source`](crate::Source).
#[derive(Debug)]
pub struct Spool(pub(super) Kept);

#[derive(Debug)]
pub(super) enum Kept {
    Memory(Paths<'static>),
    Disk(Disk),
}

/// Cases as `Path::pack` writes them.
#[derive(Debug)]
pub(super) struct Disk {
    file: Scratch,
    pub channels: usize,
    /// Where each case starts in the file, and where the last one ends.
    pub offsets: Vec<u64>,
}

impl Disk {
    pub fn new(channels: usize) -> Result<Self, Error> {
        Ok(Self { file: Scratch::new()?, channels, offsets: vec![0] })
    }

    pub fn append(&mut self, paths: &Paths<'_>) -> Result<(), Error> {
        let mut floats = Vec::new();
        for path in paths.iter() {
            floats.clear();
            path.pack(&mut floats);
            self.file.append(&floats)?;
            self.offsets.push(self.file.len());
        }
        Ok(())
    }

    /// As `Path::bytes` gave for the case before it was written.
    pub fn bytes(&self, case: usize) -> usize {
        8 * ((self.offsets[case + 1] - self.offsets[case]) as usize + 2 * self.channels)
    }

    pub fn load(&self, cases: &[usize]) -> Result<Paths<'static>, Error> {
        let (mut builder, mut floats) = (PathsBuilder::new(self.channels), Vec::new());
        for &case in cases {
            self.file.read(self.offsets[case]..self.offsets[case + 1], &mut floats)?;
            builder.push_packed(&mut &floats[..])?;
        }
        Ok(builder.finish())
    }
}
