//! Predictions beside the truth, gathered a chunk of cases at a time.

use std::collections::HashMap;
use std::ops::Range;

use faer::{Mat, MatRef};
use fitting::metrics;
use paths::pick;

use crate::{ClassResults, Column, Conformal, Covered, Detections, Error, Outcome, Predictions, Target, Task, listing};

/// A model's answers on cases whose truth is known. It serialises as its figures, with `null` for an undefined one.
#[derive(Clone, Debug)]
pub enum Evaluation {
    /// Of a classifier.
    Classes(ClassResults),
    /// Of a regressor.
    Values(ValueResults),
    /// Of a novelty detector.
    Novelty(Detections),
    /// Of a model of several targets.
    Several(SeveralResults),
}

/// The results for each of several targets.
#[derive(Clone, Debug)]
pub struct SeveralResults {
    /// In the model's order.
    pub targets: Vec<TargetResults>,
    cases: usize,
}

/// The results for one of several targets.
#[derive(Clone, Debug)]
pub struct TargetResults {
    /// Its name.
    pub name: String,
    /// The positions of the cases for which it was known.
    pub cases: Vec<usize>,
    /// Those cases, as a model of this target alone would have them.
    pub evaluation: Evaluation,
    columns: Range<usize>,
}

/// The true and the predicted value of each case, and how its interval did.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs)]
pub struct ValueResults {
    pub truth: Vec<f64>,
    pub predicted: Vec<f64>,
    pub covered: Option<Covered>,
}

impl ValueResults {
    /// Takes in the interval of the first case that has none yet.
    fn cover(&mut self, level: f64, (lower, upper): (f64, f64)) {
        let covered = self.covered.get_or_insert_default();
        covered.add(level, (lower..=upper).contains(&self.truth[covered.hits.len()]), upper - lower);
    }
}

impl Evaluation {
    /// No cases yet, for a model with these [`Model::classes`](crate::Model::classes).
    pub fn new(classes: Option<&[String]>) -> Self {
        classes.map_or(Self::Values(ValueResults::default()), |names| Self::Classes(ClassResults::new(names)))
    }

    /// No cases yet, for a model with these [`Model::outcomes`](crate::Model::outcomes).
    pub fn of(outcomes: &[Outcome<'_>]) -> Self {
        if let [Outcome { name: None, classes, .. }] = outcomes {
            return Self::new(*classes);
        }
        let results = |outcome: &Outcome<'_>| TargetResults {
            name: outcome.name.unwrap_or_default().into(),
            cases: Vec::new(),
            evaluation: Self::new(outcome.classes),
            columns: outcome.columns.clone(),
        };
        Self::Several(SeveralResults { targets: outcomes.iter().map(results).collect(), cases: 0 })
    }

    /// Adds cases, from what [`Model::predict`](crate::Model::predict) gave for them. Labels match by their text, or else as numbers.
    pub fn add(&mut self, predictions: MatRef<'_, f64>, target: &Target) -> Result<(), Error> {
        target.check(predictions.nrows())?;
        match (self, target) {
            (Self::Several(results), _) => results.add(predictions, target),
            (_, Target::Several(columns)) => Err(Error::OtherTargets {
                expected: "one target".into(),
                found: listing(columns.iter().map(|it| &it.name)),
            }),
            (Self::Classes(results), Target::Classes { names, indices }) => results.add(predictions, names, indices),
            (Self::Values(results), Target::Values(values)) => {
                Error::check_count("columns of predictions", 1, predictions.ncols())?;
                results.truth.extend(values);
                results.predicted.extend(predictions.col(0).iter());
                Ok(())
            }
            (Self::Novelty(results), Target::Normal { is_normal, .. }) => {
                Error::check_count("columns of predictions", 1, predictions.ncols())?;
                results.is_normal.extend(is_normal);
                results.novelty.extend(predictions.col(0).iter());
                Ok(())
            }
            (Self::Novelty(_), _) => Err(Error::WrongTask { task: Task::Novelty }),
            (Self::Classes(_), _) => Err(Error::WrongTask { task: Task::Classification }),
            (Self::Values(_), _) => Err(Error::WrongTask { task: Task::Regression }),
        }
    }

