//! A sheet of an Excel workbook, as CSV. From there on it is read as any other table.

use std::fmt::Write;
use std::fs::File;
use std::io::{self, BufReader, Cursor};

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx};

use super::archive::Archive;
use super::guard::guard;
use crate::error::{Place, list, quote, setting};
use crate::text::Bytes;
use crate::{Decimal, Error, ReadOptions, limits};

type Workbook = Xlsx<BufReader<File>>;

const TOO_LARGE: &str = "save the sheet as CSV";

/// The filled part of a row. Rows and columns count from 0.
struct Line {
    row: usize,
    first: usize,
    last: usize,
    text: String,
}

pub(super) fn open(mut archive: Archive, options: &ReadOptions) -> Result<Bytes, Error> {
    options.refuse("a workbook", &["delimiter", "encoding", "channels_first", "channels_last"])?;
    // The library sets no limit of its own.
    for index in 0..archive.names.len() {
        archive.unpack(index, &mut io::sink(), TOO_LARGE)?;
    }
    let size = archive.size;
    let mut workbook = guard("workbook", || Workbook::new(BufReader::new(archive.into_file())))?;
    let sheet = choose_sheet(&mut workbook, options)?;
    let lines = read_lines(&mut workbook, &sheet, size, options)?;
    let first = lines.iter().map(|line| line.first).min().unwrap_or(0);
    let last = lines.iter().map(|line| line.last).max().unwrap_or(0);
    limits::check_expansion(size, (lines.len() * (last - first)) as u64, TOO_LARGE)?;
    // Empty rows are kept, so that a line's number in a message is the row's number in the sheet.
    let (mut csv, mut row) = (String::new(), 0);
    for line in lines {
        csv += &"\n".repeat(line.row - row);
        csv += &",".repeat(line.first - first);
        csv += &line.text;
        csv += &",".repeat(last - line.last);
        row = line.row;
    }
    Ok(Box::new(Cursor::new(csv)))
}

/// The sheet that the caller named, or the only visible one that could hold the table.
fn choose_sheet(workbook: &mut Workbook, options: &ReadOptions) -> Result<String, Error> {
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    if let Some(wanted) = &options.sheet {
        let found = sheets.iter().find(|sheet| sheet.name.trim().to_lowercase() == wanted.trim().to_lowercase());
        return found.map(|sheet| sheet.name.clone()).ok_or_else(|| {
            let remedy = format!("name one of {}", list(sheets.iter().map(|sheet| &sheet.name)));
            Error::new(format!("there is no sheet {} for `sheet`", quote(wanted)), remedy)
        });
    }
    let (mut tables, mut notes) = (Vec::new(), Vec::new());
    for sheet in sheets.into_iter().filter(|sheet| sheet.visible == SheetVisible::Visible) {
        match holding(workbook, &sheet.name)? {
            Holding::Table => tables.push(sheet.name),
            Holding::Notes => notes.push(sheet.name),
            Holding::Nothing => {}
        }
    }
    let filled = if tables.is_empty() { notes } else { tables };
    match &filled[..] {
        [] => Err(Error::new("the workbook is empty", "check that it was saved whole")),
        [only] => Ok(only.clone()),
        [first, ..] => {
            let remedy = format!("choose one, as in {}, or save it by itself", setting("sheet", [first]));
            Err(Error::new(format!("any of the sheets {} could hold the table", list(&filled)), remedy))
        }
    }
}

enum Holding {
    Nothing,
    /// A single column of text.
    Notes,
    Table,
}

fn holding(workbook: &mut Workbook, sheet: &str) -> Result<Holding, Error> {
    let mut cells = guard("workbook", || workbook.worksheet_cells_reader(sheet))?;
    let mut column_of_text = None;
    while let Some(cell) = guard("workbook", || cells.next_cell())? {
        let (_, column) = cell.get_position();
        match cell.get_value() {
            DataRef::Empty => {}
            DataRef::String(_) | DataRef::SharedString(_) if *column_of_text.get_or_insert(column) == column => {}
            _ => return Ok(Holding::Table),
        }
    }
    Ok(if column_of_text.is_some() { Holding::Notes } else { Holding::Nothing })
}

