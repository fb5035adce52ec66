//! What a caller can say about a file that the file does not say itself.

mod checks;
mod keywords;
mod line_ranges;
mod pattern;

use std::collections::HashSet;
use std::path::PathBuf;

use paths::{Extent, Windowing};
use serde::Deserialize;

use keywords::{joined, names, parsed};
pub use line_ranges::LineRanges;
pub(crate) use pattern::Fit;
pub use pattern::NamePattern;

/// How to read a file. The default recognises the format, the layout and the usual column names.
///
/// It can be deserialised from a map of keywords. There a list of columns may also be one text, as in `"a,b"`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "clap", derive(clap::Args), command(about = None, long_about = None))]
pub struct ReadOptions {
    /// The format of a text file, where its content leaves doubt
    #[cfg_attr(feature = "clap", arg(long))]
    pub format: Option<Format>,
    /// The layout of a table, where its columns leave doubt
    #[cfg_attr(feature = "clap", arg(long))]
    pub layout: Option<Layout>,
    /// The column that names each case, or several that do so together
    #[cfg_attr(feature = "clap", arg(long, value_name = "COLUMNS", value_delimiter = ','))]
    #[serde(deserialize_with = "names")]
    pub id: Vec<String>,
    /// The column of time stamps, or a date column and a clock column
    #[cfg_attr(feature = "clap", arg(long, value_name = "COLUMNS", value_delimiter = ','))]
    #[serde(deserialize_with = "names")]
    pub time: Vec<String>,
    /// The column that names each row's channel
    #[cfg_attr(feature = "clap", arg(long, value_name = "COLUMN"))]
    #[serde(deserialize_with = "parsed")]
    pub channel: Option<String>,
    /// The column of values in a fully long table
    #[cfg_attr(feature = "clap", arg(long, value_name = "COLUMN"))]
    #[serde(deserialize_with = "parsed")]
    pub value: Option<String>,
    /// The column of class labels, or several as in A,B ("first" or "last" in a file without a header)
    #[cfg_attr(feature = "clap", arg(long, value_name = "COLUMNS"))]
    #[serde(deserialize_with = "joined")]
    pub label: Option<String>,
    /// The column of numeric targets, or several as in A,B ("first" or "last" in a file without a header)
    #[cfg_attr(feature = "clap", arg(long, value_name = "COLUMNS"))]
    #[serde(deserialize_with = "joined")]
    pub target: Option<String>,
    /// The column that groups cases, such as the subject
    #[cfg_attr(feature = "clap", arg(long, value_name = "COLUMN"))]
    #[serde(deserialize_with = "parsed")]
    pub group: Option<String>,
    /// Covariates: columns of numbers or text with one value a case, such as age,sex
    #[cfg_attr(feature = "clap", arg(long, value_name = "COLUMNS", value_delimiter = ','))]
    #[serde(deserialize_with = "names")]
    pub r#static: Vec<String>,
    /// Covariates whose numbers are codes, such as a site's, and no quantities
    #[cfg_attr(feature = "clap", arg(long, value_name = "COLUMNS", value_delimiter = ','))]
    #[serde(deserialize_with = "names")]
    pub categorical: Vec<String>,
    /// The columns or channels to read (the columns of a wide or fully long table are further channels)
    #[cfg_attr(feature = "clap", arg(long, value_name = "COLUMNS", value_delimiter = ','))]
    #[serde(deserialize_with = "names")]
    pub channels: Vec<String>,
    /// Columns or channels to leave out
    #[cfg_attr(feature = "clap", arg(long, value_name = "COLUMNS", value_delimiter = ','))]
    #[serde(deserialize_with = "names")]
    pub drop: Vec<String>,
    /// A second file of labels, targets or covariates, joined by id, or by order where there are no ids
    #[cfg_attr(feature = "clap", arg(long, value_name = "FILE"))]
    #[serde(deserialize_with = "parsed")]
    pub labels: Option<PathBuf>,
    /// Read no labels: a UCR file has values only, and a table's label column is left out
    #[cfg_attr(feature = "clap", arg(long))]
    pub no_labels: bool,
    /// As `no_labels`, but only for tables: a file without a header still gives up its label field.
    #[cfg_attr(feature = "clap", arg(skip))]
    #[serde(skip)]
    pub skip_label_column: bool,
    /// Read a long table without ids as a single case
    #[cfg_attr(feature = "clap", arg(long))]
    pub one_case: bool,
    /// Cut each recording into cases of this many rows, or of a duration such as 500ms, 2.5s, 2min or 1h
    #[cfg_attr(feature = "clap", arg(long, value_name = "LENGTH"))]
    #[serde(deserialize_with = "parsed")]
    pub window: Option<Extent>,
    /// The rows or the time from the start of one window to the start of the next (by default, the window)
    #[cfg_attr(feature = "clap", arg(long, value_name = "LENGTH"))]
    #[serde(deserialize_with = "parsed")]
    pub stride: Option<Extent>,
    /// The label of the rows between events; a window that holds any other label takes it
    #[cfg_attr(feature = "clap", arg(long, value_name = "LABEL"))]
    #[serde(deserialize_with = "parsed")]
    pub background: Option<String>,
    /// Whether what is to be learnt from a recording's rows is numbers or classes, if the caller knows its task.
    #[cfg_attr(feature = "clap", arg(skip))]
    #[serde(skip)]
    pub numeric_targets: Option<bool>,
    /// For a window that is a duration: the seconds in one unit of stamps that name none, where a model says so.
    #[cfg_attr(feature = "clap", arg(skip))]
    #[serde(skip)]
    pub assumed_unit: Option<f64>,
    /// Likewise, the seconds between rows that have no stamps.
    #[cfg_attr(feature = "clap", arg(skip))]
    #[serde(skip)]
    pub assumed_spacing: Option<f64>,
    /// The points a second in data without time stamps
    #[cfg_attr(feature = "clap", arg(long, value_name = "HZ"))]
    #[serde(deserialize_with = "parsed")]
    pub rate: Option<f64>,
    /// The names of the columns, for a table without a header; a last "..." numbers the rest
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAMES", value_delimiter = ','))]
    #[serde(deserialize_with = "names")]
    pub columns: Vec<String>,
    /// Lines of text to leave out, counted from 1, as in 1-13,15
    #[cfg_attr(feature = "clap", arg(long, value_name = "LINES"))]
    #[serde(deserialize_with = "joined")]
    pub skip: Option<LineRanges>,
    /// Make columns of the parts of each file's name, as in '{label}_{speaker}_{take}'; {channel} joins files
    #[cfg_attr(feature = "clap", arg(long, value_name = "PATTERN"))]
    #[serde(deserialize_with = "parsed")]
    pub name: Option<NamePattern>,
    /// How to read a date such as 01/02/2024
    #[cfg_attr(feature = "clap", arg(long, value_name = "ORDER"))]
    pub date_order: Option<DateOrder>,
    /// The decimal mark; the other one then divides thousands
    #[cfg_attr(feature = "clap", arg(long, value_name = "MARK"))]
    pub decimal: Option<Decimal>,
    /// The character between cells; a space stands for runs of spaces
    #[cfg_attr(feature = "clap", arg(long, value_name = "CHARACTER"))]
    #[serde(deserialize_with = "parsed")]
    pub delimiter: Option<char>,
    /// The encoding of text that is not UTF-8 and has no byte-order mark, such as windows-1252
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME"))]
    #[serde(deserialize_with = "parsed")]
    pub encoding: Option<String>,
    /// The sheet of a workbook that has several
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME"))]
    pub sheet: Option<String>,
    /// The cases are in the columns of a table, or along the last axis of an array
    #[cfg_attr(feature = "clap", arg(long))]
    pub transpose: bool,
    /// An array is (cases, time, channels), or (time, channels) for one recording
    #[cfg_attr(feature = "clap", arg(long))]
    pub channels_last: bool,
    /// An array is (cases, channels, time), or (channels, time) for one recording, whatever its sizes suggest
    #[cfg_attr(feature = "clap", arg(long))]
    pub channels_first: bool,
    /// The channels that a model needs. They are kept even if they look like second clocks or counters.
    #[cfg_attr(feature = "clap", arg(skip))]
    #[serde(skip)]
    pub needed_channels: Vec<String>,
    /// The covariates of a model. They are read where the data have them.
    #[cfg_attr(feature = "clap", arg(skip))]
    #[serde(skip)]
    pub known_covariates: Vec<String>,
    /// The several labels or targets of a model. They are read where the data have them, unless others are named.
    #[cfg_attr(feature = "clap", arg(skip))]
    #[serde(skip)]
    pub known_targets: Vec<String>,
    /// The column that grouped a model's training cases. It groups these too, where they have it.
    #[cfg_attr(feature = "clap", arg(skip))]
    #[serde(skip)]
    pub known_group: Option<String>,
    /// Called often while a file is read, so that a caller can stop the reading by unwinding.
    #[cfg_attr(feature = "clap", arg(skip))]
    #[serde(skip)]
    pub checkpoint: Option<fn()>,
}

