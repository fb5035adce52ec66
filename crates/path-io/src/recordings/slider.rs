//! Moves along one recording, holding only the rows that its next windows need.

use std::collections::VecDeque;
use std::ops::Range;

use paths::{Cutter, Windowing};

use crate::table::Interval;
use crate::{Error, Stamp};

/// The most rows that are added at once.
pub(super) const BLOCK_ROWS: usize = 4096;

/// Rows with one label, or none, and no outage among them.
pub(super) struct Stretch {
    pub rows: Range<usize>,
    /// The position of its label.
    pub label: Option<usize>,
    /// How many stretches came before it, not counting those between labels.
    pub number: usize,
    pub follows_outage: bool,
}

pub(super) struct Window<'a> {
    pub rows: Range<usize>,
    /// Its rows as they are stored.
    pub floats: &'a [f64],
    /// The stretches that it has rows of. The last is known to its end, or for two windows' length beyond this one.
    pub stretches: &'a [Stretch],
}

pub(super) struct Slider {
    windowing: Windowing,
    seconds_per_unit: f64,
    row_size: usize,
    has_classes: bool,
    /// The start, end and code of each interval that is not yet past, and the code of the rows in none.
    intervals: Option<(VecDeque<[f64; 3]>, f64)>,
    /// It is made once enough rows have come to show their usual step.
    cutter: Option<Cutter>,
    /// The rows from `first_row` on. The cutter has seen those before `seen`.
    held: Vec<f64>,
    first_row: usize,
    seen: usize,
    stretches: Vec<Stretch>,
    numbered: usize,
    waiting: VecDeque<Range<usize>>,
    /// How many rows each label has had.
    pub rows_by_label: Vec<usize>,
    pub outages: usize,
}

impl Slider {
    /// Times in no known unit are taken as seconds.
    pub fn new(windowing: Windowing, time_unit: Option<f64>, row_size: usize, has_classes: bool) -> Self {
        Self {
            windowing,
            seconds_per_unit: time_unit.unwrap_or(1.0),
            row_size,
            has_classes,
            intervals: None,
            cutter: None,
            held: Vec::new(),
            first_row: 0,
            seen: 0,
            stretches: Vec::new(),
            numbered: 0,
            waiting: VecDeque::new(),
            rows_by_label: Vec::new(),
            outages: 0,
        }
    }

    pub fn label_by(&mut self, intervals: &[Interval], origin: Stamp, background: Option<usize>) {
        let offsets = intervals.iter().map(|it| [it.start.offset(origin), it.end.offset(origin), it.code]);
        self.intervals = Some((offsets.collect(), background.map_or(f64::NAN, |label| label as f64)));
    }

    /// Adds the next rows, or with `None` ends the recording. Returns the rows that have now been looked at.
    pub fn push(&mut self, floats: Option<&[f64]>) -> Result<Range<usize>, Error> {
        self.forget();
        self.held.extend_from_slice(floats.unwrap_or_default());
        let (size, end) = (self.row_size, self.first_row + self.held.len() / self.row_size);
        let mut cutter = match self.cutter.take() {
            Some(cutter) => cutter,
            None if floats.is_some() && end < Cutter::sample_rows(self.windowing) => return Ok(0..0),
            None => {
                let times: Vec<f64> = self.held.iter().step_by(size).copied().collect();
                Cutter::new(self.windowing, self.seconds_per_unit, &times)?
            }
        };
        let new = std::mem::replace(&mut self.seen, end)..end;
        for row in new.clone() {
            let at = (row - self.first_row) * size;
            let time = self.held[at];
            if let Some(code) = self.code_at(time) {
                self.held[at + size - 1] = code;
            }
            self.add_to_stretch(row, self.held[at + size - 1], cutter.push(time));
        }
        if floats.is_none() {
            cutter.finish();
            self.seen = usize::MAX;
        }
        self.waiting.extend(std::iter::from_fn(|| cutter.pop()));
        self.cutter = Some(cutter);
        Ok(new)
    }

    /// The stored floats of rows that the latest [`Self::push`] returned.
    pub fn floats(&self, rows: Range<usize>) -> &[f64] {
        &self.held[(rows.start - self.first_row) * self.row_size..(rows.end - self.first_row) * self.row_size]
    }

    /// The stretches that have any of these rows.
    pub fn stretches(&self, rows: &Range<usize>) -> &[Stretch] {
        let first = self.stretches.partition_point(|stretch| stretch.rows.end <= rows.start);
        &self.stretches[first..self.stretches.partition_point(|stretch| stretch.rows.start < rows.end).max(first)]
    }

    pub fn next_window(&mut self) -> Option<Window<'_>> {
        let rows = self.waiting.front().filter(|rows| rows.end + 2 * rows.len() <= self.seen)?.clone();
        self.waiting.pop_front();
        Some(Window { floats: self.floats(rows.clone()), stretches: self.stretches(&rows), rows })
    }

    fn forget(&mut self) {
        let Some(cutter) = &self.cutter else { return };
        let needed = self.waiting.front().map_or(cutter.first_needed_row(), |rows| rows.start);
        // Waiting until half can go keeps the cost of moving the rest linear.
        if 2 * (needed - self.first_row) * self.row_size >= self.held.len() {
            self.held.drain(..(needed - self.first_row) * self.row_size);
            self.first_row = needed;
            self.stretches.drain(..self.stretches.partition_point(|stretch| stretch.rows.end < needed));
        }
    }

    /// The code that the intervals give a time, if there are intervals.
    fn code_at(&mut self, time: f64) -> Option<f64> {
        let (intervals, outside) = self.intervals.as_mut()?;
        // A time that was computed may fall just short of the edge that it stands on.
        let time = time + 16.0 * f64::EPSILON * time.abs();
        while intervals.front().is_some_and(|&[_, end, _]| end <= time) {
            intervals.pop_front();
        }
        let code = intervals.front().filter(|&&[start, ..]| start <= time).map(|&[.., code]| code);
        Some(code.unwrap_or(*outside))
    }

    fn add_to_stretch(&mut self, row: usize, code: f64, follows_outage: bool) {
        let label = (self.has_classes && !code.is_nan()).then_some(code as usize);
        if let Some(label) = label {
            self.rows_by_label.resize(self.rows_by_label.len().max(label + 1), 0);
            self.rows_by_label[label] += 1;
        }
        self.outages += usize::from(follows_outage);
        match self.stretches.last_mut() {
            Some(stretch) if stretch.label == label && !follows_outage => stretch.rows.end = row + 1,
            _ => {
                self.stretches.push(Stretch { rows: row..row + 1, label, number: self.numbered, follows_outage });
                self.numbered += usize::from(label.is_some() || !self.has_classes);
            }
        }
    }
}
