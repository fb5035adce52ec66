//! Turns a caller's target and weights into what every kind of model trains on. It needs no paths.

use faer::Mat;
use fitting::Goal;
use paths::pick;

use crate::classes::Classes;
use crate::several::Several;
use crate::target::class_of;
use crate::{Column, Error, Kind, Settings, Target, Task};

/// A checked training problem.
pub(crate) struct Training {
    /// The cases that take part: those with a positive weight.
    pub cases: Vec<usize>,
    /// Every class in it has a case.
    pub goal: Goal,
    /// Their own weights times their classes'.
    pub weights: Vec<f64>,
    pub classes: Option<Classes>,
    pub several: Option<Several>,
}

impl Training {
    pub fn new(cases: usize, target: &Target, weights: Option<&[f64]>, settings: &Settings) -> Result<Self, Error> {
        target.check(cases)?;
        settings.check_for(target.task())?;
        if weights.is_some() && target.task() == Task::Novelty {
            return Err(Error::NotForNovelty { what: "weights of cases" });
        }
        for (label, _) in &settings.class_weights {
            class_of(&target.outcomes().iter().flat_map(|it| it.classes).collect::<Vec<_>>().concat(), label)?;
        }
        let training = Self::of(target, fitting::case_weights(weights, cases)?, settings)?;
        match &training.classes {
            Some(Classes { names, of_output, .. }) if of_output.len() == 1 => {
                Err(Error::OneClass { label: names[of_output[0]].clone() })
            }
            _ => Ok(training),
        }
    }

    /// For a checked target, and the caller's weights.
    fn of(target: &Target, mut weights: Vec<f64>, settings: &Settings) -> Result<Self, Error> {
        match target {
            Target::Several(columns) => return Self::of_several(columns, &weights, settings),
            Target::Normal { is_normal, .. } => weights = is_normal.iter().copied().map(f64::from).collect(),
            Target::Classes { names, indices } => {
                let factors = class_factors(names, indices, &weights, settings);
                weights.iter_mut().zip(indices).for_each(|(weight, &class)| *weight *= factors[class]);
                weights = fitting::case_weights(Some(&weights), indices.len())?;
            }
            Target::Values(_) => {}
        }
        let cases: Vec<usize> = (0..weights.len()).filter(|&case| weights[case] > 0.0).collect();
        let (goal, classes) = match target.select(&cases) {
            Target::Values(values) => (Goal::Values(Mat::from_fn(values.len(), 1, |case, _| values[case])), None),
            Target::Classes { names, indices } => {
                let (labels, of_output) = in_order_of_appearance(&indices, names.len());
                (
                    Goal::Classes { labels, classes: of_output.len() },
                    Some(Classes { names, of_output, label_type: None }),
                )
            }
            _ if cases.is_empty() => return Err(Error::NoCases),
            // A detector has nothing to predict, so no target plays a part in what is held out together.
            _ => (Goal::Values(Mat::zeros(cases.len(), 1)), None),
        };
        Ok(Self { goal, weights: pick(&weights, &cases), cases, classes, several: None })
    }

    /// A case takes part if it does in any of the columns alone.
    fn of_several(columns: &[Column], weights: &[f64], settings: &Settings) -> Result<Self, Error> {
        if settings.kind != Kind::Lifted {
            return Err(Error::Unsupported { kind: settings.kind, what: "several targets", instead: "`kind=lifted`" });
        }
        let alone = |column: &Column| {
            let weights = pick(weights, &column.cases);
            if !weights.iter().any(|&weight| weight > 0.0) {
                return Err(Error::NeverKnown);
            }
            let training = Self::of(&column.target, weights, settings)?;
            Ok(Self { cases: pick(&column.cases, &training.cases), ..training })
        };
        let each = columns.iter().map(|column| alone(column).map_err(|cause| cause.in_target(&column.name)));
        let each: Vec<Self> = each.collect::<Result<_, _>>()?;
        let mut takes_part = vec![false; weights.len()];
        each.iter().flat_map(|own| &own.cases).for_each(|&case| takes_part[case] = true);
        let cases: Vec<usize> = (0..weights.len()).filter(|&case| takes_part[case]).collect();

        let aim = |own: &Self| {
            let places = Vec::from_iter(cases.iter().map(|case| own.cases.binary_search(case).ok()));
            let factor = |place: usize| own.weights[place] / weights[own.cases[place]];
            let typical = fitting::metrics::mean((0..own.cases.len()).map(factor));
            let factors = places.iter().map(|place| place.map_or(0.0, |place| factor(place) / typical)).collect();
            // The first known case fills the gaps.
            (own.goal.select(&Vec::from_iter(places.iter().map(|place| place.unwrap_or(0)))), factors)
        };
        let goal = Goal::several(each.iter().map(aim));
        let names = columns.iter().map(|column| column.name.clone()).collect();
        let several = Some(Several { names, classes: each.into_iter().map(|own| own.classes).collect() });
        Ok(Self { goal, weights: pick(weights, &cases), cases, classes: None, several })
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
fn class_factors(names: &[String], indices: &[usize], weights: &[f64], settings: &Settings) -> Vec<f64> {
    let mut factors = vec![1.0; names.len()];
    if settings.balanced {
        let mut totals = vec![0.0; names.len()];
        indices.iter().zip(weights).for_each(|(&class, weight)| totals[class] += weight);
        let share = fitting::metrics::mean(totals.iter().copied().filter(|&total| total > 0.0));
        factors = totals.iter().map(|&total| if total > 0.0 { share / total } else { 0.0 }).collect();
    }
    for (label, weight) in &settings.class_weights {
        names.iter().position(|name| name == label).into_iter().for_each(|class| factors[class] *= weight);
    }
    factors
}
