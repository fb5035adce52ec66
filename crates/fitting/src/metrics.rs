//! Measures of predictions against the truth. Each is NaN where it is undefined, as on no cases.

use faer::MatRef;

/// The index of the first largest value.
pub fn argmax(values: impl IntoIterator<Item = f64>) -> usize {
    values
        .into_iter()
        .enumerate()
        .fold((0, f64::NEG_INFINITY), |best, next| if next.1 > best.1 { next } else { best })
        .0
}

/// The least probability that [`log_loss`] credits, so that one confident mistake costs 36 and not infinity.
pub const PROBABILITY_FLOOR: f64 = f64::EPSILON;

/// The mean of some values.
pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (count, sum) = values.into_iter().fold((0.0, 0.0), |(count, sum), value| (count + 1.0, sum + value));
    sum / count
}

/// The quantile at `level` in [0, 1], linear between order statistics. O(n log n).
pub fn quantile(values: &[f64], level: f64) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    let Some(last) = sorted.len().checked_sub(1) else { return f64::NAN };
    let position = level.clamp(0.0, 1.0) * last as f64;
    let (below, above) = (sorted[position.floor() as usize], sorted[position.ceil() as usize]);
    if below == above { below } else { below + (above - below) * position.fract() }
}

/// The column of each row's largest score.
pub fn best_classes(scores: MatRef<'_, f64>) -> Vec<usize> {
    scores.row_iter().map(|row| argmax(row.iter().copied())).collect()
}

/// The share of cases whose predicted class is the true one.
pub fn accuracy(truth: &[usize], predicted: &[usize]) -> f64 {
    mean(truth.iter().zip(predicted).map(|(truth, predicted)| f64::from(truth == predicted)))
}

/// The mean of −ln p(true class), from a row of probabilities a case. A class with no column has probability 0.
pub fn log_loss(truth: &[usize], probabilities: MatRef<'_, f64>) -> f64 {
    let of_truth = |(case, &class)| if class < probabilities.ncols() { probabilities[(case, class)] } else { 0.0 };
    mean(truth.iter().enumerate().map(of_truth).map(surprise))
}

/// One case's part in the log loss: −ln of the probability that its true class was given.
pub fn surprise(probability: f64) -> f64 {
    0.0 - probability.max(PROBABILITY_FLOOR).ln()
}

/// The area under the ROC curve: the chance that a positive case scores above a negative one, ties counting half.
pub fn auc(positive: &[bool], scores: &[f64]) -> f64 {
    let mut order: Vec<usize> = (0..positive.len()).collect();
    order.sort_unstable_by(|&a, &b| scores[a].total_cmp(&scores[b]));
    let (mut negatives, mut positives, mut wins) = (0.0, 0.0, 0.0);
    for tied in order.chunk_by(|&a, &b| scores[a] == scores[b]) {
        let up = tied.iter().filter(|&&case| positive[case]).count() as f64;
        let down = tied.len() as f64 - up;
        wins += up * (negatives + down / 2.0);
        (negatives, positives) = (negatives + down, positives + up);
    }
    wins / (negatives * positives)
}

/// The root of the mean squared error, without overflow or underflow in the squares.
pub fn rmse(truth: &[f64], predicted: &[f64]) -> f64 {
    let errors = || truth.iter().zip(predicted).map(|(truth, predicted)| (truth - predicted).abs());
    let unit = errors().fold(f64::MIN_POSITIVE, f64::max);
    unit * mean(errors().map(|error| (error / unit).powi(2))).sqrt()
}

/// The mean absolute error.
pub fn mean_absolute_error(truth: &[f64], predicted: &[f64]) -> f64 {
    mean(truth.iter().zip(predicted).map(|(truth, predicted)| (truth - predicted).abs()))
}

/// R²: 1 less the mean squared error as a share of the truth's variance. Undefined for a constant truth.
pub fn r_squared(truth: &[f64], predicted: &[f64]) -> f64 {
    if truth.iter().all(|&value| value == truth[0]) {
        return f64::NAN;
    }
    let spread = rmse(truth, &vec![mean(truth.iter().copied()); truth.len()]);
    1.0 - (rmse(truth, predicted) / spread).powi(2)
}

/// How often each true class was given each predicted class.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Confusion {
    classes: usize,
    counts: Vec<usize>,
}

impl Confusion {
    /// Counts the pairs. All classes must be below `classes`.
    pub fn new(classes: usize, truth: &[usize], predicted: &[usize]) -> Self {
        let mut counts = vec![0; classes * classes];
        truth.iter().zip(predicted).for_each(|(truth, predicted)| counts[truth * classes + predicted] += 1);
        Self { classes, counts }
    }

