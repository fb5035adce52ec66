//! The figures of an answer that ignores the case.

use fitting::metrics::{mean, mean_absolute_error, rmse};

use crate::{Evaluation, ValueResults};

/// A `figure` of always giving the class shares of these very cases, or their mean value, or of a detector that raises
/// as many alarms at random. Knowing these cases favours the baseline a little.
pub(super) fn baseline(evaluation: &Evaluation, figure: &str) -> Option<f64> {
    match (evaluation, figure) {
        (Evaluation::Several(results), _) => {
            let (figure, known) =
                (figure.strip_prefix("mean_")?, results.targets.iter().filter(|it| !it.cases.is_empty()));
            let each = known.map(|target| baseline(&target.evaluation, figure));
            Some(mean(each.flatten())).filter(|mean| !mean.is_nan())
        }
        (_, "auc") => Some(0.5),
        (_, "r2") => Some(0.0),
        (Evaluation::Classes(results), _) => {
            let mut counts = vec![0.0; results.labels().len()];
            results.truth().iter().for_each(|&class| counts[class] += 1.0);
            let shares = counts.into_iter().filter(|&count| count > 0.0).map(|count| count / evaluation.cases() as f64);
            match figure {
                "accuracy" => shares.reduce(f64::max),
                "balanced_accuracy" => Some(1.0 / shares.count() as f64),
                "log_loss" => Some(shares.map(|share| share * share.recip().ln()).sum()),
                _ => None,
            }
        }
        (Evaluation::Values(ValueResults { truth, .. }), _) => {
            let always = vec![mean(truth.iter().copied()); truth.len()];
            match figure {
                "rmse" => Some(rmse(truth, &always)),
                "mae" => Some(mean_absolute_error(truth, &always)),
                _ => None,
            }
        }
        // With one kind of case, as many alarms are the very same figure.
        (Evaluation::Novelty(results), _) if results.is_normal.iter().all(|&it| it == results.is_normal[0]) => None,
        (Evaluation::Novelty(results), _) => {
            Some(mean(results.novelty.iter().map(|&it| f64::from(it > results.limit))))
        }
    }
}
