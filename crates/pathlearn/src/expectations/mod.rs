//! What a model expects of new cases. The runtime decides how they are brought to it.

mod axis;
mod curves;
mod given;
mod matching;
mod mismatch;
mod record;

pub(crate) use axis::Axis;
pub(crate) use curves::Gaussian;
pub use mismatch::Mismatch;
pub use pathlearn_runtime::matching::Bounds;
pub use record::Expectations;
