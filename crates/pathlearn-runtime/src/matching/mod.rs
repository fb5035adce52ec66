//! What a model expects of new cases' times, and how a case is brought to them.

mod axis;
mod curves;
mod decision;
mod expectations;
mod given;
mod pace;
mod placing;
mod windows;

pub use axis::{Axis, SAME};
pub use curves::{Curves, MAX_COMPONENTS};
pub use decision::LEAST_SHARE;
pub use expectations::{Bounds, Expectations, Timing};
pub use given::Given;
pub use pace::MAX_STEPS;
pub use placing::Placing;
