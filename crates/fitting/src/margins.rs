//! Fits [`Margins`] to held-out predictions. [`pathlearn_runtime::margins`] applies them.
//!
//! The thresholds are the quantiles of conformal prediction, with held-out cases in place of calibration cases, as in
//! the jackknife (Barber et al., *Predictive inference with the jackknife+*). Misses are first divided by their widths.

use std::array;
use std::collections::BTreeMap;

use faer::Mat;
use pathlearn_runtime::margins::{LEVELS, Margins, WIDTH_KNOTS, Widths, deficit, interpolate, strangeness};

use crate::linalg::{dot, product, solve};
use crate::metrics::{mean, quantile};
use crate::{Blocks, Goal, HeldOut};

/// The penalties on the step in log variance between neighbouring knots, and on the weight of strangeness, in cases' worth.
const SMOOTHNESS: f64 = 6.0;
const SHRINKAGE: f64 = 4.0;
/// The share of the predictions that lies beyond each outer knot.
const BEYOND: f64 = 0.03;
/// No squared miss counts as more than this many variances in one step, so that a wild one cannot throw the fit off.
const MOST_VARIANCES: f64 = 8.0;
const STEPS: usize = 40;
const DAMPING: f64 = 0.7;
/// The quantile at which blocks are compared, to tell how much their cases are worth.
const COMPARED_LEVEL: f64 = 0.8;

/// The margins for one label or one number, from its held-out probabilities or values and each row's `familiarity`.
pub fn fit(held_out: &HeldOut, familiarity: &[f64], goal: &Goal, blocks: &Blocks) -> Margins {
    let HeldOut { cases, outputs, counts } = held_out;
    let (widths, scores) = if goal.classifies() {
        let of_row = |(row, &case): (usize, &usize)| {
            let own = (0..outputs.ncols()).map(|class| goal.value(case, class) * outputs[(row, class)]).sum();
            deficit(own, outputs.row(row).max().unwrap_or(own))
        };
        (Widths::EVEN, cases.iter().enumerate().map(of_row).collect())
    } else {
        let predicted = outputs.col_as_slice(0);
        let misses = cases.iter().zip(predicted).map(|(&case, predicted)| (goal.value(case, 0) - predicted).abs());
        fit_widths(predicted, &Vec::from_iter(misses), familiarity, counts)
    };
    let quantiles = Quantiles::new(&scores, counts);
    let block_of_row = Vec::from_iter(cases.iter().map(|&case| blocks.of_cases()[case]));
    let worth = worth(&scores, counts, &block_of_row, quantiles.at(COMPARED_LEVEL));
    // A new case is one more among them, and may be the worst.
    let thresholds = LEVELS.map(|level| quantiles.at(level * (worth + 1.0) / worth).min(1e30) as f32);
    Margins { widths, thresholds, worth }
}

