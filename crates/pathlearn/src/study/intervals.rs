//! 95% confidence intervals of figures, from leaving out whole blocks of cases.
//!
//! The jackknife gives each figure's variance, and Student's t allows for there being few blocks. A share gets Wilson's
//! interval for the number of independent cases that would have that variance (after Korn and Graubard, 1998). An error
//! gets an interval on the scale of its logarithm.

use fitting::Blocks;
use fitting::metrics::mean;

use crate::Evaluation;

/// Past so many blocks, several are left out together.
const MOST_PARTS: usize = 100;
/// An error's interval reaches this much further up than down. A sample that happens to lack a bad group has both too
/// low an error and too low a variance, and even intervals then held the true RMSE in only 88% of simulations.
const UPWARD: f64 = 1.5;
/// The 97.5% quantile of the normal law.
const Z: f64 = 1.959_964;

/// The figures of an evaluation, and the coverage of any sets or intervals.
pub(super) fn figures(evaluation: &Evaluation) -> Vec<(&'static str, f64)> {
    let of_coverage = evaluation.coverage_figures().into_iter().filter(|(name, _)| *name != "coverage_level");
    evaluation.figures().into_iter().chain(of_coverage).collect()
}

/// The interval of each of [`figures`], where it has one. `blocks` are those of the evaluation's cases.
pub(super) fn intervals(evaluation: &Evaluation, blocks: &Blocks) -> Vec<Option<(f64, f64)>> {
    let parts = blocks.count().min(MOST_PARTS);
    let without = |part: usize| {
        fitting::interrupt::check();
        let kept = (0..evaluation.cases()).filter(|&case| blocks.of_cases()[case] % parts != part);
        figures(&evaluation.select(&Vec::from_iter(kept)))
    };
    let replicates = Vec::from_iter((0..parts).filter(|_| parts > 1).map(without));
    let interval = |(at, (name, value)): (usize, (&str, f64))| {
        // Half the width of the interval on some scale.
        let reach = |scale: fn(f64) -> f64| {
            let values: Vec<f64> = replicates.iter().map(|it| Some(scale(it.get(at)?.1))).collect::<Option<_>>()?;
            let centre = mean(values.iter().copied());
            let variance = (parts - 1) as f64 * mean(values.iter().map(|value| (value - centre).powi(2)));
            variance.is_finite().then(|| student(parts - 1) * variance.sqrt())
        };
        match name.strip_prefix("mean_").unwrap_or(name) {
            _ if parts < 2 || value.is_nan() => None,
            "rmse" | "mae" | "log_loss" | "width" => reach(f64::ln).map(|reach| around_error(value, reach)),
            // A set always holds the predicted class.
            "set_size" => reach(|size| size).map(|reach| ((value - reach).max(1.0), value + reach)),
            "r2" => {
                let (low, high) = around_error(1.0 - value, reach(|r2| (1.0 - r2).ln())?);
                Some((1.0 - high, 1.0 - low))
            }
            share => {
                let cases = evidence_for(share, evaluation, &Blocks::independent(evaluation.cases()));
                let draws = match reach(|share| share)? {
                    // Where nothing went wrong there is no variance to go by, and each block counts once.
                    reach if reach < 1e-12 => evidence_for(share, evaluation, blocks),
                    reach => cases.min(value * (1.0 - value) * (Z / reach).powi(2)),
                };
                Some(wilson(value, draws))
            }
        }
    };
    figures(evaluation).into_iter().enumerate().map(interval).collect()
}

/// How many of the `blocks` bear on a figure that is a share.
fn evidence_for(figure: &str, evaluation: &Evaluation, blocks: &Blocks) -> f64 {
    let classes = match evaluation {
        Evaluation::Classes(results) => results.truth().to_vec(),
        Evaluation::Novelty(results) => results.is_normal.iter().copied().map(usize::from).collect(),
        Evaluation::Values(_) | Evaluation::Several(_) => return blocks.count() as f64,
    };
    let mut pairs = Vec::from_iter(classes.into_iter().zip(blocks.of_cases()));
    pairs.sort_unstable();
    pairs.dedup();
    let of_class = |class: usize| pairs.iter().filter(|pair| pair.0 == class).count() as f64;
    match figure {
        "detection_rate" => of_class(0),
        "false_alarm_rate" => of_class(1),
        // Each class counts alike, so the rare ones limit what is known.
        "balanced_accuracy" | "auc" => {
            let inverses = Vec::from_iter(pairs.chunk_by(|a, b| a.0 == b.0).map(|class| 1.0 / class.len() as f64));
            (inverses.len() as f64 / mean(inverses)).min(blocks.count() as f64)
        }
        _ => blocks.count() as f64,
    }
}

