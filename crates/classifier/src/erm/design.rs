//! What every evaluation of the risk reads: the centred moments.

use faer::{Accum, Mat, MatRef};
use fitting::linalg::{add_scaled, dot, product, product_into};
use rayon::prelude::*;

use crate::normal;
use crate::readout::{apply, columns, multiply};
use crate::sample::{Labels, Moments};

/// The cases in one block of a sum. It is fixed, so that the thread count changes no bit.
const BLOCK: usize = 1024;

/// The leading moments of the training cases, less their mean. The tasks of all classes share one.
pub(crate) struct Design {
    /// Each has a row a case, laid out as (channel, degree).
    blocks: Vec<Mat<f64>>,
    pub(super) mean: Vec<f64>,
}

/// The weighted sum of some losses and its gradient, all times exp(`least`²/2).
pub(super) struct Losses {
    pub(super) least: f64,
    pub(super) sum: f64,
    pub(super) by_weights: Vec<f64>,
    pub(super) by_offset: f64,
}

impl Design {
    pub(crate) fn new(moments: &Moments, cases: &[usize], terms: usize) -> Self {
        let kept: Vec<usize> = (0..moments.width()).filter(|at| at % moments.terms < terms).collect();
        let (mean, matrix) = (moments.mean(cases), moments.matrix());
        let block =
            |cases: &[usize]| Mat::from_fn(cases.len(), kept.len(), |i, j| matrix[(cases[i], kept[j])] - mean[kept[j]]);
        Self { blocks: cases.par_chunks(BLOCK).map(block).collect(), mean: kept.iter().map(|&at| mean[at]).collect() }
    }

    /// Σᵢ `factors`ᵢ · row i.
    pub(super) fn combine(&self, factors: &[f64]) -> Vec<f64> {
        let mut total = vec![0.0; self.mean.len()];
        for (block, factors) in self.blocks.iter().zip(factors.chunks(BLOCK)) {
            add_scaled(&mut total, 1.0, &apply(block.transpose(), factors));
        }
        total
    }

    /// Σᵢ `weights`ᵢ zᵢzᵢᵀ, where zᵢ = `map` · (row i − `centre`).
    pub(super) fn scatter(&self, map: MatRef<'_, f64>, centre: &[f64], weights: &[f64]) -> Mat<f64> {
        let (shift, mut total) = (apply(map, centre), Mat::zeros(map.nrows(), map.nrows()));
        for (block, weights) in self.blocks.iter().zip(weights.chunks(BLOCK)) {
            let (mut mapped, roots) =
                (product(block.as_ref(), map.transpose()), Vec::from_iter(weights.iter().map(|w| w.sqrt())));
            for (j, shift) in shift.iter().enumerate() {
                mapped.col_as_slice_mut(j).iter_mut().zip(&roots).for_each(|(z, root)| *z = (*z - shift) * root);
            }
            product_into(total.as_mut(), Accum::Add, mapped.transpose(), mapped.as_ref(), 1.0);
        }
        total
    }

    /// ⟨`weights`, row⟩ for each case.
    pub(super) fn scores(&self, weights: &[f64]) -> impl Iterator<Item = f64> {
        self.blocks.iter().flat_map(move |block| apply(block.as_ref(), weights))
    }

    /// The losses Φ(−v (⟨`weights`, row⟩ + `offset`)).
    pub(super) fn losses(&self, labels: &Labels, weights: &[f64], offset: f64) -> Losses {
        let of_block = |(index, block): (usize, &Mat<f64>)| {
            let cases = index * BLOCK..index * BLOCK + block.nrows();
            let (signs, case_weights) = (&labels.signs[cases.clone()], &labels.weights[cases]);
            let mut buffer = vec![0.0; 2 * signs.len()];
            let (margins, losses) = buffer.split_at_mut(signs.len());
            multiply(margins, block.as_ref(), columns(weights, weights.len()));
            margins.iter_mut().zip(signs).for_each(|(margin, sign)| *margin = sign * (*margin + offset));
            let wrong = margins.iter().any(|&margin| margin <= 0.0);
            let least = if wrong { 0.0 } else { margins.iter().copied().fold(f64::INFINITY, f64::min) };
            normal::scaled_losses(least, margins, losses);
            let slopes = margins;
            slopes.iter_mut().zip(case_weights).for_each(|(slope, weight)| *slope *= -weight);
            let by_offset = dot(slopes, signs);
            slopes.iter_mut().zip(signs).for_each(|(slope, sign)| *slope *= sign);
            Losses { least, sum: dot(losses, case_weights), by_weights: apply(block.transpose(), slopes), by_offset }
        };
        if let [block] = &self.blocks[..] {
            return of_block((0, block));
        }
        let parts: Vec<Losses> = self.blocks.par_iter().with_min_len(4).enumerate().map(of_block).collect();
        let least = parts.iter().fold(f64::INFINITY, |least, part| least.min(part.least));
        let mut total = Losses { least, sum: 0.0, by_weights: vec![0.0; weights.len()], by_offset: 0.0 };
        for part in parts {
            let factor = ((least - part.least) * (least + part.least) / 2.0).exp();
            total.sum += factor * part.sum;
            total.by_offset += factor * part.by_offset;
            add_scaled(&mut total.by_weights, factor, &part.by_weights);
        }
        total
    }
}
