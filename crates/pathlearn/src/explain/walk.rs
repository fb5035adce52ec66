//! Walks from a reference to a case, within a budget of predictions.

use std::ops::Range;

use faer::Mat;
use fitting::Seed;
use rayon::prelude::*;

use super::parts::Parts;
use super::sample::Answered;
use super::splice::splice;
use crate::{Error, Model};

/// A prediction takes about as long as this many more observations would.
const OVERHEAD: usize = 400;
/// The predictions in one walk, where there are enough walks. With more parts than that it looks closely only where
/// the output moves.
const STEPS: Range<usize> = 48..128;
/// A leg with no more than this share of a walk's movement is not looked into.
const NEGLIGIBLE: f64 = 0.005;
const FEWEST_PAIRS: usize = 8;

/// How much work is done. It depends on the size of the cases alone.
#[derive(Clone, Copy, Debug)]
pub(super) struct Budget {
    /// Each pair of cases is walked twice.
    pub pairs: usize,
    /// The most predictions in a walk.
    pub steps: usize,
}

impl Budget {
    /// For cases of so many `observations`, so that about `work` observations are predicted in all.
    pub fn new(observations: usize, work: usize, most_pairs: usize) -> Self {
        let predictions = work / (observations + OVERHEAD);
        let pairs = (predictions / (2 * STEPS.start)).clamp(FEWEST_PAIRS, most_pairs);
        Self { pairs, steps: (predictions / (2 * pairs)).clamp(STEPS.start, STEPS.end) }
    }
}

/// Two cases, and how the quantities that are shared out among their parts are read from a prediction's evidence.
pub(super) struct Pair<'a, Read> {
    pub reference: &'a Answered,
    pub case: &'a Answered,
    pub read: Read,
}

/// The parts that were taken between two predictions, and how far each quantity moved.
struct Leg {
    parts: Vec<usize>,
    changes: Vec<f64>,
}

/// A point on a walk: how many parts have been taken, and the quantities there.
struct Stop {
    taken: usize,
    quantities: Vec<f64>,
}

/// Each part's mean credit over the walks of all `pairs`, with a row a part and a column for each of the `quantities`.
/// A column adds up to the mean lead of the cases over their references.
pub(super) fn credits<Read: Fn(&[f64]) -> Vec<f64> + Sync>(
    model: &Model,
    pairs: &[Pair<'_, Read>],
    (parts, quantities): (Parts, usize),
    steps: usize,
    seed: Seed,
) -> Result<Mat<f64>, Error> {
    // The second walk takes the parts in the reverse order, which cancels much of what the seams add to the first.
    let both_ways = |(number, pair): (usize, &Pair<'_, Read>)| -> Result<Vec<Leg>, Error> {
        let inputs = parts.shuffled(pair.reference.path(), pair.case.path(), &mut seed.child(number as u64).rng());
        let reversed = Vec::from_iter(inputs.iter().rev().map(|input| input.iter().rev().copied().collect()));
        let mut legs = walk(model, pair, parts, &inputs, steps)?;
        legs.extend(walk(model, pair, parts, &reversed, steps)?);
        Ok(legs)
    };
    let walks: Vec<Vec<Leg>> = pairs.par_iter().enumerate().map(both_ways).collect::<Result<_, _>>()?;
    let mut credits = Mat::zeros(parts.count(), quantities);
    for leg in walks.iter().flatten() {
        for (quantity, change) in leg.changes.iter().enumerate() {
            let each = change / (2 * pairs.len() * leg.parts.len()) as f64;
            leg.parts.iter().for_each(|&part| credits[(part, quantity)] += each);
        }
    }
    Ok(credits)
}

/// Takes the `inputs` from the case in their order. It predicts at even steps through them, and then again and again
/// halves the leg over which the output moved most.
fn walk<Read: Fn(&[f64]) -> Vec<f64>>(
    model: &Model,
    Pair { reference, case, read }: &Pair<'_, Read>,
    parts: Parts,
    inputs: &[Vec<usize>],
    steps: usize,
) -> Result<Vec<Leg>, Error> {
    let order = inputs.concat();
    if order.is_empty() {
        return Ok(Vec::new());
    }
    let stop_after = |taken: usize| -> Result<Stop, Error> {
        let mut is_taken = vec![false; parts.count()];
        order[..taken].iter().for_each(|&part| is_taken[part] = true);
        let spliced =
            model.answered_alone(case.id.clone(), splice(reference.path(), case.path(), parts, &is_taken)?)?;
        Ok(Stop { taken, quantities: read(&spliced.evidence) })
    };
    let lengths = inputs[..inputs.len() - 1].iter().map(Vec::len);
    let borders = Vec::from_iter(lengths.scan(0, |taken, length| Some(*taken + length).inspect(|&sum| *taken = sum)));

    let mut stops = vec![Stop { taken: 0, quantities: read(&reference.evidence) }];
    let stride = inputs.len().div_ceil(steps / 2);
    for &border in borders.iter().skip(stride - 1).step_by(stride) {
        stops.push(stop_after(border)?);
    }
    stops.push(Stop { taken: order.len(), quantities: read(&case.evidence) });
    while stops.len() < steps + 2 {
        let movement = |leg: usize| changes(&stops[leg], &stops[leg + 1]).map(f64::abs).sum::<f64>();
        let divisible = (0..stops.len() - 1).filter(|&leg| stops[leg + 1].taken - stops[leg].taken > 1);
        let Some(leg) = divisible.max_by(|&a, &b| movement(a).total_cmp(&movement(b))) else { break };
        if movement(leg) <= NEGLIGIBLE * (0..stops.len() - 1).map(movement).sum::<f64>() {
            break;
        }
        stops.insert(leg + 1, stop_after(middle(stops[leg].taken, stops[leg + 1].taken, &borders))?);
    }
    let leg = |ends: &[Stop]| Leg {
        parts: order[ends[0].taken..ends[1].taken].to_vec(),
        changes: changes(&ends[0], &ends[1]).collect(),
    };
    Ok(stops.windows(2).map(leg).collect())
}

fn changes(from: &Stop, to: &Stop) -> impl Iterator<Item = f64> {
    from.quantities.iter().zip(&to.quantities).map(|(from, to)| to - from)
}

/// Where to halve a leg: at the middle one of the `borders` between inputs that it crosses, if it crosses any.
fn middle(from: usize, to: usize, borders: &[usize]) -> usize {
    let crossed = &borders[borders.partition_point(|&at| at <= from)..borders.partition_point(|&at| at < to)];
    crossed.get(crossed.len() / 2).copied().unwrap_or(from.midpoint(to))
}
