//! How recordings are cut into windows, and where each window came from.

use std::fmt;
use std::str::FromStr;

use pathlearn_runtime::Length;

use crate::Error;

/// The units of a duration, each with its length in seconds as a fraction.
const UNITS: [(&[&str], f64, f64); 6] = [
    (&["us", "µs"], 1.0, 1e6),
    (&["ms"], 1.0, 1e3),
    (&["s", "sec", "second", "seconds"], 1.0, 1.0),
    (&["min", "minute", "minutes"], 60.0, 1.0),
    (&["h", "hour", "hours"], 3600.0, 1.0),
    (&["d", "day", "days"], 86_400.0, 1.0),
];

/// A length along a recording, written as "128" for rows, or as "500ms", "2.5s", "2min", "1h" or "7d".
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extent {
    /// A number of rows.
    Rows(usize),
    /// A duration.
    Seconds(f64),
}

impl Extent {
    /// Whether it is finite and above 0.
    pub fn is_valid(self) -> bool {
        Length::from(self).is_valid()
    }
}

/// On a clock that counts seconds.
impl From<Extent> for Length {
    fn from(extent: Extent) -> Self {
        match extent {
            Extent::Rows(rows) => Self::Rows(rows),
            Extent::Seconds(seconds) => Self::Time(seconds),
        }
    }
}

/// From a clock that counts seconds.
impl From<Length> for Extent {
    fn from(length: Length) -> Self {
        match length {
            Length::Rows(rows) => Self::Rows(rows),
            Length::Time(seconds) => Self::Seconds(seconds),
        }
    }
}

impl From<usize> for Extent {
    fn from(rows: usize) -> Self {
        Self::Rows(rows)
    }
}

impl FromStr for Extent {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let lower = text.trim().to_lowercase();
        let (number, unit) = lower.split_at(lower.trim_end_matches(char::is_alphabetic).len());
        let extent = match UNITS.iter().find(|(names, ..)| names.contains(&unit)) {
            Some((_, seconds, parts)) => {
                number.trim().parse().ok().map(|count: f64| Self::Seconds(count * seconds / parts))
            }
            None => lower.parse().ok().map(Self::Rows),
        };
        extent.filter(|extent| extent.is_valid()).ok_or_else(|| Error::Extent { text: text.into() })
    }
}

/// The shortest spelling that reads back as the same value.
impl fmt::Display for Extent {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Rows(rows) => write!(out, "{rows}"),
            Self::Seconds(duration) => {
                let counts = UNITS.iter().rev().map(|(names, seconds, parts)| (duration * parts / seconds, names[0]));
                let spellings = counts.filter(|(count, _)| *count >= 1.0).map(|(count, unit)| format!("{count}{unit}"));
                let shortest = spellings.filter(|text| text.parse() == Ok(*self)).min_by_key(String::len);
                out.write_str(&shortest.unwrap_or_else(|| format!("{duration}s")))
            }
        }
    }
}

/// How long windows are, and how far apart they start.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Windowing {
    /// The length of a window.
    pub window: Extent,
    /// From the start of one window to the start of the next.
    pub stride: Extent,
}

/// Where a window was cut from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cut {
    /// The recording, counted from 0 within its data set.
    pub recording: usize,
    /// The window's first row, counted from 0 within the recording, in time order.
    pub first_row: usize,
    /// How many rows it has.
    pub rows: usize,
    /// The run of one label that it belongs to, counted from 0 within the recording. A new one starts where the label
    /// changes, after unlabelled rows and after an outage. With a numeric target or none, only an outage starts one.
    pub stretch: usize,
}
