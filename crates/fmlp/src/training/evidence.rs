//! Levenberg–Marquardt for one output, with penalties that maximise the Bayesian evidence as it goes.
//!
//! Each input's weights have their own penalty, so an input that does not help is switched off (MacKay's automatic
//! relevance determination). An iteration costs O(parameters²) a case and O(parameters³), which suits small networks.

use faer::{Accum, Mat, MatMut};
use fitting::Seed;
use fitting::linalg::{cholesky, dot, product_into, solve_cholesky, solve_lower};

use super::objective::Activations;
use super::{Sample, Shape, Trained};

/// Fits `targets` in at most `rounds` rounds, each of a few steps and one update of the penalties.
pub(crate) fn fit_by_evidence(sample: &Sample, targets: &[f64], units: usize, rounds: usize, seed: Seed) -> Trained {
    let shape = Shape::of(sample, units);
    let mut fit = Fit::new(sample, targets, shape, shape.start(seed));
    // The groups are the biases of the units, each input, the output's bias, and the output's weights.
    let group = |index: usize| match index.checked_sub(shape.hidden()) {
        None => index % shape.inputs,
        Some(index) => shape.inputs + index.min(1),
    };
    let groups: Vec<usize> = (0..shape.parameters()).map(group).collect();
    let mut penalties = vec![0.1; shape.inputs + 2];
    let (mut converged, mut previous) = (false, f64::INFINITY);
    for _ in 0..rounds {
        fitting::interrupt::check();
        let decays: Vec<f64> = groups.iter().map(|&group| penalties[group]).collect();
        (0..2).for_each(|_| fit.step(&decays));
        let Some(determined) = fit.determined(&decays) else { break };
        let (mut counts, mut squares) = (vec![0.0; penalties.len()], vec![0.0; penalties.len()]);
        for ((&group, determined), weight) in groups.iter().zip(&determined).zip(&fit.point) {
            counts[group] += determined;
            squares[group] += weight * weight;
        }
        let noise = fit.error / (targets.len() as f64 - determined.iter().sum::<f64>()).max(1.0);
        for ((penalty, count), square) in penalties.iter_mut().zip(counts).zip(squares) {
            let best = noise * count / f64::max(square, 1e-100);
            *penalty = best.clamp(*penalty / 4.0, *penalty * 4.0).clamp(1e-9, 1e6);
        }
        converged = (noise - previous).abs() <= 1e-3 * noise;
        if converged {
            break;
        }
        previous = noise;
    }
    Trained { shape, point: fit.point, loss: fit.error, converged }
}

/// A point, and the linear model of the weighted residuals around it.
struct Fit<'a> {
    sample: &'a Sample,
    targets: &'a [f64],
    shape: Shape,
    roots: Vec<f64>,
    point: Vec<f64>,
    activations: Activations,
    residuals: Vec<f64>,
    /// The sum of the squared residuals.
    error: f64,
    jacobian: Mat<f64>,
    /// JᵀJ.
    curvature: Mat<f64>,
    damping: f64,
}

impl<'a> Fit<'a> {
    fn new(sample: &'a Sample, targets: &'a [f64], shape: Shape, point: Vec<f64>) -> Self {
        let (cases, size) = (targets.len(), shape.parameters());
        let mut fit = Self {
            sample,
            targets,
            shape,
            roots: sample.weights.iter().map(|weight| weight.sqrt()).collect(),
            point: Vec::new(),
            activations: Activations::new(shape, cases),
            residuals: vec![0.0; cases],
            error: 0.0,
            jacobian: Mat::zeros(cases, size),
            curvature: Mat::zeros(size, size),
            damping: 1.0,
        };
        let error = fit.try_point(&point);
        fit.accept(point, error);
        fit
    }

    /// The sum of the squared residuals at `point`.
    fn try_point(&mut self, point: &[f64]) -> f64 {
        self.activations.forward(point, self.sample.inputs.as_ref());
        let misses = self.activations.outputs.col_as_slice(0).iter().zip(self.targets);
        for ((residual, root), (output, target)) in self.residuals.iter_mut().zip(&self.roots).zip(misses) {
            *residual = root * (output - target);
        }
        dot(&self.residuals, &self.residuals)
    }

