//! The exponential, the logistic function and the softmax, in forms that vectorise.

/// 1/(1 + e⁻ˣ).
#[inline(always)]
pub fn logistic(x: f64) -> f64 {
    1.0 / (1.0 + exp(-x))
}

/// eˣ with x held within ±200, to 10⁻¹⁴ of its value. It has no branch or call, so loops over it vectorise.
#[inline(always)]
pub fn exp(x: f64) -> f64 {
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

/// Turns the logits of each case into its probabilities, and returns its log Σ exp of the logits. They are stored class
/// after class, for so many `cases`, so that each loop runs over all of those.
#[inline(always)]
pub(crate) fn softmax_by_class(logits: &mut [f64], cases: usize) -> Vec<f64> {
    let (mut largest, mut totals) = (vec![f64::MIN; cases], vec![0.0; cases]);
    for of_class in logits.chunks_exact(cases) {
        for (largest, &logit) in largest.iter_mut().zip(of_class) {
            *largest = if logit > *largest { logit } else { *largest };
        }
    }
    for of_class in logits.chunks_exact_mut(cases) {
        for ((logit, largest), total) in of_class.iter_mut().zip(&largest).zip(&mut totals) {
            *logit = exp(*logit - largest);
            *total += *logit;
        }
    }
    for (largest, total) in largest.iter_mut().zip(&mut totals) {
        *largest += total.ln();
        *total = total.recip();
    }
    for of_class in logits.chunks_exact_mut(cases) {
        of_class.iter_mut().zip(&totals).for_each(|(entry, factor)| *entry *= factor);
    }
    largest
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

    #[test]
    fn the_softmax_of_many_cases_is_that_of_each() {
        let mut logits = [0.0, 900.0, 2f64.ln(), 900.0, 5f64.ln(), -900.0];
        let sums = super::softmax_by_class(&mut logits, 2);
        let expected = [0.125, 0.5, 0.25, 0.5, 0.625, 0.0, 8f64.ln(), 900.0 + 2f64.ln()];
        assert!(logits.iter().chain(&sums).zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-12));
    }
}
