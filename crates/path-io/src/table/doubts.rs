//! Refuses plans that would read without an error, and yet merge cases or put rows in the wrong order.

use std::collections::HashSet;

use super::Plan;
use super::names::{self, Role};
use super::roles::Columns;
use crate::error::{quote, setting};
use crate::{Error, ReadOptions};

impl Plan {
    /// Checks what tells the rows of a long table apart.
    pub(super) fn check_keys(&self, columns: &Columns<'_>, options: &ReadOptions) -> Result<(), Error> {
        let series: Vec<usize> = self.id.iter().chain(&self.channel).copied().collect();
        let is_date = |at: usize| columns.filled(at).next().is_some_and(|cell| cell.is_date());
        match self.time[..] {
            [] => return Ok(()),
            [at] if options.time.is_empty() && self.names[at] == "T" && columns.falls(at, &series) => {
                let problem = "\"T\" goes down within a case, so it could be the time or a measurement";
                return Err(Error::new(problem, "pass `time=T`, or list it with the other channels in `channels`"));
            }
            [_] => {}
            [a, b] if is_date(a) && is_date(b) && columns.is_clock(a) != columns.is_clock(b) => {}
            _ => {
                let problem = format!("{} are not a date and a time of day", columns.list(self.time.iter().copied()));
                return Err(Error::new(problem, "join them in one column of stamps, and name that with `time`"));
            }
        }
        let named = |role| [0, 1].map(|tier| columns.usual(role, tier)).concat();
        let mut keys = named(Role::Time);
        if !options.one_case {
            keys.extend(named(Role::Id).into_iter().chain(columns.unused().filter(|&at| columns.is_text(at))));
        }
        keys.retain(|&at| !columns.has_fractions(at));
        let row = [&series[..], &self.time].concat();
        if keys.is_empty() || 4 * columns.distinct(&row) > 3 * columns.rows() {
            return Ok(());
        }
        let parts_rows = |&at: &usize| columns.repeats(&[at]) && !columns.repeats(&[&row[..], &[at]].concat());
        let Some(key) = keys.into_iter().find(parts_rows) else { return Ok(()) };
        let id: Vec<&str> = self.id.iter().chain([&key]).map(|&at| self.names[at].as_str()).collect();
        let problem =
            format!("rows repeat their {}, and {} tells them apart", columns.list(row), quote(&self.names[key]));
        let remedy = format!(
            "pass {} if it divides cases, join it to the stamps if it is part of the time, or `drop` it to average",
            setting("id", id)
        );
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
