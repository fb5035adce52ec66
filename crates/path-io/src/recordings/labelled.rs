//! The last step of every reader: joins a second file of labels, and cuts recordings.

use std::path::{Path, PathBuf};

use super::labelling::refuse_uncut;
use super::whole::Recordings;
use crate::error::quote;
use crate::store::Collector;
use crate::table::{IntervalTable, LabelTable};
use crate::{Dataset, Error, ReadOptions, Source};

/// What a second file gives labels to.
pub(crate) enum Labels {
    Cases(LabelTable),
    Intervals(IntervalTable),
}

/// What a reader collected, and the labels that are still to be joined to it.
pub(crate) struct Labelled {
    pub collector: Collector,
    pub labels: Option<(PathBuf, Labels)>,
}

impl Labelled {
    pub fn into_source(mut self, options: &ReadOptions) -> Result<Source, Error> {
        if options.window.is_some() {
            let labels = self.labels.take_if(|(_, labels)| are_of_windows(labels, &self.collector));
            let budget = self.collector.budget / 2;
            let recordings = self.into_recordings(options)?;
            if !matches!(&labels, Some((_, Labels::Cases(table))) if table.groups.is_some()) {
                check_groups(&recordings.data, options)?;
            }
            self = Self { collector: recordings.cut(budget)?, labels };
        }
        let mut collector = self.collector;
        match self.labels {
            Some((path, Labels::Cases(table))) => join(table, &path, &mut collector)?,
            Some((path, Labels::Intervals(table))) => return Err(refuse_uncut(&table, &collector.data).in_file(&path)),
            None => {}
        }
        check_groups(&collector.data, options)?;
        let group = options.group.as_ref().or(options.known_group.as_ref());
        collector.data.group_column = group.filter(|_| collector.data.groups.is_some()).cloned();
        crate::covariates::settle(&mut collector.data, options)?;
        collector.finish()
    }

    pub fn into_recordings(self, options: &ReadOptions) -> Result<Recordings, Error> {
        let (mut collector, mut intervals) = (self.collector, None);
        match self.labels {
            Some((path, Labels::Cases(table))) => join(table, &path, &mut collector)?,
            Some((path, Labels::Intervals(table))) => intervals = Some((path, table)),
            None => {}
        }
        let mut recordings = Recordings::new(collector, options)?;
        if let Some((path, table)) = intervals {
            recordings.label_by(table).map_err(|error| error.in_file(&path))?;
            recordings.data.layout += &format!("; intervals from {}", path.display());
        }
        recordings.settle(options)?;
        Ok(recordings)
    }
}

fn join(table: LabelTable, path: &Path, collector: &mut Collector) -> Result<(), Error> {
    let (cases, is_unlabelled) = (collector.len(), table.is_unlabelled);
    let raw = table.join(&mut collector.data, cases).map_err(|error| error.in_file(path))?;
    if !is_unlabelled {
        collector.data.targets = raw.finish(collector.data.ids.as_deref()).map_err(|error| error.in_file(path))?;
    }
    let what = if is_unlabelled { "covariates" } else { "labels" };
    collector.data.layout += &format!("; {what} from {}", path.display());
    Ok(())
}

/// Whether a table has a label for each window, and not one for each recording.
fn are_of_windows(labels: &Labels, recordings: &Collector) -> bool {
    let Labels::Cases(table) = labels else { return false };
    match (table.ids.as_ref().and_then(|ids| ids.first()), &recordings.data.ids) {
        (Some(first), Some(ids)) => first.rsplit_once('/').is_some_and(|(before, _)| ids.iter().any(|id| id == before)),
        _ => !table.is_unlabelled && table.targets.texts.len() != recordings.len(),
    }
}

fn check_groups(data: &Dataset<()>, options: &ReadOptions) -> Result<(), Error> {
    let Some(name) = options.group.as_ref().filter(|_| data.groups.is_none()) else { return Ok(()) };
    let problem = format!("there is no column {} for `group`", quote(name));
    Err(Error::new(problem, "put it in a table of the data, or in a file for `labels`"))
}
