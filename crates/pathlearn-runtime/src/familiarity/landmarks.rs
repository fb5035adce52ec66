//! How far a case lies from the training cases, on a few hundred of its features.

#[allow(unused_imports)]
use crate::float::Float;
use crate::instructions::vectorised;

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
            let ratio = distance / self.spacings[landmark];
            least = if ratio < least && usable(landmark) { ratio } else { least };
        });
        Self::remoteness_at(least)
    }

    /// The same, from that least `ratio`.
    pub fn remoteness_at(ratio: f32) -> f64 {
        // The floor keeps a copy of a landmark from lying infinitely near.
        (f64::from(ratio) + 0.05).ln()
    }

    /// Gives `visit` each landmark's number and its squared distance from a case's `bytes`.
    pub fn each_distance(&self, bytes: &[i8], mut visit: impl FnMut(usize, f32)) {
        let instructions = crate::instructions();
        vectorised(
            #[inline(always)]
            move || {
                for (at, landmark) in self.bytes.chunks_exact(bytes.len()).enumerate() {
                    let distance = match instructions {
                        #[cfg(target_arch = "x86_64")]
                        pulp::Arch::V4(simd) => wide_squared_distance(simd, landmark, bytes),
                        _ => squared_distance(landmark, bytes),
                    };
                    visit(at, distance as f32);
                }
            },
        );
    }
}

#[inline(always)]
fn squared_distance(a: &[i8], b: &[i8]) -> i32 {
    // Products of 16-bit numbers that are summed in 32 bits are one instruction.
    let square = |(&a, &b): (&i8, &i8)| {
        let difference = i32::from(i16::from(a).wrapping_sub(i16::from(b)));
        difference.wrapping_mul(difference)
    };
    a.iter().zip(b).map(square).fold(0, i32::wrapping_add)
}

/// The compiler would fill only half of each vector of AVX-512.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn wide_squared_distance(simd: pulp::x86::V4, a: &[i8], b: &[i8]) -> i32 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<32>(), b.as_chunks::<32>());
    let mut sums = simd.splat_i32x16(0);
    for (&a, &b) in a.iter().zip(b) {
        let (a, b) = (simd.convert_i8x32_to_i16x32(pulp::cast(a)), simd.convert_i8x32_to_i16x32(pulp::cast(b)));
        let difference = simd.wrapping_sub_i16x32(a, b);
        sums = simd.wrapping_add_i32x16(sums, simd.multiply_wrapping_add_adjacent_i16x32(difference, difference));
    }
    pulp::cast::<_, [i32; 16]>(sums).into_iter().fold(squared_distance(a_rest, b_rest), i32::wrapping_add)
}
