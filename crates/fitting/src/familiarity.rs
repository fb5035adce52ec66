//! Fitting what tells a familiar case from an unfamiliar one. [`pathlearn_runtime::familiarity`] applies it.

use pathlearn_runtime::familiarity::{self as runtime, Landmarks, Ranges, Reference, Tally, as_byte};
use rayon::prelude::*;

use crate::metrics::{mean, quantile};
use crate::selection::at_equal_steps;

/// The steps between the quantiles of oddness that are kept.
pub const STEPS: usize = 256;
/// A landmark's spacing is the mean over this many neighbours.
const NEIGHBOURS: usize = 3;

/// The numbers of [`runtime::Familiarity`], which says what each is.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Familiarity {
    pub columns: Vec<u32>,
    pub landmarks: Vec<i8>,
    pub spacings: Vec<f32>,
    pub indecision_weight: f64,
    pub quantiles: Vec<f64>,
    pub tail_share: f64,
    pub tail_start: f64,
    pub tail_length: f64,
    pub ranges: Vec<Ranges>,
}

/// One of the training cases that a [`Familiarity`] is fitted on.
#[derive(Clone, Debug)]
pub struct Example {
    /// Its compared features, each from [`as_byte`].
    pub bytes: Vec<i8>,
    /// The block that it is held out with.
    pub block: usize,
    /// Its class, or 0.
    pub class: usize,
    /// The [`indecision`](runtime::indecision) of its held-out scores, if that is to count.
    pub indecision: Option<f64>,
}

/// The bytes of the given `columns` of a row of standardised features.
pub fn bytes_of(row: &[f32], columns: &[u32]) -> Vec<i8> {
    columns.iter().map(|&column| as_byte(row[column as usize])).collect()
}

/// At most `count` columns at equal steps of their running weight.
pub fn spread_columns(weights: &[f64], count: usize) -> Vec<u32> {
    let step = weights.iter().sum::<f64>() / count as f64;
    let weighted = weights.iter().copied().enumerate().filter(|&(_, weight)| weight > 0.0);
    let columns: Vec<u32> =
        at_equal_steps(weighted, step, step / 2.0).take(count).map(|column| column as u32).collect();
    if columns.is_empty() { vec![0] } else { columns }
}

/// Widens each channel's `ranges` to take in one case. They start as NaN.
pub fn widen(ranges: &mut [Ranges], tallies: impl Iterator<Item = Tally>) {
    for (ranges, tally) in ranges.iter_mut().zip(tallies) {
        for ([least, greatest], value) in ranges.iter_mut().zip(tally.measures()) {
            (*least, *greatest) = (least.min(value), greatest.max(value));
        }
    }
}

impl Familiarity {
    /// Keeps up to `most` of the `examples` as landmarks, and notes how odd each example is without its own block.
    /// There must be at least one, and they should come in random order.
    pub fn fit(columns: Vec<u32>, examples: &[Example], most: usize, ranges: Vec<Ranges>) -> Self {
        Self::fit_and_judge(columns, examples, most, ranges).0
    }

    /// As [`Self::fit`], with the familiarity that each example has without its own block.
    pub fn fit_and_judge(
        columns: Vec<u32>,
        examples: &[Example],
        most: usize,
        ranges: Vec<Ranges>,
    ) -> (Self, Vec<f64>) {
        let chosen = in_turn_by_class(examples, most);
        let bytes = Vec::from_iter(chosen.iter().map(|&at| &examples[at].bytes[..])).concat();
        let landmarks = Landmarks { columns: &columns, bytes: &bytes, spacings: &[] };
        let distances = distances(landmarks, &Vec::from_iter(chosen.iter().map(|&at| examples[at].block)), examples);
        let distances = Vec::from_iter(distances.chunks(chosen.len()));
        let spacings = spacings(chosen.iter().map(|&at| distances[at]), columns.len());

        // The features were standardised on these very cases, which brings them closer than a new one would lie.
        let shrinkage = (4.0 / examples.len() as f64).ln_1p();
        let has_others = distances[chosen[0]].iter().any(|distance| distance.is_finite());
        let remoteness = |(distances, example): (&&[f32], &Example)| {
            if !has_others {
                return Landmarks { spacings: &spacings, ..landmarks }.remoteness(&example.bytes, |_| true) + shrinkage;
            }
            let ratios = distances.iter().zip(&spacings).map(|(distance, spacing)| distance / spacing);
            // The bits of numbers that are not negative have the same order, and their least is found in vectors.
            Landmarks::remoteness_at(f32::from_bits(ratios.map(f32::to_bits).fold(u32::MAX, u32::min))) + shrinkage
        };
        let mut oddness: Vec<f64> = distances.par_iter().zip(examples).with_min_len(32).map(remoteness).collect();
        let indecision: Option<Vec<f64>> = examples.iter().map(|example| example.indecision).collect();
        // Both parts get the same spread.
        let indecision_weight =
            indecision.as_ref().map_or(0.0, |indecision| deviation(&oddness) / deviation(indecision));
        crate::linalg::add_scaled(&mut oddness, indecision_weight, &indecision.unwrap_or_default());

        let (tail_share, tail_start, tail_length) = tail(&oddness, examples);
        let quantiles = quantiles(&oddness, examples);
        let fitted = Self {
            columns,
            landmarks: bytes,
            spacings,
            indecision_weight,
            quantiles,
            tail_share,
            tail_start,
            tail_length,
            ranges,
        };
        let judged = oddness.iter().map(|&oddness| fitted.view().reference.share(oddness)).collect();
        (fitted, judged)
    }

