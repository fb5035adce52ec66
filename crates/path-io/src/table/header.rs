//! Finds the delimiter, and the header among the titles and remarks above it.

use std::cmp::Reverse;

use super::names::{self, Role};
use super::{Cell, Heading, split};
use crate::error::{Place, list, quote};
use crate::text::{Batch, utf8};
use crate::{Error, ReadOptions};

/// The line that starts a table. In a file without column names, it is the first row.
pub(crate) struct Header {
    /// Its position in the batch, and that of the first row of data.
    pub index: usize,
    pub first_row: usize,
    pub place: Place,
    /// Empty if the line is a row of data.
    pub text: String,
    pub delimiter: u8,
    pub names: Vec<String>,
    /// How many roles (id, time, label, …) its names fill.
    pub roles: usize,
    /// The cells that a row needs. It may leave off the last ones where those are unnamed, or are time points.
    pub least: usize,
    pub heading: Heading,
}

/// How far down a header is looked for.
const LINES: usize = 100;

pub(crate) fn find_header(batch: &Batch, options: &ReadOptions) -> Result<Header, Error> {
    let given = options.delimiter.map(|delimiter| match u8::try_from(delimiter) {
        Ok(byte) if byte.is_ascii() && byte != b'"' => Ok(byte),
        _ => Err(Error::new(format!("{delimiter:?} cannot divide cells"), "give an ASCII character to `delimiter`")),
    });
    let given = given.transpose()?;
    if !options.columns.is_empty() {
        return Header::of_columns(batch, given, &options.columns);
    }
    let mut best = best_line(batch, 0, given, options)?;
    if let Some(start) = end_of_settings(batch, best.0, given) {
        best = best_line(batch, start, given, options)?;
    }
    let (index, delimiter, roles) = best;
    let (place, line) = batch.get(index);
    let text = utf8(line).map_err(|error| error.at(place))?;
    let mut names: Vec<String> = cells_of(text, delimiter)?.iter().map(|cell| cell.name().into_owned()).collect();
    if has_row_names(batch, index, delimiter, names.len()) {
        names.insert(0, String::new());
    }
    let (least, first_row, heading) = (least_cells(&names), index + 1, Heading::default());
    Ok(Header { index, first_row, place, text: text.into(), delimiter, names, roles, least, heading })
}

/// The position, delimiter and roles of the line whose names fill the most roles, then the widest, then the first.
fn best_line(
    batch: &Batch,
    start: usize,
    given: Option<u8>,
    options: &ReadOptions,
) -> Result<(usize, u8, usize), Error> {
    let mut best = None;
    for (index, (place, line)) in batch.iter().enumerate().take(LINES).skip(start) {
        let line = String::from_utf8_lossy(line);
        let delimiter = given.unwrap_or_else(|| delimiter_of(&line));
        let cells = cells_of(&line, delimiter).map_err(|error| error.at(place))?;
        let roles = roles_in(&cells, options);
        let is_data = roles == 0 && is_mostly_numbers(&cells);
        let is_remark = roles == 0 && line.starts_with(['#', '%']) || line.starts_with("sep=");
        let is_prose = delimiter == b' ' && !is_data && !fits_next(batch, index, cells.len());
        // In a table that is to be transposed, a later row may start with a name such as "label".
        let rank = (!is_remark, !is_prose, if options.transpose { 0 } else { roles }, width(&cells), Reverse(index));
        if best.as_ref().is_none_or(|(best, _)| rank > *best) {
            best = Some((rank, (index, delimiter, roles)));
        }
        if is_data && !is_remark {
            break;
        }
    }
    best.map(|(_, line)| line).ok_or_else(|| Error::new("the file is empty", "check that it was saved whole"))
}

/// Where the header must be looked for again, if the line that was `found` is one of an instrument's settings.
///
/// That shows as a later line of names over rows of a new kind, with a line too short for the table in between.
fn end_of_settings(batch: &Batch, found: usize, given: Option<u8>) -> Option<usize> {
    let lines: Vec<_> = batch.iter().take(LINES).map(|(_, line)| String::from_utf8_lossy(line)).collect();
    let delimiter = given.unwrap_or_else(|| delimiter_of(&lines[lines.len() - 1]));
    let has_digits = |at: usize| {
        lines[at]
            .split(char::from(delimiter))
            .any(|cell| cell.trim_start_matches([' ', '"', '-', '+', '.']).starts_with(char::is_numeric))
    };
    let names = (found + 1..lines.len() - 1).rfind(|&at| !has_digits(at) && has_digits(at + 1))?;
    let cells = |at: usize| cells_of(&lines[at], delimiter).unwrap_or_default();
    let kinds = |at: usize| Vec::from_iter(cells(at)[..width(&cells(at))].iter().map(Cell::is_word));
    let row = kinds(names + 1);
    let is_new =
        kinds(names).get(..row.len())?.iter().all(|&is_word| is_word) && (found..names).all(|at| kinds(at) != row);
    let is_short = |&at: &usize| kinds(at).len() < row.len() && !lines[at].starts_with('#');
    (found..names).rfind(is_short).filter(|_| is_new && lines[names] != lines[found]).map(|at| at + 1)
}

