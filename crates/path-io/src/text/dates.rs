//! Dates and times of day, as seconds. A date without a zone is in UTC.

use jiff::civil::{self, Date};

use super::{Notation, Stamp};
use crate::error::quote;
use crate::{DateOrder, Error};

/// A quick test for the commonest dates, which spares trying them as numbers.
pub(super) fn resembles(text: &str) -> bool {
    matches!(text.as_bytes(), [_, _, _, _, b'-', _, _, b'-', ..] | [_, _, b'/' | b':', ..])
}

pub(super) fn parse(text: &str, notation: &Notation) -> Result<Stamp, Error> {
    let read = |order| read(text, order, notation.compact_dates);
    let stamp = match notation.date_order {
        Some(order) => read(order),
        None if has_open_order(text) && read(DateOrder::DayFirst).or(read(DateOrder::MonthFirst)).is_some() => {
            let problem = format!("the dates do not show whether {} has the day or the month first", quote(text));
            return Err(Error::new(problem, "pass `date_order=day-first` or `date_order=month-first`"));
        }
        None => read(DateOrder::DayFirst),
    };
    stamp.ok_or_else(|| {
        let expected =
            if notation.only_dates { "a valid date, as the others are" } else { "a finite number or a valid date" };
        let problem = format!("the time stamp {} is not {expected}", quote(text));
        Error::new(problem, "write it as in 12.5 or 2024-03-01 08:00:00, or remove a row of units or totals")
    })
}

impl Notation {
    /// Settles the order of day and month from the first date that allows only one.
    pub fn learn_dates<'a>(&mut self, cells: impl Iterator<Item = &'a str>) {
        let only_order = |text| match [DateOrder::DayFirst, DateOrder::MonthFirst]
            .map(|order| read(text, order, false).map(|_| order))
        {
            [Some(order), None] | [None, Some(order)] => Some(order),
            _ => None,
        };
        self.date_order = self.date_order.or_else(|| cells.filter(|text| has_open_order(text)).find_map(only_order));
    }

    /// Whether the text is a date or a time of day, in either order of day and month.
    pub fn is_date(text: &str, compact: bool) -> bool {
        [DateOrder::DayFirst, DateOrder::MonthFirst].into_iter().any(|order| read(text, order, compact).is_some())
    }
}

/// Whether a date starts with its day and month in digits. Dots are only used with the day first.
fn has_open_order(text: &str) -> bool {
    matches!(text.as_bytes(), [_, b'/' | b'-', b'0'..=b'9', ..] | [_, _, b'/' | b'-', b'0'..=b'9', ..])
}

fn read(text: &str, order: DateOrder, compact: bool) -> Option<Stamp> {
    let Some(colon) = text.find(':') else {
        return Some(Stamp { whole: days(text, order, compact)? * 86_400, part: 0.0 });
    };
    let (date, time) = text.split_at(text[..colon].trim_end_matches(|digit: char| digit.is_ascii_digit()).len());
    let date = date.trim_end_matches([' ', 'T', 't', ',', '_']);
    let (seconds, part) = clock(time, date.is_empty())?;
    let days = if date.is_empty() { 0 } else { days(date, order, compact)? };
    Some(Stamp { whole: days * 86_400 + seconds, part })
}

/// The days since 1970, or in a pandas duration such as "3 days".
fn days(text: &str, order: DateOrder, compact: bool) -> Option<i64> {
    let mut parts = text.split(['-', '/', '.']);
    let parts = [(); 4].map(|()| parts.next().map(|part| (part.len(), digits(part))));
    let (year, month, day) = match parts {
        [Some((4, Some(year))), Some((_, Some(month))), Some((_, Some(day))), None] => (year, month, day),
        [Some((4, Some(year))), Some((2, Some(month))), None, None] if !text.contains('.') => (year, month, 1),
        [Some((8, Some(date))), None, None, None] if compact => (date / 10_000, date / 100 % 100, date % 100),
        [Some((_, Some(first))), Some((_, Some(second))), Some((width @ (2 | 4), Some(year))), None] => {
            let year = if width == 4 { year } else { 1969 + (year + 31) % 100 };
            let day_first = order == DateOrder::DayFirst || text.contains('.');
            if day_first { (year, second, first) } else { (year, first, second) }
        }
        _ => return worded_days(text),
    };
    Date::new(year.try_into().ok()?, month.try_into().ok()?, day.try_into().ok()?).ok().map(since_epoch)
}

