//! One extremely randomised tree (Geurts, Ernst and Wehenkel, *Extremely randomized trees*).
//!
//! A fork tries a random threshold on each of a few dozen inputs, and keeps the one that leaves the least squared
//! error. The inputs are stored in bundles, so that one pass over a fork's cases tries a whole bundle at once.

use std::ops::Range;

use pathlearn_runtime::committee::Node;
use pathlearn_runtime::instructions;
use rand::RngExt;

use super::split::{Search, Split};
use crate::Rng;
use crate::folds::Fold;

/// The inputs in a bundle.
pub(super) const LANES: usize = 16;
pub(super) type Lanes = [f32; LANES];
/// Values are not divided further in a leaf of so many cases.
const LEAF_OF_VALUES: usize = 3;

/// The training cases of a forest.
pub(super) struct Table {
    /// As (bundle, case).
    pub(super) bundles: Vec<Lanes>,
    /// The input in each lane of each bundle.
    pub(super) inputs: Vec<[u16; LANES]>,
    pub(super) cases: Vec<Example>,
    pub(super) classifies: bool,
    /// The bundles that a fork tries.
    pub(super) tries: usize,
    /// Fewer cases than this make a leaf.
    pub(super) fewest_divided: usize,
    /// Uniform draws from 0 to 1. A fork takes its thresholds from a random place in them.
    pub(super) draws: Vec<f32>,
}

/// One case's goal: so much `value` for one output. For a class, that is 1.
#[derive(Clone, Copy)]
pub(super) struct Example {
    pub(super) output: u16,
    pub(super) value: f32,
    pub(super) weight: f32,
}

/// A tree, and the leaf that each held-out case came to.
pub(super) struct Grown {
    pub(super) nodes: Vec<Node>,
    pub(super) held_out: Vec<(u32, Node)>,
}

impl Table {
    /// Grows a tree on a fold's training cases, and lets it answer for the others. Those then join their leaves, which
    /// grow on, so the finished tree has learnt from all. Both lists must be in order of output.
    pub(super) fn grow(&self, fold: &Fold, rng: &mut Rng) -> Grown {
        let narrow = |cases: &[usize]| Vec::from_iter(cases.iter().map(|&case| case as u32));
        let (mut train, mut test, mut spare) = (narrow(&fold.train), narrow(&fold.test), vec![0; self.cases.len()]);
        let mut grown = Grown { nodes: vec![Node::default()], held_out: Vec::with_capacity(test.len()) };
        let mut waiting: Vec<(usize, Range<usize>, Range<usize>)> = vec![(0, 0..train.len(), 0..test.len())];
        while let Some((node, trained, tested)) = waiting.pop() {
            if trained.len() >= self.fewest_divided
                && let Some(split) = self.best_split(&train[trained.clone()], rng)
            {
                let middle = trained.start + self.divide(split, &mut train[trained.clone()], &mut spare);
                let middle_tested = tested.start + self.divide(split, &mut test[tested.clone()], &mut spare);
                let (child, index) = (grown.nodes.len(), self.inputs[split.bundle][split.lane]);
                grown.nodes[node] = Node { value: split.threshold, index, child: child as u16 };
                grown.nodes.extend([Node::default(); 2]);
                waiting.push((child + 1, middle..trained.end, middle_tested..tested.end));
                waiting.push((child, trained.start..middle, tested.start..middle_tested));
                continue;
            }
            grown.nodes[node] = self.leaf(&train[trained.clone()], rng);
            if !tested.is_empty() {
                grown.held_out.extend(test[tested.clone()].iter().map(|&case| (case, grown.nodes[node])));
                let start = train.len();
                train.extend_from_within(trained);
                train.extend(&test[tested]);
                train[start..].sort_by_key(|&case| self.cases[case as usize].output);
                waiting.push((node, start..train.len(), 0..0));
            }
        }
        grown
    }

    /// The mean value, or the class of a case that is drawn by weight.
    fn leaf(&self, cases: &[u32], rng: &mut Rng) -> Node {
        let (weight, mean) = self.weight_and_mean(cases);
        let (mut left, mut index) = (weight * rng.random::<f32>(), 0);
        for example in cases.iter().map(|&case| self.cases[case as usize]) {
            (left, index) = (left - example.weight, example.output);
            if left < 0.0 {
                break;
            }
        }
        Node { value: if self.classifies { 1.0 } else { mean }, index, child: 0 }
    }

    fn weight_and_mean(&self, cases: &[u32]) -> (f32, f32) {
        let (mut weight, mut sum) = (0.0, 0.0);
        for example in cases.iter().map(|&case| self.cases[case as usize]) {
            weight += example.weight;
            sum += example.weight * example.value;
        }
        (weight, if weight > 0.0 { sum / weight } else { 0.0 })
    }

    #[inline(always)]
    pub(super) fn bundle(&self, bundle: usize) -> &[Lanes] {
        &self.bundles[bundle * self.cases.len()..][..self.cases.len()]
    }

    /// Moves the cases that are at most the threshold to the front, keeps the order on each side, and counts them.
    fn divide(&self, split: Split, cases: &mut [u32], spare: &mut [u32]) -> usize {
        let (bundle, mut below, mut above) = (self.bundle(split.bundle), 0, 0);
        for at in 0..cases.len() {
            // Each case is written to both sides, and only one of them moves on: a branch would be a coin toss.
            let (case, is_above) = (cases[at], bundle[cases[at] as usize][split.lane] > split.threshold);
            (cases[below], spare[above]) = (case, case);
            below += usize::from(!is_above);
            above += usize::from(is_above);
        }
        cases[below..].copy_from_slice(&spare[..above]);
        below
    }

    fn best_split(&self, cases: &[u32], rng: &mut Rng) -> Option<Split> {
        let example = |&case: &u32| self.cases[case as usize];
        let (first, last) = (example(cases.first()?), example(cases.last()?));
        let is_finished = match self.classifies {
            true => first.output == last.output,
            false => cases.len() <= LEAF_OF_VALUES || cases.iter().all(|case| example(case).value == first.value),
        };
        if is_finished {
            return None;
        }
        let centre = if self.classifies { 0.0 } else { self.weight_and_mean(cases).1 };
        instructions().dispatch(Search { table: self, cases, centre, rng })
    }
}
