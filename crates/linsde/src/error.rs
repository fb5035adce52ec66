use faer::MatRef;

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
