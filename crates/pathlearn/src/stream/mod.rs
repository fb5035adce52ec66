//! Predictions for cases whose rows are still arriving.

mod buffer;
mod case;
mod cases;
mod event;
mod link;
mod moments;
mod options;
mod setup;
mod windows;

pub use cases::Stream;
pub use event::{Event, EventKind};
pub use options::StreamOptions;
