//! How far apart the rows of a case are.

use std::fmt;

use fitting::metrics::quantile;
use paths::{Channel, Path, Times};

/// A spacing or a duration is nowhere near training's if it is this many times past all of those.
const FAR: f64 = 3.0;
/// Durations within this factor of training's are like them.
pub(super) const ALIKE: f64 = 1.05;
/// The most steps that are looked at to find the usual one.
const STEPS: usize = 1024;

/// The least and the greatest of some numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct Bounds {
    pub least: f64,
    pub greatest: f64,
}

impl Bounds {
    /// Both are 0 if there are no numbers.
    pub(crate) fn of(numbers: impl IntoIterator<Item = f64>) -> Self {
        let widened = |a: Self, b: Self| Self { least: a.least.min(b.least), greatest: a.greatest.max(b.greatest) };
        numbers.into_iter().map(|number| Self { least: number, greatest: number }).reduce(widened).unwrap_or_default()
    }

    pub(crate) fn contains(self, number: f64) -> bool {
        self.least <= number && number <= self.greatest
    }

    /// Positive bounds, moved apart by a factor on each side.
    pub(crate) fn widened(self, factor: f64) -> Self {
        Self { least: self.least / factor, greatest: self.greatest * factor }
    }

    /// What is still near these. The more they differ, the further a new case may be from them.
    pub(crate) fn surroundings(self) -> Self {
        self.widened(FAR * (self.greatest / self.least).sqrt())
    }
}

/// As in "2" or "0.5 to 1.25", to five digits.
impl fmt::Display for Bounds {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match [self.least, self.greatest].map(brief) {
            [least, greatest] if least == greatest => out.write_str(&least),
            [least, greatest] => write!(out, "{least} to {greatest}"),
        }
    }
}

/// A number to five significant digits.
pub(crate) fn brief(number: f64) -> String {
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

/// The steps between the first observations of the longest channel.
fn steps(path: Path<'_>) -> Vec<f64> {
    match path.channels().max_by_key(Channel::len).map(|channel| channel.times) {
        Some(Times::Even { step }) => vec![step],
        Some(Times::At(times)) => times.windows(2).take(STEPS).map(|pair| pair[1] - pair[0]).collect(),
        None => Vec::new(),
    }
}

/// The duration over the number of steps. Like the others here, it is for a case with two observations in a channel.
pub(super) fn mean_step(path: Path<'_>) -> f64 {
    path.duration() / (path.length() - 1) as f64
}

pub(super) fn median_step(path: Path<'_>) -> f64 {
    quantile(&steps(path), 0.5)
}

/// The step of the grid that the rows lie on, whatever its gaps. Where they lie on none, the mean step.
pub(super) fn usual_step(path: Path<'_>) -> f64 {
    let steps = steps(path);
    let lower = quantile(&steps, 0.25);
    let is_whole = |count: f64| count >= 0.5 && (count - count.round()).abs() < 0.01;
    let is_grid = 10 * steps.iter().filter(|&step| is_whole(step / lower)).count() >= 9 * steps.len();
    if is_grid { lower } else { mean_step(path) }
}

/// Whether the times are those that a case without stamps gets, perhaps with gaps.
pub(super) fn could_be_rows(path: Path<'_>) -> bool {
    path.start() == 0.0 && steps(path).iter().all(|step| step.fract() == 0.0)
}
