//! The perceptron on coordinates.

use faer::{Mat, MatRef};
use fitting::linalg::{dot, vectorised};
use rayon::prelude::*;

use crate::Error;
use crate::error::{check_count, check_finite};
use crate::spaces::by_case;
use fitting::exponential::logistic;

/// h(g) = c + Σₗ aₗ T(βₗ₀ + Σₖ βₗₖ πₚ(g)ₖ), with the logistic activation T(x) = 1/(1 + e⁻ˣ) and vectors aₗ and c.
#[derive(Clone, Debug, PartialEq)]
pub struct Network {
    weights: Mat<f64>,
    biases: Vec<f64>,
    outputs: Mat<f64>,
    offsets: Vec<f64>,
}

impl Network {
    /// Checks βₗₖ (a column a unit), βₗ₀, aₗ (a row a unit) and c.
    pub fn new(weights: Mat<f64>, biases: Vec<f64>, outputs: Mat<f64>, offsets: Vec<f64>) -> Result<Self, Error> {
        check_count("biases", weights.ncols(), biases.len())?;
        check_count("rows of output weights", weights.ncols(), outputs.nrows())?;
        check_count("offsets", outputs.ncols().max(1), offsets.len())?;
        check_count("outputs", offsets.len(), outputs.ncols())?;
        let finite = biases.iter().chain(&offsets).all(|value| value.is_finite());
        check_finite("a weight of the network", finite && weights.is_all_finite() && outputs.is_all_finite())?;
        Ok(Self { weights, biases, outputs, offsets })
    }

    /// The coordinates of each unit's weight function, as a column.
    pub fn weights(&self) -> MatRef<'_, f64> {
        self.weights.as_ref()
    }

    /// βₗ₀ of each unit.
    pub fn biases(&self) -> &[f64] {
        &self.biases
    }

    /// aₗ of each unit, as a row.
    pub fn outputs(&self) -> MatRef<'_, f64> {
        self.outputs.as_ref()
    }

    /// c.
    pub fn offsets(&self) -> &[f64] {
        &self.offsets
    }

    /// h for each row of coordinates. A row's result does not depend, in any bit, on the other rows.
    pub fn evaluate(&self, coordinates: MatRef<'_, f64>) -> Result<Mat<f64>, Error> {
        check_count("coordinates", self.weights.nrows(), coordinates.ncols())?;
        let (cases, width) = (coordinates.nrows(), self.offsets.len());
        let mut values = vec![0.0; cases * width];
        values.par_chunks_mut(64 * width).enumerate().try_for_each(|(batch, out)| {
            let rows = coordinates.subrows(64 * batch, out.len() / width).row_iter();
            self.evaluate_rows(&rows.flat_map(|row| row.iter().copied()).collect::<Vec<_>>(), out);
            check_outputs(out)
        })?;
        Ok(by_case(&values, cases, width))
    }

    /// Writes h for coordinates and outputs that are both laid out a case at a time.
    pub(crate) fn evaluate_rows(&self, coordinates: &[f64], out: &mut [f64]) {
        let (inputs, mut hidden) = (self.weights.nrows(), self.biases.clone());
        vectorised(
            #[inline(always)]
            || {
                for (case, out) in out.chunks_exact_mut(self.offsets.len()).enumerate() {
                    self.evaluate_one(&coordinates[case * inputs..][..inputs], &mut hidden, out);
                }
            },
        );
    }

    #[inline(always)]
    fn evaluate_one(&self, inputs: &[f64], hidden: &mut [f64], out: &mut [f64]) {
        for (unit, hidden) in hidden.iter_mut().enumerate() {
            *hidden = self.biases[unit] + dot(self.weights.col_as_slice(unit), inputs);
        }
        for hidden in hidden.iter_mut() {
            *hidden = logistic(*hidden);
        }
        for (output, out) in out.iter_mut().enumerate() {
            *out = self.offsets[output] + dot(self.outputs.col_as_slice(output), hidden);
        }
    }
}

pub(crate) fn check_outputs(values: &[f64]) -> Result<(), Error> {
    check_finite("an output of the network", values.iter().all(|value| value.is_finite()))
}
