//! What happened when in a recording: segments of one label, or the curve of a number.

mod cases;
#[cfg(feature = "path-io")]
mod comparison;
#[cfg(feature = "path-io")]
mod figures;
#[cfg(feature = "path-io")]
mod files;
mod options;
mod recent;
mod results;
#[cfg(feature = "path-io")]
mod scorer;
mod segmenter;
mod sparing;
mod tracer;

#[cfg(feature = "path-io")]
pub use comparison::TrueLabels;
#[cfg(feature = "path-io")]
pub use figures::{ClassFigures, CurveFigures, EventFigures, SegmentFigures, TimelineFigures};
#[cfg(feature = "path-io")]
pub use files::{Progress, Traced};
pub(crate) use options::Plan;
pub use options::TimelineOptions;
pub use results::{Coverage, Point, Segment, Timeline};
