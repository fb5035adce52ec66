//! Long CSV a row at a time.

use std::collections::{HashMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use paths::Value;

use super::delimited::TextRows;
use super::names::{self, Role};
use super::{Cell, Header, Plan, Rows, Table, find_header, is_mostly_numbers, split};
use crate::error::{Place, list, quote};
use crate::text::{Batch, Evidence, Input, Lines};
use crate::{Error, Layout, ReadOptions, Stamp};

/// How many lines are searched for the header, and then for a row that shows what the columns hold.
const SEARCHED_LINES: usize = 20;
/// A table without times that has this many numbered columns is a wide one.
const WIDE_POINTS: usize = 8;

/// One row of a long table.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// Its line in the file, from 1.
    pub line: u64,
    /// Its case, which is "0" where there are no ids.
    pub id: String,
    /// Its time. Without a column of times, it is the row's number within its case from 0, over any `rate`.
    pub stamp: Stamp,
    /// A value for each channel. NaN is a gap.
    pub values: Vec<f64>,
    /// A value for each of [`RowReader::covariates`].
    pub covariates: Vec<Value>,
}

/// Reads long CSV without waiting for more than the row that it returns. Labels are passed over.
///
/// A row is one line. One that is cut or garbled is an error for that row alone, after which reading goes on.
pub struct RowReader {
    path: PathBuf,
    lines: Lines,
    header: Arc<Header>,
    plan: Plan,
    channels: Vec<String>,
    /// The lines that had to be read to make the plan.
    ahead: VecDeque<Result<Batch, Error>>,
    /// The rows of each case so far, if there is no column of times.
    counts: HashMap<String, u64>,
    rate: Option<f64>,
}

