//! Refuses a spreadsheet's row of totals, which would otherwise be one more case.

use super::{Cell, Rows};
use crate::Error;
use crate::error::{Place, quote};

const WORDS: [&str; 11] =
    ["total", "totals", "grand total", "subtotal", "sum", "mean", "average", "avg", "median", "summe", "gesamt"];

/// Follows the rows of a table that has a row a case.
#[derive(Default)]
pub(crate) struct Totals {
    /// The sum of each of the first columns.
    sums: [f64; Self::COLUMNS],
    rows: usize,
    /// How many labels have been a word such as "Total". More than one make it a class.
    words: usize,
    /// The latest row, if it looks like totals.
    latest: Option<Place>,
}

impl Totals {
    const COLUMNS: usize = 8;

    /// Refuses a row whose `id` is a word such as "Total".
    pub fn check_name(id: &str, place: Place) -> Result<(), Error> {
        if !is_word(id) {
            return Ok(());
        }
        let problem = format!("the row {} sums up other rows, and is no case", quote(id));
        Err(Error::new(problem, format!("{}, or rename it", place.leave_out(place))).at(place))
    }

    /// Refuses one of the last few rows that starts with such a word, unless other rows start with it too.
    pub fn check_end(rows: &dyn Rows) -> Result<(), Error> {
        let start = |index: usize| {
            let mut cells = Vec::new();
            let place = rows.row(index, &mut cells).ok()??;
            Some((cells.iter().find(|cell| !cell.is_empty()).and_then(Cell::as_text)?, place))
        };
        for (word, place) in (rows.len().saturating_sub(3).max(1)..rows.len()).filter_map(start) {
            if is_word(word) && (0..rows.len()).filter_map(start).filter(|(other, _)| *other == word).count() == 1 {
                Self::check_name(word, place)?;
            }
        }
        Ok(())
    }

    /// Takes the next row.
    pub fn add(&mut self, label: &str, values: &[f64], place: Place) {
        let (mut matches, mut differs) = (0, false);
        for (sum, &value) in self.sums.iter_mut().zip(values).filter(|(_, value)| !value.is_nan()) {
            // The cells above may have been rounded after they were added up.
            let is_equal = (value - *sum).abs() <= 1e-3 * sum.abs();
            matches += usize::from(is_equal && value != 0.0);
            differs |= !is_equal;
            *sum += value;
        }
        let is_named = is_word(label);
        self.words += usize::from(is_named);
        let is_sum = self.rows >= 3 && matches >= 3 && !differs;
        self.latest = (is_sum || is_named && self.words == 1 && self.rows > 1).then_some(place);
        self.rows += 1;
    }

    /// Refuses a last row that holds the sums of the others, or is the only one whose label says that it does.
    pub fn finish(self) -> Result<(), Error> {
        let Some(place) = self.latest else { return Ok(()) };
        Err(Error::new("the last row is the total of the others, and no case", place.leave_out(place)).at(place))
    }
}

#[inline]
fn is_word(text: &str) -> bool {
    let text = text.strip_suffix(':').unwrap_or(text);
    let could_be = text.len() > 2 && text.ends_with(|last: char| last.is_ascii_alphabetic());
    could_be && WORDS.iter().any(|word| word.eq_ignore_ascii_case(text))
}
