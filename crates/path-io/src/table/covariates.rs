//! The columns that say something of a case as a whole, such as an age or a site.

use std::collections::HashMap;

use paths::{Covariate, Value};

use super::roles::Columns;
use super::{Cell, Column, names};
use crate::error::quote;
use crate::text::Notation;
use crate::{Error, ReadOptions};

/// Each covariate that the options ask for, in their order, and its column if this table has one.
#[derive(Clone, Default)]
pub(crate) struct CovariateColumns(Vec<(String, Option<usize>)>);

impl CovariateColumns {
    pub(super) fn take(columns: &mut Columns<'_>, options: &ReadOptions) -> Self {
        let take = |name: &String| (name.clone(), columns.position(name).map(|column| columns.take(column)));
        Self(options.covariates().into_iter().map(take).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The columns that are here.
    pub fn columns(&self) -> impl Iterator<Item = usize> + Clone {
        self.0.iter().filter_map(|(_, column)| *column)
    }

    /// The place and the name of each covariate that has one.
    pub fn present(&self) -> impl Iterator<Item = (usize, &String)> {
        self.0.iter().enumerate().filter(|(_, (_, column))| column.is_some()).map(|(at, (name, _))| (at, name))
    }

    /// The names of the others.
    pub fn absent(&self) -> impl Iterator<Item = &String> {
        self.0.iter().filter(|(_, column)| column.is_none()).map(|(name, _)| name)
    }

    /// The place among the covariates of one that has no column, and that a row names as its channel.
    pub fn named_by(&self, channel: Cell<'_>) -> Option<usize> {
        self.0.iter().position(|(name, column)| column.is_none() && names::same(name, &channel.name()))
    }

    /// A value for each covariate, which is a gap where it has no column.
    #[inline]
    pub fn read(&self, cells: &[Cell<'_>], notation: &Notation) -> Result<Vec<Value>, Error> {
        let read = |(name, column): &(String, Option<usize>)| {
            column.map_or(Ok(Value::Gap), |at| cells[at].covariate(notation).map_err(|error| error.in_column(name)))
        };
        self.0.iter().map(read).collect()
    }

    /// Adds what a further row of the case `id` has. It may leave a gap, but never contradict the rows before.
    #[inline]
    pub fn merge(&self, known: &mut Vec<Value>, found: &[Value], id: &str) -> Result<(), Error> {
        known.resize(found.len(), Value::Gap);
        for (((name, _), known), found) in self.0.iter().zip(known).zip(found) {
            if *known == Value::Gap {
                *known = found.clone();
            } else if *found != Value::Gap && !are_same(known, found) {
                let whose = if id.is_empty() { "the recording".into() } else { format!("case {}", quote(id)) };
                let [known, found] = [known, found].map(|value| quote(&value.to_string()));
                return Err(Error::new(
                    format!("{whose} has the {} {known} and also {found}", quote(name)),
                    "a case has one value of a covariate: correct it, check `id`, or leave it out of `static`",
                ));
            }
        }
        Ok(())
    }

    /// Merges each of some `rows` into the first one that has the same id.
    pub fn merge_repeats(&self, rows: &mut [Vec<Value>], ids: &[String]) -> Result<(), Error> {
        let mut firsts = HashMap::new();
        for (row, id) in ids.iter().enumerate().take(rows.len()) {
            let (first, found) = (*firsts.entry(id).or_insert(row), rows[row].clone());
            self.merge(&mut rows[first], &found, id)?;
        }
        Ok(())
    }

    /// Each covariate, with no cases yet.
    pub fn blank(&self) -> Vec<Covariate> {
        self.0.iter().map(|(name, _)| Covariate { name: name.clone(), values: Vec::new() }).collect()
    }

    /// Gives cases these `rows`, in place of what they have of the same names. Covariates without a column are passed over.
    pub fn add_to<'a>(&self, covariates: &mut Vec<Covariate>, rows: impl Iterator<Item = &'a [Value]> + Clone) {
        for (at, name) in self.present() {
            covariates.retain(|covariate| covariate.name != *name);
            covariates.push(Covariate::new(name, rows.clone().map(|row| row.get(at).cloned().unwrap_or(Value::Gap))));
        }
    }
}

fn are_same(one: &Value, other: &Value) -> bool {
    one == other || matches!((one, other), (Value::Text(a), Value::Text(b)) if a.to_lowercase() == b.to_lowercase())
}

impl Cell<'_> {
    /// A gap, a number, a date as its seconds, or else the name of a level.
    pub(super) fn covariate(&self, notation: &Notation) -> Result<Value, Error> {
        // The table's stamps say nothing of how its other numbers are meant.
        let plain = Notation { only_dates: false, compact_dates: false, serial_days: false, ..*notation };
        if self.is_gap() {
            Ok(Value::Gap)
        } else if self.as_text().is_none() || self.number().is_some() {
            self.value(notation).map(Value::from)
        } else if self.is_date() {
            Ok(self.stamp(&plain)?.value().into())
        } else {
            Ok(Value::Text(self.name().into()))
        }
    }
}

impl Column<'_> {
    /// The column as a covariate with a row a case. Its text is read as in a file, so "NA" is a gap and "7" a number.
    pub fn to_covariate(&self, name: &str) -> Result<Covariate, Error> {
        let values = (0..self.len()).map(|row| self.cell(row).covariate(&Notation::default()));
        let values = values.collect::<Result<_, _>>().map_err(|error| error.in_column(name))?;
        Ok(Covariate { name: name.into(), values })
    }
}

impl Columns<'_> {
    /// Whether the column keeps one value in each case, gaps aside, as far as the first rows show.
    pub(super) fn is_constant_within(&self, column: usize, id: &[usize]) -> bool {
        let mut firsts = HashMap::new();
        let mut filled = self.keys(id).zip(self.cells(column)).filter(|(_, cell)| !cell.is_gap());
        filled.all(|(key, cell)| firsts.entry(key).or_insert(cell).name().eq_ignore_ascii_case(&cell.name()))
    }
}
