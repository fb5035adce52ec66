//! The figures that the commands draw, and the page is made of.

mod explanation;
pub(crate) mod importance;
pub(crate) mod results;
pub(crate) mod ruler;
mod weights;

pub use explanation::{explanation, sum, verdict};
pub use importance::importance;
pub use results::evaluation;
pub use weights::weight_functions;
