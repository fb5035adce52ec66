//! Features for other people's models.

use numpy::IntoPyArray;
use pathlearn::fitting::Seed;
use pathlearn::paths::{Clock, Legendre, Store};
use pathlearn::{Channels, lift};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::data::{Names, Vector};
use crate::input::Input;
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
    cases.pass(threads, |cases| {
        let aligned = channels.align(cases)?;
        for range in cases.chunks(0) {
            pathlearn::fitting::interrupt::check();
            let paths = aligned.load(&Vec::from_iter(range))?;
            rows.extend(if moments { legendre.moments(&paths) } else { legendre.signature(&paths) }?);
        }
        Ok(())
    })?;
    Ok(rows.into_pyarray(py))
}

#[pyclass(frozen, module = "pathlearn._core")]
pub struct Lift(lift::Lift);

#[pymethods]
impl Lift {
    #[new]
    fn from_bytes(py: Python<'_>, bytes: &[u8]) -> PyResult<Self> {
        run(py, 1, || pathlearn::lift_from_bytes(bytes).map(Self))
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyBytes>,)> {
        Ok((PyBytes::new(py, &pathlearn::lift_to_bytes(&self.0).map_err(exception)?),))
    }

    #[staticmethod]
    fn fit(cases: Input<'_>, effort: f64, seed: u64, threads: usize) -> PyResult<Self> {
        cases.fit(threads, |cases| Ok(Self(lift::Lift::fit(cases.paths, effort, Seed(seed))?)))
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
        let rows = cases.pass(threads, |cases| Ok(self.0.transform(&channels.align(cases)?)?))?;
        Ok(rows.into_pyarray(py))
    }
}
