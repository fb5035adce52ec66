//! The rows of recordings, kept until they are cut into windows.

use std::collections::HashMap;

use paths::{Path, Rows};

use super::regroup::Regroup;
use crate::error::{Place, quote};
use crate::targets::Kind;
use crate::text::{Notation, is_gap};
use crate::{Error, ReadOptions, Stamp, several};

/// The rows that are laid out at once, and the rows for each time that is kept as a sample.
const PIECE_ROWS: usize = 1024;

/// Each row is stored as its time, a value for each channel, and the code that [`RowLabels`] gave it.
pub(crate) struct Recorded {
    pub list: Vec<Recording>,
    pub channels: usize,
    pub labels: RowLabels,
    /// The rows a second in recordings without stamps.
    pub rate: Option<f64>,
    rows: Regroup,
    budget: usize,
}

pub(crate) struct Recording {
    pub place: Place,
    /// The stamp whose whole part the times count from. With none, they count the rows, over any rate.
    pub origin: Option<Stamp>,
    pub rows: usize,
    pub earliest: f64,
    pub latest: f64,
    is_sorted: bool,
    sampled_times: Vec<f64>,
}

impl Recorded {
    pub fn new(budget: usize) -> Self {
        let (labels, rows) = (RowLabels::default(), Regroup::new(budget / 4));
        Self { list: Vec::new(), channels: 0, labels, rate: None, rows, budget }
    }

    /// The floats in a row.
    pub fn row_size(&self) -> usize {
        self.channels + 2
    }

    /// Starts a recording, which gets the rows that follow.
    pub fn start(&mut self, channels: usize, origin: Option<Stamp>, place: Place) {
        let (earliest, latest) = (f64::INFINITY, f64::NEG_INFINITY);
        self.list.push(Recording { place, origin, rows: 0, earliest, latest, is_sorted: true, sampled_times: vec![] });
        self.channels = channels;
    }

    /// Adds rows to the latest recording. Without stamps, they come with their numbers for times.
    pub fn push(&mut self, mut rows: Vec<f64>) -> Result<(), Error> {
        let (size, number) = (self.row_size(), self.list.len() - 1);
        let recording = &mut self.list[number];
        if let Some(rate) = self.rate.filter(|_| recording.origin.is_none()) {
            rows.iter_mut().step_by(size).for_each(|time| *time /= rate);
        }
        for &time in rows.iter().step_by(size) {
            if recording.rows.is_multiple_of(PIECE_ROWS) {
                recording.sampled_times.push(time);
            }
            recording.rows += 1;
            recording.is_sorted &= time >= recording.latest;
            (recording.earliest, recording.latest) = (recording.earliest.min(time), recording.latest.max(time));
        }
        self.rows.append(number, rows)
    }

    /// Adds a whole case as a recording. Without a `start` it has no stamps, and its longest channel sets the rows.
    pub fn push_path(&mut self, path: Path<'_>, start: Option<Stamp>, place: Place) -> Result<(), Error> {
        self.start(path.channel_count(), start, place);
        let size = self.row_size();
        let Some(start) = start else {
            let row_at = |time: f64| (time * self.rate.unwrap_or(1.0)).round() as usize;
            let mut floats = vec![f64::NAN; (row_at(path.duration()) + 1) * size];
            floats.iter_mut().step_by(size).enumerate().for_each(|(row, time)| *time = row as f64);
            for (index, channel) in path.channels().enumerate() {
                channel.points().for_each(|(time, value)| floats[row_at(time) * size + 1 + index] = value);
            }
            return self.push(floats);
        };
        let rows = Rows::new(path);
        for (piece, times) in rows.times().chunks(PIECE_ROWS).enumerate() {
            let (mut floats, first) = (vec![f64::NAN; times.len() * size], piece * PIECE_ROWS);
            floats.iter_mut().step_by(size).zip(times).for_each(|(stored, time)| *stored = start.part + time);
            for channel in 0..path.channel_count() {
                let values = rows.values(channel, first..first + times.len());
                floats[1 + channel..].iter_mut().step_by(size).zip(values).for_each(|(stored, value)| *stored = value);
            }
            self.push(floats)?;
        }
        Ok(())
    }

