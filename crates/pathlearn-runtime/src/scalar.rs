//! The three inner loops, for a microcontroller.
//!
//! Firmware is compiled for size, which unrolls nothing, and that leaves the vector kernels ten times too slow. Here
//! each step is written out, and a position's moments lie together. The contract test holds the two to each other.

use crate::bank::MOMENTS;
use crate::bundle::{Bundle, THRESHOLDS};
#[allow(unused_imports)]
use crate::float::Float;
use crate::legendre::{Polynomial, Polynomials};

/// Whether these loops take the place of the vector kernels.
pub(crate) const IS_USED: bool = cfg!(target_os = "none");

/// The moments at one position.
pub(crate) type Position = [f32; MOMENTS];

/// Writes `count` moments of the `padded` input from the degree `first`, to each position from its `place` on.
///
/// It takes an even and an odd degree at four positions at a time, so the positions are a multiple of four.
#[inline(never)]
pub(crate) fn project(
    polynomials: &Polynomials,
    taps: usize,
    padded: &[f32],
    (first, count, place): (usize, usize, usize),
    positions: &mut [Position],
) {
    for at in (0..count).step_by(2) {
        let (even, odd) = (&polynomials[(first + at).next_multiple_of(2)], &polynomials[(first + at) | 1]);
        // A lone moment is written last, over its unwanted partner.
        let (lower, higher) = (place + at, place + (at + 1).min(count - 1));
        let mut rest = padded;
        for [p, q, r, s] in positions.as_chunks_mut::<4>().0 {
            let (even, odd) = fold(even, odd, &rest[..taps + 3]);
            let (low, high) = if first == 0 { (even, odd) } else { (odd, even) };
            (p[higher], q[higher], r[higher], s[higher]) = high;
            (p[lower], q[lower], r[lower], s[lower]) = low;
            rest = &rest[4..];
        }
    }
}

type Four = (f32, f32, f32, f32);

/// The moments of an even and an odd polynomial at the four positions that a `window` covers.
#[inline(always)]
fn fold(of_even: &Polynomial, of_odd: &Polynomial, mut window: &[f32]) -> (Four, Four) {
    let (mut even, mut odd) = ((0.0, 0.0, 0.0, 0.0), (0.0, 0.0, 0.0, 0.0));
    let mut tap = 0;
    // The two ends have met when fewer than four values are left.
    while tap < of_even.len() {
        let (&[a, b, c, d, ..], &[.., w, x, y, z], [_, inner @ .., _]) = (window, window, window) else { break };
        let (e, o) = (of_even[tap], of_odd[tap]);
        even = (even.0 + e * (a + w), even.1 + e * (b + x), even.2 + e * (c + y), even.3 + e * (d + z));
        odd = (odd.0 + o * (a - w), odd.1 + o * (b - x), odd.2 + o * (c - y), odd.3 + o * (d - z));
        (window, tap) = (inner, tap + 1);
    }
    (even, odd)
}

/// Whitens the moments at an even number of positions. With a `softness` it drops their size too.
#[inline(never)]
pub(crate) fn whiten(whitening: &[Position; MOMENTS], softness: Option<f32>, positions: &mut [Position]) {
    for [earlier, later] in positions.as_chunks_mut::<2>().0 {
        let ([a, b, c, d, e, f, g, h], [s, t, u, v, w, x, y, z]) = (*earlier, *later);
        for entry in 0..MOMENTS {
            let r = &whitening[entry];
            earlier[entry] = r[0] * a + r[1] * b + r[2] * c + r[3] * d + r[4] * e + r[5] * f + r[6] * g + r[7] * h;
            later[entry] = r[0] * s + r[1] * t + r[2] * u + r[3] * v + r[4] * w + r[5] * x + r[6] * y + r[7] * z;
        }
    }
    let Some(softness) = softness else { return };
    for position in positions {
        let [a, b, c, d, e, f, g, h] = *position;
        let by = 1.0 / root(softness + a * a + b * b + c * c + d * d + e * e + f * f + g * g + h * h);
        *position = [a * by, b * by, c * by, d * by, e * by, f * by, g * by, h * by];
    }
}

/// The square root. Without `std`, Rust does not use Arm's instruction for it.
#[inline(always)]
pub(crate) fn root(square: f32) -> f32 {
    #[cfg(all(target_arch = "arm", target_abi = "eabihf"))]
    // SAFETY: every processor of this ABI has the instruction, which touches only its registers.
    unsafe {
        let mut bits = square.to_bits();
        core::arch::asm!(
            "vmov s0, {0}", "vsqrt.f32 s0, s0", "vmov {0}, s0",
            inout(reg) bits, out("s0") _, options(pure, nomem, nostack),
        );
        f32::from_bits(bits)
    }
    #[cfg(not(all(target_arch = "arm", target_abi = "eabihf")))]
    square.sqrt()
}

/// For one `pair` of neurons: how often each threshold was passed, the running sum of the first count, and the two peaks.
#[inline(never)]
pub(crate) fn pool(bundle: &Bundle, pair: usize, positions: &[Position]) -> ([u32; THRESHOLDS], u32, (f32, f32)) {
    let (w, t) = (&bundle.weights, &bundle.thresholds);
    let w = [w[0][pair], w[1][pair], w[2][pair], w[3][pair], w[4][pair], w[5][pair], w[6][pair], w[7][pair]];
    // Adding 0 turns −0 into 0, so that a difference is negative only where its threshold is passed.
    let t = [t[0][pair] + 0.0, t[1][pair] + 0.0, t[2][pair] + 0.0, t[3][pair] + 0.0];
    let (mut counts, mut running, mut peaks) = ([0; THRESHOLDS], 0, (f32::MIN, f32::MIN));
    for m in positions {
        let even = w[0] * m[0] + w[2] * m[2] + w[4] * m[4] + w[6] * m[6];
        let odd = w[1] * m[1] + w[3] * m[3] + w[5] * m[5] + w[7] * m[7];
        let (sum, difference) = (even + odd, even - odd);
        counts[0] += u32::from((t[0] - sum).is_sign_negative());
        counts[1] += u32::from((t[1] - difference).is_sign_negative());
        counts[2] += u32::from((t[2] - sum).is_sign_negative());
        counts[3] += u32::from((t[3] - difference).is_sign_negative());
        running += counts[0];
        peaks.0 = if sum > peaks.0 { sum } else { peaks.0 };
        peaks.1 = if difference > peaks.1 { difference } else { peaks.1 };
    }
    (counts, running, peaks)
}
