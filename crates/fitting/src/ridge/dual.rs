//! The ridge solution at one penalty, from the Gram matrix K of the cases. O(cases³).
//!
//! With A = K + λ diag(1/w) and q = A⁻¹1 / √(1ᵀA⁻¹1), a free intercept leaves P = A⁻¹ − q qᵀ.
//! Then α = P y, and with the cases B held out, their residuals are (P_BB)⁻¹ α_B.

use faer::{Accum, Mat};
use rayon::prelude::*;

use super::cholesky::Factor;
use super::panels::{ADD, Lower, Panel, SUBTRACT};
use crate::linalg::{into_cholesky, norm, product, product_into, solve_cholesky};
use crate::{Block, Error, Supervision};

/// A case has as little say at this weight as at any lower one, whose products would underflow.
const LEAST_WEIGHT: f64 = 1e-7;

pub(super) struct Dual {
    /// α, a row a case.
    pub(super) multipliers: Mat<f64>,
    pub(super) intercepts: Vec<f64>,
    /// U, where A⁻¹ = U Uᵀ.
    inverse: Vec<Panel>,
    /// q.
    constant: Vec<f64>,
}

impl Dual {
    pub(super) fn solve(gram: Lower, penalty: f64, supervision: &Supervision) -> Result<Self, Error> {
        let Supervision { goal, weights, .. } = supervision;
        let (cases, outputs, weight) = (goal.cases(), goal.outputs(), weights.iter().sum::<f64>());
        let factor = Factor::new(gram, |case| penalty / weights[case].max(LEAST_WEIGHT))?;
        // A⁻¹ magnifies a constant most, so a goal that is not centred would lose digits.
        let mean = |at| weights.iter().enumerate().map(|(case, own)| own * goal.value(case, at)).sum::<f64>() / weight;
        let means: Vec<f64> = (0..outputs).map(mean).collect();
        let solved =
            factor.solve(outputs + 1, |at, case| means.get(at).map_or(1.0, |mean| goal.value(case, at) - mean));
        let side = |at| Vec::from_iter((0..cases).map(|case| Panel::entry(&solved, at, case)));
        let ones = side(outputs);
        let total: f64 = ones.iter().sum();
        let (mut multipliers, mut intercepts) = (Mat::zeros(cases, outputs), means.clone());
        for (output, intercept) in intercepts.iter_mut().enumerate() {
            let own = side(output);
            let shift = own.iter().sum::<f64>() / total;
            *intercept += shift;
            for ((multiplier, own), one) in multipliers.col_as_slice_mut(output).iter_mut().zip(own).zip(&ones) {
                *multiplier = own - shift * one;
            }
        }
        let constant = ones.iter().map(|one| one / total.sqrt()).collect();
        Ok(Self { multipliers, intercepts, inverse: factor.inverse(), constant })
    }

    /// α αᵀ.
    pub(super) fn multiplier_products(&self) -> Lower {
        let (cases, outputs) = self.multipliers.shape();
        let mut matrix = Lower::zeros(cases);
        matrix.update::<ADD>(&Panel::all(cases, outputs, |case, output| self.multipliers[(case, output)] as f32));
        matrix
    }

    /// P.
    pub(super) fn precision(&self) -> Lower {
        let mut matrix = Lower::zeros(self.constant.len());
        matrix.update::<ADD>(&self.inverse);
        matrix.update::<SUBTRACT>(&Panel::all(matrix.size, 1, |case, _| self.constant[case] as f32));
        matrix
    }

    /// Each case's outputs from the solution without its block. If nothing can be held out, they are its goal.
    pub(super) fn held_out(&self, supervision: &Supervision) -> Result<Mat<f64>, Error> {
        let (cases, outputs) = self.multipliers.shape();
        let mut held_out = Mat::from_fn(cases, outputs, |case, at| supervision.goal.value(case, at));
        if !supervision.can_hold_out() {
            return Ok(held_out);
        }
        let lone = supervision.blocks.lone_cases();
        let lengths: Vec<f64> = self.inverse.iter().flat_map(Panel::squared_lengths).collect();
        for case in (0..cases).filter(|&case| lone[case] && cases > 1) {
            let diagonal = (lengths[case] - self.constant[case].powi(2)).max(1e-100);
            (0..outputs).for_each(|at| held_out[(case, at)] -= self.multipliers[(case, at)] / diagonal);
        }
        if !lone.contains(&false) {
            return Ok(held_out);
        }
        let mut blocks = supervision.blocks.list();
        blocks.retain(|block| !lone[block.cases[0]]);
        let direction = self.direction();
        let residuals: Vec<_> = blocks.par_iter().map(|block| self.residuals(block, &direction, supervision)).collect();
        for (block, residuals) in blocks.iter().zip(residuals) {
            for (&case, row) in block.cases.iter().zip(residuals?.row_iter()) {
                row.iter().enumerate().for_each(|(at, residual)| held_out[(case, at)] -= residual);
            }
        }
        Ok(held_out)
    }

    /// v = Uᵀ1 / |Uᵀ1|, with which P = U (I − v vᵀ) Uᵀ.
    fn direction(&self) -> Mat<f64> {
        let mut sums = Mat::<f64>::zeros(self.constant.len(), 1);
        for panel in &self.inverse {
            for (sum, column) in sums.col_as_slice_mut(0)[panel.first..].iter_mut().zip(&panel.columns) {
                *sum += column.iter().copied().map(f64::from).sum::<f64>();
            }
        }
        let length = norm(sums.col_as_slice(0));
        sums.col_as_slice_mut(0).iter_mut().for_each(|sum| *sum /= length);
        sums
    }

    /// A row for each case of `block`, and then for each that borders it. P_BB needs double precision, as nothing is
    /// added to its diagonal.
    fn residuals(&self, block: &Block, direction: &Mat<f64>, supervision: &Supervision) -> Result<Mat<f64>, Error> {
        let (out, (cases, outputs)) = ([&block.cases[..], &block.bordering].concat(), self.multipliers.shape());
        if out.len() == cases {
            // With no case left to fit, every output is 0.
            return Ok(Mat::from_fn(cases, outputs, |row, at| supervision.goal.value(out[row], at)));
        }
        // Projecting U's rows, in place of subtracting q qᵀ, keeps P_BB positive, whatever the rounding.
        let mut columns = Mat::from_fn(cases, out.len(), |at, row| Panel::entry(&self.inverse, out[row], at));
        let constant = product(direction.transpose(), columns.as_ref());
        product_into(columns.as_mut(), Accum::Add, direction.as_ref(), constant.as_ref(), -1.0);
        let corner = product(columns.transpose(), columns.as_ref());
        let mut residuals = Mat::from_fn(out.len(), outputs, |row, at| self.multipliers[(out[row], at)]);
        solve_cholesky(into_cholesky(corner)?.as_ref(), residuals.as_mut());
        Ok(residuals)
    }
}
