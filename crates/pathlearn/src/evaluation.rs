//! Predictions beside the truth, gathered a chunk of cases at a time.

use std::collections::HashMap;

use faer::MatRef;
use fitting::metrics::{self, Confusion};
use serde::{Serialize, Serializer};

use crate::target::same_number;
use crate::{Cases, Detections, Error, MAX_CLASSES, Model, Target, Task, Unfamiliar};

/// A model's answers on cases whose truth is known. It serialises as its figures, with `null` for an undefined one.
#[derive(Clone, Debug)]
pub enum Evaluation {
    /// Of a classifier.
    Classes(ClassResults),
    /// Of a regressor.
    Values(ValueResults),
    /// Of a novelty detector.
    Novelty(Detections),
}

/// A few numbers a case, whatever the number of classes.
#[derive(Clone, Debug, Default)]
pub struct ClassResults {
    /// The model's classes, and then any labels that it does not know.
    labels: Vec<String>,
    known: usize,
    truth: Vec<usize>,
    predicted: Vec<usize>,
    /// The probability of the true class.
    of_truth: Vec<f64>,
    /// The largest probability of any other class.
    of_rival: Vec<f64>,
}

/// The true and the predicted value of each case.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs)]
pub struct ValueResults {
    pub truth: Vec<f64>,
    pub predicted: Vec<f64>,
}

impl Model {
    /// Compares the predictions for `cases` with their `target`. A label that the model does not know is an error made.
    /// To a detector, it is a novel case.
    pub fn evaluate<'a>(&self, cases: impl Into<Cases<'a>>, target: &Target) -> Result<Evaluation, Error> {
        self.evaluate_counting(cases.into(), target, &mut Unfamiliar::default())
    }

    /// As [`Self::evaluate`], and counts the unfamiliar cases.
    pub fn evaluate_counting(
        &self,
        cases: Cases<'_>,
        target: &Target,
        unfamiliar: &mut Unfamiliar,
    ) -> Result<Evaluation, Error> {
        let mut evaluation = Evaluation::new(self.classes());
        target.check(cases.len())?;
        if let Some(level) = self.novel_below() {
            let limit = pathlearn_runtime::novelty_at(level);
            evaluation = Evaluation::Novelty(Detections { is_normal: Vec::new(), novelty: Vec::new(), limit });
        }
        let by_label = self.normal_labels().filter(|_| target.classes().is_some());
        let by_label = by_label.map(|normal| target.normal_if(normal)).transpose()?;
        let target = by_label.as_ref().unwrap_or(target);
        for chunk in self.predict_in_chunks(cases)? {
            let (range, predictions) = chunk?;
            unfamiliar.add(self, &predictions, |case| cases.id(range.start + case));
            evaluation.add(predictions.as_ref(), &target.select(&Vec::from_iter(range)))?;
        }
        Ok(evaluation)
    }
}

impl Evaluation {
    /// No cases yet, for a model with these [`Model::classes`].
    pub fn new(classes: Option<&[String]>) -> Self {
        let results = |names: &[String]| ClassResults { labels: names.to_vec(), known: names.len(), ..<_>::default() };
        classes.map_or(Self::Values(ValueResults::default()), |names| Self::Classes(results(names)))
    }

