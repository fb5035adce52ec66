//! The figures of one evaluation with their intervals, the error of each group, and the worst cases.

use std::cmp::Ordering;

use fitting::Blocks;
use fitting::metrics::{mean, rmse};
use paths::pick;

use super::baseline::baseline;
use super::intervals::{figures, intervals};
use crate::{Cases, Evaluation, Unit};

/// How many of the worst cases are picked out.
const WORST: usize = 6;

/// What is made of one evaluation.
#[derive(Clone, Debug)]
pub struct Appraisal {
    /// The position of each of the evaluation's cases among all.
    pub cases: Vec<usize>,
    /// Its figures, and the coverage of any sets or intervals.
    pub estimates: Vec<Estimate>,
    /// Each group, recording or stretch, worst first. There are none for independent cases, or for several targets together.
    pub groups: Vec<GroupResult>,
    /// The places of the worst few in the evaluation, worst first. They are from different groups while there are any.
    pub worst: Vec<usize>,
}

/// One figure, and how sure it is.
#[derive(Clone, Debug, PartialEq)]
pub struct Estimate {
    /// As in [`Evaluation::figures`] or [`Evaluation::coverage_figures`].
    pub name: &'static str,
    /// NaN where it is undefined.
    pub value: f64,
    /// A 95% confidence interval, which counts whole groups or recordings as draws.
    pub interval: Option<(f64, f64)>,
    /// The same figure for an answer that ignores the case.
    pub baseline: Option<f64>,
}

/// The results of one group, recording or stretch.
#[derive(Clone, Debug, PartialEq)]
pub struct GroupResult {
    /// Its name.
    pub name: String,
    /// Its number of cases.
    pub cases: usize,
    /// Their share of wrong answers, or their RMSE.
    pub error: f64,
    /// For values, the mean of the predictions less the truth.
    pub bias: Option<f64>,
}

impl Estimate {
    /// `Greater` if its whole interval is better than the baseline, `Less` if it is worse, and `Equal` if it holds it.
    pub fn against_baseline(&self) -> Option<Ordering> {
        let ((low, high), baseline) = self.interval.zip(self.baseline)?;
        let order = match baseline {
            _ if baseline < low => Ordering::Greater,
            _ if baseline > high => Ordering::Less,
            _ => Ordering::Equal,
        };
        let is_cost = matches!(self.name, "rmse" | "mae" | "log_loss" | "mean_log_loss" | "false_alarm_rate");
        Some(if is_cost { order.reverse() } else { order })
    }
}

impl Appraisal {
    /// The evaluation is of those of all `cases` that are at `positions`, and `blocks` are those of all.
    pub(super) fn new(
        evaluation: &Evaluation,
        positions: Vec<usize>,
        cases: Cases<'_>,
        blocks: &Blocks,
        unit: Unit,
    ) -> Self {
        let own = Blocks::by_key(pick(blocks.of_cases(), &positions));
        let estimate =
            |((name, value), interval)| Estimate { name, value, interval, baseline: baseline(evaluation, name) };
        let estimates = figures(evaluation).into_iter().zip(intervals(evaluation, &own)).map(estimate).collect();
        let Some(Misses { errors, severities }) = Misses::of(evaluation) else {
            return Self { cases: positions, estimates, groups: Vec::new(), worst: Vec::new() };
        };
        let result = |block: fitting::Block| {
            let (first, errors) = (positions[block.cases[0]], pick(&errors, &block.cases));
            let name = match unit {
                Unit::Group => cases.group_of(first),
                Unit::Recording => Cases { groups: None, ..cases }.group_of(first),
                Unit::Stretch | Unit::Case => None,
            };
            let name = name.unwrap_or_else(|| format!("from case {}", cases.id(first)));
            let (cases, average) = (errors.len(), mean(errors.iter().copied()));
            match evaluation {
                Evaluation::Values(_) => {
                    GroupResult { name, cases, error: rmse(&errors, &vec![0.0; cases]), bias: Some(average) }
                }
                _ => GroupResult { name, cases, error: average, bias: None },
            }
        };
        let mut groups =
            if unit == Unit::Case { Vec::new() } else { Vec::from_iter(own.list().into_iter().map(result)) };
        groups.sort_by(|a, b| b.error.total_cmp(&a.error));
        Self { cases: positions, estimates, groups, worst: worst(&severities, &own) }
    }
}

/// How each case of a single target was missed.
struct Misses {
    /// The prediction less the truth, or 1 for a wrong answer and 0 for a right one.
    errors: Vec<f64>,
    /// The higher, the worse. A right answer has one below 0.
    severities: Vec<f64>,
}

impl Misses {
    fn of(evaluation: &Evaluation) -> Option<Self> {
        let (errors, severities) = match evaluation {
            Evaluation::Classes(results) => {
                results.right().map(|right| f64::from(!right)).zip(results.deficits()).unzip()
            }
            Evaluation::Values(results) => {
                let errors = results.predicted.iter().zip(&results.truth).map(|(predicted, truth)| predicted - truth);
                errors.map(|error| (error, error.abs())).unzip()
            }
            Evaluation::Novelty(results) => {
                let of_case = |(&novelty, &is_normal): (&f64, &bool)| {
                    let excess = novelty - results.limit;
                    (f64::from((excess > 0.0) == is_normal), if is_normal { excess } else { -excess })
                };
                results.novelty.iter().zip(&results.is_normal).map(of_case).unzip()
            }
            Evaluation::Several(_) => return None,
        };
        Some(Self { errors, severities })
    }
}

/// Errors come before right answers. Among them the worst of each block comes before the second worst of any, since
/// neighbouring windows would all show the same thing.
fn worst(severities: &[f64], blocks: &Blocks) -> Vec<usize> {
    let by_severity = |a: &usize, b: &usize| severities[*b].total_cmp(&severities[*a]);
    let mut order = Vec::from_iter(0..severities.len());
    order.sort_by(by_severity);
    let (mut met, mut rank) = (vec![0; blocks.count()], vec![0; severities.len()]);
    for &case in &order {
        rank[case] = met[blocks.of_cases()[case]];
        met[blocks.of_cases()[case]] += 1;
    }
    order.sort_by_key(|&case| (severities[case] < 0.0, rank[case]));
    order.truncate(WORST);
    order.sort_by(by_severity);
    order
}
