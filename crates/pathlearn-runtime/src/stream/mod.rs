//! Takes samples one at a time, and answers for each window that they complete.

mod buffer;
mod changes;
mod options;
mod windows;

pub use options::Options;
pub use windows::{Event, Stream};
