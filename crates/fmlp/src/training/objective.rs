//! The loss of a network over a sample, and its gradient by back-propagation.

use faer::{Accum, Mat, MatMut, MatRef};
use fitting::linalg::{product_into, vectorised};

use fitting::Goal;

use super::{Sample, Shape};
use fitting::exponential::{exp, logistic};

/// How many cases pass through the layers at a time, so that their activations stay in the cache.
const BLOCK: usize = 256;

/// The activations of a block of cases, each matrix with a row a case.
pub(crate) struct Activations {
    shape: Shape,
    /// 1, then each unit.
    pub(crate) hidden: Mat<f64>,
    pub(crate) outputs: Mat<f64>,
}

impl Activations {
    pub(crate) fn new(shape: Shape, cases: usize) -> Self {
        Self { shape, hidden: Mat::ones(cases, shape.units + 1), outputs: Mat::zeros(cases, shape.outputs) }
    }

    /// Fills as many rows as there are in `inputs`.
    pub(crate) fn forward(&mut self, point: &[f64], inputs: MatRef<'_, f64>) {
        let ((first, second), rows, hidden) = (self.shape.layers(point), inputs.nrows(), &mut self.hidden);
        product_into(hidden.get_mut(..rows, 1..), Accum::Replace, inputs, first, 2.0);
        vectorised(
            #[inline(always)]
            || {
                for unit in 1..hidden.ncols() {
                    for value in &mut hidden.col_as_slice_mut(unit)[..rows] {
                        *value = 2.0 * logistic(*value) - 1.0;
                    }
                }
            },
        );
        product_into(self.outputs.subrows_mut(0, rows), Accum::Replace, hidden.subrows(0, rows), second, 1.0);
    }
}

impl super::Trained {
    /// The outputs for rows of 1 and the inputs.
    pub(crate) fn outputs(&self, inputs: MatRef<'_, f64>) -> Mat<f64> {
        let mut activations = Activations::new(self.shape, inputs.nrows());
        activations.forward(&self.point, inputs);
        activations.outputs
    }
}

/// The weighted sum of a sample's losses, as a function of the parameters.
pub(crate) struct Objective<'a> {
    sample: &'a Sample,
    activations: Activations,
    /// The loss's derivative by each unit's input.
    blame: Mat<f64>,
}

impl<'a> Objective<'a> {
    pub(crate) fn new(sample: &'a Sample, shape: Shape) -> Self {
        let rows = sample.weights.len().min(BLOCK);
        Self { sample, activations: Activations::new(shape, rows), blame: Mat::zeros(rows, shape.units) }
    }

    /// Returns the loss and writes its gradient. O(parameters) a case.
    pub(crate) fn evaluate(&mut self, point: &[f64], gradient: &mut [f64]) -> f64 {
        let Self { sample, activations, blame } = self;
        let (shape, mut loss) = (activations.shape, 0.0);
        let (by_first, by_second) = gradient.split_at_mut(shape.hidden());
        let mut by_first = MatMut::from_column_major_slice_mut(by_first, shape.inputs, shape.units);
        let mut by_second = MatMut::from_column_major_slice_mut(by_second, shape.units + 1, shape.outputs);
        for (start, weights) in (0..).step_by(BLOCK).zip(sample.weights.chunks(BLOCK)) {
            let (rows, accumulate) = (weights.len(), if start == 0 { Accum::Replace } else { Accum::Add });
            let inputs = sample.inputs.subrows(start, rows);
            activations.forward(point, inputs);
            let Activations { hidden, outputs, .. } = activations;
            loss += vectorised(
                #[inline(always)]
                || match &sample.goal {
                    Goal::Values(values) => squared_error(outputs, values, start, weights),
                    Goal::Classes { labels, .. } => cross_entropy(outputs, &labels[start..], weights),
                    Goal::Several(_) => unreachable!("the estimator makes a goal of classes or of values"),
                },
            );
            let (errors, second) = (outputs.subrows(0, rows), shape.layers(point).1.get(1.., ..));
            product_into(by_second.as_mut(), accumulate, hidden.subrows(0, rows).transpose(), errors, 1.0);
            product_into(blame.subrows_mut(0, rows), Accum::Replace, errors, second.transpose(), 1.0);
            vectorised(
                #[inline(always)]
                || {
                    for unit in 0..shape.units {
                        for (blame, value) in
                            blame.col_as_slice_mut(unit)[..rows].iter_mut().zip(hidden.col_as_slice(unit + 1))
                        {
                            *blame *= 1.0 - value * value;
                        }
                    }
                },
            );
            product_into(by_first.as_mut(), accumulate, inputs.transpose(), blame.subrows(0, rows), 1.0);
        }
        loss
    }
}

