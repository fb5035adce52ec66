//! Tells the format of an input, and hands it to its reader.

mod arff;
mod binary;
mod by_line;
mod folder;
mod listing;
mod spacing;
mod ts;
mod ucr;

use std::io::Cursor;
use std::path::Path;

use binary::{Arrays, Content};
use by_line::tag_of;
use paths::{Covariate, Value};

use crate::error::{list, quote};
use crate::recordings::{Labelled, Labels};
use crate::store::Collector;
use crate::table::{Header, IntervalTable, LabelTable, Table, find_header, is_same_name};
use crate::text::{Batch, Bytes, Lines};
use crate::{Error, Format, Layout, ReadOptions};
use listing::Listing;
pub use listing::without_extension;
pub(crate) use spacing::Spacing;

/// An input whose format is known. Text comes with its first lines, which were read to tell.
enum Opened {
    Ts(Batch, Lines),
    Arff(Batch, Lines),
    Headless(Header, Batch, Lines),
    Table(Table<'static>),
    Arrays(Arrays),
}

pub(crate) fn read(path: &Path, options: &ReadOptions, budget: usize) -> Result<Labelled, Error> {
    read_once(path, options, budget).or_else(|error| match error.decimal_to_retry() {
        // A pipe cannot be read again.
        decimal @ Some(_) if options.decimal.is_none() && path != "-" && (path.is_file() || path.is_dir()) => {
            read_once(path, &ReadOptions { decimal, ..options.clone() }, budget)
        }
        _ => Err(error),
    })
}

fn read_once(path: &Path, options: &ReadOptions, budget: usize) -> Result<Labelled, Error> {
    let mut collector = Collector::for_reading(options, budget);
    let is_folder = path != "-" && path.is_dir();
    #[cfg(feature = "parquet")]
    if is_folder
        && options.name.is_none()
        && let Some(table) = binary::open_parquet_folder(path, options)?
    {
        read_opened(Opened::Table(table), path, &for_data(options)?, &mut collector)?;
        return finish(collector, options.labels.as_deref(), options);
    }
    if is_folder || options.name.is_some() {
        let listing = if is_folder { Listing::of_folder(path, options) } else { Listing::of_file(path, options) }?;
        let options = &ReadOptions { labels: listing.labels.clone(), ..for_tables(options) };
        folder::read(&listing, &for_data(options)?, &mut collector)?;
        return finish(collector, listing.labels.as_deref(), options);
    }
    read_opened(open(path, options, false)?, path, &for_data(options)?, &mut collector)?;
    finish(collector, options.labels.as_deref(), options)
}

/// Reads a table that is in memory.
pub(crate) fn read_table(table: Table<'_>, options: &ReadOptions, collector: &mut Collector) -> Result<(), Error> {
    if !options.transpose {
        return table.read(&for_tables(options), collector);
    }
    let (opened, options) = transpose(table, options)?;
    read_opened(opened, Path::new(""), &options, collector).map_err(Error::once_transposed)
}

fn read_opened(opened: Opened, path: &Path, options: &ReadOptions, collector: &mut Collector) -> Result<(), Error> {
    match opened {
        Opened::Table(table) => read_table(table, options, collector),
        Opened::Ts(first, lines) => ts::read(first, lines, options, collector),
        Opened::Arff(first, lines) => arff::read(first, lines, options, collector),
        Opened::Headless(header, first, lines) => ucr::read(&header, first, lines, path, options, collector),
        Opened::Arrays(arrays) => arrays.read(&for_tables(options), collector),
    }
}

fn for_tables(options: &ReadOptions) -> ReadOptions {
    ReadOptions { no_labels: options.no_labels || options.skip_label_column, ..options.clone() }
}

/// The options for the data themselves. If the second file has only covariates, the data keep their own labels.
pub(crate) fn for_data(options: &ReadOptions) -> Result<ReadOptions, Error> {
    // A pipe can be opened only once.
    let Some(path) = options.labels.as_ref().filter(|path| !options.covariates().is_empty() && path.is_file()) else {
        return Ok(options.clone());
    };
    let has_only_covariates = open_labels(path, options).and_then(|opened| match opened {
        Opened::Table(table) => LabelTable::has_only_covariates(&table, options),
        _ => Ok(false),
    });
    if !has_only_covariates.map_err(|error| error.in_file(path))? {
        return Ok(options.clone());
    }
    // The covariates and the group may then be in either file.
    Ok(ReadOptions {
        labels: None,
        r#static: Vec::new(),
        categorical: Vec::new(),
        known_covariates: options.covariates().into_iter().cloned().collect(),
        group: None,
        known_group: options.group.clone().or(options.known_group.clone()),
        ..options.clone()
    })
}

/// The table with its columns as rows, and the options that remain to be applied to that.
fn transpose(table: Table<'_>, options: &ReadOptions) -> Result<(Opened, ReadOptions), Error> {
    let (text, options) = table.transpose(options)?;
    let opened = open_text(Box::new(Cursor::new(text)), Path::new(""), &options, false);
    Ok((opened.map_err(Error::once_transposed)?, options))
}

/// Reads any second file of labels.
pub(crate) fn finish(
    mut collector: Collector,
    labels: Option<&Path>,
    options: &ReadOptions,
) -> Result<Labelled, Error> {
    let absent = std::mem::take(&mut collector.absent_covariates);
    let has_values = |covariate: &Covariate| covariate.values.iter().any(|value| *value != Value::Gap);
    collector.data.covariates.retain(|covariate| !absent.contains(&covariate.name) || has_values(covariate));
    let read = |path: &Path| match read_labels(path, &collector, options) {
        Ok(labels) => Ok((path.into(), labels)),
        Err(error) => Err(error.in_file(path)),
    };
    let lacks_covariates = collector.data.covariates.len() < options.covariates().len();
    let labels = labels.filter(|_| !options.no_labels || lacks_covariates).map(read).transpose()?;
    let gives_labels = |(_, labels): &(_, Labels)| !matches!(labels, Labels::Cases(table) if table.is_unlabelled);
    let labels = labels.filter(|labels| !(options.no_labels && gives_labels(labels)));
    if options.no_labels || labels.as_ref().is_some_and(gives_labels) {
        collector.targets.texts.clear();
    }
    Ok(Labelled { collector, labels })
}

fn open_labels(path: &Path, options: &ReadOptions) -> Result<Opened, Error> {
    // The options that say how the data are laid out do not hold for their labels.
    let (skip, columns, transpose) = (None, Vec::new(), false);
    open(path, &ReadOptions { format: None, delimiter: None, skip, columns, transpose, ..options.clone() }, true)
}

fn read_labels(path: &Path, collector: &Collector, options: &ReadOptions) -> Result<Labels, Error> {
    let opened = open_labels(path, options)?;
    let is_here =
        |id: &&String| matches!(&opened, Opened::Table(table) if table.names.iter().any(|name| is_same_name(id, name)));
    if let Some(id) = options.id.iter().find(|id| !is_here(id)).filter(|_| collector.id_is_elsewhere) {
        let problem = format!("there is no column {} for `id`, here or in the data", quote(id));
        return Err(Error::new(problem, "name a column of either file"));
    }
    let (cases, ids) = (collector.len(), collector.data.ids.as_deref().unwrap_or_default());
    let table = match opened {
        Opened::Table(table) if LabelTable::has_only_covariates(&table, options)? => {
            LabelTable::read(table, ids, options)
        }
        Opened::Table(table) => match IntervalTable::find_edges(&table, options)? {
            Some(edges) => return IntervalTable::read(table, edges, options).map(Labels::Intervals),
            None => LabelTable::read(table, ids, options),
        },
        Opened::Arrays(arrays) => arrays.into_labels(options),
        Opened::Headless(header, first, lines) => ucr::read_labels(&header, first, lines, cases, options),
        Opened::Ts(..) | Opened::Arff(..) => {
            Err(Error::new("this is not a table of labels", "give CSV, Parquet or .npy"))
        }
    };
    table.map(Labels::Cases)
}

fn open(path: &Path, options: &ReadOptions, is_labels: bool) -> Result<Opened, Error> {
    // The options that shape a binary file are for the data, not for their labels.
    let for_labels = ReadOptions::default();
    let bytes = match binary::open(path, if is_labels { &for_labels } else { options })? {
        Content::Text(bytes) => bytes,
        // A sheet is read as it would be if it were saved as CSV.
        Content::Sheet(bytes) => match open_text(bytes, Path::new("sheet.csv"), options, is_labels)? {
            Opened::Table(table) => return Ok(Opened::Table(Table { format: "sheet", ..table })),
            other => return Ok(other),
        },
        Content::Table(table) => return Ok(Opened::Table(table)),
        Content::Arrays(arrays) => return Ok(Opened::Arrays(arrays)),
    };
    open_text(bytes, path, options, is_labels)
}

fn open_text(bytes: Bytes, path: &Path, options: &ReadOptions, is_labels: bool) -> Result<Opened, Error> {
    let mut lines = Lines::new(bytes, options)?;
    let first = lines.batch()?;
    let has_tag = |tag| first.iter().any(|(_, line)| tag_of(line).is_some_and(|(name, _)| name == tag));
    Ok(match options.format {
        Some(Format::Ts) => Opened::Ts(first, lines),
        Some(Format::Arff) => Opened::Arff(first, lines),
        None if has_tag("relation") || has_tag("attribute") => Opened::Arff(first, lines),
        None if has_tag("data") || has_tag("problemname") || has_extension(path, "ts") => Opened::Ts(first, lines),
        _ => open_delimited(first, lines, path, options, is_labels)?,
    })
}

fn open_delimited(
    first: Batch,
    lines: Lines,
    path: &Path,
    options: &ReadOptions,
    is_labels: bool,
) -> Result<Opened, Error> {
    let mut header = find_header(&first, options)?;
    let is_ucr = options.format == Some(Format::Ucr);
    let is_headless = match is_labels {
        true => ucr::is_bare_labels(&header, &first),
        false => is_ucr || header.is_row(&first, has_extension(path, "csv"), options),
    };
    let names_keys =
        !options.id.is_empty() || !options.time.is_empty() || options.channel.is_some() || options.value.is_some();
    let has_a_row_a_time = match options.layout {
        Some(layout) => layout != Layout::Wide,
        None => options.is_recording(),
    };
    let is_table = options.one_case || options.transpose || !is_ucr && (names_keys || has_a_row_a_time);
    if is_headless && (is_labels || !is_table) {
        if options.format == Some(Format::Csv) {
            let problem = format!("the first row, {}, holds values and not names", list(&header.names));
            let remedy = "name the columns with `columns`, or pass `format=ucr` in place of csv if each row is a case";
            return Err(Error::new(problem, remedy).at(header.place));
        }
        return Ok(Opened::Headless(header, first, lines));
    }
    if is_headless {
        header.number_columns();
    } else if !is_labels && !options.transpose && options.columns.is_empty() {
        // Among labels or the names of channels, a row of words is no sign of units.
        header.pass_units(&first);
        header.allow_unfilled(&first);
    }
    Ok(Opened::Table(Table::of_text(header, first, lines)))
}

/// Whether the name ends so, before any ".gz" and in any letter case.
pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    let name = path.to_string_lossy().to_lowercase();
    name.strip_suffix(".gz").unwrap_or(&name).rsplit_once('.').is_some_and(|(_, found)| found == extension)
}
