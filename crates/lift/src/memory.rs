//! A window's memory: the Legendre moments of what it covers, at every position along the path.

use std::sync::LazyLock;

use fitting::linalg::{add_scaled, dot, norm};
use pulp::Simd;

use crate::Bank;
use crate::bank::STATE;
use crate::signals::Signals;

/// The longest window, in cells of its level.
pub(crate) const MAX_TAPS: usize = 32;
/// The memories of this many positions are stored together, as (moment, position). It is a multiple of every vector width.
pub(crate) const RUN: usize = 16;

/// The memories at `RUN` consecutive positions, aligned to a cache line.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(crate) struct Run(pub(crate) [[f32; RUN]; STATE]);

/// For each window length, the discrete Legendre polynomials of degree 0 to 8, as (tap, degree).
static POLYNOMIALS: LazyLock<Vec<Vec<[f32; STATE + 1]>>> =
    LazyLock::new(|| (0..=MAX_TAPS).map(|taps| if taps > STATE { polynomials(taps) } else { Vec::new() }).collect());

/// Orthonormal on `taps` evenly spaced points, by the three-term recurrence. Only the first half is returned, for a
/// window folded about its centre, where a middle tap meets itself.
fn polynomials(taps: usize) -> Vec<[f32; STATE + 1]> {
    let mut basis = vec![vec![1.0 / (taps as f64).sqrt(); taps]];
    for degree in 0..STATE {
        let centred = |(tap, value): (usize, &f64)| (tap as f64 - (taps - 1) as f64 / 2.0) * value;
        let mut next: Vec<f64> = basis[degree].iter().enumerate().map(centred).collect();
        if let Some(before) = degree.checked_sub(1).map(|degree| &basis[degree]) {
            let overlap = dot(&next, before);
            add_scaled(&mut next, -overlap, before);
        }
        let length = norm(&next);
        basis.push(next.iter().map(|value| value / length).collect());
    }
    let share = |tap| if 2 * tap + 1 == taps { 0.5 } else { 1.0 };
    (0..taps.div_ceil(2)).map(|tap| std::array::from_fn(|degree| (share(tap) * basis[degree][tap]) as f32)).collect()
}

/// The memories of one bank along one case.
#[derive(Clone, Debug, Default)]
pub(crate) struct Memory {
    /// One input, with half a window of padding at each end.
    padded: Vec<f32>,
    runs: Vec<Run>,
    positions: usize,
}

impl Memory {
    pub(crate) fn positions(&self) -> usize {
        self.positions
    }

    #[inline(always)]
    pub(crate) fn runs(&self) -> &[Run] {
        &self.runs[..self.positions.div_ceil(RUN)]
    }

    pub(crate) fn at(&self, position: usize) -> [f32; STATE] {
        self.runs[position / RUN].0.map(|moment| moment[position % RUN])
    }

    /// Takes these memories in place of a case's.
    pub(crate) fn set(&mut self, states: &[[f32; STATE]]) {
        self.positions = states.len();
        self.runs.resize(states.len().div_ceil(RUN).max(self.runs.len()), Run::default());
        for (position, state) in states.iter().enumerate() {
            self.runs[position / RUN]
                .0
                .iter_mut()
                .zip(state)
                .for_each(|(moment, &entry)| moment[position % RUN] = entry);
        }
    }

