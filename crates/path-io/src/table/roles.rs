//! Gives columns their roles, from the caller's options, the usual names and the first rows.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use super::names::{self, Role};
use super::{Cell, Table};
use crate::Error;
use crate::error::{Place, list, quote, setting};
use crate::targets::Kind;
use crate::text::Notation;

/// The columns of a table, with its first rows and which columns have no role yet.
pub(super) struct Columns<'a> {
    pub names: &'a [String],
    cells: Vec<Cell<'a>>,
    /// Where each of the rows is.
    pub places: Vec<Place>,
    pub free: Vec<bool>,
    /// How names such as "1,800" and "01/02/2024" are read.
    pub name_notation: Notation,
    /// The file has no header, so the names are "dim_0", "dim_1", …
    are_numbered: bool,
    /// How many columns the file itself has.
    own: usize,
}

impl<'a> Columns<'a> {
    pub fn new(table: &'a Table<'_>) -> Result<Self, Error> {
        let (mut cells, mut places, mut row) = (Vec::new(), Vec::new(), Vec::new());
        for index in 0..table.first.len() {
            row.clear();
            if let Some(place) = table.first.row(index, &mut row)? {
                places.push(place);
                cells.extend_from_slice(&row);
            }
        }
        if cells.is_empty() {
            let problem = format!("there are no rows under the header {}", list(&table.names));
            return Err(Error::new(problem, "check that the data were saved whole"));
        }
        Ok(Self {
            names: &table.names,
            cells,
            places,
            free: vec![true; table.names.len()],
            name_notation: Notation::lenient(),
            are_numbered: table.heading.is_numbered,
            own: table.names.len() - table.heading.name_parts,
        })
    }

    pub fn rows(&self) -> usize {
        self.cells.len() / self.names.len()
    }

    pub fn row(&self, row: usize) -> &[Cell<'a>] {
        &self.cells[row * self.names.len()..][..self.names.len()]
    }

