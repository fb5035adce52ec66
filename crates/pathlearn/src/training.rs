//! Turns a caller's target and weights into what every kind of model trains on. It needs no paths.

use faer::Mat;
use serde::{Deserialize, Serialize};

use crate::target::{check_classes, class_of, pick};
use crate::{Error, Settings, Target, lifted};

/// A model's classes, and how the outputs of the fit inside it map to them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Classes {
    pub names: Vec<String>,
    /// The class of each output. Outputs follow the order in which classes first occur in training, so that the
    /// spelling of the labels cannot change a fit. A class with no training case has no output.
    pub of_output: Vec<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label_type: Option<String>,
}

impl Classes {
    /// A column a class from a column an output, with `absent` for the classes that have none.
    pub fn spread(&self, outputs: &Mat<f64>, absent: f64) -> Mat<f64> {
        let mut spread = Mat::full(outputs.nrows(), self.names.len(), absent);
        for (output, &class) in self.of_output.iter().enumerate() {
            spread.col_as_slice_mut(class).copy_from_slice(outputs.col_as_slice(output));
        }
        spread
    }

    pub fn check(&self) -> Result<(), Error> {
        check_classes(&self.names)?;
        let mut free = vec![true; self.names.len()];
        let distinct = self.of_output.iter().all(|&class| free.get_mut(class).is_some_and(std::mem::take));
        if distinct && self.of_output.len() > 1 { Ok(()) } else { Err(Error::damaged("its outputs fit no classes")) }
    }
}

/// What to fit the outputs to, for each case that takes part.
pub(crate) enum Goal {
    /// Each of the `count` outputs has at least one case.
    Classes {
        labels: Vec<usize>,
        count: usize,
    },
    Values(Vec<f64>),
}

impl Goal {
    pub fn view(&self) -> lifted::Target<'_> {
        match self {
            Self::Classes { labels, count } => lifted::Target::Classes { labels, count: *count },
            Self::Values(values) => lifted::Target::Values(values),
        }
    }
}

/// A checked training problem.
pub(crate) struct Training {
    /// The cases that take part: those with a positive weight.
    pub cases: Vec<usize>,
    pub goal: Goal,
    /// Case weights times class weights, or `None` if neither was given.
    pub weights: Option<Vec<f64>>,
    pub classes: Option<Classes>,
}

impl Training {
    pub fn new(cases: usize, target: &Target, weights: Option<&[f64]>, settings: &Settings) -> Result<Self, Error> {
        target.check(cases)?;
        settings.check_for(target.task())?;
        let weighted = weights.is_some() || settings.balanced || !settings.class_weights.is_empty();
        let mut weights = fitting::case_weights(weights, cases)?;
        if let Target::Classes { names, indices } = target {
            let factors = class_factors(names, indices, &weights, settings)?;
            weights.iter_mut().zip(indices).for_each(|(weight, &class)| *weight *= factors[class]);
            weights = fitting::case_weights(Some(&weights), cases)?;
        }
        let cases: Vec<usize> = (0..cases).filter(|&case| weights[case] > 0.0).collect();
        let weights = weighted.then(|| pick(&weights, &cases));
        let (names, indices) = match target.select(&cases) {
            Target::Values(values) => return Ok(Self { cases, goal: Goal::Values(values), weights, classes: None }),
            Target::Classes { names, indices } => (names, indices),
        };
        let (mut output_of, mut of_output) = (vec![None; names.len()], Vec::new());
        let output = |class: usize| {
            *output_of[class].get_or_insert_with(|| {
                of_output.push(class);
                of_output.len() - 1
            })
        };
        let labels = indices.into_iter().map(output).collect();
        if let [only] = of_output[..] {
            return Err(Error::OneClass { label: names[only].clone() });
        }
        let goal = Goal::Classes { labels, count: of_output.len() };
        Ok(Self { cases, goal, weights, classes: Some(Classes { names, of_output, label_type: None }) })
    }
}

/// The factor on the weights of each class's cases.
fn class_factors(names: &[String], indices: &[usize], weights: &[f64], settings: &Settings) -> Result<Vec<f64>, Error> {
    let mut factors = vec![1.0; names.len()];
    if settings.balanced {
        let mut totals = vec![0.0; names.len()];
        indices.iter().zip(weights).for_each(|(&class, weight)| totals[class] += weight);
        let share = fitting::metrics::mean(totals.iter().copied().filter(|&total| total > 0.0));
        factors = totals.iter().map(|&total| if total > 0.0 { share / total } else { 0.0 }).collect();
    }
    for (label, weight) in &settings.class_weights {
        factors[class_of(names, label)?] *= weight;
    }
    Ok(factors)
}
