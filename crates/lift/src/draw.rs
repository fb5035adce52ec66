//! Drawing the banks: their windows, channels, whitening, weights and thresholds.

use faer::Mat;
use fitting::linalg::{product, symmetric_eigen};
use fitting::{Rng, Seed, normal};
use paths::Paths;
use pulp::{Arch, Simd, WithSimd};
use rand::RngExt;
use rand::seq::index;
use rayon::prelude::*;

use crate::bank::STATE;
use crate::family::{KINDS, Kind};
use crate::memory::{MAX_TAPS, Memory};
use crate::neurons::{BLOCK, ROWS, THRESHOLDS, respond};
use crate::signals::Signals;
use crate::{Bank, Error, Grid, Term};

/// The shortest window, in cells: the least that holds moments up to degree 8.
const SHORTEST: f64 = (STATE + 1) as f64;
/// The most channels in a mixture.
const MIXED: usize = 9;
/// The most cases, and the most cells in them, from which memories are sampled.
const SAMPLE_CASES: usize = 32;
const SAMPLE_CELLS: usize = 1 << 20;
/// The memories sampled for each bank.
const SAMPLE_STATES: usize = 256;

/// Draws every bank, in order of family.
pub(crate) fn banks(paths: &Paths<'_>, grid: &Grid, effort: f64, seed: Seed) -> Result<Vec<Bank>, Error> {
    let mut rng = seed.rng();
    let octaves = (grid.cells as f64 / SHORTEST).log2().max(1.0);
    let mut plans = Vec::new();
    for (index, kind) in KINDS.iter().enumerate() {
        // Several channels get twice the neurons, in small banks that each read their own mixture of channels.
        let (banks_an_octave, blocks) = if grid.channels() > 1 { (4 * kind.blocks, 1) } else { (2, kind.blocks) };
        let count = (effort * banks_an_octave as f64 * octaves.clamp(3.0, 8.0)).ceil() as usize;
        let phase: f64 = rng.random();
        for step in 0..count {
            let window = SHORTEST * (octaves * (step as f64 + phase) / count as f64).exp2();
            let (family, paced) = (2 * index + 2 * step / count, (step + index) % 2 == 0);
            plans.push((outline(family, window, paced, grid.channels(), &mut rng), blocks));
        }
    }
    let levels = plans.iter().map(|(bank, _)| bank.level + 1).max().unwrap_or(1);
    let cases = (SAMPLE_CELLS / (grid.cells * grid.channels())).clamp(4, SAMPLE_CASES).min(paths.len());
    let load = |case: usize| {
        let path = paths.get(case);
        let mut signals = [Signals::default(), Signals::default()];
        signals[0].load(grid, path, grid.cells, levels);
        signals[1].load(grid, path, grid.paced_cells(path), levels);
        signals
    };
    let sample: Vec<_> = index::sample(&mut rng, paths.len(), cases).into_vec().into_par_iter().map(load).collect();
    let complete = |memory: &mut Memory, (index, (bank, blocks)): (usize, (Bank, usize))| {
        Arch::new().dispatch(Complete { bank, blocks, sample: &sample, memory, rng: seed.child(index as u64).rng() })
    };
    plans.into_par_iter().enumerate().map_init(Memory::default, complete).collect()
}

/// A bank with its window and channels, before it has seen data.
fn outline(family: usize, window: f64, paced: bool, channels: usize, rng: &mut Rng) -> Bank {
    let Kind { source, reads_level, softness, .. } = KINDS[family / 2];
    let level = (window / (MAX_TAPS / 2) as f64).log2().max(0.0) as usize;
    let taps = (window / f64::from(1 << level)).round() as usize;
    let inputs = 1 << rng.random_range(0..=channels.min(STATE).next_power_of_two().ilog2());
    let mut terms = Vec::new();
    for input in 0..inputs {
        let count = (channels.min(MIXED) as f64 + 1.0).powf(rng.random()) as usize;
        for channel in index::sample(rng, channels, count.clamp(1, channels)) {
            terms.push(Term {
                input,
                channel,
                weight: if count > 1 { (normal(rng) / (count as f64).sqrt()) as f32 } else { 1.0 },
            });
        }
    }
    let (whitening, neurons) = (Vec::new(), Vec::new());
    Bank { family, source, paced, level, taps, reads_level, inputs, terms, whitening, softness, neurons }
}

