//! Drawing the banks: their windows, channels, whitening, weights and thresholds. No label is used.

use fitting::{Goal, Rng, Seed, normal};
use pathlearn_runtime::{
    BUNDLE, Bank, Bundle, Family, Grid, MAX_TAPS, MOMENTS, Moments, NeuronKind, Pace, Signal, Signals, Span,
    THRESHOLDS, Term, instructions,
};
use paths::{Path, Paths};
use pulp::{Simd, WithSimd};
use rand::RngExt;
use rand::seq::index;
use rayon::prelude::*;

use crate::Error;
use crate::case::{Borrowed, grown};
use crate::recipe::{Weights, recipe};
use crate::whitening::whitening;

/// The shortest window, in cells: the least that holds moments up to degree 8.
const SHORTEST: f64 = (MOMENTS + 1) as f64;
/// The number of banks follows the [`octaves`], within these limits.
const FEWEST_OCTAVES: f64 = 2.5;
const MOST_OCTAVES: f64 = 8.0;
/// The most channels in a mixture.
const MIXED: usize = 9;
/// One bank in so many may read any channel, as one that seemed to be noise may yet matter together with another.
const OPEN_TO_ALL: usize = 12;
/// The most cases, and the most cells in them, whose windows are sampled.
const SAMPLE_CASES: usize = 32;
const SAMPLE_CELLS: usize = 1 << 20;
/// The windows sampled for each bank.
const SAMPLE_WINDOWS: usize = 256;

/// A bank with its own terms and neurons.
pub(crate) struct Drawn {
    pub(crate) bank: Bank,
    pub(crate) terms: Vec<Term>,
    pub(crate) bundles: Vec<Bundle>,
}

/// Draws every bank, in order of family.
pub(crate) fn banks(
    paths: &Paths<'_>,
    grid: &Grid<'_>,
    telling: &[u32],
    effort: f64,
    seed: Seed,
) -> Result<Vec<Drawn>, Error> {
    let mut rng = seed.rng();
    let outlines = outlines(grid, telling, effort, &mut rng);
    let halvings = outlines.iter().map(|drawn| usize::from(drawn.bank.halvings)).max().unwrap_or(0);
    let count = (SAMPLE_CELLS / (grid.cells * grid.channels())).clamp(4, SAMPLE_CASES).min(paths.len());
    let cases = index::sample(&mut rng, paths.len(), count).into_vec();
    let mut rooms = vec![[Vec::new(), Vec::new()]; count];
    let read = |(&case, rooms)| Sampled::new(paths.get(case), grid, halvings, rooms);
    let mut sample: Vec<Sampled<'_>> = cases.par_iter().zip(&mut rooms).map(read).collect();

    let longest = cases.iter().map(|&case| grid.paced_cells(paths.get(case).duration())).fold(grid.cells, usize::max);
    let positions = longest.max(SAMPLE_WINDOWS + count);
    let (mut outlines, mut banks) = (outlines.into_iter().enumerate().collect::<Vec<_>>(), Vec::new());
    for signal in Signal::ALL {
        sample.par_iter_mut().for_each(|case| instructions().dispatch(Turn { case, signal }));
        let complete = |scratch: &mut Vec<f32>, (index, drawn): (usize, Drawn)| {
            let moments = Moments::new(positions, grown(scratch, Moments::room(positions, drawn.bank.inputs.into())));
            instructions().dispatch(Complete { drawn, sample: &sample, moments, rng: seed.child(index as u64).rng() })
        };
        let own: Vec<_> = outlines.extract_if(.., |(_, drawn)| drawn.bank.family.kind.signal() == signal).collect();
        banks.par_extend(own.into_par_iter().map_init(Vec::new, complete));
    }
    banks.into_iter().collect()
}

/// The factor on the number of banks for a `goal` with few cases. A classifier is then limited by its labels, not by its
/// neurons. A value can be predicted so closely that each bank lowers its error.
pub(crate) fn factor_for_few_cases(goal: &Goal, grid: &Grid<'_>) -> f64 {
    const ENOUGH_OCTAVES: f64 = 5.0;
    let for_length = (ENOUGH_OCTAVES / octaves(grid).min(MOST_OCTAVES)).min(1.0);
    match (goal.classifies(), grid.channels()) {
        (true, 1) => for_length,
        (true, _) => 0.75 * for_length,
        (false, 1) => 1.5,
        (false, _) => 1.0,
    }
}

