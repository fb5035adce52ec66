//! Data sets of paths, and their file formats: `.ts`, UCR text, ARFF, CSV, `.npy` and folders, and by the features
//! of their names `parquet`, `xlsx`, `npz`, `mat` and `wav`.
//!
//! ```
//! use path_io::{ReadOptions, Targets, read};
//!
//! # let folder = tempfile::tempdir()?;
//! # let file = folder.path().join("pulse.csv");
//! std::fs::write(&file, "id,time,pulse,label\nann,0,80,ill\nbob,0,60,well\nann,5,72,ill\n")?;
//! let data = read(&file, &ReadOptions::default())?;
//! assert_eq!(data.paths.get(0).channel(0).values, [80.0, 72.0]);
//! assert_eq!(data.targets, Targets::Labels(vec!["ill".into(), "well".into()]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Every reader hands finished cases to one collector, which keeps them in memory or in a temporary file. So [`read`]
//! and [`Source`] cannot disagree.

mod covariates;
mod dataset;
mod error;
mod formats;
pub mod limits;
mod options;
mod recordings;
mod several;
mod store;
mod table;
mod targets;
mod text;
mod write;

pub use covariates::{as_levels, check_covariate};
pub use dataset::Dataset;
pub use error::Error;
pub use formats::without_extension;
pub use options::{DateOrder, Decimal, Format, Layout, LineRanges, NamePattern, ReadOptions};
pub use paths::{Cut, Extent, Windowing};
pub use recordings::{Part, Recordings, Truth};
pub use store::{Source, SourceBuilder, Spool};
pub use table::{Column, Row, RowReader};
pub use targets::Targets;
pub use text::{Spelling, Stamp, escape, unescape};
pub use write::{write, write_atomically};

/// Reads a file, a folder or standard input (`-`) into memory. The format is told from the content.
pub fn read(path: impl AsRef<std::path::Path>, options: &ReadOptions) -> Result<Dataset, Error> {
    Source::open(path, options, usize::MAX)?.into_dataset()
}
