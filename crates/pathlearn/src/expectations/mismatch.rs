//! The ways in which a case can be unlike any that a model could answer.

use pathlearn_runtime::matching::Bounds;
use paths::{Extent, Windowing};

/// Why a case was refused. Each gives the case's side, the model's, and the remedy.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs)]
pub enum Mismatch {
    #[error("it has no values; leave it out, or check which columns were read as channels")]
    Empty,
    #[error(
        "its rows are {} apart over {}, and those of training were {} apart over {}; if its times \
         are in another unit, pass the factor that converts them, such as `time_scale={}`, or pass `time_scale=1` \
         if they are right",
        brief(*spacing), brief(*duration), span(*spacings), span(*durations), brief(*factor)
    )]
    Pace { spacing: f64, duration: f64, spacings: Bounds, durations: Bounds, factor: f64 },
    #[error(
        "its axis runs from {}, and that of training from {}; give at least {:.0}% of that, or pass \
         the factor that converts its unit as `time_scale`, or `time_scale=1` if the origin does not matter",
        span(*found), span(*expected), 100.0 * least_share
    )]
    Axis { found: Bounds, expected: Bounds, least_share: f64 },
    #[error(
        "it has long gaps over {missing} of the {points} points of the training axis, from {}; give at least \
         {:.0}% of that, fit on the points that new cases have, or pass `time_scale=1` to take it as it is",
        span(*axis), 100.0 * least_share
    )]
    Hole { missing: usize, points: usize, axis: Bounds, least_share: f64 },
    #[error(
        "it has {found} points and no stamps, and the axis of training has {points}, from {}; give the place of \
         each point, as the names of its columns or as its times",
        span(*axis)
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

/// As in "2" or "0.5 to 1.25", to five digits.
fn span(bounds: Bounds) -> String {
    match [bounds.least, bounds.greatest].map(brief) {
        [least, greatest] if least == greatest => least,
        [least, greatest] => format!("{least} to {greatest}"),
    }
}

/// A number to five significant digits.
fn brief(number: f64) -> String {
    let rounded: f64 = format!("{number:.4e}").parse().unwrap_or(number);
    if rounded == 0.0 || (1e-6..1e12).contains(&rounded.abs()) { rounded.to_string() } else { format!("{rounded:e}") }
}

/// The ratio of two units of time that is within a quarter of `factor`, if there is one, and otherwise `factor`.
pub(super) fn likely_conversion(factor: f64) -> f64 {
    const RATIOS: [f64; 11] = [7.0, 24.0, 60.0, 365.25, 1e3, 1440.0, 3600.0, 6e4, 86_400.0, 1e6, 1e9];
    let distance = |ratio: &f64| (ratio / factor).ln().abs();
    let ratios = RATIOS.into_iter().flat_map(|ratio| [ratio, ratio.recip()]);
    let nearest = ratios.min_by(|a, b| distance(a).total_cmp(&distance(b)));
    nearest.filter(|ratio| distance(ratio) < 1.25f64.ln()).unwrap_or(factor)
}
