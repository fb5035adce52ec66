//! A classifier's answers beside the true labels.

use std::collections::HashMap;

use faer::MatRef;
use fitting::metrics::{self, Confusion};
use pathlearn_runtime::margins::deficit;
use paths::pick;

use crate::target::same_number;
use crate::{Covered, Error, MAX_CLASSES};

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
    pub(crate) covered: Option<Covered>,
}

impl ClassResults {
    /// No cases yet, for a model with these classes.
    pub(crate) fn new(classes: &[String]) -> Self {
        Self { labels: classes.to_vec(), known: classes.len(), ..Self::default() }
    }

    pub(crate) fn cases(&self) -> usize {
        self.truth.len()
    }

    pub(crate) fn figures(&self) -> Vec<(&'static str, f64)> {
        let mut figures = vec![
            ("accuracy", metrics::accuracy(&self.truth, &self.predicted)),
            ("balanced_accuracy", self.confusion().balanced_accuracy()),
            ("log_loss", metrics::mean(self.of_truth.iter().copied().map(metrics::surprise))),
        ];
        figures.extend((self.known == 2).then(|| ("auc", self.auc())));
        figures
    }

    /// The model's classes, and then [`Self::unknown_labels`].
    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    /// The labels of these cases that training never saw.
    pub fn unknown_labels(&self) -> &[String] {
        &self.labels[self.known..]
    }

    /// The true class of each case, as its place in [`Self::labels`].
    pub fn truth(&self) -> &[usize] {
        &self.truth
    }

    /// The predicted class of one case, and its probability.
    pub fn prediction(&self, case: usize) -> (usize, f64) {
        (self.predicted[case], self.of_truth[case].max(self.of_rival[case]))
    }

    pub(crate) fn select(&self, cases: &[usize]) -> Self {
        Self {
            labels: self.labels.clone(),
            known: self.known,
            truth: pick(&self.truth, cases),
            predicted: pick(&self.predicted, cases),
            of_truth: pick(&self.of_truth, cases),
            of_rival: pick(&self.of_rival, cases),
            covered: self.covered.as_ref().map(|covered| covered.select(cases)),
        }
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

    /// Takes in the `set` of the first case that has none yet.
    pub(crate) fn cover(&mut self, level: f64, set: &[usize]) {
        let covered = self.covered.get_or_insert_default();
        covered.add(level, set.contains(&self.truth[covered.hits.len()]), set.len() as f64);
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

    pub(crate) fn add(
        &mut self,
        probabilities: MatRef<'_, f64>,
        names: &[String],
        indices: &[usize],
    ) -> Result<(), Error> {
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