    pub fn cells(&self, column: usize) -> impl Iterator<Item = Cell<'a>> + Clone + use<'_, 'a> {
        self.cells[column..].iter().step_by(self.names.len()).copied()
    }

    /// The cells that are not gaps.
    pub fn filled(&self, column: usize) -> impl Iterator<Item = Cell<'a>> + Clone + use<'_, 'a> {
        self.cells(column).filter(|cell| !cell.is_gap())
    }

    pub fn unused(&self) -> impl Iterator<Item = usize> + Clone + use<'_, 'a> {
        (0..self.names.len()).filter(|&column| self.free[column])
    }

    pub fn list(&self, columns: impl IntoIterator<Item = usize>) -> String {
        list(columns.into_iter().map(|column| &self.names[column]))
    }

    pub fn take(&mut self, column: usize) -> usize {
        self.free[column] = false;
        column
    }

    /// The column that the caller means by a name. An exact match comes before one in another letter case.
    pub fn position(&self, wanted: &str) -> Option<usize> {
        match wanted {
            "first" if self.are_numbered => Some(0),
            "last" if self.are_numbered => Some(self.own - 1),
            _ => (self.names.iter().position(|name| name == wanted))
                .or_else(|| self.names.iter().position(|name| names::same(wanted, name))),
        }
    }

    /// Takes the columns that an option names.
    pub fn named<'n>(
        &mut self,
        option: &str,
        wanted: impl IntoIterator<Item = &'n String>,
    ) -> Result<Vec<usize>, Error> {
        let find = |wanted: &String| {
            self.position(wanted).ok_or_else(|| {
                let problem = format!("there is no column {} for `{option}`", quote(wanted));
                let first = if self.are_numbered { "there is no header, so give one with `columns`, or " } else { "" };
                Error::new(problem, format!("{first}name one of {}", list(self.names)))
            })
        };
        let found: Vec<usize> = wanted.into_iter().map(find).collect::<Result<_, _>>()?;
        Ok(found.into_iter().map(|column| self.take(column)).collect())
    }

    /// The free columns with a sure name (`tier` 0) or a possible name (1) for the role, best first.
    pub fn usual(&self, role: Role, tier: usize) -> Vec<usize> {
        let worded = self.unused().filter(|&column| !self.names[column].starts_with(|c: char| c.is_ascii_digit()));
        let mut ranked: Vec<_> = worded.filter_map(|at| Some((role.rank(&self.names[at], tier)?, at))).collect();
        ranked.sort_unstable();
        ranked.into_iter().map(|(_, column)| column).collect()
    }

    /// Takes the best column for the role that passes the test.
    pub fn take_usual(&mut self, role: Role, tier: usize, test: impl Fn(&Self, usize) -> bool) -> Option<usize> {
        self.usual(role, tier).into_iter().find(|&column| test(self, column)).map(|column| self.take(column))
    }

    /// Takes the column of labels or targets that has a sure name.
    pub fn take_label(&mut self) -> Result<Option<(usize, Kind)>, Error> {
        let (labels, targets) = (self.usual(Role::Label, 0), self.usual(Role::Target, 0));
        if let (Some(&label), Some(&target)) = (labels.first(), targets.first()) {
            let problem = format!("both {} could be what is to be learnt", self.list([label, target]));
            return Err(Error::new(problem, "choose one with `label` or `target`"));
        }
        let found = labels.first().map(|&at| (at, Kind::Labels)).or(targets.first().map(|&at| (at, Kind::Unknown)));
        Ok(found.map(|(column, kind)| (self.take(column), kind)))
    }

    /// Takes the column of ids. Several that could each be it are refused: the wrong one would merge cases.
    pub fn take_id(&mut self) -> Result<Option<usize>, Error> {
        if let Some(column) = self.take_usual(Role::Id, 0, |_, _| true) {
            return Ok(Some(column));
        }
        let mut possible = self.usual(Role::Id, 1);
        possible.retain(|&column| self.usual(Role::Index, 0).iter().all(|&index| index != column));
        possible.sort_unstable();
        if let [only] = possible[..] {
            return Ok(Some(self.take(only)));
        }
        if possible.is_empty() {
            return Ok(None);
        }
        let together: Vec<&str> = possible.iter().map(|&column| self.names[column].as_str()).collect();
        let remedy = format!("name one with `id`, or all that it takes, as in {}", setting("id", together));
        Err(Error::new(format!("any of {} could name the cases", self.list(possible)), remedy))
    }

    /// Takes the stamps: a column with a sure name, or a column of dates with one of times of day.
    pub fn take_time(&mut self) -> Vec<usize> {
        let sure = self.usual(Role::Time, 0);
        let first = |column: usize| self.filled(column).next().filter(Cell::is_date).map(|cell| (cell, cell.name()));
        let is_clock = |column: &&usize| self.is_clock(**column);
        let is_day = |column: &&usize| {
            !is_clock(column) && first(**column).is_some_and(|(_, text)| !text.contains(':'))
                || self.has_compact_dates(**column)
        };
        let time = match (sure.iter().find(is_day), sure.iter().find(is_clock)) {
            (Some(&day), Some(&clock)) => vec![day, clock],
            _ => sure.into_iter().take(1).collect(),
        };
        time.into_iter().map(|column| self.take(column)).collect()
    }

    /// Whether the column holds times of day.
    pub fn is_clock(&self, column: usize) -> bool {
        let within_a_day =
            |cell: Cell<'_>| cell.stamp(&Notation::default()).is_ok_and(|at| at.value().abs() < 86_400.0);
        self.filled(column).next().is_some_and(|cell| cell.is_date()) && self.filled(column).all(within_a_day)
    }

    pub fn has_fractions(&self, column: usize) -> bool {
        let notation = Notation::lenient();
        self.filled(column).any(|cell| cell.value(&notation).is_ok_and(|number| number.fract() != 0.0))
    }

    /// Whether the column is a row index that was saved with the data, by its name and its cells.
    pub fn is_index(&self, column: usize, id: &[usize]) -> bool {
        let name = &self.names[column];
        if names::is(Role::Index, name) {
            return !self.has_fractions(column) || self.rises(column, id);
        }
        let is_ahead_of_id = id.first().is_some_and(|&id| column < id);
        let could_count = || !self.has_fractions(column) && self.rises(column, &[]);
        name.is_empty()
            || name.starts_with("Unnamed: 0.")
            || names::is_row_names(name)
                && (is_ahead_of_id && could_count() || column == 0 && self.rows() > 3 && self.counts_rows(column))
    }

    /// The two unnamed levels of a pandas MultiIndex, where no other column is surely the id or the time.
    pub fn levels(&self) -> Option<[usize; 2]> {
        let level = |names: [&str; 2]| self.names.iter().position(|name| names.contains(&name.as_str()));
        let levels = [level(["level_0", "__index_level_0__"])?, level(["level_1", "__index_level_1__"])?];
        let is_keyed = [Role::Id, Role::Time].into_iter().any(|role| !self.usual(role, 0).is_empty());
        let is_series = level(["level_2"; 2]).is_some() || self.has_fractions(levels[0]);
        (!is_keyed && !is_series && level(["__index_level_2__"; 2]).is_none()).then_some(levels)
    }

    /// Whether the column holds words or dates, and nothing that was meant as a number.
    pub fn is_text(&self, column: usize) -> bool {
        self.filled(column).next().is_some() && !self.filled(column).any(|cell| cell.resembles_number())
    }

    /// Whether the column numbers the rows from 0 or 1.
    pub fn counts_rows(&self, column: usize) -> bool {
        let counts_from =
            |start| self.cells(column).zip(start..).all(|(cell, row): (_, u32)| cell.number() == Some(row.into()));
        // Ids such as "01" are names.
        (counts_from(0) || counts_from(1))
            && !self.cells(column).any(|cell| cell.name().starts_with('0') && cell.number() != Some(0.0))
    }

    /// Whether two rows agree in all these columns.
    pub fn repeats(&self, columns: &[usize]) -> bool {
        let mut seen = HashSet::new();
        !columns.is_empty() && self.keys(columns).any(|key| !seen.insert(key))
    }

    /// How many different rows these columns have.
    pub fn distinct(&self, columns: &[usize]) -> usize {
        self.keys(columns).collect::<HashSet<_>>().len()
    }

    pub fn keys(&self, columns: &[usize]) -> impl Iterator<Item = Vec<Cow<'a, str>>> {
        self.cells.chunks(self.names.len()).map(move |row| columns.iter().map(|&column| row[column].name()).collect())
    }

    /// Whether the column's numbers ever go down within a case.
    pub fn falls(&self, column: usize, id: &[usize]) -> bool {
        let (mut latest, notation) = (HashMap::new(), Notation::lenient());
        let values = self.cells(column).map(|cell| cell.value(&notation).unwrap_or(f64::NAN));
        self.keys(id).zip(values).any(|(key, value)| latest.insert(key, value).is_some_and(|before| value < before))
    }

    /// Whether the column goes up from each row to the next of the same case, as stamps do.
    pub fn rises(&self, column: usize, id: &[usize]) -> bool {
        let rows = || self.cells.chunks(self.names.len());
        let value = |row: &[Cell<'_>]| row[column].value(&Notation::default()).unwrap_or(f64::NAN);
        let mut pairs = rows().zip(rows().skip(1)).filter(|(a, b)| id.iter().all(|&at| a[at] == b[at])).peekable();
        pairs.peek().is_some() && pairs.all(|(before, after)| value(before) < value(after))
    }
}
