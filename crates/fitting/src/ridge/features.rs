//! Ridge solved in features, from sums over blocks of cases: O(cases · features² + features³).

use faer::{Accum, Mat, MatMut, MatRef};
use rayon::prelude::*;

use super::gram::{self, Packed};
use super::{FeatureSet, Readout, Solution, cases, penalty};
use crate::linalg::{add_scaled, dot, into_cholesky, product, product_into, solve_cholesky, solve_lower};
use crate::{Error, Supervision};

/// Standardised features are rounded to whole multiples of 1/`STEPS`, at most 255 of them. Then `DEPTH` products add up
/// exactly in single precision, and unweighted sums are the same bits however the cases are divided.
const STEPS: f32 = 32.0;
const DEPTH: usize = 256;

/// What a pilot fit on a sample fixes before the pass over all cases: the standardisation, and which features to keep.
#[derive(Clone, Debug, PartialEq)]
pub struct Design {
    pilot: Readout,
    kept: Vec<usize>,
    gains: Vec<f64>,
    /// Where the search for the penalty starts.
    power: i32,
    held_out: Mat<f64>,
}

/// Sums over cases of w z zᵀ, w z (y, 1)ᵀ and w (y, 1), for the kept features z. Sums of disjoint cases can be merged.
#[derive(Clone, Debug, PartialEq)]
pub struct Sums {
    gram: Packed<f64>,
    /// The last row holds the sums of w (y, 1).
    cross: Mat<f64>,
}

impl Design {
    /// Fits a sample as [`fit`](super::fit) does, and keeps the `size` features that this pilot leans on most.
    pub fn fit(
        features: &mut [f32],
        sets: &[FeatureSet],
        supervision: &Supervision,
        size: usize,
    ) -> Result<Self, Error> {
        let Solution { readout, gains, penalty, held_out } = cases::fit(features, sets, supervision)?;
        let mut uses = vec![0.0; gains.len()];
        for row in readout.coefficients.chunks(gains.len()) {
            uses.iter_mut().zip(row).for_each(|(used, &coefficient)| *used += f64::from(coefficient).powi(2));
        }
        uses.iter_mut().zip(&gains).for_each(|(used, gain)| *used /= gain.max(1e-100));
        let mut kept: Vec<usize> = (0..gains.len()).collect();
        kept.sort_by(|&a, &b| uses[b].total_cmp(&uses[a]));
        kept.truncate(size.max(1));
        kept.sort_unstable();
        let total: f64 = kept.iter().map(|&column| gains[column]).sum();
        let gains = kept.iter().map(|&column| (gains[column] / total).max(1e-100)).collect();
        Ok(Self { pilot: readout, kept, gains, power: penalty.log(4.0).round() as i32 - 1, held_out })
    }

    /// The readout fitted on the sample. Its standardisation is final.
    pub fn pilot(&self) -> &Readout {
        &self.pilot
    }

    /// The pilot's leave-one-out outputs for its own cases.
    pub fn held_out(&self) -> &Mat<f64> {
        &self.held_out
    }

    /// The kept columns.
    pub fn kept(&self) -> &[usize] {
        &self.kept
    }

