//! Decides a table's layout and what each column is for.

use super::names::{self, Role};
use super::points::Points;
use super::roles::Columns;
use super::{Table, first_repeat};
use crate::error::{list, quote};
use crate::store::Collector;
use crate::targets::Kind;
use crate::text::{Notation, unit_in_name};
use crate::{Error, Layout, ReadOptions, limits};

/// Columns are given by position.
pub(crate) struct Plan {
    pub names: Vec<String>,
    pub layout: Layout,
    /// Joined by "/", these name a case. With none, a long table is one recording.
    pub id: Vec<usize>,
    /// These add up to a row's stamp. With none, the rows of a long table are evenly spaced.
    pub time: Vec<usize>,
    pub channel: Option<usize>,
    /// The columns of numbers. In a fully long table, those after the first are channels of their own.
    pub values: Vec<usize>,
    pub(super) points: Points,
    pub label: Option<usize>,
    pub kind: Kind,
    pub group: Option<usize>,
    pub notation: Notation,
    /// The seconds in one unit of the stamps, where the table says so.
    pub time_unit: Option<f64>,
    /// The stamps are times of day, without a date.
    pub is_clock: bool,
    /// Under `one_case`, a column of ids that shows more than one.
    pub several_cases: Option<usize>,
    left_out: Vec<usize>,
}

impl Plan {
    pub fn new(table: &Table<'_>, options: &ReadOptions) -> Result<Self, Error> {
        let options = &table.without_guesses(options);
        let plan = Self::from_columns(table, Columns::new(table)?, options);
        plan.map_err(|error| table.header.into_iter().fold(error, Error::at))
    }

    fn from_columns(table: &Table<'_>, mut columns: Columns<'_>, options: &ReadOptions) -> Result<Self, Error> {
        let flag = if options.target.is_some() { "target" } else { "label" };
        let label = options.target.as_ref().or(options.label.as_ref());
        let mut plan = Self {
            names: table.names.clone(),
            layout: Layout::Long,
            id: columns.named("id", &options.id)?,
            time: columns.named("time", &options.time)?,
            channel: columns.named("channel", &options.channel)?.pop(),
            values: columns.named("value", &options.value)?,
            points: Points::default(),
            label: columns.named(flag, label.filter(|name| is_here(name, table, options)))?.pop(),
            kind: Kind::Labels.unless_named(options),
            group: columns.named("group", options.group.as_ref().filter(|name| is_here(name, table, options)))?.pop(),
            notation: Notation::default(),
            time_unit: None,
            is_clock: false,
            several_cases: None,
            left_out: Vec::new(),
        };
        let chosen = columns.named("channels", &options.channels)?;
        columns.named("drop", &options.drop)?;
        plan.find_keys(&mut columns, options)?;
        plan.layout = plan.find_layout(&mut columns, options)?;
        plan.find_label(&mut columns, options);
        plan.check_keys(&columns, options)?;
        plan.several_cases = if options.one_case { plan.find_several_cases(&columns) } else { None };
        plan.is_clock = matches!(plan.time[..], [at] if columns.is_clock(at) && columns.cells(at).all(|cell| cell.as_text().is_some()));
        plan.find_values(&mut columns, chosen)?;
        if plan.layout == Layout::Wide {
            plan.check_points(&columns, options)?;
        }
        plan.left_out = columns.unused().filter(|&column| !table.names[column].is_empty()).collect();
        let numbers: Vec<usize> =
            plan.values.iter().copied().chain(plan.label.filter(|_| plan.kind != Kind::Labels)).collect();
        plan.notation = columns.notation(&plan.time, &numbers, table, options);
        plan.time_unit = plan.find_time_unit(&columns);
        Ok(plan)
    }

    /// Fills in the roles that the caller left open and that the layout depends on.
    fn find_keys(&mut self, columns: &mut Columns<'_>, options: &ReadOptions) -> Result<(), Error> {
        if self.label.is_none()
            && let Some((column, kind)) = columns.take_label()?
        {
            (self.label, self.kind) = (Some(column), kind);
        }
        if let Some(levels) = columns.levels().filter(|_| !options.one_case) {
            // The levels are a case and a time, unless the other columns are the times.
            let [case, time] = levels.map(|at| columns.free[at].then(|| columns.take(at)));
            let points = Points::new(columns, &[]);
            let is_grid = points.is_headed_by_stamps && points.columns.len() >= 8;
            let is_wide = options.layout.map_or(is_grid, |layout| layout == Layout::Wide);
            if self.id.is_empty() {
                self.id.extend(case.into_iter().chain(time.filter(|_| is_wide)));
            }
            if self.time.is_empty() && !is_wide {
                self.time.extend(time);
            }
        }
        if self.time.is_empty() && options.layout != Some(Layout::Wide) {
            self.time = columns.take_time();
        }
        let has_id = !self.id.is_empty() || !columns.usual(Role::Id, 0).is_empty() || options.is_recording();
        if self.time.is_empty() && options.layout != Some(Layout::Wide) {
            let could_be_id = |at: usize| !has_id && Role::Id.rank(&columns.names[at], 1).is_some();
            let is_dates =
                |&at: &usize| columns.filled(at).next().is_some() && columns.filled(at).all(|cell| cell.is_date());
            let mut possible: Vec<usize> =
                columns.usual(Role::Time, 1).into_iter().filter(|&at| !could_be_id(at)).collect();
            possible.sort_by_key(|&at| columns.names[at] != "t");
            self.time = columns.unused().filter(is_dates).chain(possible).take(1).collect();
            self.time.iter().for_each(|&column| _ = columns.take(column));
        }
        if self.id.is_empty() && !options.one_case {
            self.id.extend(columns.take_id()?);
        }
        if self.channel.is_none() && options.layout != Some(Layout::Long) {
            let has_values = !self.values.is_empty() || !columns.usual(Role::Value, 0).is_empty();
            let names_values = |columns: &Columns<'_>, at| has_values && columns.is_text(at);
            self.channel = columns.take_usual(Role::Channel, 0, |_, _| true);
            self.channel = self.channel.or_else(|| columns.take_usual(Role::Channel, 1, names_values));
        }
        Ok(())
    }