    /// Centres the window on each cell of the bank's level in turn, and takes its moments. O(4 · taps) a position.
    #[inline(always)]
    pub(crate) fn slide<S: Simd>(&mut self, simd: S, bank: &Bank, signals: &Signals) {
        let (cells, margin) = (signals.cells_at(bank.level), bank.taps / 2);
        self.positions = cells + 2 * margin + 1 - bank.taps;
        let runs = self.positions.div_ceil(RUN);
        self.runs.resize(runs.max(self.runs.len()), Run::default());
        for input in 0..bank.inputs {
            self.padded.clear();
            self.padded.resize(runs * RUN + bank.taps, 0.0);
            let (before, rest) = self.padded.split_at_mut(margin);
            let (mixed, after) = rest.split_at_mut(cells);
            for term in bank.terms.iter().filter(|term| term.input == input) {
                for (mixed, value) in mixed.iter_mut().zip(signals.get(bank.source, term.channel, bank.level)) {
                    *mixed += term.weight * value;
                }
            }
            if bank.reads_level {
                before.fill(mixed[0]);
                after.fill(mixed[cells - 1]);
            }
            match (bank.inputs, bank.reads_level) {
                (1, true) => self.project::<S, 8, 0>(simd, bank.taps, input),
                (1, false) => self.project::<S, 8, 1>(simd, bank.taps, input),
                (2, true) => self.project::<S, 4, 0>(simd, bank.taps, input),
                (2, false) => self.project::<S, 4, 1>(simd, bank.taps, input),
                (4, true) => self.project::<S, 2, 0>(simd, bank.taps, input),
                (4, false) => self.project::<S, 2, 1>(simd, bank.taps, input),
                (_, true) => self.project::<S, 1, 0>(simd, bank.taps, input),
                (_, false) => self.project::<S, 1, 1>(simd, bank.taps, input),
            }
        }
    }

    /// Writes `COUNT` moments of the padded input, from degree `FIRST`. Each polynomial is even or odd about the
    /// window's centre, which halves the products.
    #[inline(always)]
    fn project<S: Simd, const COUNT: usize, const FIRST: usize>(&mut self, simd: S, taps: usize, input: usize) {
        let polynomials = &POLYNOMIALS[taps][..];
        let lanes = S::F32_LANES;
        for (index, run) in self.runs[..self.positions.div_ceil(RUN)].iter_mut().enumerate() {
            for part in 0..RUN / lanes {
                let window = &self.padded[index * RUN + part * lanes..][..taps - 1 + lanes];
                let mut moments = [simd.splat_f32s(0.0); COUNT];
                let ends = window.windows(lanes).zip(window.windows(lanes).rev());
                for (values, (early, late)) in polynomials.iter().zip(ends) {
                    let (early, late) = (S::as_simd_f32s(early).0[0], S::as_simd_f32s(late).0[0]);
                    let folded = [simd.add_f32s(early, late), simd.sub_f32s(early, late)];
                    for (at, moment) in moments.iter_mut().enumerate() {
                        *moment =
                            simd.mul_add_e_f32s(simd.splat_f32s(values[FIRST + at]), folded[(FIRST + at) % 2], *moment);
                    }
                }
                for (at, moment) in moments.into_iter().enumerate() {
                    S::as_mut_simd_f32s(&mut run.0[input * COUNT + at]).0[part] = moment;
                }
            }
        }
    }

    /// Whitens every memory, and normalises it if the bank says so.
    #[inline(always)]
    pub(crate) fn condition<S: Simd>(&mut self, simd: S, bank: &Bank) {
        let whitening = &bank.whitening.as_chunks::<STATE>().0[..STATE];
        for run in &mut self.runs[..self.positions.div_ceil(RUN)] {
            for part in 0..RUN / S::F32_LANES {
                let mut state = [simd.splat_f32s(0.0); STATE];
                for moment in 0..STATE {
                    let value = S::as_simd_f32s(&run.0[moment]).0[part];
                    for (entry, row) in state.iter_mut().zip(whitening) {
                        *entry = simd.mul_add_e_f32s(simd.splat_f32s(row[moment]), value, *entry);
                    }
                }
                if bank.softness > 0.0 {
                    let mut energy = simd.splat_f32s(bank.softness);
                    for entry in state {
                        energy = simd.mul_add_e_f32s(entry, entry, energy);
                    }
                    let factor = simd.div_f32s(simd.splat_f32s(1.0), simd.sqrt_f32s(energy));
                    for entry in &mut state {
                        *entry = simd.mul_f32s(*entry, factor);
                    }
                }
                for (moment, entry) in run.0.iter_mut().zip(state) {
                    S::as_mut_simd_f32s(moment).0[part] = entry;
                }
            }
        }
    }
}
