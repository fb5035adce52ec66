//! The ridge solution at one penalty, from the Gram matrix K of the cases. O(cases³).
//!
//! With A = K + λ diag(1/w) and q = A⁻¹1 / √(1ᵀA⁻¹1), a free intercept leaves P = A⁻¹ − q qᵀ.
//! Then α = P y, and with the cases B held out, their residuals are (P_BB)⁻¹ α_B.

use faer::{Accum, Mat};
use rayon::prelude::*;

use super::gram::Packed;
use crate::linalg::{dot, into_cholesky, invert_lower, lower_gram, product, product_into, solve_cholesky};
use crate::{Block, Error, Supervision};

pub(super) struct Dual {
    /// α, a row a case.
    pub(super) multipliers: Mat<f64>,
    pub(super) intercepts: Vec<f64>,
    /// L⁻¹, where A = L Lᵀ.
    inverse: Mat<f64>,
    /// q.
    constant: Mat<f64>,
}

impl Dual {
    pub(super) fn solve(gram: &Packed<f32>, penalty: f64, supervision: &Supervision) -> Result<Self, Error> {
        let (goal, cases, outputs) = (&supervision.goal, supervision.goal.cases(), supervision.goal.outputs());
        let inverse = invert_lower(into_cholesky(gram.shifted(|case| penalty / supervision.weights[case]))?.as_ref());
        let sides = Mat::from_fn(cases, outputs + 1, |case, at| if at < outputs { goal.value(case, at) } else { 1.0 });
        let solved = product(inverse.transpose(), product(inverse.as_ref(), sides.as_ref()).as_ref());
        let (ones, sum) = (solved.col_as_slice(outputs), |at| solved.col_as_slice(at).iter().sum::<f64>());
        let total = sum(outputs);
        let intercepts: Vec<f64> = (0..outputs).map(|output| sum(output) / total).collect();
        let constant = Mat::from_fn(cases, 1, |case, _| ones[case] / total.sqrt());
        let multipliers = Mat::from_fn(cases, outputs, |case, at| solved[(case, at)] - intercepts[at] * ones[case]);
        Ok(Self { multipliers, intercepts, inverse, constant })
    }

    /// The lower triangle of P.
    pub(super) fn precision(&self) -> Mat<f64> {
        let mut matrix = lower_gram(self.inverse.as_ref());
        product_into(matrix.as_mut(), Accum::Add, self.constant.as_ref(), self.constant.transpose(), -1.0);
        matrix
    }

    /// Each case's outputs from the solution without its block. If nothing can be held out, they are its goal.
    pub(super) fn held_out(&self, supervision: &Supervision) -> Result<Mat<f64>, Error> {
        let (cases, outputs) = self.multipliers.shape();
        let mut held_out = Mat::from_fn(cases, outputs, |case, at| supervision.goal.value(case, at));
        if !supervision.can_hold_out() {
            return Ok(held_out);
        }
        let (lone, mut blocks) = (supervision.blocks.lone_cases(), Vec::new());
        for case in (0..cases).filter(|&case| lone[case] && cases > 1) {
            let column = &self.inverse.col_as_slice(case)[case..];
            let diagonal = (dot(column, column) - self.constant[(case, 0)].powi(2)).max(1e-100);
            (0..outputs).for_each(|at| held_out[(case, at)] -= self.multipliers[(case, at)] / diagonal);
        }
        if lone.contains(&false) {
            blocks = supervision.blocks.list();
            blocks.retain(|block| !lone[block.cases[0]]);
        }
        let residuals: Vec<_> = blocks.par_iter().map(|block| self.residuals(block, supervision)).collect();
        for (block, residuals) in blocks.iter().zip(residuals) {
            for (&case, row) in block.cases.iter().zip(residuals?.row_iter()) {
                row.iter().enumerate().for_each(|(at, residual)| held_out[(case, at)] -= residual);
            }
        }
        Ok(held_out)
    }

    /// A row for each case of `block`, and then for each that borders it.
    fn residuals(&self, block: &Block, supervision: &Supervision) -> Result<Mat<f64>, Error> {
        let (out, (cases, outputs)) = ([&block.cases[..], &block.bordering].concat(), self.multipliers.shape());
        if out.len() == cases {
            // With no case left to fit, every output is 0.
            return Ok(Mat::from_fn(cases, outputs, |row, at| supervision.goal.value(out[row], at)));
        }
        let columns = Mat::from_fn(cases, out.len(), |row, at| self.inverse[(row, out[at])]);
        let constant = Mat::from_fn(out.len(), 1, |at, _| self.constant[(out[at], 0)]);
        let mut corner = product(columns.transpose(), columns.as_ref());
        product_into(corner.as_mut(), Accum::Add, constant.as_ref(), constant.transpose(), -1.0);
        let mut residuals = Mat::from_fn(out.len(), outputs, |row, at| self.multipliers[(out[row], at)]);
        solve_cholesky(into_cholesky(corner)?.as_ref(), residuals.as_mut());
        Ok(residuals)
    }
}