/// The interval around an `error` whose logarithm is known to within `reach`.
fn around_error(error: f64, reach: f64) -> (f64, f64) {
    (error / reach.exp(), error * (UPWARD * reach).exp())
}

/// Wilson's interval around a share of so many independent `draws`.
fn wilson(share: f64, draws: f64) -> (f64, f64) {
    let centre = (draws * share + Z * Z / 2.0) / (draws + Z * Z);
    let reach = Z * (draws * share * (1.0 - share) + Z * Z / 4.0).sqrt() / (draws + Z * Z);
    ((centre - reach).clamp(0.0, share), (centre + reach).clamp(share, 1.0))
}

/// The 97.5% quantile of Student's t, to 0.002: from a table, and past it by Fisher's expansion.
fn student(freedom: usize) -> f64 {
    const TABLE: [f64; 9] = [12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262];
    let n = freedom as f64;
    let first = (Z.powi(3) + Z) / (4.0 * n);
    let second = (5.0 * Z.powi(5) + 16.0 * Z.powi(3) + 3.0 * Z) / (96.0 * n * n);
    let third = (3.0 * Z.powi(7) + 19.0 * Z.powi(5) + 17.0 * Z.powi(3) - 15.0 * Z) / (384.0 * n.powi(3));
    TABLE.get(freedom - 1).copied().unwrap_or(Z + first + second + third)
}

#[cfg(test)]
mod tests {
    use fitting::{Seed, normal};

    use super::*;
    use crate::{Mat, Target};

    /// Of a classifier that says "a" of every case, and is right where told.
    fn of_answers(right: &[bool]) -> Evaluation {
        let names = vec!["a".to_string(), "b".into()];
        let (mut evaluation, indices) =
            (Evaluation::new(Some(&names)), right.iter().map(|&it| usize::from(!it)).collect());
        let probabilities = Mat::from_fn(right.len(), 2, |_, class| [0.8, 0.2][class]);
        evaluation.add(probabilities.as_ref(), &Target::Classes { names, indices }).unwrap();
        evaluation
    }

    #[test]
    fn quantiles_and_intervals_are_those_of_the_tables() {
        for (freedom, quantile) in [(10, 2.228), (30, 2.042), (99, 1.984)] {
            assert!((student(freedom) - quantile).abs() < 2e-3, "{freedom}");
        }
        // Newcombe (1998), for 81 in 263.
        let (low, high) = wilson(81.0 / 263.0, 263.0);
        assert!((low - 0.2553).abs() < 1e-4 && (high - 0.3662).abs() < 1e-4);
    }

    #[test]
    fn a_faultless_result_is_as_sure_as_its_groups_are_many() {
        let accuracy = |blocks: Blocks| intervals(&of_answers(&[true; 200]), &blocks)[0];
        assert_eq!(accuracy(Blocks::independent(200)), Some(wilson(1.0, 200.0)));
        assert_eq!(accuracy(Blocks::by_key((0..200).map(|case| case / 50))), Some(wilson(1.0, 4.0)));
        assert_eq!(accuracy(Blocks::by_key([0; 200])), None);
    }

    /// A case's error is its group's plus its own, each of variance 1/2. So the RMSE is 1, and 84.13% lie below 1.
    #[test]
    fn intervals_hold_the_truth_where_groups_differ() {
        let (groups, size, trials) = (10, 30, 400);
        let (mut rng, blocks) = (Seed(1).rng(), Blocks::by_key((0..groups * size).map(|case| case / size)));
        let mut hits = [0; 2];
        for _ in 0..trials {
            let of_groups = Vec::from_iter((0..groups).map(|_| normal(&mut rng)));
            let error = |case: usize| (of_groups[case / size] + normal(&mut rng)) / 2f64.sqrt();
            let (errors, mut values) = (Vec::from_iter((0..groups * size).map(error)), Evaluation::new(None));
            let answers = of_answers(&Vec::from_iter(errors.iter().map(|&error| error < 1.0)));
            values.add(Mat::zeros(errors.len(), 1).as_ref(), &Target::Values(errors)).unwrap();
            for (hits, (evaluation, truth)) in hits.iter_mut().zip([(answers, 0.8413), (values, 1.0)]) {
                let (low, high) = intervals(&evaluation, &blocks)[0].unwrap();
                *hits += usize::from(low <= truth && truth <= high);
            }
        }
        assert!(hits.iter().all(|&hits| (0.92..0.99).contains(&(hits as f64 / f64::from(trials)))), "{hits:?}");
    }
}
