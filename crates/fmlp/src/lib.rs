//! The functional MLP of Rossi and Conan-Guez, *Theoretical properties of projection based multilayer perceptrons with
//! functional inputs*: a perceptron whose inputs are curves, and whose weights are curves too.
//!
//! A [`Basis`], a [`Smoother`] or a [`TensorSpace`] turns functions into orthonormal coordinates. [`Sieve`] is the
//! paper's estimator on them, and [`Estimator`] is the one that tunes itself.
//!
//! ```
//! use faer::Mat;
//! use fmlp::Estimator;
//! use paths::Paths;
//!
//! // Learn the frequency of a wave.
//! let wave = |frequency: f64| (0..40).map(move |point| (frequency * f64::from(point) / 40.0).sin());
//! let frequencies = Mat::from_fn(60, 1, |case, _| 3.0 + case as f64 / 10.0);
//! let values: Vec<f64> = frequencies.col(0).iter().flat_map(|&frequency| wave(frequency)).collect();
//! let (model, _report) = Estimator::default().regress(&Paths::regular(values, 1, 40)?, frequencies.as_ref(), None)?;
//!
//! let predicted = model.predict(&Paths::regular(wave(5.25).collect::<Vec<_>>(), 1, 40)?)?;
//! assert!((predicted[(0, 0)] - 5.25).abs() < 0.02);
//! # Ok::<(), fmlp::Error>(())
//! ```

mod error;
mod estimator;
mod model;
mod network;
mod search;
mod settings;
mod sieve;
mod spaces;
mod training;

pub use error::Error;
pub use model::{Fmlp, Parts};
pub use network::Network;
pub use search::{Candidate, Report, Trial};
pub use settings::Estimator;
pub use sieve::{Sieve, SieveFit};
pub use spaces::{Axis, Basis, PrincipalComponents, Smoother, Space, TensorSpace};
