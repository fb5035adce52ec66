//! What is known of each case as a whole, such as an age or a site, and how it becomes one number for the model.

mod known;
mod learning;
mod matching;

pub use known::KnownCovariate;
pub(crate) use known::kinds;
pub use learning::{Covariates, MAX_COVARIATES};
