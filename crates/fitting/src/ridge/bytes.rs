//! Features rounded to bytes, whose Gram matrices take a fraction of the time.

use std::ops::Range;

use pathlearn_runtime::familiarity::as_byte;
use pulp::bytemuck::cast;
use rayon::prelude::*;

use super::byte_products::{self, MOST_QUADS, Quad};
use super::panels::{BAND, Column, Lower, SIDE, Tile};
use super::standard::{FeatureSet, Standardiser};
use crate::linalg::vectorised;

/// [`as_byte`] rounds standardised features to whole multiples of 1/`STEPS`. That adds noise with 1/3000 of their
/// variance, which is less than the least penalty.
pub(super) const STEPS: f32 = 16.0;

/// A matrix of bytes, whose columns come in groups. Bₖ is the part in group k.
pub(super) struct Bytes {
    /// Panel after panel.
    quads: Vec<Column<Quad>>,
    /// The quads of a row.
    depth: usize,
    /// Those of each group.
    groups: Vec<Range<usize>>,
}

impl Bytes {
    /// Zeros, with so many `columns` in each group.
    fn new(rows: usize, columns: impl Iterator<Item = usize>) -> Self {
        let (mut depth, mut groups) = (0, Vec::new());
        for count in columns {
            groups.push(depth..depth + count.div_ceil(4));
            depth += count.div_ceil(4);
        }
        let depth = depth.max(1);
        Self { quads: vec![[[0; 4]; SIDE]; rows.div_ceil(SIDE) * depth], depth, groups }
    }

    /// A row for each case, and a group for each set. The `features` are left standardised and rounded, as
    /// those of the first so many cases are `ready`.
    pub(super) fn of_cases(
        features: &mut [f32],
        sets: &[FeatureSet],
        standardiser: &Standardiser,
        ready: usize,
    ) -> Self {
        let width = standardiser.centres.len();
        let mut bytes = Self::new(features.len() / width, sets.iter().map(|set| set.columns.len()));
        let depth = bytes.depth;
        let panels = bytes.quads.par_chunks_mut(depth).zip(features.par_chunks_mut(SIDE * width));
        panels.enumerate().for_each(|(index, (panel, rows))| {
            let mut quads: Vec<Quad> = vec![[0; 4]; depth];
            for (lane, row) in rows.chunks_mut(width).enumerate() {
                if index * SIDE + lane >= ready {
                    standardiser.view().apply(row);
                }
                for (set, own) in sets.iter().zip(&bytes.groups) {
                    round(&mut row[set.columns.clone()], quads[own.clone()].as_flattened_mut());
                }
                panel.iter_mut().zip(&quads).for_each(|(column, &quad)| column[lane] = quad);
            }
        });
        bytes
    }

    /// A row for each of `width` features, from some groups of cases that each have a row of whole numbers.
    pub(super) fn of_features(width: usize, groups: &[Vec<&[f32]>]) -> Self {
        let mut bytes = Self::new(width, groups.iter().map(Vec::len));
        let depth = bytes.depth;
        bytes.quads.par_chunks_mut(BAND * depth).enumerate().for_each(|(band, panels)| {
            let features = band * BAND * SIDE..width.min((band + 1) * BAND * SIDE);
            for (at, cases) in groups.iter().flat_map(|cases| cases.chunks(4)).enumerate() {
                let mut own = [[0; BAND * SIDE]; 4];
                for (own, case) in own.iter_mut().zip(cases) {
                    own.iter_mut().zip(&case[features.clone()]).for_each(|(own, value)| *own = as_byte(value / STEPS));
                }
                let quads: [Quad; BAND * SIDE] = std::array::from_fn(|feature| own.each_ref().map(|own| own[feature]));
                panels.chunks_mut(depth).zip(quads.as_chunks().0).for_each(|(panel, &column)| panel[at] = column);
            }
        });
        bytes
    }

