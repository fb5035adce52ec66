//! One cell of a table, read as a value, a stamp or a name.

use std::borrow::Cow;

use crate::text::{Notation, is_gap, normalise};
use crate::{Error, Stamp, unescape};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cell<'a> {
    /// Trimmed text. An empty one is a missing value of any type.
    Text(&'a str),
    /// CSV text in which each quote is doubled.
    Doubled(&'a str),
    Float(f64),
    Integer(i64),
    Instant(Stamp),
}

impl<'a> Cell<'a> {
    pub const EMPTY: Cell<'static> = Cell::Text("");

    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Text(""))
    }

    /// Equality, quicker for short texts.
    #[inline]
    pub fn repeats(&self, other: &Self) -> bool {
        if let (Self::Text(a), Self::Text(b)) = (self, other) { same(a, b) } else { self == other }
    }

    pub fn is_gap(&self) -> bool {
        self.as_text().is_some_and(is_gap)
    }

    pub fn as_text(&self) -> Option<&'a str> {
        if let Self::Text(text) | Self::Doubled(text) = *self { Some(text) } else { None }
    }

    /// An id, a label or the name of a channel.
    #[inline(always)]
    pub fn name(&self) -> Cow<'a, str> {
        self.plain_name().map_or_else(|| self.unusual_name(), Cow::Borrowed)
    }

    /// That name, if it is just the cell's text.
    #[inline(always)]
    pub fn plain_name(&self) -> Option<&'a str> {
        let Self::Text(text) = *self else { return None };
        text.bytes().all(|byte| byte.is_ascii() && byte != b'\'').then_some(text)
    }

    #[inline(never)]
    fn unusual_name(&self) -> Cow<'a, str> {
        match *self {
            Self::Text(text) => normalise(unescape(text)),
            Self::Doubled(text) => normalise(unescape(text)).replace("\"\"", "\"").into(),
            Self::Float(number) => number.to_string().into(),
            Self::Integer(number) => number.to_string().into(),
            Self::Instant(stamp) => stamp.to_string().into(),
        }
    }

    /// A finite number, or NaN for a gap. True and false are 1 and 0.
    #[inline]
    pub fn value(&self, notation: &Notation) -> Result<f64, Error> {
        match *self {
            Self::Text(text) | Self::Doubled(text) => notation.number(text).or_else(|error| {
                let truth = ["false", "true"].iter().position(|word| word.eq_ignore_ascii_case(text));
                truth.map(|truth| truth as f64).ok_or(error)
            }),
            Self::Float(number) if number.is_infinite() => notation.number(&number.to_string()),
            Self::Float(number) => Ok(number),
            Self::Integer(number) => Ok(number as f64),
            Self::Instant(stamp) => Ok(stamp.value()),
        }
    }

    /// The finite number that it holds, with either decimal mark.
    pub fn number(&self) -> Option<f64> {
        let could_be_one =
            |text: &str| !text.starts_with(|first: char| first.is_alphabetic() && !"tTfF".contains(first));
        self.as_text()
            .is_none_or(could_be_one)
            .then(|| self.value(&Notation::lenient()).ok())?
            .filter(|number| number.is_finite())
    }

    /// Whether it is text, and no number, date or gap.
    pub fn is_word(&self) -> bool {
        self.number().is_none() && !self.is_gap() && !self.is_date()
    }

    #[inline(always)]
    pub fn stamp(&self, notation: &Notation) -> Result<Stamp, Error> {
        let is_plain = !notation.compact_dates && !notation.serial_days;
        match *self {
            Self::Text(text) | Self::Doubled(text) => Stamp::parse(text, notation),
            Self::Float(number) if number.is_finite() && is_plain => Ok(Stamp::from_float(number)),
            Self::Integer(number) if is_plain => Ok(Stamp::from_integer(number)),
            Self::Instant(stamp) => Ok(stamp),
            Self::Float(_) | Self::Integer(_) => Stamp::parse(&self.name(), notation),
        }
    }

    pub fn is_date(&self) -> bool {
        matches!(self, Self::Instant(_)) || self.as_text().is_some_and(|text| Notation::is_date(text, false))
    }

    /// Whether it is a number, or was meant as one, as "12 kg" and "$5" were.
    pub fn resembles_number(&self) -> bool {
        let starts_as_one = |text: &str| {
            let bare = text.trim_start_matches(['+', '-', '−', '.', '<', '>', '(', '$', '€', '£', ' ']);
            bare.starts_with(char::is_numeric) || ["inf", "infinity"].iter().any(|word| word.eq_ignore_ascii_case(bare))
        };
        let is_one = self.value(&Notation::default()).is_ok_and(f64::is_finite);
        !self.is_date() && (is_one || self.as_text().is_none_or(starts_as_one))
    }
}

/// Equality without a call, for ids and labels. They are short, and tend to differ at the end.
#[inline]
pub(super) fn same(a: &str, b: &str) -> bool {
    a.len() == b.len() && a.bytes().rev().zip(b.bytes().rev()).all(|(a, b)| a == b)
}
