//! Numbers as people write them.

use super::decimal::short_decimal;
use super::utf8;
use crate::error::quote;
use crate::{DateOrder, Decimal, Error, ReadOptions};

/// How one file writes its numbers and dates. What is not settled is told from each cell, or refused.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Notation {
    pub decimal: Option<Decimal>,
    pub evidence: Evidence,
    /// Semicolons divide the cells, which is done where the comma is the decimal mark.
    pub semicolons: bool,
    pub date_order: Option<DateOrder>,
    /// A number among the stamps is a damaged date.
    pub only_dates: bool,
    /// 20240301 is a date.
    pub compact_dates: bool,
    /// 45352 is a date, as spreadsheets count them.
    pub serial_days: bool,
}

/// What the first rows showed of the decimal mark.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Evidence {
    /// They showed the mark, or both marks, or the caller named it.
    #[default]
    Enough,
    /// They had only whole numbers.
    Nothing,
    /// They had only such numbers as 1.234, which were taken to have this decimal mark.
    Ambiguous(Decimal),
}

impl Notation {
    pub fn new(options: &ReadOptions, delimiter: Option<u8>) -> Self {
        let (decimal, date_order) = (options.decimal, options.date_order);
        Self { decimal, date_order, semicolons: delimiter == Some(b';'), ..Self::default() }
    }

    /// Reads either decimal mark, to look at cells before a file's own notation is known.
    pub fn lenient() -> Self {
        Self { semicolons: true, ..Self::default() }
    }

    /// Settles the decimal mark, if some of the cells can be read with one mark only and none with the other only.
    pub fn learn_decimal<'a>(&mut self, cells: impl Iterator<Item = &'a str> + Clone) {
        if self.decimal.is_some() && self.evidence == Evidence::Enough {
            return;
        }
        let marked = cells.filter(|cell| cell.contains(['.', ',']));
        let has_commas = marked.clone().any(|cell| cell.contains(',') && parse(cell, Decimal::Comma).is_some());
        let has_points = marked.clone().any(|cell| !cell.contains(',') && parse(cell, Decimal::Point).is_some());
        let mut marks = marked.filter_map(only_mark);
        (self.decimal, self.evidence) = match marks.next() {
            Some(Decimal::Point) if !has_commas => (Some(Decimal::Point), Evidence::Enough),
            Some(first) => (marks.all(|mark| mark == first).then_some(first), Evidence::Enough),
            None if has_points => (None, Evidence::Ambiguous(Decimal::Point)),
            None if has_commas && self.semicolons => (Some(Decimal::Comma), Evidence::Ambiguous(Decimal::Comma)),
            None => (None, Evidence::Nothing),
        };
    }

    /// A finite number, or NaN for a gap.
    #[inline]
    pub fn number(&self, text: &str) -> Result<f64, Error> {
        match leading_number(text.as_bytes()) {
            Some((number, end)) if end == text.len() && self.decimal != Some(Decimal::Comma) => Ok(number),
            _ if text.is_empty() => Ok(f64::NAN),
            _ => self.unusual_number(text),
        }
    }

    pub fn finite(&self, text: &str) -> Option<f64> {
        self.number(text).ok().filter(|number| number.is_finite())
    }

    fn unusual_number(&self, text: &str) -> Result<f64, Error> {
        let refuse = |problem: &str, remedy: &str| Err(Error::new(format!("{} {problem}", quote(text)), remedy));
        let usual = self.semicolons.then_some(Decimal::Comma);
        let shown = match self.evidence {
            Evidence::Enough => None,
            Evidence::Nothing => {
                only_mark(text).or(usual.filter(|&mark| text.contains(',') && parse(text, mark).is_some()))
            }
            Evidence::Ambiguous(_) => only_mark(text),
        };
        if let Some(mark) = shown.filter(|&mark| mark != self.decimal.unwrap_or(Decimal::Point)) {
            return Err(Error::late_decimal(&quote(text), mark));
        }
        let mark = self.decimal.or_else(|| only_mark(text)).or(usual);
        match parse(text, mark.unwrap_or(Decimal::Point)) {
            Some(number) if number.is_infinite() => refuse("is not finite", "use a finite number, or NaN for a gap"),
            Some(_) if mark.is_none() && text.contains(',') => {
                refuse("could have a decimal comma or a thousands separator", "pass `decimal=comma` or `decimal=point`")
            }
            Some(number) => Ok(number),
            None if is_gap(text) => Ok(f64::NAN),
            None if only_mark(text).is_some() => {
                refuse("has another decimal mark than the rest of the file", "use one mark, and name it with `decimal`")
            }
            None => refuse("is not a number", "correct it, or write NaN for a gap"),
        }
    }
}

