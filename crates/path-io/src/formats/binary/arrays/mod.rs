//! The arrays of a `.npy`, `.npz` or `.mat` file. They are cases with their labels, or the columns of a table.

mod array;
mod cases;
mod named;
mod recording;

pub(super) use array::{Array, Items};
pub(crate) use named::Arrays;
