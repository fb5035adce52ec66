/// Why a readout cannot be fitted or used. Cases and classes count from 0.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs)]
pub enum Error {
    #[error("there are no cases, or they have no channels; give at least one case of each class")]
    Empty,
    #[error("there is only one class; a classifier needs cases of at least two")]
    OneClass,
    #[error("class {class} has no case of positive weight; remove the class, or give it cases")]
    AbsentClass { class: usize },
    #[error("case {case} has the label {label}, but there are {classes} classes, counted from 0")]
    Label { case: usize, label: usize, classes: usize },
    #[error("expected {expected} {what}, found {found}")]
    Count { what: &'static str, expected: usize, found: usize },
    #[error("{what} is {value}; use {wanted}")]
    Parameter { what: &'static str, value: f64, wanted: &'static str },
    #[error(transparent)]
    Network(#[from] linsde::Error),
    #[error(transparent)]
    Paths(#[from] paths::Error),
    #[error(transparent)]
    Fitting(#[from] fitting::Error),
}

impl Error {
    pub(crate) fn check_count(what: &'static str, expected: usize, found: usize) -> Result<(), Self> {
        if found == expected { Ok(()) } else { Err(Self::Count { what, expected, found }) }
    }

    pub(crate) fn check_positive(what: &'static str, value: f64) -> Result<(), Self> {
        let wanted = "a number from 1e-100 to 1e100";
        if (1e-100..=1e100).contains(&value) { Ok(()) } else { Err(Self::Parameter { what, value, wanted }) }
    }

    pub(crate) fn check_not_negative(what: &'static str, value: f64) -> Result<(), Self> {
        let wanted = "a finite number, 0 or more";
        if value.is_finite() && value >= 0.0 { Ok(()) } else { Err(Self::Parameter { what, value, wanted }) }
    }

    pub(crate) fn check_finite(what: &'static str, values: &[f64]) -> Result<(), Self> {
        let finite = values.iter().all(|value| value.is_finite());
        if finite { Ok(()) } else { Err(fitting::Error::NotFinite { what }.into()) }
    }
}
