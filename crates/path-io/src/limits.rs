//! Input past these limits is refused as soon as it is met.

use crate::Error;

/// The bytes in one line of text.
pub const LINE_BYTES: usize = 128 << 20;
/// The bytes in one row that is read as it arrives.
pub const ROW_BYTES: usize = 1 << 20;
/// The cells in one row of a table.
pub const COLUMNS: usize = 4_000_000;
/// The channels of a data set.
pub const CHANNELS: usize = 10_000;
/// The arrays in an `.npz` file.
pub const ARRAYS: usize = 200;
/// How deep the cells and structs of a `.mat` file may be nested.
pub const NESTING: usize = 16;
/// How many times its own size a compressed file may unpack to, beyond [`UNPACKED_BYTES`].
pub const EXPANSION: u64 = 250;
/// The size that any compressed file may unpack to.
pub const UNPACKED_BYTES: u64 = 4 << 20;

pub(crate) fn check_channels(channels: usize) -> Result<(), Error> {
    if channels <= CHANNELS {
        return Ok(());
    }
    let problem = format!("{channels} channels are over the limit of {CHANNELS}");
    Err(Error::new(problem, "check that time points are not being read as channels, or choose some with `channels`"))
}

pub(crate) fn most_unpacked(packed: u64) -> u64 {
    packed.saturating_mul(EXPANSION).saturating_add(UNPACKED_BYTES)
}

pub(crate) fn check_expansion(packed: u64, unpacked: u64, remedy: &str) -> Result<(), Error> {
    if unpacked <= most_unpacked(packed) {
        return Ok(());
    }
    Err(Error::new(format!("the data unpack to over {EXPANSION} times their size, which is the limit"), remedy))
}

pub(crate) fn check_columns(columns: usize) -> Result<(), Error> {
    if columns <= COLUMNS {
        return Ok(());
    }
    let problem = format!("a row has more cells than the limit of {COLUMNS}");
    Err(Error::new(problem, "store so long a case as a long table"))
}
