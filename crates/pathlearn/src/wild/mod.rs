//! Keeps wild values and stamps, such as a logger's −9999, out of a fit.
//!
//! One such value would set the scale of its channel, and flatten every other case. A [`Survey`] finds the extremes of
//! all cases, [`find`] decides which of them are wild, and a [`Screened`] store loads the cases without those.

mod screen;
mod survey;
mod values;
mod verdict;

pub(crate) use screen::{Screen, Screened};
pub(crate) use survey::Survey;
pub use verdict::Wild;
pub(crate) use verdict::find;
