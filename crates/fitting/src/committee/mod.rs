//! The members that may join a ridge readout, and the weighing of each by its held-out error.
//!
//! All work on one aim: some classes, or one column of values. Each gives scores for its training cases from fits that
//! did not see their blocks, and a [`Panel`] says from those what share it deserves.

mod discriminant;
mod forest;
mod link;
mod panel;
mod relevance;
mod slopes;
mod smooth;
mod split;
#[cfg(test)]
mod tests;
mod tree;

pub use discriminant::Discriminant;
pub use forest::{Grower, MAX_CASES};
pub use link::link;
pub use panel::Panel;
pub use relevance::relevance;
pub use smooth::Smooth;
