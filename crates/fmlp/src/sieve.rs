//! The paper's estimator: least squares in the class Hₙₚ of Theorem 4.1.

use faer::{Mat, MatRef};
use fitting::Seed;
use fitting::lbfgs::{Ending, Problem};
use fitting::linalg::{add_scaled, dot, norm};
use rayon::prelude::*;

use crate::error::{check_count, check_finite, check_positive, check_size};
use crate::training::{Objective, SEARCH, Sample, Shape, Trained, design, logarithm, merge};
use crate::{Error, Network, PrincipalComponents};
use fitting::Goal;

/// Least squares over h = Σₗ aₗ T(βₗ₀ + Σₖ βₗₖ πₚ(g)ₖ) with Σ|aₗ| ≤ αₙ for each output, β free and no offset.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sieve {
    /// Lₙ.
    pub units: usize,
    /// αₙ.
    pub bound: f64,
    /// Whether h fits each target mapped onto [0, 1]. The network then maps back, so its aₗ are times the target's
    /// range.
    pub unit_targets: bool,
    /// How many random starts are tried, in parallel. The one with the least error is kept.
    pub restarts: usize,
    /// The seed of the starts.
    pub seed: Seed,
}

/// What [`Sieve::fit`] found.
#[derive(Clone, Debug)]
pub struct SieveFit {
    /// hₙₚ, in the targets' units.
    pub network: Network,
    /// Whether its search ended before the iterations ran out.
    pub converged: bool,
}

impl Sieve {
    /// The paper's suggestion for n cases: Lₙ = ⌈ln n⌉ and αₙ = n^(1/8), on targets mapped onto [0, 1].
    pub fn suggested(cases: usize) -> Self {
        let n = cases.max(2) as f64;
        Self { units: n.ln().ceil() as usize, bound: n.powf(0.125), unit_targets: true, restarts: 8, seed: Seed(0) }
    }

    /// Fits `targets` on `coordinates`, each with a row a case, by L-BFGS.
    pub fn fit(&self, coordinates: MatRef<'_, f64>, targets: MatRef<'_, f64>) -> Result<SieveFit, Error> {
        check_size("number of units", self.units)?;
        check_size("number of restarts", self.restarts)?;
        check_positive("bound on the output weights", self.bound)?;
        check_targets(coordinates.nrows(), targets)?;
        // β is free, so whitening changes the conditioning and not the class.
        let components = PrincipalComponents::fit(coordinates, None, coordinates.ncols().clamp(1, 4096))?;
        let gains: Vec<f64> = components.deviations().iter().map(|deviation| deviation.recip()).collect();
        let range = |column: faer::ColRef<'_, f64>| match (column.min(), column.max()) {
            (Some(least), Some(most)) if self.unit_targets => (least, most - least),
            _ => (0.0, 1.0),
        };
        let ranges: Vec<(f64, f64)> = targets.col_iter().map(range).collect();
        let cases: Vec<usize> = (0..targets.nrows()).collect();
        let inputs = design(components.scores(coordinates)?.as_ref(), &cases, &gains);
        let sample = Sample { inputs, goal: standardised(targets, &ranges), weights: vec![1.0; cases.len()] };
        let shape = Shape::of(&sample, self.units);
        let restart = |index: usize| {
            let mut problem = Bounded::new(&sample, shape, self.bound);
            let start = problem.start(self.seed.child(index as u64));
            let found = SEARCH.minimise(&mut problem, start);
            problem.unfold(&found.point);
            let converged = found.ending != Ending::IterationLimit;
            Trained { shape, point: problem.free, loss: found.value.exp(), converged }
        };
        let found: Vec<_> = (0..self.restarts).into_par_iter().map(restart).collect();
        let best = found.into_iter().min_by(|a, b| a.loss.total_cmp(&b.loss)).ok_or(Error::Empty)?;
        let converged = best.converged;
        Ok(SieveFit { network: merge(&[(gains, best)], &components, &ranges)?, converged })
    }
}

pub(crate) fn check_targets(cases: usize, targets: MatRef<'_, f64>) -> Result<(), Error> {
    check_count("targets", cases, targets.nrows())?;
    check_finite("a target", targets.is_all_finite())?;
    if cases == 0 || targets.ncols() == 0 { Err(Error::Empty) } else { Ok(()) }
}

/// Each column less its centre and over its spread, or 0 where that is 0.
pub(crate) fn standardised(targets: MatRef<'_, f64>, units: &[(f64, f64)]) -> Goal {
    let entry = |case, j: usize| if units[j].1 > 0.0 { (targets[(case, j)] - units[j].0) / units[j].1 } else { 0.0 };
    Goal::Values(Mat::from_fn(targets.nrows(), targets.ncols(), entry))
}

