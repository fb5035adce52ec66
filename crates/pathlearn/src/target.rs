//! What is to be predicted: class labels, numbers, or what is not normal.

use std::collections::HashMap;

#[cfg(feature = "path-io")]
use path_io::Targets;
use paths::pick;

use crate::{Error, Task, listing};

/// The most classes of a model.
pub const MAX_CLASSES: usize = 5000;
/// The most targets of a model.
pub const MAX_TARGETS: usize = 1000;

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
    /// Whether each is normal. A fit makes a novelty detector, from the normal cases alone.
    Normal {
        /// The labels that count as normal, if the cases had any. A detector keeps them for its evaluation.
        labels: Vec<String>,
        /// One for each case.
        is_normal: Vec<bool>,
    },
    /// Several labels a case, or several numbers, for one model.
    Several(Vec<Column>),
}

/// One of several targets. It may be known for only some of the cases.
#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    /// What it is called in predictions and figures.
    pub name: String,
    /// The cases for which it is known, in ascending order.
    pub cases: Vec<usize>,
    /// Their classes or values.
    pub target: Target,
}

impl Column {
    /// A number for each case, with NaN where it is not known.
    pub fn values(name: impl Into<String>, values: &[f64]) -> Self {
        let cases: Vec<usize> = (0..values.len()).filter(|&case| !values[case].is_nan()).collect();
        Self { name: name.into(), target: Target::Values(pick(values, &cases)), cases }
    }

    /// A label for each case, which is empty where it is not known. If the only label is 0, or 1, the other is a class too.
    pub fn labels(name: impl Into<String>, labels: &[impl AsRef<str>]) -> Self {
        let known = labels.iter().map(AsRef::as_ref).enumerate().filter(|(_, label)| !label.is_empty());
        let (cases, labels): (Vec<usize>, Vec<&str>) = known.unzip();
        let mut target = Target::from_labels(&labels);
        if let Some([only]) = target.classes()
            && let Some(index) = ["0", "1"].iter().position(|state| state == only)
        {
            target = Target::Classes { names: vec!["0".into(), "1".into()], indices: vec![index; cases.len()] };
        }
        Self { name: name.into(), cases, target }
    }

    /// The same for the given cases, which are numbered anew.
    fn select(&self, cases: &[usize]) -> Self {
        let (cases, places) = known_among(&self.cases, cases);
        Self { name: self.name.clone(), cases, target: self.target.select(&places) }
    }

    fn check(&self, cases: usize, task: Task) -> Result<(), Error> {
        let is_plain = matches!(self.target, Target::Classes { .. } | Target::Values(_));
        if !is_plain || self.target.task() != task {
            return Err(Error::BadTargets { rule: "all be labels, or all be numbers" });
        }
        if !self.cases.is_sorted_by(|a, b| a < b) || self.cases.last().is_some_and(|&last| last >= cases) {
            return Err(Error::BadTargets { rule: "list their cases in ascending order, and none past the last" });
        }
        self.target.check_entries(self.cases.len()).map_err(|cause| {
            let cause = match cause {
                Error::TargetValue { case, value } => Error::TargetValue { case: self.cases[case], value },
                other => other,
            };
            cause.in_target(&self.name)
        })
    }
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

    /// So many normal cases.
    pub fn all_normal(cases: usize) -> Self {
        Self::Normal { labels: Vec::new(), is_normal: vec![true; cases] }
    }

    /// What a detector is to learn from, among so many `cases`: those whose label is one of `normal`. Without any such
    /// names it is all cases, which must not have several `labels`.
    pub fn for_novelty(cases: usize, labels: Option<&[String]>, normal: &[String]) -> Result<Self, Error> {
        let Some(labelled) = labels.map(Self::from_labels) else {
            return if normal.is_empty() { Ok(Self::all_normal(cases)) } else { Err(Error::NoTargets) };
        };
        let names = labelled.classes().unwrap_or_default();
        if normal.is_empty() && names.len() > 1 {
            return Err(Error::SeveralLabels { labels: listing(names) });
        }
        for label in normal.iter().filter(|label| same_number(names, label).is_none()) {
            class_of(names, label)?;
        }
        labelled.normal_if(if normal.is_empty() { names } else { normal })
    }

    /// Takes the classes with the labels `normal` for normal, and all others for novel. With no such labels, there must
    /// be a class that is called "normal".
    pub fn normal_if(&self, normal: &[String]) -> Result<Self, Error> {
        let Self::Classes { names, indices } = self else { return Err(Error::WrongTask { task: Task::Novelty }) };
        self.check(indices.len())?;
        let of_class = Vec::from_iter(names.iter().map(|name| is_normal(normal, name)));
        if normal.is_empty() && !of_class.contains(&true) {
            return Err(Error::WhichNormal { labels: listing(names) });
        }
        Ok(Self::Normal { labels: normal.to_vec(), is_normal: pick(&of_class, indices) })
    }

