//! A whole model in one run of bytes, which is read where it lies. `docs/blob.md` gives the layout.

mod contents;
mod frame;
mod layout;
mod names;
mod part;
mod predict;
mod rows;
mod targets;

pub use contents::{Blob, Predictor};
pub use frame::{ALIGNMENT, BlobError, VERSION};
pub use names::Names;
pub use predict::{Answer, CaseError};
pub use rows::{Rows, Shape};
pub use targets::Targets;
