//! Tells from a table's first rows how it writes its numbers and dates.

use jiff::civil::Time;

use super::roles::Columns;
use super::{Cell, Table};
use crate::text::{Evidence, Notation, unit_in_name};
use crate::{Error, ReadOptions};

impl Columns<'_> {
    /// Numbers in the header have the decimal mark that they and the first rows show together.
    pub fn learn_name_notation(&mut self, options: &ReadOptions) {
        let names = self.names.iter().map(String::as_str).filter(|name| name.starts_with(char::is_numeric));
        let mut shown = Notation::default();
        if names.clone().any(|name| name.contains([',', '.'])) {
            let cells = (0..self.rows().min(8)).flat_map(|row| self.row(row).iter().filter_map(Cell::as_text));
            shown.learn_decimal(names.chain(cells));
        }
        self.name_notation.decimal = if shown.evidence == Evidence::Enough { shown.decimal } else { options.decimal };
        self.name_notation.date_order = options.date_order;
    }

    /// Whether the column holds dates in digits alone, such as 20240131.
    pub fn has_compact_dates(&self, column: usize) -> bool {
        let name = self.names[column].to_lowercase();
        // Six digits could too easily be a count.
        let least = if ["dat", "month", "period"].iter().any(|word| name.contains(word)) { 6 } else { 8 };
        let is_compact =
            |cell: Cell<'_>| cell.name().len() >= least && Notation::is_date(&cell.name(), true) && !cell.is_date();
        unit_in_name(&name).is_none_or(|seconds| seconds >= 3600.0) && self.cells(column).all(is_compact)
    }

    /// Whether every cell of the column could be a time of day such as 085959.
    pub fn has_clock_in_digits(&self, column: usize) -> bool {
        let is_clock =
            |text: &str| matches!(text.len(), 5 | 6) && Time::strptime("%H%M%S", format!("{text:0>6}")).is_ok();
        self.cells(column).all(|cell| is_clock(&cell.name()))
    }

    /// Whether the column is called a date, and holds a spreadsheet's count of days from 1955 to 2119.
    fn has_serial_days(&self, column: usize) -> bool {
        let is_called_date =
            ["date", "datum", "fecha"].iter().any(|word| self.names[column].to_lowercase().contains(word));
        let is_in_range = |cell: Cell<'_>| cell.number().is_some_and(|days| (20_000.0..80_000.0).contains(&days));
        is_called_date && self.cells(column).all(|cell| is_in_range(cell) && !cell.is_date())
    }

    /// How the given columns write their numbers and dates.
    pub fn notation(
        &self,
        time: &[usize],
        numbers: &[usize],
        table: &Table<'_>,
        options: &ReadOptions,
    ) -> Result<Notation, Error> {
        let texts = |columns: &[usize]| -> Vec<&str> {
            columns.iter().flat_map(|&column| self.cells(column)).filter_map(|cell| cell.as_text()).collect()
        };
        let mut notation = Notation::new(options, table.delimiter);
        notation.learn_decimal(texts(&[time, numbers].concat()).into_iter());
        notation.learn_dates(texts(time).into_iter())?;
        notation.compact_dates = time.iter().any(|&column| self.has_compact_dates(column));
        if let [column] = *time {
            notation.only_dates = self.cells(column).take(100).any(|cell| cell.is_date());
            notation.serial_days = self.has_serial_days(column);
        }
        Ok(notation)
    }

    /// Whether the column's stamps are dates or times of day, however they are written.
    pub fn has_dates(&self, column: usize) -> bool {
        self.filled(column).take(100).any(|cell| cell.is_date())
            || self.has_compact_dates(column)
            || self.has_serial_days(column)
    }
}
