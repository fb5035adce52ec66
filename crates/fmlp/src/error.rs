/// Why a projection, a fit or a prediction failed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs)]
pub enum Error {
    #[error("the {what} is {value}; use {allowed}")]
    Setting { what: &'static str, value: f64, allowed: &'static str },
    #[error("there is no projection space called {name:?}; use legendre, fourier, haar, or spline0 to spline5")]
    UnknownSpace { name: String },
    #[error("there is nothing to fit; give at least one case, one channel and one target")]
    Empty,
    #[error("all the training cases are of one class; give cases of at least two")]
    OneClass,
    #[error("case {case} has the class index {label}; with {classes} classes, use 0 to one less than that")]
    Label { case: usize, label: usize, classes: usize },
    #[error("the stamps of axis {axis} do not rise; give finite stamps in increasing order")]
    Axis { axis: usize },
    #[error(transparent)]
    Paths(#[from] paths::Error),
    #[error(transparent)]
    Fitting(#[from] fitting::Error),
}

pub(crate) fn check_setting(valid: bool, what: &'static str, value: f64, allowed: &'static str) -> Result<(), Error> {
    if valid { Ok(()) } else { Err(Error::Setting { what, value, allowed }) }
}

pub(crate) fn check_positive(what: &'static str, value: f64) -> Result<(), Error> {
    check_setting(value.is_finite() && value > 0.0, what, value, "a finite number above 0")
}

/// The limit of every size that a caller chooses.
pub(crate) fn check_size(what: &'static str, size: usize) -> Result<(), Error> {
    check_setting((1..=4096).contains(&size), what, size as f64, "1 to 4096")
}

pub(crate) fn check_count(what: &'static str, expected: usize, found: usize) -> Result<(), Error> {
    if expected == found { Ok(()) } else { Err(fitting::Error::Count { what, expected, found }.into()) }
}

pub(crate) fn check_finite(what: &'static str, finite: bool) -> Result<(), Error> {
    if finite { Ok(()) } else { Err(fitting::Error::NotFinite { what }.into()) }
}
