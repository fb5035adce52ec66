//! Paths: multivariate series and curves of any length, sampled at any times, with gaps.
//!
//! ```
//! use paths::PathsBuilder;
//!
//! let mut builder = PathsBuilder::new(2);
//! builder.push_stamped(&[(&[10.0, 12.0], &[1.0, 3.0]), (&[11.0], &[5.0])])?;
//! let paths = builder.finish();
//! assert_eq!(paths.get(0).channel(0).value_at(0.5), Some(1.5));
//! # Ok::<(), paths::Error>(())
//! ```

mod builder;
mod collection;
mod error;
mod path;

pub use builder::PathsBuilder;
pub use collection::Paths;
pub use error::Error;
pub use path::{Channel, Path, Times};
