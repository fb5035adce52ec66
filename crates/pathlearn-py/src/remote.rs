//! A fit whose cases lie on other machines. Python moves the bytes; the sums are those of any other fit.

use std::sync::OnceLock;

use numpy::{IntoPyArray, PyReadonlyArray1};
use pathlearn::lifted::{self, Pass};
use pathlearn::paths::Paths;
use pathlearn::{Error, Store};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::data::{Data, Names, Vector};
use crate::input::Input;
use crate::model::{Model, Request};
use crate::run::{exception, run};

/// The attributes of `pathlearn.dask._Cluster`.
#[derive(FromPyObject)]
pub struct Cluster {
    /// Where each part starts among the cases, and where the last ends.
    edges: Vec<usize>,
    sizes: Vec<usize>,
    ids: Vec<String>,
    channel_names: Names,
    fingerprints: Vec<u64>,
    load: Py<PyAny>,
    run: Py<PyAny>,
}

struct Remote {
    cluster: Cluster,
    /// What Python raised, to be raised again once the fit has given up.
    failure: OnceLock<PyErr>,
}

impl Remote {
    fn call<T>(&self, call: impl FnOnce(Python<'_>) -> PyResult<T>) -> Result<T, Error> {
        Python::attach(call)
            .map_err(|error| std::io::Error::other(self.failure.get_or_init(|| error).to_string()).into())
    }
}

impl Store for Remote {
    fn cases(&self) -> usize {
        self.cluster.sizes.len()
    }

    fn bytes(&self, case: usize) -> usize {
        self.cluster.sizes[case]
    }

    fn load(&self, cases: &[usize]) -> Result<Paths<'_>, Error> {
        let data: Py<Data> = self.call(|py| Ok(self.cluster.load.call1(py, (cases,))?.extract(py)?))?;
        Ok(data.get().0.load(0..cases.len())?.paths)
    }

    fn channel_names(&self) -> Option<&[String]> {
        self.cluster.channel_names.as_deref()
    }

    fn id(&self, case: usize) -> String {
        self.cluster.ids[case].clone()
    }

    fn run(&self, pass: &mut Pass<'_>) -> Result<(), Error> {
        let jobs: Vec<Vec<u8>> =
            self.cluster.edges.windows(2).map(|part| pass.job(part[0]..part[1])).collect::<Result<_, _>>()?;
        self.call(|py| {
            let result =
                self.cluster.run.call1(py, (Vec::from_iter(jobs.into_iter().map(|job| PyBytes::new(py, &job))),))?;
            let (sums, doubts): (PyReadonlyArray1<'_, f64>, PyReadonlyArray1<'_, f64>) = result.extract(py)?;
            pass.merge(sums.as_slice()?, doubts.as_slice()?).map_err(exception)
        })
    }

    fn fingerprints(&self) -> Result<Vec<u64>, Error> {
        Ok(self.cluster.fingerprints.clone())
    }
}

#[pyfunction]
pub fn fit_remote(py: Python<'_>, cluster: Cluster, request: Request<'_>) -> PyResult<Model> {
    let (mut remote, threads, job) = (Remote { cluster, failure: OnceLock::new() }, request.threads, request.job()?);
    let outcome = run(py, threads, || Ok(job(&remote)))?;
    outcome.map_err(|error| remote.failure.take().unwrap_or_else(|| exception(error)))
}

#[pyfunction]
pub fn run_job<'py>(py: Python<'py>, job: &[u8], cases: Input<'_>) -> PyResult<(Vector<'py>, Vector<'py>)> {
    let (sums, doubts) = cases.fit(1, |store| lifted::run_job(job, store))?;
    Ok((sums.into_pyarray(py), doubts.into_pyarray(py)))
}

#[pyfunction]
pub fn fingerprints(cases: Input<'_>) -> PyResult<Vec<u64>> {
    cases.pass(1, |store| store.fingerprints())
}
