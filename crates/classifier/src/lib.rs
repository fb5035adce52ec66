//! The hyperplane readout of the stochastic linear RNN, from Boutaib, Bartolomaeus, Nestler and Rauhut, *Path
//! classification by stochastic linear recurrent neural networks*.
//!
//! [`Estimator`] does the whole job for any number of classes. [`Erm`] and [`Svm`] fit one binary task on a network of
//! the caller's, exactly as the paper states it.
//!
//! ```
//! use classifier::Estimator;
//! use paths::Paths;
//!
//! // Two rising paths and two falling ones.
//! let paths = Paths::regular(vec![-1.0, 1.0, -0.8, 1.1, 1.0, -1.0, 0.9, -1.2], 1, 2)?;
//! let (classifier, _report) = Estimator::default().fit(&paths, &[0, 0, 1, 1], 2, None)?;
//! let probabilities = classifier.predict(&Paths::regular(vec![1.0, 0.0, -1.0], 1, 3)?)?;
//! assert!(probabilities[(0, 1)] > 0.5);
//! # Ok::<(), classifier::Error>(())
//! ```

mod erm;
mod error;
mod estimator;
mod job;
mod model;
pub mod normal;
mod readout;
mod sample;
mod selection;
mod svm;
mod whitening;

pub use erm::{Erm, Fit, Penalty};
pub use error::Error;
pub use estimator::{Estimator, Method, Report};
pub use model::{Classifier, Parts, Task};
pub use readout::{Filter, Margins, Readout};
pub use sample::Sample;
pub use svm::{Svm, SvmFit};
