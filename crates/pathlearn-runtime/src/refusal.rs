//! Why some input gets no answer.

/// A fault in what the caller gave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The memory is too small.
    Memory,
    /// The values, times or covariates are too few or too many.
    Count,
    /// The values are too extreme to score.
    Overflow,
    /// A value is infinite.
    Value,
    /// A time is not finite, or is out of order.
    Time,
    /// A unit, a scale, a window, a stride or a cost is not valid.
    Setting,
    /// A stream has no window to answer by.
    NoWindow,
    /// A stream was asked to smooth answers that are not labels.
    NoLabels,
    /// A stream holds as many rows as it can, or has finished and has events left.
    Full,
    /// The case is unlike any that the model could answer.
    Mismatch(Mismatch),
}

/// The ways in which a case can be unlike any that a model could answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mismatch {
    /// It has no values.
    Empty,
    /// Its spacing and its duration are far from training's, as they are in another unit.
    Pace,
    /// It covers too little of the training axis.
    Axis,
    /// It has long gaps over so many points of that axis.
    Hole(usize),
    /// It has no stamps, and another number of points than that axis.
    Unplaced,
    /// It was cut with another window.
    Window,
    /// It has the rows of a window, from a much faster or slower sensor.
    Rate,
    /// It is a recording that was not cut into windows.
    Uncut,
}