impl ReadOptions {
    /// How recordings are cut, if they are.
    pub fn windowing(&self) -> Option<Windowing> {
        self.window.map(|window| Windowing { window, stride: self.stride.unwrap_or(window) })
    }

    /// Whether an option gives the column a role.
    pub(crate) fn names_column(&self, name: &str) -> bool {
        let singles = [&self.channel, &self.value, &self.label, &self.target, &self.group].into_iter().flatten();
        let lists = self.id.iter().chain(&self.time).chain(&self.channels).chain(self.covariates());
        singles.chain(lists).chain(&self.learnt(|_| false)).any(|given| given.eq_ignore_ascii_case(name))
    }

    /// The columns of labels or targets. A name with commas in it is that of several, unless a column `exists` by it.
    pub(crate) fn learnt(&self, exists: impl Fn(&str) -> bool) -> Vec<String> {
        match self.target.as_ref().or(self.label.as_ref()) {
            Some(whole) if !whole.contains(',') || exists(whole) => vec![whole.clone()],
            Some(several) => {
                several.split(',').map(str::trim).filter(|name| !name.is_empty()).map(String::from).collect()
            }
            None => self.known_targets.iter().filter(|name| exists(name)).cloned().collect(),
        }
    }

    /// The option that names those columns.
    pub(crate) fn learnt_option(&self) -> &'static str {
        if self.target.is_some() { "target" } else { "label" }
    }

    /// The covariates that the caller named.
    pub(crate) fn named_covariates(&self) -> impl Iterator<Item = &String> {
        self.r#static.iter().chain(&self.categorical)
    }

    /// Every covariate to read, once each: those of a model that are not dropped, and then the caller's.
    pub(crate) fn covariates(&self) -> Vec<&String> {
        let is_kept = |name: &&String| !self.drop.iter().any(|dropped| dropped.eq_ignore_ascii_case(name));
        let mut seen = HashSet::new();
        let all = self.known_covariates.iter().filter(is_kept).chain(self.named_covariates());
        all.filter(|name| seen.insert(name.to_lowercase())).collect()
    }

    /// Whether a table needs no id column.
    pub(crate) fn is_recording(&self) -> bool {
        self.one_case || self.window.is_some()
    }
}

/// A text format. Binary formats are always told by their first bytes.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum Format {
    /// The format of aeon and sktime
    Ts,
    /// Weka's format, flat or relational
    Arff,
    /// A row a case, label first, with no header
    Ucr,
    /// A table with a header
    Csv,
}

/// What a row of a table holds.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum Layout {
    /// One time of one case, with a column a channel
    Long,
    /// One value, with its case, channel and time
    FullyLong,
    /// One case, with a column a time point
    Wide,
}

/// What the first number in a date is.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum DateOrder {
    /// 01/02/2024 is in February
    DayFirst,
    /// 01/02/2024 is in January
    MonthFirst,
    /// 24/02/01 is in 2024
    YearFirst,
}

/// The mark between a number's whole part and its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum Decimal {
    /// 1,234.5
    Point,
    /// 1.234,5
    Comma,
}