/// Fits the log variance of the `misses` by penalised Fisher scoring, as a generalised linear model.
///
/// Returns it with each miss over the width that a fit without that case would have given it, to first order.
fn fit_widths(predicted: &[f64], misses: &[f64], familiarity: &[f64], counts: &[f64]) -> (Widths, Vec<f64>) {
    let largest = misses.iter().copied().fold(0.0, f64::max);
    if !largest.is_normal() {
        return (Widths::EVEN, misses.to_vec());
    }
    let (rows, mean_count) = (misses.len(), mean(counts.iter().copied()));
    let weights = Vec::from_iter(counts.iter().map(|count| count / mean_count));
    let unit =
        largest * mean(misses.iter().zip(&weights).map(|(miss, weight)| weight * (miss / largest).powi(2))).sqrt();
    let level = |knot: usize| BEYOND + (1.0 - 2.0 * BEYOND) * knot as f64 / (WIDTH_KNOTS - 1) as f64;
    let knots: [f64; WIDTH_KNOTS] = array::from_fn(|knot| quantile(predicted, level(knot)));

    // A column for each row. The terms are a hat function at each knot, and last the strangeness.
    let terms = Mat::from_fn(WIDTH_KNOTS + 1, rows, |term, row| match term {
        WIDTH_KNOTS => strangeness(familiarity[row]),
        knot => interpolate(&knots, |other| f64::from(other == knot), predicted[row]),
    });
    let weighted = Mat::from_fn(terms.nrows(), rows, |term, row| weights[row] * terms[(term, row)]);
    let penalty = penalty();
    let inverse = solve(
        (product(weighted.as_ref(), terms.transpose()) + &penalty).as_ref(),
        Mat::identity(terms.nrows(), terms.nrows()).as_ref(),
    );
    let surplus =
        |row: usize, log_variance: f64| ((misses[row] / unit).powi(2) / log_variance.exp()).min(MOST_VARIANCES) - 1.0;
    let mut coefficients = Mat::<f64>::zeros(terms.nrows(), 1);
    for _ in 0..STEPS {
        let fitted = product(terms.transpose(), coefficients.as_ref());
        let surpluses = Mat::from_fn(rows, 1, |row, _| surplus(row, fitted[(row, 0)]));
        let gradient =
            product(weighted.as_ref(), surpluses.as_ref()) - product(penalty.as_ref(), coefficients.as_ref());
        coefficients += product(inverse.as_ref(), gradient.as_ref()) * DAMPING;
    }
    // A case is never trusted more for being odd.
    coefficients[(WIDTH_KNOTS, 0)] = coefficients[(WIDTH_KNOTS, 0)].max(0.0);

    let (fitted, pulls) =
        (product(terms.transpose(), coefficients.as_ref()), product(inverse.as_ref(), weighted.as_ref()));
    let score = |row: usize| {
        let (leverage, log_variance) =
            (dot(terms.col_as_slice(row), pulls.col_as_slice(row)).min(0.5), fitted[(row, 0)]);
        let without_it = log_variance - leverage / (1.0 - leverage) * surplus(row, log_variance);
        misses[row] / unit / (without_it / 2.0).exp()
    };
    let log_errors = array::from_fn(|knot| unit.ln() + coefficients[(knot, 0)] / 2.0);
    (
        Widths { knots, log_errors, strangeness_weight: coefficients[(WIDTH_KNOTS, 0)] / 2.0 },
        (0..rows).map(score).collect(),
    )
}

/// The matrix of the quadratic penalty on the terms of [`fit_widths`].
fn penalty() -> Mat<f64> {
    let mut penalty = Mat::zeros(WIDTH_KNOTS + 1, WIDTH_KNOTS + 1);
    for knot in 1..WIDTH_KNOTS {
        for (own, neighbour) in [(knot, knot - 1), (knot - 1, knot)] {
            penalty[(own, own)] += SMOOTHNESS;
            penalty[(own, neighbour)] -= SMOOTHNESS;
        }
    }
    penalty[(WIDTH_KNOTS, WIDTH_KNOTS)] = SHRINKAGE;
    penalty
}

/// How many independent cases would pin down the share of `scores` within `threshold` as well as these blocks do.
/// It lies between the number of blocks and the number of rows.
fn worth(scores: &[f64], counts: &[f64], block_of_row: &[usize], threshold: f64) -> f64 {
    let total: f64 = counts.iter().sum();
    let within = Vec::from_iter(scores.iter().map(|&score| f64::from(score <= threshold)));
    let share = dot(&within, counts) / total;
    let mut excess_of_block = BTreeMap::<usize, f64>::new();
    for ((&block, within), count) in block_of_row.iter().zip(within).zip(counts) {
        *excess_of_block.entry(block).or_default() += count / total * (within - share);
    }
    let (blocks, rows) = (excess_of_block.len() as f64, scores.len() as f64);
    if blocks < 2.0 {
        return blocks;
    }
    let variance = excess_of_block.values().map(|excess| excess * excess).sum::<f64>() * blocks / (blocks - 1.0);
    // Where all scores are within it, as when every label was right, the blocks show no dependence.
    if variance > 1e-18 { (share * (1.0 - share) / variance).clamp(blocks, rows) } else { rows }
}

/// Scores in ascending order, each with the share of the weight that lies at or before it.
struct Quantiles(Vec<(f64, f64)>);

impl Quantiles {
    fn new(scores: &[f64], weights: &[f64]) -> Self {
        let mut sorted = Vec::from_iter(scores.iter().copied().zip(weights.iter().copied()));
        sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (total, mut passed) = (weights.iter().sum::<f64>(), 0.0);
        for (_, share) in &mut sorted {
            passed += *share / total;
            *share = passed;
        }
        Self(sorted)
    }