/// The error over Hₙₚ. Each output has aₗ = uₗ² − vₗ² on the sphere ‖u‖² + ‖v‖² + s² = α, which is exactly Σ|aₗ| ≤ α.
///
/// The slack s takes up a bound that is not reached, so that the search's conditioning does not depend on α.
struct Bounded<'a> {
    objective: Objective<'a>,
    shape: Shape,
    cases: usize,
    bound: f64,
    /// The same network in tanh units, and the gradient there.
    free: Vec<f64>,
    gradient: Vec<f64>,
}

impl<'a> Bounded<'a> {
    fn new(sample: &'a Sample, shape: Shape, bound: f64) -> Self {
        // The margin absorbs the rounding of the sphere's radius.
        let bound = bound * (1.0 - 4.0 * (shape.units + 2) as f64 * f64::EPSILON);
        let (free, cases) = (vec![0.0; shape.parameters()], sample.weights.len());
        Self { objective: Objective::new(sample, shape), shape, cases, bound, gradient: free.clone(), free }
    }

    /// A random point whose aₗ are small, however large the bound.
    fn start(&mut self, seed: Seed) -> Vec<f64> {
        let (units, mut point) = (self.shape.units, self.shape.start(seed));
        let root = (self.bound / (4 * units) as f64).min(0.1).sqrt();
        for draws in point.split_off(self.shape.hidden()).chunks_exact(units + 1) {
            point.extend(draws[1..].iter().flat_map(|draw| [root * (1.0 + draw), root * (1.0 - draw)]));
            point.push((self.bound - (2 * units) as f64 * root * root).sqrt());
        }
        self.retract(&mut point);
        point
    }

    /// How many numbers each output has: the pairs (uₗ, vₗ), then s.
    fn sphere(&self) -> usize {
        2 * self.shape.units + 1
    }

    /// Writes `free`, by a T(2x) = a/2 + a/2 tanh x.
    fn unfold(&mut self, point: &[f64]) {
        let (hidden, spheres) = (self.shape.hidden(), point[self.shape.hidden()..].chunks_exact(self.sphere()));
        self.free[..hidden].copy_from_slice(&point[..hidden]);
        for (column, sphere) in self.free[hidden..].chunks_exact_mut(self.shape.units + 1).zip(spheres) {
            for (weight, [u, v]) in column[1..].iter_mut().zip(sphere.as_chunks().0) {
                *weight = (u * u - v * v) / 2.0;
            }
            column[0] = column[1..].iter().sum();
        }
    }
}

impl Problem for Bounded<'_> {
    fn evaluate(&mut self, point: &[f64], gradient: &mut [f64]) -> f64 {
        let (hidden, size) = (self.shape.hidden(), self.sphere());
        self.unfold(point);
        let error = self.objective.evaluate(&self.free, &mut self.gradient);
        gradient[..hidden].copy_from_slice(&self.gradient[..hidden]);
        let spheres = gradient[hidden..].chunks_exact_mut(size).zip(point[hidden..].chunks_exact(size));
        for ((gradient, sphere), column) in spheres.zip(self.gradient[hidden..].chunks_exact(self.shape.units + 1)) {
            let (pairs, slack) = gradient.as_chunks_mut();
            for ((pair, [u, v]), by_weight) in pairs.iter_mut().zip(sphere.as_chunks().0).zip(&column[1..]) {
                *pair = [*u, -v].map(|root| root * (column[0] + by_weight));
            }
            slack.fill(0.0);
        }
        logarithm(error, self.cases, gradient)
    }

    fn project(&mut self, point: &[f64], direction: &mut [f64]) {
        let (hidden, size) = (self.shape.hidden(), self.sphere());
        for (direction, sphere) in direction[hidden..].chunks_exact_mut(size).zip(point[hidden..].chunks_exact(size)) {
            add_scaled(direction, -dot(direction, sphere) / self.bound, sphere);
        }
    }

    fn retract(&mut self, point: &mut [f64]) {
        for sphere in point[self.shape.hidden()..].chunks_exact_mut(self.sphere()) {
            let factor = self.bound.sqrt() / norm(sphere);
            sphere.iter_mut().for_each(|entry| *entry *= factor);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::training::objective::tests::{check_gradient, sample};

    #[test]
    fn the_bounded_gradient_matches_differences() {
        let sample = sample(Goal::Values, 2);
        let mut problem = Bounded::new(&sample, Shape::of(&sample, 3), 1.7);
        let start = problem.start(Seed(4));
        check_gradient(|point, gradient| problem.evaluate(point, gradient), &start);
    }
}
