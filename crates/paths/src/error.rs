/// Why some numbers do not make a path. Cases, channels and points count from 0.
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
    #[error("expected {expected} channels, found {found}; every case needs the same channels")]
    Channels { expected: usize, found: usize },
    #[error("{values} values do not make whole cases of {channels} channels and {points} points; check the shape")]
    Shape { values: usize, channels: usize, points: usize },
}
