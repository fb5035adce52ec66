//! The times of rows, kept in the caller's own form.

use std::fmt::Debug;

/// The time of a row: a float, or a file's [`Stamp`](path_io::Stamp), which keeps epoch times to the nanosecond.
pub trait Time: Copy + Debug {
    /// How long after `origin` it is.
    fn since(self, origin: Self) -> f64;
    /// The nearest float.
    fn value(self) -> f64;
}

impl Time for f64 {
    fn since(self, origin: Self) -> f64 {
        self - origin
    }

    fn value(self) -> f64 {
        self
    }
}

#[cfg(feature = "path-io")]
impl Time for path_io::Stamp {
    fn since(self, origin: Self) -> f64 {
        self.since(origin)
    }

    fn value(self) -> f64 {
        self.value()
    }
}
