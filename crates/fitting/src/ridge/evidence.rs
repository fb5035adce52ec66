//! Weighing the sets of features by the evidence for each.
//!
//! Read as a Gaussian process, the targets' marginal likelihood rises with a set's share where tr(αᵀKα) / tr(PK), for
//! that set's Gram matrix K, is above the same ratio for the whole. The prior shares take two multiplicative steps
//! by a power of that ratio. Going on to the maximum costs time and gains no accuracy.

use faer::Mat;
use rayon::prelude::*;

use super::dual::{self, Dual, Precision};
use super::gram::Packed;
use super::{FeatureSet, penalty};
use crate::linalg::{product, vectorised};
use crate::{Error, Supervision};

/// The cases that choose the penalty for the steps.
const FEW: usize = 256;
const STEPS: usize = 2;
const POWER: i32 = 6;
/// The most that one step can change a share.
const LIMIT: f64 = 30.0;
/// Sums over Gram matrices go by pieces of this many entries, which stay in cache.
const PIECE: usize = 2048;

pub(super) struct Weighed {
    /// The gain of each set's features.
    pub(super) gains: Vec<f64>,
    /// The Gram matrix with those gains.
    pub(super) gram: Packed<f32>,
    /// The power of the penalty at which they were weighed.
    pub(super) power: i32,
}

pub(super) fn weigh(grams: &[Packed<f32>], sets: &[FeatureSet], supervision: &Supervision) -> Result<Weighed, Error> {
    let cases = supervision.weights.len();
    let size = |gram: &Packed<f32>| (0..cases).map(|at| f64::from(gram.values[gram.column(at).start])).sum::<f64>();
    let sizes: Vec<f64> = grams.iter().map(|gram| size(gram) / cases as f64).collect();
    // The gains give the whole Gram matrix a mean diagonal of 1. Constant features get none.
    let normalise = |gains: &mut [f64]| {
        let total: f64 = gains.iter().zip(&sizes).map(|(gain, size)| gain * size).sum();
        gains.iter_mut().filter(|gain| **gain > 0.0).for_each(|gain| *gain /= total);
    };
    let mut gains: Vec<f64> =
        sets.iter().zip(&sizes).map(|(set, &size)| if size > 0.0 { set.weight / size } else { 0.0 }).collect();
    normalise(&mut gains);
    let mut gram = combine(grams, &gains);
    let (few, corner) = (supervision.first(cases.min(FEW)), gram.first(cases.min(FEW)));
    let error = |penalty| Ok((few.validation_error(&dual::solve(&corner, penalty, &few)?.0.held_out), ()));
    let (power, ()) = penalty::search(penalty::START, corner.size, error)?;
    for _ in 0..if supervision.validation_weights.iter().any(|&weight| weight > 0.0) { STEPS } else { 0 } {
        let (dual, precision) = dual::solve(&gram, penalty::penalty(power), supervision)?;
        let traces = traces(grams, &dual, precision);
        let whole = |side: usize| traces.iter().zip(&gains).map(|(traces, gain)| gain * traces[side]).sum::<f64>();
        let overall = whole(0) / whole(1);
        for (gain, [fit, cost]) in gains.iter_mut().zip(traces) {
            let ratio = fit / cost / overall;
            *gain *= if ratio.is_finite() { ratio.max(0.0).powi(POWER).clamp(1.0 / LIMIT, LIMIT) } else { 1.0 };
        }
        normalise(&mut gains);
        gram = combine(grams, &gains);
    }
    Ok(Weighed { gains, gram, power })
}

/// Σ gain · Gram matrix.
fn combine(grams: &[Packed<f32>], gains: &[f64]) -> Packed<f32> {
    let mut sum = Packed::zeros(grams[0].size);
    sum.values.par_chunks_mut(PIECE).enumerate().for_each(|(piece, sums)| {
        vectorised(
            #[inline(always)]
            || {
                for (gram, &gain) in grams.iter().zip(gains) {
                    sums.iter_mut()
                        .zip(&gram.values[piece * PIECE..])
                        .for_each(|(sum, value)| *sum += gain as f32 * value);
                }
            },
        );
    });
    sum
}

/// Half of tr(αᵀKα) and of tr(PK), for each Gram matrix K.
fn traces(grams: &[Packed<f32>], dual: &Dual, precision: Precision) -> Vec<[f64; 2]> {
    let halved = |matrix: Mat<f64>| {
        let mut values = Vec::with_capacity(grams[0].values.len());
        for at in 0..matrix.ncols() {
            values.push(matrix[(at, at)] as f32 / 2.0);
            values.extend(matrix.col_as_slice(at)[at + 1..].iter().map(|&value| value as f32));
        }
        values
    };
    let outer = || halved(product(dual.multipliers.as_ref(), dual.multipliers.transpose()));
    let (outer, precision) = rayon::join(outer, || halved(precision.matrix()));
    let of_gram = |gram: &Packed<f32>| {
        let mut traces = [0.0; 2];
        for ((gram, outer), precision) in
            gram.values.chunks(PIECE).zip(outer.chunks(PIECE)).zip(precision.chunks(PIECE))
        {
            traces[0] += f64::from(pathlearn_runtime::dot(gram, outer));
            traces[1] += f64::from(pathlearn_runtime::dot(gram, precision));
        }
        traces
    };
    grams.par_iter().map(of_gram).collect()
}
