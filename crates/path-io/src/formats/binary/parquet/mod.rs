//! Parquet files, and folders of them that are one table.

mod batch;
mod columns;
mod file;
mod partitions;

use std::fs::File;
use std::path::Path;

use file::Reader;
use partitions::Part;

use crate::error::list;
use crate::table::{Batches, ColumnRows, Role, Table};
use crate::{Error, Layout, ReadOptions};

pub(super) fn open(file: File, options: &ReadOptions) -> Result<Table<'static>, Error> {
    let mut reader = Reader::open(file, options)?;
    reader.restore_range_index();
    table(std::iter::from_fn(move || reader.batch().transpose()), options)
}

/// The table of a folder that Spark, pandas, Polars or Dask wrote in parts, if it is one.
pub(crate) fn open_folder(folder: &Path, options: &ReadOptions) -> Result<Option<Table<'static>>, Error> {
    let Some(mut parts) = partitions::find(folder)? else { return Ok(None) };
    let table = of_parts(parts.clone(), options)?;
    let has = |role: Role, tier| table.names.iter().any(|name| role.rank(name, tier).is_some());
    let has_ids = has(Role::Id, 0) || has(Role::Id, 1) || !options.id.is_empty();
    // Files that a person named are each a case, as in any folder. So are "part-1" and "part-2" with a series each.
    let is_case = |part: &Part| !part.has_generated_name() || part.keys.is_empty() && has(Role::Time, 0);
    if has_ids || options.one_case || options.layout == Some(Layout::Wide) || !parts.iter().all(is_case) {
        return Ok(Some(table));
    }
    for part in &mut parts {
        let id = part.path.strip_prefix(folder).unwrap_or(&part.path).with_extension("");
        part.keys.push(("id".into(), id.to_string_lossy().into()));
    }
    of_parts(parts, options).map(Some)
}

fn of_parts(parts: Vec<Part>, options: &ReadOptions) -> Result<Table<'static>, Error> {
    let shared = options.clone();
    let batches = parts.into_iter().flat_map(move |part| {
        let reader = File::open(&part.path).map_err(Error::from).and_then(|file| Reader::open(file, &shared));
        let batches: Box<dyn Iterator<Item = _> + Send> = match reader {
            Ok(mut reader) => {
                reader.constants = part.keys;
                Box::new(std::iter::from_fn(move || reader.batch().transpose()))
            }
            Err(error) => Box::new(std::iter::once(Err(error))),
        };
        batches.map(move |batch| batch.map_err(|error| error.in_file(&part.path)))
    });
    table(batches, options)
}

fn table(
    batches: impl Iterator<Item = Result<batch::Batch, Error>> + Send + 'static,
    options: &ReadOptions,
) -> Result<Table<'static>, Error> {
    let unused = ["format", "skip", "columns", "delimiter", "encoding", "sheet", "channels_first", "channels_last"];
    options.refuse("Parquet", &unused)?;
    let (mut before, has_id) = (0, options.one_case || !options.id.is_empty());
    let numbered = batches.map(move |batch| {
        let mut batch = batch?;
        batch.before = before;
        before += batch.rows as u64;
        if !has_id {
            batch.number_rows_of_lists();
        }
        Ok(batch)
    });
    let mut numbered = numbered.peekable();
    let names = numbered.peek().and_then(|batch| batch.as_ref().ok()).map(batch::Batch::names).unwrap_or_default();
    let (expected, are_evenly_spaced) = (names.clone(), ColumnRows::are_evenly_spaced(names.iter(), options));
    let rows = numbered.flat_map(move |batch: Result<batch::Batch, Error>| {
        let rows = batch.and_then(|batch| {
            if !batch.fields.iter().map(|field| &field.name).eq(&expected) {
                let problem =
                    format!("one part has the columns {}, and another {}", list(&expected), list(batch.names()));
                return Err(Error::new(problem, "write the whole table again, into an empty folder"));
            }
            batch.into_rows(are_evenly_spaced)
        });
        rows.unwrap_or_else(|error| Box::new(std::iter::once(Err(error))) as Batches<'static>)
    });
    Table::of_columns("Parquet", names, Box::new(rows))
}
