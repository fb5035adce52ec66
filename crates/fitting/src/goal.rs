//! What a fit is to predict.

use std::ops::Range;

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
    /// Several labels or several numbers, whose outputs lie side by side. [`Self::several`] makes it.
    Several(Vec<Aim>),
}

/// One of several things to predict.
#[derive(Clone, Debug, PartialEq)]
pub struct Aim {
    /// Classes, or one column of values.
    pub goal: Goal,
    /// The factor on each case's weight. It is 0 where the truth is not known, and the goal there means nothing.
    pub weights: Vec<f64>,
    /// Its outputs among those of all aims.
    pub outputs: Range<usize>,
}

impl Aim {
    /// The cases whose truth is known.
    pub fn known(&self) -> Vec<usize> {
        (0..self.weights.len()).filter(|&case| self.weights[case] > 0.0).collect()
    }

    /// The output of a case's class, or its only output.
    pub fn output_of(&self, case: usize) -> usize {
        self.outputs.start + if let Goal::Classes { labels, .. } = &self.goal { labels[case] } else { 0 }
    }
}

impl Goal {
    /// Joins at least one goal, each with its [`Aim::weights`].
    pub fn several(goals: impl IntoIterator<Item = (Self, Vec<f64>)>) -> Self {
        let mut aims = Vec::<Aim>::new();
        for (goal, weights) in goals {
            let start = aims.last().map_or(0, |before| before.outputs.end);
            aims.push(Aim { outputs: start..start + goal.outputs(), goal, weights });
        }
        Self::Several(aims)
    }

    /// Each thing that it predicts, be there one or several.
    pub fn aims(&self) -> Vec<Aim> {
        let whole = |goal: Self, outputs| Aim { weights: vec![1.0; goal.cases()], goal, outputs };
        match self {
            Self::Classes { classes, .. } => vec![whole(self.clone(), 0..*classes)],
            Self::Values(values) => (0..values.ncols())
                .map(|at| whole(Self::Values(values.subcols(at, 1).to_owned()), at..at + 1))
                .collect(),
            Self::Several(aims) => aims.clone(),
        }
    }

    /// Whether its outputs are for classes.
    pub fn classifies(&self) -> bool {
        match self {
            Self::Classes { .. } => true,
            Self::Values(_) => false,
            Self::Several(aims) => aims[0].goal.classifies(),
        }
    }

    /// The number of cases.
    pub fn cases(&self) -> usize {
        match self {
            Self::Classes { labels, .. } => labels.len(),
            Self::Values(values) => values.nrows(),
            Self::Several(aims) => aims[0].weights.len(),
        }
    }

    /// The number of outputs.
    pub fn outputs(&self) -> usize {
        match self {
            Self::Classes { classes, .. } => *classes,
            Self::Values(values) => values.ncols(),
            Self::Several(aims) => aims[aims.len() - 1].outputs.end,
        }
    }

    /// What one output should be for one case: its value, or 1 for the case's class and 0 for the others.
    pub fn value(&self, case: usize, output: usize) -> f64 {
        match self {
            Self::Classes { labels, .. } => f64::from(labels[case] == output),
            Self::Values(values) => values[(case, output)],
            Self::Several(aims) => {
                let aim = aim_of(aims, output);
                aim.goal.value(case, output - aim.outputs.start)
            }
        }
    }

    /// Whether [`Self::value`] means anything. Only several aims can have gaps.
    pub fn is_known(&self, case: usize, output: usize) -> bool {
        if let Self::Several(aims) = self { aim_of(aims, output).weights[case] > 0.0 } else { true }
    }

    /// The sum of the squares by which one case's `outputs` miss.
    pub fn squared_error(&self, case: usize, outputs: impl IntoIterator<Item = f64>) -> f64 {
        let known = outputs.into_iter().enumerate().filter(|&(at, _)| self.is_known(case, at));
        known.map(|(at, output)| (self.value(case, at) - output).powi(2)).sum()
    }

    /// What folds should share out evenly: each case's class, or the same for all. With several aims it is the
    /// output of the case's rarest class, or of its least often known value.
    pub fn strata(&self) -> Vec<usize> {
        match self {
            Self::Classes { labels, .. } => labels.clone(),
            Self::Values(values) => vec![0; values.nrows()],
            Self::Several(aims) => {
                let of_case =
                    |case| aims.iter().filter(move |aim| aim.weights[case] > 0.0).map(move |aim| aim.output_of(case));
                let mut counts = vec![0; self.outputs()];
                (0..self.cases()).flat_map(of_case).for_each(|output| counts[output] += 1);
                (0..self.cases()).map(|case| of_case(case).min_by_key(|&output| counts[output]).unwrap_or(0)).collect()
            }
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
            Self::Several(aims) => Self::several(
                aims.iter().map(|aim| (aim.goal.select(cases), cases.iter().map(|&case| aim.weights[case]).collect())),
            ),
        }
    }
}

fn aim_of(aims: &[Aim], output: usize) -> &Aim {
    &aims[aims.partition_point(|aim| aim.outputs.end <= output)]
}
