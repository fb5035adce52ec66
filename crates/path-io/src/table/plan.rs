//! Decides a table's layout and what each column is for.

use super::choice::Choice;
use super::left_out::LeftOut;
use super::names::{self, Role};
use super::points::Points;
use super::roles::Columns;
use super::{CovariateColumns, Table};
use crate::error::{list, quote, setting};
use crate::store::Collector;
use crate::targets::Kind;
use crate::text::{Notation, seconds_in, unit_in_name};
use crate::{Error, Layout, ReadOptions};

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
    /// The others, where there are several labels or targets.
    pub(super) more_labels: Vec<usize>,
    pub kind: Kind,
    pub group: Option<usize>,
    pub covariates: CovariateColumns,
    pub notation: Notation,
    /// The seconds in one unit of the stamps, where the table says so.
    pub time_unit: Option<f64>,
    /// The stamps are times of day, without a date.
    pub is_clock: bool,
    /// Under `one_case`, a column of ids that shows more than one.
    pub several_cases: Option<usize>,
    /// The name of the channel in a file of a folder that has a file a channel.
    pub sole_channel: Option<String>,
    pub(super) choice: Choice,
    /// The columns that were left out as second clocks or counters.
    pub clocks: Vec<String>,
    /// Columns that could tell rows apart, should rows past the first ones repeat their stamps.
    pub(super) spare_keys: Vec<String>,
    /// The columns that `id` names are not here, so they must be in the file of labels.
    id_is_elsewhere: bool,
    left_out: LeftOut,
    notes: Vec<String>,
}

/// What a table's plan takes from the folder that it is in.
#[derive(Clone, Copy, Default)]
pub(crate) struct InFolder<'a> {
    /// The clocks of an earlier file, so that all files have the same channels.
    pub clocks: Option<&'a [String]>,
    /// The channel that the file's name gives.
    pub channel: Option<&'a str>,
}

impl Plan {
    pub fn new(table: &Table<'_>, options: &ReadOptions) -> Result<Self, Error> {
        Self::in_folder(table, options, InFolder::default())
    }

    pub fn in_folder(table: &Table<'_>, options: &ReadOptions, folder: InFolder<'_>) -> Result<Self, Error> {
        let options = &table.without_guesses(options);
        let plan = Self::from_columns(table, Columns::new(table)?, options, folder);
        plan.map_err(|error| table.header.into_iter().fold(error, Error::at))
    }

