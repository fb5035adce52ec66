//! Long and fully long tables: gathers each case's rows, then builds the cases in the order that they first appeared.

use std::borrow::Cow;

use super::cases::{Builder, Case, Names, id_in_file, widen};
use super::cell::same;
use super::changes::Changes;
use super::choice::Chooser;
use super::notation::spelling_of;
use super::pieces::{Piece, Run};
use super::repeats::Repeats;
use super::{Plan, Table};
use crate::error::quote;
use crate::store::{About, Collector, Regroup, RowLabels};
use crate::targets::Kind;
use crate::text::{Spelling, unpadded};
use crate::{Error, Layout, ReadOptions, limits, several};

pub(crate) struct Long {
    ids: Names,
    channels: Names,
    cases: Vec<Case>,
    rows: Regroup,
    /// With a window, the cases are recordings, and each row of a long table ends with the code of its label.
    row_labels: Option<RowLabels>,
    spelling: Option<Spelling>,
    /// Without one: the first case that showed two labels, and the stretches since then.
    changes: Option<(Error, Changes)>,
    chooser: Chooser,
    repeats: Repeats,
    has_ids: bool,
    /// The first case whose times of day fall by half a day or more, and how many lesser falls there are in all.
    past_midnight: Option<usize>,
    falls: u64,
    checkpoint: Option<fn()>,
}

impl Long {
    pub fn new(options: &ReadOptions, budget: usize) -> Result<Self, Error> {
        let (ids, channels) = (Names::default(), Names::default());
        Ok(Self {
            ids,
            channels,
            cases: Vec::new(),
            rows: Regroup::new(budget / 2),
            row_labels: options.window.map(|_| RowLabels::new(options)),
            spelling: None,
            changes: None,
            chooser: Chooser::default(),
            repeats: Repeats::default(),
            has_ids: false,
            past_midnight: None,
            falls: 0,
            checkpoint: options.checkpoint,
        })
    }

    /// Adds a table's rows. The ids of a `file` in a folder start with that name, or are just that.
    ///
    /// It returns how many cases had to be numbered by their rows.
    pub fn add(&mut self, table: Table<'_>, plan: &Plan, file: Option<&str>) -> Result<usize, Error> {
        self.spelling.get_or_insert_with(|| spelling_of(&table, plan));
        self.row_labels.iter_mut().for_each(|labels| labels.columns = plan.label_names());
        if plan.layout == Layout::Wide
            && (plan.id.is_empty() && plan.channel.is_some() || plan.points.channels.len() > 1)
        {
            let problem = "a table with a row a channel needs an id column and one run of time points";
            return Err(Error::new(problem, "name the ids with `id`, or leave the channel column out with `drop`"));
        }
        self.has_ids |= file.is_some() || !plan.id.is_empty();
        self.chooser.choice = plan.choice.clone();
        if !plan.spare_keys.is_empty() {
            self.repeats.spare_keys = plan.spare_keys.clone();
            self.repeats.id = plan.id.iter().map(|&column| plan.names[column].clone()).collect();
        }
        let sole_channel = plan.sole_channel.as_ref().map(|name| self.channels.number(name));
        let mut rows = 0..;
        let named = match plan.layout {
            Layout::Long => &plan.values[..],
            Layout::FullyLong => &plan.values[1..],
            Layout::Wide => &plan.values[plan.points.columns.len()..],
        };
        let channels: Vec<usize> = named.iter().map(|&column| self.channels.number(&plan.names[column])).collect();
        let are_first = channels.iter().copied().eq(0..channels.len());
        let read = plan.each_piece(table, |piece| {
            self.checkpoint.inspect(|checkpoint| checkpoint());
            piece.runs.iter().enumerate().try_for_each(|(at, run)| {
                let row = (plan.layout == Layout::Wide && plan.id.is_empty()).then(|| rows.next()).flatten();
                let id = file.map_or(Cow::Borrowed(&*run.id), |file| id_in_file(file, &run.id, row));
                let added = self.case_of(at, &piece, plan, &id).and_then(|case| match plan.layout {
                    _ if self.changes.is_some() => {
                        self.changes.iter_mut().for_each(|(_, changes)| changes.add(case, &run.label, run.rows.len()));
                        Ok(())
                    }
                    _ if run.rows.is_empty() => self.rows.extend(case, 0, |_| ()),
                    Layout::Long => self.add_rows(case, run, &piece, plan, (&channels, are_first)),
                    _ => self.add_observations(case, run, &piece, plan, sole_channel, &channels),
                });
                added.map_err(|error| error.at(run.place))
            })
        });
        let Some((error, changes)) = self.changes.take() else { return read.map(|()| rows.start) };
        Err(match changes.remedy(plan.kind) {
            Some(remedy) => error.with_remedy(format!("a case has one label: correct it, check `id`, or {remedy}")),
            None => error,
        })
    }

