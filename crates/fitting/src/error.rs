/// Why a shared step of a fit failed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs)]
pub enum Error {
    #[error("{what} is not finite; look for extreme values in the data, or rescale it")]
    NotFinite { what: &'static str },
    #[error("a matrix is not positive definite to working precision; raise the penalty or rescale the data")]
    NotPositive,
    #[error("expected {expected} {what}, found {found}")]
    Count { what: &'static str, expected: usize, found: usize },
    #[error("case {case} has the weight {value}; weights must be finite and not negative")]
    Weight { case: usize, value: f64 },
    #[error("all case weights are zero; give some cases a positive weight")]
    ZeroWeights,
}

impl Error {
    pub(crate) fn check_count(what: &'static str, expected: usize, found: usize) -> Result<(), Self> {
        if expected == found { Ok(()) } else { Err(Self::Count { what, expected, found }) }
    }
}
