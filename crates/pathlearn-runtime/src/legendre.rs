//! The discrete Legendre polynomials of every window length, computed at compile time.

use crate::bank::{MAX_TAPS, MOMENTS};

/// The values of the polynomials of degree 0 to 8 at one tap.
type Tap = [f32; MOMENTS + 1];

/// The shortest window that has a polynomial of each of those degrees.
const MIN_TAPS: usize = MOMENTS + 1;

static TABLE: [[Tap; MAX_TAPS / 2]; MAX_TAPS + 1 - MIN_TAPS] = {
    let mut table = [[[0.0; MOMENTS + 1]; MAX_TAPS / 2]; MAX_TAPS + 1 - MIN_TAPS];
    let mut taps = MIN_TAPS;
    while taps <= MAX_TAPS {
        let mut tap = 0;
        while 2 * tap < taps {
            table[taps - MIN_TAPS][tap] = at_tap(taps, tap);
            tap += 1;
        }
        taps += 1;
    }
    table
};

/// The polynomials that are orthonormal on `taps` evenly spaced points, at the first half of them. Each is even or odd
/// about the centre, so a window is folded there. A middle tap then meets itself, and has half its values.
#[inline(always)]
pub(crate) fn folded(taps: usize) -> &'static [Tap] {
    &TABLE[taps - MIN_TAPS][..taps.div_ceil(2)]
}

/// By the recurrence bₖ₊₁ pₖ₊₁ = x pₖ − bₖ pₖ₋₁, where bₖ = (k/2) √((n² − k²) / (4k² − 1)) and x counts from the centre.
const fn at_tap(taps: usize, tap: usize) -> Tap {
    let (n, x) = (taps as f64, tap as f64 - (taps - 1) as f64 / 2.0);
    let share = if 2 * tap + 1 == taps { 0.5 } else { 1.0 };
    let mut values = [0.0; MOMENTS + 1];
    let (mut before, mut value, mut b) = (0.0, share / root(n), 0.0);
    values[0] = value as f32;
    let mut degree = 1;
    while degree <= MOMENTS {
        let k = degree as f64;
        let next_b = k / 2.0 * root((n * n - k * k) / (4.0 * k * k - 1.0));
        (before, value, b) = (value, (x * value - b * before) / next_b, next_b);
        values[degree] = value as f32;
        degree += 1;
    }
    values
}

/// The square root by Newton's method, since a constant cannot call `sqrt`. Ten steps suffice from 0.01 to 1,000.
const fn root(square: f64) -> f64 {
    let (mut root, mut step) = (1.0, 0);
    while step < 10 {
        root = (root + square / root) / 2.0;
        step += 1;
    }
    root
}
