//! The affine map from features to scores.

use pulp::{Simd, WithSimd};

use crate::flaw::Flaw;

/// The cases that share one pass over the coefficients. A case's scores are the same bits in any batch.
pub const BATCH: usize = 8;

/// Firmware and WebAssembly take one case at a time, and are spared the code for more.
const IN_BATCHES: bool = cfg!(feature = "std");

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
        crate::instructions().dispatch(Standardise { standardiser: *self, rows });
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
        crate::instructions().dispatch(Score { readout: *self, rows, out });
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
    fn with_simd<S: Simd>(mut self, simd: S) {
        let outputs = self.readout.intercepts.len();
        // Four cases and three outputs at a time fill 16 registers, and share their loads.
        let in_threes = if IN_BATCHES { outputs - outputs % 3 } else { 0 };
        for first in (0..in_threes).step_by(3) {
            self.outputs::<S, 3>(simd, first);
        }
        for output in in_threes..outputs {
            self.outputs::<S, 1>(simd, output);
        }
    }
}

impl Score<'_> {
    /// Writes so many outputs of every case, from the `first` on.
    #[inline(always)]
    fn outputs<S: Simd, const OUTPUTS: usize>(&mut self, simd: S, first: usize) {
        let Readout { standardiser, coefficients, intercepts } = self.readout;
        let (width, outputs) = (standardiser.centres.len(), intercepts.len());
        let coefficients = &coefficients[first * width..][..OUTPUTS * width];
        let write = |out: &mut [f64], sums: [f32; OUTPUTS]| {
            (first..).zip(sums).for_each(|(output, sum)| out[output] = intercepts[output] + f64::from(sum));
        };
        for (rows, out) in self.rows.chunks(4 * width).zip(self.out.chunks_mut(4 * outputs)) {
            if rows.len() == 4 * width && IN_BATCHES {
                let sums = dots::<S, 4, OUTPUTS>(simd, rows, coefficients);
                out.chunks_mut(outputs).zip(sums).for_each(|(out, sums)| write(out, sums));
            } else {
                for (row, out) in rows.chunks(width).zip(out.chunks_mut(outputs)) {
                    write(out, dots::<S, 1, OUTPUTS>(simd, row, coefficients)[0]);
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
            dots::<S, 1, 1>(simd, self.0, self.1)[0][0]
        }
    }
    crate::instructions().dispatch(Dot(a, b))
}

/// The products of each of the `A` rows of `a` with each of the `B` rows of `b`. Each is summed in the same order,
/// whatever `A` and `B` are.
#[inline(always)]
fn dots<S: Simd, const A: usize, const B: usize>(simd: S, a: &[f32], b: &[f32]) -> [[f32; B]; A] {
    let width = a.len() / A;
    let a: [_; A] = core::array::from_fn(|row| S::as_simd_f32s(&a[row * width..][..width]));
    let b: [_; B] = core::array::from_fn(|row| S::as_simd_f32s(&b[row * width..][..width]));
    let mut sums = [[simd.splat_f32s(0.0); B]; A];
    for at in 0..width / S::F32_LANES {
        for (sums, (a, _)) in sums.iter_mut().zip(&a) {
            for (sum, (b, _)) in sums.iter_mut().zip(&b) {
                *sum = simd.mul_add_e_f32s(a[at], b[at], *sum);
            }
        }
    }
    let mut totals = [[0.0; B]; A];
    for ((totals, sums), (_, a_rest)) in totals.iter_mut().zip(sums).zip(a) {
        for ((total, sum), (_, b_rest)) in totals.iter_mut().zip(sums).zip(b) {
            *total = simd.reduce_sum_f32s(sum) + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f32>();
        }
    }
    totals
}
