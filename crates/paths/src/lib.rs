//! Paths: multivariate series and curves of any length, sampled at any times, with gaps.
//!
//! A path is linear between its observations. This crate stores paths, scales them, and summarises them exactly by
//! their Legendre moments or by the partial signature of *Path classification by stochastic linear recurrent neural
//! networks* (the RNN paper), in a batch or an observation at a time.
//!
//! ```
//! use paths::{Clock, Legendre, Online, PathsBuilder};
//!
//! let mut builder = PathsBuilder::new(2);
//! builder.push_stamped(&[(&[10.0, 12.0], &[1.0, 3.0]), (&[11.0], &[5.0])])?;
//! let paths = builder.finish();
//! assert_eq!(paths.get(0).channel(0).value_at(0.5), Some(1.5));
//!
//! // Three moments for each channel. The first is the channel's mean.
//! let legendre = Legendre::new(3, Clock::UNIT)?;
//! let moments = legendre.moments(&paths)?;
//! assert_eq!((moments[0], moments[3]), (2.0, 5.0));
//!
//! let mut online = Online::new(&legendre, 2);
//! online.push(10.0, &[1.0, f64::NAN])?;
//! online.push(11.0, &[f64::NAN, 5.0])?;
//! online.push(12.0, &[3.0, f64::NAN])?;
//! assert_eq!(online.moments()?, moments);
//! # Ok::<(), paths::Error>(())
//! ```

mod arrays;
mod builder;
mod clock;
mod collection;
mod covariates;
mod cutter;
mod error;
mod finite;
mod join;
mod kernel;
mod legendre;
mod norms;
mod online;
mod pages;
mod path;
mod quadrature;
mod rows;
mod scaling;
mod signature;
mod store;
mod windowing;

pub use builder::PathsBuilder;
pub use clock::Clock;
pub use collection::Paths;
pub use covariates::{Covariate, CovariateRows, Value, WithCovariates};
pub use cutter::Cutter;
pub use error::{Error, MAX_TERMS};
pub use join::{join_moments, join_signatures};
pub use kernel::{Family, integrate};
pub use legendre::Legendre;
pub use online::Online;
pub use pages::prefer_huge_pages;
pub use path::Path;
pub use pathlearn_runtime::{Channel, Times};
pub use quadrature::gauss_legendre;
pub use rows::Rows;
pub use scaling::Scaling;
pub use store::{ChunkSize, Store, Subset, pick};
pub use windowing::{Cut, Extent, Windowing};
