//! What a model expects of new cases, and how they are brought to it.

mod axis;
mod curves;
mod matching;
mod mismatch;
mod pace;
mod placing;
mod record;
mod windows;

pub(crate) use axis::Axis;
pub(crate) use curves::Curves;
pub use mismatch::Mismatch;
pub use pace::Bounds;
pub use record::Expectations;
