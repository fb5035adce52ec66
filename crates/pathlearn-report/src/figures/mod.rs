//! The figures that the commands draw, and the page is made of.

mod explanation;
mod importance;
mod results;
mod ruler;
mod weights;

pub use explanation::{explanation, sum, verdict};
pub use importance::importance;
pub use results::evaluation;
pub use weights::weight_functions;
