//! The Gram matrix of each set of features, and their sum under some gains.

use rayon::prelude::*;

use super::bytes::Bytes;
use super::panels::{Lower, SIDE, Selection};
use super::standard::FeatureSet;
use crate::linalg::vectorised;
use crate::metrics::mean;

/// Sums over Gram matrices go by pieces of this many entries, which stay in cache.
const PIECE: usize = 2048;

/// The Gram matrix of each set of features, on the same cases.
pub(super) struct Grams {
    grams: Vec<Lower>,
    /// The mean diagonal of each.
    sizes: Vec<f64>,
}

impl Grams {
    /// Those of so many `sets`, on the first so many `cases`.
    pub(super) fn new(bytes: &Bytes, sets: usize, cases: usize) -> Self {
        let grams: Vec<Lower> =
            (0..sets).into_par_iter().with_max_len(1).map(|set| bytes.gram(cases, [(set, 1.0)])).collect();
        Self { sizes: grams.iter().map(|gram| mean(gram.diagonal().map(f64::from))).collect(), grams }
    }

    pub(super) fn cases(&self) -> usize {
        self.grams[0].size
    }

    /// The gain of each set that gives it its prior share. Constant features get none.
    pub(super) fn prior(&self, sets: &[FeatureSet]) -> Vec<f64> {
        let gain = |(set, &size): (&FeatureSet, &f64)| if size > 0.0 { set.weight / size } else { 0.0 };
        self.normalised(sets.iter().zip(&self.sizes).map(gain).collect())
    }

    /// Those of the given cases. Gains mean the same in both.
    pub(super) fn select(&self, cases: &[usize]) -> Self {
        let selection = Selection::new(cases);
        Self { grams: self.grams.par_iter().map(|gram| selection.of(gram)).collect(), sizes: self.sizes.clone() }
    }

    /// Σ gain · Gram matrix, on the first so many `cases`. They are all, or fill whole panels.
    pub(super) fn combine(&self, gains: &[f64], cases: usize) -> Lower {
        let mut sum = Lower::zeros(cases);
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

    /// For each Gram matrix K, half of tr(M K) for each of two symmetric `matrices` M.
    pub(super) fn half_traces(&self, mut matrices: [Lower; 2]) -> Vec<[f64; 2]> {
        // Only the tiles on the diagonal hold both of two mirrored entries.
        for panel in matrices.iter_mut().flat_map(Lower::panels_mut) {
            panel.iter_mut().rev().take(SIDE).flatten().for_each(|entry| *entry /= 2.0);
        }
        let of_gram = |gram: &Lower| {
            let mut traces = [0.0; 2];
            for (piece, values) in gram.values.chunks(PIECE).enumerate() {
                for (trace, matrix) in traces.iter_mut().zip(&matrices) {
                    *trace +=
                        f64::from(pathlearn_runtime::dot(values, &matrix.values[piece * PIECE..][..values.len()]));
                }
            }
            traces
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