/// Those from the shortest window to the whole case.
fn octaves(grid: &Grid<'_>) -> f64 {
    (grid.cells as f64 / SHORTEST).log2().max(1.0)
}

/// Every bank's window and channels. The lengths of each kind's windows rise by a constant factor, up to the whole case.
fn outlines(grid: &Grid<'_>, telling: &[u32], effort: f64, rng: &mut Rng) -> Vec<Drawn> {
    let (octaves, mut outlines) = (octaves(grid), Vec::new());
    let all = Vec::from_iter(0..grid.channels() as u32);
    for (turn, kind) in NeuronKind::ALL.into_iter().enumerate() {
        // Several channels get twice the neurons, in small banks that each read their own mixture of channels.
        let bundles = recipe(kind).bundles;
        let (banks_an_octave, bundles) = if grid.channels() > 1 { (4 * bundles, 1) } else { (2, bundles) };
        let count = effort * f64::from(banks_an_octave) * octaves.clamp(FEWEST_OCTAVES, MOST_OCTAVES);
        // A whole number must not gain a bank by a rounding error.
        let count = (count - 1e-9).ceil() as usize;
        let phase: f64 = rng.random();
        // The paces alternate, and the kinds take turns at which comes first.
        let paces = [Pace::Real, Pace::Stretched].into_iter().cycle().skip(turn);
        for (step, pace) in (0..count).zip(paces) {
            let window = SHORTEST * (octaves * (step as f64 + phase) / count as f64).exp2();
            let halvings = (window / (MAX_TAPS / 2) as f64).log2().max(0.0) as u8;
            let taps = (window / f64::from(1 << halvings)).round() as u8;
            let family = Family { kind, span: if 2 * step < count { Span::Short } else { Span::Long } };
            let (inputs, terms) =
                mixtures(if (outlines.len() + 1).is_multiple_of(OPEN_TO_ALL) { &all } else { telling }, rng);
            let whitening = Default::default();
            let bank = Bank { family, pace, halvings, taps, inputs, terms: terms.len() as u8, bundles, whitening };
            outlines.push(Drawn { bank, terms, bundles: Vec::new() });
        }
    }
    outlines
}

/// The number of a bank's inputs, and the terms that mix each from the channels.
fn mixtures(among: &[u32], rng: &mut Rng) -> (u8, Vec<Term>) {
    let channels = among.len();
    let inputs: u8 = 1 << rng.random_range(0..=channels.min(MOMENTS).next_power_of_two().ilog2());
    let mut terms = Vec::new();
    for input in 0..inputs {
        let count = (channels.min(MIXED) as f64 + 1.0).powf(rng.random()) as usize;
        for channel in index::sample(rng, channels, count.clamp(1, channels)) {
            let weight = if count > 1 { (normal(rng) / (count as f64).sqrt()) as f32 } else { 1.0 };
            terms.push(Term { input: input.into(), channel: among[channel], weight });
        }
    }
    (inputs, terms)
}

/// One sampled case on the grid.
struct Sampled<'a> {
    stretched: Signals<'a>,
    /// At its real pace, if that is another.
    real: Option<Signals<'a>>,
}

impl<'a> Sampled<'a> {
    fn new(path: Path<'_>, grid: &Grid<'_>, halvings: usize, [first, second]: &'a mut [Vec<f32>; 2]) -> Self {
        let (borrowed, paced) = (Borrowed::new(path), grid.paced_cells(path.duration()));
        let read = |cells, room: &'a mut Vec<f32>| {
            let room = grown(room, Signals::room(grid.channels(), cells, halvings));
            Signals::new(grid, borrowed.case(), cells, halvings, room)
        };
        Self { stretched: read(grid.cells, first), real: (paced != grid.cells).then(|| read(paced, second)) }
    }

    fn at(&self, pace: Pace) -> &Signals<'a> {
        self.real.as_ref().filter(|_| pace == Pace::Real).unwrap_or(&self.stretched)
    }
}

/// Moves a sampled case on to a signal.
struct Turn<'a, 'b> {
    case: &'a mut Sampled<'b>,
    signal: Signal,
}

