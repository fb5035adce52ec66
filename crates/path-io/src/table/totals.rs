//! Refuses a spreadsheet's row of totals, which would otherwise be one more case.

use crate::Error;
use crate::error::{Place, quote};

/// Follows the rows of a table that has a row a case.
#[derive(Default)]
pub(crate) struct Totals {
    /// The sum of each of the first columns.
    sums: [f64; Self::COLUMNS],
    rows: usize,
    /// The latest row, if it equals the sum of those above it.
    latest_sum: Option<Place>,
}

impl Totals {
    const COLUMNS: usize = 8;

    /// Refuses a row whose `id` is a word such as "Total".
    pub fn check_name(id: &str, place: Place) -> Result<(), Error> {
        const WORDS: [&str; 13] = [
            "total",
            "totals",
            "grand total",
            "subtotal",
            "sum",
            "mean",
            "average",
            "avg",
            "median",
            "stdev",
            "summe",
            "gesamt",
            "mittelwert",
        ];
        if WORDS.iter().any(|word| word.eq_ignore_ascii_case(id.trim_end_matches(':'))) {
            let problem = format!("the row {} sums up other rows, and is no case", quote(id));
            return Err(Error::new(problem, format!("{}, or rename it", place.leave_out(place))).at(place));
        }
        Ok(())
    }

    /// Takes the next row.
    pub fn add(&mut self, values: &[f64], place: Place) {
        let (mut matches, mut differs) = (0, false);
        for (sum, &value) in self.sums.iter_mut().zip(values).filter(|(_, value)| !value.is_nan()) {
            // The cells above may have been rounded after they were added up.
            let is_equal = (value - *sum).abs() <= 1e-3 * sum.abs();
            matches += usize::from(is_equal && value != 0.0);
            differs |= !is_equal;
            *sum += value;
        }
        self.latest_sum = (self.rows >= 3 && matches >= 3 && !differs).then_some(place);
        self.rows += 1;
    }

    /// Refuses a last row that holds the sums of the others, whatever it is called.
    pub fn finish(self) -> Result<(), Error> {
        let Some(place) = self.latest_sum else { return Ok(()) };
        Err(Error::new("the last row is the total of the others, and no case", place.leave_out(place)).at(place))
    }
}
