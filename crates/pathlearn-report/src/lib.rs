//! Figures of a model's results as SVG, and a whole [`Study`](pathlearn::Study) as one HTML page.
//!
//! ```
//! use pathlearn::paths::Paths;
//! use pathlearn::{Settings, Split, Study, Target};
//! use pathlearn_report::{Page, Sources};
//!
//! let wave = |case: usize| (0..12).map(move |at| ((1 + case % 2) as f64 * at as f64 / 2.0 + case as f64).sin());
//! let paths = Paths::regular((0..20).flat_map(wave).collect::<Vec<_>>(), 1, 12)?;
//! let labels = Target::from_labels(&["slow", "fast"].repeat(10));
//!
//! let study = Study::cross_validate(&paths, &labels, &Settings::default(), Split { folds: 2, groups: None }, drop)?;
//! let page = Page::new(&study, &Sources { data: Some("waves".into()), ..Sources::default() })?;
//! assert!(page.html().contains("Cross-validation of waves"));
//! # Ok::<(), pathlearn::Error>(())
//! ```

pub mod figures;
mod page;
pub mod plot;
pub mod words;

pub use page::{Page, Sources};
