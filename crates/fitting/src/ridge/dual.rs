//! The ridge solution at one penalty, from the Gram matrix K of the cases. O(cases³).
//!
//! With A = K + λ diag(1/w) and q = A⁻¹1 / √(1ᵀA⁻¹1), a free intercept leaves P = A⁻¹ − q qᵀ.
//! Then α = P y, and case i's leave-one-out residual is αᵢ / Pᵢᵢ.

use faer::{Accum, Mat};

use super::gram::Packed;
use crate::linalg::{dot, into_cholesky, invert_lower, lower_gram, product, product_into};
use crate::{Error, Supervision};

pub(super) struct Dual {
    /// α, a row a case.
    pub(super) multipliers: Mat<f64>,
    pub(super) intercepts: Vec<f64>,
    pub(super) held_out: Mat<f64>,
}

/// P, as L⁻¹ and q, where A = L Lᵀ.
pub(super) struct Precision(Mat<f64>, Mat<f64>);

impl Precision {
    /// The lower triangle of P.
    pub(super) fn matrix(self) -> Mat<f64> {
        let mut matrix = lower_gram(self.0.as_ref());
        product_into(matrix.as_mut(), Accum::Add, self.1.as_ref(), self.1.transpose(), -1.0);
        matrix
    }
}

pub(super) fn solve(gram: &Packed<f32>, penalty: f64, supervision: &Supervision) -> Result<(Dual, Precision), Error> {
    let (goal, cases, outputs) = (&supervision.goal, supervision.goal.cases(), supervision.goal.outputs());
    let inverse = invert_lower(into_cholesky(gram.shifted(|case| penalty / supervision.weights[case]))?.as_ref());
    let sides = Mat::from_fn(cases, outputs + 1, |case, at| if at < outputs { goal.value(case, at) } else { 1.0 });
    let solved = product(inverse.transpose(), product(inverse.as_ref(), sides.as_ref()).as_ref());
    let (ones, sum) = (solved.col_as_slice(outputs), |at| solved.col_as_slice(at).iter().sum::<f64>());
    let total = sum(outputs);
    let intercepts: Vec<f64> = (0..outputs).map(|output| sum(output) / total).collect();
    let constant = Mat::from_fn(cases, 1, |case, _| ones[case] / total.sqrt());
    let multipliers = Mat::from_fn(cases, outputs, |case, at| solved[(case, at)] - intercepts[at] * ones[case]);
    let diagonal = |case: usize| {
        let column = &inverse.col_as_slice(case)[case..];
        (dot(column, column) - constant[(case, 0)].powi(2)).max(1e-100)
    };
    let diagonal: Vec<f64> = (0..cases).map(diagonal).collect();
    let residual = |case: usize, at| if cases > 1 { multipliers[(case, at)] / diagonal[case] } else { 0.0 };
    let held_out = Mat::from_fn(cases, outputs, |case, at| goal.value(case, at) - residual(case, at));
    Ok((Dual { multipliers, intercepts, held_out }, Precision(inverse, constant)))
}
