//! Classification and regression of paths: series and curves of any length, sampled at any times, with gaps.
//!
//! One [`Model`] holds a fit of any [`Kind`] with its labels, channel names and scaling, and saves as one file.
//!
//! ```
//! use pathlearn::paths::Paths;
//! use pathlearn::{Model, Settings, Target};
//!
//! // Twenty waves of 50 points, slow and fast in turn.
//! let wave = |case: usize| (0..50).map(move |at| ((1 + 2 * (case % 2)) as f64 * at as f64 / 5.0 + case as f64).sin());
//! let paths = Paths::regular((0..20).flat_map(wave).collect::<Vec<_>>(), 1, 50)?;
//! let labels = Target::from_labels(&["slow", "fast"].repeat(10));
//!
//! let model = Model::fit(&paths, &labels, None, &Settings::default())?;
//! let model = Model::from_bytes(&model.to_bytes()?)?;
//! let probabilities = model.predict(&Paths::regular(wave(21).collect::<Vec<_>>(), 1, 50)?)?;
//! assert_eq!(model.classes().unwrap(), ["fast", "slow"]);
//! assert!(probabilities[(0, 0)] > 0.5);
//! # Ok::<(), pathlearn::Error>(())
//! ```

mod archive;
mod cases;
mod channels;
mod cross_validation;
mod error;
mod evaluation;
mod explain;
mod file;
mod fingerprint;
mod held_out;
mod kinds;
pub mod lifted;
mod memory;
mod model;
mod report;
mod settings;
mod store;
mod stream;
mod target;
mod training;

pub use archive::{FORMAT_VERSION, MAX_MODEL_BYTES};
pub use cases::Cases;
pub use channels::Channels;
pub use cross_validation::{CrossValidation, Split, cross_validate};
pub use error::{Error, listing};
pub use evaluation::{ClassResults, Evaluation, ValueResults};
pub use explain::Explanation;
pub use faer::Mat;
pub use fingerprint::fingerprints;
pub use held_out::{Certificate, Conformal, HeldOut};
pub use memory::Memory;
pub use model::Model;
pub use report::{Report, Suspect};
pub use settings::{Kind, Settings};
pub use store::{Store, runs};
pub use stream::Stream;
pub use target::{MAX_CLASSES, Target, Task};
pub use {classifier, fitting, fmlp, learning_theory, lift, linsde, path_io, paths};
