//! The affine map from features to scores.

use pulp::{Arch, Simd, WithSimd};

use crate::flaw::Flaw;

/// The cases that share one pass over the coefficients. A case's scores are the same bits in any batch.
pub const BATCH: usize = 8;

/// Standardised features are held within this, so that no one of them can decide a case.
const REACH: f32 = 255.0 / 32.0;

/// z = (x − centre) · scale, held within ±8. A feature that is constant in training has scale 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Standardiser<'a> {
    /// Each feature's training mean.
    pub centres: &'a [f32],
    /// Each feature's factor.
    pub scales: &'a [f32],
}

impl Standardiser<'_> {
    /// Standardises whole rows of features in place.
    pub fn apply(&self, rows: &mut [f32]) {
        Arch::new().dispatch(Standardise { standardiser: *self, rows });
    }
}

#[inline(always)]
pub(crate) fn standardise(value: f32, centre: f32, scale: f32) -> f32 {
    ((value - centre) * scale).clamp(-REACH, REACH)
}

struct Standardise<'a> {
    standardiser: Standardiser<'a>,
    rows: &'a mut [f32],
}

impl WithSimd for Standardise<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) {
        let Standardiser { centres, scales } = self.standardiser;
        for row in self.rows.chunks_exact_mut(centres.len()) {
            for ((value, &centre), &scale) in row.iter_mut().zip(centres).zip(scales) {
                *value = standardise(*value, centre, scale);
            }
        }
    }
}

/// An affine map from standardised features to scores.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Readout<'a> {
    /// The standardisation of the features.
    pub standardiser: Standardiser<'a>,
    /// One row of features an output.
    pub coefficients: &'a [f32],
    /// One constant an output.
    pub intercepts: &'a [f64],
}

impl Readout<'_> {
    pub(crate) fn check(&self, width: usize) -> Result<(), Flaw> {
        let Self { standardiser, coefficients, intercepts } = *self;
        let within = |numbers: &[f32], limit| numbers.iter().fold(true, |all, number| all & (number.abs() <= limit));
        for numbers in [standardiser.centres, standardiser.scales] {
            Flaw::unless(numbers.len() == width, "the readout is for another number of features")?;
            Flaw::unless(within(numbers, f32::MAX), "the scaling of a feature is not finite")?;
        }
        Flaw::unless(
            width.checked_mul(intercepts.len()) == Some(coefficients.len()),
            "the readout lacks coefficients",
        )?;
        Flaw::unless(within(coefficients, 1e20), "a coefficient of the readout is too large")
    }

    /// Standardises `rows` of features in place, and writes one row of scores for each.
    pub fn apply(&self, rows: &mut [f32], out: &mut [f64]) {
        self.standardiser.apply(rows);
        Arch::new().dispatch(Score { readout: *self, rows, out });
    }
}

struct Score<'a> {
    readout: Readout<'a>,
    rows: &'a [f32],
    out: &'a mut [f64],
}

impl WithSimd for Score<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Readout { standardiser, coefficients, intercepts } = self.readout;
        let (width, outputs) = (standardiser.centres.len(), intercepts.len());
        for (rows, out) in self.rows.chunks(BATCH * width).zip(self.out.chunks_mut(BATCH * outputs)) {
            for (output, (coefficients, intercept)) in coefficients.chunks(width).zip(intercepts).enumerate() {
                let mut write = |case: usize, sum: f32| out[case * outputs + output] = intercept + f64::from(sum);
                // A microcontroller takes one case at a time, and is spared the code for more.
                if cfg!(not(target_os = "none")) && rows.len() == BATCH * width {
                    let sums = dots::<S, BATCH>(simd, coefficients, rows);
                    sums.into_iter().enumerate().for_each(|(case, sum)| write(case, sum));
                } else {
                    for (case, row) in rows.chunks(width).enumerate() {
                        write(case, dots::<S, 1>(simd, coefficients, row)[0]);
                    }
                }
            }
        }
    }
}

/// ⟨a, b⟩.
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    struct Dot<'a>(&'a [f32], &'a [f32]);
    impl WithSimd for Dot<'_> {
        type Output = f32;

        #[inline(always)]
        fn with_simd<S: Simd>(self, simd: S) -> f32 {
            dots::<S, 1>(simd, self.0, self.1)[0]
        }
    }
    Arch::new().dispatch(Dot(a, b))
}

/// The products of `CASES` rows with `coefficients`, each summed in the same order whatever `CASES` is.
#[inline(always)]
fn dots<S: Simd, const CASES: usize>(simd: S, coefficients: &[f32], rows: &[f32]) -> [f32; CASES] {
    let width = coefficients.len();
    let (head, tail) = S::as_simd_f32s(coefficients);
    let heads: [_; CASES] =
        core::array::from_fn(|case| &S::as_simd_f32s(&rows[case * width..][..width]).0[..head.len()]);
    let mut sums = [simd.splat_f32s(0.0); CASES];
    for (at, &coefficient) in head.iter().enumerate() {
        for (sum, row) in sums.iter_mut().zip(heads) {
            *sum = simd.mul_add_e_f32s(coefficient, row[at], *sum);
        }
    }
    let mut totals = [0.0; CASES];
    for (case, (total, sum)) in totals.iter_mut().zip(sums).enumerate() {
        let rest = rows[(case + 1) * width - tail.len()..].iter().zip(tail).map(|(a, b)| a * b).sum::<f32>();
        *total = simd.reduce_sum_f32s(sum) + rest;
    }
    totals
}
