//! A temporary file of floats.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use crate::Error;

/// Written first and read afterwards. It has no name, so it goes with the process however that ends.
#[derive(Debug)]
pub(super) struct Scratch {
    file: Mutex<BufWriter<File>>,
    len: u64,
}

impl Scratch {
    pub fn new() -> Result<Self, Error> {
        let file = tempfile::tempfile().map_err(explain)?;
        Ok(Self { file: Mutex::new(BufWriter::with_capacity(1 << 18, file)), len: 0 })
    }

    /// The number of floats written.
    pub fn len(&self) -> u64 {
        self.len
    }

    pub fn append(&mut self, floats: &[f64]) -> Result<(), Error> {
        self.len += floats.len() as u64;
        let file = self.file.get_mut().unwrap_or_else(PoisonError::into_inner);
        file.write_all(bytemuck::cast_slice(floats)).map_err(explain)
    }

    /// Replaces `floats` with those at the given positions.
    pub fn read(&self, range: Range<u64>, floats: &mut Vec<f64>) -> Result<(), Error> {
        floats.resize((range.end - range.start) as usize, 0.0);
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(range.start * 8)).map_err(explain)?;
        file.get_mut().read_exact(bytemuck::cast_slice_mut(floats)).map_err(explain)
    }
}

fn explain(error: io::Error) -> Error {
    let folder = std::env::temp_dir();
    let message = format!("no temporary file in {}: {error}; set TMPDIR to a folder with room", folder.display());
    io::Error::new(error.kind(), message).into()
}
