//! From scores to what a user asked for.

#[allow(unused_imports)]
use crate::float::Float;

/// What turns a case's scores into its prediction.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Output<'a> {
    /// p = softmax(`slope` · scores + `offsets`), with one score a class.
    Probabilities { slope: f64, offsets: &'a [f64] },
    /// The same for each of several labels in turn, which have so many `classes` and a slope each.
    Labels { classes: &'a [u32], slopes: &'a [f64], offsets: &'a [f64] },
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
            Self::Labels { classes, slopes, offsets } => {
                for (outputs, &slope) in outputs_of_labels(classes).zip(slopes) {
                    Output::Probabilities { slope, offsets: &offsets[outputs.clone()] }.apply(&mut scores[outputs]);
                }
            }
            Self::Values { centres, spreads } => {
                for ((score, centre), spread) in scores.iter_mut().zip(centres).zip(spreads) {
                    *score = centre + spread * *score;
                }
            }
        }
    }

    /// Brings the probabilities of an unfamiliar case nearer to equal. Values stay as they are.
    pub fn flatten(&self, row: &mut [f64], familiarity: f64) {
        match *self {
            Self::Probabilities { .. } => flatten(row, familiarity),
            Self::Labels { classes, .. } => {
                outputs_of_labels(classes).for_each(|outputs| flatten(&mut row[outputs], familiarity));
            }
            Self::Values { .. } => {}
        }
    }

    /// Whether it has finite numbers for just so many `outputs`.
    pub(crate) fn suits(&self, outputs: usize) -> bool {
        let are_finite = |numbers: &[f64], count| numbers.len() == count && numbers.iter().all(|it| it.is_finite());
        match *self {
            Self::Probabilities { slope, offsets } => slope.is_finite() && are_finite(offsets, outputs),
            Self::Labels { classes, slopes, offsets } => {
                let total: u64 = classes.iter().copied().map(u64::from).sum();
                total == outputs as u64 && are_finite(slopes, classes.len()) && are_finite(offsets, outputs)
            }
            Self::Values { centres, spreads } => are_finite(centres, outputs) && are_finite(spreads, outputs),
        }
    }
}

/// The outputs of each of several labels, which have so many `classes`.
pub fn outputs_of_labels(classes: &[u32]) -> impl Iterator<Item = core::ops::Range<usize>> {
    classes.iter().scan(0, |end, &count| {
        let start = core::mem::replace(end, *end + count as usize);
        Some(start..*end)
    })
}

/// About this share of ordinary cases have a lower familiarity. Cases below it are called unfamiliar.
pub const UNFAMILIAR: f64 = 0.01;

/// The factor on a case's log odds: 1 for a familiar one, and down to 0.02. It falls slowly at first, since one
/// ordinary case in a hundred is unfamiliar too.
pub fn trust(familiarity: f64) -> f64 {
    if familiarity >= UNFAMILIAR { 1.0 } else { (0.35 * (familiarity / UNFAMILIAR).ln()).exp().max(0.02) }
}

/// Brings the probabilities of an unfamiliar case nearer to equal. Their order stays.
pub fn flatten(probabilities: &mut [f64], familiarity: f64) {
    let trust = trust(familiarity);
    if trust < 1.0 {
        probabilities.iter_mut().for_each(|probability| *probability = trust * probability.max(f64::MIN_POSITIVE).ln());
        softmax(probabilities);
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
