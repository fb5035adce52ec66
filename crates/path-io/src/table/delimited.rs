//! Lines of text as rows of cells.

use std::sync::Arc;

use super::{Cell, Header, Rows, Scan, Table, split};
use crate::Error;
use crate::error::{Place, quote};
use crate::text::{Batch, Lines, utf8};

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
            let remedy = format!(
                "give it a cell for each column, with quotes round any that holds the delimiter, or {}",
                place.leave_out(place)
            );
            return Err(Error::new(problem, remedy).at(place));
        }
        Ok(Some(place))
    }

    fn scan<'a>(&'a self, index: usize, scan: Scan<'_, 'a>) -> Option<Place> {
        let ((place, line), header) = (self.batch.get(index), &*self.header);
        // It may be a comment, or the header again, with or without a byte-order mark.
        if matches!(line, [b'#' | b'`' | 0xef, ..]) || line == header.text.as_bytes() {
            return None;
        }
        (scan.line(line, header.delimiter)? >= header.least.min(header.names.len())).then_some(place)
    }
}

impl Table<'static> {
    /// The table under a header that was found in `first`.
    pub(crate) fn of_text(header: Header, mut first: Batch, lines: Lines) -> Self {
        first.skip(header.first_row);
        let (names, place, delimiter) = (header.names.clone(), header.place, header.delimiter);
        let heading = header.heading.clone();
        let header = Arc::new(header);
        let rows = move |batch| Box::new(TextRows { batch, header: header.clone() }) as Box<dyn Rows>;
        let first = rows(first);
        let rest = Box::new(lines.batches().map(move |batch| batch.map(&rows)));
        Self {
            format: "CSV",
            names,
            header: Some(place),
            delimiter: Some(delimiter),
            heading,
            rate: None,
            is_recording: false,
            first,
            rest,
        }
    }
}
