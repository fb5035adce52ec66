//! Reads recordings from a file, to be visited whole.

use std::path::Path;

use super::whole::Recordings;
use crate::table::collect_columns;
use crate::{Column, Error, ReadOptions, formats};

impl Recordings {
    /// Reads as [`Source::open`](crate::Source::open) does with a `window`, but cuts nothing yet and drops nothing.
    pub fn open(path: impl AsRef<Path>, options: &ReadOptions, memory: usize) -> Result<Self, Error> {
        options.check()?;
        let read = formats::read(path.as_ref(), options, memory)
            .and_then(|read| read.into_recordings(options)?.with_one_label());
        read.map_err(|error| error.in_file(path.as_ref()))
    }

    /// The same from a table in memory, as for [`Dataset::from_columns`](crate::Dataset::from_columns).
    pub fn from_columns(columns: &[(String, Column<'_>)], options: &ReadOptions) -> Result<Self, Error> {
        collect_columns(columns, options)?.into_recordings(options)?.with_one_label()
    }

    /// A [`Part`](crate::Part) has room for one truth a row.
    fn with_one_label(self) -> Result<Self, Error> {
        if self.recorded.labels.columns.len() < 2 {
            return Ok(self);
        }
        Err(Error::new("a timeline is compared with one label or target", "name one column with `label` or `target`"))
    }
}
