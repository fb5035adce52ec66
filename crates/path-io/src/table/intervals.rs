//! A second table that gives labels to intervals of time.

use std::collections::HashMap;

use paths::Value;

use super::roles::Columns;
use super::{Cell, CovariateColumns, Table, pipeline};
use crate::error::{Place, list, quote};
use crate::store::RowLabels;
use crate::targets::Kind;
use crate::text::unit_in_name;
use crate::{Error, ReadOptions, Stamp, several};

/// From `start` up to, but not at, `end`.
#[derive(Clone, Copy)]
pub(crate) struct Interval {
    pub start: Stamp,
    pub end: Stamp,
    /// As [`RowLabels`] gave it.
    pub code: f64,
    place: Place,
}

pub(crate) struct IntervalTable {
    /// The intervals of each id, in order of their starts. Without a column of ids, the one id is empty.
    pub by_id: HashMap<String, Vec<Interval>>,
    /// The group of each id, if the table has that column.
    pub groups: HashMap<String, String>,
    pub covariates: CovariateColumns,
    /// Those of each id.
    pub covariate_rows: HashMap<String, Vec<Value>>,
    pub labels: RowLabels,
    /// The seconds in one unit of the starts and the ends, if they are numbers whose name says so.
    pub time_unit: Option<f64>,
}

impl IntervalTable {
    /// The columns of the starts and the ends, if this is a table of intervals.
    pub fn find_edges(table: &Table<'_>, options: &ReadOptions) -> Result<Option<[usize; 2]>, Error> {
        let find = |words: &[&str]| table.names.iter().position(|name| names_edge(name, words));
        let (Some(start), Some(end)) =
            (find(&["start", "begin", "onset", "from"]), find(&["end", "stop", "offset", "to"]))
        else {
            return Ok(None);
        };
        // A table with a row a case may also say when each case was measured.
        let mut columns = Columns::new(table)?;
        let id = columns.take_id().ok().flatten();
        let has_several_a_case = id.map_or(table.names.len() == 3, |id| columns.repeats(&[id]));
        Ok((options.window.is_some() || has_several_a_case).then_some([start, end]))
    }

    pub fn read(table: Table<'_>, edges: [usize; 2], options: &ReadOptions) -> Result<Self, Error> {
        let mut columns = Columns::new(&table)?;
        edges.into_iter().for_each(|column| _ = columns.take(column));
        let is_here = |name: &&String| table.names.iter().any(|here| here.eq_ignore_ascii_case(name));
        let group = columns.named("group", options.group.iter().filter(is_here))?.pop();
        let covariates = CovariateColumns::take(&mut columns, options);
        let mut id = columns.named("id", options.id.iter().filter(is_here))?;
        let learnt = options.learnt(|name| columns.position(name).is_some());
        let mut named = columns
            .named(options.learnt_option(), learnt.iter().filter(|name| learnt.len() > 1 || is_here(name)))?
            .into_iter();
        let usual = named.next().map_or_else(|| columns.take_label(), |column| Ok(Some((column, Kind::Labels))))?;
        if id.is_empty() {
            id.extend(columns.take_id()?);
        }
        let others: Vec<usize> = columns.unused().filter(|&column| !table.names[column].is_empty()).collect();
        let (label, kind) = match (usual, &others[..]) {
            (Some((label, kind)), _) => (label, kind.unless_named(options)),
            (None, &[only]) => (only, Kind::Labels.unless_named(options)),
            (None, _) => {
                let problem = format!("none of {} has a usual name for labels", list(&table.names));
                return Err(Error::new(problem, "name the column with `label` or `target`"));
            }
        };
        let label = Vec::from_iter([label].into_iter().chain(named));
        id.extend(group.filter(|_| id.is_empty()));
        let numbers =
            Vec::from_iter(covariates.columns().chain(label.iter().copied().filter(|_| kind != Kind::Labels)));
        let (notation, names) = (columns.notation(&edges, &numbers, &table, options)?, table.names.clone());
        let time_unit = unit_in_name(&names[edges[0]]).filter(|_| !columns.filled(edges[0]).any(|cell| cell.is_date()));
        let mut read = Self {
            time_unit,
            by_id: HashMap::new(),
            groups: HashMap::new(),
            covariates,
            covariate_rows: HashMap::new(),
            labels: RowLabels::new(options),
        };
        read.labels.columns = paths::pick(&names, &label);
        let mut add = |cells: &[Cell<'_>], place: Place| {
            let [start, end] = edges.map(|at| cells[at].stamp(&notation).map_err(|error| error.in_column(&names[at])));
            let (start, end) = (start?, end?);
            if end.since(start) <= 0.0 {
                let [start, end] = edges.map(|at| quote(&cells[at].name()));
                let problem = format!("the interval from {start} to {end} holds no time");
                return Err(Error::new(problem, "give an end after the start; the end itself is left out"));
            }
            let code = read.labels.code(&several::join(label.iter().map(|&at| cells[at].name())), kind, &notation)?;
            let id = id.iter().map(|&at| cells[at].name()).collect::<Vec<_>>().join("/");
            let id = crate::formats::without_extension(&id).unwrap_or(&id).to_string();
            read.groups.extend(group.map(|at| (id.clone(), cells[at].name().into_owned())));
            let found = read.covariates.read(cells, &notation)?;
            read.covariates.merge(read.covariate_rows.entry(id.clone()).or_default(), &found, &id)?;
            read.by_id.entry(id).or_default().push(Interval { start, end, code, place });
            Ok(())
        };
        pipeline(table.first, table.rest, |rows| {
            (0..rows.len()).try_for_each(|index| {
                let mut cells = Vec::new();
                let Some(place) = rows.row(index, &mut cells)? else { return Ok(()) };
                add(&cells, place).map_err(|error| error.at(place))
            })
        })?;
        let mut ids: Vec<(&String, &mut Vec<Interval>)> = read.by_id.iter_mut().collect();
        ids.sort_by_key(|(id, _)| *id);
        ids.into_iter().try_for_each(|(_, intervals)| put_in_order(intervals))?;
        Ok(read)
    }

