//! The held-out scores of the members so far, and the share that another one deserves.

use std::collections::HashSet;

use faer::{Mat, MatRef, Scale};

use super::slopes::Pair;
use crate::calibration::CONVINCING;
use crate::shares::Shares;
use crate::{Goal, Supervision};

/// A regressor whose saving is this many squared standard errors gets half its best share.
const DOUBT: f64 = 0.7;
/// A smaller share is not worth its time.
const LEAST_SHARE: f64 = 0.02;
/// No member is tried if less is left of the log loss than this share of what guessing has.
const LEAST_ROOM: f64 = 0.04;
const LEAST_BLOCKS: usize = 4;

/// The scores of a committee on the first so many cases of its supervision.
#[derive(Clone, Debug)]
pub struct Panel<'a> {
    supervision: &'a Supervision,
    scores: Mat<f64>,
    /// Each row's weight. They add up to the number of independent cases that the rows are worth.
    weights: Vec<f64>,
    /// For classes, the best factor on the scores, and the summed log loss under it.
    slope: f64,
    loss: f64,
}

impl<'a> Panel<'a> {
    /// Starts from the readout's held-out `scores`.
    pub fn new(supervision: &'a Supervision, scores: Mat<f64>) -> Self {
        let weights = &supervision.validation_weights[..scores.nrows()];
        let worth = match &supervision.goal {
            _ if weights.iter().all(|&weight| weight == 0.0) => 0.0,
            Goal::Classes { labels, classes } => {
                let covered = weights.len() as f64 / labels.len() as f64;
                Shares::new(labels, *classes, supervision).worth(covered, supervision.blocks.count()).0
            }
            _ => weights.len() as f64,
        };
        let total: f64 = weights.iter().sum::<f64>().max(1e-300);
        let weights = weights.iter().map(|weight| weight / total * worth).collect();
        let mut panel = Self { supervision, scores, weights, slope: 0.0, loss: 0.0 };
        if supervision.goal.classifies() {
            panel.calibrate();
        }
        panel
    }

