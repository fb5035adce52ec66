//! From scores to what a user asked for.

#[allow(unused_imports)]
use crate::float::Float;

/// What turns a case's scores into its prediction.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Output<'a> {
    /// p = softmax(`slope` · scores + `offsets`), with one score a class.
    Probabilities { slope: f64, offsets: &'a [f64] },
    /// Each value is its centre, plus its spread times its score.
    Values { centres: &'a [f64], spreads: &'a [f64] },
}

impl Output<'_> {
    /// Turns one case's scores into its probabilities or values.
    #[inline]
    pub fn apply(&self, scores: &mut [f64]) {
        match *self {
            Self::Probabilities { slope, offsets } => {
                scores.iter_mut().zip(offsets).for_each(|(score, offset)| *score = slope * *score + offset);
                softmax(scores);
            }
            Self::Values { centres, spreads } => {
                for ((score, centre), spread) in scores.iter_mut().zip(centres).zip(spreads) {
                    *score = centre + spread * *score;
                }
            }
        }
    }
}

/// Turns logits into probabilities, and returns log Σ exp of the logits.
#[inline]
pub fn softmax(logits: &mut [f64]) -> f64 {
    let largest = logits.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    logits.iter_mut().for_each(|logit| *logit = (*logit - largest).exp());
    let total: f64 = logits.iter().sum();
    logits.iter_mut().for_each(|logit| *logit /= total);
    largest + total.ln()
}
