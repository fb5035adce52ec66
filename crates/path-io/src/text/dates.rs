//! Dates and times of day, as seconds. A date without a zone is in UTC.

use jiff::civil::{self, Date, Time};
use jiff::fmt::strtime;
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;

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
    pub fn learn_dates<'a>(&mut self, cells: impl Iterator<Item = &'a str> + Clone) -> Result<(), Error> {
        if self.date_order.is_some() {
            return Ok(());
        }
        let only_order = |text| match [DateOrder::DayFirst, DateOrder::MonthFirst]
            .map(|order| read(text, order, false).map(|_| order))
        {
            [Some(order), None] | [None, Some(order)] => Some(order),
            _ => None,
        };
        self.date_order = cells.clone().filter(|text| has_open_order(text)).find_map(only_order);
        // 24-03-01 and 24-03-02 are a day apart, or a year.
        let span = |order| {
            let mut days = cells.clone().filter(|text| has_short_year(text)).map(|text| read(text, order, false));
            let first = days.next()??.whole;
            days.try_fold(0, |span: u64, day| Some(span.max(day?.whole.abs_diff(first))))
        };
        let usual = self.date_order.unwrap_or(DateOrder::DayFirst);
        if span(DateOrder::YearFirst).zip(span(usual)).is_some_and(|(year_first, usual)| 30 * year_first < usual) {
            let example = cells.clone().find(|text| has_short_year(text)).unwrap_or_default();
            let problem = format!("the dates do not show whether {} has the year first", quote(example));
            return Err(Error::new(problem, "pass `date_order=year-first`, or else `date_order=day-first`"));
        }
        Ok(())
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

fn has_short_year(text: &str) -> bool {
    matches!(
        text.as_bytes(),
        [_, _, b'/' | b'-' | b'.', _, _, b'/' | b'-' | b'.', _, _]
            | [_, _, b'/' | b'-' | b'.', _, _, b'/' | b'-' | b'.', _, _, b' ' | b'T', ..]
    )
}

fn read(text: &str, order: DateOrder, compact: bool) -> Option<Stamp> {
    if let Some(stamp) = iso(text) {
        return Some(stamp);
    }
    let Some(colon) = text.find(':') else {
        return days(text, order)
            .map(|days| Stamp { whole: days * 86_400, part: 0.0 })
            .or_else(|| in_digits(text, compact));
    };
    let (date, time) = text.split_at(text[..colon].trim_end_matches(|digit: char| digit.is_ascii_digit()).len());
    let date = date.trim_end_matches([' ', 'T', 't', ',', '_']);
    let (seconds, part) = clock(time, date.is_empty())?;
    let days =
        if date.is_empty() { 0 } else { days(date, order).or_else(|| Some(in_digits(date, true)?.whole / 86_400))? };
    Some(Stamp { whole: days * 86_400 + seconds, part })
}

/// Reads ISO 8601 with hyphens. The name of a zone is no use without its offset, as no table of zones is built in.
fn iso(text: &str) -> Option<Stamp> {
    let pieces = Pieces::parse(Some(text).filter(|text| text.as_bytes().get(4) == Some(&b'-'))?).ok()?;
    let offset = pieces.to_numeric_offset().or(pieces.time_zone_annotation().is_none().then_some(Offset::UTC))?;
    let clock = pieces.time().unwrap_or_default().duration_since(Time::midnight());
    let whole = since_epoch(pieces.date()) * 86_400 + clock.as_secs() - i64::from(offset.seconds());
    Some(Stamp { whole, part: f64::from(clock.subsec_nanos()) / 1e9 })
}

/// Reads 20240301T085959, and if `compact` also 202403, 20240301 and 20240301085959, which could be numbers.
fn in_digits(text: &str, compact: bool) -> Option<Stamp> {
    let (whole, decimals) = text.split_at(text.find(['.', ',']).unwrap_or(text.len()));
    let whole = whole.strip_suffix('Z').unwrap_or(whole);
    let (date, time) = whole.split_at_checked(whole.len().min(8))?;
    let time = time.strip_prefix(['T', '_', ' ', '-']).or(compact.then_some(time))?;
    let field =
        |text: &str, at: usize, unset| text.get(at..at + 2).map_or(Some(unset), |two| digits(two)?.try_into().ok());
    let year = digits(date.get(..4)?).filter(|year| (1900..=2100).contains(year))?;
    if !matches!((date.len(), time.len()), (6, 0) | (8, 0 | 2 | 4 | 6 | 9)) || !whole.is_ascii() {
        return None;
    }
    let day = Date::new(year as i16, field(date, 4, 1)?, field(date, 6, 1)?).ok()?;
    let clock = Time::new(field(time, 0, 0)?, field(time, 2, 0)?, field(time, 4, 0)?, 0).ok()?;
    let part = match time.get(6..).filter(|thousandths| !thousandths.is_empty()) {
        Some(thousandths) => digits(thousandths)? as f64 / 1000.0,
        None => fraction(decimals.trim_end_matches('Z')).filter(|&part| part == 0.0 || time.len() == 6)?,
    };
    Some(Stamp { whole: since_epoch(day) * 86_400 + clock.duration_since(Time::midnight()).as_secs(), part })
}

/// The date that a spreadsheet writes as a count of days, to the millisecond.
pub(super) fn from_serial_day(days: f64) -> Stamp {
    const DAY_OF_1970: f64 = 25_569.0;
    Stamp::from_ticks(((days - DAY_OF_1970) * 86_400_000.0).round() as i64, 1000)
}

/// The days since 1970, or in a pandas duration such as "3 days".
fn days(text: &str, order: DateOrder) -> Option<i64> {
    let mut parts = text.split(['-', '/', '.']);
    let parts = [(); 4].map(|()| parts.next().map(|part| (part.len(), digits(part))));
    let (year, month, day) = match parts {
        [Some((4, Some(year))), Some((_, Some(month))), Some((_, Some(day))), None] => (year, month, day),
        [Some((4, Some(year))), Some((2, Some(month))), None, None] if !text.contains('.') => (year, month, 1),
        [Some((2, Some(year))), Some((_, Some(month))), Some((1 | 2, Some(day))), None]
            if order == DateOrder::YearFirst =>
        {
            (full_year(year), month, day)
        }
        [Some((_, Some(first))), Some((_, Some(second))), Some((width @ (2 | 4), Some(year))), None] => {
            let year = if width == 4 { year } else { full_year(year) };
            let day_first = order == DateOrder::DayFirst || text.contains('.');
            if day_first { (year, second, first) } else { (year, first, second) }
        }
        _ => return worded_days(text),
    };
    Date::new(year.try_into().ok()?, month.try_into().ok()?, day.try_into().ok()?).ok().map(since_epoch)
}

/// Two digits stand for a year from 1969 to 2068, as in POSIX.
fn full_year(year: i64) -> i64 {
    if year < 69 { 2000 + year } else { 1900 + year }
}

fn worded_days(text: &str) -> Option<i64> {
    if let Some(count) = text.strip_suffix(" days").or(text.strip_suffix(" day")) {
        return digits(count);
    }
    // A year of two digits is tried first, as "%Y" would take 99 for the year 99.
    let formats = [
        "%d-%b-%y",
        "%d-%b-%Y",
        "%d %b %y",
        "%d %b %Y",
        "%d %B %y",
        "%d %B %Y",
        "%d/%b/%y",
        "%d/%b/%Y",
        "%d%b%y",
        "%d%b%Y",
        "%b %d, %y",
        "%b %d, %Y",
        "%B %d, %y",
        "%B %d, %Y",
        "%b %d %y",
        "%b %d %Y",
    ];
    let worded = text.contains(|letter: char| letter.is_ascii_alphabetic())
        && text.ends_with(|last: char| last.is_ascii_digit());
    formats
        .iter()
        .filter(|_| worded && text.len() > 5)
        .find_map(|format| Date::strptime(format, text).ok())
        .map(since_epoch)
}

fn since_epoch(date: Date) -> i64 {
    date.duration_since(civil::date(1970, 1, 1)).as_hours() / 24
}

/// The seconds and their fraction in `h:m`, `h:m:s.f` or `m:s.f`, followed by AM, PM or a zone.
///
/// jiff has no clock for `elapsed` times past 24 hours, and is slower on the others (see docs/performance.md).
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
    let offset = ["%:z", "%z", "%:::z"].into_iter().find_map(|format| strtime::parse(format, text).ok()?.offset())?;
    Some(offset.seconds().into())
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
