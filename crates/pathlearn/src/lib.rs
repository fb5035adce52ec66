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

mod assembly;
mod cases;
mod channels;
mod class_results;
mod classes;
mod cluster;
mod conformal;
mod covariates;
mod coverage;
mod covered;
mod cross_validation;
mod dependence;
mod detection;
mod error;
mod evaluate;
mod evaluation;
mod evaluation_json;
mod expectations;
mod explain;
mod export;
mod file;
mod fingerprint;
mod fit;
mod footprint;
mod held_out;
mod kind;
mod kinds;
#[cfg(feature = "path-io")]
mod kit;
mod limit;
mod marks;
mod mean_curves;
mod memory;
mod model;
mod novelty;
mod outcome;
mod predict;
mod predictions;
#[cfg(feature = "path-io")]
mod reading;
mod report;
mod seen;
mod settings;
mod several;
mod size;
mod smoothing;
mod stream;
mod study;
mod target;
mod time;
mod timeline;
mod timing;
mod training;
mod unfamiliar;
mod wild;
mod windows;

pub use cases::Cases;
pub use channels::{Aligned, Channels};
pub use class_results::ClassResults;
pub use cluster::{Cluster, JobResult, run_job};
pub use conformal::{Conformal, Guarantee};
pub use covariates::{Covariates, KnownCovariate, MAX_COVARIATES};
pub use coverage::DEFAULT_COVERAGE;
pub use covered::Covered;
pub use cross_validation::{CrossValidation, Split, cross_validate};
pub use dependence::Unit;
pub use detection::Detections;
pub use error::{Error, listing};
pub use evaluation::{Evaluation, SeveralResults, TargetResults, ValueResults};
pub use expectations::{Bounds, Expectations, Mismatch};
pub use explain::{
    AxisKind, ExplainOptions, Explanation, Importance, Input, InputKind, Region, Shares, Span, WeightFunctions,
};
pub use faer::Mat;
pub use file::{FORMAT_VERSION, MAX_MODEL_BYTES, lift_from_bytes, lift_to_bytes};
pub use footprint::Footprint;
pub use held_out::{Certificate, HeldOut};
pub use kind::{Kind, Task};
#[cfg(feature = "path-io")]
pub use kit::{Kit, Language};
pub use memory::Memory;
pub use model::Model;
pub use novelty::NORMAL_AND_NOVEL;
pub use outcome::Outcome;
#[cfg(feature = "path-io")]
pub use path_io;
pub use pathlearn_runtime::familiarity::UNFAMILIAR;
pub use predictions::Predictions;
#[cfg(feature = "path-io")]
pub use reading::Intake;
pub use report::{Report, Suspect};
pub use settings::Settings;
pub use size::Size;
pub use stream::{Event, EventKind, Stream, StreamOptions};
pub use study::{Appraisal, Design, Estimate, GroupResult, Oddities, Oddity, Study};
pub use target::{Column, MAX_CLASSES, MAX_TARGETS, Target};
pub use time::Time;
pub use timeline::*;
pub use timing::Timing;
pub use unfamiliar::Unfamiliar;
pub use wild::Wild;
pub use windows::Answer;
pub use {classifier, fitting, fmlp, learning_theory, lift, linsde, pathlearn_runtime as runtime, paths};
