//! What held-out scores say about a fit: how to calibrate it, how good it is, and which targets look wrong.

use faer::{Mat, MatRef};

use crate::calibration::CONVINCING;
use crate::metrics::{mean, quantile, surprise};
use crate::shares::{self, Shares};
use crate::{Blocks, Calibration, Error, Goal, Supervision, argmax};

/// A block counts for at most so many cases, so that two or three that agree do not make a model certain.
const BLOCK_WORTH: f64 = 50.0;
/// The most training cases reported as likely to be mislabelled.
const SUSPECTS: usize = 20;
/// A label is doubted only if the model finds this share of its class, and is this sure of another class that it finds
/// as well.
const GOOD_ENOUGH: f64 = 0.75;
/// The case must also make its label this much less probable than the label's share of the cases.
const AGAINST: f64 = 0.3;
/// A value is doubted if it is missed by this many times what four cases in five stay within. That is ten deviations of
/// normal errors.
const FAR_OFF: f64 = 8.0;

/// Outputs for training cases, each from a fit that did not see the case's block.
#[derive(Clone, Debug, PartialEq)]
pub struct HeldOut {
    /// The positions of those cases.
    pub cases: Vec<usize>,
    /// A row for each.
    pub outputs: Mat<f64>,
    /// How many training cases each stands for, where only a sample was held out.
    pub counts: Vec<f64>,
}

/// What a fit's held-out scores showed.
#[derive(Clone, Debug, PartialEq)]
pub struct Assessment {
    /// How a classifier's scores become probabilities.
    pub calibration: Option<Calibration>,
    /// The held-out probabilities or values.
    pub predictions: HeldOut,
    /// A classifier's weighted accuracy.
    pub accuracy: Option<f64>,
    /// A classifier's weighted log loss, or a regressor's weighted RMSE.
    pub loss: f64,
    /// Cases whose target the other blocks contradict, the most doubtful first.
    pub suspects: Vec<usize>,
    /// Twice the log likelihood ratio of a classifier's held-out probabilities against equal ones.
    evidence: f64,
}

impl Assessment {
    /// The calibration for the best of `tried` classifiers, which gives its own training cases these `scores`. One of many
    /// can look good by luck, so unless the evidence is more than that, it claims no more than a cautious one.
    pub fn calibration_of_best(&self, tried: usize, scores: MatRef<'_, f64>) -> Result<Option<Calibration>, Error> {
        let Some(fitted) = &self.calibration else { return Ok(None) };
        let cautious = Calibration::cautious(scores)?;
        let may_be_luck = self.evidence < CONVINCING + 3.0 * (tried as f64).ln();
        Ok(Some(if may_be_luck && cautious.slope() < fitted.slope() { cautious } else { fitted.clone() }))
    }

    /// The same, if case i of the fit is known to the caller as `cases[i]`.
    pub fn renumbered(mut self, cases: &[usize]) -> Self {
        self.predictions.cases.iter_mut().chain(&mut self.suspects).for_each(|case| *case = cases[*case]);
        self
    }

    /// The same for a regressor that was fitted to (value − centre) / spread, in the values' own units.
    pub fn in_units(mut self, centres: &[f64], spreads: &[f64]) -> Self {
        let scores = &self.predictions.outputs;
        let value = |row, at: usize| centres[at] + spreads[at] * scores[(row, at)];
        self.predictions.outputs = Mat::from_fn(scores.nrows(), scores.ncols(), value);
        self.loss *= mean(spreads.iter().copied());
        self
    }
}

impl HeldOut {
    /// A sample in which every case stands for as many others.
    pub fn new(cases: Vec<usize>, outputs: Mat<f64>) -> Self {
        Self { counts: vec![1.0; cases.len()], cases, outputs }
    }

    /// Corrects least-squares scores of classes for the change in the classes' shares when `blocks` were held out.
    pub fn restore_shares(&mut self, supervision: &Supervision, blocks: &Blocks) {
        if let Goal::Classes { labels, .. } = &supervision.goal
            && supervision.can_hold_out()
        {
            shares::restore(&mut self.outputs, &self.cases, labels, &supervision.weights, blocks);
        }
    }

    /// As [`Self::assess`], for the scores of [`Supervision::folds`]. Those fits were trained on the classes that cannot be
    /// held out, so each such class counts as one case in the calibration, which could otherwise never predict it.
    pub fn assess_folds(self, supervision: &Supervision) -> Result<Assessment, Error> {
        let (labels, mut calibrating) = (supervision.goal.strata(), self.weights(&supervision.validation_weights));
        let mut rows_of_class = vec![0.0; supervision.goal.outputs()];
        self.cases.iter().for_each(|&case| rows_of_class[labels[case]] += 1.0);
        for (weight, &case) in calibrating.iter_mut().zip(&self.cases).filter(|(weight, _)| **weight == 0.0) {
            *weight = supervision.weights[case] / rows_of_class[labels[case]];
        }
        self.assess_with(&calibrating, supervision)
    }

    /// Calibrates these scores, and measures them. If nothing could be held out, the figures mean nothing.
    pub fn assess(self, supervision: &Supervision) -> Result<Assessment, Error> {
        let calibrating = self.weights(&supervision.validation_weights);
        self.assess_with(&calibrating, supervision)
    }

    /// `calibrating` has each row's weight in the calibration.
    fn assess_with(self, calibrating: &[f64], supervision: &Supervision) -> Result<Assessment, Error> {
        match &supervision.goal {
            Goal::Classes { labels, .. } => self.assess_classes(labels, calibrating, supervision),
            Goal::Values(values) => Ok(self.assess_values(values, supervision)),
        }
    }

