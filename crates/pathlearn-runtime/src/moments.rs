//! The Legendre moments of what a window covers, at every position along a case.

use pulp::Simd;

use crate::bank::{Bank, MAX_TAPS, MOMENTS, Term};
use crate::legendre::{self, Tap};
use crate::scalar::{self, Position};
use crate::signals::Signals;

/// The positions in a [`Strip`]. It is a multiple of every vector width.
pub(crate) const STRIP: usize = 16;
/// The moments at consecutive positions, as (moment, position).
pub(crate) type Strip = [[f32; STRIP]; MOMENTS];

/// Where size is ignored, the moments y become y / √(|y|² + `SOFTNESS`), so that a flat stretch stays near 0.
const SOFTNESS: f32 = 0.05;

/// The moments of one bank along one case. One of these serves bank after bank.
#[derive(Debug)]
pub struct Moments<'a> {
    strips: &'a mut [Strip],
    positions: usize,
    /// One input, with half a window of padding at each end.
    padded: &'a mut [f32],
}

impl<'a> Moments<'a> {
    /// The numbers that [`Self::new`] needs room for, for signals of up to so many cells.
    pub fn room(cells: usize) -> usize {
        (MOMENTS + 1) * Self::most_positions(cells) + MAX_TAPS + STRIP
    }

    /// No moments yet.
    pub fn new(cells: usize, room: &'a mut [f32]) -> Self {
        // A vector that straddles two cache lines loads at half the speed.
        let unaligned = room.as_ptr().align_offset(64).min(STRIP);
        let (strips, padded) = room[unaligned..].split_at_mut(MOMENTS * Self::most_positions(cells));
        Self { strips: bytemuck::cast_slice_mut(strips), positions: 0, padded }
    }

    fn most_positions(cells: usize) -> usize {
        (cells + 1).next_multiple_of(STRIP)
    }

    /// The number of places where the window stood.
    #[inline(always)]
    pub fn positions(&self) -> usize {
        self.positions
    }

    /// The moments at one of them.
    #[inline(always)]
    pub fn at(&self, position: usize) -> [f32; MOMENTS] {
        let strip = &self.strips[position / STRIP];
        core::array::from_fn(|moment| strip[moment][position % STRIP])
    }

    #[inline(always)]
    pub(crate) fn strips(&self) -> &[Strip] {
        &self.strips[..self.positions.div_ceil(STRIP)]
    }

    /// The moments as the [`scalar`] loops lay them out.
    pub(crate) fn by_position(&self) -> &[Position] {
        &bytemuck::cast_slice(self.strips)[..self.positions]
    }

    /// Takes the given moments, one set a position, in place of a case's.
    pub fn set(&mut self, moments: &[[f32; MOMENTS]]) {
        self.positions = moments.len();
        for (position, moments) in moments.iter().enumerate() {
            for (row, &moment) in self.strips[position / STRIP].iter_mut().zip(moments) {
                row[position % STRIP] = moment;
            }
        }
    }

    /// Centres the bank's window on each cell of its signal in turn, and takes its moments. O(4 · taps) a position.
    #[inline(always)]
    pub fn slide<S: Simd>(&mut self, simd: S, bank: &Bank, terms: &[Term], signals: &Signals<'_>) {
        let (taps, halvings) = (usize::from(bank.taps), usize::from(bank.halvings));
        let (kind, cells, margin) = (bank.family.kind, signals.cells(halvings), taps / 2);
        let channels = signals.halved(halvings);
        self.positions = cells + 2 * margin + 1 - taps;
        let polynomials = &*legendre::folded(taps);
        for input in 0..usize::from(bank.inputs) {
            let padded = &mut self.padded[..self.positions.next_multiple_of(STRIP) + taps];
            padded.fill(0.0);
            let (before, rest) = padded.split_at_mut(margin);
            let (mixed, after) = rest.split_at_mut(cells);
            for term in terms.iter().filter(|term| term.input as usize == input) {
                for (mixed, value) in mixed.iter_mut().zip(&channels[term.channel as usize * cells..]) {
                    *mixed += term.weight * value;
                }
            }
            if kind.sees_mean() {
                before.fill(mixed[0]);
                after.fill(mixed[cells - 1]);
            }
            if scalar::IS_USED {
                let (first, count) = (usize::from(!kind.sees_mean()), MOMENTS / usize::from(bank.inputs));
                let positions = &mut bytemuck::cast_slice_mut(self.strips)[..self.positions.next_multiple_of(4)];
                scalar::project(polynomials, taps, self.padded, (first, count, input * count), positions);
                continue;
            }
            match (bank.inputs, kind.sees_mean()) {
                (1, true) => self.project::<S, 8, 0>(simd, polynomials, taps, input),
                (1, false) => self.project::<S, 8, 1>(simd, polynomials, taps, input),
                (2, true) => self.project::<S, 4, 0>(simd, polynomials, taps, input),
                (2, false) => self.project::<S, 4, 1>(simd, polynomials, taps, input),
                (4, true) => self.project::<S, 2, 0>(simd, polynomials, taps, input),
                (4, false) => self.project::<S, 2, 1>(simd, polynomials, taps, input),
                (_, true) => self.project::<S, 1, 0>(simd, polynomials, taps, input),
                (_, false) => self.project::<S, 1, 1>(simd, polynomials, taps, input),
            }
        }
    }