    /// The same with at most so many `steps` between its quantiles of oddness.
    pub fn in_steps(mut self, steps: usize) -> Self {
        if steps < self.quantiles.len() - 1 {
            self.quantiles = (0..=steps).map(|step| quantile(&self.quantiles, step as f64 / steps as f64)).collect();
        }
        self
    }

    /// The form that the runtime applies.
    pub fn view(&self) -> runtime::Familiarity<'_> {
        let Self { indecision_weight, tail_share, tail_start, tail_length, .. } = *self;
        runtime::Familiarity {
            landmarks: Landmarks { columns: &self.columns, bytes: &self.landmarks, spacings: &self.spacings },
            indecision_weight,
            reference: Reference { quantiles: &self.quantiles, tail_share, tail_start, tail_length },
            ranges: &self.ranges,
        }
    }
}

fn class_sizes(examples: &[Example]) -> Vec<usize> {
    let mut sizes = vec![0; examples.iter().map(|example| example.class + 1).max().unwrap_or(0)];
    examples.iter().for_each(|example| sizes[example.class] += 1);
    sizes
}

/// The position of the first example of each class, then of the second of each, and so on.
fn in_turn_by_class(examples: &[Example], most: usize) -> Vec<usize> {
    let (mut passed, mut turns) = (vec![0; class_sizes(examples).len()], Vec::new());
    for (at, example) in examples.iter().enumerate() {
        turns.push((passed[example.class], at));
        passed[example.class] += 1;
    }
    turns.sort_unstable();
    turns.into_iter().take(most).map(|(_, at)| at).collect()
}

/// A row for each example: its squared distance from each landmark. The landmarks are of these `blocks`, and those of
/// its own lie infinitely far away.
fn distances(landmarks: Landmarks<'_>, blocks: &[usize], examples: &[Example]) -> Vec<f32> {
    let mut distances = vec![0.0; examples.len() * blocks.len()];
    distances.par_chunks_mut(blocks.len()).zip(examples).with_min_len(32).for_each(|(row, example)| {
        landmarks.each_distance(&example.bytes, |at, distance| {
            row[at] = if blocks[at] == example.block { f32::INFINITY } else { distance };
        });
    });
    distances
}

/// From each landmark's row of `distances`: the mean to its neighbours, brought halfway to the median of all.
fn spacings<'a>(distances: impl Iterator<Item = &'a [f32]>, features: usize) -> Vec<f32> {
    let of_landmark = |distances: &[f32]| {
        let mut nearest = [f32::INFINITY; NEIGHBOURS];
        for &distance in distances {
            if distance < nearest[NEIGHBOURS - 1] {
                nearest[NEIGHBOURS - 1] = distance;
                nearest.sort_unstable_by(f32::total_cmp);
            }
        }
        // With no neighbour, it is a deviation in each feature.
        match nearest[0].is_finite() {
            true => mean(nearest.into_iter().filter(|distance| distance.is_finite()).map(f64::from)),
            false => 256.0 * features as f64,
        }
    };
    let own = Vec::from_iter(distances.map(of_landmark));
    // Rounding alone moves each byte by up to 1.
    let (median, least) = (quantile(&own, 0.5), features as f64);
    own.iter().map(|own| (own * median).sqrt().max(least) as f32).collect()
}

fn deviation(values: &[f64]) -> f64 {
    let centre = mean(values.iter().copied());
    mean(values.iter().map(|value| (value - centre).powi(2))).sqrt().max(0.1)
}

/// Each class counts for at least a quarter of an equal share, or a rare one would be the oddest 1% itself.
fn quantiles(oddness: &[f64], examples: &[Example]) -> Vec<f64> {
    let sizes = class_sizes(examples);
    let weight = |example: &Example| (examples.len() as f64 / (4 * sizes.len() * sizes[example.class]) as f64).max(1.0);
    let mut weighted: Vec<(f64, f64)> = oddness.iter().copied().zip(examples.iter().map(weight)).collect();
    weighted.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (total, steps) = (weighted.iter().map(|pair| pair.1).sum::<f64>(), STEPS.min(examples.len() - 1).max(1));
    let (mut quantiles, mut passed) = (Vec::new(), 0.0);
    for &(oddness, weight) in &weighted {
        passed += weight;
        while quantiles.len() < steps && quantiles.len() as f64 * (total - 1.0) / steps as f64 + 1e-6 < passed {
            quantiles.push(oddness);
        }
    }
    quantiles.push(weighted[weighted.len() - 1].0);
    quantiles
}

/// The share, start and length of the exponential tail. It starts where the oddest block has nine tenths of its cases
/// behind it, and its length is the mean excess over the upper quartile, with a margin for how little that rests on.
fn tail(oddness: &[f64], examples: &[Example]) -> (f64, f64, f64) {
    let mut by_block: Vec<(usize, f64)> =
        examples.iter().map(|example| example.block).zip(oddness.iter().copied()).collect();
    by_block.sort_by_key(|(block, _)| *block);
    let high = |block: &[(usize, f64)]| quantile(&Vec::from_iter(block.iter().map(|case| case.1)), 0.9);
    let highs: Vec<f64> = by_block.chunk_by(|a, b| a.0 == b.0).map(high).collect();
    let (blocks, upper) = (highs.len() as f64, quantile(oddness, 0.75));
    let excess = mean(oddness.iter().filter(|&&odd| odd >= upper).map(|odd| odd - upper));
    let length = excess.max(0.4 * deviation(oddness)) * (1.0 + 2.0 / blocks.sqrt());
    (1.0 / (blocks + 1.0), highs.into_iter().fold(f64::MIN, f64::max), length)
}
