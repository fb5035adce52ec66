//! Models whose blob must fit in so many bytes.
//!
//! A small model is drawn like any other. It keeps the banks, neurons and features that are worth most for their bytes,
//! and its numbers are rounded before it is judged. So it is an ordinary model, which a blob can hold in fewer bytes.

pub(crate) mod budget;
pub(crate) mod catalogue;
pub(crate) mod choice;
mod fit;
mod packed;
mod pruning;
mod refit;
mod rounding;
#[cfg(test)]
mod tests;
