//! A folder with all that a newcomer needs to run a model from C or JavaScript.

mod c;
mod folder;

pub use folder::{Kit, Language};
