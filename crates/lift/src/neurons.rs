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

/// The pooled features of one block, as (feature, pair), in 21 vector operations a position and a vector of pairs.
#[inline(always)]
pub(crate) fn pool<S: Simd>(simd: S, block: &[[f32; BLOCK]; ROWS], memory: &Memory) -> [[f32; BLOCK]; FEATURES] {
    let (mut out, mut tallies) = ([[0.0; BLOCK]; FEATURES], [[0; BLOCK]; THRESHOLDS + 1]);
    let positions = memory.positions();
    // A visible 1 is counted by subtracting the mask. That suits AVX2, but AVX-512's masked addition is one operation less.
    let one = simd.splat_u32s(if S::U32_LANES == 16 { std::hint::black_box(1) } else { 1 });
    for part in 0..BLOCK / S::F32_LANES {
        let rows: [S::f32s; ROWS] = std::array::from_fn(|row| S::as_simd_f32s(&block[row]).0[part]);
        // The last is the running sum of the first, which is below 2³² on the largest grid.
        let mut counts = [simd.splat_u32s(0); THRESHOLDS + 1];
        let mut peaks = [simd.splat_f32s(f32::MIN); 2];
        for (index, run) in memory.runs().iter().enumerate() {
            for position in 0..(positions - index * RUN).min(RUN) {
                let mut halves = [rows[0], rows[1]];
                for (half, moment) in halves.iter_mut().zip(&run.0) {
                    *half = simd.mul_f32s(*half, simd.splat_f32s(moment[position]));
                }
                for entry in 2..STATE {
                    let value = simd.splat_f32s(run.0[entry][position]);
                    halves[entry % 2] = simd.mul_add_e_f32s(rows[entry], value, halves[entry % 2]);
                }
                let responses = [simd.add_f32s(halves[0], halves[1]), simd.sub_f32s(halves[0], halves[1])];
                for (at, count) in counts[..THRESHOLDS].iter_mut().enumerate() {
                    let fired = simd.greater_than_f32s(responses[at % 2], rows[STATE + at]);
                    *count = simd.select_u32s(fired, simd.add_u32s(*count, one), *count);
                }
                counts[THRESHOLDS] = simd.add_u32s(counts[THRESHOLDS], counts[0]);
                for (peak, response) in peaks.iter_mut().zip(responses) {
                    *peak = simd.max_f32s(*peak, response);
                }
            }
        }
        for (row, count) in tallies.iter_mut().zip(counts) {
            S::as_mut_simd_u32s(row).0[part] = count;
        }
        for (row, peak) in out[THRESHOLDS..].iter_mut().zip(peaks) {
            S::as_mut_simd_f32s(row).0[part] = peak;
        }
    }
    let share = 1.0 / positions as f32;
    for (row, tally) in out.iter_mut().zip(&tallies[..THRESHOLDS]) {
        row.iter_mut().zip(tally).for_each(|(feature, &count)| *feature = count as i32 as f32 * share);
    }
    for (pair, feature) in out[FEATURES - 1].iter_mut().enumerate() {
        // Firing evenly would make the running sum half of this. Twice the excess fits in 32 bits, so wrapping is exact.
        let evenly = tallies[0][pair].wrapping_mul(positions as u32 + 1);
        *feature = tallies[THRESHOLDS][pair].wrapping_mul(2).wrapping_sub(evenly) as i32 as f32 * (share * share / 2.0);
    }
    out
}

/// The responses of a pair with these weights to one memory.
pub(crate) fn respond(weights: &[f32; STATE], state: &[f32; STATE]) -> [f32; 2] {
    let half = |first| (first..STATE).step_by(2).map(|entry| weights[entry] * state[entry]).sum::<f32>();
    [half(0) + half(1), half(0) - half(1)]
}
