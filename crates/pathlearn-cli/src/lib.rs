//! The `pathlearn` command, and the project's plots.

pub mod plot;