    /// The columns that are marked, in each group's own list of marks.
    pub(super) fn select(&self, marks: &[&[bool]]) -> Self {
        // A quad stays if any of its bytes does, and a mask clears the others.
        let mask =
            |marks: &[bool]| -> Quad { std::array::from_fn(|at| if marks.get(at) == Some(&true) { !0 } else { 0 }) };
        let staying = |(quads, marks): (&Range<usize>, &&[bool])| {
            Vec::from_iter(quads.clone().zip(marks.chunks(4).map(mask)).filter(|(_, mask)| *mask != [0; 4]))
        };
        let groups = Vec::from_iter(self.groups.iter().zip(marks).map(staying));
        let mut selected = Self::new(self.quads.len() / self.depth * SIDE, groups.iter().map(|quads| 4 * quads.len()));
        selected.quads.par_chunks_mut(selected.depth).zip(self.quads.par_chunks(self.depth)).for_each(|(own, all)| {
            for (column, &(source, mask)) in own.iter_mut().zip(groups.iter().flatten()) {
                let (quads, mask): (Column<u32>, u32) = (cast(all[source]), cast(mask));
                *column = cast(quads.map(|quad| quad & mask));
            }
        });
        selected
    }

    /// Σ gain · Z Zᵀ over some groups, for the features Z that [`Self::of_cases`] took. It is of the first so many
    /// `cases`, which are all, or fill whole panels.
    pub(super) fn gram(&self, cases: usize, gains: impl IntoIterator<Item = (usize, f64)>) -> Lower {
        let factors = Vec::from_iter(gains.into_iter().map(|(group, gain)| (group, gain / f64::from(STEPS * STEPS))));
        let mut gram = Lower::zeros(cases);
        self.gram_into(&mut gram, &factors, |entry, value| *entry = value as f32);
        gram
    }

    /// Has `write` put each entry of Σ factor · Bₖ Bₖᵀ into `gram`, for some groups k with their `factors`.
    pub(super) fn gram_into<T: Copy + Default + Send>(
        &self,
        gram: &mut Lower<T>,
        factors: &[(usize, f64)],
        write: impl Fn(&mut T, f64) + Sync,
    ) {
        gram.panels_mut().par_chunks_mut(BAND).with_max_len(1).enumerate().for_each(|(band, panels)| {
            crate::interrupt::check();
            for other in 0..band * BAND + panels.len() {
                for (own, panel) in (band * BAND..).zip(&mut *panels).filter(|(own, _)| *own >= other) {
                    vectorised(
                        #[inline(always)]
                        || {
                            let (entries, tile) =
                                (panel[other * SIDE..].as_flattened_mut(), self.tile(own, other, factors));
                            entries.iter_mut().zip(tile.as_flattened()).for_each(|(entry, &value)| write(entry, value));
                        },
                    );
                }
            }
        });
    }

    /// The tile of that sum where two panels meet.
    #[inline(always)]
    fn tile(&self, a: usize, b: usize, factors: &[(usize, f64)]) -> Tile<f64> {
        let (product, mut tile) = (byte_products::fastest(), [[0.0; SIDE]; SIDE]);
        for &(group, factor) in factors {
            let pieces = |panel: usize| self.quads[panel * self.depth..][self.groups[group].clone()].chunks(MOST_QUADS);
            for (a, b) in pieces(a).zip(pieces(b)) {
                for (entry, &sum) in tile.as_flattened_mut().iter_mut().zip(product(a, b).as_flattened()) {
                    *entry += factor * f64::from(sum);
                }
            }
        }
        tile
    }
}

/// Rounds standardised `features` in place, and writes their bytes.
fn round(features: &mut [f32], bytes: &mut [i8]) {
    vectorised(
        #[inline(always)]
        || {
            for (feature, byte) in features.iter_mut().zip(bytes) {
                *byte = as_byte(*feature);
                *feature = f32::from(*byte) / STEPS;
            }
        },
    );
}
