//! The ridge readout on many single-precision features, stored as one row a case.
//!
//! It minimises Σᵢ wᵢ |yᵢ − b − Σⱼ zᵢⱼ cⱼ|² + λ Σⱼ |cⱼ|² / gⱼ over standardised features z. The penalty λ has the least
//! error with each block of cases held out, in closed form, and the gains g are shared within each [`FeatureSet`] of features.
//! A [`Pilot`] chooses the gains. [`Cases`] then solves in cases, or [`Design`] and [`Sums`] in features, a chunk at a time.

mod byte_products;
mod bytes;
mod cases;
mod cholesky;
mod dual;
mod evidence;
mod features;
mod grams;
mod panels;
mod penalty;
mod pilot;
mod readout;
mod standard;
mod sums;
#[cfg(test)]
mod tests;
mod weighing;

pub use cases::Cases;
pub use features::{Design, Keep};
pub use pilot::{Pilot, Weighed};
pub use readout::{Readout, Solution};
pub use standard::{FeatureSet, Standardiser};
pub use sums::{Sums, reduce, restore};
