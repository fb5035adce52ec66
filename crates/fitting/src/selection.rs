//! Choosing some columns in proportion to their weights, with no random draw.

/// The columns at which their running weight, counted from `start`, passes another `step`. None is taken twice.
pub(crate) fn at_equal_steps(
    weighted: impl Iterator<Item = (usize, f64)>,
    step: f64,
    start: f64,
) -> impl Iterator<Item = usize> {
    let mut passed = start;
    weighted.filter_map(move |(column, weight)| {
        passed += weight.min(step);
        (passed >= step).then(|| {
            passed -= step;
            column
        })
    })
}
