//! What a model answers.

use std::ops::Deref;

use faer::Mat;
use pathlearn_runtime::familiarity::{Verdict, flatten, trust};

/// A model's answers for some cases.
///
/// It dereferences to a matrix with a row a case: the probability of each of the model's classes, or the predicted value.
/// Several targets lie side by side, as [`Model::outcomes`](crate::Model::outcomes) says.
#[derive(Clone, Debug, PartialEq)]
pub struct Predictions {
    pub(crate) outputs: Mat<f64>,
    verdicts: Option<Vec<Verdict>>,
}

impl Predictions {
    pub(crate) fn new(outputs: Mat<f64>, verdicts: Option<Vec<Verdict>>) -> Self {
        Self { outputs, verdicts }
    }

    /// Brings the probabilities of unfamiliar cases nearer to equal.
    pub(crate) fn flattened(mut self) -> Self {
        for (case, verdict) in self.verdicts.iter().flatten().enumerate().filter(|(_, it)| trust(it.familiarity) < 1.0)
        {
            let mut row: Vec<f64> = self.outputs.row(case).iter().copied().collect();
            flatten(&mut row, verdict.familiarity);
            self.outputs.row_mut(case).iter_mut().zip(row).for_each(|(output, flat)| *output = flat);
        }
        self
    }

    /// Other answers for the same cases.
    pub(crate) fn with_outputs(&self, outputs: Mat<f64>) -> Self {
        Self::new(outputs, self.verdicts.clone())
    }

    /// Room for the answers of so many cases.
    pub(crate) fn blank(cases: usize, outputs: usize) -> Self {
        Self::new(Mat::zeros(cases, outputs), None)
    }

    /// Takes in the answers for some of the cases.
    pub(crate) fn fill(&mut self, cases: impl Iterator<Item = usize> + Clone, part: &Self) {
        for output in 0..self.outputs.ncols() {
            let column = self.outputs.col_as_slice_mut(output);
            cases.clone().zip(part.col_as_slice(output)).for_each(|(case, &value)| column[case] = value);
        }
        if let Some(theirs) = &part.verdicts {
            let verdicts = self.verdicts.get_or_insert_with(|| vec![Verdict::default(); self.outputs.nrows()]);
            cases.zip(theirs).for_each(|(case, verdict)| verdicts[case] = *verdict);
        }
    }

    /// The answers for the given cases.
    pub fn select(&self, cases: &[usize]) -> Self {
        let outputs = Mat::from_fn(cases.len(), self.outputs.ncols(), |at, output| self.outputs[(cases[at], output)]);
        Self::new(outputs, self.verdicts.as_ref().map(|verdicts| paths::pick(verdicts, cases)))
    }

    /// The answer for one case.
    pub fn of(&self, case: usize) -> Vec<f64> {
        self.outputs.row(case).iter().copied().collect()
    }

    /// The most probable class of one case, as its place among the model's classes.
    pub fn class(&self, case: usize) -> usize {
        fitting::argmax(self.outputs.row(case).iter().copied())
    }

    /// The share of ordinary cases that are at least as unlike the training cases as this one. Below
    /// [`UNFAMILIAR`](crate::UNFAMILIAR), its probabilities have been flattened. A model of format 1 cannot tell.
    pub fn familiarity(&self, case: usize) -> Option<f64> {
        self.verdict(case).map(|verdict| verdict.familiarity)
    }

    /// The familiarity of one case, and the channel that is furthest out of its range.
    pub fn verdict(&self, case: usize) -> Option<Verdict> {
        self.verdicts.as_ref().map(|verdicts| verdicts[case])
    }

    /// The matrix alone.
    pub fn into_matrix(self) -> Mat<f64> {
        self.outputs
    }
}

impl Deref for Predictions {
    type Target = Mat<f64>;

    fn deref(&self) -> &Mat<f64> {
        &self.outputs
    }
}
