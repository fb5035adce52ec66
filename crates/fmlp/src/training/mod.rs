//! Trains one network on standardised inputs.
//!
//! Training uses tanh units, which are centred: tanh x = 2 T(2x) − 1, so they make the same networks as the logistic T.

mod evidence;
pub(crate) mod objective;

pub(crate) use evidence::fit_by_evidence;
pub(crate) use objective::Objective;

use faer::{Mat, MatRef};
use fitting::lbfgs::{Ending, Lbfgs};
use fitting::linalg::{dot, product};
use fitting::{Goal, Seed, normal};

use crate::{Error, Network, PrincipalComponents};

/// The cases that a network is trained on.
pub(crate) struct Sample {
    /// A row a case: 1, then the inputs.
    pub(crate) inputs: Mat<f64>,
    /// Values are fitted under half the squared error, and classes under the cross-entropy of the outputs' softmax.
    pub(crate) goal: Goal,
    /// About 1 on average.
    pub(crate) weights: Vec<f64>,
}

/// The given rows of the first few columns of `scores`, each times its gain, after a column of ones.
pub(crate) fn design(scores: MatRef<'_, f64>, cases: &[usize], gains: &[f64]) -> Mat<f64> {
    Mat::from_fn(
        cases.len(),
        gains.len() + 1,
        |i, k| if k == 0 { 1.0 } else { gains[k - 1] * scores[(cases[i], k - 1)] },
    )
}

/// A network in training. Its parameters are two column-major matrices, each with its biases in the first row.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    /// The inputs and the constant.
    pub(crate) inputs: usize,
    pub(crate) units: usize,
    pub(crate) outputs: usize,
}

impl Shape {
    pub(crate) fn of(sample: &Sample, units: usize) -> Self {
        Self { inputs: sample.inputs.ncols(), units, outputs: sample.goal.outputs() }
    }

    /// How many parameters the hidden layer has.
    pub(crate) fn hidden(&self) -> usize {
        self.inputs * self.units
    }

    pub(crate) fn parameters(&self) -> usize {
        self.hidden() + (self.units + 1) * self.outputs
    }

    pub(crate) fn layers<'a>(&self, point: &'a [f64]) -> (MatRef<'a, f64>, MatRef<'a, f64>) {
        let (first, second) = point.split_at(self.hidden());
        (
            MatRef::from_column_major_slice(first, self.inputs, self.units),
            MatRef::from_column_major_slice(second, self.units + 1, self.outputs),
        )
    }

    /// A random point at which inputs of unit variance keep the units out of saturation.
    pub(crate) fn start(&self, seed: Seed) -> Vec<f64> {
        let mut rng = seed.rng();
        let fan_in = |index: usize| if index < self.hidden() { self.inputs } else { self.units + 1 };
        (0..self.parameters()).map(|index| 0.5 * normal(&mut rng) / (fan_in(index) as f64).sqrt()).collect()
    }
}

/// A trained network, and whether its search ended before its iterations ran out.
pub(crate) struct Trained {
    pub(crate) shape: Shape,
    pub(crate) point: Vec<f64>,
    /// What its search minimised, for comparing restarts.
    pub(crate) loss: f64,
    pub(crate) converged: bool,
}

/// Minimises the summed loss plus `penalty`/2 times the squares of all weights but the biases, by L-BFGS.
pub(crate) fn fit_with_penalty(sample: &Sample, units: usize, penalty: f64, iterations: usize, seed: Seed) -> Trained {
    let shape = Shape::of(sample, units);
    let mut objective = Objective::new(sample, shape);
    let is_bias = |index: usize| match index.checked_sub(shape.hidden()) {
        None => index.is_multiple_of(shape.inputs),
        Some(index) => index.is_multiple_of(units + 1),
    };
    let decays: Vec<f64> = (0..shape.parameters()).map(|index| if is_bias(index) { 0.0 } else { penalty }).collect();
    let mut pull = decays.clone();
    let mut penalised = |point: &[f64], gradient: &mut [f64]| {
        pull.iter_mut().zip(&decays).zip(point).for_each(|((pull, decay), weight)| *pull = decay * weight);
        let value = objective.evaluate(point, gradient) + dot(&pull, point) / 2.0;
        gradient.iter_mut().zip(&pull).for_each(|(entry, pull)| *entry += pull);
        logarithm(value, sample.weights.len(), gradient)
    };
    let found = Lbfgs { iterations, tolerance: 2e-4, ..SEARCH }.minimise(&mut penalised, shape.start(seed));
    Trained { shape, point: found.point, loss: found.value.exp(), converged: found.ending != Ending::IterationLimit }
}

pub(crate) const SEARCH: Lbfgs = Lbfgs { memory: 8, iterations: 2000, tolerance: 1e-6, max_step: 4.0 };

/// The logarithm of a summed loss's mean, with its gradient, so that a search's tolerance is relative.
pub(crate) fn logarithm(sum: f64, cases: usize, gradient: &mut [f64]) -> f64 {
    let floored = sum + 1e-14 * cases as f64;
    gradient.iter_mut().for_each(|entry| *entry *= floored.recip());
    (floored / cases as f64).ln()
}

/// The mean of networks trained on scaled component scores, as one logistic network on the coordinates themselves.
///
/// Each member comes with the gains of its inputs. Output j is then mapped by (centre, spread) j of `units_of`.
pub(crate) fn merge(
    members: &[(Vec<f64>, Trained)],
    components: &PrincipalComponents,
    units_of: &[(f64, f64)],
) -> Result<Network, Error> {
    let units = members.iter().map(|(_, member)| member.shape.units).sum();
    let (mut weights, mut outputs) = (Mat::zeros(components.mean().len(), units), Mat::zeros(units, units_of.len()));
    let (mut biases, mut offsets) = (Vec::new(), vec![0.0; units_of.len()]);
    for (gains, Trained { shape, point, .. }) in members {
        let ((first, second), count) = (shape.layers(point), members.len() as f64);
        let on_scores = Mat::from_fn(gains.len(), shape.units, |k, unit| 2.0 * gains[k] * first[(k + 1, unit)]);
        let on_coordinates = product(components.directions().subcols(0, gains.len()), on_scores.as_ref());
        weights.subcols_mut(biases.len(), shape.units).copy_from(&on_coordinates);
        for (j, (offset, (_, spread))) in offsets.iter_mut().zip(units_of).enumerate() {
            *offset += (second[(0, j)] - second.col(j).iter().skip(1).sum::<f64>()) / count;
            (0..shape.units)
                .for_each(|unit| outputs[(biases.len() + unit, j)] = 2.0 * second[(unit + 1, j)] / count * spread);
        }
        let bias = |unit| 2.0 * first[(0, unit)] - dot(on_coordinates.col_as_slice(unit), components.mean());
        biases.extend((0..shape.units).map(bias));
    }
    offsets.iter_mut().zip(units_of).for_each(|(offset, (centre, spread))| *offset = centre + *offset * spread);
    Network::new(weights, biases, outputs, offsets)
}
