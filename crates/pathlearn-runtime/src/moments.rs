//! The Legendre moments of what a window covers, at every position along a case.

use pulp::Simd;

use crate::bank::{Bank, MAX_TAPS, MOMENTS, Term};
use crate::legendre;
use crate::projection::Projection;
use crate::scalar::{self, Position};
use crate::signals::Signals;

/// The positions in a [`Strip`]. It is a multiple of every vector width, and half the longest window.
pub(crate) const STRIP: usize = MAX_TAPS / 2;
/// The moments at consecutive positions, as (moment, position).
pub(crate) type Strip = [[f32; STRIP]; MOMENTS];

/// Where size is ignored, the moments y become y / √(|y|² + `SOFTNESS`), so that a flat stretch stays near 0.
const SOFTNESS: f32 = 0.05;

/// The moments of one bank along one case. One of these serves bank after bank.
#[derive(Debug)]
pub struct Moments<'a> {
    strips: &'a mut [Strip],
    positions: usize,
    /// Each input in turn, with a strip of padding at each end.
    padded: &'a mut [f32],
}

impl<'a> Moments<'a> {
    /// The numbers that [`Self::new`] needs room for, for banks with up to so many `inputs` and `cells`.
    pub fn room(cells: usize, inputs: usize) -> usize {
        STRIP + MOMENTS * Self::most_positions(cells) + inputs * Self::padded_cells(cells)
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

    fn padded_cells(cells: usize) -> usize {
        STRIP + Self::most_positions(cells) + STRIP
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

    /// Does what [`Self::slide`] and then [`Self::whiten`] do.
    #[inline(always)]
    pub(crate) fn take<S: Simd>(&mut self, simd: S, bank: &Bank, terms: &[Term], signals: &Signals<'_>) {
        let whitens_polynomials = !scalar::IS_USED && bank.keeps_parity();
        self.slide_with(simd, bank, terms, signals, whitens_polynomials);
        self.finish(simd, bank, !whitens_polynomials);
    }

    /// Centres the bank's window on each cell of its signal in turn, and takes its moments. O(4 · taps) a position.
    #[inline(always)]
    pub fn slide<S: Simd>(&mut self, simd: S, bank: &Bank, terms: &[Term], signals: &Signals<'_>) {
        self.slide_with(simd, bank, terms, signals, false);
    }

    #[inline(always)]
    fn slide_with<S: Simd>(&mut self, simd: S, bank: &Bank, terms: &[Term], signals: &Signals<'_>, whitens: bool) {
        let (taps, halvings) = (usize::from(bank.taps), usize::from(bank.halvings));
        let (sees_mean, cells) = (bank.family.kind.sees_mean(), signals.cells(halvings));
        self.positions = cells + 2 * (taps / 2) + 1 - taps;
        let (polynomials, count) = (&*legendre::folded(taps), MOMENTS / usize::from(bank.inputs));
        let (length, padded) = (Self::padded_cells(cells), &mut *self.padded);
        let padded = &mut padded[..usize::from(bank.inputs) * length];
        mix(simd, terms, signals.onwards(halvings), cells, (padded, length));
        for input in padded.chunks_exact_mut(length) {
            let (before, mixed) = input.split_at_mut(STRIP);
            let (first, last) = if sees_mean { (mixed[0], mixed[cells - 1]) } else { (0.0, 0.0) };
            before.fill(first);
            mixed[cells..][..STRIP].fill(last);
        }
        let first = usize::from(!sees_mean);
        let mut own: Strip = core::array::from_fn(|moment| polynomials[first + moment]);
        if whitens {
            whiten_strip(simd, bank, &mut own);
        }
        for (input, padded) in padded.chunks_exact(length).enumerate() {
            let (padded, place) = (&padded[STRIP - taps / 2..], input * count);
            if scalar::IS_USED {
                let positions = &mut bytemuck::cast_slice_mut(self.strips)[..self.positions.next_multiple_of(4)];
                scalar::project(polynomials, taps, padded, (first, count, place), positions);
                continue;
            }
            let projection = Projection { polynomials: &own, taps, padded, starts_even: sees_mean, place };
            let strips = &mut self.strips[..self.positions.div_ceil(STRIP)];
            match count {
                8 => projection.write::<S, 8>(simd, strips),
                4 => projection.write::<S, 4>(simd, strips),
                2 => projection.write::<S, 2>(simd, strips),
                _ => projection.write::<S, 1>(simd, strips),
            }
        }
    }

    /// Whitens the moments at every position, and drops their size if the bank's kind of neuron ignores it.
    #[inline(always)]
    pub fn whiten<S: Simd>(&mut self, simd: S, bank: &Bank) {
        self.finish(simd, bank, true);
    }

    #[inline(always)]
    fn finish<S: Simd>(&mut self, simd: S, bank: &Bank, whitens: bool) {
        if scalar::IS_USED {
            let positions = &mut bytemuck::cast_slice_mut(self.strips)[..self.positions.next_multiple_of(2)];
            return scalar::whiten(&bank.whitening, bank.family.kind.ignores_size().then_some(SOFTNESS), positions);
        }
        if whitens {
            for strip in &mut self.strips[..self.positions.div_ceil(STRIP)] {
                whiten_strip(simd, bank, strip);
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

/// Sums the `terms` of each input into its part of `padded`, which has this `length`. It goes by whole strips, so the
/// last reads on into what follows each channel.
#[inline(always)]
fn mix<S: Simd>(simd: S, terms: &[Term], channels: &[f32], cells: usize, (padded, length): (&mut [f32], usize)) {
    let filled = cells.next_multiple_of(STRIP);
    padded.fill(0.0);
    for term in terms {
        let (input, weight) = (term.input as usize, simd.splat_f32s(term.weight));
        let values = S::as_simd_f32s(&channels[term.channel as usize * cells..][..filled]).0;
        let sums = S::as_mut_simd_f32s(&mut padded[input * length + STRIP..][..filled]).0;
        for (sum, &value) in sums.iter_mut().zip(values) {
            *sum = simd.add_f32s(*sum, simd.mul_f32s(weight, value));
        }
    }
}

#[inline(always)]
fn whiten_strip<S: Simd>(simd: S, bank: &Bank, strip: &mut Strip) {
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
