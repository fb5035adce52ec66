//! Splits for cross-validation. Each case is tested once, and no fold is empty.

use std::collections::BTreeMap;

use rand::seq::SliceRandom;

use crate::Seed;

/// One split, as ascending case indices.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fold {
    /// The cases to fit on.
    pub train: Vec<usize>,
    /// The cases held out.
    pub test: Vec<usize>,
}

/// At most `count` folds of nearly equal size.
pub fn shuffled(cases: usize, count: usize, seed: Seed) -> Vec<Fold> {
    stratified(&vec![0; cases], count, seed)
}

/// At most `count` folds, with each class dealt evenly among them.
///
/// A class with one member is absent from the training cases of the fold that tests it.
pub fn stratified(labels: &[usize], count: usize, seed: Seed) -> Vec<Fold> {
    let mut order: Vec<usize> = (0..labels.len()).collect();
    order.shuffle(&mut seed.rng());
    order.sort_by_key(|&case| labels[case]);
    let mut fold_of = vec![0; labels.len()];
    for (position, case) in order.into_iter().enumerate() {
        fold_of[case] = position % count.max(1);
    }
    split(&fold_of)
}

/// At most `count` folds that never divide a group, with classes as even as that allows.
///
/// The largest groups are placed first, each in the fold that has the least share of its classes so far.
pub fn grouped(groups: &[usize], labels: &[usize], count: usize, seed: Seed) -> Vec<Fold> {
    let mut members = BTreeMap::<usize, Vec<usize>>::new();
    for (case, &group) in groups.iter().enumerate() {
        members.entry(group).or_default().push(case);
    }
    let mut members: Vec<_> = members.into_values().collect();
    members.shuffle(&mut seed.rng());
    members.sort_by_key(|cases| std::cmp::Reverse(cases.len()));
    let (mut sizes, mut fold_of) = (vec![0; count.min(members.len()).max(1)], vec![0; groups.len()]);
    let mut totals = vec![0.0; labels.iter().max().map_or(0, |last| last + 1)];
    labels.iter().for_each(|&label| totals[label] += 1.0);
    let mut shares = vec![vec![0.0f64; totals.len()]; sizes.len()];
    for cases in members {
        let held: Vec<f64> = shares.iter().map(|shares| cases.iter().map(|&case| shares[labels[case]]).sum()).collect();
        let fold =
            (0..sizes.len()).min_by(|&a, &b| held[a].total_cmp(&held[b]).then(sizes[a].cmp(&sizes[b]))).unwrap_or(0);
        sizes[fold] += cases.len();
        for case in cases {
            fold_of[case] = fold;
            shares[fold][labels[case]] += 1.0 / totals[labels[case]];
        }
    }
    split(&fold_of)
}

fn split(fold_of: &[usize]) -> Vec<Fold> {
    let fold = |fold| {
        let (test, train) = (0..fold_of.len()).partition(|&case| fold_of[case] == fold);
        Fold { train, test }
    };
    (0..fold_of.iter().max().map_or(0, |last| last + 1)).map(fold).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stratified_folds_test_each_case_once_and_balance_classes() {
        let labels: Vec<usize> = (0..31).map(|case| usize::from(case >= 10) + usize::from(case == 30)).collect();
        let folds = stratified(&labels, 5, Seed(1));
        let mut tested: Vec<usize> = folds.iter().flat_map(|fold| fold.test.clone()).collect();
        tested.sort_unstable();
        assert_eq!(tested, (0..31).collect::<Vec<_>>());
        assert!(folds.iter().all(|fold| fold.test.iter().filter(|&&case| labels[case] == 0).count() == 2));
        assert_eq!(shuffled(3, 10, Seed(1)).len(), 3);
    }

    #[test]
    fn grouped_folds_share_out_a_rare_class() {
        let (groups, labels): (Vec<_>, Vec<_>) = (0..80).map(|case| (case / 4, usize::from(case < 16))).unzip();
        for fold in grouped(&groups, &labels, 4, Seed(2)) {
            assert_eq!((fold.test.len(), fold.test.iter().filter(|&&case| labels[case] == 1).count()), (20, 4));
        }
    }

    #[test]
    fn grouped_folds_keep_groups_whole() {
        let groups: Vec<usize> = (0..40).map(|case| case * case % 7).collect();
        let folds = grouped(&groups, &[0; 40], 3, Seed(2));
        assert_eq!(folds.len(), 3);
        for fold in folds {
            assert!(fold.test.iter().all(|&a| fold.train.iter().all(|&b| groups[a] != groups[b])));
        }
    }
}
