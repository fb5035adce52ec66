//! Tells from a table's first rows how it writes its numbers and dates.

use jiff::civil::Time;

use super::roles::Columns;
use super::{Cell, Plan, Table};
use crate::text::{Evidence, Notation, Spelling, unit_in_name};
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
        let is_date = |text: &str| text.len() >= least && Notation::is_date(text, true);
        // A spreadsheet may have formatted the digits as a number, as in 20,240,131.
        let is_compact = |cell: Cell<'_>| {
            !cell.is_date()
                && (is_date(&cell.name()) || cell.number().is_some_and(|number| is_date(&number.to_string())))
        };
        unit_in_name(&name).is_none_or(|seconds| seconds >= 3600.0) && self.cells(column).all(is_compact)
    }

    /// Whether every cell of the column could be a time of day such as 085959.
    pub fn has_clock_in_digits(&self, column: usize) -> bool {
        let is_clock =
            |text: &str| matches!(text.len(), 5 | 6) && Time::strptime("%H%M%S", format!("{text:0>6}")).is_ok();
        self.cells(column).all(|cell| is_clock(&cell.name()))
    }

    /// Whether the column holds a spreadsheet's count of days.
    fn has_serial_days(&self, column: usize) -> bool {
        let name = self.names[column].to_lowercase();
        let days = || self.cells(column).map(|cell| cell.number().filter(|_| !cell.is_date()).unwrap_or(f64::NAN));
        if ["date", "datum", "fecha"].iter().any(|word| name.contains(word)) {
            return days().all(|days| (20_000.0..80_000.0).contains(&days));
        }
        // Under any other name it takes recent days with long fractions that come to whole seconds, as 45352.3333333333.
        let is_whole = |number: f64| (number - number.round()).abs() < 0.005;
        days().all(|days| (40_000.0..51_000.0).contains(&days) && is_whole(days * 86_400.0))
            && days().any(|days| !is_whole(days * 1e4))
            && unit_in_name(&name).is_none()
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

/// How the table's first row writes its stamp.
pub(super) fn spelling_of(table: &Table<'_>, plan: &Plan) -> Spelling {
    let first = (0..table.first.len()).find_map(|index| {
        let mut cells = Vec::new();
        table.first.row(index, &mut cells).ok()??;
        let stamp = *plan.parse(&*table.first, index..index + 1).ok()?.stamps.first()?;
        Some((Vec::from_iter(plan.time.iter().map(|&column| cells[column])), stamp))
    });
    match first {
        Some((cells, stamp))
            if cells.iter().any(Cell::is_date) || plan.notation.compact_dates || plan.notation.serial_days =>
        {
            Spelling::of_date(&Vec::from_iter(cells.iter().map(Cell::name)).join(" "), stamp, &plan.notation)
        }
        _ => Spelling::Number,
    }
}
