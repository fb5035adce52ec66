//! Tables, whether they come from CSV, Parquet or memory: a [`Table`] of cells, a [`Plan`] for its columns, and a
//! reader for each layout.

mod ambiguity;
mod axis;
mod cases;
mod cell;
mod changes;
mod choice;
mod clocks;
mod columns;
mod constants;
mod covariates;
mod delimited;
mod first_rows;
mod header;
mod intervals;
mod labels;
mod layout;
mod left_out;
mod long;
mod names;
mod notation;
mod pieces;
mod plan;
mod points;
mod repeats;
mod roles;
mod scan;
mod sideways;
mod split;
mod stream;
mod totals;
mod transpose;
mod turns;
mod values;
mod wide;

use std::collections::HashSet;
use std::ops::Range;

use rayon::prelude::*;

use crate::error::{Place, list};
use crate::store::Collector;
use crate::{Error, Layout, ReadOptions};
pub use columns::Column;
#[cfg(any(feature = "parquet", feature = "wav"))]
pub(crate) use columns::ColumnRows;
pub(crate) use columns::collect_columns;
pub use stream::{Row, RowReader};
pub(crate) use {
    axis::{Line, leading_axes},
    cases::Builder,
    cell::Cell,
    covariates::CovariateColumns,
    header::{Header, find_header, is_mostly_numbers},
    intervals::{Interval, IntervalTable},
    labels::LabelTable,
    long::Long,
    names::{Role, is as is_named_as, same as is_same_name},
    plan::{InFolder, Plan},
    scan::{Reading, Scan},
    split::split,
    totals::Totals,
};

/// Some consecutive rows of a table.
pub(crate) trait Rows: Send + Sync {
    fn len(&self) -> usize;

    /// Appends a cell for each column, or returns `None` for a row that holds no data.
    fn row<'a>(&'a self, index: usize, cells: &mut Vec<Cell<'a>>) -> Result<Option<Place>, Error>;

    /// A quicker way to read an ordinary row of text. With `None`, the row is left to [`Self::row`].
    fn scan<'a>(&'a self, _index: usize, _scan: Scan<'_, 'a>) -> Option<Place> {
        None
    }
}

pub(crate) type Batches<'a> = Box<dyn Iterator<Item = Result<Box<dyn Rows + 'a>, Error>> + Send + 'a>;

pub(crate) struct Table<'a> {
    pub format: &'static str,
    pub names: Vec<String>,
    pub header: Option<Place>,
    pub delimiter: Option<u8>,
    pub heading: Heading,
    /// The rows a second, where the file itself gives them.
    pub rate: Option<f64>,
    /// By its format it is a single recording, and needs no ids.
    pub is_recording: bool,
    /// The rows that the plan is made from.
    pub first: Box<dyn Rows + 'a>,
    pub rest: Batches<'a>,
}

/// What is known of a table's columns besides their names.
#[derive(Clone, Default)]
pub(crate) struct Heading {
    /// The file gives no names, so they are "dim_0", "dim_1", …
    pub is_numbered: bool,
    /// The cells of any row of units.
    pub units: Vec<String>,
    /// How many of the file's last columns have a name and no values.
    pub unfilled: usize,
    /// How many columns after the file's own are parts of its name.
    pub name_parts: usize,
    /// What was passed over.
    pub notes: Vec<String>,
}

impl Table<'_> {
    /// The options, with every column of a sound or a bare array named as a channel, so that none is taken for a clock.
    fn without_guesses(&self, options: &ReadOptions) -> ReadOptions {
        let mut options = options.clone();
        let own = &self.names[..self.names.len() - self.heading.name_parts];
        if self.is_recording && (own.len() == 1 || own.iter().all(|name| name.starts_with("dim_"))) {
            options.layout.get_or_insert(Layout::Long);
            if options.channels.is_empty() {
                let is_kept = |name: &&String| {
                    !options.names_column(name)
                        && !options.drop.iter().any(|dropped| dropped.eq_ignore_ascii_case(name))
                };
                options.channels = own.iter().filter(is_kept).cloned().collect();
            }
        }
        options
    }

    pub fn read(self, options: &ReadOptions, collector: &mut Collector) -> Result<(), Error> {
        let options = &ReadOptions { one_case: options.one_case || self.is_recording, ..options.clone() };
        collector.rate = self.rate.or(collector.rate);
        let plan = match Plan::new(&self, options) {
            Ok(plan) => plan,
            Err(error) => return Err(self.suggest_window(options).unwrap_or(error)),
        };
        plan.announce(self.format, collector);
        if plan.layout == Layout::Wide {
            return wide::read(self, &plan, collector);
        }
        let mut long = Long::new(options, collector.budget)?;
        long.add(self, &plan, None)?;
        long.finish(collector)
    }

    /// A better error for a table that has no plan, if it is one recording whose labels change.
    fn suggest_window(self, options: &ReadOptions) -> Option<Error> {
        let as_recording = ReadOptions { window: Some(1.into()), ..options.clone() };
        let plan = Plan::new(&self, &as_recording).ok().filter(|plan| plan.layout == Layout::Long)?;
        let mut changes = changes::Changes::default();
        let add = |piece: pieces::Piece<'_>| {
            piece.runs.iter().for_each(|run| changes.add(0, &run.label, run.rows.len()));
            Ok(())
        };
        plan.label.filter(|_| plan.id.iter().eq(&plan.group)).and_then(|_| plan.each_piece(self, add).ok())?;
        let remedy =
            format!("name the column of cases with `id`, or if it is a recording {}", changes.remedy(plan.kind)?);
        Some(Error::new(format!("no id column among {} says which case a row is of", list(&plan.names)), remedy))
    }
}

/// Takes each batch in turn while the next one is being read.
pub(crate) fn pipeline<B: Send + Sync>(
    first: B,
    mut rest: impl Iterator<Item = Result<B, Error>> + Send,
    mut take: impl FnMut(&B) -> Result<(), Error> + Send,
) -> Result<(), Error> {
    let mut current = Some(first);
    while let Some(batch) = current {
        let (taken, next) = rayon::join(|| take(&batch), || rest.next());
        taken?;
        current = next.transpose()?;
    }
    Ok(())
}

/// Parses `0..len` in a few ranges at once. The results, and so the first error, come in order.
pub(crate) fn in_pieces<T: Send>(len: usize, parse: impl Fn(Range<usize>) -> T + Sync) -> Vec<T> {
    let size = len.div_ceil(8).max(1);
    (0..len.div_ceil(size)).into_par_iter().map(|piece| parse(piece * size..len.min((piece + 1) * size))).collect()
}

pub(crate) fn first_repeat(names: &[String]) -> Option<&String> {
    let mut seen = HashSet::new();
    names.iter().find(|name| !seen.insert(*name))
}
