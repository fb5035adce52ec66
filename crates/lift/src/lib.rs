//! Draws sliding functional neurons, and fits the default model on them.
//!
//! A window slides along the path, and is described at each position by the first few Legendre moments of what it
//! covers. Functional neurons with drawn weights read those. A [`Lift`]'s features say how long each neuron fired, when,
//! and how strongly at most. A [`Lifted`] model adds a ridge readout. Both are applied by [`pathlearn_runtime`].
//! Where the cases look like sound or vibration, a second layer of neurons reads their spectrograms: see [`Sound`].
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

mod case;
mod committee;
mod covariates;
mod detector;
mod draw;
mod error;
mod familiar;
mod fit;
mod in_cases;
mod large;
mod layer;
mod lift;
mod listen;
mod model;
mod pass;
mod recipe;
mod sampling;
mod small;
mod sound;
#[cfg(test)]
mod sound_tests;
mod telling;
#[cfg(test)]
mod tests;
mod thinning;
mod units;
mod whitening;

pub use committee::{Committee, Forests, MemberKind, Network};
pub use covariates::fit_covariates;
pub use detector::{Detector, DetectorFit};
pub use error::Error;
pub use familiar::ranges;
pub use fit::{Fit, Report, Settings};
pub use layer::Layer;
pub use lift::{EFFORTS, Lift, Parts};
pub use model::{Lifted, Output};
pub use pass::{Pass, Totals};
pub use recipe::Character;
pub use sound::{Analyser, Sound};
