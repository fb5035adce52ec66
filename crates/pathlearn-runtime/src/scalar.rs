//! The three inner loops, for a microcontroller.
//!
//! Firmware is compiled for size, which unrolls nothing, and that leaves the vector kernels ten times too slow. Here
//! each step is written out, and a position's moments lie together. The contract test holds the two to each other.

use crate::bank::MOMENTS;
use crate::bundle::THRESHOLDS;
#[allow(unused_imports)]
use crate::float::Float;
use crate::legendre::Tap;

/// Whether these loops take the place of the vector kernels.
pub(crate) const IS_USED: bool = cfg!(target_os = "none");

/// The moments at one position.
pub(crate) type Position = [f32; MOMENTS];

/// Writes `count` moments of the `padded` input from the degree `first`, to each position from its `place` on.
///
/// It takes an even and an odd degree at four positions at a time, so the positions are a multiple of four.
#[inline(never)]
pub(crate) fn project(
    polynomials: &[Tap],
    taps: usize,
    padded: &[f32],
    (first, count, place): (usize, usize, usize),
    positions: &mut [Position],
) {
    for (index, four) in positions.as_chunks_mut::<4>().0.iter_mut().enumerate() {
        let window = &padded[4 * index..][..taps + 3];
        for at in (0..count).step_by(2) {
            let (even, odd) = fold(polynomials, window, (first + at).next_multiple_of(2), (first + at) | 1);
            let (lower, higher) = if first == 0 { (&even, &odd) } else { (&odd, &even) };
            for position in 0..4 {
                four[position][place + at] = lower[position];
                if count > 1 {
                    four[position][place + at + 1] = higher[position];
                }
            }
        }
    }
}

/// The moments of two degrees at the four positions that a `window` covers.
#[inline(always)]
fn fold(polynomials: &[Tap], mut window: &[f32], even_degree: usize, odd_degree: usize) -> ([f32; 4], [f32; 4]) {
    assert!(even_degree <= MOMENTS && odd_degree <= MOMENTS);
    let (mut even, mut odd) = ([0.0; 4], [0.0; 4]);
    for tap in polynomials {
        let (&[a, b, c, d, ..], &[.., w, x, y, z], [_, inner @ .., _]) = (window, window, window) else { break };
        let (e, o) = (tap[even_degree], tap[odd_degree]);
        even = [even[0] + e * (a + w), even[1] + e * (b + x), even[2] + e * (c + y), even[3] + e * (d + z)];
        odd = [odd[0] + o * (a - w), odd[1] + o * (b - x), odd[2] + o * (c - y), odd[3] + o * (d - z)];
        window = inner;
    }
    (even, odd)
}

/// Whitens each position's moments. With a `softness` it drops their size too.
#[inline(never)]
pub(crate) fn whiten(whitening: &[Position; MOMENTS], softness: Option<f32>, positions: &mut [Position]) {
    for position in positions {
        let [a, b, c, d, e, f, g, h] = *position;
        let mut energy = softness.unwrap_or(0.0);
        for entry in 0..MOMENTS {
            let w = &whitening[entry];
            let white = w[0] * a + w[1] * b + w[2] * c + w[3] * d + w[4] * e + w[5] * f + w[6] * g + w[7] * h;
            position[entry] = white;
            energy += white * white;
        }
        if softness.is_some() {
            let ([a, b, c, d, e, f, g, h], by) = (*position, 1.0 / energy.sqrt());
            *position = [a * by, b * by, c * by, d * by, e * by, f * by, g * by, h * by];
        }
    }
}

/// For one pair of neurons: how often each threshold was passed, the running sum of the first count, and the two peaks.
#[inline(never)]
pub(crate) fn pool(
    weights: [f32; MOMENTS],
    thresholds: [f32; THRESHOLDS],
    positions: &[Position],
) -> ([u32; THRESHOLDS], u32, [f32; 2]) {
    // Adding 0 turns −0 into 0, so that a difference is negative only where its threshold is passed.
    let (w, t) = (weights, [thresholds[0] + 0.0, thresholds[1] + 0.0, thresholds[2] + 0.0, thresholds[3] + 0.0]);
    let (mut counts, mut running, mut peaks) = ([0; THRESHOLDS], 0, [f32::MIN; 2]);
    for m in positions {
        let even = w[0] * m[0] + w[2] * m[2] + w[4] * m[4] + w[6] * m[6];
        let odd = w[1] * m[1] + w[3] * m[3] + w[5] * m[5] + w[7] * m[7];
        let (sum, difference) = (even + odd, even - odd);
        counts[0] += u32::from((t[0] - sum).is_sign_negative());
        counts[1] += u32::from((t[1] - difference).is_sign_negative());
        counts[2] += u32::from((t[2] - sum).is_sign_negative());
        counts[3] += u32::from((t[3] - difference).is_sign_negative());
        running += counts[0];
        peaks[0] = if sum > peaks[0] { sum } else { peaks[0] };
        peaks[1] = if difference > peaks[1] { difference } else { peaks[1] };
    }
    (counts, running, peaks)
}
