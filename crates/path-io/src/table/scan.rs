//! Divides an ordinary line into cells and reads its values, in one pass.
//!
//! A number's parser finds its end, so its bytes are read once. The result is what [`split`](super::split) and the
//! cells' own methods would give.

use super::Cell;
use super::split::trim;
use crate::text::{Notation, leading_number};
use crate::{Decimal, Stamp};

/// What becomes of a column's cells.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reading {
    Text,
    /// It is a stamp, and a number among them is not a date in disguise.
    Stamp,
    /// It is the value in this place among those of its row.
    Value(u32),
}

/// Where a row is read to: a reading and a cell for each column, and the row's values. A value's cell is left as it was.
pub(crate) struct Scan<'s, 'a> {
    pub readings: &'s [Reading],
    pub notation: &'s Notation,
    pub cells: &'s mut [Cell<'a>],
    pub values: &'s mut [f64],
}

impl<'a> Scan<'_, 'a> {
    /// Reads a line, as if empty cells followed its last, and returns how many it has for the columns.
    ///
    /// It gives up on anything out of the ordinary, on any fault, and on a line whose cells are all empty.
    #[inline]
    pub fn line(self, line: &'a [u8], delimiter: u8) -> Option<usize> {
        if !matches!(delimiter, b',' | b';' | b'\t' | b'|') || matches!(line.last(), Some(b';' | b' ')) {
            return None;
        }
        let has_points = self.notation.decimal != Some(Decimal::Comma);
        let (mut rest, mut count, mut is_filled) = (line, 1, false);
        for (&reading, cell) in self.readings.iter().zip(self.cells) {
            let ends_cell = |end: usize| rest.get(end).is_none_or(|&next| next == delimiter);
            let number = if has_points && reading != Reading::Text { leading_number(rest) } else { None };
            let end = match (reading, number) {
                (Reading::Value(at), Some((number, end))) if ends_cell(end) => {
                    (self.values[at as usize], is_filled) = (number, true);
                    end
                }
                (Reading::Stamp, Some((number, end))) if ends_cell(end) && number.abs() < Stamp::SPLIT_FROM => {
                    (*cell, is_filled) = (Cell::Float(number), true);
                    end
                }
                _ => {
                    let (text, end) = leading_text(rest, delimiter).filter(|&(_, end)| ends_cell(end))?;
                    match reading {
                        Reading::Text => *cell = Cell::Text(text),
                        Reading::Stamp => *cell = stamp_cell(text),
                        Reading::Value(at) => self.values[at as usize] = Cell::Text(text).value(self.notation).ok()?,
                    }
                    is_filled |= !text.is_empty();
                    end
                }
            };
            count += usize::from(end < rest.len());
            rest = rest.get(end + 1..).unwrap_or_default();
        }
        (is_filled && rest.is_empty()).then_some(count.min(self.readings.len()))
    }
}

/// A count such as the milliseconds of an epoch keeps every digit as an integer.
fn stamp_cell(text: &str) -> Cell<'_> {
    text.parse().ok().filter(|&whole| whole > 0).map_or(Cell::Text(text), Cell::Integer)
}

/// The trimmed text up to the next delimiter or quote, or within a pair of quotes, and the bytes that it takes up.
#[inline(always)]
fn leading_text(bytes: &[u8], delimiter: u8) -> Option<(&str, usize)> {
    let (text, end) = match bytes.strip_prefix(b"\"") {
        Some(inside) => inside.iter().position(|&byte| byte == b'"').map(|length| (&inside[..length], length + 2))?,
        None => {
            let end = bytes.iter().position(|&byte| byte == delimiter || byte == b'"').unwrap_or(bytes.len());
            (&bytes[..end], end)
        }
    };
    // SAFETY: ASCII is UTF-8.
    let text = if text.is_ascii() { unsafe { str::from_utf8_unchecked(text) } } else { str::from_utf8(text).ok()? };
    Some((trim(text), end))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::table::split;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_scanned_line_means_what_its_split_cells_do(
            parts in prop::collection::vec(r#"(-?[0-9]{1,20}(\.[0-9]{0,9})?|nan|inf|NA|"[0-9,é]{0,3}"|[;" \te+]){0,2}"#, 1..5),
            delimiter in prop::sample::select(vec![",", ";", "\t"]),
            decimal in prop::sample::select(vec![None, Some(Decimal::Point), Some(Decimal::Comma)]),
        ) {
            let (line, delimiter) = (parts.join(delimiter), delimiter.as_bytes()[0]);
            let (readings, notation) = ([Reading::Value(0), Reading::Stamp, Reading::Text], Notation { decimal, ..<_>::default() });
            let (mut cells, mut values, mut divided) = ([Cell::EMPTY; 3], [0.0], Vec::new());
            let scan = Scan { readings: &readings, notation: &notation, cells: &mut cells, values: &mut values };
            if let Some(count) = scan.line(line.as_bytes(), delimiter) {
                split(&line, delimiter, &mut divided).unwrap();
                prop_assert_eq!(count, divided.len().min(3));
                prop_assert!(divided.iter().skip(3).all(Cell::is_empty));
                divided.resize(3, Cell::EMPTY);
                prop_assert_eq!(format!("{:?}", values[0]), format!("{:?}", divided[0].value(&notation).unwrap()));
                prop_assert_eq!(cells[1].stamp(&notation).ok(), divided[1].stamp(&notation).ok());
                prop_assert_eq!(cells[2], divided[2]);
            }
        }
    }
}