    /// Adds cases, from what [`Model::predict`] gave for them. Labels match by their text, or else as numbers.
    pub fn add(&mut self, predictions: MatRef<'_, f64>, target: &Target) -> Result<(), Error> {
        target.check(predictions.nrows())?;
        match (self, target) {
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

    /// The number of cases.
    pub fn cases(&self) -> usize {
        match self {
            Self::Classes(results) => results.truth.len(),
            Self::Values(results) => results.truth.len(),
            Self::Novelty(results) => results.novelty.len(),
        }
    }

    /// `accuracy`, `balanced_accuracy`, `log_loss` and, for two classes, `auc`; or `rmse`, `mae` and `r2`; or
    /// a detector's `auc`, `detection_rate` and `false_alarm_rate`.
    pub fn figures(&self) -> Vec<(&'static str, f64)> {
        match self {
            Self::Classes(results) => {
                let mut figures = vec![
                    ("accuracy", metrics::accuracy(&results.truth, &results.predicted)),
                    ("balanced_accuracy", results.confusion().balanced_accuracy()),
                    ("log_loss", metrics::mean(results.of_truth.iter().copied().map(metrics::surprise))),
                ];
                figures.extend((results.known == 2).then(|| ("auc", results.auc())));
                figures
            }
            Self::Values(ValueResults { truth, predicted }) => vec![
                ("rmse", metrics::rmse(truth, predicted)),
                ("mae", metrics::mean_absolute_error(truth, predicted)),
                ("r2", metrics::r_squared(truth, predicted)),
            ],
            Self::Novelty(results) => results.figures(),
        }
    }

    /// The first of [`Self::figures`]: the accuracy, the RMSE or the AUC.
    pub fn headline(&self) -> (&'static str, f64) {
        self.figures()[0]
    }
}

impl ClassResults {
    /// The model's classes, and then [`Self::unknown_labels`].
    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    /// The labels of these cases that training never saw.
    pub fn unknown_labels(&self) -> &[String] {
        &self.labels[self.known..]
    }

    /// The confusion matrix over [`Self::labels`].
    pub fn confusion(&self) -> Confusion {
        Confusion::new(self.labels.len(), &self.truth, &self.predicted)
    }

    /// (The mean probability of the predicted class, the share of right answers), in groups of like probability.
    pub fn reliability(&self, groups: usize) -> Vec<(f64, f64)> {
        let stated: Vec<f64> = self.of_truth.iter().zip(&self.of_rival).map(|(a, b)| a.max(*b)).collect();
        metrics::reliability(&self.right().collect::<Vec<_>>(), &stated, groups)
    }

    /// Whether each answer was right.
    pub(crate) fn right(&self) -> impl Iterator<Item = bool> {
        self.truth.iter().zip(&self.predicted).map(|(truth, predicted)| truth == predicted)
    }

    /// How far each true class fell behind its strongest rival. Infinite for an unknown label.
    pub(crate) fn deficits(&self) -> impl Iterator<Item = f64> {
        (0..self.truth.len()).map(|case| {
            if self.truth[case] < self.known {
                deficit(self.of_truth[case], self.of_rival[case])
            } else {
                f64::INFINITY
            }
        })
    }

    fn auc(&self) -> f64 {
        let known = self.truth.iter().zip(self.deficits()).filter(|(truth, _)| **truth < 2);
        let (positive, scores): (Vec<_>, Vec<_>) =
            known.map(|(&truth, deficit)| (truth == 1, if truth == 1 { -deficit } else { deficit })).unzip();
        metrics::auc(&positive, &scores)
    }

    fn add(&mut self, probabilities: MatRef<'_, f64>, names: &[String], indices: &[usize]) -> Result<(), Error> {
        Error::check_count("columns of probabilities", self.known, probabilities.ncols())?;
        let places: HashMap<&String, usize> = self.labels.iter().zip(0..).collect();
        let place = |name: &String| places.get(name).copied().or_else(|| same_number(&self.labels[..self.known], name));
        let mut places: Vec<Option<usize>> = names.iter().map(place).collect();
        for (row, &index) in probabilities.row_iter().zip(indices) {
            let truth = *places[index].get_or_insert_with(|| {
                self.labels.push(names[index].clone());
                self.labels.len() - 1
            });
            if self.labels.len() > MAX_CLASSES {
                return Err(Error::ManyClasses { limit: MAX_CLASSES });
            }
            let rivals = (0..self.known).filter(|&class| class != truth);
            self.of_rival.push(rivals.map(|class| row[class]).fold(0.0, f64::max));
            self.of_truth.push(if truth < self.known { row[truth] } else { 0.0 });
            self.predicted.push(fitting::argmax(row.iter().copied()));
            self.truth.push(truth);
        }
        Ok(())
    }
}

/// ln(rival / own): a difference of calibrated scores, which keeps cases apart where probabilities round to 1.
pub(crate) fn deficit(own: f64, rival: f64) -> f64 {
    log_probability(rival) - log_probability(own)
}

pub(crate) fn log_probability(probability: f64) -> f64 {
    probability.max(f64::MIN_POSITIVE).ln()
}

impl Serialize for Evaluation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde_json::{Value, json};
        let mut entries: Vec<(&str, Value)> = vec![("cases", self.cases().into())];
        entries.extend(self.figures().into_iter().map(|(name, figure)| (name, figure.into())));
        if let Self::Classes(results) = self {
            let (confusion, classes) = (results.confusion(), 0..results.labels.len());
            let of_class = |class: usize| {
                json!({
                    "label": results.labels[class],
                    "cases": confusion.support(class),
                    "precision": confusion.precision(class),
                    "recall": confusion.recall(class),
                    "f1": confusion.f1(class),
                })
            };
            entries.push(("classes", classes.clone().map(of_class).collect()));
            entries.push(("confusion", classes.map(|class| confusion.row(class)).collect()));
            entries.push(("unknown_labels", results.unknown_labels().into()));
        }
        serializer.collect_map(entries)
    }
}