    /// What a file gave, taken for `task`. With no task, the file must leave no doubt. For novelty it is the labels.
    #[cfg(feature = "path-io")]
    pub fn from_file(targets: &Targets, task: Option<Task>) -> Result<Self, Error> {
        let task = match (targets, task) {
            (Targets::Several(columns), _) => return Self::from_columns(columns, task),
            (Targets::Absent, _) => return Err(Error::NoTargets),
            (_, Some(task)) => task,
            (Targets::Labels(_), None) => Task::Classification,
            (Targets::Numbers(_), None) => Task::Regression,
            (Targets::Either(_), None) => return Err(Error::WhichTask),
        };
        let target = match task {
            Task::Classification | Task::Novelty => targets.labels().map(|labels| Self::from_labels(&labels)),
            Task::Regression => targets.numbers().map(|numbers| Self::Values(numbers.into_owned())),
        };
        target.ok_or(Error::WrongTask { task })
    }

    #[cfg(feature = "path-io")]
    fn from_columns(columns: &[(String, Targets)], task: Option<Task>) -> Result<Self, Error> {
        let column = |(name, targets): &(String, Targets)| match (targets, task) {
            (Targets::Labels(labels), None | Some(Task::Classification)) => Ok(Column::labels(name, labels)),
            (Targets::Numbers(values), None | Some(Task::Regression)) => Ok(Column::values(name, values)),
            (_, Some(Task::Novelty)) => Err(Error::NotForNovelty { what: "several labels a case" }),
            _ => Err(Error::BadTargets {
                rule: "be named with `label` if they are classes, and with `target` if they are numbers",
            }),
        };
        columns.iter().map(column).collect::<Result<_, _>>().map(Self::Several)
    }

    /// The task that this target sets.
    pub fn task(&self) -> Task {
        match self {
            Self::Classes { .. } => Task::Classification,
            Self::Values(_) => Task::Regression,
            Self::Normal { .. } => Task::Novelty,
            Self::Several(columns) => columns.first().map_or(Task::Regression, |column| column.target.task()),
        }
    }

    /// The labels of its classes, if it is a single label.
    pub fn classes(&self) -> Option<&[String]> {
        if let Self::Classes { names, .. } = self { Some(names) } else { None }
    }

    /// The target of the given cases, with the same classes.
    pub fn select(&self, cases: &[usize]) -> Self {
        match self {
            Self::Classes { names, indices } => Self::Classes { names: names.clone(), indices: pick(indices, cases) },
            Self::Values(values) => Self::Values(pick(values, cases)),
            Self::Normal { labels, is_normal } => {
                Self::Normal { labels: labels.clone(), is_normal: pick(is_normal, cases) }
            }
            Self::Several(columns) => Self::Several(columns.iter().map(|column| column.select(cases)).collect()),
        }
    }

    pub(crate) fn check(&self, cases: usize) -> Result<(), Error> {
        if cases == 0 { Err(Error::NoCases) } else { self.check_entries(cases) }
    }

    fn check_entries(&self, cases: usize) -> Result<(), Error> {
        match self {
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
            Self::Normal { is_normal, .. } => Error::check_count("labels", cases, is_normal.len()),
            Self::Several(columns) if columns.is_empty() => Err(Error::NoTargets),
            Self::Several(columns) if columns.len() > MAX_TARGETS => Err(Error::ManyTargets { limit: MAX_TARGETS }),
            Self::Several(columns) => {
                Error::check_distinct("target", &Vec::from_iter(columns.iter().map(|column| column.name.clone())))?;
                if columns.iter().filter_map(|it| it.target.classes()).map(<[_]>::len).sum::<usize>() > MAX_CLASSES {
                    return Err(Error::ManyClasses { limit: MAX_CLASSES });
                }
                columns.iter().try_for_each(|column| column.check(cases, self.task()))
            }
        }
    }
}

/// Of the `cases` that are among the ascending `known` ones: their places in `cases`, and their places in `known`.
pub(crate) fn known_among(known: &[usize], cases: &[usize]) -> (Vec<usize>, Vec<usize>) {
    cases.iter().enumerate().filter_map(|(at, case)| Some((at, known.binary_search(case).ok()?))).unzip()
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

/// Whether `label` is one of a detector's `normal` labels. If it has none, that is the word itself.
pub(crate) fn is_normal(normal: &[String], label: &str) -> bool {
    match normal {
        [] => label.eq_ignore_ascii_case("normal"),
        _ => normal.iter().any(|name| name == label) || same_number(normal, label).is_some(),
    }
}

/// The one class that is the same number as `label`, since formats write 1 as `1.0` too. `007` is a code, not a number.
pub(crate) fn same_number(classes: &[String], label: &str) -> Option<usize> {
    let number = |text: &str| {
        let padded = matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..]);
        text.parse::<f64>().ok().filter(|number| !padded && number.abs() < 1e15)
    };
    let wanted = number(label)?;
    let mut equal = (0..classes.len()).filter(|&class| number(&classes[class]) == Some(wanted));
    equal.next().filter(|_| equal.next().is_none())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_passes_for_the_one_class_with_its_value() {
        let classes = ["1.0", "7", "2", "2.0", "9007199254740993"].map(String::from);
        let found =
            ["1", "7.0000000e+00", "007", "2.00", "3", "9007199254740992"].map(|label| same_number(&classes, label));
        assert_eq!(found, [Some(0), Some(1), None, None, None, None]);
    }
}