    /// Moves to the point that was tried last.
    fn accept(&mut self, point: Vec<f64>, error: f64) {
        let (shape, hidden) = (self.shape, &self.activations.hidden);
        let multiply = |out: &mut [f64], a: &[f64], b: &[f64]| {
            out.iter_mut().zip(a.iter().zip(b)).for_each(|(out, (a, b))| *out = a * b);
        };
        for unit in 0..=shape.units {
            multiply(self.jacobian.col_as_slice_mut(shape.hidden() + unit), hidden.col_as_slice(unit), &self.roots);
        }
        for (unit, weight) in point[shape.hidden() + 1..].iter().enumerate() {
            let values = hidden.col_as_slice(unit + 1).iter().zip(&self.roots);
            let slopes: Vec<f64> = values.map(|(value, root)| root * weight * (1.0 - value * value)).collect();
            for k in 0..shape.inputs {
                multiply(
                    self.jacobian.col_as_slice_mut(unit * shape.inputs + k),
                    &slopes,
                    self.sample.inputs.col_as_slice(k),
                );
            }
        }
        product_into(self.curvature.as_mut(), Accum::Replace, self.jacobian.transpose(), self.jacobian.as_ref(), 1.0);
        (self.point, self.error) = (point, error);
    }

    /// The Cholesky factor of JᵀJ + diag(`decays`) + `damping`.
    fn factor(&self, decays: &[f64], damping: f64) -> Option<Mat<f64>> {
        let mut matrix = self.curvature.clone();
        decays.iter().enumerate().for_each(|(index, decay)| matrix[(index, index)] += decay + damping);
        cholesky(matrix.as_ref()).ok()
    }

    /// One step that lowers the penalised error, if any damping gives one.
    fn step(&mut self, decays: &[f64]) {
        let penalty =
            |point: &[f64]| point.iter().zip(decays).map(|(weight, decay)| decay * weight * weight).sum::<f64>();
        let slope = |index| dot(self.jacobian.col_as_slice(index), &self.residuals) + decays[index] * self.point[index];
        let gradient: Vec<f64> = (0..decays.len()).map(slope).collect();
        let (value, residuals) = (self.error + penalty(&self.point), self.residuals.clone());
        for _ in 0..8 {
            if let Some(factor) = self.factor(decays, self.damping) {
                let mut point = gradient.clone();
                solve_cholesky(factor.as_ref(), MatMut::from_column_major_slice_mut(&mut point, decays.len(), 1));
                point.iter_mut().zip(&self.point).for_each(|(step, from)| *step = from - *step);
                let error = self.try_point(&point);
                if error + penalty(&point) <= value {
                    self.damping = (self.damping / 2.5).max(1e-10);
                    return self.accept(point, error);
                }
            }
            self.damping = (self.damping * 5.0).min(1e10);
        }
        self.residuals = residuals;
    }

    /// How far the data and not the penalty determine each parameter, from 0 to 1.
    fn determined(&self, decays: &[f64]) -> Option<Vec<f64>> {
        let mut inverse = Mat::identity(decays.len(), decays.len());
        solve_lower(self.factor(decays, 0.0)?.as_ref(), inverse.as_mut());
        let variance = |index| dot(inverse.col_as_slice(index), inverse.col_as_slice(index));
        Some(decays.iter().enumerate().map(|(index, decay)| (1.0 - decay * variance(index)).max(0.0)).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::training::objective::tests::{check_gradient, sample};
    use fitting::Goal;

    #[test]
    fn the_jacobian_matches_differences() {
        let sample = sample(Goal::Values, 1);
        let (shape, targets) = (Shape::of(&sample, 3), sample.inputs.col_as_slice(1));
        let half_error = |point: &[f64], gradient: &mut [f64]| {
            let fit = Fit::new(&sample, targets, shape, point.to_vec());
            (0..point.len()).for_each(|index| gradient[index] = dot(fit.jacobian.col_as_slice(index), &fit.residuals));
            fit.error / 2.0
        };
        check_gradient(half_error, &shape.start(Seed(2)));
    }
}