    /// A row for each held-out case.
    pub fn scores(&self) -> MatRef<'_, f64> {
        self.scores.as_ref()
    }

    /// Whether enough blocks were held out to tell a member's worth from luck.
    pub fn can_judge(&self) -> bool {
        let tested = self.supervision.blocks.of_cases().iter().zip(&self.weights).filter(|(_, weight)| **weight > 0.0);
        HashSet::<&usize>::from_iter(tested.map(|(block, _)| block)).len() >= LEAST_BLOCKS
    }

    /// Whether a classifier's scores tell more of the labels than luck would.
    pub fn has_learnt(&self) -> bool {
        self.beats_guessing(self.loss)
    }

    fn beats_guessing(&self, loss: f64) -> bool {
        self.weights.iter().sum::<f64>() * (self.scores.ncols() as f64).ln() - loss >= CONVINCING
    }

    /// Whether a member could save as much as `cost`. It cannot where nearly every case is right already, and surely so.
    pub fn has_room(&self, cost: f64) -> bool {
        let Goal::Classes { labels, classes } = &self.supervision.goal else { return true };
        let (cases, mut of_class) = (self.weights.iter().sum::<f64>(), vec![0.0; *classes]);
        labels.iter().zip(&self.weights).for_each(|(&label, weight)| of_class[label] += weight);
        let of_guessing: f64 = of_class.iter().filter(|&&own| own > 0.0).map(|own| own * (cases / own).ln()).sum();
        // The smoothing of the labels alone costs the log of their number.
        self.loss - cases.ln() > cost.max(LEAST_ROOM * of_guessing)
    }

    /// The share, from 0 to 1, that a member with these held-out scores deserves. It is the best one, less what luck
    /// could explain. For classes, that is a saving of `cost` in the summed log loss.
    pub fn share(&self, member: MatRef<'_, f64>, cost: f64) -> f64 {
        let member = member.subrows(0, self.scores.nrows());
        let share = match self.supervision.goal.classifies() {
            true => self.share_of_classifier(member, cost),
            false => self.share_of_regressor(member),
        };
        if share >= LEAST_SHARE { share } else { 0.0 }
    }

    /// How much a member with this `share` would raise the log likelihood of a case. A regressor's errors count as normal.
    pub fn saving(&self, member: MatRef<'_, f64>, share: f64) -> f64 {
        let mut joined = self.clone();
        joined.join(member, share);
        if self.supervision.goal.classifies() {
            return (self.loss - joined.loss) / self.weights.iter().sum::<f64>();
        }
        let squares =
            |panel: &Self| panel.residuals().zip(&self.weights).map(|(miss, weight)| weight * miss * miss).sum::<f64>();
        (squares(self) / squares(&joined)).ln() / 2.0
    }

    /// Gives a member its `share`, and scales the others down to the rest.
    pub fn join(&mut self, member: MatRef<'_, f64>, share: f64) {
        let member = member.subrows(0, self.scores.nrows());
        if self.supervision.goal.classifies() {
            self.scores = Scale(1.0 - share) * &self.scores + Scale(share) * member;
            self.calibrate();
            return;
        }
        // A block had a say in the share, which would flatter its errors. So it gets what the other blocks speak for.
        let (steps, by_block) = self.steps_towards(member);
        let all: Pull = by_block.iter().copied().sum();
        for (case, (step, &block)) in steps.iter().zip(self.supervision.blocks.of_cases()).enumerate() {
            let others = Pull { along: all.along - by_block[block].along, length: all.length - by_block[block].length };
            self.scores[(case, 0)] += step * share * others.best_share() / all.best_share().max(1e-300);
        }
    }

    /// The part of a regressor's variance that a `member` explains on its own.
    pub fn explained_by(&self, member: MatRef<'_, f64>) -> f64 {
        let cases = || {
            self.weights.iter().enumerate().map(|(case, &weight)| (case, weight, self.supervision.goal.value(case, 0)))
        };
        let mean = cases().map(|(_, weight, value)| weight * value).sum::<f64>() / self.weights.iter().sum::<f64>();
        let variance: f64 = cases().map(|(_, weight, value)| weight * (value - mean).powi(2)).sum();
        let error: f64 = cases().map(|(case, weight, value)| weight * (value - member[(case, 0)]).powi(2)).sum();
        1.0 - error / variance.max(1e-300)
    }

    /// How far to believe that adding `changes` to a regressor's scores lowers its error, from 0 to 1. Each block's
    /// saving is one draw, so a saving that rests on one or two cases counts for little.
    pub(super) fn trust(&self, changes: &[f64], doubt: f64) -> f64 {
        let blocks = &self.supervision.blocks;
        let mut savings = vec![0.0; blocks.count()];
        for (case, (residual, change)) in self.residuals().zip(changes).enumerate() {
            savings[blocks.of_cases()[case]] += self.weights[case] * (residual.powi(2) - (residual - change).powi(2));
        }
        let total: f64 = savings.iter().sum();
        let variance: f64 = savings.iter().map(|saving| (saving - total / savings.len() as f64).powi(2)).sum();
        if total > 0.0 { total.powi(2) / (total.powi(2) + doubt * variance) } else { 0.0 }
    }

    /// What a regressor's scores lack.
    pub(super) fn residuals(&self) -> impl Iterator<Item = f64> {
        self.scores.col(0).iter().enumerate().map(|(case, score)| self.supervision.goal.value(case, 0) - score)
    }

    pub(super) fn weights(&self) -> &[f64] {
        &self.weights
    }

    fn share_of_regressor(&self, member: MatRef<'_, f64>) -> f64 {
        let (steps, by_block) = self.steps_towards(member);
        let best = by_block.into_iter().sum::<Pull>().best_share();
        best * self.trust(&Vec::from_iter(steps.iter().map(|step| best * step)), DOUBT)
    }

    /// The step from each of a regressor's scores to a `member`'s, and each block's pull along those.
    fn steps_towards(&self, member: MatRef<'_, f64>) -> (Vec<f64>, Vec<Pull>) {
        let steps: Vec<f64> = (0..self.scores.nrows()).map(|case| member[(case, 0)] - self.scores[(case, 0)]).collect();
        let mut by_block = vec![Pull::default(); self.supervision.blocks.count()];
        for (case, (residual, step)) in self.residuals().zip(&steps).enumerate() {
            let pull = &mut by_block[self.supervision.blocks.of_cases()[case]];
            pull.along += self.weights[case] * residual * step;
            pull.length += self.weights[case] * step * step;
        }
        (steps, by_block)
    }

    fn calibrate(&mut self) {
        let none = Mat::zeros(self.scores.nrows(), self.scores.ncols());
        ([self.slope, _], self.loss) = self.best_slopes(none.as_ref());
    }

    fn share_of_classifier(&self, member: MatRef<'_, f64>, cost: f64) -> f64 {
        let ([own, other], loss) = self.best_slopes(member);
        // Where nothing can be learnt, the luckiest member would otherwise flatter the held-out figures.
        if self.loss - loss <= cost || !self.beats_guessing(loss) {
            return 0.0;
        }
        let trust = 1.0 - cost / (self.loss - loss);
        trust * other / (trust * (own + other) + (1.0 - trust) * self.slope).max(1e-300)
    }

    fn best_slopes(&self, member: MatRef<'_, f64>) -> ([f64; 2], f64) {
        Pair::new([self.scores.as_ref(), member], &self.supervision.goal, &self.weights).best_slopes(self.slope)
    }
}

/// Σ w · residual · step, and Σ w · step².
#[derive(Clone, Copy, Default)]
struct Pull {
    along: f64,
    length: f64,
}

impl Pull {
    /// The part of the steps that leaves the least squared error.
    fn best_share(self) -> f64 {
        if self.along > 0.0 { (self.along / self.length).clamp(0.0, 1.0) } else { 0.0 }
    }
}

impl std::iter::Sum for Pull {
    fn sum<I: Iterator<Item = Self>>(pulls: I) -> Self {
        pulls
            .fold(Self::default(), |sum, pull| Self { along: sum.along + pull.along, length: sum.length + pull.length })
    }
}
