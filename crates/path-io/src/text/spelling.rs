//! Writes stamps back as a recording wrote them.

use jiff::Timestamp;
use jiff::tz::{Offset, TimeZone};

use super::Notation;
use crate::{DateOrder, Stamp};

const YEAR_FIRST: [&str; 4] = ["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y%m%d"];
const DAY_FIRST: [&str; 7] = ["%d/%m/%Y", "%d.%m.%Y", "%d-%m-%Y", "%-d/%-m/%Y", "%-d.%-m.%Y", "%d %b %Y", "%d-%b-%Y"];
const MONTH_FIRST: [&str; 3] = ["%m/%d/%Y", "%-m/%-d/%Y", "%m-%d-%Y"];
const CLOCKS: [&str; 5] = ["%H:%M:%S", "%H:%M", "%-H:%M:%S", "%-H:%M", "%H%M%S"];
const ZONES: [&str; 5] = ["", "Z", " UTC", "%:z", "%z"];

/// How a recording writes its stamps.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Spelling {
    /// As plain numbers.
    Number,
    /// A pattern for `strftime`, and the offset from UTC at which the clock runs.
    Date { pattern: String, offset: Offset },
}

impl Spelling {
    /// The usual pattern that writes `stamp` as `text`, or else ISO 8601.
    pub(crate) fn of_date(text: &str, stamp: Stamp, notation: &Notation) -> Self {
        let offset = ["%:z", "%z"].into_iter().find_map(|zone| {
            let ending = &text[text.rfind(['+', '-']).filter(|&at| text[..at].contains(':'))?..];
            jiff::fmt::strtime::parse(zone, ending).ok()?.offset()
        });
        let offset = offset.unwrap_or(Offset::UTC);
        let digits = text.rsplit_once('.').map_or(0, |(_, end)| end.bytes().take_while(u8::is_ascii_digit).count());
        let fraction = format!("%H:%M:%S%.{}f", digits.clamp(1, 9));
        let others: &[&str] =
            if notation.date_order == Some(DateOrder::MonthFirst) { &MONTH_FIRST } else { &DAY_FIRST };
        let dates = || YEAR_FIRST.iter().chain(others);
        let mut patterns: Vec<String> = dates().map(|date| date.to_string()).collect();
        for (clock, zone) in CLOCKS.into_iter().chain([&*fraction]).flat_map(|clock| ZONES.map(|zone| (clock, zone))) {
            patterns.push(format!("{clock}{zone}"));
            patterns.extend(dates().flat_map(|date| [" ", "T", ""].map(|gap| format!("{date}{gap}{clock}{zone}"))));
        }
        let found = patterns.into_iter().find(|pattern| format(stamp, pattern, offset).is_some_and(|it| it == text));
        found.map_or_else(|| Self::iso(stamp.value()), |pattern| Self::Date { pattern, offset })
    }

    /// ISO 8601 for dates like this one, in `seconds` since 1970, and without the date if it is a time of day.
    pub fn iso(seconds: f64) -> Self {
        let is_clock = (0.0..86_400.0).contains(&seconds);
        Self::Date { pattern: if is_clock { "%H:%M:%S" } else { "%Y-%m-%d %H:%M:%S" }.into(), offset: Offset::UTC }
    }

    /// As [`Self::write`], for a time that is a float. Of a date, that holds the microseconds and no more.
    pub fn write_time(&self, time: f64) -> String {
        match self {
            Self::Number => time.to_string(),
            Self::Date { .. } => self.write(Stamp::from_ticks((time * 1e6).round() as i64, 1_000_000)),
        }
    }

    /// A stamp that is finer than the pattern gets the seconds and the digits that it needs.
    pub fn write(&self, stamp: Stamp) -> String {
        let Self::Date { pattern, offset } = self else { return stamp.to_string() };
        let has_seconds = stamp.value().rem_euclid(60.0) != 0.0;
        let has_clock = (stamp.value() + f64::from(offset.seconds())).rem_euclid(86_400.0) != 0.0;
        let pattern = match pattern {
            _ if pattern.contains("%S%.") => pattern.clone(),
            _ if pattern.contains("%S") => pattern.replace("%S", "%S%.f"),
            _ if pattern.contains("%M") && has_seconds => pattern.replace("%M", "%M:%S%.f"),
            _ if !pattern.contains("%M") && has_clock => format!("{pattern} %H:%M:%S%.f"),
            _ => pattern.clone(),
        };
        format(stamp, &pattern, *offset).unwrap_or_else(|| stamp.to_string())
    }
}

fn format(stamp: Stamp, pattern: &str, offset: Offset) -> Option<String> {
    let nanoseconds = i128::from(stamp.whole) * 1_000_000_000 + (stamp.part * 1e9).round() as i128;
    let zoned = Timestamp::from_nanosecond(nanoseconds).ok()?.to_zoned_datetime(TimeZone::fixed(offset));
    jiff::fmt::strtime::format(pattern, &zoned).ok()
}