fn least_cells(names: &[String]) -> usize {
    let optional = names.iter().rev().take_while(|name| name.is_empty() || names::point(name).is_some()).count();
    let least = names.len() - if names.iter().any(|name| names::is(Role::Time, name)) { 0 } else { optional };
    least.min(names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1))
}

/// How many cells there are up to the last that is not empty.
pub(super) fn width(cells: &[Cell<'_>]) -> usize {
    cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
}

/// Whether a row has several numbers, and fewer words.
pub(crate) fn is_mostly_numbers(cells: &[Cell<'_>]) -> bool {
    let numbers = cells.iter().filter(|cell| cell.resembles_number()).count();
    numbers > 1 && numbers > cells.iter().filter(|cell| !cell.resembles_number() && !cell.is_gap()).count()
}

impl Header {
    /// The names that the caller gave, over the first line that has a number in it.
    fn of_columns(batch: &Batch, given: Option<u8>, columns: &[String]) -> Result<Self, Error> {
        let mut heading = Heading::default();
        for (index, (place, line)) in batch.iter().enumerate().take(LINES) {
            let line = String::from_utf8_lossy(line);
            let delimiter = given.unwrap_or_else(|| delimiter_of(&line));
            let cells = cells_of(&line, delimiter).map_err(|error| error.at(place))?;
            if line.starts_with(['#', '%']) || cells[..width(&cells)].iter().all(Cell::is_word) {
                heading.notes = vec![format!("passed over {}, as `columns` gives the names", quote(&line))];
                continue;
            }
            let mut names: Vec<String> = columns.iter().map(|name| Cell::Text(name.trim()).name().into()).collect();
            if names.pop_if(|name| name == "...").is_some() {
                names.extend(numbered(width(&cells).saturating_sub(names.len())));
            }
            if !(width(&cells)..=cells.len()).contains(&names.len()) {
                let problem = format!(
                    "`columns` gives {} names, and the row {} has {} cells",
                    names.len(),
                    quote(&line),
                    width(&cells)
                );
                let remedy = format!("give a name for each column, or if this is no row {}", place.leave_out(place));
                return Err(Error::new(problem, remedy).at(place));
            }
            let (text, least) = (String::new(), least_cells(&names));
            return Ok(Self { index, first_row: index, place, text, delimiter, names, roles: 1, least, heading });
        }
        Err(Error::new(
            format!("there is no row of numbers for the columns {}", list(columns)),
            "check `delimiter` and `skip`",
        ))
    }

    /// Makes the line the first row of a table with the columns "dim_0", "dim_1", …
    pub fn number_columns(&mut self) {
        self.names = numbered(self.names.len()).collect();
        (self.text, self.first_row, self.least) = (String::new(), self.index, self.names.len());
        self.heading = Heading { is_numbered: true, ..Heading::default() };
    }

    /// The cells of the first few lines from `start` on.
    pub(super) fn rows<'a>(&self, batch: &'a Batch, start: usize, count: usize) -> Vec<Vec<Cell<'a>>> {
        let lines = batch.iter().skip(start).take(count);
        lines.map(|(_, line)| utf8(line).and_then(|line| cells_of(line, self.delimiter)).unwrap_or_default()).collect()
    }
}

fn numbered(count: usize) -> impl Iterator<Item = String> {
    (0..count).map(|column| format!("dim_{column}"))
}

/// NumPy starts a header with "# ".
fn cells_of(line: &str, delimiter: u8) -> Result<Vec<Cell<'_>>, Error> {
    let mut cells = Vec::new();
    split(line.strip_prefix("# ").unwrap_or(line), delimiter, &mut cells)?;
    Ok(cells)
}

/// The commonest delimiter outside quotes. Tabs and semicolons count double, as the cells between may hold commas.
fn delimiter_of(line: &str) -> u8 {
    // A semicolon at the end may only close the row, as in "1,2,3;", but not in "1,5;".
    let closed = line.trim_end().trim_end_matches(';');
    let line =
        if closed.contains([',', '\t', '|', ' ']) && Cell::Text(closed).number().is_none() { closed } else { line };
    let count = |delimiter: u8| -> usize {
        line.split('"').step_by(2).map(|text| memchr::memchr_iter(delimiter, text.as_bytes()).count()).sum()
    };
    let votes = [(b',', 1), (b'|', 1), (b';', 2), (b'\t', 2)].map(|(byte, weight)| (weight * count(byte), byte));
    votes.into_iter().filter(|vote| vote.0 > 0).max_by_key(|vote| vote.0).map_or(b' ', |vote| vote.1)
}

fn roles_in(cells: &[Cell<'_>], options: &ReadOptions) -> usize {
    let names: Vec<_> = cells.iter().filter(|cell| !cell.resembles_number()).map(Cell::name).collect();
    let several = options.learnt(|_| false);
    let singles = [&options.channel, &options.value, &options.label, &options.target, &options.group];
    let given = options.id.iter().chain(&options.time).chain(&options.channels).chain(singles.into_iter().flatten());
    let given = given.chain(options.covariates()).chain(several.iter().filter(|_| several.len() > 1));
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