/// The finite number or NaN at the start, and its length. A minus is taken off without a branch, which the processor
/// would guess wrong half of the time.
#[inline(always)]
pub(crate) fn leading_number(text: &[u8]) -> Option<(f64, usize)> {
    let [first, second] = [0, 1].map(|at| text.get(at).copied().unwrap_or(0));
    let minus = usize::from((first == b'-') & second.is_ascii_digit());
    // With `or_else`, the compiler may leave the usual case behind a call too, which halves the speed of reading.
    let (size, end) = match short_decimal(&text[minus..]) {
        Some(found) => found,
        None => any_number(&text[minus..])?,
    };
    Some((f64::from_bits(size.to_bits() | (minus as u64) << 63), minus + end))
}

#[inline(never)]
fn any_number(text: &[u8]) -> Option<(f64, usize)> {
    fast_float2::parse_partial::<f64, _>(text).ok().filter(|(size, _)| !size.is_infinite())
}

/// Whether the text stands for a missing value.
pub(crate) fn is_gap(text: &str) -> bool {
    ["", "?", "nan", "na", "n/a", "#n/a", "<na>", "null", "none"].iter().any(|gap| gap.eq_ignore_ascii_case(text))
}

fn only_mark(text: &str) -> Option<Decimal> {
    match (parse(text, Decimal::Point), parse(text, Decimal::Comma)) {
        (Some(_), None) => Some(Decimal::Point),
        (None, Some(_)) => Some(Decimal::Comma),
        _ => None,
    }
}

/// Reads a number whose whole part may be in groups of three.
fn parse(text: &str, mark: Decimal) -> Option<f64> {
    let (mark, other) = if mark == Decimal::Point { ('.', ',') } else { (',', '.') };
    let (mut plain, mut len) = ([0; 64], 0);
    // The digits since the last thousands separator, if there has been one.
    let (mut group, mut in_whole_part) = (None, true);
    for character in text.chars() {
        if character == other || matches!(character, ' ' | '\u{a0}' | '\u{202f}' | '\'' | '’') {
            let first = matches!(plain[..len], [b'+' | b'-', b'1'..=b'9', ..] | [b'1'..=b'9', ..])
                && plain[..len].iter().filter(|byte| byte.is_ascii_digit()).count() <= 3;
            if !in_whole_part || !group.map_or(first, |digits| digits == 3) {
                return None;
            }
            group = Some(0);
            continue;
        }
        in_whole_part &= character.is_ascii_digit() || len == 0 && character != mark;
        group = group.map(|digits| digits + usize::from(in_whole_part));
        *plain.get_mut(len)? = match character {
            '−' => b'-',
            _ if character == mark => b'.',
            _ => u8::try_from(character).ok()?,
        };
        len += 1;
    }
    fast_float2::parse(&plain[..len]).ok().filter(|_| group.is_none_or(|digits| digits == 3))
}

/// Appends the numbers of a list divided by commas.
pub(crate) fn push_values(list: &[u8], values: &mut Vec<f64>) -> Result<(), Error> {
    let mut rest = list.trim_ascii();
    while !rest.is_empty() {
        let (value, end) = match leading_number(rest) {
            Some((value, end)) if rest.get(end).is_none_or(|&next| next == b',') => (value, end),
            _ => {
                let end = memchr::memchr(b',', rest).unwrap_or(rest.len());
                (Notation::default().number(utf8(&rest[..end])?.trim().trim_matches(['\'', '"']))?, end)
            }
        };
        values.push(value);
        rest = rest.get(end + 1..).unwrap_or_default();
    }
    Ok(())
}

/// The length that is left when the gaps at the end of all channels are taken for padding.
pub(crate) fn unpadded<'a>(channels: impl IntoIterator<Item = &'a [f64]>) -> usize {
    let length = |values: &[f64]| values.iter().rposition(|value| !value.is_nan()).map_or(0, |last| last + 1);
    channels.into_iter().map(length).max().unwrap_or(0)
}
