//! The targets of a fit as the readout takes them, and what its held-out scores say about them.

use faer::Mat;
use fitting::ridge::Targets;
use fitting::{Calibration, argmax};

use super::{Output, Target};
use crate::Error;

/// The most training cases reported as likely to be mislabelled.
const SUSPECTS: usize = 20;

/// The targets and weights of all training cases.
pub(super) struct Supervision {
    /// Class indices, or values brought within [−1, 1].
    pub(super) goals: Vec<f64>,
    /// They have a mean of 1.
    pub(super) weights: Vec<f64>,
    /// The number of cases in each class. Empty for values.
    pub(super) members: Vec<u64>,
    /// A value is `centre` + `spread` · its goal.
    pub(super) centre: f64,
    pub(super) spread: f64,
}

impl Supervision {
    pub(super) fn new(cases: usize, target: Target<'_>, weights: Option<&[f64]>) -> Result<Self, Error> {
        let mut weights = fitting::case_weights(weights, cases)?;
        let largest = weights.iter().copied().fold(0.0, f64::max);
        weights.iter_mut().for_each(|weight| *weight = (*weight / largest).max(1e-12));
        let mean = weights.iter().sum::<f64>() / cases as f64;
        weights.iter_mut().for_each(|weight| *weight /= mean);
        match target {
            Target::Classes { labels, count } => {
                Error::check_count("labels", cases, labels.len())?;
                let mut members = vec![0; count];
                for (case, &index) in labels.iter().enumerate() {
                    *members.get_mut(index).ok_or(Error::ClassIndex { case, index, classes: count })? += 1;
                }
                Ok(Self {
                    goals: labels.iter().map(|&label| label as f64).collect(),
                    weights,
                    members,
                    centre: 0.0,
                    spread: 1.0,
                })
            }
            Target::Values(values) => {
                Error::check_count("targets", cases, values.len())?;
                if let Some(case) = values.iter().position(|value| !value.is_finite()) {
                    return Err(Error::TargetValue { case, value: values[case] });
                }
                let half = |pick: fn(f64, f64) -> f64| values.iter().copied().fold(values[0], pick) / 2.0;
                let (centre, spread) = (half(f64::max) + half(f64::min), half(f64::max) - half(f64::min));
                let goals =
                    values.iter().map(|value| if spread > 0.0 { (value - centre) / spread } else { 0.0 }).collect();
                Ok(Self { goals, weights, members: Vec::new(), centre, spread })
            }
        }
    }

    pub(super) fn outputs(&self) -> usize {
        self.members.len().max(1)
    }

    /// A row a case: its class's indicator, or its value. The only case of a class has no vote.
    pub(super) fn targets(&self, cases: &[usize]) -> Targets {
        let value = |at: usize, output: usize| match self.goals[cases[at]] {
            goal if self.members.is_empty() => goal,
            class => f64::from(class == output as f64),
        };
        let alone = |case: usize| self.members.get(self.goals[case] as usize) == Some(&1);
        Targets {
            values: Mat::from_fn(cases.len(), self.outputs(), value),
            weights: cases.iter().map(|&case| self.weights[case]).collect(),
            votes: cases.iter().map(|&case| if alone(case) { 0.0 } else { self.weights[case] }).collect(),
        }
    }

    /// Calibrates on the held-out scores of the first `sampled` of `cases`, and measures their accuracy or RMSE.
    /// Of all `cases`, those given to another class are suspects, the least probable label first.
    pub(super) fn conclude(
        &self,
        held_out: &Mat<f64>,
        cases: &[usize],
        sampled: usize,
    ) -> Result<(Output, f64, Vec<usize>), Error> {
        let Targets { values, weights, votes } = self.targets(&cases[..sampled]);
        let total: f64 = weights.iter().sum();
        let mean = |value: &dyn Fn(usize) -> f64| (0..sampled).map(|at| weights[at] * value(at)).sum::<f64>() / total;
        if self.members.is_empty() {
            let error = mean(&|at| (held_out[(at, 0)] - values[(at, 0)]).powi(2)).sqrt() * self.spread;
            return Ok((Output::Values { centre: self.centre, spread: self.spread }, error, Vec::new()));
        }
        let labels: Vec<usize> = cases.iter().map(|&case| self.goals[case] as usize).collect();
        let calibration = if votes.iter().any(|&vote| vote > 0.0) {
            Calibration::fit(held_out.subrows(0, sampled), &labels[..sampled], &votes)?
        } else {
            // With one case a class nothing can be held out. A score of 1 then gets about even odds.
            Calibration::new((self.outputs() as f64).ln(), vec![0.0; self.outputs()])?
        };
        let judge = |(at, &label): (usize, &usize)| {
            let mut row: Vec<f64> = held_out.row(at).iter().copied().collect();
            calibration.apply(&mut row);
            (argmax(row.iter().copied()) == label, row[label])
        };
        let judged: Vec<(bool, f64)> = labels.iter().enumerate().map(judge).collect();
        let mut suspects: Vec<usize> =
            (0..cases.len()).filter(|&at| !judged[at].0 && self.members[labels[at]] > 1).collect();
        suspects.sort_by(|&a, &b| judged[a].1.total_cmp(&judged[b].1));
        let suspects = suspects.iter().take(SUSPECTS).map(|&at| cases[at]).collect();
        Ok((Output::Classes(calibration), mean(&|at| f64::from(judged[at].0)), suspects))
    }
}
