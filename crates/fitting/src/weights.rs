//! Case weights.

use crate::Error;

/// One checked weight a case: the given ones, or all 1.
pub fn case_weights(weights: Option<&[f64]>, cases: usize) -> Result<Vec<f64>, Error> {
    let Some(weights) = weights else { return Ok(vec![1.0; cases]) };
    if weights.len() != cases {
        return Err(Error::Count { what: "case weights", expected: cases, found: weights.len() });
    }
    if let Some(case) = weights.iter().position(|weight| !(weight.is_finite() && *weight >= 0.0)) {
        return Err(Error::Weight { case, value: weights[case] });
    }
    if weights.iter().any(|&weight| weight > 0.0) { Ok(weights.to_vec()) } else { Err(Error::ZeroWeights) }
}
