//! Where cases are kept: in memory while they fit, and in a temporary file after that.

mod collector;
mod journal;
mod recorded;
mod regroup;
mod scratch;
mod source;
mod spool;

pub use source::{Source, SourceBuilder};
pub use spool::Spool;
pub(crate) use {
    collector::{About, Collector},
    recorded::{Recorded, RowLabels},
    regroup::Regroup,
};
