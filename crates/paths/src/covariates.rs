//! What is known of each case as a whole, such as an age or a site: as given, and as numbers beside the paths.

use std::fmt;
use std::sync::Arc;

use crate::{Error, Paths, Store};

/// One covariate of one case, as it was given.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// Not known.
    Gap,
    /// A quantity. NaN is a gap too.
    Number(f64),
    /// The name of a level.
    Text(Arc<str>),
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        if number.is_nan() { Self::Gap } else { Self::Number(number) }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

/// A gap is written as nothing.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Gap => Ok(()),
            // Adding zero makes −0 and 0 one value.
            Self::Number(number) => write!(f, "{}", number + 0.0),
            Self::Text(text) => f.write_str(text),
        }
    }
}

/// One covariate of some cases.
#[derive(Clone, Debug, PartialEq)]
pub struct Covariate {
    /// Models know it by this.
    pub name: String,
    /// One for each case.
    pub values: Vec<Value>,
}

impl Covariate {
    /// From numbers, in which NaN is a gap, or from the names of levels.
    pub fn new(name: &str, values: impl IntoIterator<Item = impl Into<Value>>) -> Self {
        Self { name: name.into(), values: values.into_iter().map(Into::into).collect() }
    }

    /// That of the given cases, in the given order.
    pub fn select(&self, cases: &[usize]) -> Self {
        Self { name: self.name.clone(), values: crate::pick(&self.values, cases) }
    }
}

/// A row of numbers for each case: for each covariate its value or the index of its level, or NaN for a gap.
#[derive(Clone, Debug, Default)]
pub struct CovariateRows {
    width: usize,
    numbers: Vec<f64>,
}

impl CovariateRows {
    /// From rows of `width` numbers, end to end.
    pub fn new(width: usize, numbers: Vec<f64>) -> Self {
        Self { width, numbers }
    }

    /// The number of covariates.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The row of one case.
    #[inline]
    pub fn row(&self, case: usize) -> &[f64] {
        &self.numbers[case * self.width..][..self.width]
    }

    /// The rows of the given cases, in the given order.
    pub fn select(&self, cases: impl IntoIterator<Item = usize>) -> Self {
        Self::new(self.width, cases.into_iter().flat_map(|case| self.row(case)).copied().collect())
    }

    pub(crate) fn check(&self, cases: usize) -> Result<(), Error> {
        let (expected, found) = (cases * self.width, self.numbers.len());
        if expected == found { Ok(()) } else { Err(Error::Covariates { expected, found }) }
    }

    pub(crate) fn extend(&mut self, rows: &Self, case: usize) {
        self.width = rows.width;
        self.numbers.extend_from_slice(rows.row(case));
    }
}

/// A store whose cases are loaded with their covariates.
#[derive(Clone, Copy, Debug)]
pub struct WithCovariates<'a> {
    /// The cases.
    pub store: &'a dyn Store,
    /// One for each.
    pub rows: &'a CovariateRows,
}

impl Store for WithCovariates<'_> {
    fn cases(&self) -> usize {
        self.store.cases()
    }

    fn channels(&self) -> usize {
        self.store.channels()
    }

    fn bytes(&self, case: usize) -> usize {
        self.store.bytes(case)
    }

    fn covariates(&self, case: usize) -> &[f64] {
        self.rows.row(case)
    }

    fn load(&self, cases: &[usize]) -> Result<Paths<'_>, Error> {
        self.store.load(cases)?.with_covariates(self.rows.select(cases.iter().copied()))
    }
}