    /// Writes `COUNT` moments of the padded input, from degree `FIRST`. Folding the window halves the products.
    #[inline(always)]
    fn project<S: Simd, const COUNT: usize, const FIRST: usize>(
        &mut self,
        simd: S,
        polynomials: &[Tap],
        taps: usize,
        input: usize,
    ) {
        let lanes = S::F32_LANES;
        for (index, strip) in self.strips[..self.positions.div_ceil(STRIP)].iter_mut().enumerate() {
            for part in 0..STRIP / lanes {
                let window = &self.padded[index * STRIP + part * lanes..][..taps - 1 + lanes];
                let mut moments = [simd.splat_f32s(0.0); COUNT];
                let ends = window.windows(lanes).zip(window.windows(lanes).rev());
                for (values, (early, late)) in polynomials.iter().zip(ends) {
                    let (early, late) = (S::as_simd_f32s(early).0[0], S::as_simd_f32s(late).0[0]);
                    let (even, odd) = (simd.add_f32s(early, late), simd.sub_f32s(early, late));
                    for (at, moment) in moments.iter_mut().enumerate() {
                        let folded = if (FIRST + at).is_multiple_of(2) { even } else { odd };
                        *moment = simd.mul_add_e_f32s(simd.splat_f32s(values[FIRST + at]), folded, *moment);
                    }
                }
                for (at, moment) in moments.into_iter().enumerate() {
                    S::as_mut_simd_f32s(&mut strip[input * COUNT + at]).0[part] = moment;
                }
            }
        }
    }

    /// Whitens the moments at every position, and drops their size if the bank's kind of neuron ignores it.
    #[inline(always)]
    pub fn whiten<S: Simd>(&mut self, simd: S, bank: &Bank) {
        if scalar::IS_USED {
            let positions = &mut bytemuck::cast_slice_mut(self.strips)[..self.positions.next_multiple_of(2)];
            return scalar::whiten(&bank.whitening, bank.family.kind.ignores_size().then_some(SOFTNESS), positions);
        }
        for strip in &mut self.strips[..self.positions.div_ceil(STRIP)] {
            for part in 0..STRIP / S::F32_LANES {
                let mut whitened = [simd.splat_f32s(0.0); MOMENTS];
                for moment in 0..MOMENTS {
                    let value = S::as_simd_f32s(&strip[moment]).0[part];
                    for (entry, row) in whitened.iter_mut().zip(&bank.whitening) {
                        *entry = simd.mul_add_e_f32s(simd.splat_f32s(row[moment]), value, *entry);
                    }
                }
                for (row, entry) in strip.iter_mut().zip(whitened) {
                    S::as_mut_simd_f32s(row).0[part] = entry;
                }
            }
        }
        if bank.family.kind.ignores_size() {
            self.drop_size(simd);
        }
    }

    /// In a loop of its own, the long wait for each root and quotient overlaps the next.
    #[inline(always)]
    fn drop_size<S: Simd>(&mut self, simd: S) {
        for strip in &mut self.strips[..self.positions.div_ceil(STRIP)] {
            for part in 0..STRIP / S::F32_LANES {
                let mut energy = simd.splat_f32s(SOFTNESS);
                for row in &*strip {
                    let entry = S::as_simd_f32s(row).0[part];
                    energy = simd.mul_add_e_f32s(entry, entry, energy);
                }
                let factor = simd.div_f32s(simd.splat_f32s(1.0), simd.sqrt_f32s(energy));
                for row in &mut *strip {
                    let entry = &mut S::as_mut_simd_f32s(row).0[part];
                    *entry = simd.mul_f32s(*entry, factor);
                }
            }
        }
    }
}
