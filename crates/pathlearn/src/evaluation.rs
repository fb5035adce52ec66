//! Predictions beside the truth, gathered a chunk of cases at a time.

use std::collections::HashMap;

use faer::MatRef;
use fitting::metrics::{self, Confusion};
use serde::{Serialize, Serializer};

use crate::{Cases, Error, MAX_CLASSES, Model, Target, Task};

/// A model's answers on cases whose truth is known. It serialises as its figures, with `null` for an undefined one.
#[derive(Clone, Debug)]
pub enum Evaluation {
    /// Of a classifier.
    Classes(ClassResults),
    /// Of a regressor.
    Values(ValueResults),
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
    pub fn evaluate<'a>(&self, cases: impl Into<Cases<'a>>, target: &Target) -> Result<Evaluation, Error> {
        let (cases, mut evaluation) = (cases.into(), Evaluation::new(self.classes()));
        target.check(cases.len())?;
        for chunk in self.predict_in_chunks(cases)? {
            let (range, predictions) = chunk?;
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
            (Self::Classes(_), _) => Err(Error::WrongTask { task: Task::Classification }),
            (Self::Values(_), _) => Err(Error::WrongTask { task: Task::Regression }),
        }
    }

    /// The number of cases.
    pub fn cases(&self) -> usize {
        match self {
            Self::Classes(results) => results.truth.len(),
            Self::Values(results) => results.truth.len(),
        }
    }

    /// `accuracy`, `balanced_accuracy`, `log_loss` and, for two classes, `auc`; or `rmse`, `mae` and `r2`.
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
        }
    }

    /// The first of [`Self::figures`]: the accuracy, or the RMSE.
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

/// The one class that is the same number as `label`, since formats write 1 as `1.0` too. `007` is a code, not a number.
pub(crate) fn same_number(classes: &[String], label: &str) -> Option<usize> {
    let number = |text: &str| {
        let padded = matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..]);
        text.parse::<f64>().ok().filter(|number| !padded && number.abs() < 1e15)
    };
    let wanted = number(label)?;
    let mut equal = (0..classes.len()).filter(|&class| number(&classes[class]) == Some(wanted));
    equal.next().filter(|_| equal.next().is_none())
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_passes_for_the_one_class_with_its_value() {
        let classes = ["1.0", "7", "2", "2.0", "9007199254740993"].map(String::from);
        let found =
            ["1", "7.0000000e+00", "007", "2.00", "3", "9007199254740992"].map(|label| same_number(&classes, label));
        assert_eq!(found, [Some(0), Some(1), None, None, None, None]);
    }
}
