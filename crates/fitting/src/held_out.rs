//! What held-out scores say about a fit: how to calibrate it, how good it is, and which targets look wrong.

use std::collections::HashSet;

use faer::{Mat, MatRef};

use crate::calibration::CONVINCING;
use crate::metrics::{mean, quantile, surprise};
use crate::shares::{self, Shares};
use crate::{Aim, Blocks, Calibration, Error, Goal, Supervision, argmax};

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
    /// That of each of several aims, on the cases where it is known. The figures above are then their means.
    pub aims: Vec<Assessment>,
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
        self.aims = self.aims.into_iter().map(|aim| aim.renumbered(cases)).collect();
        self
    }

    /// The same for a regressor that was fitted to (value − centre) / spread, in the values' own units.
    pub fn in_units(mut self, centres: &[f64], spreads: &[f64]) -> Self {
        let scores = &self.predictions.outputs;
        let value = |row, at: usize| centres[at] + spreads[at] * scores[(row, at)];
        self.predictions.outputs = Mat::from_fn(scores.nrows(), scores.ncols(), value);
        let of_aim = |(at, aim): (usize, Self)| aim.in_units(&centres[at..=at], &spreads[at..=at]);
        self.aims = self.aims.into_iter().enumerate().map(of_aim).collect();
        self.loss = match self.aims.is_empty() {
            true => self.loss * mean(spreads.iter().copied()),
            false => mean(self.aims.iter().map(|aim| aim.loss)),
        };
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
        let Goal::Several(aims) = &supervision.goal else { return };
        for aim in aims.iter().filter(|aim| aim.goal.classifies()) {
            let (rows, mut own) = self.of_aim(aim);
            own.restore_shares(&supervision.of_aim(aim), &blocks.select(&aim.known()));
            for (&row, scores) in rows.iter().zip(own.outputs.row_iter()) {
                self.outputs.as_mut().get_mut(row, aim.outputs.clone()).copy_from(scores);
            }
        }
    }

    /// The rows in which an aim is known, and its own part of them. Cases are numbered as in [`Supervision::of_aim`].
    pub fn of_aim(&self, aim: &Aim) -> (Vec<usize>, Self) {
        let known = aim.known();
        let placed =
            self.cases.iter().enumerate().filter_map(|(row, case)| Some((row, known.binary_search(case).ok()?)));
        let (rows, cases): (Vec<usize>, Vec<usize>) = placed.unzip();
        let outputs = Mat::from_fn(rows.len(), aim.outputs.len(), |at, output| {
            self.outputs[(rows[at], aim.outputs.start + output)]
        });
        let counts = rows.iter().map(|&row| self.counts[row]).collect();
        (rows, Self { cases, outputs, counts })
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
            Goal::Several(aims) => self.assess_aims(aims, supervision),
        }
    }

    fn assess_aims(mut self, aims: &[Aim], supervision: &Supervision) -> Result<Assessment, Error> {
        let (mut assessed, mut judged, mut suspects) = (Vec::new(), Vec::new(), Vec::new());
        for aim in aims {
            let own = supervision.of_aim(aim);
            let mut assessment = self.of_aim(aim).1.assess(&own)?.renumbered(&aim.known());
            if own.can_hold_out() || !supervision.can_hold_out() {
                judged.push((assessment.accuracy, assessment.loss));
            } else if let (Goal::Classes { labels, classes }, Some(cautious)) = (&own.goal, &assessment.calibration) {
                // The label is too rare to be tested, so little more is claimed than how common each class was.
                let log_shares = Shares::new(labels, *classes, &own).of_class.into_iter().map(f64::ln).collect();
                assessment.calibration = Some(Calibration::new(cautious.slope(), log_shares)?);
                (assessment.accuracy, assessment.loss) = (None, f64::NAN);
            }
            if let Some(calibration) = &assessment.calibration {
                for mut row in self.outputs.subcols_mut(aim.outputs.start, aim.outputs.len()).row_iter_mut() {
                    let mut probabilities: Vec<f64> = row.as_ref().iter().copied().collect();
                    calibration.apply(&mut probabilities);
                    row.copy_from(faer::RowRef::from_slice(&probabilities));
                }
                assessment.predictions.outputs = self.of_aim(aim).1.outputs;
            }
            suspects.extend(assessment.suspects.iter().copied().enumerate());
            assessed.push(assessment);
        }
        // Each aim's worst case comes first, then each one's second worst, and so on.
        suspects.sort_by_key(|&(rank, _)| rank);
        let mut named = HashSet::new();
        let suspects = suspects.into_iter().map(|(_, case)| case).filter(|&case| named.insert(case));
        Ok(Assessment {
            calibration: None,
            predictions: self,
            accuracy: supervision.goal.classifies().then(|| mean(judged.iter().filter_map(|figures| figures.0))),
            loss: mean(judged.iter().map(|figures| figures.1)),
            suspects: suspects.take(SUSPECTS).collect(),
            aims: assessed,
            evidence: 0.0,
        })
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
            let (cases, draws) = shares.worth(covered, supervision.blocks.count());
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
            aims: Vec::new(),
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
        Assessment {
            calibration: None,
            predictions: self,
            accuracy: None,
            loss,
            suspects,
            aims: Vec::new(),
            evidence: 0.0,
        }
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