    fn find_layout(&mut self, columns: &mut Columns<'_>, options: &ReadOptions) -> Result<Layout, Error> {
        let repeats = columns.repeats(&self.id);
        let points = Points::new(columns, &[]);
        let is_surely_timed =
            !options.time.is_empty() || self.time.iter().any(|&at| names::is(Role::Time, &self.names[at]));
        // A wide table may say when each case was measured.
        let is_dated_wide = !repeats
            && columns.rows() > 1
            && points.columns.len() >= 8
            && options.time.is_empty()
            && [!is_surely_timed, points.is_headed_by_stamps, !self.id.is_empty()]
                .into_iter()
                .filter(|&sign| sign)
                .count()
                > 1;
        let layout = options.layout.unwrap_or(match self.channel {
            Some(_) if self.time.is_empty() && points.columns.len() > 1 => Layout::Wide,
            Some(_) => Layout::FullyLong,
            None if options.is_recording() => Layout::Long,
            None if is_dated_wide => Layout::Wide,
            None if !self.time.is_empty() || repeats && !points.is_headed_by_stamps => Layout::Long,
            None if self.id.is_empty() && points.columns.len() < 2 => Layout::Long,
            None => Layout::Wide,
        });
        if layout == Layout::Wide {
            self.time.drain(..).for_each(|column| columns.free[column] = true);
            let is_index =
                columns.free[0] && self.names[0].is_empty() && !columns.counts_rows(0) && !columns.repeats(&[0]);
            if self.id.is_empty() && is_index && columns.filled(0).next().is_some() {
                self.id.push(columns.take(0));
            }
            return if options.one_case {
                Err(Error::new("a row of a wide table is a case already", "leave out `one_case`"))
            } else {
                Ok(layout)
            };
        }
        if self.id.is_empty() && options.window.is_some() {
            self.id.extend(self.group);
        }
        if self.id.is_empty() && !options.is_recording() {
            let remedy = "name it with `id`, cut one long recording into cases with `window`, or pass `one_case` \
                          (or `layout=wide`, if each row is a case)";
            return Err(Error::new(
                format!("no id column among {} says which case a row is of", list(&self.names)),
                remedy,
            ));
        }
        let rivals = columns.usual(Role::Time, 1);
        let is_guess = |&at: &usize| self.names[at] != "t" && !columns.filled(at).any(|cell| cell.is_date());
        if !is_surely_timed && !rivals.is_empty() && self.time.iter().any(is_guess) {
            let problem = format!("any of {} could be the time", columns.list(self.time.iter().copied().chain(rivals)));
            return Err(Error::new(problem, "name one with `time`"));
        }
        let rising = columns.unused().find(|&at| columns.rises(at, &self.id) && !columns.is_index(at, &self.id));
        if let Some(column) = rising.filter(|_| self.time.is_empty() && options.layout.is_none()) {
            let problem =
                format!("no column has a usual name for time, and {} could be it", quote(&self.names[column]));
            return Err(Error::new(
                problem,
                "name it with `time`, or pass `layout=long` if the rows are evenly spaced",
            ));
        }
        Ok(layout)
    }

    /// Names such as "activity" and "y" could be channels, so they count as the label only where they cannot be.
    fn find_label(&mut self, columns: &mut Columns<'_>, options: &ReadOptions) {
        let wide = self.layout == Layout::Wide;
        for (role, kind) in [(Role::Label, Kind::Labels), (Role::Target, Kind::Unknown)] {
            if self.label.is_none() {
                self.label = columns.take_usual(role, 1, |columns, at| wide || columns.is_text(at));
                self.kind = kind;
            }
        }
        if options.no_labels || options.labels.is_some() {
            self.label = None;
        }
    }