fn read_lines(workbook: &mut Workbook, sheet: &str, size: u64, options: &ReadOptions) -> Result<Vec<Line>, Error> {
    let mut cells = guard("workbook", || workbook.worksheet_cells_reader(sheet))?;
    let (mut lines, mut bytes) = (Vec::<Line>::new(), 0);
    while let Some(cell) = guard("workbook", || cells.next_cell_with_formula())? {
        let (row, column) = (cell.pos.0 as usize, cell.pos.1 as usize);
        if cell.value == DataRef::Empty {
            let Some(formula) = cell.formula else { continue };
            let problem = format!("the formula {} was saved without its value", quote(&formula));
            let error = Error::new(problem, "open the workbook in a spreadsheet, and save it again");
            return Err(error.at(Place::Line(row as u64 + 1)));
        }
        let is_in_order = lines.last().is_none_or(|line| (line.row, line.last) < (row, column));
        if !is_in_order || row >= 1 << 20 || column >= 1 << 14 {
            return Err(Error::damaged("workbook", "a cell is out of order, or outside the sheet"));
        }
        let mut line = lines.pop_if(|line| line.row == row).unwrap_or(Line {
            row,
            first: column,
            last: column,
            text: String::new(),
        });
        let before = line.text.len();
        line.text.extend(std::iter::repeat_n(',', column - line.last));
        line.last = column;
        push_cell(&mut line.text, &cell.value, options);
        bytes += (line.text.len() - before) as u64;
        limits::check_expansion(size, bytes, TOO_LARGE)?;
        lines.push(line);
    }
    Ok(lines)
}

fn push_cell(line: &mut String, value: &DataRef<'_>, options: &ReadOptions) {
    let quoted = |text: &str| format!("\"{}\"", text.replace('"', "\"\"").replace(['\n', '\r'], " "));
    *line += &match value {
        DataRef::Float(number) if options.decimal == Some(Decimal::Comma) => {
            quoted(&number.to_string().replace('.', ","))
        }
        DataRef::Float(number) => number_text(*number),
        DataRef::Int(number) => number.to_string(),
        DataRef::Bool(truth) => truth.to_string().to_uppercase(),
        DataRef::DateTime(time) => time_text(time),
        DataRef::SharedString(text) => quoted(text),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => quoted(text),
        DataRef::Error(error) => quoted(&error.to_string()),
        DataRef::Empty => String::new(),
    };
}

/// A number that cannot be misread. Beside a cell of text such as "12,5", the point in "1.234" would divide thousands.
fn number_text(number: f64) -> String {
    let text = number.to_string();
    let could_be_thousands =
        (1.0..1000.0).contains(&number.abs()) && text.split('.').nth(1).is_some_and(|decimals| decimals.len() == 3);
    if could_be_thousands { text + "0" } else { text }
}

/// A date, a time or both. Excel counts days, and a duration or a time of day has no date.
fn time_text(time: &ExcelDateTime) -> String {
    let days = time.as_f64();
    if days < 0.0 && time.is_duration() {
        return (days * 86_400.0).to_string();
    }
    if time.is_duration() || days < 1.0 {
        let micros = (days * 86_400e6).round() as u64;
        let (minutes, seconds) = (micros / 60_000_000, (micros % 60_000_000) as f64 / 1e6);
        return format!("{:02}:{:02}:{seconds:09.6}", minutes / 60, minutes % 60);
    }
    // The library's own conversion to a date and a time may overflow far beyond the year 9999.
    if days > 3e6 {
        return days.to_string();
    }
    let (year, month, day, hour, minute, second, milli) = time.to_ymd_hms_milli();
    let mut text = format!("{year}-{month:02}-{day:02}");
    if (hour, minute, second, milli) != (0, 0, 0, 0) {
        _ = write!(text, " {hour:02}:{minute:02}:{second:02}.{milli:03}");
    }
    text
}
