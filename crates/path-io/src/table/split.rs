//! Divides a line of text into cells.
//!
//! `csv-core` copies each cell, which is slower (see docs/performance.md), and cannot divide at runs of blanks.

use super::Cell;
use crate::text::closing_quote;
use crate::{Error, limits};

/// Appends the trimmed cells of a line. A space as the delimiter stands for any run of blanks.
pub(crate) fn split<'a>(line: &'a str, delimiter: u8, cells: &mut Vec<Cell<'a>>) -> Result<(), Error> {
    let blanks = delimiter == b' ';
    let line = if delimiter == b';' { line } else { without_closing_semicolon(line) };
    let mut rest = if blanks { line.trim() } else { line };
    while cells.len() < limits::COLUMNS {
        rest = &rest[rest.bytes().take_while(|&byte| byte == b' ' || blanks && byte == b'\t').count()..];
        let cell_end = |text: &str| text.bytes().position(|byte| byte == delimiter || blanks && byte == b'\t');
        let quoted = rest.strip_prefix('"').and_then(|inside| {
            let (text, after) = inside.split_at(closing_quote(inside.as_bytes())?);
            let end = cell_end(after);
            let cell = if text.contains('"') { Cell::Doubled(trim(text)) } else { Cell::Text(trim(text)) };
            after[1..end.unwrap_or(after.len())].trim().is_empty().then(|| (cell, end.map(|end| 1 + text.len() + end)))
        });
        let (cell, end) = quoted.unwrap_or_else(|| {
            let end = cell_end(rest);
            (Cell::Text(trim(&rest[..end.unwrap_or(rest.len())])), end)
        });
        cells.push(cell);
        let Some(end) = end else { return Ok(()) };
        rest = &rest[end + 1..];
    }
    limits::check_columns(cells.len() + 1)
}

/// Some loggers close each row with a semicolon.
#[inline]
fn without_closing_semicolon(line: &str) -> &str {
    if line.ends_with([';', ' ']) { line.trim_end_matches([';', ' ']) } else { line }
}

/// Also removes the padding of fixed-width exports, and the byte-order marks of files that were joined.
#[inline]
pub(super) fn trim(text: &str) -> &str {
    match text.as_bytes() {
        [] | [b'!'..=b'~'] | [b'!'..=b'~', .., b'!'..=b'~'] => text,
        _ => text.trim_matches(|blank: char| blank.is_whitespace() || matches!(blank, '\0' | '\u{feff}' | '\u{200b}')),
    }
}