    /// Finds or starts the case of the run `at` this place, and checks its label, group and covariates against the case's other rows.
    #[inline]
    fn case_of(&mut self, at: usize, piece: &Piece<'_>, plan: &Plan, id: &str) -> Result<usize, Error> {
        let number = self.ids.number(id);
        let is_known = self.cases.get(number).is_some_and(|case| case.learns_nothing_from(&piece.runs[at]));
        if !is_known || !plan.covariates.is_empty() {
            self.describe(number, at, piece, plan, id)?;
        }
        Ok(number)
    }

    #[inline(never)]
    fn describe(&mut self, number: usize, at: usize, piece: &Piece<'_>, plan: &Plan, id: &str) -> Result<(), Error> {
        let run = &piece.runs[at];
        if number == self.cases.len() {
            let (label, group) = (plan.label.map(|_| String::new()), plan.group.map(|_| String::new()));
            let about = About { place: run.place, id: None, label, group, covariates: Vec::new() };
            let width = (plan.layout == Layout::Long).then_some(self.channels.list.len());
            self.cases.push(Case { about, origin: None, width, rows: 0, latest: f64::NEG_INFINITY });
        }
        let Case { about: About { label, group, covariates, .. }, origin, rows, .. } = &mut self.cases[number];
        if *rows == 0 && origin.is_none() && !run.rows.is_empty() {
            let grid = plan.points.channels.first().and_then(|(_, stamps)| stamps.as_ref());
            *origin = piece.stamps.get(run.rows.start).or(grid.and_then(|stamps| stamps.first())).copied();
        }
        plan.covariates.merge(covariates, piece.covariates(at), id)?;
        let label = label
            .as_mut()
            .filter(|_| self.changes.is_none() && (self.row_labels.is_none() || plan.layout != Layout::Long));
        for (known, found, role) in [(label, &run.label, "label"), (group.as_mut(), &run.group, "group")] {
            let Some(known) = known.filter(|known| !found.is_empty() && !same(known, found)) else { continue };
            let value = |text: &str| plan.notation.finite(text).filter(|_| plan.kind != Kind::Labels);
            if let Some(merged) = several::merge(known, found, |a, b| value(a).is_some() && value(a) == value(b)) {
                *known = merged;
            } else {
                let problem = format!("case {} has the {role} {} and also {}", quote(id), quote(known), quote(found));
                let error = Error::new(problem, format!("a case has one {role}: correct it, or check `id`"));
                if role == "group" || plan.layout != Layout::Long {
                    return Err(error);
                }
                let mut changes = Changes::default();
                changes.add(number, known, *rows);
                self.changes = Some((error.at(run.place), changes));
            }
        }
        Ok(())
    }

    /// `are_first` says that the table's `channels` are the first ones, in their order.
    #[inline(always)]
    fn add_rows(
        &mut self,
        number: usize,
        run: &Run<'_>,
        piece: &Piece<'_>,
        plan: &Plan,
        (channels, are_first): (&[usize], bool),
    ) -> Result<(), Error> {
        let case = &mut self.cases[number];
        let code = self.row_labels.as_mut().map(|labels| labels.code(&run.label, plan.kind, &plan.notation));
        let label = code
            .transpose()
            .map_err(|error| plan.label.into_iter().fold(error, |error, at| error.in_column(&plan.names[at])))?;
        let size = 1 + case.width.unwrap_or(0) + usize::from(label.is_some());
        let is_in_order = are_first && Some(channels.len()) == case.width;
        self.rows.extend(number, run.rows.len() * size, |floats| {
            for row in run.rows.clone() {
                let time = case.origin.map_or(case.rows as f64, |origin| piece.stamps[row].offset(origin));
                if time < case.latest {
                    if plan.is_clock && case.latest - time >= 43_200.0 {
                        self.past_midnight.get_or_insert(number);
                    } else {
                        self.falls += 1;
                    }
                }
                (case.rows, case.latest) = (case.rows + 1, time);
                let values = &piece.values[row * channels.len()..][..channels.len()];
                if is_in_order {
                    floats.push(time);
                    values.iter().chain(&label).for_each(|&value| floats.push(value));
                    continue;
                }
                let start = floats.len();
                floats.resize(start + size, f64::NAN);
                floats[start + size - 1] = label.unwrap_or(f64::NAN);
                floats[start] = time;
                for (channel, value) in channels.iter().zip(values) {
                    floats[start + 1 + channel] = *value;
                }
            }
        })
    }

