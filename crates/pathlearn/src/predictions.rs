//! What a model answers.

use std::ops::Deref;

use faer::Mat;

/// A model's answers for some cases.
///
/// It dereferences to a matrix with a row a case: the probability of each of the model's classes, or the predicted value.
#[derive(Clone, Debug, PartialEq)]
pub struct Predictions {
    outputs: Mat<f64>,
}

impl Predictions {
    pub(crate) fn new(outputs: Mat<f64>) -> Self {
        Self { outputs }
    }

    /// Room for the answers of so many cases.
    pub(crate) fn blank(cases: usize, outputs: usize) -> Self {
        Self::new(Mat::zeros(cases, outputs))
    }

    /// Takes in the answers for some of the cases.
    pub(crate) fn fill(&mut self, cases: impl Iterator<Item = usize> + Clone, part: &Self) {
        for output in 0..self.outputs.ncols() {
            let column = self.outputs.col_as_slice_mut(output);
            cases.clone().zip(part.col_as_slice(output)).for_each(|(case, &value)| column[case] = value);
        }
    }

    /// The answers for the given cases.
    pub fn select(&self, cases: &[usize]) -> Self {
        Self::new(Mat::from_fn(cases.len(), self.outputs.ncols(), |at, output| self.outputs[(cases[at], output)]))
    }

    /// The answer for one case.
    pub fn of(&self, case: usize) -> Vec<f64> {
        self.outputs.row(case).iter().copied().collect()
    }

    /// The most probable class of one case, as its place among the model's classes.
    pub fn class(&self, case: usize) -> usize {
        fitting::argmax(self.outputs.row(case).iter().copied())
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
