//! What a fit is to predict.

use faer::Mat;

/// What a model's outputs should be on its training cases. Every fit takes its target in this form.
#[derive(Clone, Debug, PartialEq)]
pub enum Goal {
    /// A class each. There is an output for each class.
    Classes {
        /// Each case's class, from 0.
        labels: Vec<usize>,
        /// The number of classes.
        classes: usize,
    },
    /// Finite numbers, with a row a case and a column an output.
    Values(Mat<f64>),
}

impl Goal {
    /// The number of cases.
    pub fn cases(&self) -> usize {
        match self {
            Self::Classes { labels, .. } => labels.len(),
            Self::Values(values) => values.nrows(),
        }
    }

    /// The number of outputs.
    pub fn outputs(&self) -> usize {
        match self {
            Self::Classes { classes, .. } => *classes,
            Self::Values(values) => values.ncols(),
        }
    }

    /// What one output should be for one case: its value, or 1 for the case's class and 0 for the others.
    pub fn value(&self, case: usize, output: usize) -> f64 {
        match self {
            Self::Classes { labels, .. } => f64::from(labels[case] == output),
            Self::Values(values) => values[(case, output)],
        }
    }

    /// The sum of the squares by which one case's `outputs` miss.
    pub fn squared_error(&self, case: usize, outputs: impl IntoIterator<Item = f64>) -> f64 {
        outputs.into_iter().enumerate().map(|(at, output)| (self.value(case, at) - output).powi(2)).sum()
    }

    /// What folds should share out evenly: each case's class, or the same for all.
    pub fn strata(&self) -> Vec<usize> {
        match self {
            Self::Classes { labels, .. } => labels.clone(),
            Self::Values(values) => vec![0; values.nrows()],
        }
    }

    /// The goal of the given cases.
    pub fn select(&self, cases: &[usize]) -> Self {
        match self {
            Self::Classes { labels, classes } => {
                Self::Classes { labels: cases.iter().map(|&case| labels[case]).collect(), classes: *classes }
            }
            Self::Values(values) => {
                Self::Values(Mat::from_fn(cases.len(), values.ncols(), |at, output| values[(cases[at], output)]))
            }
        }
    }
}
