//! Zip archives, which `.npz` and `.xlsx` files are.

use std::fs::File;
use std::io::{self, Read, Write};

use zip::ZipArchive;

use super::guard::guard;
use crate::{Error, limits};

const WHAT: &str = "workbook, .npz file or zip archive";

pub(super) struct Archive {
    zip: ZipArchive<File>,
    /// The files in it.
    pub names: Vec<String>,
    /// Its size in bytes.
    pub size: u64,
    unpacked: u64,
}

impl Archive {
    pub fn open(file: File) -> Result<Self, Error> {
        let size = file.metadata()?.len();
        let zip = guard(WHAT, || ZipArchive::new(file))?;
        let names = zip.file_names().map(|name| name.map(String::from).unwrap_or_default()).collect();
        Ok(Self { zip, names, size, unpacked: 0 })
    }

    /// Unpacks one file. The limit is on the bytes that come, as the sizes that an archive declares may be false.
    pub fn unpack(&mut self, index: usize, out: &mut impl Write, remedy: &str) -> Result<(), Error> {
        let allowed = limits::most_unpacked(self.size).saturating_sub(self.unpacked);
        self.unpacked += guard(WHAT, || io::copy(&mut self.zip.by_index(index)?.take(allowed + 1), out))?;
        limits::check_expansion(self.size, self.unpacked, remedy)
    }

    pub fn into_file(self) -> File {
        self.zip.into_inner()
    }
}
