//! Applying a fitted readout.

use pulp::{Arch, Simd, WithSimd};

use super::Standardiser;
use crate::Error;

/// An affine map from standardised features to outputs. A case's outputs are the same bits in any batch.
#[derive(Clone, Debug, PartialEq)]
pub struct Readout {
    standardiser: Standardiser,
    coefficients: Vec<f32>,
    intercepts: Vec<f64>,
}

impl Readout {
    /// The cases that share one pass over the coefficients in [`Self::apply`].
    pub const BATCH: usize = 8;

    /// Checks stored parameters. `coefficients` has one row of features an output.
    pub fn new(standardiser: Standardiser, coefficients: Vec<f32>, intercepts: Vec<f64>) -> Result<Self, Error> {
        Error::check_count("coefficients", standardiser.width() * intercepts.len().max(1), coefficients.len())?;
        let bounded = coefficients.iter().fold(true, |bounded, value| bounded & (value.abs() <= 1e20));
        if !bounded || intercepts.is_empty() || !intercepts.iter().all(|value| value.abs() <= 1e20) {
            return Err(Error::NotFinite { what: "a coefficient of the readout" });
        }
        Ok(Self { standardiser, coefficients, intercepts })
    }

    /// The standardisation of the features.
    pub fn standardiser(&self) -> &Standardiser {
        &self.standardiser
    }

    /// One row of features an output.
    pub fn coefficients(&self) -> &[f32] {
        &self.coefficients
    }

    /// One constant an output.
    pub fn intercepts(&self) -> &[f64] {
        &self.intercepts
    }

    /// Standardises `rows` of features in place, and writes one row of outputs for each.
    pub fn apply(&self, rows: &mut [f32], out: &mut [f64]) {
        self.standardiser.apply(rows);
        Arch::new().dispatch(Apply { readout: self, rows, out });
    }
}

struct Apply<'a> {
    readout: &'a Readout,
    rows: &'a [f32],
    out: &'a mut [f64],
}

impl WithSimd for Apply<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Readout { standardiser, coefficients, intercepts } = self.readout;
        let (width, outputs) = (standardiser.width(), intercepts.len());
        for (rows, out) in self.rows.chunks(Readout::BATCH * width).zip(self.out.chunks_mut(Readout::BATCH * outputs)) {
            for (output, (coefficients, intercept)) in coefficients.chunks(width).zip(intercepts).enumerate() {
                let mut write = |case: usize, sum: f32| out[case * outputs + output] = intercept + f64::from(sum);
                if rows.len() == Readout::BATCH * width {
                    let sums = dots::<S, { Readout::BATCH }>(simd, coefficients, rows);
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
pub(super) fn dot(a: &[f32], b: &[f32]) -> f32 {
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
        std::array::from_fn(|case| &S::as_simd_f32s(&rows[case * width..][..width]).0[..head.len()]);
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
