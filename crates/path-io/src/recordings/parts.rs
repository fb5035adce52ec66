//! Hands over recordings whole, a part at a time: every row, and every window whatever its labels.

use std::ops::Range;

use super::slider::{BLOCK_ROWS, Slider};
use super::whole::{Origin, Recordings};
use crate::store::Collector;
use crate::table::Builder;
use crate::targets::Kind;
use crate::{Dataset, Error, Stamp};

/// The next rows of one recording, and the next windows, which have only rows of this part and of earlier ones.
#[derive(Clone, Debug)]
pub struct Part {
    /// The recording, counted from 0.
    pub recording: usize,
    /// The first of these rows, counted from 0 within the recording.
    pub first_row: usize,
    /// The stamp of each row. Where the recording has none, it is the row's number, over any `rate`.
    pub stamps: Vec<Stamp>,
    /// A value for each channel of each row in turn. NaN is a gap.
    pub values: Vec<f64>,
    /// The label or target of each row.
    pub truth: Truth,
    /// Those of these rows that follow an outage, counted as `first_row` is.
    pub outages: Vec<usize>,
    /// The windows in order, with their `cuts` and without targets, if this part completes any.
    pub windows: Option<Dataset>,
    /// The stamps of the first and the last row of each window.
    pub spans: Vec<[Stamp; 2]>,
    /// Whether the recording ends here.
    pub is_last: bool,
}

/// What is known to be true of each row.
#[derive(Clone, Debug, PartialEq)]
pub enum Truth {
    /// Nothing, though the recording may have a label as a whole.
    Absent,
    /// Positions among [`Recordings::labels`], or `None` for a row without a label.
    Labels(Vec<Option<usize>>),
    /// Targets, or NaN for a row without one.
    Numbers(Vec<f64>),
}

/// A part that is being filled.
struct Filling {
    part: Part,
    collector: Collector,
    bytes: usize,
}

impl Recordings {
    /// Visits a recording from its first row to its last, in parts of about `bytes`. The rows are used up by this.
    pub fn each_part<E: From<Error>>(
        &mut self,
        recording: usize,
        bytes: usize,
        mut visit: impl FnMut(Part) -> Result<(), E>,
    ) -> Result<(), E> {
        let (origin, mut slider) = (self.origin(recording), self.slider(recording));
        let (mut builder, size) = (Builder::new(self.channel_count()), self.recorded.row_size());
        let (kind, blank) = (self.recorded.labels.kind, self.collector(usize::MAX));
        let start = |first_row| Filling::new(recording, first_row, kind, blank.blank_copy());
        let mut filling = start(0);
        let mut take = |floats: Option<&[f64]>| -> Result<(), E> {
            let rows = slider.push(floats)?;
            filling.add_rows(rows, &slider, &origin, size);
            loop {
                if filling.bytes > bytes {
                    let next = start(filling.part.first_row + filling.part.stamps.len());
                    visit(std::mem::replace(&mut filling, next).finish(false)?)?;
                }
                let Some(window) = slider.next_window() else { return Ok(()) };
                origin.add(&window, window.stretches[0].number, None, &mut builder, &mut filling.collector)?;
                filling.part.spans.push([0, window.floats.len() - size].map(|at| origin.stamp(window.floats[at])));
                filling.bytes += size_of_val(window.floats);
            }
        };
        self.recorded
            .drain(recording, |floats| floats.chunks(BLOCK_ROWS * size).try_for_each(|block| take(Some(block))))?;
        take(None)?;
        visit(filling.finish(true)?)
    }
}

impl Filling {
    fn new(recording: usize, first_row: usize, kind: Option<Kind>, collector: Collector) -> Self {
        let truth = match kind {
            None => Truth::Absent,
            Some(Kind::Labels) => Truth::Labels(Vec::new()),
            Some(_) => Truth::Numbers(Vec::new()),
        };
        let (stamps, values, outages, spans) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let part = Part { recording, first_row, stamps, values, truth, outages, windows: None, spans, is_last: false };
        Self { part, collector, bytes: 0 }
    }

    fn add_rows(&mut self, rows: Range<usize>, slider: &Slider, origin: &Origin, size: usize) {
        let starting = slider.stretches(&rows).iter().filter(|stretch| rows.contains(&stretch.rows.start));
        self.part.outages.extend(starting.filter(|stretch| stretch.follows_outage).map(|stretch| stretch.rows.start));
        for row in slider.floats(rows).chunks(size) {
            let code = row[size - 1];
            self.part.stamps.push(origin.stamp(row[0]));
            self.part.values.extend_from_slice(&row[1..size - 1]);
            match &mut self.part.truth {
                Truth::Absent => {}
                Truth::Labels(labels) => labels.push((!code.is_nan()).then_some(code as usize)),
                Truth::Numbers(numbers) => numbers.push(code),
            }
            self.bytes += size_of_val(row) + size_of::<Stamp>();
        }
    }

    fn finish(self, is_last: bool) -> Result<Part, Error> {
        let windows = if self.collector.len() == 0 { None } else { Some(self.collector.finish()?.into_dataset()?) };
        Ok(Part { windows, is_last, ..self.part })
    }
}
