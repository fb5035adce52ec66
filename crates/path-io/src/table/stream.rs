//! Long CSV a row at a time.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::delimited::TextRows;
use super::{Header, Plan, Rows, Table, find_header};
use crate::error::{Place, list};
use crate::text::{Batch, Input, Lines};
use crate::{Error, Layout, ReadOptions, Stamp};

/// One row of a long table.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// Its line in the file, from 1.
    pub line: u64,
    /// Its case, which is "0" under `one_case`.
    pub id: String,
    /// Its time.
    pub stamp: Stamp,
    /// A value for each channel. NaN is a gap.
    pub values: Vec<f64>,
}

/// Reads long CSV without ever waiting for more than the row that it returns. Labels are passed over.
pub struct RowReader {
    path: PathBuf,
    lines: Lines,
    header: Arc<Header>,
    plan: Plan,
    channels: Vec<String>,
    /// The first row, which had to be read to make the plan.
    first: Option<Box<dyn Rows>>,
}

impl RowReader {
    /// Opens a file or standard input (`-`), and waits for the header and one row.
    pub fn open(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self, Error> {
        options.check()?;
        Self::start(path.as_ref(), options).map_err(|error| error.in_file(path.as_ref()))
    }

    fn start(path: &Path, options: &ReadOptions) -> Result<Self, Error> {
        let mut lines = Lines::new(Input::open(path)?.bytes, options)?;
        let mut head = Batch::default();
        let header = loop {
            let more = lines.push_line(&mut head)?;
            let header = find_header(&head, options)?;
            if header.roles > usize::from(!options.one_case) && header.names.len() > 1 {
                break Arc::new(header);
            }
            if !more || head.len() == 20 {
                let problem = format!("no header names an id and a time column; the best is {}", list(&header.names));
                return Err(Error::new(problem, "name them with `id` and `time`, or pass `one_case`").at(header.place));
            }
        };
        head.skip(header.index + 1);
        let mut first = TextRows { batch: head, header: header.clone() };
        while first.len() == 0 || first.row(first.len() - 1, &mut Vec::new())?.is_none() {
            if !lines.push_line(&mut first.batch)? {
                break;
            }
        }
        let (names, rest) = (header.names.clone(), Box::new(std::iter::empty()));
        let (place, delimiter, first) = (Some(header.place), Some(header.delimiter), Box::new(first));
        let table = Table { format: "CSV", names, header: place, delimiter, first, rest };
        let plan = Plan::new(&table, &ReadOptions { no_labels: true, window: None, ..options.clone() })?;
        if plan.layout != Layout::Long || plan.time.is_empty() {
            let problem =
                format!("rows are read one at a time from long CSV with stamps, and this is {}", plan.describe("CSV"));
            return Err(Error::new(
                problem,
                "give an id, a time and a column a channel, or name them with `id` and `time`",
            )
            .at(header.place));
        }
        let channels = plan.values.iter().map(|&column| plan.names[column].clone()).collect();
        Ok(Self { path: path.into(), lines, header, plan, channels, first: Some(table.first) })
    }

    /// The names of the channels.
    pub fn channels(&self) -> &[String] {
        &self.channels
    }

    /// The seconds in one unit of the stamps, where the file says so.
    pub fn time_unit(&self) -> Option<f64> {
        self.plan.time_unit
    }

    /// What each column was taken for, in one line.
    pub fn layout(&self) -> String {
        self.plan.describe("CSV")
    }

    /// The next row, or `None` at the end of the input.
    pub fn next_row(&mut self) -> Result<Option<Row>, Error> {
        self.read_row().map_err(|error| error.in_file(&self.path))
    }

    fn read_row(&mut self) -> Result<Option<Row>, Error> {
        loop {
            let mut batch = Batch::default();
            if self.first.is_none() && !self.lines.push_line(&mut batch)? {
                return Ok(None);
            }
            let rows = self.first.take().unwrap_or_else(|| Box::new(TextRows { batch, header: self.header.clone() }));
            let mut piece = self.plan.parse(&*rows, 0..rows.len())?;
            if let Some(run) = piece.runs.pop() {
                let (Place::Line(line) | Place::Row(line)) = run.place;
                let id = if self.plan.id.is_empty() { "0".into() } else { run.id.into() };
                return Ok(Some(Row { line, id, stamp: piece.stamps[0], values: piece.values }));
            }
        }
    }
}
