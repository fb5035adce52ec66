//! Finds a table's id, time and label, and from those its layout.

use super::Plan;
use super::names::{self, Role};
use super::points::Points;
use super::roles::Columns;
use crate::error::{list, quote, setting};
use crate::targets::Kind;
use crate::{Error, Layout, ReadOptions};

impl Plan {
    /// Groups the cases by the column that grouped a model's. Where nothing else could name them, it may be the id too.
    pub(super) fn take_known_group(&mut self, columns: &mut Columns<'_>, options: &ReadOptions) {
        let known = options.known_group.as_ref().filter(|name| !options.needed_channels.contains(name));
        let Some(column) = known.and_then(|name| columns.position(name)) else { return };
        if self.group.is_some() || !(columns.free[column] || self.id.contains(&column)) {
            return;
        }
        self.group = Some(column);
        let usual = |role| [0, 1].map(|tier| columns.usual(role, tier)).concat();
        let is_only_id = self.id.is_empty() && !options.one_case && usual(Role::Id) == [column];
        let has_time = !self.time.is_empty() || !usual(Role::Time).is_empty();
        if !(is_only_id && (has_time || !columns.repeats(&[column]))) {
            columns.take(column);
        }
    }

    /// Fills in the roles that the caller left open and that the layout depends on.
    pub(super) fn find_keys(&mut self, columns: &mut Columns<'_>, options: &ReadOptions) -> Result<(), Error> {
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

    pub(super) fn find_layout(&mut self, columns: &mut Columns<'_>, options: &ReadOptions) -> Result<Layout, Error> {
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
        if layout == Layout::Long {
            options.refuse("a long table, which has a column a channel", &["channel"])?;
        }
        if layout == Layout::Wide {
            options.refuse("a wide table, which has a column a time point", &["time", "value"])?;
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
        if self.id.is_empty() && options.window.is_some() && !options.one_case {
            self.id.extend(self.group);
        }
        if self.id.is_empty() && !options.is_recording() {
            let remedy = "name it with `id`, cut one long recording into cases with `window`, or pass `one_case` \
                          (or `layout=wide` if each row is a case, or `transpose` if each column is)";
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
        if let Some(column) =
            rising.filter(|_| self.time.is_empty() && options.layout.is_none() && options.rate.is_none())
        {
            let problem =
                format!("no column has a usual name for time, and {} could be it", quote(&self.names[column]));
            let time = setting("time", [&self.names[column]]);
            return Err(Error::new(problem, format!("pass {time}, or `layout=long` if the rows are evenly spaced")));
        }
        Ok(layout)
    }

    /// Names such as "activity" and "y" could be channels, so they count as the label only where they cannot be.
    pub(super) fn find_label(&mut self, columns: &mut Columns<'_>, options: &ReadOptions) {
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
}
