/// Why a bound cannot be stated.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs)]
pub enum Error {
    #[error("{what} is {value}; use {wanted}")]
    Parameter { what: &'static str, value: f64, wanted: &'static str },
    #[error("this bound needs at least {needed} cases, and there are {found}")]
    TooFew { needed: usize, found: usize },
    #[error("this bound needs noise along every direction that is read; use a noise scale above 0")]
    Noiseless,
    #[error("the PAC-Bayes certificate {reason}; use a hold-out bound")]
    Unsupported { reason: &'static str },
    #[error(transparent)]
    Classifier(#[from] classifier::Error),
    #[error(transparent)]
    Network(#[from] linsde::Error),
    #[error(transparent)]
    Paths(#[from] paths::Error),
    #[error(transparent)]
    Fitting(#[from] fitting::Error),
}

pub(crate) fn require(holds: bool, what: &'static str, value: f64, wanted: &'static str) -> Result<f64, Error> {
    if holds { Ok(value) } else { Err(Error::Parameter { what, value, wanted }) }
}

pub(crate) fn level(what: &'static str, value: f64) -> Result<f64, Error> {
    require(value > 0.0 && value < 1.0, what, value, "a number above 0 and below 1, such as 0.95")
}

/// δ = 1 − `confidence`.
pub(crate) fn failure(confidence: f64) -> Result<f64, Error> {
    Ok(1.0 - level("the confidence", confidence)?)
}

pub(crate) fn positive(what: &'static str, value: f64) -> Result<f64, Error> {
    require(value.is_finite() && value > 0.0, what, value, "a finite number above 0")
}

pub(crate) fn not_negative(what: &'static str, value: f64) -> Result<f64, Error> {
    require(value.is_finite() && value >= 0.0, what, value, "a finite number, 0 or more")
}

pub(crate) fn risk(value: f64) -> Result<f64, Error> {
    require((0.0..=1.0).contains(&value), "the risk", value, "a number from 0 to 1")
}

/// The number of cases, if it is enough.
pub(crate) fn at_least(needed: usize, found: usize) -> Result<f64, Error> {
    if found >= needed { Ok(found as f64) } else { Err(Error::TooFew { needed, found }) }
}

pub(crate) fn count(what: &'static str, expected: usize, found: usize) -> Result<(), Error> {
    if found == expected { Ok(()) } else { Err(fitting::Error::Count { what, expected, found }.into()) }
}
