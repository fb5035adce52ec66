//! The bounds against reference values, against what they bound, and over repeated draws from a known law.

mod coverage;
mod properties;
#[path = "../../../../tests/reference/read.rs"]
mod read;
mod reference;
