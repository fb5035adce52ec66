//! Features for other people's models.

use numpy::IntoPyArray;
use pathlearn::fitting::Seed;
use pathlearn::paths::{Clock, Legendre};
use pathlearn::{Channels, Error, lift, lifted, runs};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use rand::seq::SliceRandom;

use crate::data::{Names, Vector};
use crate::input::{Input, each_run};
use crate::run::{exception, run};

fn channels((count, names): (usize, Names)) -> PyResult<Channels> {
    Channels::new(count, names.as_deref()).map_err(exception)
}

#[pyfunction]
pub fn signature<'py>(
    py: Python<'py>,
    cases: Input<'_>,
    fitted: (usize, Names),
    terms: usize,
    clock: (f64, Option<f64>),
    moments: bool,
    threads: usize,
) -> PyResult<Vector<'py>> {
    let legendre = Clock::new(clock.0, clock.1).and_then(|clock| Legendre::new(terms, clock)).map_err(exception)?;
    let (channels, mut rows) = (channels(fitted)?, Vec::new());
    cases.pass(threads, |store| {
        each_run(store, |cases| {
            let paths = channels.align(cases)?;
            rows.extend(if moments { legendre.moments(&paths) } else { legendre.signature(&paths) }?);
            Ok(())
        })
    })?;
    Ok(rows.into_pyarray(py))
}

#[pyclass(frozen, module = "pathlearn._core")]
pub struct Lift(lift::Lift);

#[pymethods]
impl Lift {
    #[new]
    fn from_bytes(py: Python<'_>, bytes: &[u8]) -> PyResult<Self> {
        run(py, 1, || lifted::lift_from_bytes(bytes).map(Self))
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyBytes>,)> {
        Ok((PyBytes::new(py, &lifted::lift_to_bytes(&self.0).map_err(exception)?),))
    }

    #[staticmethod]
    fn fit(cases: Input<'_>, effort: f64, seed: u64, threads: usize) -> PyResult<Self> {
        cases.fit(threads, |store| {
            let mut order = Vec::from_iter(0..store.cases());
            order.shuffle(&mut Seed(seed).child(0).rng());
            let sample = store.load(runs(store, &order).next().ok_or(Error::NoCases)?)?;
            Ok(Self(lift::Lift::fit(&sample, effort, Seed(seed).child(1))?))
        })
    }

    fn width(&self) -> usize {
        self.0.width()
    }

    fn transform<'py>(
        &self,
        py: Python<'py>,
        cases: Input<'_>,
        fitted: (usize, Names),
        threads: usize,
    ) -> PyResult<Vector<'py, f32>> {
        let channels = channels(fitted)?;
        let rows = cases.pass(threads, |store| {
            let mut rows = vec![0.0; store.cases() * self.0.width()];
            let mut rest = &mut rows[..];
            each_run(store, |cases| {
                let out = rest.split_off_mut(..cases.paths.len() * self.0.width()).unwrap_or_default();
                Ok(self.0.transform_into(&*channels.align(cases)?, out)?)
            })?;
            Ok(rows)
        })?;
        Ok(rows.into_pyarray(py))
    }
}
