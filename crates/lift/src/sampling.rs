//! The samples that a large fit takes of its cases.

use fitting::Goal;

/// Takes `size` cases from the front of `order`, or more so that no class is passed over. Returns each with the number of
/// cases in `order` that it stands for.
///
/// Each class has at least a quarter of an equal share, if it has that many cases; but where that takes more than its
/// due, at most the share `most` of them.
pub(crate) fn with_rare_classes(order: &[usize], goal: &Goal, size: usize, most: f64) -> Vec<(usize, f64)> {
    let (strata, size) = (goal.strata(), size.min(order.len()));
    let (mut totals, mut quotas) = (vec![0usize; goal.outputs()], vec![0usize; goal.outputs()]);
    order.iter().for_each(|&case| totals[strata[case]] += 1);
    order[..size].iter().for_each(|&case| quotas[strata[case]] += 1);
    let floor = size / (4 * goal.outputs());
    for (quota, &total) in quotas.iter_mut().zip(&totals) {
        *quota = floor.min((most * total as f64) as usize).max(*quota);
    }
    let (mut left, mut sample) = (quotas.clone(), Vec::new());
    for &case in order {
        let class = strata[case];
        if left[class] > 0 {
            left[class] -= 1;
            sample.push((case, totals[class] as f64 / quotas[class] as f64));
        }
    }
    sample
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rare_class_is_sampled_more_densely_and_counts_for_less() {
        let goal = Goal::Classes { labels: (0..1000).map(|case| usize::from(case >= 990)).collect(), classes: 2 };
        let sample = with_rare_classes(&Vec::from_iter(0..1000), &goal, 99, 0.5);
        let expected = (0..99).map(|case| (case, 10.0)).chain((990..995).map(|case| (case, 2.0)));
        assert_eq!(sample, Vec::from_iter(expected));
    }
}