    /// Takes in the sets or intervals of the cases that were added last, which had these `predictions`.
    /// `conformal` gives those of each outcome for one of these cases.
    pub(crate) fn cover<'a>(&mut self, predictions: &Predictions, conformal: impl Fn(usize) -> &'a [Conformal]) {
        let Self::Several(results) = self else {
            return (0..predictions.nrows()).for_each(|case| self.cover_next(&conformal(case)[0], predictions, case));
        };
        let first = results.cases - predictions.nrows();
        for (at, own) in results.targets.iter_mut().enumerate() {
            for case in own.cases[own.cases.partition_point(|&case| case < first)..].iter().map(|case| case - first) {
                own.evaluation.cover_next(&conformal(case)[at], predictions, case);
            }
        }
    }

    fn cover_next(&mut self, conformal: &Conformal, predictions: &Predictions, case: usize) {
        let level = conformal.guarantee().coverage;
        match self {
            Self::Classes(results) => results.cover(level, &conformal.set(predictions, case)),
            Self::Values(results) => results.cover(level, conformal.interval(predictions, case)),
            Self::Novelty(_) | Self::Several(_) => unreachable!("neither has sets or intervals of its own"),
        }
    }

    /// How the sets or intervals of [`Model::usual_conformal`](crate::Model::usual_conformal) did, if there were any. Several targets each have their own.
    pub fn coverage(&self) -> Option<&Covered> {
        match self {
            Self::Classes(results) => results.covered.as_ref(),
            Self::Values(results) => results.covered.as_ref(),
            Self::Novelty(_) | Self::Several(_) => None,
        }
    }

    /// The `coverage_level` and the `coverage` reached, with the `mean_width` or the `mean_set_size`. Several targets
    /// have the level and their `mean_coverage`. There are none without sets or intervals.
    pub fn coverage_figures(&self) -> Vec<(&'static str, f64)> {
        if let Self::Several(results) = self {
            let each = Vec::from_iter(results.targets.iter().filter_map(|own| own.evaluation.coverage()));
            let reached = metrics::mean(each.iter().map(|covered| covered.reached()));
            return each
                .first()
                .map_or(Vec::new(), |first| vec![("coverage_level", first.level), ("mean_coverage", reached)]);
        }
        let Some(covered) = self.coverage() else { return Vec::new() };
        let size = if matches!(self, Self::Classes(_)) { "mean_set_size" } else { "mean_width" };
        vec![("coverage_level", covered.level), ("coverage", covered.reached()), (size, covered.mean_size())]
    }

    /// That of the given cases alone.
    pub(crate) fn select(&self, cases: &[usize]) -> Self {
        match self {
            Self::Classes(results) => Self::Classes(results.select(cases)),
            Self::Values(ValueResults { truth, predicted, covered }) => Self::Values(ValueResults {
                truth: pick(truth, cases),
                predicted: pick(predicted, cases),
                covered: covered.as_ref().map(|covered| covered.select(cases)),
            }),
            Self::Novelty(Detections { is_normal, novelty, limit }) => Self::Novelty(Detections {
                is_normal: pick(is_normal, cases),
                novelty: pick(novelty, cases),
                limit: *limit,
            }),
            Self::Several(results) => {
                let select = |own: &TargetResults| {
                    let (cases, places) = crate::target::known_among(&own.cases, cases);
                    TargetResults {
                        name: own.name.clone(),
                        cases,
                        evaluation: own.evaluation.select(&places),
                        columns: own.columns.clone(),
                    }
                };
                Self::Several(SeveralResults {
                    targets: results.targets.iter().map(select).collect(),
                    cases: cases.len(),
                })
            }
        }
    }

    /// The number of cases.
    pub fn cases(&self) -> usize {
        match self {
            Self::Classes(results) => results.cases(),
            Self::Values(results) => results.truth.len(),
            Self::Novelty(results) => results.novelty.len(),
            Self::Several(results) => results.cases,
        }
    }

    /// `accuracy`, `balanced_accuracy`, `log_loss` and, for two classes, `auc`; or `rmse`, `mae` and `r2`; or
    /// a detector's `auc`, `detection_rate` and `false_alarm_rate`.
    ///
    /// Several numbers have `mean_r2`. Several labels have the mean of each figure, as in `mean_accuracy`, and
    /// `exact_match`, the share of cases with every label right.
    pub fn figures(&self) -> Vec<(&'static str, f64)> {
        match self {
            Self::Classes(results) => results.figures(),
            Self::Values(ValueResults { truth, predicted, .. }) => vec![
                ("rmse", metrics::rmse(truth, predicted)),
                ("mae", metrics::mean_absolute_error(truth, predicted)),
                ("r2", metrics::r_squared(truth, predicted)),
            ],
            Self::Novelty(results) => results.figures(),
            Self::Several(results) => results.figures(),
        }
    }

    /// The first of [`Self::figures`]: the accuracy, the RMSE or the AUC.
    pub fn headline(&self) -> (&'static str, f64) {
        self.figures()[0]
    }
}

