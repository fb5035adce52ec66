//! A second table that gives each case's label, or its covariates.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use paths::Value;

use super::names::{self, Role};
use super::roles::Columns;
use super::{Cell, CovariateColumns, Table, pipeline};
use crate::error::{list, quote};
use crate::targets::{Kind, RawTargets};
use crate::{Dataset, Error, ReadOptions, several};

#[derive(Default)]
pub(crate) struct LabelTable {
    pub ids: Option<Vec<String>>,
    pub targets: RawTargets,
    pub groups: Option<Vec<String>>,
    /// It has covariates and no labels, so each of its `targets` is empty.
    pub is_unlabelled: bool,
    covariates: CovariateColumns,
    /// Those of each row.
    covariate_rows: Vec<Vec<Value>>,
    /// A first line that was passed over.
    pub heading: Option<String>,
    /// The ids only count the rows, so they join nothing unless they are the data's ids.
    is_counted: bool,
    /// The ids are a saved row index, which need not say where a case lies.
    is_index: bool,
}

impl LabelTable {
    /// Whether a table has covariates and no labels. Beside covariates, a column is the label only by its name.
    pub fn has_only_covariates(table: &Table<'_>, options: &ReadOptions) -> Result<bool, Error> {
        let mut columns = Columns::new(table)?;
        let has_covariates = CovariateColumns::take(&mut columns, options).columns().next().is_some();
        let exists = |name: &str| columns.position(name).is_some();
        let is_named = options.learnt(exists).iter().any(|name| exists(name));
        let usual =
            [(Role::Label, 0), (Role::Label, 1), (Role::Target, 0)].map(|(role, tier)| columns.usual(role, tier));
        let is_group = |&at: &usize| options.group.iter().any(|group| names::same(group, &table.names[at]));
        Ok(has_covariates && (options.no_labels || !is_named && usual.concat().iter().all(is_group)))
    }

    /// The `wanted` ids are those of the data.
    pub fn read(table: Table<'_>, wanted: &[String], options: &ReadOptions) -> Result<Self, Error> {
        let mut columns = Columns::new(&table)?;
        let is_here = |name: &&String| table.names.iter().any(|here| names::same(name, here));
        let (is_unlabelled, covariates) =
            (Self::has_only_covariates(&table, options)?, CovariateColumns::take(&mut columns, options));
        let known_group = options.known_group.iter().filter(|_| is_unlabelled);
        let group = columns.named("group", known_group.chain(&options.group).filter(is_here))?.pop();
        let mut id = columns.named("id", options.id.iter().filter(is_here))?;
        let learnt = options.learnt(|name| columns.position(name).is_some());
        let mut named = columns.named(options.learnt_option(), learnt.iter().filter(|_| !is_unlabelled))?.into_iter();
        let mut label = named.next().map_or_else(|| columns.take_label(), |column| Ok(Some((column, Kind::Labels))))?;
        if id.is_empty() {
            id.extend(take_id(&mut columns, wanted)?);
        }
        label = label.or_else(|| Some((columns.take_usual(Role::Label, 1, |_, _| true)?, Kind::Labels)));
        let (counters, mut unused): (Vec<usize>, Vec<usize>) =
            columns.unused().partition(|&at| table.names[at].is_empty() && columns.counts_rows(at));
        if id.is_empty() && !is_unlabelled && unused.len() == 2 - usize::from(label.is_some()) {
            id.push(unused.remove(0));
        }
        let only_other = unused.first().filter(|_| unused.len() == 1).map(|&at| (at, Kind::Unknown));
        let (label, kind) = label.or(only_other).filter(|_| !is_unlabelled).unzip();
        if label.is_none() && !is_unlabelled {
            let problem = format!("none of {} has a usual name for labels", list(&table.names));
            return Err(Error::new(problem, "name the column with `label` or `target`"));
        }
        let is_counted = id.is_empty();
        id.extend(counters.first().filter(|_| is_counted));
        let label = Vec::from_iter(label.into_iter().chain(named));
        let names = paths::pick(&table.names, &label);
        let notation =
            columns.notation(&[], &Vec::from_iter(covariates.columns().chain(label.clone())), &table, options)?;
        let mut labels = Self {
            ids: (!id.is_empty()).then(Vec::new),
            targets: RawTargets {
                kind: kind.unwrap_or_default().unless_named(options),
                notation,
                names,
                texts: Vec::new(),
            },
            groups: group.map(|_| Vec::new()),
            is_unlabelled,
            covariates,
            covariate_rows: Vec::new(),
            heading: None,
            is_counted,
            is_index: id.iter().any(|&at| table.names[at].is_empty() || names::is(Role::Index, &table.names[at])),
        };
        pipeline(table.first, table.rest, |rows| {
            for index in 0..rows.len() {
                let mut cells = Vec::new();
                let Some(place) = rows.row(index, &mut cells)? else { continue };
                let join =
                    |columns: &[usize]| columns.iter().map(|&at| Cell::name(&cells[at])).collect::<Vec<_>>().join("/");
                labels
                    .targets
                    .texts
                    .push((several::join(label.iter().map(|&at| Cell::name(&cells[at]))).into(), place));
                labels.covariate_rows.push(labels.covariates.read(&cells, &notation).map_err(|error| error.at(place))?);
                labels.ids.iter_mut().for_each(|ids| ids.push(join(&id)));
                labels.groups.iter_mut().for_each(|groups| groups.push(join(group.as_slice())));
            }
            Ok(())
        })?;
        Ok(labels)
    }

