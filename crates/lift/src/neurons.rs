//! The kernel: functional neurons read every memory along a case, and their activity is pooled over time.
//!
//! Neurons come in pairs. With a and b the parts of ⟨w, y⟩ from the even and the odd entries of the memory y, one
//! responds with a + b and the other with a − b, so the second costs one subtraction.

use pulp::Simd;

use crate::bank::STATE;
use crate::memory::{Memory, RUN};

/// Pairs are stored in blocks of this many, a multiple of every vector width.
pub(crate) const BLOCK: usize = 16;
/// The thresholds of a pair: two for each of its neurons.
pub(crate) const THRESHOLDS: usize = 4;
/// The rows of a block.
pub(crate) const ROWS: usize = STATE + THRESHOLDS;
/// The features of a pair, by kind: the share of time above each threshold (Ŝ₀ of the step activation), each neuron's
/// largest response, and how early the first threshold was passed (Ŝ₁, less what Ŝ₀ says of it).
pub(crate) const POOLINGS: [usize; 3] = [THRESHOLDS, 2, 1];
/// The features of a pair.
pub(crate) const FEATURES: usize = THRESHOLDS + 3;

/// The pooled features of one block, as (feature, pair). O(21 vector operations) a position and a vector of pairs.
#[inline(always)]
pub(crate) fn pool<S: Simd>(simd: S, block: &[[f32; BLOCK]; ROWS], memory: &Memory) -> [[f32; BLOCK]; FEATURES] {
    let mut out = [[0.0; BLOCK]; FEATURES];
    let positions = memory.positions();
    for part in 0..BLOCK / S::F32_LANES {
        let rows: [S::f32s; ROWS] = std::array::from_fn(|row| S::as_simd_f32s(&block[row]).0[part]);
        let one = simd.splat_f32s(1.0);
        let mut counts = [simd.splat_f32s(0.0); THRESHOLDS];
        let mut peaks = [simd.splat_f32s(f32::MIN); 2];
        let mut early = simd.splat_f32s(0.0);
        for (index, run) in memory.runs().iter().enumerate() {
            for position in 0..(positions - index * RUN).min(RUN) {
                let mut halves = [one; 2];
                for half in 0..2 {
                    halves[half] = simd.mul_f32s(rows[half], simd.splat_f32s(run.0[half][position]));
                }
                for entry in 2..STATE {
                    let value = simd.splat_f32s(run.0[entry][position]);
                    halves[entry % 2] = simd.mul_add_e_f32s(rows[entry], value, halves[entry % 2]);
                }
                let responses = [simd.add_f32s(halves[0], halves[1]), simd.sub_f32s(halves[0], halves[1])];
                for (at, count) in counts.iter_mut().enumerate() {
                    let fired = simd.greater_than_f32s(responses[at % 2], rows[STATE + at]);
                    *count = simd.select_f32s(fired, simd.add_f32s(*count, one), *count);
                }
                for (peak, response) in peaks.iter_mut().zip(responses) {
                    *peak = simd.max_f32s(*peak, response);
                }
                early = simd.add_f32s(early, counts[0]);
            }
        }
        let share = simd.splat_f32s(1.0 / positions as f32);
        let evenly = simd.mul_f32s(counts[0], simd.splat_f32s((positions + 1) as f32 / 2.0));
        let early = simd.mul_f32s(simd.sub_f32s(early, evenly), simd.mul_f32s(share, share));
        for (row, count) in out.iter_mut().zip(counts) {
            S::as_mut_simd_f32s(row).0[part] = simd.mul_f32s(count, share);
        }
        for (row, feature) in out[THRESHOLDS..].iter_mut().zip([peaks[0], peaks[1], early]) {
            S::as_mut_simd_f32s(row).0[part] = feature;
        }
    }
    out
}

/// The responses of a pair with these weights to one memory.
pub(crate) fn respond(weights: &[f32; STATE], state: &[f32; STATE]) -> [f32; 2] {
    let half = |first| (first..STATE).step_by(2).map(|entry| weights[entry] * state[entry]).sum::<f32>();
    [half(0) + half(1), half(0) - half(1)]
}
