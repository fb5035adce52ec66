//! Turns a caller's target and weights into what every kind of model trains on. It needs no paths.

use faer::Mat;
use fitting::Goal;
use paths::pick;

use crate::classes::Classes;
use crate::target::class_of;
use crate::{Error, Settings, Target, Task};

/// A checked training problem.
pub(crate) struct Training {
    /// The cases that take part: those with a positive weight.
    pub cases: Vec<usize>,
    /// Every class in it has a case.
    pub goal: Goal,
    /// Their own weights times their classes'.
    pub weights: Vec<f64>,
    pub classes: Option<Classes>,
}

impl Training {
    pub fn new(cases: usize, target: &Target, weights: Option<&[f64]>, settings: &Settings) -> Result<Self, Error> {
        target.check(cases)?;
        settings.check_for(target.task())?;
        if weights.is_some() && target.task() == Task::Novelty {
            return Err(Error::NotForNovelty { what: "weights of cases" });
        }
        let mut weights = fitting::case_weights(weights, cases)?;
        if let Target::Normal { is_normal, .. } = target {
            weights = is_normal.iter().copied().map(f64::from).collect();
        }
        if let Target::Classes { names, indices } = target {
            let factors = class_factors(names, indices, &weights, settings)?;
            weights.iter_mut().zip(indices).for_each(|(weight, &class)| *weight *= factors[class]);
            weights = fitting::case_weights(Some(&weights), cases)?;
        }
        let cases: Vec<usize> = (0..cases).filter(|&case| weights[case] > 0.0).collect();
        let (goal, classes) = match target.select(&cases) {
            Target::Values(values) => (Goal::Values(Mat::from_fn(values.len(), 1, |case, _| values[case])), None),
            Target::Normal { .. } if cases.is_empty() => return Err(Error::NoCases),
            // There is nothing to predict, so no target plays a part in what is held out together.
            Target::Normal { .. } => (Goal::Values(Mat::zeros(cases.len(), 1)), None),
            Target::Classes { names, indices } => {
                let (labels, of_output) = in_order_of_appearance(&indices, names.len());
                if let [only] = of_output[..] {
                    return Err(Error::OneClass { label: names[only].clone() });
                }
                (
                    Goal::Classes { labels, classes: of_output.len() },
                    Some(Classes { names, of_output, label_type: None }),
                )
            }
        };
        Ok(Self { goal, weights: pick(&weights, &cases), cases, classes })
    }
}

/// Numbers the classes anew, as they first appear. Returns each case's new number, and the class of each number.
fn in_order_of_appearance(indices: &[usize], classes: usize) -> (Vec<usize>, Vec<usize>) {
    let (mut number_of, mut of_number) = (vec![None; classes], Vec::new());
    let number = |&class: &usize| {
        *number_of[class].get_or_insert_with(|| {
            of_number.push(class);
            of_number.len() - 1
        })
    };
    (indices.iter().map(number).collect(), of_number)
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
