//! Adds columns that hold one text on every row, such as the parts of a file's name.

use std::sync::Arc;

use super::{Cell, Reading, Rows, Scan, Table, names};
use crate::Error;
use crate::error::{Place, quote};

struct WithConstants<'a> {
    rows: Box<dyn Rows + 'a>,
    texts: Arc<[String]>,
}

impl Rows for WithConstants<'_> {
    fn len(&self) -> usize {
        self.rows.len()
    }

    fn row<'a>(&'a self, index: usize, cells: &mut Vec<Cell<'a>>) -> Result<Option<Place>, Error> {
        let place = self.rows.row(index, cells)?;
        cells.extend(self.texts.iter().map(|text| Cell::Text(text)));
        Ok(place)
    }

    fn scan<'a>(&'a self, index: usize, scan: Scan<'_, 'a>) -> Option<Place> {
        let own = scan.readings.len() - self.texts.len();
        let ((readings, of_constants), (cells, constants)) =
            (scan.readings.split_at(own), scan.cells.split_at_mut(own));
        if of_constants.iter().any(|reading| matches!(reading, Reading::Value(_))) {
            return None;
        }
        constants.iter_mut().zip(&*self.texts).for_each(|(cell, text)| *cell = Cell::Text(text));
        self.rows.scan(index, Scan { readings, cells, ..scan })
    }
}

impl<'a> Table<'a> {
    /// The table with a further column for each name and text.
    pub(crate) fn with_name_parts(mut self, parts: &[(String, String)]) -> Result<Self, Error> {
        if parts.is_empty() {
            return Ok(self);
        }
        if let Some((name, _)) = parts.iter().find(|(part, _)| self.names.iter().any(|name| names::same(name, part))) {
            let problem = format!("{} is both a column and a part of the file's name", quote(name));
            return Err(Error::new(problem, "call the part something else in `name`"));
        }
        self.names.extend(parts.iter().map(|(name, _)| name.clone()));
        self.heading.name_parts = parts.len();
        let texts: Arc<[String]> = parts.iter().map(|(_, text)| text.clone()).collect();
        self.first = extend(self.first, &texts);
        self.rest = Box::new(self.rest.map(move |rows| Ok(extend(rows?, &texts))));
        Ok(self)
    }
}

fn extend<'a>(rows: Box<dyn Rows + 'a>, texts: &Arc<[String]>) -> Box<dyn Rows + 'a> {
    Box::new(WithConstants { rows, texts: texts.clone() })
}
