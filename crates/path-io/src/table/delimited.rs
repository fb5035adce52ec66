//! Lines of text as rows of cells.

use std::sync::Arc;

use super::{Cell, Header, Rows, Table};
use crate::error::{Place, quote};
use crate::text::{Batch, Lines, closing_quote, utf8};
use crate::{Error, limits};

/// Appends the trimmed cells of a line. A space as the delimiter stands for any run of blanks.
pub(crate) fn split<'a>(line: &'a str, delimiter: u8, cells: &mut Vec<Cell<'a>>) -> Result<(), Error> {
    let blanks = delimiter == b' ';
    let mut rest = if blanks { line.trim() } else { line };
    while cells.len() < limits::COLUMNS {
        rest = &rest[rest.bytes().take_while(|&byte| byte == b' ' || blanks && byte == b'\t').count()..];
        let cell_end = |text: &str| text.bytes().position(|byte| byte == delimiter || blanks && byte == b'\t');
        let quoted = rest.strip_prefix('"').and_then(|inside| {
            let (text, after) = inside.split_at(closing_quote(inside.as_bytes())?);
            let end = cell_end(after);
            let cell = if text.contains('"') { Cell::Doubled(trim(text)) } else { Cell::Text(trim(text)) };
            after[1..end.unwrap_or(after.len())].trim().is_empty().then(|| (cell, end.map(|end| 1 + text.len() + end)))
        });
        let (cell, end) = quoted.unwrap_or_else(|| {
            let end = cell_end(rest);
            (Cell::Text(trim(&rest[..end.unwrap_or(rest.len())])), end)
        });
        cells.push(cell);
        let Some(end) = end else { return Ok(()) };
        rest = &rest[end + 1..];
    }
    let problem = format!("the row has more cells than the limit of {}", limits::COLUMNS);
    Err(Error::new(problem, "store so long a case as a long table"))
}

/// Also removes the padding of fixed-width exports, and the byte-order marks of files that were joined.
#[inline]
fn trim(text: &str) -> &str {
    match text.as_bytes() {
        [] | [b'!'..=b'~'] | [b'!'..=b'~', .., b'!'..=b'~'] => text,
        _ => text.trim_matches(|blank: char| blank.is_whitespace() || matches!(blank, '\0' | '\u{feff}' | '\u{200b}')),
    }
}

pub(super) struct TextRows {
    pub batch: Batch,
    pub header: Arc<Header>,
}

impl Rows for TextRows {
    fn len(&self) -> usize {
        self.batch.len()
    }

    fn row<'a>(&'a self, index: usize, cells: &mut Vec<Cell<'a>>) -> Result<Option<Place>, Error> {
        let ((place, line), width) = (self.batch.get(index), self.header.names.len());
        let text = utf8(line).map_err(|error| error.at(place))?;
        split(text, self.header.delimiter, cells).map_err(|error| error.at(place))?;
        if cells.iter().all(Cell::is_empty) || text.trim_start_matches('\u{feff}') == self.header.text {
            return Ok(None);
        }
        while cells.len() > width && cells.last().is_some_and(Cell::is_empty) {
            cells.pop();
        }
        if cells.len() != width && (text.starts_with('#') || text.starts_with("```")) {
            return Ok(None);
        }
        if (self.header.least..width).contains(&cells.len()) {
            cells.resize(width, Cell::EMPTY);
        }
        if cells.len() != width {
            let problem = format!("the row {} has {} cells, and the header has {width}", quote(text), cells.len());
            let remedy = "give it a cell for each column, with quotes round any that holds the delimiter";
            return Err(Error::new(problem, remedy).at(place));
        }
        Ok(Some(place))
    }
}

impl Table<'static> {
    /// The table under a header that was found in `first`.
    pub(crate) fn of_text(header: Header, mut first: Batch, lines: Lines) -> Self {
        first.skip(header.index + usize::from(!header.text.is_empty()));
        let (names, place, delimiter) = (header.names.clone(), header.place, header.delimiter);
        let header = Arc::new(header);
        let rows = move |batch| Box::new(TextRows { batch, header: header.clone() }) as Box<dyn Rows>;
        let first = rows(first);
        let rest = Box::new(lines.batches().map(move |batch| batch.map(&rows)));
        Self {
            format: "CSV",
            names,
            header: Some(place),
            delimiter: Some(delimiter),
            rate: None,
            is_recording: false,
            first,
            rest,
        }
    }
}