impl SeveralResults {
    /// Targets are matched by name.
    fn add(&mut self, predictions: MatRef<'_, f64>, target: &Target) -> Result<(), Error> {
        let columns = if let Target::Several(columns) = target { &columns[..] } else { &[] };
        let named: HashMap<&str, &Column> = columns.iter().map(|column| (&column.name[..], column)).collect();
        if self.targets.iter().any(|own| !named.contains_key(&own.name[..])) {
            let expected = listing(self.targets.iter().map(|own| &own.name));
            let found =
                if columns.is_empty() { "one target".into() } else { listing(columns.iter().map(|it| &it.name)) };
            return Err(Error::OtherTargets { expected, found });
        }
        let width = self.targets.iter().map(|own| own.columns.len()).sum();
        Error::check_count("columns of predictions", width, predictions.ncols())?;
        for own in &mut self.targets {
            let Column { name, cases, target } = named[&own.name[..]];
            if !cases.is_empty() {
                let known = |at: usize, column| predictions[(cases[at], own.columns.start + column)];
                let known = Mat::from_fn(cases.len(), own.columns.len(), known);
                own.evaluation.add(known.as_ref(), target).map_err(|cause| cause.in_target(name))?;
                own.cases.extend(cases.iter().map(|case| self.cases + case));
            }
        }
        self.cases += predictions.nrows();
        Ok(())
    }

    /// The mean of one figure, over the targets for which it is defined.
    fn mean(&self, figure: &'static str) -> f64 {
        let all = self.targets.iter().filter(|own| !own.cases.is_empty()).flat_map(|own| own.evaluation.figures());
        metrics::mean(all.filter(|(name, value)| *name == figure && !value.is_nan()).map(|(_, value)| value))
    }

    fn figures(&self) -> Vec<(&'static str, f64)> {
        let mut all_right = vec![None; self.cases];
        for own in &self.targets {
            let Evaluation::Classes(results) = &own.evaluation else { return vec![("mean_r2", self.mean("r2"))] };
            own.cases
                .iter()
                .zip(results.right())
                .for_each(|(&case, right)| *all_right[case].get_or_insert(true) &= right);
        }
        vec![
            ("mean_accuracy", self.mean("accuracy")),
            ("exact_match", metrics::mean(all_right.into_iter().flatten().map(f64::from))),
            ("mean_balanced_accuracy", self.mean("balanced_accuracy")),
            ("mean_log_loss", self.mean("log_loss")),
            ("mean_auc", self.mean("auc")),
        ]
    }
}
