//! Matrices laid out for vector instructions, and the product from which the ridge's dense algebra is built.
//!
//! A *panel* is 16 rows, stored column after column. A *tile* is 16 columns of a panel. Each tile of a result is summed
//! by one thread in one order, so the thread count changes no bit.

use std::ops::Range;

use pathlearn_runtime::instructions;
use pulp::{Simd, WithSimd};

/// The rows of a panel. It is a multiple of every vector width.
pub(super) const SIDE: usize = 16;
/// The panels that stay in cache while the others pass by.
pub(super) const BAND: usize = 4;

pub(super) type Column<T = f32> = [T; SIDE];
pub(super) type Tile<T = f32> = [Column<T>; SIDE];

/// The tiles of a square matrix on and below its diagonal. The last ones are padded with zeros.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Lower<T = f32> {
    pub(super) size: usize,
    /// Panel after panel.
    pub(super) values: Vec<T>,
}

impl<T: Copy + Default> Lower<T> {
    pub(super) fn zeros(size: usize) -> Self {
        Self { size, values: vec![T::default(); stored(size)] }
    }

    pub(super) fn panel(&self, index: usize) -> &[Column<T>] {
        self.values[extent(index)].as_chunks().0
    }

    pub(super) fn panels_mut(&mut self) -> Vec<&mut [Column<T>]> {
        let mut rest = self.values.as_chunks_mut().0;
        (1..).map_while(|tiles| rest.split_off_mut(..tiles * SIDE)).collect()
    }

    pub(super) fn diagonal(&self) -> impl Iterator<Item = T> {
        (0..self.size).map(|at| self.values[place(at, at)])
    }
}

/// How many values a [`Lower`] of this size has.
pub(super) fn stored(size: usize) -> usize {
    extent(size.div_ceil(SIDE)).start
}

/// Where a panel lies in the values of a [`Lower`].
fn extent(panel: usize) -> Range<usize> {
    let start = panel * (panel + 1) / 2 * SIDE * SIDE;
    start..start + (panel + 1) * SIDE * SIDE
}

/// Where an entry lies in the values of a [`Lower`].
pub(super) fn place(row: usize, column: usize) -> usize {
    extent(row / SIDE).start + column * SIDE + row % SIDE
}

/// Some rows and columns of symmetric matrices.
pub(super) struct Selection {
    size: usize,
    /// Where each value comes from. The padding comes from past the end.
    places: Vec<u32>,
}

impl Selection {
    pub(super) fn new(indices: &[usize]) -> Self {
        let mut places = vec![u32::MAX; stored(indices.len())];
        for (row, &a) in indices.iter().enumerate() {
            for (column, &b) in indices.iter().enumerate().take((row + 1).next_multiple_of(SIDE)) {
                places[place(row, column)] = place(a.max(b), a.min(b)) as u32;
            }
        }
        Self { size: indices.len(), places }
    }

    pub(super) fn of(&self, matrix: &Lower) -> Lower {
        let value = |&place: &u32| matrix.values.get(place as usize).copied().unwrap_or(0.0);
        Lower { size: self.size, values: self.places.iter().map(value).collect() }
    }
}

/// A panel that is zero before its `first` column.
#[derive(Clone, Debug)]
pub(super) struct Panel {
    pub(super) first: usize,
    pub(super) columns: Vec<Column>,
}

impl Panel {
    /// The panels of the matrix that has these entries, by row and column.
    pub(super) fn all(rows: usize, columns: usize, entry: impl Fn(usize, usize) -> f32) -> Vec<Self> {
        let of_rows = |top: usize| {
            let mut panel = Self { first: 0, columns: vec![[0.0; SIDE]; columns] };
            for (lane, row) in (top..rows).take(SIDE).enumerate() {
                panel.columns.iter_mut().enumerate().for_each(|(at, column)| column[lane] = entry(row, at));
            }
            panel
        };
        (0..rows).step_by(SIDE).map(of_rows).collect()
    }

    /// An entry of the matrix that has these panels.
    pub(super) fn entry(panels: &[Self], row: usize, column: usize) -> f64 {
        let panel = &panels[row / SIDE];
        column.checked_sub(panel.first).map_or(0.0, |at| f64::from(panel.columns[at][row % SIDE]))
    }

    /// The squared length of each row.
    pub(super) fn squared_lengths(&self) -> Column<f64> {
        crate::linalg::vectorised(
            #[inline(always)]
            || {
                let mut sums = [0.0; SIDE];
                for column in &self.columns {
                    sums = std::array::from_fn(|lane| sums[lane] + f64::from(column[lane]) * f64::from(column[lane]));
                }
                sums
            },
        )
    }
}

/// Whether a product is added or subtracted.
pub(super) const ADD: bool = true;
pub(super) const SUBTRACT: bool = false;

impl Lower {
    /// Adds or subtracts X Xᵀ, for the matrix X that has these panels. No panel starts before an earlier one.
    pub(super) fn update<const SIGN: bool>(&mut self, panels: &[Panel]) {
        for (own, rows) in self.panels_mut().into_iter().zip(panels) {
            for (tile, other) in own.as_chunks_mut().0.iter_mut().zip(panels) {
                update_tile::<SIGN>(tile, &rows.columns, &other.columns[rows.first - other.first..]);
            }
        }
    }
}

/// Adds or subtracts a bᵀ, over the columns that both have.
pub(super) fn update_tile<const SIGN: bool>(tile: &mut Tile, a: &[Column], b: &[Column]) {
    instructions().dispatch(Update::<SIGN> { tile, a, b });
}

struct Update<'a, const SIGN: bool> {
    tile: &'a mut Tile,
    a: &'a [Column],
    b: &'a [Column],
}

impl<const SIGN: bool> WithSimd for Update<'_, SIGN> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        if S::REGISTER_COUNT >= 32 { self.in_registers::<S, 16>(simd) } else { self.in_registers::<S, 8>(simd) }
    }
}

impl<const SIGN: bool> Update<'_, SIGN> {
    /// Works on one vector of each of `COUNT` columns at a time.
    #[inline(always)]
    fn in_registers<S: Simd, const COUNT: usize>(self, simd: S) {
        for (group, columns) in self.tile.as_chunks_mut::<COUNT>().0.iter_mut().enumerate() {
            for part in 0..SIDE / S::F32_LANES {
                let mut sums: [_; COUNT] = std::array::from_fn(|at| S::as_simd_f32s(&columns[at]).0[part]);
                for (a, b) in self.a.iter().zip(self.b) {
                    let a = S::as_simd_f32s(a).0[part];
                    let a = if SIGN == ADD { a } else { simd.neg_f32s(a) };
                    for (sum, &b) in sums.iter_mut().zip(&b.as_chunks::<COUNT>().0[group]) {
                        *sum = simd.mul_add_e_f32s(a, simd.splat_f32s(b), *sum);
                    }
                }
                for (column, sum) in columns.iter_mut().zip(sums) {
                    S::as_mut_simd_f32s(column).0[part] = sum;
                }
            }
        }
    }
}
