//! The search for a fork of a tree. It tries a whole bundle of inputs in each pass over the fork's cases.

use pulp::{Simd, WithSimd};
use rand::RngExt;

use super::tree::{Example, LANES, Lanes, Table};
use crate::Rng;

/// A fork that finds no input to divide its cases by tries so many more bundles before it becomes a leaf.
const PATIENCE: usize = 4;
/// Values that are closer than this may differ by rounding alone, and are not divided.
const RESOLUTION: f32 = 2e-5;

#[derive(Clone, Copy)]
pub(super) struct Split {
    pub bundle: usize,
    pub lane: usize,
    pub threshold: f32,
}

pub(super) struct Search<'a> {
    pub table: &'a Table,
    /// They are in order of output.
    pub cases: &'a [u32],
    /// What is taken off each value, to keep the sums small.
    pub centre: f32,
    pub rng: &'a mut Rng,
}

impl WithSimd for Search<'_> {
    type Output = Option<Split>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Option<Split> {
        let (table, mut best_merit) = (self.table, 0.0);
        let mut best: Option<(usize, Lanes, Lanes)> = None;
        for tried in 0..table.tries + PATIENCE {
            if tried >= table.tries && best.is_some() {
                break;
            }
            let bundle = self.rng.random_range(0..table.inputs.len());
            let draws = &table.draws[self.rng.random_range(0..=table.draws.len() - LANES)..][..LANES];
            let (mut thresholds, mut merits, mut greatest) = ([0.0; LANES], [0.0; LANES], simd.splat_f32s(0.0));
            for (part, &draws) in S::as_simd_f32s(draws).0.iter().enumerate() {
                let of_cases = table.bundle(bundle);
                let values = |case: u32| S::as_simd_f32s(&of_cases[case as usize]).0[part];
                let own_thresholds = self.thresholds(simd, values, draws);
                let own_merits = self.merits(simd, values, own_thresholds);
                S::as_mut_simd_f32s(&mut thresholds).0[part] = own_thresholds;
                S::as_mut_simd_f32s(&mut merits).0[part] = own_merits;
                greatest = simd.max_f32s(greatest, own_merits);
            }
            let greatest = simd.reduce_max_f32s(greatest);
            if greatest > best_merit {
                (best, best_merit) = (Some((bundle, thresholds, merits)), greatest);
            }
        }
        let (bundle, thresholds, merits) = best?;
        let lane = merits.iter().position(|&merit| merit == best_merit)?;
        Some(Split { bundle, lane, threshold: thresholds[lane] })
    }
}

impl Search<'_> {
    /// For each input, a threshold so far between its least and its greatest value.
    #[inline(always)]
    fn thresholds<S: Simd>(&self, simd: S, values: impl Fn(u32) -> S::f32s, draws: S::f32s) -> S::f32s {
        let (mut least, mut greatest) = (simd.splat_f32s(f32::MAX), simd.splat_f32s(f32::MIN));
        for &case in self.cases {
            (least, greatest) = (simd.min_f32s(least, values(case)), simd.max_f32s(greatest, values(case)));
        }
        let range = simd.sub_f32s(greatest, least);
        let drawn = simd.add_f32s(least, simd.mul_f32s(draws, range));
        simd.select_f32s(simd.greater_than_f32s(range, simd.splat_f32s(RESOLUTION)), drawn, greatest)
    }

    /// Σ (weighted sum)² / weight, over the outputs and the two sides of each threshold. The greater it is, the less
    /// squared error is left. It is 0 where all cases lie on one side.
    #[inline(always)]
    fn merits<S: Simd>(&self, simd: S, values: impl Fn(u32) -> S::f32s, thresholds: S::f32s) -> S::f32s {
        let (examples, zero) = (&self.table.cases[..], simd.splat_f32s(0.0));
        // Above the threshold, and below it.
        let (mut weights, mut squares) = ([zero; 2], [zero; 2]);
        let (mut sums, mut total) = (zero, 0.0);
        for (at, &case) in self.cases.iter().enumerate() {
            let Example { value, weight, output } = examples[case as usize];
            let is_above = simd.greater_than_f32s(values(case), thresholds);
            let (amount, weight) = (weight * (value - self.centre), simd.splat_f32s(weight));
            weights[0] = simd.add_f32s(weights[0], simd.select_f32s(is_above, weight, zero));
            weights[1] = simd.add_f32s(weights[1], simd.select_f32s(is_above, zero, weight));
            sums = simd.add_f32s(sums, simd.select_f32s(is_above, simd.splat_f32s(amount), zero));
            total += amount;
            if self.cases.get(at + 1).is_none_or(|&next| examples[next as usize].output != output) {
                let below = simd.sub_f32s(simd.splat_f32s(total), sums);
                squares[0] = simd.add_f32s(squares[0], simd.mul_f32s(sums, sums));
                squares[1] = simd.add_f32s(squares[1], simd.mul_f32s(below, below));
                (sums, total) = (zero, 0.0);
            }
        }
        let merit = simd.add_f32s(simd.div_f32s(squares[0], weights[0]), simd.div_f32s(squares[1], weights[1]));
        simd.select_f32s(simd.greater_than_f32s(simd.min_f32s(weights[0], weights[1]), zero), merit, zero)
    }
}
