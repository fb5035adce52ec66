//! Tells an axis, such as a row of wavelengths, from the measurements beside it.

use std::cmp::Ordering;

use super::Cell;
use crate::Error;
use crate::error::Place;

/// The numbers along one row or down one column.
pub(crate) struct Line(pub Vec<f64>);

impl Line {
    /// Among this many numbers, an order is no accident.
    pub const LONG: usize = 8;

    pub fn of<'a>(cells: impl IntoIterator<Item = Cell<'a>>) -> Self {
        Self(cells.into_iter().filter_map(|cell| cell.number()).collect())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// `Less` if each number is below the next, and `Greater` if each is above it.
    pub fn direction(&self) -> Option<Ordering> {
        let mut orders = self.0.windows(2).map(|pair| pair[0].total_cmp(&pair[1]));
        orders.next().filter(|&first| first != Ordering::Equal && orders.all(|order| order == first))
    }

    /// Whether no step differs from the mean step by more than this share of it.
    pub fn is_even(&self, share: f64) -> bool {
        let [first, _, .., last] = self.0[..] else { return false };
        let step = (last - first) / (self.len() - 1) as f64;
        step != 0.0 && self.0.windows(2).all(|pair| (pair[1] - pair[0] - step).abs() <= share * step.abs())
    }

    /// Whether the numbers are 0, 1, 2, … or 1, 2, 3, …
    pub fn counts(&self) -> bool {
        matches!(self.0[..], [0.0 | 1.0, _, ..]) && self.0.windows(2).all(|pair| pair[1] - pair[0] == 1.0)
    }

    pub fn is_whole(&self) -> bool {
        self.0.iter().all(|number| number.fract() == 0.0)
    }

    /// The mean distance between neighbours.
    pub fn roughness(&self) -> f64 {
        self.0.windows(2).map(|pair| (pair[1] - pair[0]).abs()).sum::<f64>() / (self.len() as f64 - 1.0)
    }

    /// Whether the numbers are further from those of the other lines than those are from each other.
    pub fn lies_apart_from(&self, others: &[Self]) -> bool {
        let ((least, most), (low, high)) = (range([self]), range(others));
        low < high && least <= most && (least - high).max(low - most) > high - low
    }

    /// Whether the line is surely an axis for the others, which may themselves rise or fall throughout.
    pub fn is_axis_of(&self, others: &[Self]) -> bool {
        let is_even_alone = self.is_even(0.1) && !others.iter().any(|other| other.is_even(0.1));
        self.direction().is_some() && (is_even_alone || self.lies_apart_from(others))
    }

    /// The error for rows that are axes, where cases are expected.
    pub fn refuse_as_case(first: Place, last: Place) -> Error {
        let remedy = format!("{}, or move it down if it is one", first.leave_out(last));
        Error::new("the row runs like an axis, and not like a case", remedy).at(first)
    }

    /// Whether it is the other line in another unit: a multiple of it, or of its reciprocal.
    fn converts(&self, other: &Self) -> bool {
        let is_constant = |combine: fn(f64, f64) -> f64| {
            let mut results = self.0.iter().zip(&other.0).map(|(&own, &other)| combine(own, other));
            results.next().is_some_and(|first| results.all(|result| (result / first - 1.0).abs() < 2e-3))
        };
        self.len() == other.len() && (is_constant(|a, b| a * b) || is_constant(|a, b| a / b))
    }
}

/// How many of the first rows of a wide table are axes and not cases. `grid` is the axis in its header.
pub(crate) fn leading_axes(rows: &[Line], grid: &Line) -> usize {
    let are_axes = |&count: &usize| {
        let (axes, cases) = rows.split_at(count);
        axes.iter().all(|axis| {
            let is_alone = || cases.iter().all(|case| case.direction().is_none());
            let is_spaced = axis.len() >= 2 * Line::LONG && axis.is_even(0.25);
            let is_converted = axis.len() >= 6 && axis.converts(grid);
            axis.len() >= 4
                && axis.direction().is_some()
                && (axis.lies_apart_from(cases) || (is_spaced || is_converted) && is_alone())
        })
    };
    // Two cases must be left to compare with.
    (1..=rows.len().saturating_sub(2).min(3)).rfind(are_axes).unwrap_or(0)
}

fn range<'a>(lines: impl IntoIterator<Item = &'a Line>) -> (f64, f64) {
    let numbers = lines.into_iter().flat_map(|line| &line.0);
    numbers.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), &number| (low.min(number), high.max(number)))
}
