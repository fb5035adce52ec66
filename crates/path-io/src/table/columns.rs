//! Tables held as typed columns.

use std::borrow::{Borrow, Cow};
use std::ops::Range;

use super::{Batches, Cell, Rows, Table};
use crate::error::{Place, quote};
use crate::store::Collector;
use crate::{Dataset, Error, ReadOptions, Stamp};

/// One column of a table in memory.
#[derive(Clone, Debug)]
pub enum Column<'a> {
    /// NaN is missing.
    Floats(Cow<'a, [f64]>),
    /// `i64::MIN` is missing.
    Integers(Cow<'a, [i64]>),
    /// Dates or durations, as ticks since 1970 or since the start. `i64::MIN` is missing, as in NumPy.
    Instants {
        /// The count of each.
        ticks: Cow<'a, [i64]>,
        /// How many ticks make a second. It must be positive.
        per_second: i64,
    },
    /// Each row is an index into `texts`. Any other index is missing.
    Texts {
        /// The index of each.
        codes: Cow<'a, [i64]>,
        /// What the indices stand for.
        texts: Vec<String>,
    },
}

impl Column<'_> {
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Floats(floats) => floats.len(),
            Self::Integers(items) | Self::Instants { ticks: items, .. } | Self::Texts { codes: items, .. } => {
                items.len()
            }
        }
    }

    fn cell(&self, row: usize) -> Cell<'_> {
        match self {
            Self::Floats(floats) if !floats[row].is_nan() => Cell::Float(floats[row]),
            Self::Integers(integers) if integers[row] != i64::MIN => Cell::Integer(integers[row]),
            Self::Instants { ticks, per_second } if ticks[row] != i64::MIN && *per_second > 0 => {
                Cell::Instant(Stamp::from_ticks(ticks[row], *per_second))
            }
            Self::Texts { codes, texts } => Cell::Text(texts.get(codes[row] as usize).map_or("", |text| text.trim())),
            _ => Cell::EMPTY,
        }
    }
}

/// A range of rows of columns, which have `before` rows of the table ahead of them.
pub(crate) struct ColumnRows<'a> {
    pub columns: Vec<Cow<'a, Column<'a>>>,
    pub rows: Range<usize>,
    pub before: u64,
}

impl ColumnRows<'_> {
    /// How many rows of this many columns make a batch.
    pub fn batch_size(columns: usize) -> usize {
        ((1 << 17) / columns.max(1)).max(16)
    }
}

impl Rows for ColumnRows<'_> {
    fn len(&self) -> usize {
        self.rows.len()
    }

    fn row<'a>(&'a self, index: usize, cells: &mut Vec<Cell<'a>>) -> Result<Option<Place>, Error> {
        let row = self.rows.start + index;
        cells.extend(self.columns.iter().map(|column| Column::cell(column.borrow(), row)));
        Ok((!cells.iter().all(Cell::is_empty)).then_some(Place::Row(self.before + row as u64 + 1)))
    }
}

impl<'a> Table<'a> {
    pub(crate) fn of_columns(format: &'static str, names: Vec<String>, mut rest: Batches<'a>) -> Result<Self, Error> {
        let first =
            rest.next().ok_or_else(|| Error::new("the table has no rows", "check that it was saved whole"))??;
        let names = names.iter().map(|name| Cell::Text(name.trim()).name().into_owned()).collect();
        Ok(Self { format, names, header: None, delimiter: None, first, rest })
    }
}

impl Dataset {
    /// Reads named columns as [`read`](crate::read) reads a CSV file with that header.
    pub fn from_columns(columns: &[(String, Column<'_>)], options: &ReadOptions) -> Result<Self, Error> {
        options.check()?;
        let len = columns.first().map_or(0, |(_, column)| column.len());
        if let Some((name, column)) = columns.iter().find(|(_, column)| column.len() != len) {
            let problem = format!("column {} has {} rows, and the first has {len}", quote(name), column.len());
            return Err(Error::new(problem, "give columns of one length"));
        }
        let size = ColumnRows::batch_size(columns.len());
        let batches = (0..len).step_by(size).map(|start| {
            let columns = columns.iter().map(|(_, column)| Cow::Borrowed(column)).collect();
            Ok(Box::new(ColumnRows { columns, rows: start..len.min(start + size), before: 0 }) as Box<dyn Rows>)
        });
        let names = columns.iter().map(|(name, _)| name.clone()).collect();
        let mut collector = Collector::for_reading(options, usize::MAX);
        Table::of_columns("table", names, Box::new(batches))?.read(options, &mut collector)?;
        crate::formats::finish(collector, options.labels.as_deref(), options)?.into_source(options)?.into_dataset()
    }
}
