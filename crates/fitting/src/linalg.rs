//! Dense linear algebra on faer.
//!
//! faer's generic kernels are compiled here once, in place of once in each crate that would call them. They run on
//! one thread, since faer's own threading divides sums by the thread count.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt::factor::{cholesky_in_place, cholesky_in_place_scratch};
use faer::linalg::solvers::Solve;
use faer::{Accum, Mat, MatMut, MatRef, Par, Side};

pub use pathlearn_runtime::vectorised;

use crate::Error;

/// ⟨a, b⟩, summed in eight interleaved parts so that it vectorises.
#[inline(always)]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    debug_assert_eq!(a.len(), b.len());
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut parts = [0.0; 8];
    for (a, b) in a.iter().zip(b) {
        parts = std::array::from_fn(|lane| parts[lane] + a[lane] * b[lane]);
    }
    parts.iter().sum::<f64>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f64>()
}

/// The Euclidean norm.
#[inline]
pub fn norm(a: &[f64]) -> f64 {
    dot(a, a).sqrt()
}

/// y ← y + `factor` · x.
#[inline(always)]
pub fn add_scaled(y: &mut [f64], factor: f64, x: &[f64]) {
    y.iter_mut().zip(x).for_each(|(y, x)| *y += factor * x);
}

/// `out` ← `factor` · a b, or that added to `out`.
#[inline(never)]
pub fn product_into(out: MatMut<'_, f64>, accumulate: Accum, a: MatRef<'_, f64>, b: MatRef<'_, f64>, factor: f64) {
    crate::interrupt::check();
    faer::linalg::matmul::matmul(out, accumulate, a, b, factor, Par::Seq);
}

/// The matrix product a b.
pub fn product(a: MatRef<'_, f64>, b: MatRef<'_, f64>) -> Mat<f64> {
    let mut out = Mat::zeros(a.nrows(), b.ncols());
    product_into(out.as_mut(), Accum::Replace, a, b, 1.0);
    out
}

/// The ascending eigenvalues of a symmetric matrix, and its eigenvectors as columns. Reads the lower triangle.
#[inline(never)]
pub fn symmetric_eigen(a: MatRef<'_, f64>) -> Result<(Vec<f64>, Mat<f64>), Error> {
    crate::interrupt::check();
    let eigen = a.self_adjoint_eigen(Side::Lower).map_err(|_| Error::NotFinite { what: "a symmetric matrix" })?;
    Ok((eigen.S().column_vector().iter().copied().collect(), eigen.U().to_owned()))
}

/// The largest singular value, from the smaller of aᵀa and a aᵀ.
pub fn spectral_norm(a: MatRef<'_, f64>) -> Result<f64, Error> {
    let tall = if a.nrows() >= a.ncols() { a } else { a.transpose() };
    let (values, _) = symmetric_eigen(product(tall.transpose(), tall).as_ref())?;
    Ok(values.last().map_or(0.0, |largest| largest.max(0.0).sqrt()))
}

/// The lower-triangular L with L Lᵀ = a. Reads the lower triangle.
#[inline(never)]
pub fn cholesky(a: MatRef<'_, f64>) -> Result<Mat<f64>, Error> {
    into_cholesky(a.to_owned())
}

/// [`cholesky`] in the storage of `a`.
#[inline(never)]
pub fn into_cholesky(mut a: Mat<f64>) -> Result<Mat<f64>, Error> {
    crate::interrupt::check();
    let mut buffer = MemBuffer::new(cholesky_in_place_scratch::<f64>(a.nrows(), Par::Seq, Default::default()));
    cholesky_in_place(a.as_mut(), Default::default(), Par::Seq, MemStack::new(&mut buffer), Default::default())
        .map_err(|_| Error::NotPositive)?;
    (0..a.ncols()).for_each(|column| a.col_as_slice_mut(column)[..column].fill(0.0));
    Ok(a)
}

/// L⁻¹, for a lower-triangular L.
#[inline(never)]
pub fn invert_lower(lower: MatRef<'_, f64>) -> Mat<f64> {
    let mut inverse = Mat::zeros(lower.nrows(), lower.nrows());
    faer::linalg::triangular_inverse::invert_lower_triangular(inverse.as_mut(), lower, Par::Seq);
    inverse
}

/// b ← L⁻¹ b, for a lower-triangular L.
#[inline(never)]
pub fn solve_lower(lower: MatRef<'_, f64>, b: MatMut<'_, f64>) {
    faer::linalg::triangular_solve::solve_lower_triangular_in_place(lower, b, Par::Seq);
}

/// b ← (L Lᵀ)⁻¹ b, for the factor that [`cholesky`] returns.
#[inline(never)]
pub fn solve_cholesky(lower: MatRef<'_, f64>, mut b: MatMut<'_, f64>) {
    solve_lower(lower, b.as_mut());
    faer::linalg::triangular_solve::solve_upper_triangular_in_place(lower.transpose(), b, Par::Seq);
}

/// a⁻¹ b for a square, regular a, by LU with partial pivoting.
#[inline(never)]
pub fn solve(a: MatRef<'_, f64>, b: MatRef<'_, f64>) -> Mat<f64> {
    a.partial_piv_lu().solve(b)
}

/// The Q of the thin factorisation a = Q R whose R has no negative diagonal entry. `a` is at least as tall as wide.
#[inline(never)]
pub fn orthonormal_columns(a: MatRef<'_, f64>) -> Mat<f64> {
    let qr = a.qr();
    let (q, r) = (qr.compute_thin_Q(), qr.thin_R());
    Mat::from_fn(q.nrows(), q.ncols(), |i, j| if r[(j, j)] < 0.0 { -q[(i, j)] } else { q[(i, j)] })
}
