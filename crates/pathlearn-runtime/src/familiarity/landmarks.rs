//! How far a case lies from the training cases, on a few hundred of its features.

use pulp::{Simd, WithSimd};

#[allow(unused_imports)]
use crate::float::Float;

/// The most features that are compared.
pub const MAX_COMPARED: usize = 2048;

/// A standardised feature as a byte, in sixteenths of a deviation.
#[inline(always)]
pub fn as_byte(feature: f32) -> i8 {
    // Adding 1.5 · 2²³ rounds to a whole number, and leaves it in the lowest bits. Unlike `as`, that vectorises.
    ((16.0 * feature).clamp(-127.0, 127.0) + 12_582_912.0).to_bits() as i8
}

/// Some training cases, kept as the bytes of some of their features.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Landmarks<'a> {
    /// The features that are compared, in rising order.
    pub columns: &'a [u32],
    /// A row of those for each landmark.
    pub bytes: &'a [i8],
    /// The usual squared distance between neighbours around each. It is positive.
    pub spacings: &'a [f32],
}

impl Landmarks<'_> {
    /// The numbers that [`Self::compared`] needs room for.
    pub fn room(&self) -> usize {
        self.columns.len().div_ceil(size_of::<f32>())
    }

    /// The bytes that are compared, of a case with these standardised `features`.
    pub fn compared<'r>(&self, features: &[f32], room: &'r mut [f32]) -> &'r [i8] {
        let bytes = &mut bytemuck::cast_slice_mut(room)[..self.columns.len()];
        bytes.iter_mut().zip(self.columns).for_each(|(byte, &column)| *byte = as_byte(features[column as usize]));
        bytes
    }

    /// The log of the least squared distance from a case's `bytes` to a landmark, each over its spacing. So a case
    /// may lie further from a loose cluster than from a tight one. Landmarks that are not `usable` are passed over.
    pub fn remoteness(&self, bytes: &[i8], usable: impl Fn(usize) -> bool) -> f64 {
        let mut least = f32::MAX;
        self.each_distance(bytes, |landmark, distance| {
            if usable(landmark) {
                least = least.min(distance / self.spacings[landmark]);
            }
        });
        // The floor keeps a copy of a landmark from lying infinitely near.
        (f64::from(least) + 0.05).ln()
    }

    /// Gives `visit` each landmark's number and its squared distance from a case's `bytes`.
    pub fn each_distance(&self, bytes: &[i8], visit: impl FnMut(usize, f32)) {
        crate::instructions().dispatch(Distances { landmarks: self.bytes, case: bytes, visit });
    }
}

struct Distances<'a, F> {
    landmarks: &'a [i8],
    case: &'a [i8],
    visit: F,
}

impl<F: FnMut(usize, f32)> WithSimd for Distances<'_, F> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, _: S) {
        for (at, landmark) in self.landmarks.chunks_exact(self.case.len()).enumerate() {
            // Products of 16-bit numbers that are summed in 32 bits are one instruction.
            let square = |(&a, &b): (&i8, &i8)| {
                let difference = i32::from(i16::from(a).wrapping_sub(i16::from(b)));
                difference.wrapping_mul(difference)
            };
            (self.visit)(at, landmark.iter().zip(self.case).map(square).fold(0, i32::wrapping_add) as f32);
        }
    }
}
