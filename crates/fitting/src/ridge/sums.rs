//! The sums over cases from which the ridge is solved in features.

use std::collections::BTreeMap;

use faer::{Accum, Mat, MatRef};
use pathlearn_runtime::familiarity::as_byte;
use rayon::prelude::*;

use super::bytes::{Bytes, STEPS};
use super::panels::{Lower, SIDE, stored};
use crate::linalg::{add_scaled, product_into};
use crate::{Error, Supervision};

/// The features, and the cases, that are widened to double precision at a time.
const WIDENED: usize = 256;

/// Sums over cases of w z zᵀ, w z (y, 1)ᵀ and w (y, 1), for the kept features z. Sums of disjoint cases can be merged.
/// The features are whole numbers, so unweighted sums are the same bits however the cases are divided.
#[derive(Clone, Debug, PartialEq)]
pub struct Sums {
    gram: Lower<f64>,
    /// The last row holds the sums of w (y, 1).
    cross: Mat<f64>,
}

impl Sums {
    /// The sums over no cases, for `size` kept features.
    pub fn new(size: usize, outputs: usize) -> Self {
        Self { gram: Lower::zeros(size), cross: Mat::zeros(size + 1, outputs + 1) }
    }

    /// Adds cases, given by their `rows` from [`reduce`], which are overwritten.
    pub fn add(&mut self, rows: &mut [f32], supervision: &Supervision) -> Result<(), Error> {
        let (size, outputs) = (self.gram.size, supervision.goal.outputs());
        let (cases, Supervision { goal, weights, .. }) = (supervision.cases_in(rows, size.max(1))?, supervision);
        Error::check_count("summed outputs", outputs + 1, self.cross.ncols())?;
        let sides = Mat::from_fn(cases, outputs + 1, |case, at| {
            weights[case] * if at < outputs { goal.value(case, at) } else { 1.0 }
        });
        let (mut rest, mut strips) = (self.cross.as_mut(), Vec::new());
        while let height @ 1.. = rest.nrows().min(WIDENED) {
            let strip;
            (strip, rest) = rest.split_at_row_mut(height);
            strips.push((strips.len() * WIDENED, strip));
        }
        strips.into_par_iter().for_each(|(first, mut cross)| {
            // The entry past the last feature stays 1.
            let mut features = Mat::ones(cross.nrows(), WIDENED.min(cases));
            for (start, rows) in (0..).step_by(WIDENED).zip(rows.chunks(WIDENED * size)) {
                for (case, row) in rows.chunks(size).enumerate() {
                    features
                        .col_as_slice_mut(case)
                        .iter_mut()
                        .zip(&row[first..])
                        .for_each(|(wide, &value)| *wide = f64::from(value));
                }
                let count = rows.len() / size;
                product_into(cross.as_mut(), Accum::Add, features.subcols(0, count), sides.subrows(start, count), 1.0);
            }
        });
        let mut by_power = BTreeMap::<i32, Vec<&[f32]>>::new();
        for (row, &weight) in rows.chunks_mut(size).zip(weights) {
            let (power, root) = divide_weight(weight);
            if root < 1.0 {
                row.iter_mut().for_each(|value| *value *= root);
            }
            by_power.entry(power).or_default().push(row);
        }
        let factors = Vec::from_iter(by_power.keys().map(|&power| 2f64.powi(power)).enumerate());
        let bytes = Bytes::of_features(size, &Vec::from_iter(by_power.into_values()));
        bytes.gram_into(&mut self.gram, &factors, |sum, value| *sum += value);
        Ok(())
    }

    /// Adds those of other cases, times `factor`.
    pub(super) fn add_scaled(&mut self, factor: f64, other: &Self) {
        add_scaled(&mut self.gram.values, factor, &other.gram.values);
        (0..self.cross.ncols())
            .for_each(|at| add_scaled(self.cross.col_as_slice_mut(at), factor, other.cross.col_as_slice(at)));
    }

    /// Turns the sums of some cases into those of the others in `whole`.
    pub(super) fn complement(&mut self, whole: &Self) {
        self.gram.values.iter_mut().zip(&whole.gram.values).for_each(|(own, whole)| *own = whole - *own);
        self.cross = &whole.cross - &self.cross;
    }

    /// The sums as plain numbers. Adding two such lists merges their cases.
    pub fn into_values(self) -> Vec<f64> {
        let mut values = self.gram.values;
        values.extend((0..self.cross.ncols()).flat_map(|column| self.cross.col_as_slice(column)));
        values
    }

    /// Takes off the front of `values` the sums that [`Self::into_values`] gave.
    pub fn from_values(size: usize, outputs: usize, values: &mut &[f64]) -> Result<Self, Error> {
        let (expected, found) = (stored(size) + (size + 1) * (outputs + 1), values.len());
        let own = values.split_off(..expected).ok_or(Error::Count { what: "summed values", expected, found })?;
        let (gram, cross) = own.split_at(stored(size));
        let cross = MatRef::from_column_major_slice(cross, size + 1, outputs + 1).to_owned();
        Ok(Self { gram: Lower { size, values: gram.to_vec() }, cross })
    }
}

/// The normal equations of centred features and goals.
pub(super) struct System {
    pub(super) gram: Lower,
    /// Σ w z yᵀ.
    pub(super) sides: Mat<f64>,
    pub(super) feature_means: Vec<f64>,
    pub(super) goal_means: Vec<f64>,
    /// Σ w.
    pub(super) total: f64,
}

impl From<Sums> for System {
    fn from(Sums { gram, cross }: Sums) -> Self {
        let (size, outputs) = (gram.size, cross.ncols() - 1);
        let total = cross[(size, outputs)].max(1e-300);
        let feature_means: Vec<f64> = cross.col_as_slice(outputs)[..size].iter().map(|sum| sum / total).collect();
        let mut centred = Lower::zeros(size);
        for (index, (panel, means)) in centred.panels_mut().into_iter().zip(feature_means.chunks(SIDE)).enumerate() {
            for ((column, sums), other) in panel.iter_mut().zip(gram.panel(index)).zip(&feature_means) {
                for ((entry, sum), mean) in column.iter_mut().zip(sums).zip(means) {
                    *entry = (sum - total * other * mean) as f32;
                }
            }
        }
        let sides =
            Mat::from_fn(size, outputs, |at, output| cross[(at, output)] - feature_means[at] * cross[(size, output)]);
        let goal_means = (0..outputs).map(|output| cross[(size, output)] / total).collect();
        Self { gram: centred, sides, feature_means, goal_means, total }
    }
}

/// Turns rows from [`reduce`] back into standardised features, but for their rounding.
pub fn restore(mut rows: Vec<f32>) -> Vec<f32> {
    rows.iter_mut().for_each(|value| *value /= STEPS);
    rows
}

/// Writes one case's `kept` features in the form that [`Sums`] take, from its standardised `row` and its `weight`.
pub fn reduce(kept: &[usize], row: &[f32], weight: f64, out: &mut [f32]) {
    let (_, root) = divide_weight(weight);
    out.iter_mut().zip(kept).for_each(|(out, &column)| *out = row[column]);
    out.iter_mut().for_each(|out| *out = f32::from(as_byte(*out * root)) / root);
}

/// A weight as 2^power · root², with a root from 0.7 to 1. Cases of one power are summed together as bytes, so
/// [`reduce`] rounds their features to what is whole when multiplied by the root.
fn divide_weight(weight: f64) -> (i32, f32) {
    let power = weight.log2().ceil();
    (power as i32, (weight / power.exp2()).sqrt() as f32)
}
