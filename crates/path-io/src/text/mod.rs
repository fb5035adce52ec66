//! From bytes to lines, and from text to numbers, stamps and names.

mod dates;
mod decimal;
mod escape;
mod input;
mod lines;
mod number;
mod spelling;
mod stamp;
mod units;

pub use escape::{escape, unescape};
pub use spelling::Spelling;
pub use stamp::Stamp;
pub(crate) use {
    escape::normalise,
    input::{Bytes, Input},
    lines::{Batch, Lines, closing_quote, utf8},
    number::{Evidence, Notation, is_gap, leading_number, push_values, unpadded},
    units::{seconds_in, time_column, unit_in_name, words},
};
