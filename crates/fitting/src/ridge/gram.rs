//! Gram matrices of single-precision features, threaded over tiles whose size does not depend on the thread count.

use std::ops::Range;

use faer::linalg::matmul::triangular::{self, BlockStructure};
use faer::{Accum, Mat, MatMut, MatRef, Par};
use rayon::prelude::*;

use crate::linalg::vectorised;

const TILE: usize = 384;

/// A symmetric matrix, stored as the columns of its lower triangle, end to end.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Packed<T> {
    pub(super) size: usize,
    pub(super) values: Vec<T>,
}

impl<T: Copy + Default + Into<f64>> Packed<T> {
    pub(super) fn zeros(size: usize) -> Self {
        Self { size, values: vec![T::default(); size * (size + 1) / 2] }
    }

    /// Where a column lies in the values, from its diagonal entry down.
    pub(super) fn column(&self, column: usize) -> Range<usize> {
        let start = column * (2 * self.size + 1 - column) / 2;
        start..start + self.size - column
    }

    /// The first `size` rows and columns.
    pub(super) fn first(&self, size: usize) -> Self {
        Self { size, values: (0..size).flat_map(|at| &self.values[self.column(at)][..size - at]).copied().collect() }
    }

    /// The given rows and columns, which ascend.
    pub(super) fn select(&self, indices: &[usize]) -> Self {
        let mut values = Vec::with_capacity(indices.len() * (indices.len() + 1) / 2);
        for (at, &column) in indices.iter().enumerate() {
            let entries = &self.values[self.column(column)];
            values.extend(indices[at..].iter().map(|row| entries[row - column]));
        }
        Self { size: indices.len(), values }
    }

    /// The lower triangle, with `shift` of each index added to the diagonal.
    pub(super) fn shifted(&self, shift: impl Fn(usize) -> f64) -> Mat<f64> {
        let mut matrix = Mat::zeros(self.size, self.size);
        for at in 0..self.size {
            let column = &mut matrix.col_as_slice_mut(at)[at..];
            column.iter_mut().zip(&self.values[self.column(at)]).for_each(|(entry, &value)| *entry = value.into());
            column[0] += shift(at);
        }
        matrix
    }
}

impl<T: Copy + Default + Into<f64> + From<f32> + std::ops::AddAssign + Send> Packed<T> {
    /// Adds x xᵀ. Products are summed in single precision over `depth` columns at a time.
    pub(super) fn add_gram(&mut self, x: MatRef<'_, f32>, depth: usize) {
        let size = self.size;
        let tile = size.div_ceil(size.div_ceil(TILE).max(1)).next_multiple_of(16).max(16);
        let (mut rest, mut tiles) = (&mut self.values[..], Vec::<(usize, usize, Vec<&mut [T]>)>::new());
        for first in (0..size).step_by(tile) {
            let known = tiles.len();
            tiles.extend((first..size).step_by(tile).map(|row| (row, first, Vec::with_capacity(tile))));
            for column in first..size.min(first + tile) {
                for (row, _, pieces) in &mut tiles[known..] {
                    pieces.extend(rest.split_off_mut(..size.min(*row + tile) - column.max(*row)));
                }
            }
        }
        tiles.into_par_iter().with_max_len(1).for_each(|(row, column, mut pieces)| {
            let mut part = Mat::<f32>::zeros(tile.min(size - row), pieces.len());
            for start in (0..x.ncols()).step_by(depth) {
                let x = x.subcols(start, depth.min(x.ncols() - start));
                let (a, b) = (x.subrows(row, part.nrows()), x.subrows(column, part.ncols()).transpose());
                product(part.as_mut(), row == column, a, b);
                vectorised(
                    #[inline(always)]
                    || {
                        for (at, piece) in pieces.iter_mut().enumerate() {
                            let values = &part.col_as_slice(at)[part.nrows() - piece.len()..];
                            piece.iter_mut().zip(values).for_each(|(sum, &value)| *sum += T::from(value));
                        }
                    },
                );
            }
        });
    }
}

/// `out` ← a b, or only its lower triangle.
#[inline(never)]
pub(super) fn product(out: MatMut<'_, f32>, lower: bool, a: MatRef<'_, f32>, b: MatRef<'_, f32>) {
    let full = BlockStructure::Rectangular;
    let structure = if lower { BlockStructure::TriangularLower } else { full };
    triangular::matmul(out, structure, Accum::Replace, a, full, b, full, 1.0, Par::Seq);
}

/// Divides a matrix into strips of `height` rows, each with the index of its first row.
pub(super) fn strips<T>(mut rest: MatMut<'_, T>, height: usize) -> Vec<(usize, MatMut<'_, T>)> {
    let mut strips = Vec::new();
    while let rows @ 1.. = height.min(rest.nrows()) {
        let strip;
        (strip, rest) = rest.split_at_row_mut(rows);
        strips.push((strips.len() * height, strip));
    }
    strips
}
