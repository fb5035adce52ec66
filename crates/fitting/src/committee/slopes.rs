//! The best way to add two classifiers' scores.

use faer::MatRef;

use crate::Goal;
use crate::exponential::softmax_by_class;
use crate::linalg::{dot, vectorised};

/// Two sets of scores for the same weighted cases.
pub(super) struct Pair<'a> {
    /// Each is stored class after class.
    scores: [Vec<f64>; 2],
    weights: &'a [f64],
    /// The weighted sum of each over the labels.
    wanted: [f64; 2],
}

impl<'a> Pair<'a> {
    /// As in a calibration, one case's worth of label mass is spread over all classes, which keeps the slopes finite.
    pub(super) fn new(scores: [MatRef<'_, f64>; 2], goal: &Goal, weights: &'a [f64]) -> Self {
        let (labels, smoothing) = (goal.strata(), 1.0 / (weights.iter().sum::<f64>() + 1.0));
        let by_class = scores.map(|scores| {
            let mut by_class = Vec::with_capacity(weights.len() * scores.ncols());
            scores.col_iter().for_each(|of_class| by_class.extend(of_class.iter()));
            by_class
        });
        let wanted = by_class.each_ref().map(|scores| {
            let of_labels = weights.iter().zip(&labels).enumerate();
            let of_labels = of_labels.map(|(case, (weight, label))| weight * scores[label * weights.len() + case]);
            let of_all = scores.chunks(weights.len()).map(|of_class| dot(of_class, weights)).sum::<f64>();
            (1.0 - smoothing) * of_labels.sum::<f64>() + smoothing * of_all / goal.outputs() as f64
        });
        Self { scores: by_class, weights, wanted }
    }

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

    fn expand(&self, slopes: [f64; 2]) -> Expansion {
        let (Self { scores: [own, other], weights, wanted }, cases) = (self, self.weights.len());
        vectorised(
            #[inline(always)]
            || {
                let mut probabilities = own.clone();
                probabilities
                    .iter_mut()
                    .zip(other)
                    .for_each(|(own, other)| *own = slopes[0] * *own + slopes[1] * other);
                let loss = dot(weights, &softmax_by_class(&mut probabilities, cases)) - dot(&slopes, wanted);
                // For each case, the means of both scores and of their products under its probabilities.
                let [mut a, mut b, mut aa, mut bb, mut ab] = [(); 5].map(|()| vec![0.0; cases]);
                for (probabilities, (own, other)) in
                    probabilities.chunks(cases).zip(own.chunks(cases).zip(other.chunks(cases)))
                {
                    for case in 0..cases {
                        let (probability, own, other) = (probabilities[case], own[case], other[case]);
                        a[case] += probability * own;
                        b[case] += probability * other;
                        aa[case] += probability * own * own;
                        bb[case] += probability * other * other;
                        ab[case] += probability * own * other;
                    }
                }
                for case in 0..cases {
                    aa[case] -= a[case] * a[case];
                    bb[case] -= b[case] * b[case];
                    ab[case] -= a[case] * b[case];
                }
                Expansion {
                    loss,
                    gradient: [dot(weights, &a) - wanted[0], dot(weights, &b) - wanted[1]],
                    curvature: [dot(weights, &aa), dot(weights, &bb)],
                    coupling: dot(weights, &ab),
                }
            },
        )
    }
}

/// The log loss to second order in two slopes.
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
