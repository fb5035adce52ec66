//! Text without a header: the UCR archive's row a case, and bare lists of labels.

use std::path::Path;

use super::by_line::{Case, is_comment, read_cases};
use super::has_extension;
use crate::error::list;
use crate::store::Collector;
use crate::table::{Cell, Header, LabelTable, Line, leading_axes, split};
use crate::targets::Kind;
use crate::text::{Batch, Lines, Notation, utf8};
use crate::{Error, Layout, ReadOptions};

/// Whether the line found in a file of labels is a label, or an id and a label that is a number or comes again.
pub(super) fn is_bare_labels(header: &Header, first: &Batch) -> bool {
    let rows = first_rows(header, first);
    match rows.first().map(Vec::as_slice) {
        _ if header.roles > 0 => false,
        Some([id, label]) if header.delimiter != b' ' => {
            !id.is_empty() && (label.resembles_number() || rows[1..].iter().any(|row| row.last() == Some(label)))
        }
        _ => header.names.len() == 1 || header.delimiter == b' ',
    }
}

fn first_rows<'a>(header: &Header, first: &'a Batch) -> Vec<Vec<Cell<'a>>> {
    let lines = first.iter().skip(header.index).filter(|(_, line)| !is_comment(line));
    lines
        .filter_map(|(_, line)| cells(line, header.delimiter).ok().filter(|cells| !cells.is_empty()))
        .take(1000)
        .collect()
}

/// The cells of a line, without the empty ones at its end.
fn cells(line: &[u8], delimiter: u8) -> Result<Vec<Cell<'_>>, Error> {
    let mut cells = Vec::new();
    split(utf8(line)?, delimiter, &mut cells)?;
    cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
    Ok(cells)
}

#[derive(Clone, Copy, PartialEq)]
enum LabelAt {
    First,
    Last,
    Nowhere,
}

pub(super) fn read(
    header: &Header,
    mut first: Batch,
    lines: Lines,
    path: &Path,
    options: &ReadOptions,
    collector: &mut Collector,
) -> Result<(), Error> {
    let what = "text without a header";
    let named = options.refuse(what, &["channels", "drop"]);
    named.map_err(|error| error.with_remedy("name the columns with `columns`".into()))?;
    options.allow_only(what, &["format", "layout", "label", "target", "skip", "decimal", "delimiter", "encoding"])?;
    if options.layout.is_some_and(|layout| layout != Layout::Wide) {
        options.refuse("UCR text, which has a row a case", &["layout"])?;
    }
    let rows = first_rows(header, &first);
    if options.format.is_none() && options.layout.is_none() && options.label.is_none() && options.target.is_none() {
        check_rows_are_cases(&rows).map_err(|error| error.at(header.place))?;
    }
    let mut notation = Notation::new(options, Some(header.delimiter));
    notation.learn_decimal(rows.iter().flatten().filter_map(Cell::as_text));
    let at = find_label(&rows, &notation, path, options).map_err(|error| error.at(header.place))?;
    (collector.targets.kind, collector.targets.notation) = (Kind::Codes.unless_named(options), notation);
    let place = ["label first", "label last", "no labels"][at as usize];
    collector.data.layout = format!("UCR text: no header; a row a case; {place}");
    let counts_from = |start| rows.iter().zip(start..).all(|(row, count): (_, u64)| row[0].name() == count.to_string());
    let is_numbered = at != LabelAt::First && rows.len() > 3 && (counts_from(0) || counts_from(1));
    if is_numbered {
        collector.note("left out the first column, which counts the rows".into());
    }
    let values = |row: &Vec<Cell<'_>>| Line::of(row.iter().skip(usize::from(at == LabelAt::First)).take(1000).copied());
    let has_class = at == LabelAt::First && rows.iter().skip(1).any(|row| row[0] == rows[0][0]);
    if !has_class && options.format.is_none() && rows.first().is_some_and(|row| values(row).direction().is_some()) {
        let count = leading_axes(&Vec::from_iter(rows.iter().take(50).map(values)), &Line(Vec::new()));
        if count > 0 {
            return Err(Line::refuse_as_case(header.place, first.get(header.index + count - 1).0));
        }
    }
    first.skip(header.index);
    read_cases(first, lines, collector, |line| {
        let cells = cells(line, header.delimiter)?;
        let (label, values) = match (at, cells.get(usize::from(is_numbered)..).unwrap_or_default()) {
            (_, []) => return Ok(None),
            (LabelAt::First, [label, values @ ..]) | (LabelAt::Last, [values @ .., label]) => (Some(label), values),
            (LabelAt::Nowhere, values) => (None, values),
        };
        let mut case = Case { label: label.map(|label| label.name().into()), is_table_row: true, ..Case::default() };
        case.values.reserve(values.len());
        for cell in values {
            case.values.push(cell.value(&notation)?);
        }
        case.end_channel()?;
        case.remove_padding();
        Ok(Some(case))
    })
}

