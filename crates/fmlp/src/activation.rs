//! The activation and the exponential, in forms that vectorise.

/// 1/(1 + e⁻ˣ).
#[inline(always)]
pub(crate) fn logistic(x: f64) -> f64 {
    1.0 / (1.0 + exp(-x))
}

/// eˣ with x held within ±200, to 10⁻¹⁴ of its value. It has no branch or call, so loops over it vectorise.
#[inline(always)]
pub(crate) fn exp(x: f64) -> f64 {
    // Adding this rounds to a whole number, and leaves that plus the exponent's bias in the low bits.
    const ROUND: f64 = (3u64 << 51) as f64 + 1023.0;
    let x = x.clamp(-200.0, 200.0);
    let shifted = x * std::f64::consts::LOG2_E + ROUND;
    let r = x - (shifted - ROUND) * std::f64::consts::LN_2;
    // The Padé approximant of degree 5.
    let square = r * r;
    let even = 30240.0 + square * (3360.0 + square * 30.0);
    let odd = r * (15120.0 + square * (420.0 + square));
    (even + odd) / (even - odd) * f64::from_bits(shifted.to_bits() << 52)
}

#[cfg(test)]
mod tests {
    #[test]
    fn exp_agrees_with_the_standard_library() {
        for x in (-4000..4000).map(|step| f64::from(step) * 0.0123) {
            assert!((super::exp(x) / x.exp() - 1.0).abs() < 1e-14, "{x}");
        }
        assert!(super::exp(f64::NAN).is_nan() && super::logistic(f64::INFINITY) == 1.0);
    }
}
