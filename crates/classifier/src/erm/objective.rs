//! The logarithm of the risk, as a smooth function on a manifold.
//!
//! A point is (frame, a, t). The frame has orthonormal columns and its top rows are u/Λ, or the transpose if that is
//! taller: these are exactly the matrices of spectral norm at most 1. The unit vector a gives ω, and t gives b.

use faer::{Accum, MatMut, MatRef};
use fitting::lbfgs::Problem;
use fitting::linalg::{add_scaled, dot, into_cholesky, invert_lower, norm, product, product_into};

use super::design::Losses;
use super::state::Search;
use crate::readout::{apply, columns, multiply};

/// The objective of one search at one noise scale.
#[derive(Clone, Copy)]
pub(super) struct Objective<'a> {
    pub(super) search: &'a Search<'a>,
    /// The factor on Σ.
    pub(super) noise: f64,
    /// If true, b = Θ‖ω‖ sin t. If not, t is the margin of the point between the class means, in the search's unit.
    pub(super) bounded: bool,
}

/// The margin ⟨`weights`, ℓ⟩ + `intercept` at a point.
pub(super) struct Margin {
    /// Dₖᵀa for each degree.
    rows: Vec<f64>,
    pub(super) weights: Vec<f64>,
    pub(super) intercept: f64,
}

impl Objective<'_> {
    /// What multiplies uᵀDₖᵀa, for the u of the point.
    fn gain(&self) -> f64 {
        self.search.input_scale() / self.noise
    }

    /// ω, for which the noise in the score has variance 1.
    pub(super) fn direction(&self, point: &[f64]) -> Vec<f64> {
        let mut direction = apply(self.search.response.directions.transpose(), self.search.split(point).1);
        direction.iter_mut().for_each(|entry| *entry /= self.noise);
        direction
    }

    /// Θ‖ω‖.
    pub(super) fn reach(&self, point: &[f64]) -> f64 {
        self.search.erm.bias_bound.map_or(f64::INFINITY, |bound| bound * norm(&self.direction(point)))
    }

    pub(super) fn margin(&self, point: &[f64]) -> Margin {
        let (search, (frame, a, t)) = (self.search, self.search.split(point));
        let rows = apply(search.response.whitened.transpose(), a);
        let mut weights = vec![0.0; search.centre.len()];
        multiply(&mut weights, columns(&rows, search.units).transpose(), search.input_map(frame));
        weights.iter_mut().for_each(|weight| *weight *= self.gain());
        let free = || t * search.unit * self.gain() - dot(&weights, &search.centre);
        let intercept = if self.bounded { self.reach(point) * t.sin() } else { free() };
        Margin { rows, weights, intercept }
    }

    /// The objective, and its derivatives in the margin's weights and intercept.
    fn of_margin(&self, margin: &Margin) -> (f64, Vec<f64>, f64) {
        let Search { design, labels, erm, response, total, .. } = self.search;
        let offset = margin.intercept + dot(&margin.weights, &design.mean);
        let Losses { least, sum, mut by_weights, by_offset } = design.losses(labels, &margin.weights, offset);
        add_scaled(&mut by_weights, by_offset, &design.mean);
        let log_risk = (sum / total).ln() - least * least / 2.0;
        let Some(penalty) = &erm.penalty else {
            by_weights.iter_mut().for_each(|entry| *entry /= sum);
            return (log_risk, by_weights, by_offset / sum);
        };
        let pull = |(at, weight): (usize, &f64)| penalty.on_degree(at % response.terms) * weight;
        let pulls: Vec<f64> = margin.weights.iter().enumerate().map(pull).collect();
        let risk = log_risk.exp();
        let value = risk + penalty.of(&margin.weights, margin.intercept, response.terms);
        let slope = |of_losses: f64, pull: f64| (risk * of_losses / sum + 2.0 * pull) / value;
        by_weights.iter_mut().zip(pulls).for_each(|(entry, pull)| *entry = slope(*entry, pull));
        (value.ln(), by_weights, slope(by_offset, penalty.intercept * margin.intercept))
    }
}

impl Problem for Objective<'_> {
    fn evaluate(&mut self, point: &[f64], gradient: &mut [f64]) -> f64 {
        let (search, (frame, _, t), margin) = (self.search, self.search.split(point), self.margin(point));
        let (value, mut by_weights, by_intercept) = self.of_margin(&margin);
        if !self.bounded {
            add_scaled(&mut by_weights, -by_intercept, &search.centre);
        }
        by_weights.iter_mut().for_each(|entry| *entry *= self.gain());
        let by_weights = columns(&by_weights, search.response.terms);

        let (by_frame, by_a, by_t) = search.split_mut(gradient);
        if !frame.is_empty() {
            by_frame.fill(0.0);
            let (rows, (height, width)) = (columns(&margin.rows, search.units), search.frame);
            let top = MatMut::from_column_major_slice_mut(by_frame, height, width).subrows_mut(0, height - width);
            let by_input = if search.is_wide() { top.transpose_mut() } else { top };
            product_into(by_input, Accum::Replace, rows, by_weights, 1.0);
        }
        by_a.copy_from_slice(&search.pull_on_a(search.input_map(frame), by_weights));
        *by_t = by_intercept * search.unit * self.gain();
        if self.bounded {
            let direction = self.direction(point);
            let by_length = by_intercept * margin.intercept / (dot(&direction, &direction) * self.noise);
            add_scaled(by_a, by_length, &apply(search.response.directions.as_ref(), &direction));
            *by_t = by_intercept * self.reach(point) * t.cos();
        }
        value
    }

    fn project(&mut self, point: &[f64], direction: &mut [f64]) {
        let ((frame, a, _), (height, width)) = (self.search.split(point), self.search.frame);
        let (along_frame, along_a, _) = self.search.split_mut(direction);
        add_scaled(along_a, -dot(a, along_a), a);
        if !frame.is_empty() {
            let frame = MatRef::from_column_major_slice(frame, height, width);
            let along = MatMut::from_column_major_slice_mut(along_frame, height, width);
            let inner = product(frame.transpose(), along.as_ref());
            let twice_symmetric = faer::Mat::from_fn(width, width, |i, j| inner[(i, j)] + inner[(j, i)]);
            product_into(along, Accum::Add, frame, twice_symmetric.as_ref(), -0.5);
        }
    }

    /// Orthonormalises the frame through its Gram matrix, which after a tangent step is the identity or more.
    fn retract(&mut self, point: &mut [f64]) {
        let (frame, a, _) = self.search.split_mut(point);
        let length = norm(a);
        a.iter_mut().for_each(|entry| *entry /= length);
        if !frame.is_empty() {
            let moved = columns(frame, self.search.frame.0).to_owned();
            match into_cholesky(product(moved.transpose(), moved.as_ref())) {
                Ok(lower) => multiply(frame, moved.as_ref(), invert_lower(lower.as_ref()).transpose()),
                Err(_) => frame.fill(f64::NAN),
            }
        }
    }
}