    /// The weight of each row, from one for each training case.
    fn weights(&self, of_case: &[f64]) -> Vec<f64> {
        self.cases.iter().zip(&self.counts).map(|(&case, count)| count * of_case[case]).collect()
    }

    fn assess_classes(
        mut self,
        labels: &[usize],
        calibrating: &[f64],
        supervision: &Supervision,
    ) -> Result<Assessment, Error> {
        let (rows, classes) = self.outputs.shape();
        let shares = Shares::new(labels, classes, supervision);
        let labels: Vec<usize> = self.cases.iter().map(|&case| labels[case]).collect();
        let (weights, validation) = (self.weights(&supervision.weights), self.weights(&supervision.validation_weights));
        let calibration = if validation.iter().any(|&weight| weight > 0.0) {
            let covered = (self.counts.iter().sum::<f64>() / supervision.weights.len() as f64).min(1.0);
            let cases = covered * shares.effective_cases;
            // Scores that lean to one class in a held-out block are one draw, however many cases it has. Only unequal
            // shares are a reason for a new block to lean the same way.
            let blocks = if shares.are_unequal { cases } else { supervision.blocks.count() as f64 };
            let (cases, draws) = (cases.min(BLOCK_WORTH * blocks), cases.min(blocks));
            Calibration::fit_worth(self.outputs.as_ref(), &labels, calibrating, cases, draws)?
        } else {
            Calibration::cautious(self.outputs.as_ref())?
        };
        // Shares and offsets were fitted to these very labels. Where the classes may well be equally common, leaning
        // towards the commoner would only count the luck of the sample as accuracy, so the figure goes without.
        let mean_score = |class| weighted_mean(&weights, |row| self.outputs[(row, class)]);
        let lean: Vec<f64> = (0..classes).map(mean_score).collect();
        let mut predicted = Vec::with_capacity(rows);
        for row in 0..rows {
            let mut outputs: Vec<f64> = self.outputs.row(row).iter().copied().collect();
            let unleaning = argmax(outputs.iter().enumerate().map(|(class, score)| score - lean[class]));
            calibration.apply(&mut outputs);
            predicted.push(if shares.are_unequal { argmax(outputs.iter().copied()) } else { unleaning });
            outputs.into_iter().enumerate().for_each(|(class, probability)| self.outputs[(row, class)] = probability);
        }
        let is_right = |row: usize| f64::from(predicted[row] == labels[row] && validation[row] > 0.0);
        let of_label = |row: usize| self.outputs[(row, labels[row])];

        let (mut found, mut present) = (vec![0.0; classes], vec![0.0; classes]);
        for row in 0..rows {
            found[labels[row]] += weights[row] * is_right(row);
            present[labels[row]] += weights[row];
        }
        let is_learnt = |class: usize| found[class] > 0.0 && found[class] >= GOOD_ENOUGH * present[class];
        let is_suspect = |&row: &usize| {
            let (label, other) = (labels[row], predicted[row]);
            let is_contradicted =
                self.outputs[(row, other)] >= GOOD_ENOUGH && of_label(row) < AGAINST * shares.of_class[label];
            other != label && is_learnt(label) && is_learnt(other) && is_contradicted
        };
        let counted = if supervision.can_hold_out() { &validation } else { &weights };
        let loss = weighted_mean(counted, |row| surprise(of_label(row)));
        Ok(Assessment {
            calibration: Some(calibration),
            accuracy: Some(weighted_mean(&weights, is_right)),
            loss,
            evidence: 2.0 * shares.effective_cases * ((classes as f64).ln() - loss),
            suspects: self.worst((0..rows).filter(is_suspect), |row| -of_label(row)),
            predictions: self,
        })
    }

    fn assess_values(self, values: &Mat<f64>, supervision: &Supervision) -> Assessment {
        let (rows, outputs) = self.outputs.shape();
        let error = |row: usize| supervision.goal.squared_error(self.cases[row], self.outputs.row(row).iter().copied());
        let loss = weighted_mean(&self.weights(&supervision.weights), |row| error(row) / outputs as f64).sqrt();

        let misses: Vec<f64> = (0..rows).map(|row| error(row).sqrt()).collect();
        let middle: Vec<f64> = (0..outputs).map(|output| quantile(values.col_as_slice(output), 0.5)).collect();
        let from_middle = |&case: &usize| supervision.goal.squared_error(case, middle.iter().copied()).sqrt();
        // However good the model, a miss that is small beside the spread of the targets is no sign of a wrong one.
        let spread = quantile(&Vec::from_iter(self.cases.iter().map(from_middle)), 0.8);
        let limit = (FAR_OFF * quantile(&misses, 0.8)).max(spread);
        let far_off = (0..rows).filter(|&row| supervision.can_hold_out() && spread > 0.0 && misses[row] > limit);
        let suspects = self.worst(far_off, |row| misses[row]);
        Assessment { calibration: None, predictions: self, accuracy: None, loss, suspects, evidence: 0.0 }
    }

    /// The cases of the worst of some rows.
    fn worst(&self, rows: impl Iterator<Item = usize>, badness: impl Fn(usize) -> f64) -> Vec<usize> {
        let mut rows: Vec<usize> = rows.collect();
        rows.sort_by(|&a, &b| badness(b).total_cmp(&badness(a)));
        rows.into_iter().take(SUSPECTS).map(|row| self.cases[row]).collect()
    }
}

fn weighted_mean(weights: &[f64], of_row: impl Fn(usize) -> f64) -> f64 {
    weights.iter().enumerate().map(|(row, weight)| weight * of_row(row)).sum::<f64>() / weights.iter().sum::<f64>()
}
