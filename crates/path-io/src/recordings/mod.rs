//! Cuts recordings into windows, whatever format they were read from.
//!
//! With `window`, the collector keeps the rows of each case as a recording. `Recordings` labels them from any
//! intervals, and a `Slider` moves along each one. For training, `training` keeps the windows that have a label.
//! For a timeline, `parts` hands over every window and every row.

mod labelled;
mod labelling;
mod open;
mod parts;
mod slider;
mod training;
mod whole;

pub(crate) use labelled::{Labelled, Labels};
pub use parts::{Part, Truth};
pub use whole::Recordings;