    /// Gives the starts and the ends in the unit of the data's times, if both units are known.
    pub fn convert(&mut self, time_unit: Option<f64>) {
        let Some((from, to)) = self.time_unit.zip(time_unit).filter(|(from, to)| from != to) else { return };
        for interval in self.by_id.values_mut().flatten() {
            let convert = |stamp: Stamp| Stamp::from_float(stamp.value() * from / to);
            (interval.start, interval.end) = (convert(interval.start), convert(interval.end));
        }
        self.time_unit = time_unit;
    }

    /// The ids in order, for a message.
    pub fn list_ids(&self) -> String {
        let mut ids: Vec<&String> = self.by_id.keys().collect();
        ids.sort();
        list(ids)
    }
}

/// Whether the name is one of the words, perhaps with "time" or a unit: "start", "t_start", "Start Time (s)".
fn names_edge(name: &str, words: &[&str]) -> bool {
    let name = name.split(['(', '[']).next().unwrap_or(name).to_lowercase().replace(|c: char| !c.is_alphabetic(), "");
    let name =
        ["label", "event", "segment", "interval", "activity"].iter().fold(name, |name, word| name.replace(word, ""));
    let fillers = ["", "t", "time", "timestamp", "date", "datetime", "s", "sec", "seconds", "ms", "us", "ns", "min"];
    let parts = words.iter().filter_map(|word| name.split_once(word));
    parts.into_iter().any(|(before, after)| fillers.contains(&before) && fillers.contains(&after))
}

/// Sorts the intervals, and joins those of one label that overlap. Those of two labels must not.
fn put_in_order(intervals: &mut Vec<Interval>) -> Result<(), Error> {
    intervals.sort_by(|a, b| a.start.since(b.start).total_cmp(&0.0));
    let mut joined: Vec<Interval> = Vec::new();
    for interval in intervals.drain(..) {
        // An end that was computed as a sum may pass the next start by a rounding error.
        let slack = 1e-9 * interval.end.since(interval.start);
        match joined.last_mut().filter(|before| before.end.since(interval.start) > slack) {
            Some(before) if before.code == interval.code => {
                before.end = if interval.end.since(before.end) > 0.0 { interval.end } else { before.end };
            }
            Some(before) => {
                let (Place::Line(other) | Place::Row(other)) = before.place;
                let problem = format!("this interval overlaps the one on row {other}, which has another label");
                let remedy = "end each where the next starts, as the end is left out, or name the wider label with \
                              `background` and remove its intervals";
                return Err(Error::new(problem, remedy).at(interval.place));
            }
            None => joined.push(interval),
        }
    }
    *intervals = joined;
    Ok(())
}
