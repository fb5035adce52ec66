//! Opens a file or standard input, and unpacks gzip.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek};
use std::path::Path;

use flate2::read::MultiGzDecoder;

use crate::{Error, limits};

pub(crate) type Bytes = Box<dyn Read + Send>;

/// A stream whose first bytes are known.
pub(crate) struct Input {
    pub magic: Vec<u8>,
    pub bytes: Bytes,
    /// The same bytes, if they are a file on disk.
    file: Option<File>,
}

impl Input {
    pub fn open(path: &Path) -> Result<Self, Error> {
        let file = if path == "-" { None } else { Some(File::open(path)?) };
        let input = Self::peek(match &file {
            Some(file) => Box::new(file.try_clone()?),
            None => Box::new(io::stdin()),
        })?;
        if !input.magic.starts_with(b"\x1f\x8b") {
            return Ok(Self { file: file.filter(|_| path.is_file()), ..input });
        }
        Self::peek(Box::new(Gzip { decoder: MultiGzDecoder::new(input.bytes.take(u64::MAX)), unpacked: 0 }))
    }

    /// The bytes as a file that allows seeking. Those of a pipe or a gzipped file are copied to a temporary one.
    #[cfg_attr(not(any(feature = "npz", feature = "parquet", feature = "wav", feature = "xlsx")), expect(dead_code))]
    pub fn into_file(mut self) -> Result<File, Error> {
        let mut file = match self.file {
            Some(file) => file,
            None => tempfile::tempfile().and_then(|mut copy| io::copy(&mut self.bytes, &mut copy).map(|_| copy))?,
        };
        file.rewind()?;
        Ok(file)
    }

    fn peek(mut bytes: Bytes) -> Result<Self, Error> {
        // Beyond four bytes, it takes only what has come, as a live stream may be slow to send more.
        let (mut magic, mut more) = (Vec::new(), [0; 512]);
        if bytes.by_ref().take(4).read_to_end(&mut magic)? == 4 && !magic.contains(&b'\n') {
            let count = bytes.read(&mut more)?;
            magic.extend(&more[..count]);
        }
        Ok(Self { magic: magic.clone(), bytes: Box::new(Cursor::new(magic).chain(bytes)), file: None })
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
