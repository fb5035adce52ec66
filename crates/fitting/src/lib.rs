//! What every model's fit shares, on plain matrices whose rows are cases.
//!
//! ```
//! use fitting::{Seed, folds};
//!
//! let labels = [0, 0, 1, 1];
//! let splits = folds::stratified(&labels, 2, Seed(7));
//! assert!(splits.iter().all(|fold| fold.train.len() == 2 && fold.test.len() == 2));
//! ```

mod blocks;
mod calibration;
pub mod committee;
mod error;
pub mod exponential;
pub mod familiarity;
pub mod folds;
mod goal;
mod held_out;
pub mod interrupt;
pub mod lbfgs;
pub mod linalg;
pub mod margins;
pub mod metrics;
pub mod ridge;
mod seed;
mod selection;
mod shares;
mod supervision;
pub mod teams;
mod weights;

pub use blocks::{Block, Blocks};
pub use calibration::Calibration;
pub use error::Error;
pub use goal::{Aim, Goal};
pub use held_out::{Assessment, HeldOut};
pub use metrics::argmax;
pub use pathlearn_runtime::softmax;
pub use seed::{Rng, Seed, normal, normal_matrix};
pub use supervision::{Supervision, testable};
pub use weights::case_weights;
