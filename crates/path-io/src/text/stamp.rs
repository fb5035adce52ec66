//! Time stamps that keep their precision far from zero.

use std::fmt;

use super::{Notation, dates};
use crate::{Decimal, Error};

/// A number as a file gave it, or a date as Unix seconds. Epoch stamps keep every nanosecond.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stamp {
    /// Zero for small stamps, which `part` holds well enough.
    pub(crate) whole: i64,
    pub(crate) part: f64,
}

/// Stamps of these sizes are split. The difference of two whole parts cannot overflow.
const LARGE: std::ops::Range<f64> = Stamp::SPLIT_FROM..4e18;

impl Stamp {
    /// A smaller stamp is just its nearest float.
    pub(crate) const SPLIT_FROM: f64 = 1e6;

    /// The time since `origin`. With a case's first stamp as the origin, it is the time that a reader gives the path.
    pub fn since(self, origin: Self) -> f64 {
        self.offset(origin) - origin.part
    }

    /// The nearest float.
    pub fn value(self) -> f64 {
        self.whole as f64 + self.part
    }

    /// The time since the whole part of `origin`.
    pub(crate) fn offset(self, origin: Self) -> f64 {
        self.whole.saturating_sub(origin.whole) as f64 + self.part
    }

    /// The stamp `time` later, in a case of this duration. It undoes the rounding in [`Self::since`] where it can.
    pub(crate) fn after(self, time: f64, duration: f64) -> Self {
        let sum = self.part + time;
        if self.part == 0.0 {
            return Self { part: sum, ..self };
        }
        let size = self.part.abs() + if self.whole == 0 { time } else { duration };
        let scale = 10f64.powi((14.0 - size.log10().floor()).clamp(0.0, 22.0) as i32);
        let short = (sum * scale).round() / scale;
        let same = short - self.part == time || self.whole != 0 && (short - sum).abs() <= 2.0 * f64::EPSILON * size;
        let part = if same { short } else { sum };
        if self.whole == 0 || !(-LARGE.end..0.0).contains(&part) {
            return Self { part, ..self };
        }
        let fraction = part - part.floor();
        Self { whole: self.whole + part.floor() as i64, part: (fraction * scale).round() / scale }
    }

    /// The inverse of [`Self::offset`], to the nanosecond.
    pub(crate) fn from_offset(origin: Self, offset: f64) -> Self {
        if origin.whole == 0 || offset.abs() >= LARGE.end {
            return Self { part: offset, ..origin };
        }
        // The sum that made the offset rounded away the digits past its fifteenth.
        let scale = 10f64.powi((14.0 - offset.abs().log10().floor()).clamp(0.0, 9.0) as i32);
        let fraction = offset - offset.floor();
        Self { whole: origin.whole + offset.floor() as i64, part: (fraction * scale).round() / scale }
    }

    #[inline]
    pub(crate) fn from_float(number: f64) -> Self {
        if !LARGE.contains(&number.abs()) {
            return Self { whole: 0, part: number };
        }
        let whole = number as i64;
        Self { whole, part: number - whole as f64 }
    }

    pub(crate) fn from_integer(whole: i64) -> Self {
        if LARGE.contains(&(whole as f64).abs()) { Self { whole, part: 0.0 } } else { Self::from_float(whole as f64) }
    }

    pub(crate) fn from_ticks(ticks: i64, per_second: i64) -> Self {
        Self { whole: ticks.div_euclid(per_second), part: ticks.rem_euclid(per_second) as f64 / per_second as f64 }
    }

    /// Reads a number, a date, a time of day, or a date with its time.
    pub(crate) fn parse(text: &str, notation: &Notation) -> Result<Self, Error> {
        if notation.compact_dates {
            let of_number = |error| dates::parse(&notation.finite(text).ok_or(error)?.to_string(), notation);
            return dates::parse(text, notation).or_else(of_number);
        }
        if notation.only_dates || dates::resembles(text) {
            return dates::parse(text, notation);
        }
        let number = match notation.number(text) {
            Ok(number) if number.is_finite() => number,
            Err(error) if text.contains(',') && !text.contains(char::is_alphabetic) => return Err(error),
            _ => return dates::parse(text, notation),
        };
        if notation.serial_days {
            return Ok(dates::from_serial_day(number));
        }
        let rounded = Self::from_float(number);
        if rounded.whole == 0 {
            return Ok(rounded);
        }
        // Epoch nanoseconds need every digit, even with separators between the thousands.
        let decimal_mark =
            if text.matches('.').count() > 1 || notation.decimal == Some(Decimal::Comma) { ',' } else { '.' };
        let is_separator = |letter: char| letter != decimal_mark && (!letter.is_ascii() || ",. '".contains(letter));
        let is_grouped = text.len() > 20 && text.matches(is_separator).count() > 1;
        let text = if is_grouped { &text.replace(is_separator, "") } else { text };
        let (whole, fraction) = text.split_at(text.find(['.', ',']).unwrap_or(text.len()));
        Ok(match (whole.parse::<i64>(), dates::fraction(fraction)) {
            (Ok(whole), Some(part)) if whole.abs_diff(rounded.whole) < 1024 => {
                Self { whole, part: part.copysign(number) }
            }
            _ => rounded,
        })
    }
}

impl fmt::Display for Stamp {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let whole = i128::from(self.whole) + self.part as i128;
        if self.whole == 0 || self.part.abs() >= LARGE.end {
            write!(out, "{}", self.value())
        } else if self.part.fract() == 0.0 {
            write!(out, "{whole}")
        } else if whole >= 0 && self.part > 0.0 {
            write!(out, "{whole}{}", self.part.to_string().trim_start_matches(|digit| digit != '.'))
        } else {
            write!(out, "{}", self.value())
        }
    }
}
