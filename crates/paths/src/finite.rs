//! The check that numbers are finite.

/// Has no early exit, so that it vectorises.
pub(crate) fn all_finite(values: &[f64]) -> bool {
    struct Check<'a>(&'a [f64]);
    impl pulp::WithSimd for Check<'_> {
        type Output = bool;

        #[inline(always)]
        fn with_simd<S: pulp::Simd>(self, _: S) -> bool {
            // Only the exponent of an infinity or a NaN carries into the sign bit.
            let carry = |value: &f64| value.abs().to_bits() + (1 << 52);
            self.0.iter().fold(0, |carries, value| carries | carry(value)) >> 63 == 0
        }
    }
    pulp::Arch::new().dispatch(Check(values))
}