fn worded_days(text: &str) -> Option<i64> {
    if let Some(count) = text.strip_suffix(" days").or(text.strip_suffix(" day")) {
        return digits(count);
    }
    let formats = ["%d-%b-%y", "%d-%b-%Y", "%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y", "%b %d %Y"];
    let worded = text.contains(|letter: char| letter.is_ascii_alphabetic());
    formats.iter().filter(|_| worded).find_map(|format| Date::strptime(format, text).ok()).map(since_epoch)
}

fn since_epoch(date: Date) -> i64 {
    date.duration_since(civil::date(1970, 1, 1)).as_hours() / 24
}

/// The seconds and their fraction in `h:m`, `h:m:s.f` or `m:s.f`, followed by AM, PM or a zone.
fn clock(text: &str, elapsed: bool) -> Option<(i64, f64)> {
    let (time, rest) = text.split_at(text.find(|c| !matches!(c, '0'..='9' | ':')).unwrap_or(text.len()));
    let (decimals, suffix) = rest.split_at(rest.find(|c| !matches!(c, '0'..='9' | '.' | ',')).unwrap_or(rest.len()));
    let mut parts = time.split(':').map(digits);
    let (hours, minutes, seconds) = match [(); 4].map(|()| parts.next()) {
        [Some(minutes), Some(seconds), None, None] if !decimals.is_empty() => (0, minutes?, seconds?),
        [Some(hours), Some(minutes), seconds, None] => (hours?, minutes?, seconds.unwrap_or(Some(0))?),
        _ => return None,
    };
    if minutes > 59 || seconds > 60 || hours > 24 && !elapsed {
        return None;
    }
    let (hours, zone) = match suffix.trim_start() {
        "AM" | "am" if hours <= 12 => (hours % 12, 0),
        "PM" | "pm" if hours <= 12 => (hours % 12 + 12, 0),
        "" | "Z" | "z" | "UTC" | "GMT" => (hours, 0),
        zone => (hours, zone_seconds(zone)?),
    };
    Some((hours * 3600 + minutes * 60 + seconds - zone, fraction(decimals)?))
}

/// Reads `+01`, `+0100` or `+01:00`.
fn zone_seconds(text: &str) -> Option<i64> {
    let (sign, rest) = text.split_at_checked(1)?;
    let (hours, minutes) = rest.split_at_checked(2)?;
    let minutes = if minutes.is_empty() { 0 } else { digits(minutes.trim_start_matches(':'))? };
    let seconds = digits(hours)? * 3600 + minutes * 60;
    (matches!(sign, "+" | "-") && minutes < 60).then_some(if sign == "+" { seconds } else { -seconds })
}

/// The value of a decimal mark and the digits after it. No text is zero.
pub(super) fn fraction(text: &str) -> Option<f64> {
    let Some(decimals) = text.get(1..).filter(|decimals| !decimals.is_empty()) else { return Some(0.0) };
    if !decimals.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    if text.starts_with('.') { fast_float2::parse(text).ok() } else { fast_float2::parse(format!(".{decimals}")).ok() }
}

fn digits(text: &str) -> Option<i64> {
    let add = |number, byte: u8| byte.is_ascii_digit().then(|| number * 10 + i64::from(byte - b'0'));
    if (1..=9).contains(&text.len()) { text.bytes().try_fold(0, add) } else { None }
}
