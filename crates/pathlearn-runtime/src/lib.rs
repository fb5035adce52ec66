//! Applies pathlearn's default model to slices.
//!
//! A [`Model`] borrows all its numbers, and works in scratch space that the caller supplies. Nothing here allocates,
//! starts a thread or needs an operating system. Every prediction with the default model runs this code, and so does
//! its fit.
//!
//! | Step | Type | Gives |
//! |---|---|---|
//! | Bring a case's times to those of training | [`matching`] | A [`Case`] |
//! | Put a [`Case`] on an even grid | [`Grid`] | [`Signals`] |
//! | Slide each [`Bank`]'s window along them | [`Moments`] | Eight numbers at each position |
//! | Let its neurons read those, and pool them over time | [`Layer`] | Features |
//! | For sound, do the same on its [`spectrogram`], and add its [`spectra`] | [`Lift`] | More features |
//! | Add the ramps or the indicators of each covariate | [`Covariate`] | More features |
//! | Weigh the features | [`Readout`] | Scores |
//! | Add what the other members say | [`committee`] | Better scores |
//! | Calibrate the scores, or give them their units | [`Output`] | Probabilities or values |
//! | Along a recording, weigh each window against its neighbours | [`Smoother`] | Labels |
//!
//! Beside those, [`familiarity`] says how like the training cases a case is, and [`margins`] gives its interval or
//! its set of classes. A [`Blob`] is a whole model in one run of
//! bytes, such as a device keeps in flash.
//!
//! What these steps compute is part of the model file's format: stored models must go on predicting as they did.

#![cfg_attr(not(test), no_std)]

mod analyser;
mod bank;
pub mod blob;
mod bundle;
mod case;
pub mod committee;
mod covariate;
mod cutter;
mod detector;
pub mod familiarity;
mod flaw;
mod fourier;
mod grid;
mod instructions;
pub mod labeller;
mod layer;
mod legendre;
mod lift;
pub mod margins;
pub mod matching;
mod memory;
mod model;
mod moments;
mod neurons;
mod order;
mod output;
mod parts;
mod projection;
mod readout;
mod refusal;
mod rounded;
mod scalar;
mod scorer;
mod series;
mod signals;
mod sink;
mod smoother;
#[cfg(test)]
mod sound_tests;
pub mod spectra;
pub mod spectrogram;
pub mod stream;
pub mod summary;
mod sweep;
#[cfg(test)]
mod tests;

pub use analyser::{Analyser, COLUMN_BANDS, COSINES, MAX_HEARD};
pub use bank::{Bank, Family, MAX_TAPS, MOMENTS, NeuronKind, Pace, Signal, Span, Term};
pub use blob::Blob;
pub use bundle::{BUNDLE, Bundle, Bundles, RoundedBundle, THRESHOLDS};
pub use case::{Case, Channel, Times};
pub use covariate::{COVARIATE_RAMPS, Covariate, CovariateKind, MAX_LEVELS};
pub use cutter::{Cutter, Found, Length, Opening, Windowing};
pub use detector::{Detector, novelty_at};
pub use flaw::Flaw;
pub use fourier::{Bands, Frames, MAX_FRAME, MIN_FRAME};
pub use grid::{Grid, MAX_CELLS, MAX_HALVINGS, MIN_CELLS};
pub use instructions::{instructions, vectorised};
pub use layer::{Layer, LayerFeature};
pub use lift::{FeatureKind, Lift, Sound};
pub use memory::Memory;
pub use model::Model;
pub use moments::Moments;
pub use neurons::Pooling;
pub use output::{Output, outputs_of_labels, softmax};
pub use parts::Parts;
pub use readout::{BATCH, Readout, Standardiser, dot};
pub use refusal::{Mismatch, Refusal};
pub use rounded::{Ladder, MOST_STEPS, RoundedFeature, RoundedReadout};
pub use scorer::Scorer;
pub use series::{running_mean, tidy};
pub use signals::Signals;
pub use smoother::Smoother;

/// Roots, rounding and exponentials, which `core` lacks. Where `std` is linked, its own methods are found first.
mod float {
    pub use num_traits::Float;
}
