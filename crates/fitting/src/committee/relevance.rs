//! Whether a group of inputs says anything of a goal, by a permutation test.

use rand::seq::SliceRandom;

use crate::linalg::vectorised;
use crate::metrics::mean;
use crate::ridge::{FeatureSet, Standardiser};
use crate::{Goal, Seed};

const SHUFFLES: usize = 16;
/// Values are tested as so many classes of equal size, which also finds a relation that is not linear.
const BANDS: usize = 4;

/// For each of so many `groups` of inputs, by how many standard deviations the variance between classes exceeds what
/// shuffled labels give. `rows` has a row a case, and `group_of` says which group each input is in, if any.
pub fn relevance(rows: &[&[f32]], group_of: &[Option<usize>], groups: usize, goal: &Goal, seed: Seed) -> Vec<f64> {
    let (mut labels, width) = (labels(goal), group_of.len());
    let mut rows = rows.concat();
    Standardiser::fit(&rows, &[FeatureSet { columns: 0..width, weight: 1.0 }]).view().apply(&mut rows);
    let mut counts = vec![0.0; labels.iter().max().map_or(0, |last| last + 1)];
    labels.iter().for_each(|&label| counts[label] += 1.0);
    let between = |labels: &[usize]| {
        let (mut sums, mut of_input) = (vec![0.0; counts.len() * width], vec![0.0; width]);
        vectorised(
            #[inline(always)]
            || {
                for (row, &label) in rows.chunks(width).zip(labels) {
                    sums[label * width..].iter_mut().zip(row).for_each(|(sum, value)| *sum += value);
                }
                for (sums, &count) in sums.chunks(width).zip(&counts) {
                    of_input.iter_mut().zip(sums).for_each(|(total, sum)| *total += sum * sum / f32::max(count, 1.0));
                }
            },
        );
        let mut of_group = vec![0.0; groups];
        for (group, variance) in group_of.iter().zip(of_input) {
            group.iter().for_each(|&group| of_group[group] += f64::from(variance));
        }
        of_group
    };

    let (found, mut rng) = (between(&labels), seed.rng());
    let shuffle = |_| {
        labels.shuffle(&mut rng);
        between(&labels)
    };
    let by_chance: Vec<Vec<f64>> = (0..SHUFFLES).map(shuffle).collect();
    let excess = |group: usize| {
        let centre = mean(by_chance.iter().map(|of_group| of_group[group]));
        let deviation = mean(by_chance.iter().map(|of_group| (of_group[group] - centre).powi(2))).sqrt();
        // The floor is for groups that are constant, or where every case is a class of its own.
        (found[group] - centre) / (deviation + 1e-3 * centre + 1e-9)
    };
    (0..groups).map(excess).collect()
}

/// Each case's class, or the band of its value. Equal values share a band.
fn labels(goal: &Goal) -> Vec<usize> {
    if goal.classifies() {
        return goal.strata();
    }
    let values = Vec::from_iter((0..goal.cases()).map(|case| goal.value(case, 0)));
    let mut sorted = values.clone();
    sorted.sort_by(f64::total_cmp);
    let band = |value: &f64| {
        let ranks = [sorted.partition_point(|other| other < value), sorted.partition_point(|other| other <= value)];
        BANDS * ((ranks[0] + ranks[1] - 1) / 2) / values.len()
    };
    values.iter().map(band).collect()
}
