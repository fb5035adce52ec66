//! The members that join the default model's ridge readout.

mod fit;
mod members;
mod owned;
mod purse;
mod sample;
mod trial;

pub(crate) use fit::Candidates;
pub use members::MemberKind;
pub use owned::{Committee, Forests, Network};
pub(crate) use purse::Purse;
pub(crate) use sample::levels_within;
