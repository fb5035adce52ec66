//! Cholesky's factorisation A = L Lᵀ in single precision, and substitution with it.
//!
//! Rounding the features to bytes disturbs A far more than single precision does. Unlike faer's, this one stores only a
//! triangle, costs little to start on a few dozen cases, and uses several threads without changing a bit.

use pathlearn_runtime::instructions;
use pulp::{Simd, WithSimd};
use rayon::prelude::*;

use super::panels::{BAND, Column, Lower, Panel, SIDE, SUBTRACT, Tile, place, update_tile};
use crate::Error;

/// Each diagonal entry is raised by at least this share of itself, which is more than rounding can take away.
const LEAST_SHIFT: f32 = 3e-5;
/// A larger shift changes nothing more, and could overflow.
const MOST_SHIFT: f64 = 1e20;

/// L, with the reciprocal of each diagonal entry in its place.
pub(super) struct Factor(Lower);

impl Factor {
    /// Factorises a Gram matrix, with `shift` of each index added to the diagonal. It takes size³ / 6 products.
    pub(super) fn new(mut matrix: Lower, shift: impl Fn(usize) -> f64) -> Result<Self, Error> {
        for at in 0..matrix.size.next_multiple_of(SIDE) {
            let shift = if at < matrix.size { shift(at).min(MOST_SHIFT) as f32 } else { 1.0 };
            let entry = &mut matrix.values[place(at, at)];
            *entry += shift.max(LEAST_SHIFT * *entry);
        }
        let mut panels = matrix.panels_mut();
        let mut rest = &mut panels[..];
        while let Some(band) = rest.split_off_mut(..BAND.min(rest.len())).filter(|band| !band.is_empty()) {
            crate::interrupt::check();
            for at in 0..band.len() {
                let (above, own) = band.split_at_mut(at);
                above.iter().for_each(|above| substitute(own[0], 0, above));
                finish(own[0])?;
            }
            let below = rest.par_iter_mut().with_min_len(BAND);
            below.for_each(|panel| band.iter().for_each(|above| substitute(panel, 0, above)));
        }
        Ok(Self(matrix))
    }

    /// The width of a row that is to be solved for: the size, and its padding.
    pub(super) fn width(&self) -> usize {
        self.0.size.next_multiple_of(SIDE)
    }

    /// Turns each row x into L⁻¹ x.
    pub(super) fn solve_forward(&self, panels: &mut [Panel]) {
        panels.par_chunks_mut(BAND).with_max_len(1).for_each(|band| {
            crate::interrupt::check();
            for index in 0..self.width() / SIDE {
                for panel in band.iter_mut().filter(|panel| panel.first <= index * SIDE) {
                    substitute(&mut panel.columns, panel.first, self.0.panel(index));
                }
            }
        });
    }

    /// The rows A⁻¹ x, for so many rows x with these entries.
    pub(super) fn solve(&self, rows: usize, entry: impl Fn(usize, usize) -> f64) -> Vec<Panel> {
        let padded = |row, at| if at < self.0.size { entry(row, at) as f32 } else { 0.0 };
        let mut panels = Panel::all(rows, self.width(), padded);
        self.solve_forward(&mut panels);
        let backward = |panel: &mut Panel| instructions().dispatch(Backward { factor: &self.0, x: &mut panel.columns });
        panels.par_iter_mut().for_each(backward);
        panels
    }

    /// U = L⁻ᵀ, which is upper triangular, and has U Uᵀ = A⁻¹. It takes size³ / 6 products.
    pub(super) fn inverse(&self) -> Vec<Panel> {
        let of_identity = |first: usize| {
            let mut columns = vec![[0.0; SIDE]; self.width() - first];
            (0..SIDE.min(self.0.size - first)).for_each(|at| columns[at][at] = 1.0);
            Panel { first, columns }
        };
        let mut panels: Vec<Panel> = (0..self.0.size).step_by(SIDE).map(of_identity).collect();
        self.solve_forward(&mut panels);
        panels
    }
}

/// Solves for the tile of `x` that lies in the columns of the last tile of `factor`, a finished panel of L. The columns
/// of `x` start at `first`, and those before that tile are solved already.
fn substitute(x: &mut [Column], first: usize, factor: &[Column]) {
    let (before, diagonal) = factor[first..].split_at(factor.len() - first - SIDE);
    let (solved, rest) = x.split_at_mut(before.len());
    let tile = &mut rest.as_chunks_mut().0[0];
    update_tile::<SUBTRACT>(tile, solved, before);
    instructions().dispatch(Forward { diagonal: &diagonal.as_chunks().0[0], tile });
}

