//! Decoded rows as those of a table. One with lists gives a row for each item, with the other columns repeated.

use std::ops::Range;
use std::sync::Arc;

use crate::error::{Place, quote};
use crate::table::{Batches, Cell, ColumnRows, Role, Rows, is_named_as};
use crate::{Column, Error};

pub(super) struct Field {
    pub name: String,
    pub column: Column<'static>,
    /// For a column of lists, where each row's items are in `column`.
    pub items: Option<Vec<Range<usize>>>,
}

impl Field {
    pub fn flat(name: String, column: Column<'static>) -> Self {
        Self { name, column, items: None }
    }
}

/// Some rows of a file, which have `before` rows of the table ahead of them.
pub(super) struct Batch {
    pub fields: Vec<Field>,
    pub rows: usize,
    pub before: u64,
}

impl Batch {
    pub fn names(&self) -> Vec<String> {
        self.fields.iter().map(|field| field.name.clone()).collect()
    }

    fn lists(&self) -> impl Iterator<Item = (&String, &[Range<usize>])> {
        self.fields.iter().filter_map(|field| Some((&field.name, field.items.as_deref()?)))
    }

    /// Makes each row of lists a case, named by its position, unless a column surely names the cases.
    pub fn number_rows_of_lists(&mut self) {
        if self.lists().next().is_some() && !self.fields.iter().any(|field| is_named_as(Role::Id, &field.name)) {
            let positions = (self.before as i64..).take(self.rows).collect();
            self.fields.push(Field::flat("id".into(), Column::Integers(positions)));
        }
    }

    pub fn into_rows(self, are_evenly_spaced: bool) -> Result<Batches<'static>, Error> {
        let has_lists = self.lists().next().is_some();
        let length = |row: usize| if has_lists { self.length(row) } else { Ok(1) };
        let lengths: Vec<usize> = (0..self.rows).map(length).collect::<Result<_, _>>()?;
        let keeps_blank = has_lists || are_evenly_spaced;
        let mut items =
            lengths.into_iter().enumerate().flat_map(|(row, length)| (0..length).map(move |item| (row, item)));
        let (size, batch) = (ColumnRows::batch_size(self.fields.len()), Arc::new(self));
        Ok(Box::new(std::iter::from_fn(move || {
            let items: Vec<_> = items.by_ref().take(size).collect();
            (!items.is_empty())
                .then(|| Ok(Box::new(ItemRows { batch: batch.clone(), items, keeps_blank }) as Box<dyn Rows>))
        })))
    }

    /// The length that a row's lists share. An empty list is all gaps, and a row of those is one gap.
    fn length(&self, row: usize) -> Result<usize, Error> {
        let mut filled = self.lists().map(|(name, items)| (name, items[row].len())).filter(|(_, length)| *length > 0);
        let Some((first, length)) = filled.next() else { return Ok(1) };
        let Some((name, other)) = filled.find(|(_, other)| *other != length) else { return Ok(length) };
        let problem = format!("the list {} has {length} items, and {} has {other}", quote(first), quote(name));
        Err(Error::new(problem, "choose lists of one length with `channels` or `drop`").at(self.place(row)))
    }

    fn place(&self, row: usize) -> Place {
        Place::Row(self.before + row as u64 + 1)
    }
}

struct ItemRows {
    batch: Arc<Batch>,
    /// Each one's row of the batch, and its position in that row's lists.
    items: Vec<(usize, usize)>,
    /// An empty row is a gap that takes up its time, and is not passed over.
    keeps_blank: bool,
}

impl Rows for ItemRows {
    fn len(&self) -> usize {
        self.items.len()
    }

    fn row<'a>(&'a self, index: usize, cells: &mut Vec<Cell<'a>>) -> Result<Option<Place>, Error> {
        let (row, item) = self.items[index];
        cells.extend(self.batch.fields.iter().map(|field| match &field.items {
            Some(items) => items[row].clone().nth(item).map_or(Cell::EMPTY, |at| field.column.cell(at)),
            None => field.column.cell(row),
        }));
        Ok((self.keeps_blank || !cells.iter().all(Cell::is_empty)).then(|| self.batch.place(row)))
    }
}
