//! The training data of one binary task.

use faer::MatRef;
use linsde::Law;
use paths::Paths;

use crate::Error;

/// Labelled, weighted paths, reduced to the Legendre moments that one [`Law`] reads.
#[derive(Clone, Debug)]
pub struct Sample {
    pub(crate) moments: Moments,
    pub(crate) labels: Labels,
}

impl Sample {
    /// `positive` is true for the label v = +1. Without `weights` every case counts once.
    pub fn new(law: &Law, paths: &Paths<'_>, positive: &[bool], weights: Option<&[f64]>) -> Result<Self, Error> {
        Self::labelled(Moments::new(law, paths)?, positive, fitting::case_weights(weights, paths.len())?)
    }

    /// The same paths and weights under other labels.
    pub fn relabelled(&self, positive: &[bool]) -> Result<Self, Error> {
        Self::labelled(self.moments.clone(), positive, self.labels.weights.clone())
    }

    fn labelled(moments: Moments, positive: &[bool], weights: Vec<f64>) -> Result<Self, Error> {
        Error::check_count("labels", weights.len(), positive.len())?;
        let signs = positive.iter().map(|&positive| if positive { 1.0 } else { -1.0 }).collect();
        Ok(Self { moments, labels: Labels { signs, weights } })
    }

    /// The moments, with a row a case, laid out as (channel, degree).
    pub fn moments(&self) -> MatRef<'_, f64> {
        self.moments.matrix()
    }

    /// The labels v, as ±1.
    pub fn signs(&self) -> &[f64] {
        &self.labels.signs
    }

    /// The cases of positive weight and their labels, after checking that both classes are there for `law` to fit.
    pub(crate) fn for_fitting(&self, law: &Law) -> Result<(Vec<usize>, Labels), Error> {
        Error::check_count("moments a channel", law.legendre().terms(), self.moments.terms)?;
        let Labels { signs, weights } = &self.labels;
        let cases: Vec<usize> = (0..signs.len()).filter(|&case| weights[case] > 0.0).collect();
        let pick = |values: &[f64]| cases.iter().map(|&case| values[case]).collect();
        let labels = Labels { signs: pick(signs), weights: pick(weights) };
        if labels.totals().contains(&0.0) { Err(Error::OneClass) } else { Ok((cases, labels)) }
    }
}

/// Legendre moments, laid out as (case, channel, degree).
#[derive(Clone, Debug)]
pub(crate) struct Moments {
    pub(crate) channels: usize,
    pub(crate) terms: usize,
    values: Vec<f64>,
}

impl Moments {
    pub(crate) fn new(law: &Law, paths: &Paths<'_>) -> Result<Self, Error> {
        if paths.is_empty() || paths.channel_count() == 0 {
            return Err(Error::Empty);
        }
        let legendre = law.legendre();
        Ok(Self { channels: paths.channel_count(), terms: legendre.terms(), values: legendre.moments(paths)? })
    }

    pub(crate) fn width(&self) -> usize {
        self.channels * self.terms
    }

    pub(crate) fn row(&self, case: usize) -> &[f64] {
        &self.values[case * self.width()..][..self.width()]
    }

    pub(crate) fn matrix(&self) -> MatRef<'_, f64> {
        MatRef::from_row_major_slice(&self.values, self.values.len() / self.width(), self.width())
    }

    /// The mean row of `cases`.
    pub(crate) fn mean(&self, cases: &[usize]) -> Vec<f64> {
        let mut mean = vec![0.0; self.width()];
        cases.iter().for_each(|&case| fitting::linalg::add_scaled(&mut mean, 1.0 / cases.len() as f64, self.row(case)));
        mean
    }
}

/// The sign and the weight of each case.
#[derive(Clone, Debug)]
pub(crate) struct Labels {
    pub(crate) signs: Vec<f64>,
    pub(crate) weights: Vec<f64>,
}

impl Labels {
    /// The weight of the negative class, and of the positive one.
    pub(crate) fn totals(&self) -> [f64; 2] {
        let mut totals = [0.0; 2];
        self.signs.iter().zip(&self.weights).for_each(|(&sign, weight)| totals[usize::from(sign > 0.0)] += weight);
        totals
    }

    /// Gives each class half of the total weight.
    pub(crate) fn balanced(mut self) -> Self {
        let totals = self.totals();
        let factors = totals.map(|total| (totals[0] + totals[1]) / (2.0 * total));
        self.weights
            .iter_mut()
            .zip(&self.signs)
            .for_each(|(weight, &sign)| *weight *= factors[usize::from(sign > 0.0)]);
        self
    }

    /// The factor that would make `scores` log odds, if they were Gaussian with one variance in both classes, to which
    /// `blur` is added. The classes must be balanced. Without it one task's scores can be thousands of times another's.
    pub(crate) fn odds_factor(&self, scores: &[f64], blur: f64) -> f64 {
        let pairs = scores.iter().zip(&self.signs);
        let (middle, half) =
            (self.mean(scores.iter().copied()), self.mean(pairs.clone().map(|(score, sign)| score * sign)));
        let variance = blur + self.mean(pairs.map(|(score, sign)| (score - middle - sign * half).powi(2)));
        (2.0 * half / variance).max(0.1 / variance.sqrt())
    }

    /// The weighted mean of one value a case.
    pub(crate) fn mean(&self, values: impl Iterator<Item = f64>) -> f64 {
        values.zip(&self.weights).map(|(value, weight)| value * weight).sum::<f64>() / self.weights.iter().sum::<f64>()
    }
}
