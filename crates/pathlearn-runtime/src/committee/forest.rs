//! Forests of decision trees on the statistics of intervals.

use bytemuck_derive::{Pod, Zeroable};

use super::intervals::Intervals;
use super::shared::are_moderate;
use crate::case::Case;
use crate::flaw::Flaw;
#[allow(unused_imports)]
use crate::float::Float;
use crate::lift::Lift;

/// The trees that are walked in step, so that the processor need not wait for one node before it loads another.
const ABREAST: usize = 8;

/// A fork or a leaf. A tree's first node is its root.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Node {
    /// A fork's threshold, or the amount of a leaf's vote.
    pub value: f32,
    /// The input that a fork reads, or the output of its forest that a leaf votes for.
    pub index: u16,
    /// Where in its tree a fork leads if the input is at most the threshold. If not, it leads to the node after that
    /// one. A leaf has 0.
    pub child: u16,
}

/// Some trees that vote on the same consecutive outputs: a value, or the classes of one label.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Forest {
    /// The first of those outputs.
    pub first_output: u32,
    /// Their number.
    pub outputs: u32,
    /// The number of trees.
    pub trees: u32,
    /// The factor on its scores.
    pub weight: f32,
}

/// All the trees of a committee.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Forests<'a> {
    /// What they read.
    pub intervals: Intervals<'a>,
    /// How they are divided.
    pub forests: &'a [Forest],
    /// Where each tree starts among the nodes, for each forest in turn.
    pub roots: &'a [u32],
    /// The nodes of each tree in turn.
    pub nodes: &'a [Node],
}

/// A class's score from its `share` of the votes: the log odds, softened so that they stay within about ±½.
pub fn vote_score(share: f64) -> f64 {
    const SOFTNESS: f64 = 0.05;
    ((share + SOFTNESS) / (1.0 - share + SOFTNESS)).ln() / 6.0
}

impl Forests<'_> {
    pub(super) fn check(&self, lift: &Lift<'_>, outputs: usize) -> Result<(), Flaw> {
        self.intervals.check(lift)?;
        let (width, mut tree) = (self.intervals.width(lift), 0);
        for forest in self.forests {
            let exists = u64::from(forest.first_output) + u64::from(forest.outputs) <= outputs as u64;
            Flaw::unless(exists && forest.trees > 0, "a forest has no trees, or is for outputs that do not exist")?;
            Flaw::unless(are_moderate(&[forest.weight]), "a forest's weight is too large")?;
            for _ in 0..forest.trees {
                let nodes = self.tree(tree).ok_or(Flaw("a tree's nodes are missing"))?;
                let is_sound = |(at, node): (usize, &Node)| match usize::from(node.child) {
                    0 if forest.outputs > 1 => u32::from(node.index) < forest.outputs && node.value == 1.0,
                    0 => u32::from(node.index) < forest.outputs && node.value.abs() <= 1e15,
                    // Every walk ends, because it only goes forward.
                    child => usize::from(node.index) < width && child > at && child + 1 < nodes.len(),
                };
                Flaw::unless(nodes.iter().enumerate().all(is_sound), "a node of a tree leads nowhere")?;
                tree += 1;
            }
        }
        Flaw::unless(tree == self.roots.len(), "some trees belong to no forest")
    }

    pub(super) fn room(&self, lift: &Lift<'_>, outputs: usize) -> usize {
        self.intervals.width(lift) + self.intervals.room(lift).max(outputs)
    }

    pub(super) fn add(&self, lift: &Lift<'_>, case: Case<'_>, scratch: &mut [f32], scores: &mut [f64]) {
        let (inputs, scratch) = scratch.split_at_mut(self.intervals.width(lift));
        self.intervals.write(lift, case, scratch, inputs);
        let mut roots = self.roots;
        for forest in self.forests {
            let votes = &mut scratch[..forest.outputs as usize];
            votes.fill(0.0);
            for roots in roots.split_off(..forest.trees as usize).unwrap_or_default().chunks(ABREAST) {
                for leaf in &self.leaves(roots, inputs)[..roots.len()] {
                    votes[usize::from(leaf.index)] += leaf.value;
                }
            }
            for (score, &votes) in scores[forest.first_output as usize..].iter_mut().zip(&*votes) {
                let mean = f64::from(votes) / f64::from(forest.trees);
                *score += f64::from(forest.weight) * if forest.outputs > 1 { vote_score(mean.min(1.0)) } else { mean };
            }
        }
    }

    fn tree(&self, tree: usize) -> Option<&[Node]> {
        let end = self.roots.get(tree + 1).map_or(self.nodes.len(), |&next| next as usize);
        self.nodes.get(*self.roots.get(tree)? as usize..end).filter(|nodes| !nodes.is_empty())
    }

    /// The leaf that each of a few trees leads to.
    fn leaves(&self, roots: &[u32], inputs: &[f32]) -> [Node; ABREAST] {
        let roots: [usize; ABREAST] = core::array::from_fn(|tree| *roots.get(tree).unwrap_or(&roots[0]) as usize);
        let mut places = roots;
        loop {
            let mut has_moved = false;
            for (place, root) in places.iter_mut().zip(roots) {
                let node = self.nodes[*place];
                // A leaf is treated as a fork too, and the result dropped, which is quicker than to branch.
                let is_above = inputs[usize::from(node.index).min(inputs.len() - 1)] > node.value;
                let next = root + usize::from(node.child) + usize::from(is_above);
                *place = core::hint::select_unpredictable(node.child == 0, *place, next);
                has_moved |= node.child != 0;
            }
            if !has_moved {
                return places.map(|place| self.nodes[place]);
            }
        }
    }
}
