//! Refuses plans that would read without an error, and yet merge cases or put rows in the wrong order.

use std::collections::{HashMap, HashSet};

use super::Plan;
use super::names::{self, Role};
use super::roles::Columns;
use crate::error::{list, quote, setting};
use crate::{Error, ReadOptions};

impl Plan {
    /// Checks what tells the rows of a long table apart. Returns the spare keys, if the first rows do not repeat.
    pub(super) fn check_keys(&self, columns: &Columns<'_>, options: &ReadOptions) -> Result<Vec<String>, Error> {
        let series: Vec<usize> = self.id.iter().chain(&self.channel).copied().collect();
        let is_date = |at: usize| columns.has_dates(at);
        match self.time[..] {
            [] => return Ok(Vec::new()),
            [at] if options.time.is_empty() && self.names[at] == "T" && columns.falls(at, &series) => {
                let problem = "\"T\" goes down within a case, so it could be the time or a measurement";
                return Err(Error::new(problem, "pass `time=T`, or list it with the other channels in `channels`"));
            }
            [at] if options.time.is_empty() && columns.has_clock_in_digits(at) && columns.unused().any(is_date) => {
                let problem = format!("{} could hold times of day without their colons", quote(&self.names[at]));
                let as_numbers = setting("time", [&self.names[at]]);
                return Err(Error::new(
                    problem,
                    format!("write them as in 08:59:59, or pass {as_numbers} if they are numbers"),
                ));
            }
            [_] => {}
            [a, b] if is_date(a) && is_date(b) && columns.is_clock(a) != columns.is_clock(b) => {}
            _ => {
                let problem = format!("{} are not a date and a time of day", columns.list(self.time.iter().copied()));
                return Err(Error::new(problem, "join them in one column of stamps, and name that with `time`"));
            }
        }
        let named = |role| [0, 1].map(|tier| columns.usual(role, tier)).concat();
        let repeats = columns.unused().filter(|&at| names::is_repeat(&self.names[at]));
        let ids: Vec<usize> = named(Role::Id).into_iter().chain(repeats).collect();
        let texts = columns.unused().filter(|&at| !options.one_case && columns.is_text(at));
        let mut keys: Vec<usize> = named(Role::Time).into_iter().chain(ids.clone()).chain(texts).collect();
        keys.retain(|&at| !columns.has_fractions(at));
        if keys.is_empty() {
            return Ok(Vec::new());
        }
        let row = [&series[..], &self.time].concat();
        let repeated = columns.rows() - columns.distinct(&row);
        if repeated == 0 {
            return Ok(keys.into_iter().map(|at| self.names[at].clone()).collect());
        }
        let parts_rows = |&at: &usize| {
            // A few repeats are usual in a logger's file, and any column of text might differ between them.
            let is_id = ids.contains(&at);
            let is_telling = 4 * repeated >= columns.rows() || is_id && 4 * columns.distinct(&[at]) <= columns.rows();
            is_telling
                && !(is_id && options.one_case)
                && columns.repeats(&[at])
                && !columns.repeats(&[&row[..], &[at]].concat())
        };
        let Some(key) = keys.into_iter().find(parts_rows) else { return Ok(Vec::new()) };
        let id: Vec<&str> = self.id.iter().chain([&key]).map(|&at| self.names[at].as_str()).collect();
        let problem =
            format!("rows repeat their {}, and {} tells them apart", columns.list(row), quote(&self.names[key]));
        let remedy = format!(
            "pass {} if it divides cases, join it to the stamps if it is part of the time, or `drop` it to average",
            setting("id", id)
        );
        Err(Error::new(problem, remedy))
    }

    /// Refuses a time that never changes within a case, as each case would shrink to one point.
    pub(super) fn check_time_moves(&self, columns: &Columns<'_>) -> Result<(), Error> {
        let series: Vec<usize> = self.id.iter().chain(&self.channel).copied().collect();
        let mut starts = HashMap::new();
        let stays = |(key, time): (_, Vec<_>)| *starts.entry(key).or_insert_with(|| time.clone()) == time;
        if self.time.is_empty() || !columns.keys(&series).zip(columns.keys(&self.time)).all(stays) {
            return Ok(());
        }
        if columns.rows() - starts.len() < 2.max(starts.len() / 2) {
            return Ok(());
        }
        let time = self.time.iter().map(|&at| &self.names[at]);
        let problem = format!("{} never changes within a case, so it cannot be the time", list(time.clone()));
        let remedy =
            format!("pass {} if the rows are evenly spaced, or name another with `time`", setting("drop", time));
        Err(Error::new(problem, remedy))
    }

    /// A column of ids that shows several cases, in a table that is to be read as one. A counter does not.
    pub(super) fn find_several_cases(&self, columns: &Columns<'_>) -> Option<usize> {
        self.id.iter().copied().chain(columns.usual(Role::Id, 0)).find(|&at| {
            let stays = columns.cells(at).next() == columns.cells(at).nth(1);
            (2..columns.rows()).contains(&columns.distinct(&[at])) && (stays || columns.repeats(&self.time))
        })
    }

    /// Checks that the points of a wide table are points.
    pub(super) fn check_points(&self, columns: &Columns<'_>, options: &ReadOptions) -> Result<(), Error> {
        let mut points = &self.points.columns[..];
        if let Some(&at) = points.last().into_iter().chain(points.first()).find(|&&at| columns.is_text(at)) {
            let name = &self.names[at];
            let problem = format!("column {} is named like a time point, but holds text", quote(name));
            return Err(Error::new(
                problem,
                format!("pass {} or {}", setting("label", [name]), setting("drop", [name])),
            ));
        }
        let has_other_digits =
            |&at: &usize| self.names[at].chars().all(|digit| digit.is_numeric() && !digit.is_ascii());
        if let Some(at) = columns.unused().filter(|&at| !self.names[at].is_empty()).find(has_other_digits) {
            let problem = format!("the time point {} is not in the digits 0 to 9", quote(&self.names[at]));
            return Err(Error::new(problem, "type it again"));
        }
        if let [(name, _)] = &self.points.channels[..]
            && names::is_sensor(name)
            && self.id.is_empty()
            && options.layout.is_none()
        {
            let problem = format!("{} could be time points or channels", columns.list(points.iter().copied()));
            let remedy = "pass `layout=wide` if each row is a case, or `window` or `one_case` if each row is a time";
            return Err(Error::new(problem, remedy));
        }
        for stamps in self.points.channels.iter().filter_map(|(_, stamps)| stamps.as_ref()) {
            let (own, mut seen) = (points.split_off(..stamps.len()).unwrap_or_default(), HashSet::new());
            if let Some(again) = stamps.iter().position(|stamp| !seen.insert((stamp.whole, stamp.part.to_bits()))) {
                let both = own.iter().zip(stamps).filter(|(_, stamp)| **stamp == stamps[again]).map(|(&at, _)| at);
                let problem = format!("the columns {} stand for the same time", columns.list(both));
                return Err(Error::new(problem, "name each by its channel and its time, as in ch1_10"));
            }
        }
        Ok(())
    }
}