    /// Solves for the readout. The penalty is chosen on a sample of the summed cases, given as for [`Sums::add`].
    pub fn solve(&self, sums: Sums, rows: &[f32], supervision: &Supervision) -> Result<Solution, Error> {
        let (size, outputs) = (self.kept.len(), supervision.goal.outputs());
        let cases = supervision.cases_in(rows, size)?;
        Error::check_count("summed features", size, sums.gram.size)?;
        Error::check_count("summed outputs", outputs + 1, sums.cross.ncols())?;
        let Sums { mut gram, cross } = sums;
        let total = cross[(size, outputs)];
        let means: Vec<f64> = cross.col_as_slice(outputs)[..size].iter().map(|sum| sum / total).collect();
        for (at, mean) in means.iter().enumerate() {
            let column = gram.column(at);
            add_scaled(&mut gram.values[column], -total * mean, &means[at..]);
        }
        let sides = Mat::from_fn(size, outputs, |at, output| cross[(at, output)] - means[at] * cross[(size, output)]);
        let solve = |penalty: f64| {
            let factor = into_cholesky(gram.shifted(|at| penalty * f64::from(STEPS * STEPS) / self.gains[at]))?;
            let mut coefficients = sides.clone();
            solve_cholesky(factor.as_ref(), coefficients.as_mut());
            // A case's leave-one-out residual is its residual over 1 − w (|L⁻¹z|² + 1/Σw), for centred z.
            let leave_out = |(first, mut held_out): (usize, MatMut<'_, f64>)| {
                let centre = |at: usize, case: usize| f64::from(rows[(first + case) * size + at]) - means[at];
                let mut centred = Mat::from_fn(size, held_out.nrows(), centre);
                let fitted = product(centred.transpose(), coefficients.as_ref());
                solve_lower(factor.as_ref(), centred.as_mut());
                for case in 0..held_out.nrows() {
                    let column = centred.col_as_slice(case);
                    let leverage = supervision.weights[first + case] * (dot(column, column) + 1.0 / total);
                    for output in 0..outputs {
                        let target = supervision.goal.value(first + case, output);
                        let residual = target - fitted[(case, output)] - cross[(size, output)] / total;
                        held_out[(case, output)] = target - residual / (1.0 - leverage).max(1e-9);
                    }
                }
            };
            let mut held_out = Mat::zeros(cases, outputs);
            gram::strips(held_out.as_mut(), 192).into_par_iter().for_each(leave_out);
            Ok((supervision.validation_error(&held_out), (coefficients, held_out)))
        };
        let (power, (solved, held_out)) = penalty::search(self.power, size, solve)?;
        let width = self.pilot.standardiser.centres.len();
        let (mut coefficients, mut gains) = (vec![0.0; outputs * width], vec![0.0; width]);
        for (at, &column) in self.kept.iter().enumerate() {
            gains[column] = self.gains[at];
            (0..outputs).for_each(|output| coefficients[output * width + column] = solved[(at, output)] as f32 * STEPS);
        }
        let intercept = |output| cross[(size, output)] / total - dot(&means, solved.col_as_slice(output));
        let intercepts = (0..outputs).map(intercept).collect();
        let readout = Readout { standardiser: self.pilot.standardiser.clone(), coefficients, intercepts };
        Ok(Solution { readout, penalty: penalty::penalty(power), gains, held_out })
    }
}

impl Sums {
    /// The sums over no cases, for `size` kept features.
    pub fn new(size: usize, outputs: usize) -> Self {
        Self { gram: Packed::zeros(size), cross: Mat::zeros(size + 1, outputs + 1) }
    }

    /// Adds cases, given by their `rows` from [`reduce`], which are overwritten.
    pub fn add(&mut self, rows: &mut [f32], supervision: &Supervision) -> Result<(), Error> {
        let (size, outputs) = (self.gram.size, supervision.goal.outputs());
        let (cases, Supervision { goal, weights, .. }) = (supervision.cases_in(rows, size.max(1))?, supervision);
        Error::check_count("summed outputs", outputs + 1, self.cross.ncols())?;
        let sides = Mat::from_fn(cases, outputs + 1, |case, at| {
            weights[case] * if at < outputs { goal.value(case, at) } else { 1.0 }
        });
        gram::strips(self.cross.as_mut(), DEPTH).into_par_iter().for_each(|(first, mut cross)| {
            // The entry past the last feature stays 1.
            let mut features = Mat::ones(cross.nrows(), DEPTH.min(cases));
            for (start, rows) in (0..).step_by(DEPTH).zip(rows.chunks(DEPTH * size)) {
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
        for (row, weight) in rows.chunks_mut(size).zip(weights).filter(|(_, weight)| **weight != 1.0) {
            row.iter_mut().for_each(|value| *value *= weight.sqrt() as f32);
        }
        self.gram.add_gram(MatRef::from_column_major_slice(rows, size, cases), DEPTH);
        Ok(())
    }

    /// The sums as plain numbers. Adding two such lists merges their cases.
    pub fn into_values(self) -> Vec<f64> {
        let mut values = self.gram.values;
        values.extend((0..self.cross.ncols()).flat_map(|column| self.cross.col_as_slice(column)));
        values
    }

    /// Adds the sums of other cases, as [`Self::into_values`] gave them.
    pub fn merge(&mut self, values: &[f64]) -> Result<(), Error> {
        let (gram, (rows, columns)) = (self.gram.values.len(), self.cross.shape());
        Error::check_count("summed values", gram + rows * columns, values.len())?;
        add_scaled(&mut self.gram.values, 1.0, &values[..gram]);
        for (column, values) in values[gram..].chunks(rows).enumerate() {
            add_scaled(self.cross.col_as_slice_mut(column), 1.0, values);
        }
        Ok(())
    }
}

/// Writes one case's `kept` features in the form that [`Sums`] take, from its standardised `row`.
pub fn reduce(kept: &[usize], row: &[f32], out: &mut [f32]) {
    // Adding and removing 1.5 · 2²³ rounds to the nearest whole number.
    const ROUNDER: f32 = 12_582_912.0;
    out.iter_mut().zip(kept).for_each(|(out, &column)| *out = (row[column] * STEPS + ROUNDER) - ROUNDER);
}