/// Returns a block's loss, and replaces its outputs by the loss's derivatives.
#[inline(always)]
fn squared_error(outputs: &mut Mat<f64>, targets: &Mat<f64>, start: usize, weights: &[f64]) -> f64 {
    let mut losses = [0.0; BLOCK];
    for j in 0..outputs.ncols() {
        let pairs = outputs.col_as_slice_mut(j).iter_mut().zip(&targets.col_as_slice(j)[start..]);
        for ((output, target), (loss, weight)) in pairs.zip(losses.iter_mut().zip(weights)) {
            *loss += (*output - target) * (*output - target);
            *output = weight * (*output - target);
        }
    }
    fitting::linalg::dot(&losses[..weights.len()], weights) / 2.0
}

/// Returns a block's loss, and replaces its outputs by the loss's derivatives.
#[inline(always)]
fn cross_entropy(outputs: &mut Mat<f64>, labels: &[usize], weights: &[f64]) -> f64 {
    let (rows, mut largest, mut totals) = (weights.len(), [f64::NEG_INFINITY; BLOCK], [0.0; BLOCK]);
    for class in 0..outputs.ncols() {
        for (largest, &output) in largest[..rows].iter_mut().zip(outputs.col_as_slice(class)) {
            *largest = if output > *largest { output } else { *largest };
        }
    }
    let mut loss: f64 = (0..rows).map(|case| weights[case] * (largest[case] - outputs[(case, labels[case])])).sum();
    for class in 0..outputs.ncols() {
        for ((output, largest), total) in
            outputs.col_as_slice_mut(class)[..rows].iter_mut().zip(&largest).zip(&mut totals)
        {
            *output = exp(*output - largest);
            *total += *output;
        }
    }
    for (total, weight) in totals.iter_mut().zip(weights) {
        loss += weight * total.ln();
        *total = weight / *total;
    }
    for class in 0..outputs.ncols() {
        for (output, factor) in outputs.col_as_slice_mut(class)[..rows].iter_mut().zip(&totals) {
            *output *= factor;
        }
    }
    (0..rows).for_each(|case| outputs[(case, labels[case])] -= weights[case]);
    loss
}

#[cfg(test)]
pub(crate) mod tests {
    use fitting::{Seed, normal_matrix};

    use super::*;

    /// More cases than one block, with uneven weights.
    pub(crate) fn sample(goal: impl Fn(Mat<f64>) -> Goal, outputs: usize) -> Sample {
        let mut rng = Seed(1).rng();
        let (inputs, values) = (normal_matrix(300, 4, &mut rng), normal_matrix(300, outputs, &mut rng));
        Sample { inputs, goal: goal(values), weights: (0..300).map(|case| f64::from(case % 3)).collect() }
    }

    /// Compares each entry of the gradient with a central difference.
    pub(crate) fn check_gradient(mut function: impl FnMut(&[f64], &mut [f64]) -> f64, point: &[f64]) {
        let (mut gradient, mut unused) = (point.to_vec(), point.to_vec());
        function(point, &mut gradient);
        for (index, exact) in gradient.into_iter().enumerate() {
            let [ahead, behind] = [1e-5, -1e-5].map(|step| {
                let mut moved = point.to_vec();
                moved[index] += step;
                function(&moved, &mut unused)
            });
            let numerical = (ahead - behind) / 2e-5;
            assert!((numerical - exact).abs() < 1e-6 * exact.abs().max(1.0), "{index}: {exact} for {numerical}");
        }
    }

    #[test]
    fn gradients_match_differences() {
        let classes =
            |values: Mat<f64>| Goal::Classes { labels: fitting::metrics::best_classes(values.as_ref()), classes: 3 };
        for sample in [sample(Goal::Values, 2), sample(classes, 3)] {
            let shape = Shape::of(&sample, 5);
            let mut objective = Objective::new(&sample, shape);
            check_gradient(|point, gradient| objective.evaluate(point, gradient), &shape.start(Seed(2)));
        }
    }
}
