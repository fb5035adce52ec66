//! Standardising features.

use std::ops::Range;

use rayon::prelude::*;

use crate::linalg::vectorised;

/// Consecutive features of one kind.
#[derive(Clone, Debug, PartialEq)]
pub struct FeatureSet {
    /// Their columns.
    pub columns: Range<usize>,
    /// Their share of the Gram matrix before the targets are seen, relative to the other sets.
    pub weight: f64,
}

/// z = (x − centre) · scale, held within ±8. A feature that is constant in training has scale 0.
#[derive(Clone, Debug, PartialEq)]
pub struct Standardiser {
    /// Each feature's training mean.
    pub centres: Vec<f32>,
    /// Each feature's factor.
    pub scales: Vec<f32>,
}

impl Standardiser {
    /// Each deviation is raised by a share of its set's mean one, since a feature that hardly varies among a few
    /// training cases may vary more among new ones.
    pub fn fit(features: &[f32], sets: &[FeatureSet]) -> Self {
        const STRIP: usize = 1024;
        let width = sets.last().map_or(0, |set| set.columns.end);
        let (mut centres, mut scales) = (vec![0.0; width], vec![0.0; width]);
        let cases = (features.len() / width) as f32;
        centres.par_chunks_mut(STRIP).zip(scales.par_chunks_mut(STRIP)).enumerate().for_each(
            |(strip, (sums, squares))| {
                let first = &features[strip * STRIP..][..sums.len()];
                vectorised(
                    #[inline(always)]
                    || {
                        for row in features.chunks_exact(width) {
                            let shifted = row[strip * STRIP..].iter().zip(first).map(|(value, first)| value - first);
                            for ((sum, square), value) in sums.iter_mut().zip(&mut *squares).zip(shifted) {
                                *sum += value;
                                *square += value * value;
                            }
                        }
                    },
                );
                for ((sum, square), first) in sums.iter_mut().zip(squares).zip(first) {
                    let mean = *sum / cases;
                    (*sum, *square) = (first + mean, (*square / cases - mean * mean).max(0.0).sqrt());
                }
            },
        );
        for set in sets {
            let deviations = &mut scales[set.columns.clone()];
            let floor = 0.05 * deviations.iter().sum::<f32>() / deviations.len() as f32;
            deviations.iter_mut().for_each(|entry| *entry = if *entry > 1e-6 { 1.0 / (*entry + floor) } else { 0.0 });
        }
        Self { centres, scales }
    }

    /// The form that the runtime applies.
    pub fn view(&self) -> pathlearn_runtime::Standardiser<'_> {
        pathlearn_runtime::Standardiser { centres: &self.centres, scales: &self.scales }
    }
}
