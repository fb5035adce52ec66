//! Takes the units out of the values that a fit is to predict.

use fitting::Goal;
use fitting::metrics::mean;

/// Brings values to the order of 1, and returns the centre and the spread that undo it for each output.
pub(crate) fn normalise(goal: &mut Goal) -> (Vec<f64>, Vec<f64>) {
    match goal {
        Goal::Classes { classes, .. } => (vec![0.0; *classes], vec![1.0; *classes]),
        Goal::Values(values) => (0..values.ncols()).map(|column| by_range(values.col_as_slice_mut(column))).unzip(),
        Goal::Several(aims) => {
            let mut units = Vec::new();
            for aim in aims {
                let known = aim.known();
                match &mut aim.goal {
                    Goal::Values(values) => units.push(by_deviation(values.col_as_slice_mut(0), &known)),
                    classes => units.extend(vec![(0.0, 1.0); classes.outputs()]),
                }
            }
            units.into_iter().unzip()
        }
    }
}

/// Brings values within [−1, 1].
fn by_range(values: &mut [f64]) -> (f64, f64) {
    // Halving first keeps the sum of two huge values finite.
    let half = |pick: fn(f64, f64) -> f64| values.iter().copied().reduce(pick).unwrap_or(0.0) / 2.0;
    let (centre, spread) = (half(f64::max) + half(f64::min), half(f64::max) - half(f64::min));
    values.iter_mut().for_each(|value| *value = if spread > 0.0 { (*value - centre) / spread } else { 0.0 });
    (centre, spread)
}

/// Gives the `known` values a mean of 0 and a standard deviation of 1, so that several aims count alike. The others
/// become 0.
fn by_deviation(values: &mut [f64], known: &[usize]) -> (f64, f64) {
    let mut ranged = paths::pick(values, known);
    let (centre, spread) = by_range(&mut ranged);
    let middle = mean(ranged.iter().copied());
    let deviation = mean(ranged.iter().map(|value| (value - middle).powi(2))).sqrt();
    values.fill(0.0);
    for (&case, value) in known.iter().zip(ranged).filter(|_| deviation > 0.0) {
        values[case] = (value - middle) / deviation;
    }
    (centre + spread * middle, spread * deviation)
}
