//! Finds the delimiter, and the header among the titles and remarks above it.

use std::cmp::Reverse;

use super::names::{self, Role};
use super::{Cell, split};
use crate::error::Place;
use crate::text::{Batch, utf8};
use crate::{Error, ReadOptions};

/// The line that starts a table. In a file without column names, it is the first row.
pub(crate) struct Header {
    /// Its position in the batch.
    pub index: usize,
    pub place: Place,
    /// Empty if the line is a row of data.
    pub text: String,
    pub delimiter: u8,
    pub names: Vec<String>,
    /// How many roles (id, time, label, …) its names fill.
    pub roles: usize,
    /// The cells that a row needs. It may leave off the last ones where those are unnamed, or are time points.
    pub least: usize,
}

/// How far down a header is looked for.
const LINES: usize = 100;

/// Takes the line whose names fill the most roles, then the widest, then the first.
pub(crate) fn find_header(batch: &Batch, options: &ReadOptions) -> Result<Header, Error> {
    let given = options.delimiter.map(|delimiter| match u8::try_from(delimiter) {
        Ok(byte) if byte.is_ascii() && byte != b'"' => Ok(byte),
        _ => Err(Error::new(format!("{delimiter:?} cannot divide cells"), "give an ASCII character to `delimiter`")),
    });
    let (given, mut best) = (given.transpose()?, None);
    for (index, (_, line)) in batch.iter().take(LINES).enumerate() {
        let line = String::from_utf8_lossy(line);
        let delimiter = given.unwrap_or_else(|| delimiter_of(&line));
        let cells = cells_of(&line, delimiter).map_err(|error| error.at(batch.get(index).0))?;

        let roles = roles_in(&cells, options);
        let is_data = roles == 0 && is_mostly_numbers(&cells);
        let is_remark = roles == 0 && line.starts_with(['#', '%']) || line.starts_with("sep=");
        let is_prose = delimiter == b' ' && !is_data && !fits_next(batch, index, cells.len());
        let width = cells.iter().rposition(|cell| !cell.is_empty());
        let rank = (!is_remark, !is_prose, roles, width, Reverse(index));
        if best.as_ref().is_none_or(|(best, _)| rank > *best) {
            best = Some((rank, delimiter));
        }
        if is_data && !is_remark {
            break;
        }
    }
    let ((.., roles, _, Reverse(index)), delimiter) =
        best.ok_or_else(|| Error::new("the file is empty", "check that it was saved whole"))?;
    let (place, line) = batch.get(index);
    let text = utf8(line).map_err(|error| error.at(place))?;
    let mut names: Vec<String> = cells_of(text, delimiter)?.iter().map(|cell| cell.name().into_owned()).collect();
    if has_row_names(batch, index, delimiter, names.len()) {
        names.insert(0, String::new());
    }
    let optional = names.iter().rev().take_while(|name| name.is_empty() || names::point(name).is_some()).count();
    let least = names.len() - if names.iter().any(|name| names::is(Role::Time, name)) { 0 } else { optional };
    let least = least.min(names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1));
    Ok(Header { index, place, text: text.into(), delimiter, names, roles, least })
}

/// Whether a row has several numbers, and fewer words.
pub(crate) fn is_mostly_numbers(cells: &[Cell<'_>]) -> bool {
    let numbers = cells.iter().filter(|cell| cell.resembles_number()).count();
    numbers > 1 && numbers > cells.iter().filter(|cell| !cell.resembles_number() && !cell.is_gap()).count()
}

impl Header {
    /// Makes the line the first row of a table with the columns "dim_0", "dim_1", …
    pub fn number_columns(&mut self) {
        self.names = (0..self.names.len()).map(|column| format!("dim_{column}")).collect();
        (self.text, self.least) = (String::new(), self.names.len());
    }
}

/// NumPy starts a header with "# ".
fn cells_of(line: &str, delimiter: u8) -> Result<Vec<Cell<'_>>, Error> {
    let mut cells = Vec::new();
    split(line.strip_prefix("# ").unwrap_or(line), delimiter, &mut cells)?;
    Ok(cells)
}

/// The commonest delimiter outside quotes. Tabs and semicolons count double, as the cells between may hold commas.
fn delimiter_of(line: &str) -> u8 {
    let count = |delimiter: u8| -> usize {
        line.split('"').step_by(2).map(|text| memchr::memchr_iter(delimiter, text.as_bytes()).count()).sum()
    };
    let votes = [(b',', 1), (b'|', 1), (b';', 2), (b'\t', 2)].map(|(byte, weight)| (weight * count(byte), byte));
    votes.into_iter().filter(|vote| vote.0 > 0).max_by_key(|vote| vote.0).map_or(b' ', |vote| vote.1)
}

fn roles_in(cells: &[Cell<'_>], options: &ReadOptions) -> usize {
    let names: Vec<_> = cells.iter().filter(|cell| !cell.resembles_number()).map(Cell::name).collect();
    let singles = [&options.channel, &options.value, &options.label, &options.target, &options.group];
    let given = options.id.iter().chain(&options.time).chain(&options.channels).chain(singles.into_iter().flatten());
    let usual = [Role::Id, Role::Time, Role::Channel, Role::Value, Role::Label, Role::Target];
    given.filter(|given| names.iter().any(|name| name.eq_ignore_ascii_case(given))).count()
        + usual.into_iter().filter(|&role| names.iter().any(|name| names::is(role, name))).count()
}

/// Whether the next line is divided by blanks too, into as many cells or one more. A title's is not.
fn fits_next(batch: &Batch, index: usize, width: usize) -> bool {
    batch.iter().nth(index + 1).is_none_or(|(_, line)| {
        let line = String::from_utf8_lossy(line);
        delimiter_of(&line) == b' ' && cells_of(&line, b' ').is_ok_and(|cells| cells.len().wrapping_sub(width) <= 1)
    })
}

/// R writes a quoted name before each row, and none for that column in the header.
fn has_row_names(batch: &Batch, index: usize, delimiter: u8, width: usize) -> bool {
    let is_named = |line: &[u8]| {
        let longer = |cells: Vec<Cell<'_>>| cells.len() == width + 1 && !cells[width].is_empty();
        line.starts_with(b"\"") && cells_of(&String::from_utf8_lossy(line), delimiter).is_ok_and(longer)
    };
    batch.len() > index + 1 && batch.iter().skip(index + 1).take(LINES).all(|(_, line)| is_named(line))
}
