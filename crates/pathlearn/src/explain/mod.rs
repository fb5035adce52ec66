//! What drove one prediction, and what a model's predictions depend on.
//!
//! Both come from *walks*. A walk turns one real case into another, a part at a time and in a random order, and credits
//! each part with the change in the output that it brought. The mean over walks is a Shapley value (Štrumbelj and
//! Kononenko, 2014), with each channel's stretches kept together as in Owen (1977). Only predictions are used.

mod axis;
mod case;
mod findings;
mod importance;
mod inputs;
mod parts;
mod references;
mod sample;
mod shares;
mod splice;
mod walk;
mod weights;

pub use axis::{AxisKind, Span};
pub use case::{ExplainOptions, Explanation};
pub(crate) use findings::Plan;
pub use inputs::{Input, InputKind};
pub(crate) use sample::draw;
pub use shares::{Importance, Region, Shares};
pub use weights::WeightFunctions;
