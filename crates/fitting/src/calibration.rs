//! Class probabilities from class scores.

use faer::MatRef;
use pathlearn_runtime::Output;

use crate::Error;
use crate::exponential::softmax_by_class;
use crate::lbfgs::Lbfgs;
use crate::linalg::{dot, vectorised};

/// The prior on each offset is a Student's t. Near 0 it has this precision, in cases' worth of log-likelihood.
const OFFSET_PRECISION: f64 = 4.0;
/// Its tails are heavy, because a rare class may need a very large offset.
const OFFSET_FREEDOM: f64 = 4.0;
/// With less evidence than this that anything was learnt, the probabilities are brought nearer to equal.
pub(crate) const CONVINCING: f64 = 4.0;
/// The log odds that a typical lead in score is given when nothing could be held out: 0.6 against 0.4.
const CAUTIOUS_LOG_ODDS: f64 = 0.4;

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
    /// are shrunk to 0. A class with no weight here plays no part, and keeps an offset of 0.
    pub fn fit(scores: MatRef<'_, f64>, labels: &[usize], weights: &[f64]) -> Result<Self, Error> {
        Self::fit_worth(scores, labels, weights, labels.len() as f64, labels.len() as f64)
    }

    /// As [`Self::fit`], on rows that are worth so many independent `cases`, and so many `draws` of the classes' offsets.
    pub(crate) fn fit_worth(
        scores: MatRef<'_, f64>,
        labels: &[usize],
        weights: &[f64],
        cases: f64,
        draws: f64,
    ) -> Result<Self, Error> {
        let (total, mut shares) = (weights.iter().sum::<f64>(), vec![0.0; scores.ncols()]);
        labels.iter().zip(weights).for_each(|(&label, weight)| shares[label] += weight / total);
        let present: Vec<usize> = (0..shares.len()).filter(|&class| shares[class] > 0.0).collect();
        // Centred scores keep the slope and the offsets from standing in for each other, which would stall the search.
        let mean = |&class: &usize| scores.col(class).iter().zip(weights).map(|(a, b)| a * b).sum::<f64>() / total;
        let means: Vec<f64> = present.iter().map(mean).collect();
        let mut centred = Vec::with_capacity(labels.len() * present.len());
        for (&class, mean) in present.iter().zip(&means) {
            centred.extend(scores.col(class).iter().map(|score| score - mean));
        }
        let spread = (dot(&centred, &centred) / centred.len() as f64).sqrt().max(1e-6 * scores.norm_max()).max(1e-100);
        let (classes, smoothing) = (present.len(), 1.0 / (cases + 1.0));
        let overall = means.iter().sum::<f64>() / classes as f64;
        let offset = |point: &[f64], at: usize| point[1 + at] - point[0].exp() / spread * (means[at] - overall);
        let weights = Vec::from_iter(weights.iter().map(|weight| weight / total));
        // Each class's share of the smoothed labels, and the mean score that those give a case.
        let (mut wanted_shares, mut wanted_score) = (vec![0.0; classes], 0.0);
        for ((&class, share), scores) in present.iter().zip(&mut wanted_shares).zip(centred.chunks(labels.len())) {
            for ((&label, weight), score) in labels.iter().zip(&weights).zip(scores) {
                let target = smoothing / classes as f64 + if class == label { 1.0 - smoothing } else { 0.0 };
                *share += weight * target;
                wanted_score += weight * target * score;
            }
        }
        let mut probabilities = centred.clone();
        // The point is the log of the slope, which keeps it positive, and then the offsets of the centred scores.
        let mut loss = |point: &[f64], gradient: &mut [f64]| {
            let (slope, shifts, mut value) = (point[0].exp() / spread, &point[1..], 0.0);
            gradient[0] = 0.0;
            for at in 0..classes {
                let offset = offset(point, at);
                let growth = 1.0 + OFFSET_PRECISION * offset * offset / OFFSET_FREEDOM;
                value += OFFSET_FREEDOM / 2.0 * growth.ln() / draws;
                gradient[1 + at] = OFFSET_PRECISION * offset / growth / draws;
                gradient[0] += gradient[1 + at] * (offset - shifts[at]);
            }
            vectorised(
                #[inline(always)]
                || {
                    let by_class = probabilities.chunks_mut(labels.len()).zip(centred.chunks(labels.len()));
                    for ((logits, scores), shift) in by_class.zip(shifts) {
                        logits.iter_mut().zip(scores).for_each(|(logit, score)| *logit = slope * score + shift);
                    }
                    value += dot(&weights, &softmax_by_class(&mut probabilities, labels.len()));
                    for (at, of_class) in probabilities.chunks_mut(labels.len()).enumerate() {
                        gradient[1 + at] += dot(of_class, &weights) - wanted_shares[at];
                        of_class.iter_mut().zip(&weights).for_each(|(probability, weight)| *probability *= weight);
                    }
                    gradient[0] += slope * (dot(&probabilities, &centred) - wanted_score);
                },
            );
            value - slope * wanted_score - dot(shifts, &wanted_shares)
        };
        let found =
            Lbfgs { tolerance: 1e-7, iterations: 100, ..Lbfgs::default() }.minimise(&mut loss, vec![0.0; classes + 1]);
        if !found.value.is_finite() {
            return Err(Error::NotFinite { what: "a held-out score" });
        }
        // Twice the log likelihood ratio against equal odds. Luck alone gives up to about `CONVINCING`.
        let evidence = 2.0 * cases * ((classes as f64).ln() - found.value);
        let trust = (evidence / CONVINCING).clamp(0.25, 1.0);
        let mut offsets = vec![0.0; shares.len()];
        present.iter().enumerate().for_each(|(at, &class)| offsets[class] = trust * offset(&found.point, at));
        Self::new(trust * found.point[0].exp() / spread, offsets)
    }

    /// For a model of which nothing could be held out, from its `scores` on its own training cases. It keeps the order
    /// of the classes, and claims little.
    pub(crate) fn cautious(scores: MatRef<'_, f64>) -> Result<Self, Error> {
        let lead = |row: faer::RowRef<'_, f64>| row.max().unwrap_or(0.0) - row.min().unwrap_or(0.0);
        let typical = crate::metrics::mean(scores.row_iter().map(lead));
        Self::new(
            if typical > 1e-9 { CAUTIOUS_LOG_ODDS / typical } else { CAUTIOUS_LOG_ODDS },
            vec![0.0; scores.ncols()],
        )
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
        let scores = Mat::from_fn(9, 2, |case, class| if case % 2 == class { 1.0 } else { -1.0 });
        let mut row = [1.0, -1.0];
        Calibration::fit(
            scores.as_ref(),
            &[0, 1, 0, 1, 0, 1, 0, 1, 0],
            &[1.25, 1.25, 1.25, 1.25, 1.0, 1.25, 0.75, 1.25, 0.75],
        )
        .unwrap()
        .apply(&mut row);
        assert!((row[0] - 0.95).abs() < 1e-3, "{row:?}");
    }
}
