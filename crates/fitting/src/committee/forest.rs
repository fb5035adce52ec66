//! A forest that grows in rounds, and knows after each how it does on held-out cases.

use faer::Mat;
use pathlearn_runtime::committee::{Node, vote_score};
use rand::RngExt;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::tree::{Example, LANES, Table};
use crate::{Goal, Seed, Supervision};

/// The most cases of a forest. A tree has fewer than two nodes for each, and numbers them in 16 bits.
pub const MAX_CASES: usize = 1 << 15;
/// A round divides the blocks into so many folds.
const FOLDS: usize = 4;
/// The most bundles of inputs that a fork tries.
const MOST_TRIES: usize = 4;
/// An input whose values all lie closer than this differs by rounding alone.
const LEAST_RANGE: f32 = 1e-4;

/// Extremely randomised trees for one aim.
pub struct Grower<'a> {
    supervision: &'a Supervision,
    table: Table,
    seed: Seed,
    trees: Vec<Vec<Node>>,
    /// The sums of the held-out votes for each case, and the number of trees that gave them.
    votes: Mat<f64>,
    voters: usize,
}

impl<'a> Grower<'a> {
    /// No trees yet. They will read the given `inputs` of each case's row. There is no forest if none of those varies.
    pub fn new(rows: &[&[f32]], inputs: &[u16], supervision: &'a Supervision, seed: Seed) -> Option<Self> {
        let (mut least, mut greatest) = (rows.first()?.to_vec(), rows[0].to_vec());
        for row in rows {
            least.iter_mut().zip(*row).for_each(|(least, &value)| *least = if value < *least { value } else { *least });
            greatest.iter_mut().zip(*row).for_each(|(most, &value)| *most = if value > *most { value } else { *most });
        }
        let (mut varying, mut rng) = (inputs.to_vec(), seed.rng());
        varying.retain(|&input| greatest[usize::from(input)] - least[usize::from(input)] > LEAST_RANGE);
        if varying.is_empty() {
            return None;
        }
        varying.shuffle(&mut rng);
        let filled: Vec<u16> = varying.iter().copied().cycle().take(varying.len().next_multiple_of(LANES)).collect();
        let inputs = filled.as_chunks().0.to_vec();
        let mut bundles = vec![[0.0; LANES]; inputs.len() * rows.len()];
        for (case, row) in rows.iter().enumerate() {
            for (bundle, inputs) in inputs.iter().enumerate() {
                bundles[bundle * rows.len() + case] = inputs.map(|input| row[usize::from(input)]);
            }
        }

        let (goal, outputs) = (&supervision.goal, supervision.goal.strata());
        let example = |(case, &output): (usize, &usize)| Example {
            output: output as u16,
            value: goal.value(case, output) as f32,
            weight: supervision.weights[case].max(1e-6) as f32,
        };
        let table = Table {
            cases: outputs.iter().enumerate().map(example).collect(),
            classifies: matches!(goal, Goal::Classes { .. }),
            tries: inputs.len().div_ceil(4).clamp(1, MOST_TRIES),
            fewest_divided: 0,
            draws: (0..1024).map(|_| rng.random()).collect(),
            bundles,
            inputs,
        };
        let votes = Mat::zeros(rows.len(), goal.outputs());
        Some(Self { supervision, table, seed, trees: Vec::new(), votes, voters: 0 })
    }

    /// The trees that [`Self::grow`] adds, if it is asked for so many for each fold.
    pub fn trees_in_round(trees: usize) -> usize {
        trees * FOLDS
    }

    /// Makes further trees stop early, so that they have a little under so many `nodes` on average.
    pub fn aim_at_nodes(&mut self, nodes: usize) {
        // Random thresholds leave a leaf with about a third of the fewest cases that are divided.
        self.table.fewest_divided = 7 * self.table.cases.len() / nodes;
    }

    /// Divides the blocks into folds anew, and adds so many `trees` for each fold.
    pub fn grow(&mut self, trees: usize) {
        let (seed, strata) = (self.seed.child(self.trees.len() as u64), self.supervision.goal.strata());
        let mut folds = self.supervision.blocks.folds(&strata, FOLDS, seed);
        for fold in &mut folds {
            fold.train.sort_by_key(|&case| strata[case]);
        }
        let grow = |tree: usize| {
            crate::interrupt::check();
            self.table.grow(&folds[tree % folds.len()], &mut seed.child(tree as u64).rng())
        };
        for grown in (0..trees * folds.len()).into_par_iter().map(grow).collect::<Vec<_>>() {
            for (case, leaf) in grown.held_out {
                self.votes[(case as usize, usize::from(leaf.index))] += f64::from(leaf.value);
            }
            self.trees.push(grown.nodes);
        }
        self.voters += trees;
    }

    /// Each case's scores from the trees that held its block out.
    pub fn held_out(&self) -> Mat<f64> {
        let of_votes = Vec::from_iter((0..=self.voters).map(|votes| vote_score(votes as f64 / self.voters as f64)));
        Mat::from_fn(self.votes.nrows(), self.votes.ncols(), |case, output| match self.table.classifies {
            true => of_votes[self.votes[(case, output)] as usize],
            false => self.votes[(case, output)] / self.voters as f64,
        })
    }

    /// The nodes of each tree.
    pub fn into_trees(self) -> Vec<Vec<Node>> {
        self.trees
    }
}
