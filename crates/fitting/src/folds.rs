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

/// At most `count` folds that never divide a group. The largest groups are placed first, each in the smallest fold.
pub fn grouped(groups: &[usize], count: usize, seed: Seed) -> Vec<Fold> {
    let mut members = BTreeMap::<usize, Vec<usize>>::new();
    for (case, &group) in groups.iter().enumerate() {
        members.entry(group).or_default().push(case);
    }
    let mut members: Vec<_> = members.into_values().collect();
    members.shuffle(&mut seed.rng());
    members.sort_by_key(|cases| std::cmp::Reverse(cases.len()));
    let (mut sizes, mut fold_of) = (vec![0; count.min(members.len()).max(1)], vec![0; groups.len()]);
    for cases in members {
        let fold = (0..sizes.len()).min_by_key(|&fold| sizes[fold]).unwrap_or(0);
        sizes[fold] += cases.len();
        cases.into_iter().for_each(|case| fold_of[case] = fold);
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
    fn grouped_folds_keep_groups_whole() {
        let groups: Vec<usize> = (0..40).map(|case| case * case % 7).collect();
        let folds = grouped(&groups, 3, Seed(2));
        assert_eq!(folds.len(), 3);
        for fold in folds {
            assert!(fold.test.iter().all(|&a| fold.train.iter().all(|&b| groups[a] != groups[b])));
        }
    }
}
