//! What a stream reports.

use crate::{Answer, Mismatch};

/// Something that a row, or the end of the rows, brought about.
#[derive(Clone, Debug, PartialEq)]
pub struct Event<T = f64> {
    /// The case.
    pub id: String,
    /// The time of the latest row that it rests on.
    pub time: T,
    /// What it is.
    pub kind: EventKind<T>,
}

/// The kinds of [`Event`].
#[derive(Clone, Debug, PartialEq)]
pub enum EventKind<T = f64> {
    /// An answer was due.
    Answer(Answer),
    /// The case has had another label for a while.
    Change {
        /// When the label began.
        start: T,
        /// Its place among the model's classes, or `None` if the rows are unfamiliar.
        class: Option<usize>,
    },
    /// An answer was due, and there is none. Without a mismatch, the values were too extreme.
    Unscored(Option<Mismatch>),
    /// The row at this time lay far ahead of the rows before and after it, and was passed over.
    Stray,
    /// So many rows in turn were late that the case's clock must have been set back. It starts afresh.
    Restarted,
    /// The case's rows keep coming more than a window apart, so none can fill.
    Sparse,
    /// The case has passed 5,000 rows, which each answer must read. Since no stride was given, answers now come after
    /// every 50th row, and that step doubles whenever the case's length does.
    Long,
    /// The case was forgotten to make room for another.
    Forgotten,
}
