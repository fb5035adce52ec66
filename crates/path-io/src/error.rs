//! One error type, which says where, what, and what to do.

use std::{fmt, io};

use crate::Decimal;

/// Why a file could not be read or written, shown as `file:line: problem; remedy`.
///
/// An option is named in backticks, as [`ReadOptions`](crate::ReadOptions) spells it. Text from the file is in double
/// quotes.
#[derive(Debug)]
pub struct Error(Box<Details>);

#[derive(Debug)]
struct Details {
    file: Option<String>,
    place: Option<Place>,
    cause: Cause,
    /// The decimal mark that a cell showed, after the first rows had left it open.
    decimal: Option<Decimal>,
}

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error("{0}")]
    System(io::Error),
    #[error("{problem}; {remedy}")]
    Content { problem: String, remedy: String },
    #[error("{problem}; {remedy}")]
    Options { problem: String, remedy: String },
}

/// A line of text or a row of a binary table, counted from 1.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Place {
    Line(u64),
    Row(u64),
}

impl Place {
    /// Advice on leaving out the lines from this one to the `last`.
    pub fn leave_out(self, last: Self) -> String {
        match (self, last) {
            (Self::Line(first), Self::Line(last)) if first == last => format!("leave it out with `skip={first}`"),
            (Self::Line(first), Self::Line(last)) => format!("leave it out with `skip={first}-{last}`"),
            _ => "remove it".into(),
        }
    }
}

impl Error {
    /// What the operating system reported, if the fault is not in the content.
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        match &self.0.cause {
            Cause::System(error) => Some(error.kind()),
            Cause::Content { .. } | Cause::Options { .. } => None,
        }
    }

    /// Whether the options are at fault, whatever the file holds.
    pub fn is_in_options(&self) -> bool {
        matches!(self.0.cause, Cause::Options { .. })
    }

    pub(crate) fn in_options(problem: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self::caused_by(Cause::Options { problem: problem.into(), remedy: remedy.into() })
    }

    pub(crate) fn new(problem: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self::caused_by(Cause::Content { problem: problem.into(), remedy: remedy.into() })
    }

    pub(crate) fn damaged(what: &str, detail: impl fmt::Display) -> Self {
        Self::new(format!("the {what} is damaged or cut short ({detail})"), "copy or export it again")
    }

    /// Sets the place, unless a nearer caller has.
    pub(crate) fn at(mut self, place: Place) -> Self {
        self.0.place.get_or_insert(place);
        self
    }

    /// Sets the file, unless a nearer caller has.
    pub(crate) fn in_file(mut self, file: &std::path::Path) -> Self {
        let name = || if file == "-" { "<stdin>".into() } else { file.display().to_string() };
        self.0.file.get_or_insert_with(name);
        self
    }

    /// Sets the file that was being written.
    pub(crate) fn in_output(self, file: &std::path::Path) -> Self {
        self.in_file(if file == "-" { "<stdout>".as_ref() } else { file })
    }

    pub(crate) fn with_remedy(mut self, better: String) -> Self {
        if let Cause::Content { remedy, .. } = &mut self.0.cause {
            *remedy = better;
        }
        self
    }

    pub(crate) fn in_column(self, name: &str) -> Self {
        self.within("column", name)
    }

    /// Names the part of a file, such as an array, that the problem is in.
    pub(crate) fn within(mut self, part: &str, name: &str) -> Self {
        if let Cause::Content { problem, .. } = &mut self.0.cause {
            *problem = format!("in {part} {}, {problem}", quote(name));
        }
        self
    }

    /// For an error in a transposed table, whose lines are not those of the file.
    pub(crate) fn once_transposed(mut self) -> Self {
        if let Cause::Content { problem, remedy } = &mut self.0.cause {
            *problem = format!("once transposed, {problem}");
            if remedy.contains("`skip") {
                *remedy = "correct that column of the file, or leave it out with `drop`".into();
            }
        }
        self.0.place = self.0.place.map(|(Place::Line(row) | Place::Row(row))| Place::Row(row));
        self
    }

    /// A cell has shown the decimal mark, and earlier ones may have been read with the other.
    pub(crate) fn late_decimal(text: &str, mark: Decimal) -> Self {
        let name = if mark == Decimal::Comma { "comma" } else { "point" };
        let problem = format!("{text} has a decimal {name}, which the numbers before it did not show");
        let mut error = Self::new(problem, format!("pass `decimal={name}`"));
        error.0.decimal = Some(mark);
        error
    }

    /// The decimal mark with which reading should start again, if that is all that went wrong.
    pub(crate) fn decimal_to_retry(&self) -> Option<Decimal> {
        self.0.decimal
    }

    fn caused_by(cause: Cause) -> Self {
        Self(Box::new(Details { file: None, place: None, cause, decimal: None }))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.0.file, self.0.place) {
            (Some(file), Some(Place::Line(line))) => write!(out, "{file}:{line}: ")?,
            (Some(file), Some(Place::Row(row))) => write!(out, "{file}: row {row}: ")?,
            (Some(file), None) => write!(out, "{file}: ")?,
            (None, Some(Place::Line(row) | Place::Row(row))) => write!(out, "row {row}: ")?,
            (None, None) => {}
        }
        self.0.cause.fmt(out)
    }
}

impl std::error::Error for Error {}

/// Also recovers an [`Error`] that had to travel through [`io::Read`].
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        error.downcast().unwrap_or_else(|error| Self::caused_by(Cause::System(error)))
    }
}

impl From<paths::Error> for Error {
    fn from(error: paths::Error) -> Self {
        let message = error.to_string();
        let (problem, remedy) = message.rsplit_once("; ").unwrap_or((&message, "correct the case"));
        Self::new(problem, remedy)
    }
}

/// A user's text for a message: in quotes, cut short, and with control characters made visible.
pub(crate) fn quote(text: &str) -> String {
    let text = text.replace(crate::several::SEPARATOR, ", ");
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// The first few of some names, for a message.
pub(crate) fn list(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut names = names.into_iter();
    let shown = names.by_ref().take(12).map(|name| quote(name.as_ref())).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// An option with its value, for advice that can be copied: `id=subject,trial` or `time="Time (s)"`.
pub(crate) fn setting(option: &str, names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let value = names.into_iter().map(|name| name.as_ref().to_owned()).collect::<Vec<_>>().join(",");
    let is_plain = !value.is_empty() && value.chars().all(|letter| letter.is_alphanumeric() || "_,.".contains(letter));
    if is_plain { format!("`{option}={value}`") } else { format!("`{option}={}`", quote(&value)) }
}