impl RowReader {
    /// Opens a file or standard input (`-`), and waits for the header and one sound row.
    ///
    /// It waits for a second if the first has text in a column that could be a channel.
    pub fn open(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self, Error> {
        options.check()?;
        options.refuse("rows that are read one at a time", &["name", "transpose"])?;
        Self::start(path.as_ref(), options).map_err(|error| error.in_file(path.as_ref()))
    }

    fn start(path: &Path, options: &ReadOptions) -> Result<Self, Error> {
        let mut lines = Lines::new(Input::open(path)?.bytes, options)?;
        let (header, mut ahead) = read_header(&mut lines, options)?;
        let (header, mut sample, mut plan) = (Arc::new(header), Batch::default(), None);
        for index in 0..SEARCHED_LINES {
            if index == ahead.len() {
                let Some(line) = lines.next_row().transpose() else { break };
                ahead.push_back(line);
            }
            let Ok(line) = &ahead[index] else { continue };
            let rows = TextRows { batch: line.clone(), header: header.clone() };
            let mut cells = Vec::new();
            if !matches!(rows.row(0, &mut cells), Ok(Some(_))) {
                continue;
            }
            let mut longer = sample.clone();
            longer.extend(line);
            let Ok(made) = plan.insert(make_plan(longer.clone(), &header, options)) else { continue };
            if made.parse(&rows, 0..1).is_ok() {
                if sample.len() > 0 || !could_hide_channel(made, &cells) {
                    break;
                }
                sample = longer;
            }
        }
        // With no sound row, planning from the last line gives its error, or says that there are no rows.
        let plan = plan.unwrap_or_else(|| make_plan(ahead.pop_back().unwrap_or(Ok(sample))?, &header, options))?;
        let channels = plan.values.iter().map(|&column| plan.names[column].clone()).collect();
        Ok(Self { path: path.into(), lines, header, plan, channels, ahead, counts: HashMap::new(), rate: options.rate })
    }

    /// The names of the channels.
    pub fn channels(&self) -> &[String] {
        &self.channels
    }

    /// The names of the covariates that the rows have.
    pub fn covariates(&self) -> impl Iterator<Item = &String> {
        self.plan.covariates.present().map(|(_, name)| name)
    }

    /// Whether the stamps are times, from a column or a `rate`, and not the numbers of rows.
    pub fn has_times(&self) -> bool {
        !self.plan.time.is_empty() || self.rate.is_some()
    }

    /// The seconds in one unit of the stamps, where the file says so.
    pub fn time_unit(&self) -> Option<f64> {
        self.rate.map(|_| 1.0).or(self.plan.time_unit)
    }

    /// What each column was taken for, in one line.
    pub fn layout(&self) -> String {
        self.plan.describe("CSV")
    }

    /// Frees what is held for a case. If it comes again without times, its rows count from 0.
    pub fn forget(&mut self, id: &str) {
        self.counts.remove(id);
    }

    /// The next row, or `None` at the end of the input.
    ///
    /// After an error it may be called again, for the row after the bad one, unless [`Self::has_failed`].
    pub fn next_row(&mut self) -> Result<Option<Row>, Error> {
        self.read_row().map_err(|error| error.in_file(&self.path))
    }

    /// Whether the latest error was of the input itself, so that no more rows can come.
    pub fn has_failed(&self) -> bool {
        self.lines.has_failed() && self.ahead.is_empty()
    }

    fn read_row(&mut self) -> Result<Option<Row>, Error> {
        while let Some(batch) = self.ahead.pop_front().or_else(|| self.lines.next_row().transpose()) {
            let rows = TextRows { batch: batch?, header: self.header.clone() };
            let mut piece = self.plan.parse(&rows, 0..1)?;
            let Some(run) = piece.runs.pop() else { continue };
            let (Place::Line(line) | Place::Row(line)) = run.place;
            let id: String = if self.plan.id.is_empty() { "0".into() } else { run.id.into() };
            let stamp = piece.stamps.pop().unwrap_or_else(|| {
                let count = self.counts.entry(id.clone()).or_default();
                let row = std::mem::replace(count, *count + 1);
                Stamp::from_float(row as f64 / self.rate.unwrap_or(1.0))
            });
            let covariates = self.plan.covariates.present().map(|(at, _)| piece.covariates(0)[at].clone()).collect();
            return Ok(Some(Row { line, id, stamp, values: piece.values, covariates }));
        }
        Ok(None)
    }
}

/// The header, and the lines after it that were read to find it.
fn read_header(lines: &mut Lines, options: &ReadOptions) -> Result<(Header, VecDeque<Result<Batch, Error>>), Error> {
    let (mut head, mut read) = (Batch::default(), VecDeque::new());
    for _ in 0..SEARCHED_LINES {
        let line = match lines.next_row() {
            Ok(Some(line)) => line,
            Ok(None) => break,
            Err(error) if lines.has_failed() => return Err(error),
            Err(_) => continue,
        };
        head.extend(&line);
        let text = String::from_utf8_lossy(line.get(0).1).into_owned();
        read.push_back(Ok(line));
        let Ok(mut header) = find_header(&head, options) else { continue };
        let mut cells = Vec::new();
        split(&text, header.delimiter, &mut cells)?;
        // A line without a usual name could be a title, so it counts only once numbers follow it.
        let is_data = is_mostly_numbers(&cells) || cells.iter().all(Cell::resembles_number);
        if header.roles > 0 && header.names.len() > 1 || is_data && options.is_recording() {
            if is_data && header.roles == 0 && header.index + 1 == head.len() {
                header.number_columns();
            }
            read.drain(..header.first_row);
            return Ok((header, read));
        }
    }
    let header = find_header(&head, options)?;
    let problem = format!("no header names an id or a time column; the best is {}", list(&header.names));
    Err(Error::new(problem, "name them with `id` and `time`, or pass `one_case`").at(header.place))
}

fn make_plan(batch: Batch, header: &Arc<Header>, options: &ReadOptions) -> Result<Plan, Error> {
    let (names, rest) = (header.names.clone(), Box::new(std::iter::empty()));
    let first = Box::new(TextRows { batch, header: header.clone() });
    let table = Table {
        format: "CSV",
        names,
        header: Some(header.place),
        delimiter: Some(header.delimiter),
        heading: header.heading.clone(),
        rate: None,
        is_recording: false,
        first,
        rest,
    };
    let options = ReadOptions { no_labels: true, ..options.clone() };
    let mut plan = Plan::new(&table, &options)?;
    let numbered = plan.points.columns.iter().filter(|&&at| names::point(&plan.names[at]).is_some()).count();
    // One row cannot show that ids repeat, which is what tells a long table without times from a wide one.
    if plan.layout == Layout::Wide && options.layout.is_none() && numbered < WIDE_POINTS {
        plan = Plan::new(&table, &ReadOptions { layout: Some(Layout::Long), ..options.clone() })?;
    }
    if plan.layout != Layout::Long {
        let problem = format!("rows are read one at a time from long CSV, and this is {}", plan.describe("CSV"));
        return Err(
            Error::new(problem, "give a column a channel, or pass `layout=long` if they are so").at(header.place)
        );
    }
    if plan.notation.evidence != Evidence::Enough {
        // Rows that have been handed over cannot be read again, so each cell has to show its own mark.
        (plan.notation.decimal, plan.notation.evidence) = (None, Evidence::Enough);
    }
    if let Some(&column) = plan.time.first().filter(|_| options.rate.is_some()) {
        let problem = format!("`rate` does not apply to rows that have the times {}", quote(&plan.names[column]));
        return Err(Error::new(problem, "leave it out").at(header.place));
    }
    Ok(plan)
}

/// Whether a column was left out for its text, which could be a number that was garbled.
fn could_hide_channel(plan: &Plan, cells: &[Cell<'_>]) -> bool {
    let is_used = |at: &usize| {
        [&plan.id[..], &plan.time, &plan.values, plan.group.as_slice()].iter().any(|used| used.contains(at))
            || plan.covariates.columns().any(|column| column == *at)
    };
    let is_label =
        |name: &str| [0, 1].iter().any(|&tier| Role::Label.rank(name, tier).is_some()) || names::is(Role::Target, name);
    (0..cells.len())
        .any(|at| !is_used(&at) && !is_label(&plan.names[at]) && !cells[at].resembles_number() && !cells[at].is_gap())
}
