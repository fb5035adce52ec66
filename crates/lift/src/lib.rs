//! Sliding functional neurons: a path in, a feature vector out.
//!
//! A window slides along the path, and its memory is the first few Legendre moments of what it covers. Functional
//! neurons with drawn weights read that memory. The features say how long each neuron fired, when, and how strongly
//! at most. No label is used.
//!
//! ```
//! use fitting::Seed;
//! use lift::Lift;
//! use paths::Paths;
//!
//! let values: Vec<f64> = (0..400).map(|point| f64::from(point * point % 17)).collect();
//! let paths = Paths::regular(&values, 1, 50)?;
//! let lift = Lift::fit(&paths, 1.0, Seed(0))?;
//! assert_eq!(lift.transform(&paths)?.len(), 8 * lift.width());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bank;
mod draw;
mod error;
mod family;
mod grid;
mod lift;
mod memory;
mod neurons;
mod signals;
mod summary;
#[cfg(test)]
mod tests;

pub use bank::{Bank, Source, Term};
pub use error::Error;
pub use grid::Grid;
pub use lift::{Lift, Parts, Workspace};
