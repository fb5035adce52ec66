//! Tells the format of an input, and hands it to its reader.

mod arff;
mod binary;
mod by_line;
mod folder;
mod spacing;
mod ts;
mod ucr;

use std::path::Path;

use binary::{Arrays, Content};
use by_line::tag_of;

use crate::recordings::{Labelled, Labels};
use crate::store::Collector;
use crate::table::{Header, IntervalTable, LabelTable, Table, find_header};
use crate::text::{Batch, Lines};
use crate::{Error, Format, ReadOptions};
pub use folder::without_extension;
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
    let mut collector = Collector::for_reading(options, budget);
    let for_tables = &ReadOptions { no_labels: options.no_labels || options.skip_label_column, ..options.clone() };
    if path != "-" && path.is_dir() {
        #[cfg(feature = "parquet")]
        if let Some(table) = binary::open_parquet_folder(path, options)? {
            table.read(for_tables, &mut collector)?;
            return finish(collector, options.labels.as_deref(), options);
        }
        let labels = folder::read(path, for_tables, &mut collector)?;
        return finish(collector, labels.as_deref(), for_tables);
    }
    match open(path, options, false)? {
        Opened::Table(table) => table.read(for_tables, &mut collector),
        Opened::Ts(first, lines) => ts::read(first, lines, options, &mut collector),
        Opened::Arff(first, lines) => arff::read(first, lines, options, &mut collector),
        Opened::Headless(header, first, lines) => ucr::read(&header, first, lines, path, options, &mut collector),
        Opened::Arrays(arrays) => arrays.read(for_tables, &mut collector),
    }?;
    finish(collector, options.labels.as_deref(), options)
}

/// Reads any second file of labels.
pub(crate) fn finish(
    mut collector: Collector,
    labels: Option<&Path>,
    options: &ReadOptions,
) -> Result<Labelled, Error> {
    if options.no_labels || labels.is_some() {
        collector.targets.texts.clear();
    }
    let read = |path: &Path| match read_labels(path, collector.len(), options) {
        Ok(labels) => Ok((path.into(), labels)),
        Err(error) => Err(error.in_file(path)),
    };
    let labels = labels.filter(|_| !options.no_labels).map(read).transpose()?;
    Ok(Labelled { collector, labels })
}

fn read_labels(path: &Path, cases: usize, options: &ReadOptions) -> Result<Labels, Error> {
    let table = match open(path, &ReadOptions { format: None, delimiter: None, ..options.clone() }, true)? {
        Opened::Table(table) => match IntervalTable::find_edges(&table, options)? {
            Some(edges) => return IntervalTable::read(table, edges, options).map(Labels::Intervals),
            None => LabelTable::read(table, options),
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
        Content::Text(bytes) | Content::Sheet(bytes) => bytes,
        Content::Table(table) => return Ok(Opened::Table(table)),
        Content::Arrays(arrays) => return Ok(Opened::Arrays(arrays)),
    };
    let mut lines = Lines::new(bytes, options)?;
    let first = lines.batch()?;
    let has_tag = |tag| first.iter().any(|(_, line)| tag_of(line).is_some_and(|(name, _)| name == tag));
    Ok(match options.format {
        Some(Format::Ts) => Opened::Ts(first, lines),
        Some(Format::Arff) => Opened::Arff(first, lines),
        None if has_tag("relation") || has_tag("attribute") => Opened::Arff(first, lines),
        None if has_tag("data") || has_tag("problemname") || has_extension(path, "ts") => Opened::Ts(first, lines),
        format => {
            let mut header = find_header(&first, options)?;
            let is_headless = match format {
                Some(format) => format == Format::Ucr,
                None if is_labels => ucr::is_bare_labels(&header, &first),
                None => ucr::is_headless(&header, &first, path),
            };
            if is_headless && (is_labels || !options.is_recording() || format == Some(Format::Ucr) && !options.one_case)
            {
                return Ok(Opened::Headless(header, first, lines));
            }
            if is_headless {
                header.number_columns();
            }
            Opened::Table(Table::of_text(header, first, lines))
        }
    })
}

/// Whether the name ends so, before any ".gz" and in any letter case.
pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    let name = path.to_string_lossy().to_lowercase();
    name.strip_suffix(".gz").unwrap_or(&name).rsplit_once('.').is_some_and(|(_, found)| found == extension)
}
