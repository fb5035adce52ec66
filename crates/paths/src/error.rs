use crate::finite::all_finite;

/// The most terms of an expansion.
pub const MAX_TERMS: usize = 1 << 16;
/// The most numbers in one result: 16 GiB of them.
const MAX_NUMBERS: usize = 1 << 31;

/// Why some numbers do not make a path, or a path cannot be summarised. Cases, channels and points count from 0.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs)]
pub enum Error {
    #[error(
        "case {case}, channel {channel}, point {point}: the value is {value}; use a finite number, or NaN for a gap"
    )]
    Value { case: usize, channel: usize, point: usize, value: f64 },
    #[error(
        "case {case}: the time stamp {value} is not finite, or too far from the case's others; correct or remove it"
    )]
    Stamp { case: usize, value: f64 },
    #[error("case {case}, channel {channel}: {stamps} time stamps for {values} values; give one stamp a value")]
    StampCount { case: usize, channel: usize, stamps: usize, values: usize },
    #[error("case {case}: the packed numbers are damaged; pack the paths again")]
    Packed { case: usize },
    #[error("expected {expected} channels, found {found}; every case needs the same channels")]
    Channels { expected: usize, found: usize },
    #[error("expected {expected} numbers for the covariates, found {found}; give a whole row for each case")]
    Covariates { expected: usize, found: usize },
    #[error("{values} values do not make whole cases of {channels} channels and {points} points; check the shape")]
    Shape { values: usize, channels: usize, points: usize },
    #[error("the {what} is {value}; use a finite number above 0")]
    NotPositive { what: &'static str, value: f64 },
    #[error(
        "channel {channel}: cannot scale with centre {centre} and spread {spread}; use finite numbers, and no \
         negative spread"
    )]
    Scaling { channel: usize, centre: f64, spread: f64 },
    #[error(
        "channel {channel}: the value {value:e} is absurdly far from those the scaling was made for; check its units"
    )]
    Extreme { channel: usize, value: f64 },
    #[error("cannot expand in {terms} terms; use 1 to {MAX_TERMS}")]
    Terms { terms: usize },
    #[error("expected {terms} terms for each channel, found {found} numbers; use the same order throughout")]
    TermCount { terms: usize, found: usize },
    #[error(
        "the result would hold {numbers} numbers, over the limit of {MAX_NUMBERS}; take fewer cases at a time, or \
         fewer terms"
    )]
    TooLarge { numbers: usize },
    #[error("the result is not finite; scale the values, or lower the horizon or the order")]
    Overflow,
    #[error("the time {time} is before the latest, {latest}; give each case's rows in time order")]
    OutOfOrder { time: f64, latest: f64 },
    /// A [`Store`](crate::Store) could not bring its cases from where they lie.
    #[error("{message}")]
    Unavailable { kind: std::io::ErrorKind, message: String },
    #[error(
        "{text:?} is no length for a window or a stride; give a number of rows from 1, or a duration such as 500ms, \
         2.5s, 2min or 1h"
    )]
    Extent { text: String },
}

impl Error {
    pub(crate) fn check_channels(expected: usize, found: usize) -> Result<(), Self> {
        if found == expected { Ok(()) } else { Err(Self::Channels { expected, found }) }
    }

    pub(crate) fn check_size(numbers: usize) -> Result<(), Self> {
        if numbers <= MAX_NUMBERS { Ok(()) } else { Err(Self::TooLarge { numbers }) }
    }

    pub(crate) fn check_finite(values: Vec<f64>) -> Result<Vec<f64>, Self> {
        if all_finite(&values) { Ok(values) } else { Err(Self::Overflow) }
    }
}
