//! The stochastic linear RNN. `classifier` has no model yet, so none can be made.

use faer::Mat;
use fitting::Seed;
use paths::{Legendre, Paths, Scaling};

use crate::archive::Archive;
use crate::report::Findings;
use crate::training::Training;
use crate::{Error, Kind, Settings};

#[derive(Clone, Debug)]
pub(crate) enum Linear {}

pub(crate) const ABSENT: Error = Error::Unsupported { kind: Kind::Rnn, what: "this yet", instead: "lifted" };

#[rustfmt::skip]
impl Linear {
    pub fn fit(_: &Paths<'_>, _: &Training, _: &Settings) -> Result<(Self, Findings), Error> { Err(ABSENT) }
    pub fn restore(_: &Archive<'_>) -> Result<Self, Error> { Err(ABSENT) }
    pub fn scaling(&self) -> &Scaling { match *self {} }
    pub fn legendre(&self) -> &Legendre { match *self {} }
    pub fn shape(&self) -> (usize, usize) { match *self {} }
    pub fn outputs(&self, _: &Paths<'_>, _: bool) -> Result<Mat<f64>, Error> { match *self {} }
    pub fn predict_moments(&self, _: &[f64]) -> Result<Mat<f64>, Error> { match *self {} }
    pub fn sample(&self, _: &Paths<'_>, _: Seed) -> Result<Vec<usize>, Error> { match *self {} }
    pub fn store(&self, _: &mut Archive<'_>) { match *self {} }
}