    fn from_columns(
        table: &Table<'_>,
        mut columns: Columns<'_>,
        options: &ReadOptions,
        folder: InFolder<'_>,
    ) -> Result<Self, Error> {
        columns.learn_name_notation(options);
        let mut plan = Self::from_options(table, &mut columns, options)?;
        let chosen = plan.take_chosen(&mut columns, options)?;
        plan.take_known_group(&mut columns, options);
        // The parts of a file's name may be its label, but are never its times or values.
        let own = table.names.len() - table.heading.name_parts;
        let is_label = |name: &str| {
            names::is(Role::Target, name) || [0, 1].iter().any(|&tier| Role::Label.rank(name, tier).is_some())
        };
        (own..table.names.len()).filter(|&at| !is_label(&table.names[at])).for_each(|at| _ = columns.take(at));
        let unfilled: Vec<usize> = (own - table.heading.unfilled..own).filter(|&at| columns.free[at]).collect();
        unfilled.iter().for_each(|&at| _ = columns.take(at));
        plan.find_keys(&mut columns, options)?;
        if plan.channel.is_none() {
            columns.named("channels", &plan.choice.wanted)?;
            columns.named("drop", &plan.choice.dropped)?;
        }
        if plan.channel.is_none() && options.labels.is_none() {
            columns.named("static", &options.r#static)?;
            columns.named("categorical", &options.categorical)?;
        }
        plan.layout = plan.find_layout(&mut columns, options)?;
        plan.find_label(&mut columns, options);
        columns.free[own..].fill(false);
        plan.spare_keys = plan.check_keys(&columns, options)?;
        plan.check_time_moves(&columns)?;
        let is_one_case = options.one_case && plan.id.is_empty();
        plan.several_cases = if is_one_case { plan.find_several_cases(&columns) } else { None };
        plan.is_clock = matches!(plan.time[..], [at] if columns.is_clock(at) && columns.cells(at).all(|cell| cell.as_text().is_some()));
        let are_channels_named = match plan.layout {
            Layout::FullyLong => !plan.choice.wanted.is_empty(),
            _ => !chosen.is_empty() || options.value.is_some(),
        };
        plan.find_values(&mut columns, chosen)?;
        if plan.layout == Layout::Wide {
            plan.check_points(&columns, options)?;
            plan.check_cases_are_rows(&columns, options)?;
        }
        plan.check_values_are_no_levels(&columns)?;
        // Only the first file of a folder is announced.
        if folder.clocks.is_none() {
            plan.left_out = LeftOut::new(&columns, unfilled, (plan.layout != Layout::Wide).then_some(&plan.id[..]));
        }
        for at in columns.unused().filter(|&at| at > 0 && table.names[at].is_empty() && columns.has_fractions(at)) {
            plan.notes.push(format!("left out column {}, which has numbers and no name", at + 1));
        }
        let mut numbers: Vec<usize> = plan
            .values
            .iter()
            .copied()
            .chain(plan.labels().filter(|&at| plan.kind != Kind::Labels && at < own))
            .collect();
        numbers.extend(plan.covariates.columns().filter(|&at| at < own));
        plan.notation = columns.notation(&plan.time, &numbers, table, options)?;
        plan.time_unit = plan.find_time_unit(&columns, &table.heading.units);
        plan.check_notation_is_used(&columns, &numbers, options)?;
        if plan.layout != Layout::Wide && !are_channels_named {
            plan.leave_out_clocks(&columns, folder.clocks, options);
        }
        if let Some(channel) = folder.channel {
            plan.give_channel(channel)?;
        }
        Ok(plan)
    }

    /// The roles that the caller gave. With a second file of labels, the id, label and group may be in that alone.
    fn from_options(table: &Table<'_>, columns: &mut Columns<'_>, options: &ReadOptions) -> Result<Self, Error> {
        let is_here = |name: &&String| options.labels.is_none() || columns.position(name).is_some();
        let id_is_elsewhere = !options.id.is_empty() && !options.id.iter().any(|name| is_here(&name));
        let learnt = options.learnt(|name| columns.position(name).is_some());
        let learnt = Vec::from_iter(learnt.iter().filter(is_here));
        let group = options.group.as_ref().filter(is_here);
        let mut labels = columns.named(options.learnt_option(), learnt)?.into_iter();
        Ok(Self {
            names: table.names.clone(),
            layout: Layout::Long,
            id: columns.named("id", options.id.iter().filter(|_| !id_is_elsewhere))?,
            time: columns.named("time", &options.time)?,
            channel: columns.named("channel", &options.channel)?.pop(),
            values: columns.named("value", &options.value)?,
            points: Points::default(),
            label: labels.next(),
            more_labels: labels.collect(),
            kind: Kind::Labels.unless_named(options),
            group: columns.named("group", group)?.pop(),
            covariates: CovariateColumns::take(columns, options),
            notation: Notation::default(),
            time_unit: None,
            is_clock: false,
            several_cases: None,
            sole_channel: None,
            choice: Choice::default(),
            clocks: Vec::new(),
            spare_keys: Vec::new(),
            id_is_elsewhere,
            left_out: LeftOut::default(),
            notes: table.heading.notes.clone(),
        })
    }

    /// Takes the columns in `channels`, which it returns, and in `drop`. Other names there may be those of channels.
    fn take_chosen(&mut self, columns: &mut Columns<'_>, options: &ReadOptions) -> Result<Vec<usize>, Error> {
        let divide = |names: &[String]| -> (Vec<String>, Vec<String>) {
            names.iter().cloned().partition(|name| columns.position(name).is_some())
        };
        let ((chosen, wanted), (unwanted, dropped)) = (divide(&options.channels), divide(&options.drop));
        self.choice = Choice { wanted, dropped, needed: options.needed_channels.clone(), clocks: Vec::new() };
        columns.named("drop", &unwanted)?;
        columns.named("channels", &chosen)
    }

    /// Makes the table one channel of its cases, or several whose names start with that one's.
    fn give_channel(&mut self, channel: &str) -> Result<(), Error> {
        if let Some(column) = self.channel {
            let problem =
                format!("both the file's name and its column {} give the channel", quote(&self.names[column]));
            return Err(Error::new(problem, "call the part something else in `name`"));
        }
        self.sole_channel = Some(channel.into());
        if self.layout == Layout::Long {
            self.layout = Layout::FullyLong;
            if self.values.len() > 1 {
                self.values.iter().for_each(|&at| self.names[at] = format!("{channel}_{}", self.names[at]));
                self.sole_channel = Some(self.names[self.values[0]].clone());
            }
        }
        Ok(())
    }

    fn find_time_unit(&self, columns: &Columns<'_>, units: &[String]) -> Option<f64> {
        if let Some((_, Some(_))) = self.points.channels.first() {
            return names::unit_of_point(&self.names[self.points.columns[0]]);
        }
        let &column = self.time.first()?;
        let in_row = || seconds_in(units.get(column)?.trim_matches(['(', ')', '[', ']']));
        if columns.has_dates(column) { Some(1.0) } else { in_row().or_else(|| unit_in_name(&self.names[column])) }
    }

    /// The columns of the labels or targets that are read.
    pub fn labels(&self) -> impl Iterator<Item = usize> {
        self.label.iter().flat_map(|first| [first].into_iter().chain(&self.more_labels)).copied()
    }

    pub fn label_names(&self) -> Vec<String> {
        self.labels().map(|column| self.names[column].clone()).collect()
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
            (target, &Vec::from_iter(self.labels())),
            ("group", self.group.as_slice()),
            ("covariates", &Vec::from_iter(self.covariates.columns())),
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
        collector.targets.names = self.label_names();
        collector.id_is_elsewhere = self.id_is_elsewhere;
        collector.data.covariates = self.covariates.blank();
        collector.absent_covariates = self.covariates.absent().cloned().collect();
        self.notes.iter().for_each(|note| collector.note(note.clone()));
        if !self.clocks.is_empty() {
            let (names, all) = (list(&self.clocks), self.values.iter().map(|&at| &self.names[at]).chain(&self.clocks));
            let keep = if self.values.len() < 4 && self.layout == Layout::Long {
                setting("channels", all)
            } else {
                "`channels`".into()
            };
            collector.note(format!(
                "left out {names}: a second clock or a counter can give the label away; {keep} keeps it"
            ));
        }
        self.left_out.notes().for_each(|note| collector.note(note));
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