impl WithSimd for Turn<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        for signals in [&mut self.case.stretched].into_iter().chain(&mut self.case.real) {
            signals.turn_to(simd, self.signal);
        }
    }
}

/// Gives a bank its whitening and neurons, from its moments at random positions of the sampled cases.
struct Complete<'a> {
    drawn: Drawn,
    sample: &'a [Sampled<'a>],
    moments: Moments<'a>,
    rng: Rng,
}

impl WithSimd for Complete<'_> {
    type Output = Result<Drawn, Error>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Self::Output {
        let Self { drawn: Drawn { mut bank, terms, .. }, sample, mut moments, mut rng } = self;
        let mut windows = Vec::with_capacity(SAMPLE_WINDOWS + sample.len());
        for case in sample {
            moments.slide(simd, &bank, &terms, case.at(bank.pace));
            let picks = SAMPLE_WINDOWS.div_ceil(sample.len());
            windows.extend((0..picks).map(|_| pick(&moments, &mut rng)));
        }
        let recipe = recipe(bank.family.kind);
        bank.whitening = whitening(&windows, bank.inputs, recipe.whitening)?;
        moments.set(&windows);
        moments.whiten(simd, &bank);
        let bundles = (0..bank.bundles).map(|_| bundle(&moments, recipe.weights, &mut rng)).collect();
        Ok(Drawn { bank, terms, bundles })
    }
}

/// The moments at a random position.
#[inline(always)]
fn pick(moments: &Moments<'_>, rng: &mut Rng) -> [f32; MOMENTS] {
    moments.at(rng.random_range(0..moments.positions() as u32) as usize)
}

/// Each threshold is the neuron's response to a sampled window, so it lies at a uniformly drawn quantile.
fn bundle(sample: &Moments<'_>, source: Weights, rng: &mut Rng) -> Bundle {
    let (mut bundle, mut spread) = (Bundle::default(), [[0.0; MOMENTS]; 4]);
    for pair in 0..BUNDLE {
        let weights = match source {
            Weights::Drawn => {
                if pair % spread.len() == 0 {
                    spread = at_right_angles(rng);
                }
                spread[pair % spread.len()]
            }
            Weights::Copied => {
                let noise: [f32; MOMENTS] = std::array::from_fn(|_| normal(rng) as f32);
                let window = pick(sample, rng);
                std::array::from_fn(|at| window[at] + 0.01 * noise[at])
            }
        };
        let length = weights.iter().map(|weight| weight * weight).sum::<f32>().sqrt();
        bundle.weights.iter_mut().zip(weights).for_each(|(row, weight)| row[pair] = weight / length);
        for (threshold, neuron) in (0..THRESHOLDS).zip([0, 1].into_iter().cycle()) {
            // The small shift keeps a flat stretch, whose response is rounding noise, clear of the threshold.
            bundle.thresholds[threshold][pair] = bundle.respond(pair, &pick(sample, rng))[neuron] + 1e-3;
        }
    }
    bundle
}

/// The weights of four pairs whose eight neurons are at right angles, so that none repeats another. Their even entries
/// are a random quaternion times 1, i, j and k, and so are their odd ones.
fn at_right_angles(rng: &mut Rng) -> [[f32; MOMENTS]; 4] {
    let halves = [(); 2].map(|()| {
        let [a, b, c, d] = [(); 4].map(|()| normal(rng) as f32);
        let length = (a * a + b * b + c * c + d * d).sqrt();
        [[a, b, c, d], [-b, a, -d, c], [-c, d, a, -b], [-d, -c, b, a]].map(|half| half.map(|entry| entry / length))
    });
    std::array::from_fn(|pair| std::array::from_fn(|at| halves[at % 2][pair][at / 2]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_neurons_of_four_pairs_are_at_right_angles() {
        let partner = |weights: [f32; MOMENTS]| std::array::from_fn(|at| weights[at] * [1.0, -1.0][at % 2]);
        let neurons = at_right_angles(&mut Seed(0).rng()).map(|weights| [weights, partner(weights)]).concat();
        for (first, a) in neurons.iter().enumerate() {
            for (second, b) in neurons.iter().enumerate() {
                assert!((pathlearn_runtime::dot(a, b) - 2.0 * f32::from(first == second)).abs() < 1e-5);
            }
        }
    }
}
