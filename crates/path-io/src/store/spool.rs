//! Finished cases, in memory or on disk.

use paths::{Channel, Paths, PathsBuilder, Times};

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

/// A case is its start and duration, then for each channel its length, its step or NaN, any stamps, and its values.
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
        for path in paths.iter() {
            self.file.append(&[path.start(), path.duration()])?;
            for channel in path.channels() {
                let (step, stamps) = match channel.times {
                    Times::Even { step } => (step, &[][..]),
                    Times::At(stamps) => (f64::NAN, stamps),
                };
                for floats in [&[channel.len() as f64, step], stamps, channel.values] {
                    self.file.append(floats)?;
                }
            }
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
            let mut rest = &floats[2..];
            let channels = (0..self.channels).map(|_| {
                let (len, step) = (rest[0] as usize, rest[1]);
                let (stamps, values) = rest[2..].split_at(if step.is_nan() { len } else { 0 });
                rest = &values[len..];
                let times = if step.is_nan() { Times::At(stamps) } else { Times::Even { step } };
                Channel { times, values: &values[..len] }
            });
            builder.push_channels(floats[0], floats[1], &channels.collect::<Vec<_>>())?;
        }
        Ok(builder.finish())
    }
}
