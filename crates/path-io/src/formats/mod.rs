//! Tells the format of an input, and hands it to its reader.

mod arff;
mod by_line;
mod folder;
mod npy;
mod parquet;
mod ts;
mod ucr;

use std::path::Path;

use by_line::tag_of;

use crate::store::Collector;
use crate::table::{Header, LabelTable, Table, find_header};
use crate::text::{Batch, Bytes, Input, Lines};
use crate::{Error, Format, ReadOptions, Source};
pub use folder::without_extension;

/// An input whose format is known. Text comes with its first lines, which were read to tell.
enum Opened {
    Ts(Batch, Lines),
    Arff(Batch, Lines),
    Headless(Header, Batch, Lines),
    Table(Table<'static>),
    Npy(Bytes),
}

pub(crate) fn read(path: &Path, options: &ReadOptions, budget: usize) -> Result<Source, Error> {
    let mut collector = Collector::new(budget);
    (collector.rate, collector.checkpoint) = (options.rate, options.checkpoint);
    let for_tables = &ReadOptions { no_labels: options.no_labels || options.skip_label_column, ..options.clone() };
    if path != "-" && path.is_dir() {
        let labels = folder::read(path, for_tables, &mut collector)?;
        return finish(collector, labels.as_deref(), for_tables);
    }
    match open(path, options, false)? {
        Opened::Table(table) => table.read(for_tables, &mut collector),
        _ if options.window.is_some() => Err(Error::new(
            "this file holds cases, not a recording to cut",
            "leave out `window`, or convert it to long CSV first",
        )),
        Opened::Ts(first, lines) => ts::read(first, lines, options, &mut collector),
        Opened::Arff(first, lines) => arff::read(first, lines, options, &mut collector),
        Opened::Headless(header, first, lines) => ucr::read(&header, first, lines, path, options, &mut collector),
        Opened::Npy(bytes) => npy::read(bytes, &mut collector),
    }?;
    finish(collector, options.labels.as_deref(), options)
}

/// Joins any second file of labels, and closes the collection.
pub(crate) fn finish(mut collector: Collector, labels: Option<&Path>, options: &ReadOptions) -> Result<Source, Error> {
    if options.no_labels || labels.is_some() {
        collector.targets.texts.clear();
    }
    if let Some(path) = labels.filter(|_| !options.no_labels) {
        let cases = collector.len();
        let targets = read_labels(path, cases, options)
            .and_then(|labels| labels.join(&mut collector.data, cases)?.finish(collector.data.ids.as_deref()));
        collector.data.targets = targets.map_err(|error| error.in_file(path))?;
        collector.data.layout += &format!("; labels from {}", path.display());
    }
    if let Some(name) = options.group.as_ref().filter(|_| collector.data.groups.is_none()) {
        let problem = format!("there is no column {} for `group`", crate::error::quote(name));
        return Err(Error::new(problem, "put it in a table of the data, or in a file for `labels`"));
    }
    collector.finish()
}

fn read_labels(path: &Path, cases: usize, options: &ReadOptions) -> Result<LabelTable, Error> {
    match open(path, &ReadOptions { format: None, delimiter: None, ..options.clone() }, true)? {
        Opened::Table(table) => LabelTable::read(table, options),
        Opened::Npy(bytes) => npy::read_labels(bytes, options),
        Opened::Headless(header, first, lines) => ucr::read_labels(&header, first, lines, cases, options),
        Opened::Ts(..) | Opened::Arff(..) => {
            Err(Error::new("this is not a table of labels", "give CSV, Parquet or .npy"))
        }
    }
}

fn open(path: &Path, options: &ReadOptions, is_labels: bool) -> Result<Opened, Error> {
    let Input { magic, bytes } = Input::open(path)?;
    match &magic[..] {
        b"PAR1" => return Ok(Opened::Table(parquet::open(path, bytes)?)),
        b"\x93NUM" => return Ok(Opened::Npy(bytes)),
        b"PK\x03\x04" | b"\xd0\xcf\x11\xe0" => {
            return Err(Error::new(
                "this is a workbook or a zip archive",
                "save the sheet as CSV, or unpack the archive",
            ));
        }
        _ => {}
    }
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
            if is_headless && (is_labels || !options.is_recording()) {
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
