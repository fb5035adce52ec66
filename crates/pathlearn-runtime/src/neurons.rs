//! The main kernel: neurons read the moments at every position along a case, and their responses are pooled over time.

use pulp::Simd;

use crate::bank::MOMENTS;
use crate::bundle::{BUNDLE, Bundle, THRESHOLDS};
use crate::moments::{Moments, STRIP};
use crate::scalar;

/// A way to sum up a neuron's responses along a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pooling {
    /// The share of the time above each threshold: Ŝ₀ of the step activation.
    Share,
    /// The largest response.
    Peak,
    /// How early the first threshold was passed: Ŝ₁, less what Ŝ₀ says of it.
    Timing,
}

impl Pooling {
    /// Every way, in the order of their features.
    pub const ALL: [Self; 3] = [Self::Share, Self::Peak, Self::Timing];

    /// The features that it makes of one bundle.
    pub const fn features(self) -> usize {
        match self {
            Self::Share => THRESHOLDS * BUNDLE,
            Self::Peak => 2 * BUNDLE,
            Self::Timing => BUNDLE,
        }
    }
}

/// The features of one bundle. Each row has one for each pair.
#[derive(Default)]
pub(crate) struct Pooled {
    pub(crate) shares: [[f32; BUNDLE]; THRESHOLDS],
    pub(crate) peaks: [[f32; BUNDLE]; 2],
    pub(crate) timing: [f32; BUNDLE],
}

/// Takes 21 vector operations for each position and each vector of pairs.
#[inline(always)]
pub(crate) fn pool<S: Simd>(simd: S, bundle: &Bundle, moments: &Moments<'_>) -> Pooled {
    let (mut pooled, positions) = (Pooled::default(), moments.positions());
    let (mut all_counts, mut all_running) = ([[0; BUNDLE]; THRESHOLDS], [0; BUNDLE]);
    // A visible 1 is counted by subtracting the mask. That suits AVX2, but AVX-512's masked addition is one operation less.
    let one = simd.splat_u32s(if S::U32_LANES == 16 { core::hint::black_box(1) } else { 1 });
    for part in 0..BUNDLE / S::F32_LANES {
        if scalar::IS_USED {
            let (counts, peaks);
            (counts, all_running[part], peaks) = scalar::pool(bundle, part, moments.by_position());
            (0..THRESHOLDS).for_each(|at| all_counts[at][part] = counts[at]);
            (pooled.peaks[0][part], pooled.peaks[1][part]) = peaks;
            continue;
        }
        let weights: [_; MOMENTS] = core::array::from_fn(|row| S::as_simd_f32s(&bundle.weights[row]).0[part]);
        let thresholds: [_; THRESHOLDS] = core::array::from_fn(|row| S::as_simd_f32s(&bundle.thresholds[row]).0[part]);
        let mut counts = [simd.splat_u32s(0); THRESHOLDS];
        // The running sum of the first count, which stays below 2³² on the largest grid.
        let mut running = simd.splat_u32s(0);
        let mut peaks = [simd.splat_f32s(f32::MIN); 2];
        for (index, strip) in moments.strips().iter().enumerate() {
            for position in 0..(positions - index * STRIP).min(STRIP) {
                let mut halves = [weights[0], weights[1]];
                for (half, moment) in halves.iter_mut().zip(strip) {
                    *half = simd.mul_f32s(*half, simd.splat_f32s(moment[position]));
                }
                for moment in 2..MOMENTS {
                    let value = simd.splat_f32s(strip[moment][position]);
                    halves[moment % 2] = simd.mul_add_e_f32s(weights[moment], value, halves[moment % 2]);
                }
                let responses = [simd.add_f32s(halves[0], halves[1]), simd.sub_f32s(halves[0], halves[1])];
                for (at, count) in counts.iter_mut().enumerate() {
                    let fired = simd.greater_than_f32s(responses[at % 2], thresholds[at]);
                    *count = simd.select_u32s(fired, simd.add_u32s(*count, one), *count);
                }
                running = simd.add_u32s(running, counts[0]);
                for (peak, response) in peaks.iter_mut().zip(responses) {
                    // WebAssembly's maximum takes care over NaN, which costs several instructions.
                    *peak = if cfg!(target_arch = "wasm32") {
                        simd.select_f32s(simd.greater_than_f32s(response, *peak), response, *peak)
                    } else {
                        simd.max_f32s(*peak, response)
                    };
                }
            }
        }
        for (row, count) in all_counts.iter_mut().zip(counts) {
            S::as_mut_simd_u32s(row).0[part] = count;
        }
        S::as_mut_simd_u32s(&mut all_running).0[part] = running;
        for (row, peak) in pooled.peaks.iter_mut().zip(peaks) {
            S::as_mut_simd_f32s(row).0[part] = peak;
        }
    }
    let share = 1.0 / positions as f32;
    for (row, counts) in pooled.shares.iter_mut().zip(&all_counts) {
        row.iter_mut().zip(counts).for_each(|(feature, &count)| *feature = count as i32 as f32 * share);
    }
    for (pair, feature) in pooled.timing.iter_mut().enumerate() {
        // Firing evenly would make the running sum half of this. Twice the excess fits in 32 bits, so wrapping is exact.
        let evenly = all_counts[0][pair].wrapping_mul(positions as u32 + 1);
        *feature = all_running[pair].wrapping_mul(2).wrapping_sub(evenly) as i32 as f32 * (share * share / 2.0);
    }
    pooled
}