    fn find_values(&mut self, columns: &mut Columns<'_>, chosen: Vec<usize>) -> Result<(), Error> {
        let keys = [(Role::Id, 0), (Role::Id, 1), (Role::Time, 0), (Role::Label, 0), (Role::Target, 0)];
        let keys: Vec<usize> = keys.into_iter().flat_map(|(role, tier)| columns.usual(role, tier)).collect();
        let is_numbers = |&at: &usize| !keys.contains(&at) && !columns.is_index(at, &self.id) && !columns.is_text(at);
        let numbers: Vec<usize> = columns.unused().filter(is_numbers).collect();
        match self.layout {
            Layout::Long if self.values.is_empty() && chosen.is_empty() => self.values = numbers,
            Layout::Long => {}
            Layout::FullyLong => {
                let usual = columns.usual(Role::Value, 0).first().copied();
                let value = self.values.pop().or(usual).or(numbers.first().copied().filter(|_| numbers.len() == 1));
                let (Some(value), Some(_)) = (value, self.channel) else {
                    let problem =
                        format!("a fully long table needs a channel and a value column among {}", list(&self.names));
                    return Err(Error::new(problem, "name them with `channel` and `value`, or pass `layout=long`"));
                };
                self.values = vec![value];
            }
            Layout::Wide => {
                self.points = Points::new(columns, &numbers);
                self.values = self.points.columns.clone();
            }
        }
        if self.values.len() + if self.layout == Layout::Wide { 0 } else { chosen.len() } == 0 {
            let problem = format!("none of the columns {} is left to hold values", list(&self.names));
            return Err(Error::new(problem, "name the columns of numbers with `channels`, or check `delimiter`"));
        }
        self.values.extend(chosen);
        self.values.iter().for_each(|&column| _ = columns.take(column));
        let used: Vec<String> = self.values.iter().map(|&column| self.names[column].clone()).collect();
        let keys = self.id.iter().chain(&self.time).chain(&self.label).map(|&column| &self.names[column]);
        let twice =
            keys.into_iter().find(|key| !key.is_empty() && self.names.iter().filter(|name| name == key).count() > 1);
        if let Some(name) = first_repeat(&used).or(twice) {
            return Err(Error::new(format!("two columns are named {}", quote(name)), "rename or remove one"));
        }
        if self.layout == Layout::Wide { Ok(()) } else { limits::check_channels(self.values.len()) }
    }

    fn find_time_unit(&self, columns: &Columns<'_>) -> Option<f64> {
        if let Some((_, Some(_))) = self.points.channels.first() {
            return names::unit_of_point(&self.names[self.points.columns[0]]);
        }
        let &column = self.time.first()?;
        let has_dates = self.notation.compact_dates || columns.filled(column).take(100).any(|cell| cell.is_date());
        if has_dates { Some(1.0) } else { unit_in_name(&self.names[column]) }
    }

    /// The format, the layout and each column's role.
    pub fn describe(&self, format: &str) -> String {
        let (layout, values) = match self.layout {
            Layout::Long => ("long", "channels"),
            Layout::FullyLong => ("fully long", "values"),
            Layout::Wide => ("wide", "points"),
        };
        let target = if self.kind == Kind::Labels { "label" } else { "target" };
        let roles = [
            ("id", &self.id[..]),
            ("time", &self.time),
            ("channel", self.channel.as_slice()),
            (values, &self.values),
            (target, self.label.as_slice()),
            ("group", self.group.as_slice()),
        ];
        let filled = roles.iter().filter(|(_, columns)| !columns.is_empty());
        let roles: Vec<_> =
            filled.map(|(role, at)| format!("{role} {}", list(at.iter().map(|&at| &self.names[at])))).collect();
        format!("{layout} {format}: {}", roles.join("; "))
    }

    /// Tells the collector what was decided.
    pub fn announce(&self, format: &str, collector: &mut Collector) {
        collector.data.layout = self.describe(format);
        collector.data.time_unit = self.time_unit;
        (collector.targets.kind, collector.targets.notation) = (self.kind, self.notation);
        if !self.left_out.is_empty() {
            let names = list(self.left_out.iter().map(|&column| &self.names[column]));
            collector.note(format!("left out {names}; to use a column, name it with `label`, `group` or `channels`"));
        }
        let grids = &self.points.channels;
        if grids.iter().any(|(_, stamps)| *stamps != grids[0].1) {
            let names = list(grids.iter().map(|(name, _)| name));
            collector
                .note(format!("the channels {names} have different time points; `drop` columns that are not points"));
        }
        if self.time.is_empty() && self.layout != Layout::Wide && collector.rate.is_none() {
            collector.note("there is no time column, so rows are taken as evenly spaced and in order".into());
        }
    }
}

/// With a second file of labels, the label and group columns may be in either file.
fn is_here(name: &str, table: &Table<'_>, options: &ReadOptions) -> bool {
    options.labels.is_none() || table.names.iter().any(|here| here.eq_ignore_ascii_case(name))
}
