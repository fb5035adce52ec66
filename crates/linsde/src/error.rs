use faer::MatRef;

use crate::limits::{MAX_TERMS, MAX_UNITS};

/// Why a network cannot be built or run.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs)]
pub enum Error {
    #[error("{what} is {} × {}, but must be {} × {}", found.0, found.1, expected.0, expected.1)]
    Shape { what: &'static str, expected: (usize, usize), found: (usize, usize) },
    #[error("{what} has an entry that is not finite")]
    NotFinite { what: &'static str },
    #[error("the state grows past the range of floating point; shorten the horizon, or use a more stable network")]
    Overflow,
    #[error("a network cannot have {units} units; use 1 to {MAX_UNITS}")]
    Units { units: usize },
    #[error("the noise scale is {value}; use 0, or a number from 1e-100 to 1e100")]
    NoiseScale { value: f64 },
    #[error("the network's response needs more than {MAX_TERMS} Legendre terms; shorten the horizon")]
    Stiff,
    #[error("cannot truncate at order {order}; use an order below {MAX_TERMS}")]
    Order { order: usize },
    #[error("cannot record the state at time {time}; give ascending times from 0 to the horizon, {horizon}")]
    Time { time: f64, horizon: f64 },
    #[error("a simulation needs at least one step")]
    NoSteps,
    #[error(transparent)]
    Paths(#[from] paths::Error),
    #[error(transparent)]
    Fitting(#[from] fitting::Error),
}

impl Error {
    /// Checks that `matrix` is finite and has this shape. `None` admits any number of columns.
    pub fn check_matrix(
        what: &'static str,
        matrix: MatRef<'_, f64>,
        rows: usize,
        columns: Option<usize>,
    ) -> Result<(), Self> {
        let expected = (rows, columns.unwrap_or(matrix.ncols()));
        if matrix.shape() != expected {
            return Err(Self::Shape { what, expected, found: matrix.shape() });
        }
        if matrix.is_all_finite() { Ok(()) } else { Err(Self::NotFinite { what }) }
    }
}
