//! Opens a file or standard input, and unpacks gzip.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use flate2::read::MultiGzDecoder;

use crate::{Error, limits};

pub(crate) type Bytes = Box<dyn Read + Send>;

/// A stream whose first bytes are known.
pub(crate) struct Input {
    pub magic: Vec<u8>,
    pub bytes: Bytes,
}

impl Input {
    pub fn open(path: &Path) -> Result<Self, Error> {
        let input = Self::peek(if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })?;
        if !input.magic.starts_with(b"\x1f\x8b") {
            return Ok(input);
        }
        Self::peek(Box::new(Gzip { decoder: MultiGzDecoder::new(input.bytes.take(u64::MAX)), unpacked: 0 }))
    }

    fn peek(mut bytes: Bytes) -> Result<Self, Error> {
        let mut magic = Vec::new();
        bytes.by_ref().take(4).read_to_end(&mut magic)?;
        Ok(Self { magic: magic.clone(), bytes: Box::new(Cursor::new(magic).chain(bytes)) })
    }
}

struct Gzip {
    /// The limit of the `Take` counts down the packed bytes.
    decoder: MultiGzDecoder<io::Take<Bytes>>,
    unpacked: u64,
}

impl Read for Gzip {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.decoder.read(buffer).map_err(|error| match error.raw_os_error() {
            Some(_) => error,
            None => io::Error::other(Error::damaged("gzip file", error)),
        })?;
        self.unpacked += count as u64;
        let packed = u64::MAX - self.decoder.get_ref().limit();
        limits::check_expansion(packed, self.unpacked, "decompress the file first").map_err(io::Error::other)?;
        Ok(count)
    }
}
