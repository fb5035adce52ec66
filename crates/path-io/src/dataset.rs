//! Paths with what a file says about them.

use std::borrow::Cow;

use paths::{Covariate, Cut, Paths, Windowing, pick};

use crate::{Spelling, Stamp, Targets};

/// Cases with their ids, channel names and targets. Each list that is present has one entry a case, or a channel.
///
/// `P` is where the numbers are: in memory, or for a [`Source`](crate::Source) perhaps on disk.
#[derive(Clone, Debug)]
pub struct Dataset<P = Paths<'static>> {
    /// The cases, in the order of their first appearance.
    pub paths: P,
    /// The names of the cases, if the file has any.
    pub ids: Option<Vec<String>>,
    /// The names of the channels, if the file has any.
    pub channels: Option<Vec<String>>,
    /// What there is to learn.
    pub targets: Targets,
    /// The group of each case, such as its subject.
    pub groups: Option<Vec<String>>,
    /// The name of the column that gave the groups.
    pub group_column: Option<String>,
    /// What is known of each case as a whole, such as an age or a site.
    pub covariates: Vec<Covariate>,
    /// The first stamp of each case without rounding, if the file has stamps.
    pub starts: Option<Vec<Stamp>>,
    /// Where each case was cut from, if the cases are windows.
    pub cuts: Option<Vec<Cut>>,
    /// How the cases were cut, if they are windows.
    pub windowing: Option<Windowing>,
    /// The label of the rows between events, if one was named for the cutting.
    pub background: Option<String>,
    /// Whether the stamps are the names of columns, from the highest to the lowest.
    pub descending: bool,
    /// The seconds in one unit of the cases' times, where the file says so: 1 for dates, and 0.001 for `time_ms`.
    pub time_unit: Option<f64>,
    /// How the file writes its stamps.
    pub spelling: Spelling,
    /// The format, and what each column was taken for, in one line.
    pub layout: String,
    /// Whatever was left out, averaged or doubted.
    pub notes: Vec<String>,
}

impl<P> Dataset<P> {
    /// Cases with no names and no targets.
    pub fn new(paths: P) -> Self {
        let (layout, notes, targets) = (String::new(), Vec::new(), Targets::Absent);
        Self {
            paths,
            ids: None,
            channels: None,
            targets,
            groups: None,
            group_column: None,
            covariates: Vec::new(),
            starts: None,
            time_unit: None,
            spelling: Spelling::Number,
            cuts: None,
            windowing: None,
            background: None,
            descending: false,
            layout,
            notes,
        }
    }

    /// A case's id, or its position from 0 if there are no ids.
    pub fn id(&self, case: usize) -> Cow<'_, str> {
        self.ids.as_ref().map_or_else(|| case.to_string().into(), |ids| ids[case].as_str().into())
    }

    /// A channel's name, or `dim_0`, `dim_1`, … if there are no names.
    pub fn channel_name(&self, channel: usize) -> Cow<'_, str> {
        self.channels.as_ref().map_or_else(|| format!("dim_{channel}").into(), |names| names[channel].as_str().into())
    }

    /// The same data set with its numbers held another way.
    pub fn map_paths<Q>(self, convert: impl FnOnce(P) -> Q) -> Dataset<Q> {
        Dataset {
            paths: convert(self.paths),
            ids: self.ids,
            channels: self.channels,
            targets: self.targets,
            groups: self.groups,
            group_column: self.group_column,
            covariates: self.covariates,
            starts: self.starts,
            time_unit: self.time_unit,
            cuts: self.cuts,
            windowing: self.windowing,
            background: self.background,
            descending: self.descending,
            spelling: self.spelling,
            layout: self.layout,
            notes: self.notes,
        }
    }

    /// What is known of `cases`, around their `paths`. Each keeps the id that it has in the whole.
    pub(crate) fn part(&self, cases: &[usize], paths: Paths<'static>) -> Dataset {
        Dataset {
            ids: Some(cases.iter().map(|&case| self.id(case).into_owned()).collect()),
            channels: self.channels.clone(),
            targets: self.targets.select(cases),
            groups: self.groups.as_ref().map(|groups| pick(groups, cases)),
            group_column: self.group_column.clone(),
            covariates: self.covariates.iter().map(|covariate| covariate.select(cases)).collect(),
            starts: self.starts.as_ref().map(|starts| pick(starts, cases)),
            cuts: self.cuts.as_ref().map(|cuts| pick(cuts, cases)),
            windowing: self.windowing,
            background: self.background.clone(),
            descending: self.descending,
            time_unit: self.time_unit,
            spelling: self.spelling.clone(),
            layout: self.layout.clone(),
            ..Dataset::new(paths)
        }
    }
}

impl Dataset<Paths<'_>> {
    /// The number of cases.
    pub fn len(&self) -> usize {
        self.paths.len()
    }

    /// Whether there are no cases.
    pub fn is_empty(&self) -> bool {
        self.paths.is_empty()
    }

    /// A copy of the given cases, in the given order. Each keeps the id that it has in the whole.
    pub fn select(&self, cases: &[usize]) -> Dataset {
        self.part(cases, self.paths.select(cases.iter().copied()).into_owned())
    }
}