/// Gives a bank its whitening and neurons, from its memories at random positions of the sampled cases.
struct Complete<'a> {
    bank: Bank,
    blocks: usize,
    sample: &'a [[Signals; 2]],
    memory: &'a mut Memory,
    rng: Rng,
}

impl WithSimd for Complete<'_> {
    type Output = Result<Bank, Error>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Self::Output {
        let Self { mut bank, blocks, sample, memory, mut rng } = self;
        let mut states = Vec::with_capacity(SAMPLE_STATES + sample.len());
        for signals in sample {
            memory.slide(simd, &bank, &signals[usize::from(bank.paced)]);
            let picks = SAMPLE_STATES.div_ceil(sample.len());
            states.extend((0..picks).map(|_| memory.at(rng.random_range(0..memory.positions()))));
        }
        let kind = &KINDS[bank.family / 2];
        bank.whitening = whitening(&states, kind.whitening)?;
        memory.set(&states);
        memory.condition(simd, &bank);
        bank.neurons = (0..blocks).flat_map(|_| block(memory, kind.copied, &mut rng)).flatten().collect();
        Ok(bank)
    }
}

/// Λ^(−power/2) Uᵀ for the memories' second moment U Λ Uᵀ, scaled so that the result has a mean square length of 1.
fn whitening(states: &[[f32; STATE]], power: f64) -> Result<Vec<f32>, Error> {
    let states = Mat::from_fn(states.len(), STATE, |state, entry| f64::from(states[state][entry]));
    let (values, vectors) = symmetric_eigen(product(states.transpose(), states.as_ref()).as_ref())?;
    // The floor keeps directions that hold only rounding noise from being magnified.
    let floor = 1e-6 * values[STATE - 1] / states.nrows() as f64 + 1e-8;
    let values: Vec<f64> = values.iter().map(|value| value.max(0.0) / states.nrows() as f64 + floor).collect();
    let total: f64 = values.iter().map(|value| value.powf(1.0 - power)).sum();
    let row = |row: usize| {
        // An eigenvector has no sign of its own, and rounding could otherwise flip it.
        let sign = vectors.col(row).iter().enumerate().map(|(at, entry)| entry * (at as f64 + 1.0).sqrt()).sum::<f64>();
        let factor = (values[row].powf(-power) / total).sqrt().copysign(sign);
        vectors.col(row).iter().map(move |entry| (factor * entry) as f32)
    };
    Ok((0..STATE).flat_map(row).collect())
}

/// Each threshold is the neuron's response to a sampled memory, so it lies at a uniformly drawn quantile.
fn block(sample: &Memory, copied: bool, rng: &mut Rng) -> [[f32; BLOCK]; ROWS] {
    let mut block = [[0.0; BLOCK]; ROWS];
    for pair in 0..BLOCK {
        let noise: [f32; STATE] = std::array::from_fn(|_| normal(rng) as f32);
        let mut pick = || sample.at(rng.random_range(0..sample.positions()));
        let copy = pick();
        let weights = if copied { std::array::from_fn(|at| copy[at] + 0.01 * noise[at]) } else { noise };
        let length = weights.iter().map(|weight| weight * weight).sum::<f32>().sqrt();
        let weights = weights.map(|weight| weight / length);
        // The small shift keeps a flat stretch, whose response is rounding noise, clear of the threshold.
        let thresholds: [f32; THRESHOLDS] = std::array::from_fn(|at| respond(&weights, &pick())[at % 2] + 1e-3);
        for (row, value) in block.iter_mut().zip(weights.into_iter().chain(thresholds)) {
            row[pair] = value;
        }
    }
    block
}