    /// For tables whose rows name their channel. Without stamps, the time is NaN.
    fn add_observations(
        &mut self,
        number: usize,
        run: &Run<'_>,
        piece: &Piece<'_>,
        plan: &Plan,
        sole_channel: Option<usize>,
        others: &[usize],
    ) -> Result<(), Error> {
        let Some(channel) = sole_channel.or_else(|| self.chooser.number(&run.channel, &mut self.channels)) else {
            return self.rows.extend(number, 0, |_| ());
        };
        let channel = channel as f64;
        limits::check_channels(self.channels.list.len())?;
        let (case, width) = (&mut self.cases[number], plan.values.len());
        let grid = plan.points.channels.first().and_then(|(_, stamps)| stamps.as_ref());
        case.rows += run.rows.len() * width;
        self.rows.extend(number, 3 * run.rows.len() * width, |floats| {
            for row in run.rows.clone() {
                let (own, extra) = piece.values[row * width..][..width].split_at(width - others.len());
                let own = if plan.layout == Layout::Wide && grid.is_none() { &own[..unpadded([own])] } else { own };
                let time = |point: usize| {
                    let stamp = grid.map_or(piece.stamps.get(row), |grid| grid.get(point));
                    stamp.zip(case.origin).map_or(f64::NAN, |(stamp, origin)| stamp.offset(origin))
                };
                floats.extend(own.iter().enumerate().flat_map(|(point, &value)| [time(point), channel, value]));
                floats.extend(others.iter().zip(extra).flat_map(|(&other, &value)| [time(0), other as f64, value]));
            }
        })
    }

    /// The number of cases so far.
    pub fn len(&self) -> usize {
        self.cases.len()
    }

    /// Gives the label of their folder to the cases from `first` on, if they have none.
    pub fn label_from(&mut self, first: usize, label: &str) {
        self.cases[first..].iter_mut().for_each(|case| _ = case.about.label.get_or_insert_with(|| label.into()));
    }

    pub fn finish(mut self, collector: &mut Collector) -> Result<(), Error> {
        self.chooser.finish(collector)?;
        if self.falls == 0 && self.cases.iter().all(|case| case.width.is_some()) {
            self.repeats.spare_keys.clear();
        }
        let (names, rows) = (self.channels.list, self.cases.iter().map(|case| case.rows as u64).sum::<u64>());
        let unobserved = 32 * self.cases.len() as u64 * names.len() as u64;
        if self.cases.iter().any(|case| case.width.is_none()) {
            limits::check_expansion(24 * rows, unobserved, "check that `channel` names the column of channels")?;
        }
        // Shuffled rows fall by lesser steps too.
        if let Some(case) = self.past_midnight.filter(|_| 10 * self.falls < rows) {
            let whose =
                if self.has_ids { format!("case {}", quote(&self.ids.list[case])) } else { "the recording".into() };
            let problem = format!("the times of day of {whose} seem to pass midnight");
            return Err(Error::new(problem, "add a column of dates, or sort the rows if they are of one day"));
        }
        collector.budget /= 2;
        collector.expected_values = self.cases.iter().map(|case| case.rows * case.width.unwrap_or(1)).sum();
        let has_row_labels = self.row_labels.as_ref().is_some_and(|labels| labels.kind.is_some());
        let labelled = self.cases.iter().any(|case| case.about.label.is_some());
        let grouped = self.cases.iter().any(|case| case.about.group.is_some());
        let mut builder = Builder::new(names.len());
        for (number, (mut case, id)) in self.cases.into_iter().zip(self.ids.list).enumerate() {
            case.about.id = self.has_ids.then_some(id);
            case.about.label = case.about.label.or(labelled.then(String::new));
            case.about.group = case.about.group.or(grouped.then(String::new));
            if let (Some(labels), Some(width)) = (&mut self.row_labels, case.width) {
                // Where other recordings have a label a row, one with a label as a whole has it on each.
                let whole = case.about.label.take_if(|_| has_row_labels).filter(|label| !label.is_empty());
                let code = whole.map(|label| labels.code(&label, Kind::Labels, &Default::default())).transpose()?;
                collector.start_recording(names.len(), case.origin, case.about);
                if let Some(recorded) = &mut collector.recorded {
                    self.rows.drain(number, |floats| {
                        self.repeats.add(&floats, width + 2, false);
                        recorded.push(widen(floats, width, names.len(), code))
                    })?;
                }
                self.repeats.end_case();
                continue;
            }
            self.rows.drain::<Error>(number, |floats| {
                self.repeats.add(&floats, 1 + case.width.unwrap_or(2), case.width.is_none());
                builder.extend(&floats, case.width, 0);
                Ok(())
            })?;
            self.repeats.end_case();
            builder.finish(case.origin, case.about, collector)?;
        }
        self.repeats.finish()?;
        collector.data.spelling = self.spelling.unwrap_or(Spelling::Number);
        if let (Some(recorded), Some(labels)) = (&mut collector.recorded, self.row_labels) {
            recorded.labels = labels;
        }
        if rows == collector.len() as u64 && rows > 1 {
            collector.note(
                "every case has a single row; if the id column only numbers the rows, name another with `id`".into(),
            );
        } else {
            builder.note_constants(&names, collector);
        }
        collector.data.channels = Some(names);
        Ok(())
    }
}
