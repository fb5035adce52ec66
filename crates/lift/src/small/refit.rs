//! The ridge readout on some of the features, at gains and a penalty that are already chosen.

use faer::linalg::matmul::matmul;
use faer::linalg::matmul::triangular::{self, BlockStructure};
use faer::{Accum, Mat, MatRef, Par};
use fitting::Supervision;
use fitting::linalg::{into_cholesky, solve_cholesky};

use crate::Error;

/// O(cases² · features + cases³).
pub(super) struct Refit {
    /// Those that were given, scaled so that a typical case has a length of 1 again.
    pub gains: Vec<f64>,
    /// A row a feature, and a column an output.
    pub coefficients: Mat<f32>,
    pub intercepts: Vec<f64>,
}

impl Refit {
    /// `features` are standardised, with a column a case.
    pub fn new(
        features: MatRef<'_, f32>,
        gains: &[f64],
        penalty: f64,
        supervision: &Supervision,
    ) -> Result<Self, Error> {
        let (goal, (count, cases)) = (&supervision.goal, features.shape());
        let roots = Vec::from_iter(gains.iter().map(|gain| gain.sqrt() as f32));
        let scaled = Mat::from_fn(count, cases, |feature, case| roots[feature] * features[(feature, case)]);
        let (mut gram, lower, whole) =
            (Mat::zeros(cases, cases), BlockStructure::TriangularLower, BlockStructure::Rectangular);
        triangular::matmul(
            &mut gram,
            lower,
            Accum::Replace,
            scaled.transpose(),
            whole,
            &scaled,
            whole,
            1.0f32,
            Par::Seq,
        );
        let typical = (0..cases).map(|case| f64::from(gram[(case, case)])).sum::<f64>() / cases as f64;
        let factor = if typical > 0.0 { typical.recip() } else { 1.0 };
        let shifted = Mat::from_fn(cases, cases, |row, column| {
            factor * f64::from(gram[(row, column)])
                + if row == column { penalty / supervision.weights[row] } else { 0.0 }
        });

        // The last side is for the intercept, which has no penalty.
        let outputs = goal.outputs();
        let mut solved =
            Mat::from_fn(cases, outputs + 1, |case, at| if at < outputs { goal.value(case, at) } else { 1.0 });
        solve_cholesky(into_cholesky(shifted)?.as_ref(), solved.as_mut());
        let intercepts = Vec::from_iter((0..outputs).map(|at| solved.col(at).sum() / solved.col(outputs).sum()));
        let multipliers = Mat::from_fn(cases, outputs, |case, at| {
            (solved[(case, at)] - intercepts[at] * solved[(case, outputs)]) as f32
        });
        let mut products = Mat::zeros(count, outputs);
        matmul(&mut products, Accum::Replace, features, &multipliers, 1.0f32, Par::Seq);
        let gains = Vec::from_iter(gains.iter().map(|gain| factor * gain));
        let coefficients = Mat::from_fn(count, outputs, |feature, at| gains[feature] as f32 * products[(feature, at)]);
        Ok(Self { gains, coefficients, intercepts })
    }
}
