//! One case on the grid: its values, slopes and activity, at every resolution that a window reads.

use pulp::Simd;

use crate::bank::Signal;
use crate::case::Case;
use crate::grid::{Grid, MAX_HALVINGS};

/// The signals of a case, and their means over 2, 4, 8, … cells, so that a long window costs no more than a short one.
#[derive(Clone, Copy, Debug)]
pub struct Signals<'a> {
    /// By the number of halvings, each laid out as (signal, channel, cell).
    resolutions: [&'a [f32]; MAX_HALVINGS + 1],
    channels: usize,
    cells: usize,
}

impl<'a> Signals<'a> {
    /// The numbers that [`Self::new`] needs room for.
    pub fn room(channels: usize, cells: usize, halvings: usize) -> usize {
        (0..=halvings).map(|halved| 3 * channels * cells.div_ceil(1 << halved)).sum()
    }

    /// Puts `case` on so many `cells`, and halves that so many times.
    #[inline(always)]
    pub fn new<S: Simd>(
        simd: S,
        grid: &Grid<'_>,
        case: Case<'_>,
        cells: usize,
        halvings: usize,
        room: &'a mut [f32],
    ) -> Self {
        let channels = grid.channels();
        let (finest, mut room) = room.split_at_mut(3 * channels * cells);
        let (values, rest) = finest.split_at_mut(channels * cells);
        let (slopes, activity) = rest.split_at_mut(channels * cells);
        for (channel, (values, slopes)) in values.chunks_mut(cells).zip(slopes.chunks_mut(cells)).enumerate() {
            grid.sample(case, channel, values);
            for ((slope, after), before) in slopes[1..].iter_mut().zip(&values[1..]).zip(&*values) {
                *slope = after - before;
            }
            slopes[0] = slopes[1];
        }
        // The floor keeps the root from magnifying rounding noise where the path is flat.
        activity.iter_mut().zip(&*slopes).for_each(|(activity, slope)| *activity = slope.abs() + 1e-5);
        let (vectors, rest) = S::as_mut_simd_f32s(activity);
        for vector in vectors {
            *vector = simd.sqrt_f32s(*vector);
        }
        simd.partial_store_f32s(rest, simd.sqrt_f32s(simd.partial_load_f32s(rest)));

        let mut signals = Self { resolutions: [&[]; MAX_HALVINGS + 1], channels, cells };
        signals.resolutions[0] = finest;
        for halved in 1..=halvings {
            let (fine_cells, coarse_cells) = (signals.cells(halved - 1), signals.cells(halved));
            let coarse;
            (coarse, room) = room.split_at_mut(3 * channels * coarse_cells);
            for (fine, coarse) in
                signals.resolutions[halved - 1].chunks(fine_cells).zip(coarse.chunks_mut(coarse_cells))
            {
                // An odd cell at the end stands alone.
                coarse[coarse_cells - 1] = fine[fine_cells - 1];
                for (mean, [a, b]) in coarse.iter_mut().zip(fine.as_chunks().0) {
                    *mean = 0.5 * (a + b);
                }
            }
            signals.resolutions[halved] = coarse;
        }
        signals
    }

    /// The cells that are left after so many halvings.
    #[inline(always)]
    pub(crate) fn cells(&self, halvings: usize) -> usize {
        self.cells.div_ceil(1 << halvings)
    }

    #[inline(always)]
    pub(crate) fn get(&self, signal: Signal, channel: usize, halvings: usize) -> &'a [f32] {
        let cells = self.cells(halvings);
        &self.resolutions[halvings][(signal as usize * self.channels + channel) * cells..][..cells]
    }
}
