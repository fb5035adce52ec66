//! The header that says what a blob is, and that it arrived whole.

use core::fmt;

use bytemuck_derive::{Pod, Zeroable};
use xxhash_rust::xxh32::xxh32;

use super::contents::Blob;
use super::part::{Reader, Writer};
use crate::committee::Committee;
use crate::flaw::Flaw;
use crate::parts::Parts;

/// The version of this runtime's blobs.
pub const VERSION: u32 = 1;
/// A blob starts at an address that is a multiple of this, and its length is one too.
pub const ALIGNMENT: usize = 8;

const MAGIC: [u8; 4] = *b"PLRN";

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 4],
    /// That of the runtime which it needs.
    version: u32,
    /// In bytes, with this header.
    length: u32,
    /// XXH32 of all that follows the header, with a seed of 0.
    checksum: u32,
}

const HEADER: usize = size_of::<Header>();

/// Why some bytes are no usable blob.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlobError {
    /// They do not start as one.
    NotABlob,
    /// It needs this version of the runtime, which is not [`VERSION`].
    Version(u32),
    /// They are fewer than its header says.
    CutShort,
    /// Their address is no multiple of [`ALIGNMENT`].
    Misaligned,
    /// They have changed since they were written.
    Checksum,
    /// It needs [parts](Blob::parts) that this build lacks.
    LeftOut,
    /// The model in them does not pass its checks.
    Flawed(Flaw),
}

impl BlobError {
    /// What is wrong and what to do, without any formatting.
    pub fn text(&self) -> &'static str {
        match self {
            Self::NotABlob => "this is not a pathlearn blob; make one by exporting a model",
            Self::Version(_) => "the blob needs another version of the runtime; export it again with this release",
            Self::CutShort => "the blob is cut short; copy it again, and give its whole length",
            Self::Misaligned => "the blob must start at an address that is a multiple of 8",
            Self::Checksum => "the blob is damaged, as its checksum shows; copy it again",
            Self::LeftOut => "the model needs parts that this runtime lacks; build it with the feature `full`",
            Self::Flawed(Flaw(what)) => what,
        }
    }
}

impl fmt::Display for BlobError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Version(needed) => write!(out, "{} (it needs {needed}, and this is {VERSION})", self.text()),
            Self::Flawed(_) => write!(out, "the blob is damaged: {}", self.text()),
            _ => out.write_str(self.text()),
        }
    }
}

impl core::error::Error for BlobError {}

impl<'a> Blob<'a> {
    /// Checks the blob at the start of `bytes`, and borrows its arrays. Whatever follows it, as in a page of flash, is ignored.
    pub fn open(bytes: &'a [u8]) -> Result<Self, BlobError> {
        if !bytes.starts_with(&MAGIC) {
            return Err(BlobError::NotABlob);
        }
        let header: Header = bytemuck::cast(*bytes.first_chunk::<HEADER>().ok_or(BlobError::CutShort)?);
        if header.version != VERSION {
            return Err(BlobError::Version(header.version));
        }
        let bytes = bytes.get(..header.length as usize).ok_or(BlobError::CutShort)?;
        if bytes.get(HEADER..).is_none_or(|body| xxh32(body, 0) != header.checksum) {
            return Err(BlobError::Checksum);
        }
        if !bytes.as_ptr().addr().is_multiple_of(ALIGNMENT) {
            return Err(BlobError::Misaligned);
        }
        let mut reader = Reader { bytes, position: HEADER, is_sound: true };
        let blob: Self = reader.read();
        Flaw::unless(reader.is_sound, "a part runs past the end, or is of no known kind").map_err(BlobError::Flawed)?;
        if blob.parts() > Parts::BUILT {
            return Err(BlobError::LeftOut);
        }
        blob.check().map_err(BlobError::Flawed)?;
        Ok(blob)
    }

    /// The bytes that [`Self::write`] fills.
    pub fn size(&self) -> usize {
        self.write_body(&mut []).next_multiple_of(ALIGNMENT)
    }

    /// Fills `bytes`, which are as many as [`Self::size`], with what [`Self::open`] reads.
    pub fn write(&self, bytes: &mut [u8]) {
        bytes.fill(0);
        self.write_body(bytes);
        let (length, checksum) = (bytes.len() as u32, xxh32(&bytes[HEADER..], 0));
        let header = Header { magic: MAGIC, version: VERSION, length, checksum };
        bytes[..HEADER].copy_from_slice(bytemuck::bytes_of(&header));
    }

    /// Returns where it ends.
    fn write_body(&self, bytes: &mut [u8]) -> usize {
        let mut writer = Writer { bytes, position: HEADER };
        writer.write(self);
        writer.position
    }
}

impl Committee<'_> {
    /// The most that its members add to a blob.
    pub fn bytes(&self) -> usize {
        let end_of = |committee: &Self| {
            let mut writer = Writer { bytes: &mut [], position: 0 };
            writer.write(committee);
            writer.position
        };
        match end_of(self) - end_of(&Self::default()) {
            0 => 0,
            // It may start elsewhere within a word, and so may what follows it.
            bytes => bytes + 2 * ALIGNMENT,
        }
    }
}
