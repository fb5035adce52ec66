//! What a fit's held-out scores say: how to calibrate, how good the model is, and which labels look wrong.

use faer::Mat;
use fitting::{Calibration, Supervision, argmax};

use crate::Error;

/// The most training cases reported as likely to be mislabelled.
const SUSPECTS: usize = 20;

/// Scores from fits that did not see the case.
pub(crate) struct HeldOut {
    pub(crate) cases: Vec<usize>,
    /// A row for each of `cases`.
    pub(crate) scores: Mat<f64>,
    /// So many of them, from the first, are a fair sample. The others were picked for their large errors.
    pub(crate) sampled: usize,
}

impl HeldOut {
    /// The weighted mean, over the fair sample, of a number for each row.
    fn mean(&self, supervision: &Supervision, value: impl Fn(usize) -> f64) -> f64 {
        let weights = || self.cases[..self.sampled].iter().map(|&case| supervision.weights[case]);
        weights().enumerate().map(|(row, weight)| weight * value(row)).sum::<f64>() / weights().sum::<f64>()
    }

    /// The root mean squared error, in the goal's units.
    pub(crate) fn rmse(&self, supervision: &Supervision) -> f64 {
        let error = |row: usize| supervision.goal.squared_error(self.cases[row], self.scores.row(row).iter().copied());
        self.mean(supervision, error).sqrt()
    }

    /// Calibrates on the fair sample, and returns its accuracy too. Any case that is given another class is a suspect,
    /// the least probable label first.
    pub(crate) fn calibrate(
        &self,
        supervision: &Supervision,
        labels: &[usize],
    ) -> Result<(Calibration, f64, Vec<usize>), Error> {
        let (labels, classes) = (paths::pick(labels, &self.cases), self.scores.ncols());
        let weights = paths::pick(&supervision.validation_weights, &self.cases);
        let calibration = if weights[..self.sampled].iter().any(|&weight| weight > 0.0) {
            Calibration::fit(self.scores.subrows(0, self.sampled), &labels[..self.sampled], &weights[..self.sampled])?
        } else {
            // With one case a class nothing can be held out. A score of 1 then gets about even odds.
            Calibration::new((classes as f64).ln(), vec![0.0; classes])?
        };
        let judge = |(row, &label): (usize, &usize)| {
            let mut probabilities: Vec<f64> = self.scores.row(row).iter().copied().collect();
            calibration.apply(&mut probabilities);
            (argmax(probabilities.iter().copied()) == label, probabilities[label])
        };
        let (right, of_label): (Vec<bool>, Vec<f64>) = labels.iter().enumerate().map(judge).unzip();
        let mut suspects: Vec<usize> = (0..labels.len()).filter(|&row| !right[row] && weights[row] > 0.0).collect();
        suspects.sort_by(|&a, &b| of_label[a].total_cmp(&of_label[b]));
        suspects.truncate(SUSPECTS);
        Ok((calibration, self.mean(supervision, |row| f64::from(right[row])), paths::pick(&self.cases, &suspects)))
    }
}
