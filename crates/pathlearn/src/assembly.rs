//! Puts together the cases that explanations make up.

use paths::{CovariateRows, Paths, PathsBuilder};

use crate::Error;

/// The times and the values of a channel.
pub(crate) type Column = (Vec<f64>, Vec<f64>);

/// Some (time, value) points as a channel of a case of this `duration`. Gaps at both ends keep that span.
pub(crate) fn spanning(points: impl IntoIterator<Item = (f64, f64)>, duration: f64) -> Column {
    [(0.0, f64::NAN)].into_iter().chain(points).chain([(duration, f64::NAN)]).unzip()
}

/// One case alone.
pub(crate) fn assemble(columns: &[Column], covariates: Vec<f64>) -> Result<Paths<'static>, Error> {
    let mut builder = PathsBuilder::new(columns.len());
    builder.push_stamped(&Vec::from_iter(columns.iter().map(|(times, values)| (&times[..], &values[..]))))?;
    Ok(builder.finish().with_covariates(CovariateRows::new(covariates.len(), covariates))?)
}
