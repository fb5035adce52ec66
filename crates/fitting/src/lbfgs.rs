//! Limited-memory BFGS with Armijo backtracking, in ℝⁿ or on a manifold inside it.

use std::collections::VecDeque;

use crate::linalg::{add_scaled, dot, norm, vectorised};

/// A smooth function to minimise. A closure `(point, gradient) -> value` is one on all of ℝⁿ.
pub trait Problem {
    /// Returns the value at `point`, and writes its gradient in the surrounding space.
    fn evaluate(&mut self, point: &[f64], gradient: &mut [f64]) -> f64;

    /// Projects `direction` on the tangent space at `point`.
    fn project(&mut self, _point: &[f64], _direction: &mut [f64]) {}

    /// Moves a point near the manifold onto it.
    fn retract(&mut self, _point: &mut [f64]) {}
}

impl<F: FnMut(&[f64], &mut [f64]) -> f64> Problem for F {
    fn evaluate(&mut self, point: &[f64], gradient: &mut [f64]) -> f64 {
        self(point, gradient)
    }
}

/// Why the search stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The value stopped falling, or the gradient vanished.
    Converged,
    /// No step along the search direction lowered the value.
    Stalled,
    /// The iterations ran out.
    IterationLimit,
}

/// Where and how a search ended.
#[derive(Clone, Debug)]
pub struct Minimum {
    /// The best point found.
    pub point: Vec<f64>,
    /// The value there.
    pub value: f64,
    /// How often the function was evaluated.
    pub evaluations: usize,
    /// Why the search stopped.
    pub ending: Ending,
}

/// The settings of a search.
#[derive(Clone, Copy, Debug)]
pub struct Lbfgs {
    /// How many (step, gradient change) pairs are kept. They are not transported between tangent spaces.
    pub memory: usize,
    /// The most iterations.
    pub iterations: usize,
    /// Stop when five iterations gain less than this times max(1, |value|).
    pub tolerance: f64,
    /// The longest step.
    pub max_step: f64,
}

impl Default for Lbfgs {
    fn default() -> Self {
        Self { memory: 8, iterations: 500, tolerance: 1e-4, max_step: 1.0 }
    }
}

struct Pair {
    step: Vec<f64>,
    change: Vec<f64>,
    curvature: f64,
}

impl Lbfgs {
    /// Descends from `point`, which must lie on the problem's manifold.
    pub fn minimise(&self, problem: &mut dyn Problem, mut point: Vec<f64>) -> Minimum {
        const WINDOW: usize = 5;
        let mut gradient = vec![0.0; point.len()];
        let mut value = problem.evaluate(&point, &mut gradient);
        problem.project(&point, &mut gradient);
        let (mut trial, mut trial_gradient) = (point.clone(), gradient.clone());
        let (mut pairs, mut history, mut evaluations) = (VecDeque::new(), vec![value], 1);
        let ending = loop {
            crate::interrupt::check();
            let gain = history.len().checked_sub(WINDOW + 1).map_or(f64::INFINITY, |at| history[at] - value);
            if gain < self.tolerance * value.abs().max(1.0) || norm(&gradient) <= 1e-15 {
                break Ending::Converged;
            }
            if history.len() > self.iterations {
                break Ending::IterationLimit;
            }
            let mut direction = vectorised(
                #[inline(always)]
                || descent(&pairs, &gradient),
            );
            problem.project(&point, &mut direction);
            let (slope, longest) = (dot(&gradient, &direction), (self.max_step / norm(&direction)).min(1.0));
            let accepted = (0..15).map(|shrinks| longest * 0.3f64.powi(shrinks)).find_map(|length| {
                trial.copy_from_slice(&point);
                add_scaled(&mut trial, length, &direction);
                problem.retract(&mut trial);
                evaluations += 1;
                let reached = problem.evaluate(&trial, &mut trial_gradient);
                (reached <= value + 1e-4 * length * slope.min(0.0)).then_some(reached)
            });
            let Some(reached) = accepted else { break Ending::Stalled };
            problem.project(&trial, &mut trial_gradient);
            let (step, change) = (difference(&trial, &point), difference(&trial_gradient, &gradient));
            let curvature = dot(&step, &change);
            if curvature > 1e-10 * norm(&step) * norm(&change) {
                pairs.push_back(Pair { step, change, curvature });
                pairs.drain(..pairs.len().saturating_sub(self.memory));
            } else {
                pairs.clear();
            }
            std::mem::swap(&mut point, &mut trial);
            std::mem::swap(&mut gradient, &mut trial_gradient);
            value = reached;
            history.push(value);
        };
        Minimum { point, value, evaluations, ending }
    }
}

/// −H g by the two-loop recursion. With no pairs it is a step of length 0.3 down the gradient.
#[inline(always)]
fn descent(pairs: &VecDeque<Pair>, gradient: &[f64]) -> Vec<f64> {
    let mut direction: Vec<f64> = gradient.iter().map(|g| -g).collect();
    let mut weights = Vec::with_capacity(pairs.len());
    for pair in pairs.iter().rev() {
        let weight = dot(&pair.step, &direction) / pair.curvature;
        add_scaled(&mut direction, -weight, &pair.change);
        weights.push(weight);
    }
    let scale =
        pairs.back().map_or_else(|| 0.3 / norm(gradient), |last| last.curvature / dot(&last.change, &last.change));
    direction.iter_mut().for_each(|entry| *entry *= scale);
    for (pair, weight) in pairs.iter().zip(weights.into_iter().rev()) {
        let correction = weight - dot(&pair.change, &direction) / pair.curvature;
        add_scaled(&mut direction, correction, &pair.step);
    }
    direction
}

fn difference(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a - b).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reaches_the_bottom_of_rosenbrocks_valley() {
        let mut valley = |p: &[f64], gradient: &mut [f64]| {
            let (bend, along) = (p[1] - p[0] * p[0], 1.0 - p[0]);
            gradient.copy_from_slice(&[-400.0 * bend * p[0] - 2.0 * along, 200.0 * bend]);
            100.0 * bend * bend + along * along
        };
        let found = Lbfgs { tolerance: 1e-14, ..Lbfgs::default() }.minimise(&mut valley, vec![-1.2, 1.0]);
        assert!(found.point.iter().all(|p| (p - 1.0).abs() < 1e-5), "{found:?}");
    }

    #[test]
    fn finds_the_least_eigenvalue_on_the_sphere() {
        struct Rayleigh;
        impl Problem for Rayleigh {
            fn evaluate(&mut self, p: &[f64], gradient: &mut [f64]) -> f64 {
                gradient.copy_from_slice(&[6.0 * p[0], 4.0 * p[1], 10.0 * p[2]]);
                dot(p, gradient) / 2.0
            }
            fn project(&mut self, p: &[f64], direction: &mut [f64]) {
                add_scaled(direction, -dot(p, direction), p);
            }
            fn retract(&mut self, p: &mut [f64]) {
                let length = norm(p);
                p.iter_mut().for_each(|p| *p /= length);
            }
        }
        let found = Lbfgs { tolerance: 1e-13, ..Lbfgs::default() }.minimise(&mut Rayleigh, vec![0.6, 0.48, 0.64]);
        assert!((found.value - 2.0).abs() < 1e-10, "{found:?}");
    }
}