    /// The targets of the `cases` of a data set, which also gets the groups and the covariates. Ids join them, or
    /// for covariates alone the groups, or else their order.
    pub fn join(self, data: &mut Dataset<()>, cases: usize) -> Result<RawTargets, Error> {
        let Self {
            ids,
            mut targets,
            groups,
            heading,
            is_counted,
            is_index,
            is_unlabelled,
            covariates,
            covariate_rows: mut values,
        } = self;
        data.notes.extend(
            heading.map(|heading| format!("the first line of the labels, {}, was taken as a heading", quote(&heading))),
        );
        let are_wanted = |ids: &Vec<String>| data.ids.as_ref().is_some_and(|wanted| set(wanted) == set(ids));
        let ids = ids.filter(|ids| !is_counted || are_wanted(ids));
        let is_by_group = is_unlabelled && ids.is_none() && groups.is_some() && data.groups.is_some();
        let keys = if is_by_group { (&groups, &data.groups) } else { (&ids, &data.ids) };
        let rows: Vec<usize> = match keys {
            (Some(ids), Some(wanted)) => {
                covariates.merge_repeats(&mut values, ids)?;
                rows_of(wanted, ids, &targets)?
            }
            (Some(ids), None) if ids.len() == cases && are_shuffled_rows(ids) && !is_index => {
                data.notes.push("the data have no ids, so the ids of the labels were taken as positions from 0".into());
                rows_of(&Vec::from_iter((0..cases).map(|case| case.to_string())), ids, &targets)?
            }
            (Some(ids), None) if ids.len() == cases && are_shuffled_rows(ids) => {
                let problem =
                    format!("the data have no ids, and the ids here are row numbers in another order: {}", list(ids));
                let remedy = "remove their column if the labels are in the order of the cases, or else sort by it";
                return Err(Error::new(problem, remedy));
            }
            _ if targets.texts.len() == cases => {
                data.notes.push(
                    "labels were matched to cases by their order, as only ids on both sides can join them".into(),
                );
                (0..cases).collect()
            }
            _ => {
                let problem = format!("there are {} labels for {cases} cases", targets.texts.len());
                return Err(Error::new(problem, "give one label a case, or an id column in both files"));
            }
        };
        targets.texts = paths::pick(&targets.texts, &rows);
        covariates.add_to(&mut data.covariates, rows.iter().map(|&row| &values[row][..]));
        data.groups = groups.map(|groups| paths::pick(&groups, &rows)).or(data.groups.take());
        Ok(targets)
    }
}

/// Takes the column with a usual name for ids, unless it has none of the `wanted` ids and another has most of them.
fn take_id(columns: &mut Columns<'_>, wanted: &[String]) -> Result<Option<usize>, Error> {
    let known: HashSet<&str> = wanted.iter().flat_map(|id| [id, id.rsplit('/').next().unwrap_or(id)]).collect();
    let usual = columns.take_id();
    let found = |at: usize| {
        let is_known = |id: &Cow<'_, str>| known.contains(&**id) || known.contains(without_extension(id));
        columns.cells(at).map(|cell| cell.name()).filter(is_known).collect::<HashSet<_>>().len()
    };
    if matches!(usual, Ok(Some(at)) if found(at) > 0) {
        return usual;
    }
    let named = columns.unused().filter(|&at| !columns.names[at].is_empty() || !columns.counts_rows(at));
    match named.map(|at| (found(at), Reverse(at))).max() {
        Some((count, Reverse(at))) if 2 * count > wanted.len().min(columns.rows()) => Ok(Some(columns.take(at))),
        _ => usual,
    }
}

/// A file's name without its extension. Other text, such as "1.5", stays whole.
fn without_extension(id: &str) -> &str {
    let stem = id.strip_suffix(".gz").unwrap_or(id).rsplit_once('.');
    stem.filter(|(_, extension)| extension.starts_with(char::is_alphabetic)).map_or(id, |(stem, _)| stem)
}

fn set(ids: &[String]) -> HashSet<&String> {
    ids.iter().collect()
}

/// Whether the ids are 0, 1, 2, … out of order.
fn are_shuffled_rows(ids: &[String]) -> bool {
    let rows: Vec<String> = (0..ids.len()).map(|row| row.to_string()).collect();
    ids != rows && set(ids) == set(&rows)
}

/// The row of each wanted id. A file's name stands for its id, and a recording's id for its windows.
fn rows_of(wanted: &[String], ids: &[String], targets: &RawTargets) -> Result<Vec<usize>, Error> {
    let mut rows = HashMap::new();
    for (row, id) in ids.iter().enumerate() {
        let first = *rows.entry(id.as_str()).or_insert(row);
        let ((known, _), (found, place)) = (&targets.texts[first], &targets.texts[row]);
        if known != found {
            let problem = format!("case {} has the label {} and also {}", quote(id), quote(known), quote(found));
            return Err(Error::new(problem, "a case has one label: correct it").at(*place));
        }
    }
    for (row, id) in ids.iter().enumerate() {
        rows.entry(without_extension(id)).or_insert(row);
    }
    let row = |id: &String| {
        let (recording, name) = id.rsplit_once('/').unwrap_or((id, id));
        [id, recording, name].iter().find_map(|id| rows.get(id).copied()).ok_or_else(|| {
            let problem = format!("there is no row for {}; the ids here are {}", quote(id), list(ids));
            Error::new(problem, "add it, spelt as in the data")
        })
    };
    wanted.iter().map(row).collect()
}
