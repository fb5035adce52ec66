//! The Gram matrix of each set of features, and their sum under some gains.

use faer::Mat;
use rayon::prelude::*;

use super::gram::Packed;
use super::standard::FeatureSet;
use crate::linalg::vectorised;
use crate::metrics::mean;

/// Sums over Gram matrices go by pieces of this many entries, which stay in cache.
const PIECE: usize = 2048;

/// The Gram matrix of each set of features, on the same cases.
pub(super) struct Grams {
    grams: Vec<Packed<f32>>,
    /// The mean diagonal of each.
    sizes: Vec<f64>,
}

impl Grams {
    pub(super) fn new(grams: Vec<Packed<f32>>) -> Self {
        let size = |gram: &Packed<f32>| mean((0..gram.size).map(|at| f64::from(gram.values[gram.column(at).start])));
        Self { sizes: grams.iter().map(size).collect(), grams }
    }

    /// The gain of each set that gives it its prior share. Constant features get none.
    pub(super) fn prior(&self, sets: &[FeatureSet]) -> Vec<f64> {
        let gain = |(set, &size): (&FeatureSet, &f64)| if size > 0.0 { set.weight / size } else { 0.0 };
        self.normalised(sets.iter().zip(&self.sizes).map(gain).collect())
    }

    /// Those of the given cases, which ascend. Gains mean the same in both.
    pub(super) fn select(&self, cases: &[usize]) -> Self {
        Self { grams: self.grams.par_iter().map(|gram| gram.select(cases)).collect(), sizes: self.sizes.clone() }
    }

    /// Σ gain · Gram matrix.
    pub(super) fn combine(&self, gains: &[f64]) -> Packed<f32> {
        let mut sum = Packed::zeros(self.grams[0].size);
        sum.values.par_chunks_mut(PIECE).enumerate().for_each(|(piece, sums)| {
            vectorised(
                #[inline(always)]
                || {
                    for (gram, &gain) in self.grams.iter().zip(gains) {
                        sums.iter_mut()
                            .zip(&gram.values[piece * PIECE..])
                            .for_each(|(sum, value)| *sum += gain as f32 * value);
                    }
                },
            );
        });
        sum
    }

    /// Half of tr(M K) for each Gram matrix K. It reads the lower triangle of a symmetric M.
    pub(super) fn half_traces(&self, matrix: &Mat<f64>) -> Vec<f64> {
        let mut packed = Vec::with_capacity(self.grams[0].values.len());
        for at in 0..matrix.ncols() {
            packed.push(matrix[(at, at)] as f32 / 2.0);
            packed.extend(matrix.col_as_slice(at)[at + 1..].iter().map(|&value| value as f32));
        }
        let of_gram = |gram: &Packed<f32>| {
            let pieces = gram.values.chunks(PIECE).zip(packed.chunks(PIECE));
            pieces.map(|(gram, packed)| f64::from(pathlearn_runtime::dot(gram, packed))).sum()
        };
        self.grams.par_iter().map(of_gram).collect()
    }

    /// The gains that give the whole Gram matrix a mean diagonal of 1.
    pub(super) fn normalised(&self, mut gains: Vec<f64>) -> Vec<f64> {
        let total: f64 = gains.iter().zip(&self.sizes).map(|(gain, size)| gain * size).sum();
        gains.iter_mut().filter(|gain| **gain > 0.0).for_each(|gain| *gain /= total);
        gains
    }
}
