//! The held-out scores of the members so far, and the share that another one deserves.

use std::collections::HashSet;

use faer::{Mat, MatRef, Scale};

use crate::calibration::CONVINCING;
use crate::shares::Shares;
use crate::{Goal, Supervision, softmax};

/// A regressor whose saving is this many squared standard errors gets half its best share.
const DOUBT: f64 = 0.4;
/// A smaller share is not worth its time.
const LEAST_SHARE: f64 = 0.02;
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
            let none = Mat::zeros(panel.scores.nrows(), panel.scores.ncols());
            ([panel.slope, _], panel.loss) = panel.best_slopes(none.as_ref());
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

    /// Whether a member could save as much as `cost`. It cannot where every case is right already, and surely so.
    pub fn has_room(&self, cost: f64) -> bool {
        let least_loss = self.weights.iter().sum::<f64>().ln();
        !self.supervision.goal.classifies() || self.loss > least_loss + cost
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

    /// Gives a member its `share`, and scales the others down to the rest.
    pub fn join(&mut self, member: MatRef<'_, f64>, share: f64) {
        self.scores = Scale(1.0 - share) * &self.scores + Scale(share) * member.subrows(0, self.scores.nrows());
        if self.supervision.goal.classifies() {
            let none = Mat::zeros(self.scores.nrows(), self.scores.ncols());
            ([self.slope, _], self.loss) = self.best_slopes(none.as_ref());
        }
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
        let steps: Vec<f64> = (0..self.scores.nrows()).map(|case| member[(case, 0)] - self.scores[(case, 0)]).collect();
        let (mut along, mut length) = (0.0, 0.0);
        for ((residual, step), weight) in self.residuals().zip(&steps).zip(&self.weights) {
            along += weight * residual * step;
            length += weight * step * step;
        }
        let best = if along > 0.0 { (along / length).min(1.0) } else { 0.0 };
        best * self.trust(&Vec::from_iter(steps.iter().map(|step| best * step)), DOUBT)
    }

    fn share_of_classifier(&self, member: MatRef<'_, f64>, cost: f64) -> f64 {
        let ([own, other], loss) = self.best_slopes(member);
        // Where nothing can be learnt, the luckiest member would otherwise flatter the held-out figures.
        let guessing = self.weights.iter().sum::<f64>() * (self.scores.ncols() as f64).ln();
        if self.loss - loss <= cost || guessing - loss < CONVINCING {
            return 0.0;
        }
        let trust = 1.0 - cost / (self.loss - loss);
        trust * other / (trust * (own + other) + (1.0 - trust) * self.slope).max(1e-300)
    }

    /// The factors on the scores and on a `member`'s with the least log loss, by Newton's method, and that loss.
    /// Neither is negative.
    fn best_slopes(&self, member: MatRef<'_, f64>) -> ([f64; 2], f64) {
        let mut slopes = [self.slope, 0.0];
        let mut here = self.expand(member, slopes);
        for _ in 0..30 {
            let mut next = here.newton_step(slopes);
            let promised = -(0..2).map(|at| here.gradient[at] * (next[at] - slopes[at])).sum::<f64>();
            if promised < 0.01 + 1e-4 * here.loss {
                break;
            }
            let mut there = self.expand(member, next);
            for _ in 0..20 {
                if there.loss <= here.loss {
                    break;
                }
                next = [0, 1].map(|at| (next[at] + slopes[at]) / 2.0);
                there = self.expand(member, next);
            }
            (slopes, here) = (next, there);
        }
        (slopes, here.loss)
    }

    /// As in a calibration, one case's worth of label mass is spread over all classes, which keeps the slopes finite.
    fn expand(&self, member: MatRef<'_, f64>, slopes: [f64; 2]) -> Expansion {
        let (classes, smoothing) = (self.scores.ncols(), 1.0 / (self.weights.iter().sum::<f64>() + 1.0));
        let (mut sum, mut probabilities) = (Expansion::default(), vec![0.0; classes]);
        for (case, &weight) in self.weights.iter().enumerate().filter(|(_, weight)| **weight > 0.0) {
            let pairs = || self.scores.row(case).iter().zip(member.row(case).iter()).map(|(&own, &other)| [own, other]);
            for (logit, [own, other]) in probabilities.iter_mut().zip(pairs()) {
                *logit = slopes[0] * own + slopes[1] * other;
            }
            sum.loss += weight * softmax(&mut probabilities);
            let (mut wanted, mut means, mut squares) = ([0.0; 2], [0.0; 2], [0.0; 3]);
            for (class, ([own, other], probability)) in pairs().zip(&probabilities).enumerate() {
                let target = smoothing / classes as f64 + (1.0 - smoothing) * self.supervision.goal.value(case, class);
                wanted = [wanted[0] + target * own, wanted[1] + target * other];
                means = [means[0] + probability * own, means[1] + probability * other];
                squares[0] += probability * own * own;
                squares[1] += probability * other * other;
                squares[2] += probability * own * other;
            }
            for at in 0..2 {
                sum.loss -= weight * slopes[at] * wanted[at];
                sum.gradient[at] += weight * (means[at] - wanted[at]);
                sum.curvature[at] += weight * (squares[at] - means[at] * means[at]);
            }
            sum.coupling += weight * (squares[2] - means[0] * means[1]);
        }
        sum
    }
}

/// The log loss to second order in two slopes.
#[derive(Default)]
struct Expansion {
    loss: f64,
    gradient: [f64; 2],
    /// The diagonal of the Hessian, and its other entry.
    curvature: [f64; 2],
    coupling: f64,
}

impl Expansion {
    /// Where this expansion about `slopes` is least, among slopes that are not negative.
    fn newton_step(&self, slopes: [f64; 2]) -> [f64; 2] {
        // The floor gives a member with constant scores, or with the same as the others, a slope too.
        let [a, b] = self.curvature.map(|curvature| curvature.max(0.0) * (1.0 + 1e-6) + 1e-9);
        let c = self.coupling;
        let sides =
            [a * slopes[0] + c * slopes[1] - self.gradient[0], c * slopes[0] + b * slopes[1] - self.gradient[1]];
        let both = [b * sides[0] - c * sides[1], a * sides[1] - c * sides[0]].map(|side| side / (a * b - c * c));
        let (first, second) = ((sides[0] / a).max(0.0), (sides[1] / b).max(0.0));
        if both[0] >= 0.0 && both[1] >= 0.0 {
            both
        } else if first * sides[0] >= second * sides[1] {
            [first, 0.0]
        } else {
            [0.0, second]
        }
    }
}
