//! Finds the columns that hold a table's values.

use super::names::Role;
use super::points::Points;
use super::roles::Columns;
use super::{Plan, clocks, first_repeat};
use crate::error::{list, quote};
use crate::{Error, Layout, ReadOptions, limits};

impl Plan {
    /// The `chosen` columns are those that the caller named.
    pub(super) fn find_values(&mut self, columns: &mut Columns<'_>, chosen: Vec<usize>) -> Result<(), Error> {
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
                // Without names for its points, a table could have its rows' numbers among them.
                let is_counter = |&at: &usize| numbers.len() > 2 && clocks::numbers_rows(columns, at);
                let counter = numbers.first().copied().filter(|at| is_counter(at) && !is_counter(&numbers[1]));
                self.points = Points::new(columns, &numbers[usize::from(counter.is_some())..]);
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

    /// Refuses a channel of a long table that is one text in each case, as "18-25" or "3a", which only starts as a number.
    pub(super) fn check_values_are_no_levels(&self, columns: &Columns<'_>) -> Result<(), Error> {
        let starts_with_word = |&&at: &&usize| columns.filled(at).next().is_some_and(|cell| cell.is_word());
        let is_constant = |&&at: &&usize| {
            columns.filled(at).count() > columns.distinct(&self.id).max(1) && columns.is_constant_within(at, &self.id)
        };
        let channels = self.values.iter().filter(|_| self.layout == Layout::Long);
        let Some(&at) = channels.filter(starts_with_word).find(is_constant) else { return Ok(()) };
        let problem = format!("column {} holds text that is constant within each case", quote(&self.names[at]));
        Err(Error::new(problem, "name it with `static`, `label` or `group`, or leave it out with `drop`"))
    }

    /// Refuses the options on how dates and numbers are written, where none is. They may be for a file of labels.
    pub(super) fn check_notation_is_used(
        &self,
        columns: &Columns<'_>,
        numbers: &[usize],
        options: &ReadOptions,
    ) -> Result<(), Error> {
        let has_text = |&at: &usize| columns.filled(at).any(|cell| cell.as_text().is_some());
        if options.labels.is_some() || options.date_order.is_none() && options.decimal.is_none() {
            return Ok(());
        }
        let has_dated_covariate = self.covariates.columns().any(|at| columns.has_dates(at));
        if !has_dated_covariate && (self.time_unit != Some(1.0) || !self.time.iter().all(has_text)) {
            options.refuse("a table whose times are not dates in text", &["date_order"])?;
        }
        if !self.time.iter().chain(numbers).any(has_text) {
            options.refuse("a table whose numbers are not text", &["decimal"])?;
        }
        Ok(())
    }

    /// Leaves out second clocks and counters. Those that are `known` are so whatever their values.
    pub(super) fn leave_out_clocks(&mut self, columns: &Columns<'_>, known: Option<&[String]>, options: &ReadOptions) {
        let time = |row: usize| match self.time[..] {
            [] => Some(row as f64 / options.rate.unwrap_or(1.0)),
            _ => self.time.iter().map(|&at| Some(columns.row(row)[at].stamp(&self.notation).ok()?.value())).sum(),
        };
        let mut found = match (known, self.channel) {
            (Some(known), _) => known.to_vec(),
            (None, Some(channel)) => clocks::find_channels(columns, [channel, self.values[0]], &self.id, time),
            (None, None) => clocks::find(columns, &self.values, &self.id, time)
                .into_iter()
                .map(|at| self.names[at].clone())
                .collect(),
        };
        found.retain(|name| !options.needed_channels.contains(name));
        if self.channel.is_some() {
            found.retain(|name| !options.drop.contains(name));
            self.choice.clocks = found.clone();
        } else if self.values.iter().all(|&at| found.contains(&self.names[at])) {
            return;
        }
        self.values.retain(|&at| self.channel.is_some() || !found.contains(&self.names[at]));
        self.clocks = found;
    }
}
