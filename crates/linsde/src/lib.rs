//! The stochastic linear RNN and its exact Gaussian law.

mod error;
mod exponential;

pub use error::Error;
pub use exponential::exponential;
