//! Cuts one case into windows while its rows arrive.

use std::ops::Range;

use pathlearn_runtime::{Length, Opening};
use paths::{Cutter, Windowing};

use super::buffer::Buffer;
use crate::{Error, Time};

#[derive(Clone, Debug)]
pub(super) struct Windows<T> {
    windowing: Windowing,
    seconds_per_unit: f64,
    pub buffer: Buffer<T>,
    /// It is made once the first window's rows have shown their usual step.
    cutting: Option<Cutting<T>>,
    /// The rows of the latest window, unless an outage has come since.
    pub latest: Option<Range<usize>>,
}

#[derive(Clone, Debug)]
struct Cutting<T> {
    cutter: Cutter,
    /// The first row that the cutter saw, and its time.
    first_row: usize,
    origin: T,
}

/// What a row completes.
pub(super) enum Step {
    Window(Range<usize>),
    Outage,
}

impl<T: Time> Windows<T> {
    pub fn new(windowing: Windowing, seconds_per_unit: f64, channels: usize) -> Self {
        Self { windowing, seconds_per_unit, buffer: Buffer::new(channels), cutting: None, latest: None }
    }

    /// Adds a row. The rows of the windows that it returns are in the buffer until the next call.
    pub fn push(&mut self, time: T, values: &[f64]) -> Result<Vec<Step>, Error> {
        let row = self.buffer.rows().end;
        if let Some(Cutting { cutter, first_row, .. }) = &self.cutting {
            let needed = first_row + cutter.first_needed_row();
            self.buffer.forget_before(self.latest.as_ref().map_or(needed, |latest| latest.start.min(needed)));
        }
        self.buffer.push(time, values);
        let unseen = if self.cutting.is_some() { row..row + 1 } else { self.buffer.rows() };
        if self.cutting.is_none() && !self.start_cutting()? {
            return Ok(Vec::new());
        }
        Ok(unseen.flat_map(|row| self.cut(Some(row))).collect())
    }

    /// Ends the case, which may complete a window of a duration.
    pub fn finish(&mut self) -> Result<Vec<Step>, Error> {
        let mut steps = Vec::new();
        if self.cutting.is_none() && !self.buffer.rows().is_empty() {
            self.make_cutter()?;
            steps.extend(self.buffer.rows().flat_map(|row| self.cut(Some(row))));
        }
        steps.extend(self.cut(None));
        Ok(steps)
    }

    /// Makes the cutter if the rows so far could fill a window.
    fn start_cutting(&mut self) -> Result<bool, Error> {
        let rows = self.buffer.rows();
        let last = rows.end - 1;
        let seconds_since = |row| self.buffer.time(last).since(self.buffer.time(row)) * self.seconds_per_unit;
        let last_step = if rows.len() > 1 { seconds_since(last - 1) } else { 0.0 };
        let opening = Length::from(self.windowing.window).opening(rows.len(), seconds_since(rows.start), last_step);
        match opening {
            Opening::Wait => {}
            Opening::Restart => self.buffer.forget_before(last),
            Opening::Cut => self.make_cutter()?,
        }
        Ok(opening == Opening::Cut)
    }

    fn make_cutter(&mut self) -> Result<(), Error> {
        let first_row = self.buffer.rows().start;
        let origin = self.buffer.time(first_row);
        let sample = Vec::from_iter(self.buffer.rows().map(|row| self.buffer.time(row).since(origin)));
        let cutter = Cutter::new(self.windowing, self.seconds_per_unit, &sample)?;
        self.cutting = Some(Cutting { cutter, first_row, origin });
        Ok(())
    }

    /// Shows the cutter a row, or with `None` the end.
    fn cut(&mut self, row: Option<usize>) -> Vec<Step> {
        let Some(Cutting { cutter, first_row, origin }) = &mut self.cutting else { return Vec::new() };
        let follows_outage = match row {
            Some(row) => cutter.push(self.buffer.time(row).since(*origin)),
            None => {
                cutter.finish();
                false
            }
        };
        let mut steps = Vec::new();
        while let Some(rows) = cutter.pop() {
            let rows = *first_row + rows.start..*first_row + rows.end;
            self.latest = Some(rows.clone());
            steps.push(Step::Window(rows));
        }
        if follows_outage {
            self.latest = None;
            steps.push(Step::Outage);
        }
        steps
    }
}
