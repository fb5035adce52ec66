//! One case on the grid: its values, slopes or activity, at every resolution that a window reads.

use pulp::Simd;

use crate::bank::Signal;
use crate::case::Case;
use crate::grid::Grid;
use crate::moments::STRIP;
use crate::scalar;

/// One signal of each channel, and its means over 2, 4, 8, … cells, so that a long window costs no more than a short one.
///
/// The values come first. The slopes and then the activity take their place, which keeps the memory small.
#[derive(Debug)]
pub struct Signals<'a> {
    signal: Signal,
    /// As (halvings, channel, cell).
    numbers: &'a mut [f32],
    channels: usize,
    cells: usize,
    halvings: usize,
}

impl<'a> Signals<'a> {
    /// The numbers that [`Self::new`] needs room for.
    #[inline(always)]
    pub fn room(channels: usize, cells: usize, halvings: usize) -> usize {
        start(channels, cells, halvings + 1) + STRIP
    }

    /// Puts the values of `case` on so many `cells`, and halves that so many times.
    #[inline(always)]
    pub fn new(grid: &Grid<'_>, case: Case<'_>, cells: usize, halvings: usize, room: &'a mut [f32]) -> Self {
        let channels = grid.channels();
        for (channel, values) in room[..channels * cells].chunks_mut(cells).enumerate() {
            grid.sample(case, channel, values);
        }
        let mut signals = Self { signal: Signal::Value, numbers: room, channels, cells, halvings };
        signals.take_means();
        signals
    }

    /// Moves on to a `signal`, which is this one or a later one of [`Signal::ALL`].
    #[inline(always)]
    pub fn turn_to<S: Simd>(&mut self, simd: S, signal: Signal) {
        if signal == self.signal {
            return;
        }
        let finest = &mut self.numbers[..self.channels * self.cells];
        if self.signal == Signal::Value {
            for values in finest.chunks_mut(self.cells) {
                for cell in 1..values.len() {
                    values[cell - 1] = values[cell] - values[cell - 1];
                }
                // A cell has the slope that leads to it, and the first has that of the second.
                values.copy_within(..values.len() - 1, 1);
            }
        }
        if signal == Signal::Activity {
            // The floor keeps the root from magnifying rounding noise where the path is flat.
            finest.iter_mut().for_each(|slope| *slope = slope.abs() + 1e-5);
            if scalar::IS_USED {
                finest.iter_mut().for_each(|activity| *activity = scalar::root(*activity));
            } else {
                let (vectors, rest) = S::as_mut_simd_f32s(finest);
                for vector in vectors {
                    *vector = simd.sqrt_f32s(*vector);
                }
                simd.partial_store_f32s(rest, simd.sqrt_f32s(simd.partial_load_f32s(rest)));
            }
        }
        self.signal = signal;
        self.take_means();
    }

    #[inline(always)]
    fn take_means(&mut self) {
        let mut rest = &mut *self.numbers;
        for halved in 1..=self.halvings {
            let (fine_cells, coarse_cells) = (halve(self.cells, halved - 1), halve(self.cells, halved));
            let fine;
            (fine, rest) = rest.split_at_mut(self.channels * fine_cells);
            for (fine, coarse) in fine.chunks(fine_cells).zip(rest.chunks_mut(coarse_cells)) {
                // An odd cell at the end stands alone.
                coarse[coarse_cells - 1] = fine[fine_cells - 1];
                for (mean, [a, b]) in coarse.iter_mut().zip(fine.as_chunks().0) {
                    *mean = 0.5 * (a + b);
                }
            }
        }
    }

    /// The cells that are left after so many halvings.
    #[inline(always)]
    pub(crate) fn cells(&self, halvings: usize) -> usize {
        halve(self.cells, halvings)
    }

    /// Every channel in turn, after so many halvings.
    #[inline(always)]
    pub(crate) fn halved(&self, halvings: usize) -> &[f32] {
        &self.onwards(halvings)[..self.channels * self.cells(halvings)]
    }

    /// The same, and then at least a strip of numbers that mean nothing.
    #[inline(always)]
    pub(crate) fn onwards(&self, halvings: usize) -> &[f32] {
        &self.numbers[start(self.channels, self.cells, halvings)..]
    }
}

/// Where the signals start that were halved so many times.
#[inline(always)]
fn start(channels: usize, cells: usize, halvings: usize) -> usize {
    channels * (0..halvings).map(|halved| halve(cells, halved)).sum::<usize>()
}

/// It rounds up.
#[inline(always)]
fn halve(cells: usize, halvings: usize) -> usize {
    ((cells - 1) >> halvings) + 1
}