    /// The least score with at least this share at or before it, or else the greatest.
    fn at(&self, level: f64) -> f64 {
        // The margin is for the rounding in the running sum.
        let found = self.0.get(self.0.partition_point(|&(_, share)| share < level - 1e-10));
        found.or(self.0.last()).map_or(0.0, |&(score, _)| score)
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::{Seed, normal};

    fn fit_values(predicted: &[f64], truth: &[f64], familiarity: &[f64], blocks: &Blocks) -> Margins {
        let column = |values: &[f64]| Mat::from_fn(values.len(), 1, |row, _| values[row]);
        let held_out = HeldOut::new((0..truth.len()).collect(), column(predicted));
        fit(&held_out, familiarity, &Goal::Values(column(truth)), blocks)
    }

    #[test]
    fn intervals_approach_the_normal_quantile_of_each_cases_own_deviation() {
        let (mut rng, cases) = (Seed(1).rng(), 20_000);
        let deviation = |predicted: f64, familiarity| (2.0 * predicted + 0.3 * strangeness(familiarity)).exp();
        let (predicted, familiarity): (Vec<f64>, Vec<f64>) = (0..cases).map(|_| rng.random::<(f64, f64)>()).unzip();
        let truth = |case: usize| predicted[case] + deviation(predicted[case], familiarity[case]) * normal(&mut rng);
        let margins =
            fit_values(&predicted, &Vec::from_iter((0..cases).map(truth)), &familiarity, &Blocks::independent(cases));
        for (level, quantile) in [(0.5, 0.674_490), (0.9, 1.644_854), (0.975, 2.241_403)] {
            for (at, familiarity) in [(0.1, 0.9), (0.5, 0.05), (0.9, 0.3)] {
                let (_, upper) = margins.widths.interval(margins.threshold(level).unwrap(), at, familiarity);
                let ratio = (upper - at) / (quantile * deviation(at, familiarity));
                assert!((ratio - 1.0).abs() < 0.06, "{level} at {at}: {ratio}");
            }
        }
    }

    #[test]
    fn few_cases_keep_their_level_on_average() {
        let (mut rng, mut covered) = (Seed(2).rng(), 0);
        for _ in 0..1000 {
            let predicted = Vec::from_iter((0..20).map(|_| normal(&mut rng)));
            let truth = Vec::from_iter(predicted.iter().map(|predicted| predicted + normal(&mut rng)));
            let margins = fit_values(&predicted[1..], &truth[1..], &[1.0; 19], &Blocks::independent(19));
            assert_eq!((margins.highest_level(), margins.threshold(0.96)), (0.95, None));
            let (lower, upper) = margins.widths.interval(margins.threshold(0.9).unwrap(), predicted[0], 1.0);
            covered += usize::from((lower..=upper).contains(&truth[0]));
        }
        // Three standard errors below. Widths from 18 cases are worse than from 19, which adds a little above.
        assert!((872..945).contains(&covered), "{covered}");
    }

    #[test]
    fn cases_that_err_alike_within_their_blocks_are_worth_one_each() {
        let (mut rng, blocks) = (Seed(3).rng(), Blocks::by_key((0..400).map(|case| case / 40)));
        let alike = Vec::from_iter((0..400).map(|case| f64::from(case / 40)));
        let apart = Vec::from_iter((0..400).map(|_| normal(&mut rng)));
        assert_eq!(fit_values(&[0.0; 400], &alike, &[1.0; 400], &blocks).worth, 10.0);
        assert!(fit_values(&[0.0; 400], &apart, &[1.0; 400], &blocks).worth > 150.0);
    }

    #[test]
    fn a_labels_threshold_is_the_conformal_rank_of_its_deficits() {
        // The true class has the odds 1 : e^(case − 5).
        let rival = |case: usize| 1.0 / (1.0 + (5.0 - case as f64).exp());
        let outputs = Mat::from_fn(9, 2, |case, class| if class == 0 { 1.0 - rival(case) } else { rival(case) });
        let goal = Goal::Classes { labels: vec![0; 9], classes: 2 };
        let margins = fit(&HeldOut::new((0..9).collect(), outputs), &[1.0; 9], &goal, &Blocks::independent(9));
        assert_eq!([0.5, 0.8, 0.9].map(|level| margins.threshold(level).unwrap()), [0.0, 2.0, 3.0]);
    }
}
