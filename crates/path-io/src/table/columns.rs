//! Tables held as typed columns.

use std::borrow::{Borrow, Cow};
use std::ops::Range;

use super::names::{self, Role};
use super::{Batches, Cell, Rows, Table};
use crate::error::{Place, quote};
use crate::recordings::Labelled;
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

impl Column<'static> {
    pub(crate) fn gaps(rows: usize) -> Self {
        Self::Floats(vec![f64::NAN; rows].into())
    }

    pub(crate) fn of_texts(texts: Vec<String>) -> Self {
        Self::Texts { codes: (0..texts.len() as i64).collect(), texts }
    }

    /// Integers of any width. If [`Self::Integers`] cannot hold one, they are kept exact as texts.
    pub(crate) fn of_integers<T: Copy + ToString + TryInto<i64>>(all: impl Iterator<Item = Option<T>> + Clone) -> Self {
        let narrow = |number: T| number.try_into().ok().filter(|&number| number != i64::MIN);
        if all.clone().flatten().all(|number| narrow(number).is_some()) {
            return Self::Integers(all.map(|number| number.and_then(narrow).unwrap_or(i64::MIN)).collect());
        }
        Self::of_texts(all.map(|number| number.map_or(String::new(), |number| number.to_string())).collect())
    }
}

impl Column<'_> {
    /// A copy of some rows. A single value stands for every row.
    fn part(&self, rows: Range<usize>) -> Column<'static> {
        fn part<T: Copy>(items: &[T], rows: Range<usize>) -> Cow<'static, [T]> {
            if let [only] = *items { vec![only; rows.len()] } else { items[rows].to_vec() }.into()
        }
        match self {
            Self::Floats(floats) => Column::Floats(part(floats, rows)),
            Self::Integers(integers) => Column::Integers(part(integers, rows)),
            Self::Instants { ticks, per_second } => {
                Column::Instants { ticks: part(ticks, rows), per_second: *per_second }
            }
            Self::Texts { codes, texts } => {
                let text = |&code: &i64| texts.get(code as usize).cloned().unwrap_or_default();
                Column::of_texts(part(codes, rows).iter().map(text).collect())
            }
        }
    }

    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Floats(floats) => floats.len(),
            Self::Integers(items) | Self::Instants { ticks: items, .. } | Self::Texts { codes: items, .. } => {
                items.len()
            }
        }
    }

    #[inline]
    pub(crate) fn cell(&self, row: usize) -> Cell<'_> {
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
    /// An empty row is then a gap that takes up its time, and is not passed over.
    pub are_evenly_spaced: bool,
}

impl ColumnRows<'_> {
    /// Whether columns of these names are a recording with neither ids nor stamps.
    pub fn are_evenly_spaced<'n>(mut names: impl Iterator<Item = &'n String>, options: &ReadOptions) -> bool {
        let is_key = |name: &String| names::is(Role::Time, name) || !options.one_case && names::is(Role::Id, name);
        options.is_recording() && options.time.is_empty() && options.id.is_empty() && !names.any(is_key)
    }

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
        let is_blank = !self.are_evenly_spaced && cells.iter().all(Cell::is_empty);
        Ok((!is_blank).then_some(Place::Row(self.before + row as u64 + 1)))
    }
}

impl<'a> Table<'a> {
    pub(crate) fn of_columns(format: &'static str, names: Vec<String>, mut rest: Batches<'a>) -> Result<Self, Error> {
        let first =
            rest.next().ok_or_else(|| Error::new("the table has no rows", "check that it was saved whole"))??;
        let names = names.iter().map(|name| Cell::Text(name.trim()).name().into_owned()).collect();
        Ok(Self {
            format,
            names,
            header: None,
            delimiter: None,
            heading: Default::default(),
            rate: None,
            is_recording: false,
            first,
            rest,
        })
    }

    /// The table of columns that each have this many `rows`, or else a single value.
    pub(crate) fn of_whole_columns(
        format: &'static str,
        columns: Vec<(String, Column<'static>)>,
        rows: usize,
    ) -> Result<Self, Error> {
        let (names, columns): (Vec<_>, Vec<_>) = columns.into_iter().unzip();
        let size = ColumnRows::batch_size(columns.len());
        let batches = (0..rows).step_by(size).map(move |start| {
            let end = rows.min(start + size);
            let columns = columns.iter().map(|column| Cow::Owned(column.part(start..end))).collect();
            Ok(Box::new(ColumnRows { columns, rows: 0..end - start, before: start as u64, are_evenly_spaced: true })
                as Box<dyn Rows>)
        });
        Self::of_columns(format, names, Box::new(batches))
    }
}

impl Dataset {
    /// Reads named columns as [`read`](crate::read) reads a CSV file with that header.
    pub fn from_columns(columns: &[(String, Column<'_>)], options: &ReadOptions) -> Result<Self, Error> {
        collect_columns(columns, options)?.into_source(options)?.into_dataset()
    }
}

pub(crate) fn collect_columns(columns: &[(String, Column<'_>)], options: &ReadOptions) -> Result<Labelled, Error> {
    options.check()?;
    options.refuse(
        "a table in memory",
        &["format", "columns", "skip", "name", "delimiter", "encoding", "sheet", "channels_first", "channels_last"],
    )?;
    let len = columns.first().map_or(0, |(_, column)| column.len());
    if let Some((name, column)) = columns.iter().find(|(_, column)| column.len() != len) {
        let problem = format!("column {} has {} rows, and the first has {len}", quote(name), column.len());
        return Err(Error::new(problem, "give columns of one length"));
    }
    let size = ColumnRows::batch_size(columns.len());
    let are_evenly_spaced = ColumnRows::are_evenly_spaced(columns.iter().map(|(name, _)| name), options);
    let batches = (0..len).step_by(size).map(|start| {
        let columns = columns.iter().map(|(_, column)| Cow::Borrowed(column)).collect();
        Ok(Box::new(ColumnRows { columns, rows: start..len.min(start + size), before: 0, are_evenly_spaced })
            as Box<dyn Rows>)
    });
    let names = columns.iter().map(|(name, _)| name.clone()).collect();
    let mut collector = Collector::for_reading(options, usize::MAX);
    let table = Table::of_columns("table", names, Box::new(batches))?;
    crate::formats::read_table(table, &crate::formats::for_data(options)?, &mut collector)?;
    crate::formats::finish(collector, options.labels.as_deref(), options)
}