/// Refuses rows that are plainly the times of a long table, or the points of spectra that stand in columns.
fn check_rows_are_cases(rows: &[Vec<Cell<'_>>]) -> Result<(), Error> {
    let width = rows.iter().map(Vec::len).min().unwrap_or(0);
    let column = |at: usize| Line::of(rows.iter().map(|row| row[at]));
    let refuse = |problem: &str| {
        let remedy = "name the columns with `columns` if a row is one time, or pass `transpose` if each column is a case, \
                      or `format=ucr` if each row is";
        Err(Error::new(format!("there is no header, and {problem}"), remedy))
    };
    if width < 2 {
        return Ok(());
    }
    if let Some(at) = (1..width - 1).find(|&at| rows.iter().all(|row| row[at].is_word())) {
        return Err(Error::new(
            format!("there is no header to say what the words in column {} are", at + 1),
            "name the columns with `columns`",
        ));
    }
    let (side, last) = (column(0), column(width - 1));
    // A column that counts the rows is left out later, where the label is at the other end.
    let is_index = side.counts() && last.is_whole();
    if side.len() >= Line::LONG && side.direction().is_some() && last.direction().is_none() && !is_index {
        return refuse("the first column runs like a time or an axis");
    }
    // How a column changes from each row to the next with the same first cell.
    let steps = |at: usize| -> Vec<f64> {
        let pairs = rows.windows(2).filter(|pair| pair[0][0] == pair[1][0]);
        pairs
            .map(|pair| pair[1][at].number().zip(pair[0][at].number()).map_or(0.0, |(after, before)| after - before))
            .collect()
    };
    let is_time = |at: usize| {
        let steps = steps(at);
        let is_even = steps.len() >= 4 && steps.iter().all(|step| (step / steps[0] - 1.0).abs() < 1e-6);
        steps.iter().all(|&step| step > 0.0) && (is_even || steps.len() >= 2 * Line::LONG)
    };
    if (1..3.min(width - 1)).any(is_time) && !is_time(width - 1) {
        return refuse("the first columns run like the ids and times of a long table");
    }
    Ok(())
}

/// The label comes first, unless the first column has fractions, or the file is called CSV and either end would do.
fn find_label(
    rows: &[Vec<Cell<'_>>],
    notation: &Notation,
    path: &Path,
    options: &ReadOptions,
) -> Result<LabelAt, Error> {
    let is_class =
        |cell: Option<&Cell<'_>>| cell.is_some_and(|cell| cell.value(notation).ok().is_none_or(|n| n.fract() == 0.0));
    let (first, last) = (rows.iter().all(|row| is_class(row.first())), rows.iter().all(|row| is_class(row.last())));
    let ends_in_words = rows.iter().all(|row| row.len() > 1 && row[row.len() - 1].value(notation).is_err());
    let stands_out = first && rows.iter().any(|row| row[0].is_word() || !is_class(row.get(1)));
    match options.label.as_ref().or(options.target.as_ref()).map(String::as_str) {
        _ if options.no_labels || options.labels.is_some() => Ok(LabelAt::Nowhere),
        Some("first") => Ok(LabelAt::First),
        Some("last") => Ok(LabelAt::Last),
        None if ends_in_words => Ok(LabelAt::Last),
        None if options.layout == Some(Layout::Wide) && !stands_out => Ok(LabelAt::Nowhere),
        None if options.format.is_some() || first && !(last && has_extension(path, "csv")) => Ok(LabelAt::First),
        _ => {
            let start = list(rows.iter().take(1).flatten().take(3).map(Cell::name));
            let remedy =
                "pass `label` or `target` with first or last, or `no_labels`; or name the columns with `columns`";
            Err(Error::new(format!("there is no header to say where the label is (the row starts {start})"), remedy))
        }
    }
}

/// A label a line, or an id and a label. A lone column may have any heading, which shows as one line too many.
pub(super) fn read_labels(
    header: &Header,
    first: Batch,
    lines: Lines,
    cases: usize,
    options: &ReadOptions,
) -> Result<LabelTable, Error> {
    let mut labels = LabelTable::default();
    labels.targets.kind = Kind::Codes.unless_named(options);
    let paired = header.names.len() == 2 && header.delimiter != b' ';
    for batch in std::iter::once(Ok(first)).chain(lines.batches()) {
        for (place, line) in batch?.iter().filter(|(_, line)| !is_comment(line)) {
            let cells = cells(line, if paired { header.delimiter } else { b'\n' }).map_err(|error| error.at(place))?;
            let mut names = cells.iter().map(|cell| cell.name().into_owned());
            if paired {
                labels.ids.get_or_insert_default().push(names.next().unwrap_or_default());
            }
            labels.targets.texts.push((names.next().unwrap_or_default(), place));
        }
    }
    let texts = &mut labels.targets.texts;
    // pandas heads a series that has no name with "0".
    if !paired
        && texts.len() == cases + 1
        && (texts[0].0 == "0" || texts[1..].iter().all(|(text, _)| *text != texts[0].0))
    {
        labels.heading = Some(texts.remove(0).0);
    }
    Ok(labels)
}
