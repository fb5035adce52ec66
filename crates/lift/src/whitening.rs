//! The map that evens out the sizes of a bank's moments.

use faer::Mat;
use fitting::linalg::{add_scaled, symmetric_eigen};
use pathlearn_runtime::MOMENTS;

use crate::Error;

/// Λ^(−power/2) Uᵀ for the windows' second moment U Λ Uᵀ, scaled so that the result has a mean square length of 1.
///
/// An autocovariance is symmetric, so the even and the odd moments of one input are uncorrelated but for chance and
/// the ends of the cases. They are whitened apart, which the runtime does in less time.
#[inline(always)]
pub(crate) fn whitening(
    windows: &[[f32; MOMENTS]],
    inputs: u8,
    power: f64,
) -> Result<[[f32; MOMENTS]; MOMENTS], Error> {
    let mut squares = [[0.0; MOMENTS]; MOMENTS];
    for window in windows {
        let window: [f64; MOMENTS] = std::array::from_fn(|at| window[at].into());
        for (row, moment) in squares.iter_mut().zip(window) {
            add_scaled(row, moment, &window);
        }
    }
    let groups: &[&[usize]] = if inputs == 1 { &[&[0, 2, 4, 6], &[1, 3, 5, 7]] } else { &[&[0, 1, 2, 3, 4, 5, 6, 7]] };
    let (mut values, mut vectors) = ([0.0; MOMENTS], [[0.0; MOMENTS]; MOMENTS]);
    for group in groups {
        let own = Mat::from_fn(group.len(), group.len(), |row, column| squares[group[row]][group[column]]);
        let (own_values, own_vectors) = symmetric_eigen(own.as_ref())?;
        for ((&row, value), vector) in group.iter().zip(own_values).zip(own_vectors.col_iter()) {
            values[row] = value.max(0.0) / windows.len() as f64;
            group.iter().zip(vector.iter()).for_each(|(&moment, &entry)| vectors[row][moment] = entry);
        }
    }
    // The floor keeps directions that hold only rounding noise from being magnified.
    let floor = 1e-6 * values.into_iter().fold(0.0, f64::max) + 1e-8;
    let total: f64 = values.iter().map(|value| (value + floor).powf(1.0 - power)).sum();
    Ok(std::array::from_fn(|row| {
        // An eigenvector has no sign of its own, and rounding could otherwise flip it.
        let sign = vectors[row].iter().enumerate().map(|(at, entry)| entry * (at as f64 + 1.0).sqrt()).sum::<f64>();
        let factor = ((values[row] + floor).powf(-power) / total).sqrt().copysign(sign);
        vectors[row].map(|entry| (factor * entry) as f32)
    }))
}