/// Factorises the diagonal tile of a panel whose other tiles are solved.
fn finish(panel: &mut [Column]) -> Result<(), Error> {
    let (solved, rest) = panel.split_at_mut(panel.len() - SIDE);
    let tile: &mut Tile = &mut rest.as_chunks_mut().0[0];
    update_tile::<SUBTRACT>(tile, solved, solved);
    for at in 0..SIDE {
        let reciprocal = tile[at][at].sqrt().recip();
        if !reciprocal.is_finite() {
            return Err(Error::NotPositive);
        }
        let column = tile[at].map(|entry| entry * reciprocal);
        for later in at + 1..SIDE {
            tile[later] = std::array::from_fn(|row| tile[later][row] - column[later] * column[row]);
        }
        tile[at] = column;
        tile[at][at] = reciprocal;
    }
    Ok(())
}

/// Forward substitution within one tile.
struct Forward<'a> {
    diagonal: &'a Tile,
    tile: &'a mut Tile,
}

impl WithSimd for Forward<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        for part in 0..SIDE / S::F32_LANES {
            let mut x: [_; SIDE] = std::array::from_fn(|at| S::as_simd_f32s(&self.tile[at]).0[part]);
            for (at, factors) in self.diagonal.iter().enumerate() {
                let solved = simd.mul_f32s(x[at], simd.splat_f32s(factors[at]));
                S::as_mut_simd_f32s(&mut self.tile[at]).0[part] = solved;
                for later in at + 1..SIDE {
                    x[later] = simd.negate_mul_add_e_f32s(solved, simd.splat_f32s(factors[later]), x[later]);
                }
            }
        }
    }
}

/// Turns each row x of a panel into L⁻ᵀ x.
struct Backward<'a> {
    factor: &'a Lower,
    x: &'a mut [Column],
}

impl WithSimd for Backward<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        for index in (0..self.x.len() / SIDE).rev() {
            let (before, diagonal) = self.factor.panel(index).split_at(index * SIDE);
            let (unsolved, own) = self.x.split_at_mut(index * SIDE);
            for part in 0..SIDE / S::F32_LANES {
                let mut solved = [simd.splat_f32s(0.0); SIDE];
                for (at, factors) in diagonal.iter().enumerate().rev() {
                    let x = &mut S::as_mut_simd_f32s(&mut own[at]).0[part];
                    let rest = less_products(simd, *x, &solved[at + 1..], &factors[at + 1..]);
                    *x = simd.mul_f32s(rest, simd.splat_f32s(factors[at]));
                    solved[at] = *x;
                }
                for (x, factors) in unsolved.iter_mut().zip(before) {
                    let x = &mut S::as_mut_simd_f32s(x).0[part];
                    *x = less_products(simd, *x, &solved, factors);
                }
            }
        }
    }
}

/// `x` − Σ vector · factor.
#[inline(always)]
fn less_products<S: Simd>(simd: S, mut x: S::f32s, vectors: &[S::f32s], factors: &[f32]) -> S::f32s {
    for (&vector, &factor) in vectors.iter().zip(factors) {
        x = simd.negate_mul_add_e_f32s(vector, simd.splat_f32s(factor), x);
    }
    x
}

#[cfg(test)]
mod tests {
    use faer::Mat;

    use super::*;
    use crate::linalg::{product, solve};
    use crate::ridge::panels::ADD;
    use crate::{Seed, normal};

    #[test]
    fn solutions_and_inverses_match_those_of_double_precision() {
        for size in [1, 15, 16, 17, 64, 150] {
            let mut rng = Seed(size as u64).rng();
            let x = Mat::from_fn(size, 40, |_, _| normal(&mut rng) / 6.0);
            let mut gram = Lower::zeros(size);
            gram.update::<ADD>(&Panel::all(size, 40, |row, at| x[(row, at)] as f32));
            let factor = Factor::new(gram, |at| 0.1 + (at % 3) as f64).unwrap();
            let mut matrix = product(x.as_ref(), x.transpose());
            (0..size).for_each(|at| matrix[(at, at)] += 0.1 + (at % 3) as f64);
            let expected = solve(matrix.as_ref(), Mat::identity(size, size).as_ref());

            let (solved, mut inverse) = (factor.solve(size, |row, at| f64::from(row == at)), Lower::zeros(size));
            inverse.update::<ADD>(&factor.inverse());
            for (row, column) in (0..size).flat_map(|row| (0..=row).map(move |column| (row, column))) {
                assert!((Panel::entry(&solved, row, column) - expected[(row, column)]).abs() < 1e-4);
                assert!((f64::from(inverse.values[place(row, column)]) - expected[(row, column)]).abs() < 1e-4);
            }
        }
    }

    #[test]
    fn a_matrix_that_is_not_positive_is_refused() {
        let mut matrix = Lower::zeros(20);
        matrix.values[place(19, 2)] = 2.0;
        assert!(matches!(Factor::new(matrix, |_| 1.0), Err(Error::NotPositive)));
    }
}
