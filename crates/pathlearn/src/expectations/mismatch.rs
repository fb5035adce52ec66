//! The ways in which a case can be unlike any that a model could answer.

use paths::{Extent, Windowing};

use super::pace::{Bounds, brief};

/// Why a case was refused. Each gives the case's side, the model's, and the remedy.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs)]
pub enum Mismatch {
    #[error("it has no values; leave it out, or check which columns were read as channels")]
    Empty,
    #[error(
        "its rows are {} apart over {}, and those of training were {spacings} apart over {durations}; if its times \
         are in another unit, pass the factor that converts them, such as `time_scale={}`, or pass `time_scale=1` \
         if they are right",
        brief(*spacing), brief(*duration), brief(*factor)
    )]
    Pace { spacing: f64, duration: f64, spacings: Bounds, durations: Bounds, factor: f64 },
    #[error(
        "its axis runs from {found}, and that of training from {expected}; give at least {:.0}% of that, or pass \
         the factor that converts its unit as `time_scale`, or `time_scale=1` if the origin does not matter",
        100.0 * least_share
    )]
    Axis { found: Bounds, expected: Bounds, least_share: f64 },
    #[error(
        "it has long gaps over {missing} of the {points} points of the training axis, from {axis}; give at least \
         {:.0}% of that, fit on the points that new cases have, or pass `time_scale=1` to take it as it is",
        100.0 * least_share
    )]
    Hole { missing: usize, points: usize, axis: Bounds, least_share: f64 },
    #[error(
        "it has {found} points and no stamps, and the axis of training has {points}, from {axis}; give the place of \
         each point, as the names of its columns or as its times"
    )]
    Unplaced { found: usize, points: usize, axis: Bounds },
    #[error(
        "it is a window of {}, and the model was trained on windows of {}; leave out `window`, or give `window={expected}`",
        in_words(*found), in_words(*expected)
    )]
    Window { found: Extent, expected: Extent },
    #[error(
        "its rows are {} apart, and those of the training windows were {} apart, so it covers another time; give \
         `window={rows}`, or the factor that converts its unit as `time_scale`",
        brief(*spacing), brief(*expected)
    )]
    Rate { spacing: f64, expected: f64, rows: usize },
    #[error(
        "it has {rows} rows, and the model was trained on windows of {}; read it with `window={}` and `stride={}` \
         for a result a window, or take its timeline",
        in_words(expected.window), expected.window, expected.stride
    )]
    Uncut { rows: usize, expected: Windowing },
}

fn in_words(extent: Extent) -> String {
    match extent {
        Extent::Rows(rows) => format!("{rows} rows"),
        Extent::Seconds(_) => extent.to_string(),
    }
}
