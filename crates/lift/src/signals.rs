//! One case on the grid: its values, slopes and activity, at every resolution that a window reads.

use paths::Path;

use crate::{Grid, Source};

/// Level l holds means of 2^l cells, so a long window costs no more than a short one.
#[derive(Clone, Debug, Default)]
pub(crate) struct Signals {
    /// Each level is laid out as (source, channel, cell).
    levels: Vec<Vec<f32>>,
    channels: usize,
    cells: usize,
}

impl Signals {
    #[inline(always)]
    pub(crate) fn load(&mut self, grid: &Grid, path: Path<'_>, cells: usize, levels: usize) {
        (self.channels, self.cells) = (grid.channels(), cells);
        self.levels.resize(levels, Vec::new());
        let size = self.channels * cells;
        self.levels[0].resize(3 * size, 0.0);
        let (values, rest) = self.levels[0].split_at_mut(size);
        let (slopes, activity) = rest.split_at_mut(size);
        for (channel, (values, slopes)) in values.chunks_mut(cells).zip(slopes.chunks_mut(cells)).enumerate() {
            grid.sample(path, channel, values);
            for ((slope, after), before) in slopes[1..].iter_mut().zip(&values[1..]).zip(&*values) {
                *slope = after - before;
            }
            slopes[0] = slopes[1];
        }
        for (activity, slope) in activity.iter_mut().zip(&*slopes) {
            // The floor keeps the root from magnifying rounding noise where the path is flat.
            *activity = (slope.abs() + 1e-5).sqrt();
        }
        for level in 1..levels {
            let (fine_cells, coarse_cells) = (self.cells_at(level - 1), self.cells_at(level));
            let (fine, coarse) = self.levels.split_at_mut(level);
            coarse[0].resize(3 * self.channels * coarse_cells, 0.0);
            for (fine, coarse) in fine[level - 1].chunks(fine_cells).zip(coarse[0].chunks_mut(coarse_cells)) {
                coarse[coarse_cells - 1] = fine[fine_cells - 1];
                for (mean, [a, b]) in coarse.iter_mut().zip(fine.as_chunks().0) {
                    *mean = 0.5 * (a + b);
                }
            }
        }
    }

    #[inline(always)]
    pub(crate) fn cells_at(&self, level: usize) -> usize {
        self.cells.div_ceil(1 << level)
    }

    #[inline(always)]
    pub(crate) fn get(&self, source: Source, channel: usize, level: usize) -> &[f32] {
        let cells = self.cells_at(level);
        &self.levels[level][(source as usize * self.channels + channel) * cells..][..cells]
    }
}
