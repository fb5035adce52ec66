//! The discrete Legendre polynomials of every window length.

use core::ops::Deref;

use crate::bank::{MAX_TAPS, MOMENTS};

/// The values of one polynomial at the first half of a window's taps.
pub(crate) type Polynomial = [f32; MAX_TAPS / 2];
/// Those of degree 0 to 8.
pub(crate) type Polynomials = [Polynomial; MOMENTS + 1];

/// The shortest window that has a polynomial of each of those degrees.
const MIN_TAPS: usize = MOMENTS + 1;
/// The precision of the recurrence. A microcontroller is slow in any but single.
#[cfg(not(target_os = "none"))]
type Real = f64;
#[cfg(target_os = "none")]
type Real = f32;
const LENGTHS: usize = MAX_TAPS + 1 - MIN_TAPS;

/// The polynomials that are orthonormal on `taps` evenly spaced points, at the first half of them. Each is even or odd
/// about the centre, so a window is folded there. A middle tap then meets itself, and has half its values.
#[cfg(not(any(target_os = "none", target_os = "unknown")))]
#[inline(always)]
pub(crate) fn folded(taps: usize) -> impl Deref<Target = Polynomials> {
    static TABLE: [Polynomials; LENGTHS] = {
        let (mut table, mut taps) = ([[[0.0; MAX_TAPS / 2]; MOMENTS + 1]; LENGTHS], MIN_TAPS);
        while taps <= MAX_TAPS {
            table[taps - MIN_TAPS] = compute(taps);
            taps += 1;
        }
        table
    };
    &TABLE[taps - MIN_TAPS]
}

/// The same, worked out each time, since the table would add 14 KB to firmware or to a web page.
#[cfg(any(target_os = "none", target_os = "unknown"))]
pub(crate) fn folded(taps: usize) -> impl Deref<Target = Polynomials> {
    struct Folded(Polynomials);
    impl Deref for Folded {
        type Target = Polynomials;

        fn deref(&self) -> &Polynomials {
            &self.0
        }
    }
    Folded(compute(taps))
}

/// For each length n: p₀ = 1 / √n, and then bₖ = (k/2) √((n² − k²) / (4k² − 1)) for k from 1.
static RECURRENCES: [[Real; MOMENTS + 1]; LENGTHS] = {
    let (mut table, mut taps) = ([[0.0; MOMENTS + 1]; LENGTHS], MIN_TAPS);
    while taps <= MAX_TAPS {
        let (n, mut degree) = (taps as f64, 1);
        table[taps - MIN_TAPS][0] = (1.0 / root(n)) as Real;
        while degree <= MOMENTS {
            let k = degree as f64;
            table[taps - MIN_TAPS][degree] = (k / 2.0 * root((n * n - k * k) / (4.0 * k * k - 1.0))) as Real;
            degree += 1;
        }
        taps += 1;
    }
    table
};

/// By the recurrence bₖ₊₁ pₖ₊₁ = x pₖ − bₖ pₖ₋₁, where x counts from the centre.
const fn compute(taps: usize) -> Polynomials {
    let (mut values, recurrence) = ([[0.0; MAX_TAPS / 2]; MOMENTS + 1], &RECURRENCES[taps - MIN_TAPS]);
    let mut tap = 0;
    while 2 * tap < taps {
        let x = tap as Real - (taps - 1) as Real / 2.0;
        let share = if 2 * tap + 1 == taps { 0.5 } else { 1.0 };
        let (mut before, mut value, mut degree) = (0.0, share * recurrence[0], 0);
        values[0][tap] = value as f32;
        while degree < MOMENTS {
            (before, value) = (value, (x * value - recurrence[degree] * before) / recurrence[degree + 1]);
            degree += 1;
            values[degree][tap] = value as f32;
        }
        tap += 1;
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
