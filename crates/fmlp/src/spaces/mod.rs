//! The projection spaces Vₚ, each with orthonormal coordinates.

mod basis;
mod components;
mod fourier;
mod smoothing;
mod splines;
mod tensor;

pub use basis::{Basis, Space};
pub use components::PrincipalComponents;
pub(crate) use components::shares;
pub use smoothing::Smoother;
pub use tensor::{Axis, TensorSpace};

use faer::{Mat, MatRef};

/// A matrix with a row a case, from values laid out a case at a time.
pub(crate) fn by_case(values: &[f64], cases: usize, width: usize) -> Mat<f64> {
    let mut matrix = Mat::zeros(cases, width);
    let values = MatRef::from_row_major_slice(values, cases, width);
    // A band of rows at a time, so that both sides of the transposition stay in the cache.
    for first in (0..cases).step_by(64) {
        for column in 0..width {
            let band = matrix.col_as_slice_mut(column)[first..].iter_mut().take(64);
            band.zip(values.col(column).subrows(first, 64.min(cases - first)).iter())
                .for_each(|(to, from)| *to = *from);
        }
    }
    matrix
}
