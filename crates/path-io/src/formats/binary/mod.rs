//! Tells binary formats by their first bytes, and opens those that are read.

// What the formats share is not all used unless all of them are built.
#![cfg_attr(
    not(all(feature = "mat", feature = "npz", feature = "parquet", feature = "wav", feature = "xlsx")),
    allow(dead_code)
)]

#[cfg(any(feature = "npz", feature = "xlsx"))]
mod archive;
mod arrays;
mod guard;
#[cfg(feature = "mat")]
mod mat;
mod npy;
#[cfg(feature = "parquet")]
mod parquet;
mod unread;
#[cfg(feature = "wav")]
mod wav;
#[cfg(feature = "xlsx")]
mod xlsx;

use std::path::Path;

pub(super) use arrays::Arrays;
#[cfg(feature = "parquet")]
pub(super) use parquet::open_folder as open_parquet_folder;

use crate::table::Table;
use crate::text::{Bytes, Input};
use crate::{Error, ReadOptions};

/// What a file holds.
pub(super) enum Content {
    Text(Bytes),
    /// A workbook's sheet, as CSV.
    Sheet(Bytes),
    Table(Table<'static>),
    Arrays(Arrays),
}

pub(super) fn open(path: &Path, options: &ReadOptions) -> Result<Content, Error> {
    let input = Input::open(path)?;
    match &input.magic[..] {
        [0x93, b'N', b'U', b'M', ..] => of_arrays(Arrays::new(".npy", vec![npy::open("", input.bytes)?]), options),
        #[cfg(feature = "parquet")]
        [b'P', b'A', b'R', b'1', ..] => parquet::open(input.into_file()?, options).map(Content::Table),
        #[cfg(feature = "wav")]
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'A', b'V', b'E', ..] => {
            wav::open(input.into_file()?, options).map(Content::Table)
        }
        #[cfg(feature = "mat")]
        magic if magic.starts_with(b"MATLAB 5.0") => of_arrays(Arrays::new(".mat", mat::open(input.bytes)?), options),
        #[cfg(any(feature = "npz", feature = "xlsx"))]
        [b'P', b'K', 3, 4, ..] => of_archive(archive::Archive::open(input.into_file()?)?, options),
        magic => {
            unread::check(magic, path, options)?;
            options.refuse("a text file", &["sheet", "channels_first", "channels_last"])?;
            Ok(Content::Text(input.bytes))
        }
    }
}

#[cfg(any(feature = "npz", feature = "xlsx"))]
fn of_archive(archive: archive::Archive, options: &ReadOptions) -> Result<Content, Error> {
    #[cfg(feature = "xlsx")]
    if archive.names.iter().any(|name| name.eq_ignore_ascii_case("xl/workbook.xml")) {
        return xlsx::open(archive, options).map(Content::Sheet);
    }
    #[cfg(feature = "npz")]
    if archive.names.iter().all(|name| name.ends_with(".npy") && !name.contains('/')) {
        return of_arrays(Arrays::new(".npz", npy::open_all(archive)?), options);
    }
    Err(unread::archive(&archive.names))
}

fn of_arrays(arrays: Arrays, options: &ReadOptions) -> Result<Content, Error> {
    if arrays.is_table(options) { arrays.into_table(options).map(Content::Table) } else { Ok(Content::Arrays(arrays)) }
}
