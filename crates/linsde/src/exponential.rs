//! The matrix exponential.

use faer::{Mat, MatRef};
use fitting::linalg::{product, solve};

use crate::Error;

/// The largest 1-norm at which the degree 13 Padé approximant has a backward error below rounding.
const PADE_RADIUS: f64 = 5.37;

/// exp(`a`) for any square matrix, by scaling and squaring a degree 13 Padé approximant (Higham, *The scaling and
/// squaring method for the matrix exponential revisited*). O(n³ log ‖a‖).
pub fn exponential(a: MatRef<'_, f64>) -> Result<Mat<f64>, Error> {
    let n = a.nrows();
    Error::check_matrix("the exponent", a, n, Some(n))?;
    let norm = a.col_iter().map(|column| column.iter().map(|entry| entry.abs()).sum()).fold(0.0, f64::max);
    let squarings = halvings(norm / PADE_RADIUS)?;
    let scale = 0.5f64.powi(squarings);
    let first = Mat::from_fn(n, n, |i, j| scale * a[(i, j)]);
    let second = product(first.as_ref(), first.as_ref());
    let fourth = product(second.as_ref(), second.as_ref());
    let sixth = product(fourth.as_ref(), second.as_ref());

    let mut coefficients = [1.0; 14];
    for k in 0..13 {
        coefficients[k + 1] = coefficients[k] * (13 - k) as f64 / ((26 - k) * (k + 1)) as f64;
    }
    // c₀ + c₂a² + … + c₁₂a¹²
    let even_polynomial = |c: &[f64]| {
        let terms = |k: usize, at| c[k] * second[at] + c[k + 2] * fourth[at] + c[k + 4] * sixth[at];
        let high = product(sixth.as_ref(), Mat::from_fn(n, n, |i, j| terms(8, (i, j))).as_ref());
        Mat::from_fn(n, n, |i, j| high[(i, j)] + terms(2, (i, j)) + if i == j { c[0] } else { 0.0 })
    };
    let (even, odd) =
        (even_polynomial(&coefficients), product(first.as_ref(), even_polynomial(&coefficients[1..]).as_ref()));
    let combined = |sign: f64| Mat::from_fn(n, n, |i, j| even[(i, j)] + sign * odd[(i, j)]);
    let mut result = solve(combined(-1.0).as_ref(), combined(1.0).as_ref());
    for _ in 0..squarings {
        result = product(result.as_ref(), result.as_ref());
    }
    finite(result)
}

/// Refuses a result that overflowed.
pub(crate) fn finite(matrix: Mat<f64>) -> Result<Mat<f64>, Error> {
    if matrix.is_all_finite() { Ok(matrix) } else { Err(Error::Overflow) }
}

/// How often `size` must be halved to be at most 1.
pub(crate) fn halvings(size: f64) -> Result<i32, Error> {
    if size.is_finite() { Ok(size.log2().ceil().max(0.0) as i32) } else { Err(Error::Overflow) }
}
