//! What a fit learns from: a goal and a weight for each case.

use faer::Mat;

use crate::Error;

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

/// A goal, with the weight of each case.
#[derive(Clone, Debug, PartialEq)]
pub struct Supervision {
    /// What the outputs should be.
    pub goal: Goal,
    /// Each case's weight in the loss. They are positive, with a mean near 1.
    pub weights: Vec<f64>,
    /// The weight of each case's held-out error in the fit's choices. It is 0 for a case that cannot be predicted from
    /// the others, such as the only one of its class.
    pub validation_weights: Vec<f64>,
}

impl Supervision {
    /// Without `weights`, every case counts the same.
    pub fn new(goal: Goal, weights: Option<&[f64]>) -> Result<Self, Error> {
        let mut weights = crate::case_weights(weights, goal.cases())?;
        let largest = weights.iter().copied().fold(0.0, f64::max);
        weights.iter_mut().for_each(|weight| *weight = (*weight / largest).max(1e-12));
        let mean = weights.iter().sum::<f64>() / weights.len() as f64;
        weights.iter_mut().for_each(|weight| *weight /= mean);
        let mut validation_weights = weights.clone();
        if let Goal::Classes { labels, classes } = &goal {
            let mut sizes = vec![0; *classes];
            labels.iter().for_each(|&label| sizes[label] += 1);
            (0..labels.len()).filter(|&case| sizes[labels[case]] == 1).for_each(|case| validation_weights[case] = 0.0);
        }
        Ok(Self { goal, weights, validation_weights })
    }

    /// The part for the given cases.
    pub fn select(&self, cases: &[usize]) -> Self {
        let pick = |list: &[f64]| cases.iter().map(|&case| list[case]).collect();
        let (weights, validation_weights) = (pick(&self.weights), pick(&self.validation_weights));
        Self { goal: self.goal.select(cases), weights, validation_weights }
    }

    /// The part for the first so many cases.
    pub(crate) fn first(&self, cases: usize) -> Self {
        self.select(&Vec::from_iter(0..cases))
    }

    /// The squared error of held-out `outputs`, under the validation weights.
    pub(crate) fn validation_error(&self, outputs: &Mat<f64>) -> f64 {
        let of_output = |output: usize| {
            let cases = outputs.col_as_slice(output).iter().zip(&self.validation_weights).enumerate();
            cases.map(move |(case, (value, weight))| weight * (value - self.goal.value(case, output)).powi(2))
        };
        (0..outputs.ncols()).flat_map(of_output).sum()
    }

    /// The number of cases, if `rows` has `width` features for each of them.
    pub(crate) fn cases_in(&self, rows: &[f32], width: usize) -> Result<usize, Error> {
        Error::check_count("feature values", self.goal.cases().max(1) * width, rows.len())?;
        Ok(self.goal.cases())
    }
}
