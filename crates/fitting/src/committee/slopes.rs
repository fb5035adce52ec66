//! The best way to add two classifiers' scores.

use faer::MatRef;

use crate::{Goal, softmax};

/// Two sets of scores for the same weighted cases.
pub(super) struct Pair<'a> {
    pub(super) scores: MatRef<'a, f64>,
    pub(super) member: MatRef<'a, f64>,
    pub(super) goal: &'a Goal,
    pub(super) weights: &'a [f64],
}

impl Pair<'_> {
    /// The factors on the scores and on the member's with the least log loss, by Newton's method, and that loss.
    /// Neither is negative. The search starts with the first at `start`.
    pub(super) fn best_slopes(&self, start: f64) -> ([f64; 2], f64) {
        let mut slopes = [start, 0.0];
        let mut here = self.expand(slopes);
        for _ in 0..30 {
            let mut next = here.newton_step(slopes);
            let promised = -(0..2).map(|at| here.gradient[at] * (next[at] - slopes[at])).sum::<f64>();
            if promised < 0.01 + 1e-4 * here.loss {
                break;
            }
            let mut there = self.expand(next);
            for _ in 0..20 {
                if there.loss <= here.loss {
                    break;
                }
                next = [0, 1].map(|at| (next[at] + slopes[at]) / 2.0);
                there = self.expand(next);
            }
            (slopes, here) = (next, there);
        }
        (slopes, here.loss)
    }

    /// As in a calibration, one case's worth of label mass is spread over all classes, which keeps the slopes finite.
    fn expand(&self, slopes: [f64; 2]) -> Expansion {
        let (classes, smoothing) = (self.scores.ncols(), 1.0 / (self.weights.iter().sum::<f64>() + 1.0));
        let (mut sum, mut probabilities) = (Expansion::default(), vec![0.0; classes]);
        for (case, &weight) in self.weights.iter().enumerate().filter(|(_, weight)| **weight > 0.0) {
            let pairs =
                || self.scores.row(case).iter().zip(self.member.row(case).iter()).map(|(&own, &other)| [own, other]);
            for (logit, [own, other]) in probabilities.iter_mut().zip(pairs()) {
                *logit = slopes[0] * own + slopes[1] * other;
            }
            sum.loss += weight * softmax(&mut probabilities);
            let (mut wanted, mut means, mut squares) = ([0.0; 2], [0.0; 2], [0.0; 3]);
            for (class, ([own, other], probability)) in pairs().zip(&probabilities).enumerate() {
                let target = smoothing / classes as f64 + (1.0 - smoothing) * self.goal.value(case, class);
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
