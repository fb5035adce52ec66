//! Standardising features.

use rayon::prelude::*;

use super::Group;
use crate::Error;
use crate::linalg::vectorised;

/// Standardised features are held within this, so that no one of them can decide a case.
const REACH: f32 = 255.0 / 32.0;

/// z = (x − centre) · scale, held within ±8. A feature that is constant in training has scale 0.
#[derive(Clone, Debug, PartialEq)]
pub struct Standardiser {
    centres: Vec<f32>,
    scales: Vec<f32>,
}

impl Standardiser {
    /// Checks stored parameters.
    pub fn new(centres: Vec<f32>, scales: Vec<f32>) -> Result<Self, Error> {
        Error::check_count("feature scales", centres.len(), scales.len())?;
        let finite =
            centres.iter().chain(&scales).fold(!centres.is_empty(), |finite, value| finite & value.is_finite());
        if finite { Ok(Self { centres, scales }) } else { Err(Error::NotFinite { what: "the scaling of a feature" }) }
    }

    /// Each deviation is raised by a share of its group's mean one, since a feature that hardly varies among a few
    /// training cases may vary more among new ones.
    pub(super) fn fit(features: &[f32], groups: &[Group]) -> Result<Self, Error> {
        const STRIP: usize = 1024;
        let width = groups.last().map_or(0, |group| group.columns.end);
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
        for group in groups {
            let deviations = &mut scales[group.columns.clone()];
            let floor = 0.05 * deviations.iter().sum::<f32>() / deviations.len() as f32;
            deviations.iter_mut().for_each(|entry| *entry = if *entry > 1e-6 { 1.0 / (*entry + floor) } else { 0.0 });
        }
        Self::new(centres, scales)
    }

    /// Each feature's training mean.
    pub fn centres(&self) -> &[f32] {
        &self.centres
    }

    /// Each feature's factor.
    pub fn scales(&self) -> &[f32] {
        &self.scales
    }

    /// The number of features.
    pub fn width(&self) -> usize {
        self.centres.len()
    }

    /// Standardises whole rows in place.
    pub(super) fn apply(&self, rows: &mut [f32]) {
        vectorised(
            #[inline(always)]
            || {
                for row in rows.chunks_exact_mut(self.width()) {
                    for ((value, centre), scale) in row.iter_mut().zip(&self.centres).zip(&self.scales) {
                        *value = ((*value - centre) * scale).clamp(-REACH, REACH);
                    }
                }
            },
        );
    }
}
