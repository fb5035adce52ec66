//! Class probabilities from class scores.

use faer::MatRef;
use pathlearn_runtime::{Output, softmax};

use crate::Error;
use crate::lbfgs::Lbfgs;

/// The precision of the Gaussian prior on each offset, in cases' worth of log-likelihood.
const OFFSET_PRECISION: f64 = 4.0;

/// p = softmax(`slope` · scores + `offsets`), with one score a class. A binary margin z enters as (−z, z).
#[derive(Clone, Debug, PartialEq)]
pub struct Calibration {
    slope: f64,
    offsets: Vec<f64>,
}

impl Calibration {
    /// Checks stored parameters.
    pub fn new(slope: f64, offsets: Vec<f64>) -> Result<Self, Error> {
        let finite = slope.is_finite() && offsets.iter().all(|offset| offset.is_finite());
        if finite { Ok(Self { slope, offsets }) } else { Err(Error::NotFinite { what: "the calibration" }) }
    }

    /// Maximises the weighted likelihood of `labels` on scores (a row a case) from fits that did not see those cases.
    ///
    /// One case's worth of label mass is spread over all classes, so separable scores give a finite slope. The offsets
    /// are shrunk to 0, so a class with one member, whose held-out score is always poor, keeps a usable probability.
    pub fn fit(scores: MatRef<'_, f64>, labels: &[usize], weights: &[f64]) -> Result<Self, Error> {
        let (cases, classes) = scores.shape();
        let rows: Vec<f64> = (0..cases).flat_map(|case| scores.row(case).iter().copied()).collect();
        let spread = (rows.iter().map(|score| score * score).sum::<f64>() / rows.len() as f64).sqrt().max(1e-100);
        let (total, smoothing) = (weights.iter().sum::<f64>(), 1.0 / (cases as f64 + 1.0));
        let mut logits = vec![0.0; classes];
        // The point is (log slope, offsets), so the slope stays positive.
        let mut loss = |point: &[f64], gradient: &mut [f64]| {
            let (slope, offsets) = (point[0].exp() / spread, &point[1..]);
            let precision = OFFSET_PRECISION / cases as f64;
            let mut value = precision / 2.0 * crate::linalg::dot(offsets, offsets);
            gradient[0] = 0.0;
            gradient[1..].iter_mut().zip(offsets).for_each(|(entry, offset)| *entry = precision * offset);
            for ((row, &label), weight) in rows.chunks_exact(classes).zip(labels).zip(weights) {
                let weight = weight / total;
                logits.iter_mut().enumerate().for_each(|(class, logit)| *logit = slope * row[class] + offsets[class]);
                value += weight * softmax(&mut logits);
                for (class, probability) in logits.iter().enumerate() {
                    let target = smoothing / classes as f64 + if class == label { 1.0 - smoothing } else { 0.0 };
                    value -= weight * target * (slope * row[class] + offsets[class]);
                    gradient[0] += weight * (probability - target) * slope * row[class];
                    gradient[1 + class] += weight * (probability - target);
                }
            }
            value
        };
        let found =
            Lbfgs { tolerance: 1e-7, iterations: 100, ..Lbfgs::default() }.minimise(&mut loss, vec![0.0; classes + 1]);
        if !found.value.is_finite() {
            return Err(Error::NotFinite { what: "a held-out score" });
        }
        Self::new(found.point[0].exp() / spread, found.point[1..].to_vec())
    }

    /// The factor on every score.
    pub fn slope(&self) -> f64 {
        self.slope
    }

    /// The shift of each class's logit.
    pub fn offsets(&self) -> &[f64] {
        &self.offsets
    }

    /// Turns one case's scores into its probabilities.
    pub fn apply(&self, scores: &mut [f64]) {
        self.view().apply(scores);
    }

    /// The form that the runtime applies.
    pub fn view(&self) -> Output<'_> {
        Output::Probabilities { slope: self.slope, offsets: &self.offsets }
    }
}

/// The index of the first largest value.
pub fn argmax(values: impl IntoIterator<Item = f64>) -> usize {
    values
        .into_iter()
        .enumerate()
        .fold((0, f64::NEG_INFINITY), |best, next| if next.1 > best.1 { next } else { best })
        .0
}

#[cfg(test)]
mod tests {
    use faer::Mat;
    use rand::RngExt;

    use super::*;
    use crate::{Seed, normal};

    #[test]
    fn recovers_the_logistic_law_that_drew_the_labels() {
        let mut rng = Seed(3).rng();
        let margins: Vec<f64> = (0..20_000).map(|_| normal(&mut rng)).collect();
        let draw = |z: &f64| usize::from(rng.random::<f64>() < 1.0 / (1.0 + (-3.0 * z - 0.5).exp()));
        let labels: Vec<usize> = margins.iter().map(draw).collect();
        let scores = Mat::from_fn(margins.len(), 2, |case, class| margins[case] * (2.0 * class as f64 - 1.0));
        let fitted = Calibration::fit(scores.as_ref(), &labels, &vec![1.0; labels.len()]).unwrap();
        assert!((fitted.slope() - 1.5).abs() < 0.05, "{fitted:?}");
        assert!((fitted.offsets()[1] - fitted.offsets()[0] - 0.5).abs() < 0.06, "{fitted:?}");
    }

    #[test]
    fn separable_scores_stop_short_of_certainty() {
        let scores = Mat::from_fn(4, 2, |case, class| if case % 2 == class { 1.0 } else { -1.0 });
        let mut row = [1.0, -1.0];
        Calibration::fit(scores.as_ref(), &[0, 1, 0, 1], &[1.0; 4]).unwrap().apply(&mut row);
        assert!((row[0] - 0.9).abs() < 1e-3, "{row:?}");
    }
}