    /// Hands over a recording's rows in time order, some at a time. It can be done once.
    pub fn drain<E: From<Error>>(
        &mut self,
        number: usize,
        mut take: impl FnMut(Vec<f64>) -> Result<(), E>,
    ) -> Result<(), E> {
        let (size, recording) = (self.row_size(), &mut self.list[number]);
        if recording.is_sorted {
            return self.rows.drain(number, take);
        }
        // The rows are dealt into spans of time that are each small enough to sort in memory.
        recording.sampled_times.sort_by(f64::total_cmp);
        let samples_in_a_span = (self.budget / 8 / (8 * size * PIECE_ROWS)).max(1);
        let edges: Vec<f64> = recording.sampled_times.iter().step_by(samples_in_a_span).skip(1).copied().collect();
        let mut spans = Regroup::new(self.budget / 4);
        self.rows.drain(number, |floats| {
            floats.chunks(size).try_for_each(|row| {
                spans.extend(edges.partition_point(|&edge| edge <= row[0]), size, |span| span.extend(row))
            })
        })?;
        for span in 0..=edges.len() {
            let mut whole = Vec::new();
            spans.drain::<Error>(span, |floats| {
                whole.extend(floats);
                Ok(())
            })?;
            let mut rows: Vec<&[f64]> = whole.chunks(size).collect();
            rows.sort_by(|a, b| a[0].total_cmp(&b[0]));
            take(rows.concat())?;
        }
        Ok(())
    }
}

/// Gives each row a code: its target, or the position of its label among the `names`, or of its several targets.
/// NaN is none of these.
#[derive(Clone, Default)]
pub(crate) struct RowLabels {
    /// What the rows have, once one has anything. [`Kind::Unknown`] is numbers that could stand for classes.
    pub kind: Option<Kind>,
    pub names: Vec<String>,
    /// The names of the columns that the labels or targets are in.
    pub columns: Vec<String>,
    positions: HashMap<String, usize>,
    /// With several targets a row, those of each code in turn.
    numbers: Vec<f64>,
    numeric_targets: Option<bool>,
}

impl RowLabels {
    pub fn new(options: &ReadOptions) -> Self {
        Self { numeric_targets: options.numeric_targets, ..Self::default() }
    }

    /// The code of a cell, in a column that by its name is of the kind `named`.
    pub fn code(&mut self, text: &str, named: Kind, notation: &Notation) -> Result<f64, Error> {
        if text.is_empty() || is_gap(text) && self.kind.unwrap_or(named) != Kind::Labels {
            return Ok(f64::NAN);
        }
        let kind = *self.kind.get_or_insert_with(|| match (self.numeric_targets, named) {
            (Some(true), _) | (None, Kind::Numbers) => Kind::Numbers,
            (None, Kind::Unknown) if notation.finite(text).is_some() => Kind::Unknown,
            _ => Kind::Labels,
        });
        if kind == Kind::Labels {
            return Ok(self.position(text) as f64);
        }
        let number = |text: &str| match notation.finite(text) {
            Some(number) => Ok(number),
            None if is_gap(text) => Ok(f64::NAN),
            None => {
                let problem = format!("the target {} is not a finite number", quote(text));
                Err(Error::new(problem, "correct it, or name the column with `label` if it holds classes"))
            }
        };
        if self.columns.len() < 2 {
            return number(text);
        }
        let row: Vec<f64> = several::cells(text).take(self.columns.len()).map(number).collect::<Result<_, _>>()?;
        if row.iter().all(|number| number.is_nan()) {
            return Ok(f64::NAN);
        }
        self.numbers.extend(row);
        Ok((self.numbers.len() / self.columns.len() - 1) as f64)
    }

    /// The text of the target or the targets that a code stands for.
    pub fn target(&self, code: f64) -> String {
        if self.columns.len() < 2 {
            return code.to_string();
        }
        let row = &self.numbers[code as usize * self.columns.len()..][..self.columns.len()];
        several::join(row.iter().map(|number| number.to_string().into())).into()
    }

    /// Where a label stands among the names, to which it is added if it is new.
    pub fn position(&mut self, label: &str) -> usize {
        self.positions.get(label).copied().unwrap_or_else(|| {
            self.positions.insert(label.into(), self.names.len());
            self.names.push(label.into());
            self.names.len() - 1
        })
    }
}
