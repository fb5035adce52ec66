//! The products of a sliding window with its Legendre polynomials.

use pulp::Simd;

use crate::moments::{STRIP, Strip};

/// What gives some moments of one input.
pub(crate) struct Projection<'a> {
    /// One for each moment, at the first half of the taps. They are even and odd in turn.
    pub polynomials: &'a Strip,
    pub taps: usize,
    /// The input, from the start of the first window to the end of the last strip's.
    pub padded: &'a [f32],
    pub starts_even: bool,
    /// The row of a strip that takes the first moment.
    pub place: usize,
}

impl Projection<'_> {
    /// Writes `COUNT` rows of each strip.
    #[inline(always)]
    pub(crate) fn write<S: Simd, const COUNT: usize>(&self, simd: S, strips: &mut [Strip]) {
        let (vectors, mut next) = (strips.len() * STRIP / S::F32_LANES, 0);
        // Two vectors of positions share the polynomials' loads, if their sums fit in the registers.
        if 4 * COUNT <= S::REGISTER_COUNT && cfg!(feature = "std") {
            while next + 2 <= vectors {
                self.write_vectors::<S, COUNT, 2>(simd, next, strips);
                next += 2;
            }
        }
        for vector in next..vectors {
            self.write_vectors::<S, COUNT, 1>(simd, vector, strips);
        }
    }

    /// Each polynomial is even or odd about the window's centre. So the window is folded there, which halves the products.
    #[inline(always)]
    fn write_vectors<S: Simd, const COUNT: usize, const VECTORS: usize>(
        &self,
        simd: S,
        first_vector: usize,
        strips: &mut [Strip],
    ) {
        let lanes = S::F32_LANES;
        let window = &self.padded[first_vector * lanes..][..self.taps - 1 + VECTORS * lanes];
        let ends = window.windows(VECTORS * lanes).zip(window.windows(VECTORS * lanes).rev());
        // An odd polynomial takes the later half with the opposite sign.
        let sign = simd.splat_f32s(if self.starts_even { 0.0 } else { -0.0 });
        let mut moments = [[simd.splat_f32s(0.0); COUNT]; VECTORS];
        for (tap, (early, late)) in (0..self.taps.div_ceil(2).min(STRIP)).zip(ends) {
            for (vector, moments) in moments.iter_mut().enumerate() {
                let early = S::as_simd_f32s(early).0[vector];
                let late = simd.xor_f32s(S::as_simd_f32s(late).0[vector], sign);
                let folded = [simd.add_f32s(early, late), simd.sub_f32s(early, late)];
                for (at, moment) in moments.iter_mut().enumerate() {
                    *moment = simd.mul_add_e_f32s(simd.splat_f32s(self.polynomials[at][tap]), folded[at % 2], *moment);
                }
            }
        }
        for (vector, moments) in (first_vector..).zip(moments) {
            let (strip, part) = (vector / (STRIP / lanes), vector % (STRIP / lanes));
            for (row, moment) in strips[strip][self.place..][..COUNT].iter_mut().zip(moments) {
                S::as_mut_simd_f32s(row).0[part] = moment;
            }
        }
    }
}
