//! What is to be predicted: class labels or numbers.

use std::collections::HashMap;

#[cfg(feature = "path-io")]
use path_io::Targets;
use paths::pick;

use crate::{Error, Task};

/// The most classes of a model.
pub const MAX_CLASSES: usize = 5000;

/// The truth about each case.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    /// A class each. A model's columns of probabilities follow `names`.
    Classes {
        /// The label of each class.
        names: Vec<String>,
        /// Each case's place in `names`.
        indices: Vec<usize>,
    },
    /// A number each.
    Values(Vec<f64>),
}

impl Target {
    /// Classes from each case's label, ordered as numbers if all are numbers, and as text if not.
    pub fn from_labels(labels: &[impl AsRef<str>]) -> Self {
        let mut places: HashMap<&str, usize> = labels.iter().map(|label| (label.as_ref(), 0)).collect();
        let mut names: Vec<&str> = places.keys().copied().collect();
        names.sort_unstable();
        let number = |name: &str| name.parse::<f64>().unwrap_or(f64::NAN);
        if !names.iter().any(|name| number(name).is_nan()) {
            names.sort_by(|a, b| number(a).total_cmp(&number(b)));
        }
        places.extend(names.iter().copied().zip(0..));
        let indices = labels.iter().map(|label| places[label.as_ref()]).collect();
        Self::Classes { names: names.into_iter().map(String::from).collect(), indices }
    }

    /// What a file gave, taken for `task`. With no task, the file must leave no doubt.
    #[cfg(feature = "path-io")]
    pub fn from_file(targets: &Targets, task: Option<Task>) -> Result<Self, Error> {
        let task = match (targets, task) {
            (Targets::Absent, _) => return Err(Error::NoTargets),
            (_, Some(task)) => task,
            (Targets::Labels(_), None) => Task::Classification,
            (Targets::Numbers(_), None) => Task::Regression,
            (Targets::Either(_), None) => return Err(Error::WhichTask),
        };
        let target = match task {
            Task::Classification => targets.labels().map(|labels| Self::from_labels(&labels)),
            Task::Regression => targets.numbers().map(|numbers| Self::Values(numbers.into_owned())),
        };
        target.ok_or(Error::WrongTask { task })
    }

    /// The task that this target sets.
    pub fn task(&self) -> Task {
        if matches!(self, Self::Classes { .. }) { Task::Classification } else { Task::Regression }
    }

    /// The labels of its classes, if it has classes.
    pub fn classes(&self) -> Option<&[String]> {
        if let Self::Classes { names, .. } = self { Some(names) } else { None }
    }

    /// The target of the given cases, with the same classes.
    pub fn select(&self, cases: &[usize]) -> Self {
        match self {
            Self::Classes { names, indices } => Self::Classes { names: names.clone(), indices: pick(indices, cases) },
            Self::Values(values) => Self::Values(pick(values, cases)),
        }
    }

    pub(crate) fn check(&self, cases: usize) -> Result<(), Error> {
        match self {
            _ if cases == 0 => Err(Error::NoCases),
            Self::Classes { names, indices } => {
                check_classes(names)?;
                Error::check_count("labels", cases, indices.len())?;
                let stray = indices.iter().position(|&index| index >= names.len());
                stray.map_or(Ok(()), |case| Err(Error::ClassIndex { case, index: indices[case], classes: names.len() }))
            }
            Self::Values(values) => {
                Error::check_count("targets", cases, values.len())?;
                let stray = values.iter().position(|value| !value.is_finite());
                stray.map_or(Ok(()), |case| Err(Error::TargetValue { case, value: values[case] }))
            }
        }
    }
}

pub(crate) fn check_classes(names: &[String]) -> Result<(), Error> {
    if names.len() > MAX_CLASSES {
        return Err(Error::ManyClasses { limit: MAX_CLASSES });
    }
    Error::check_distinct("class", names)
}

/// The place of `label` among `names`.
pub(crate) fn class_of(names: &[String], label: &str) -> Result<usize, Error> {
    let unknown = || Error::UnknownClass { label: label.into(), known: crate::listing(names) };
    names.iter().position(|name| name == label).ok_or_else(unknown)
}