    /// How often the cases of class `truth` were given each class.
    pub fn row(&self, truth: usize) -> &[usize] {
        &self.counts[truth * self.classes..][..self.classes]
    }

    /// The number of cases truly in `class`.
    pub fn support(&self, class: usize) -> usize {
        self.row(class).iter().sum()
    }

    /// The share of the cases in `class` that were found.
    pub fn recall(&self, class: usize) -> f64 {
        self.row(class)[class] as f64 / self.support(class) as f64
    }

    /// The share of the cases given `class` that are in it.
    pub fn precision(&self, class: usize) -> f64 {
        self.row(class)[class] as f64 / self.given(class) as f64
    }

    /// The harmonic mean of precision and recall.
    pub fn f1(&self, class: usize) -> f64 {
        2.0 * self.row(class)[class] as f64 / (self.support(class) + self.given(class)) as f64
    }

    /// The mean recall over the classes that have cases.
    pub fn balanced_accuracy(&self) -> f64 {
        mean((0..self.classes).filter(|&class| self.support(class) > 0).map(|class| self.recall(class)))
    }

    fn given(&self, class: usize) -> usize {
        (0..self.classes).map(|truth| self.row(truth)[class]).sum()
    }
}

/// A calibration curve: (mean stated probability, share that came true) in `bins` groups of nearly equal size.
pub fn reliability(came_true: &[bool], stated: &[f64], bins: usize) -> Vec<(f64, f64)> {
    let mut order: Vec<usize> = (0..stated.len()).collect();
    order.sort_by(|&a, &b| stated[a].total_cmp(&stated[b]));
    let groups = (0..bins).map(|bin| &order[bin * order.len() / bins..(bin + 1) * order.len() / bins]);
    let point = |group: &[usize]| {
        (mean(group.iter().map(|&case| stated[case])), mean(group.iter().map(|&case| f64::from(came_true[case]))))
    };
    groups.filter(|group| !group.is_empty()).map(point).collect()
}

#[cfg(test)]
mod tests {
    use faer::mat;
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn class_figures_match_a_count_by_hand() {
        let (truth, predicted) = ([0, 0, 0, 1, 1, 0], [0, 0, 1, 1, 2, 0]);
        let confusion = Confusion::new(3, &truth, &predicted);
        assert_eq!(accuracy(&truth, &predicted), 4.0 / 6.0);
        assert_eq!((confusion.recall(0), confusion.precision(1), confusion.f1(0)), (0.75, 0.5, 6.0 / 7.0));
        assert_eq!(confusion.balanced_accuracy(), 0.625);
        assert!(confusion.recall(2).is_nan());
        let probabilities = mat![[0.5, 0.5], [0.875, 0.125]];
        assert!((log_loss(&[0, 1], probabilities.as_ref()) - 4f64.ln()).abs() < 1e-15);
        assert_eq!(best_classes(probabilities.as_ref()), [0, 0]);
        assert_eq!(reliability(&[true, false, true, true], &[1.0, 0.25, 0.5, 0.75], 2), [(0.375, 0.5), (0.875, 1.0)]);
    }

    #[test]
    fn errors_keep_their_digits_in_any_unit() {
        for unit in [1e-200, 1.0, 1e200] {
            let (truth, predicted) = ([0.0, 4.0 * unit], [unit, 3.0 * unit]);
            assert!((rmse(&truth, &predicted) / unit - 1.0).abs() < 1e-15);
            assert!((mean_absolute_error(&truth, &predicted) / unit - 1.0).abs() < 1e-15);
            assert!((r_squared(&truth, &predicted) - 0.75).abs() < 1e-15);
        }
        assert_eq!((rmse(&[2.0], &[2.0]), quantile(&[4.0, 1.0, 2.0], 0.75)), (0.0, 3.0));
    }

    proptest! {
        #[test]
        fn auc_is_the_share_of_pairs_in_order(up in prop::collection::vec(0..5, 1..9), down in prop::collection::vec(0..5, 1..9)) {
            let pairs = up.iter().flat_map(|a| down.iter().map(move |b| f64::from(i32::signum(a - b) + 1) / 2.0));
            let positive: Vec<bool> = (0..up.len() + down.len()).map(|case| case < up.len()).collect();
            let scores: Vec<f64> = up.iter().chain(&down).map(|&score| f64::from(score)).collect();
            prop_assert_eq!(auc(&positive, &scores), mean(pairs));
        }
    }
}
