//! A fit whose cases lie on other machines. Python moves the bytes; the sums are those of any other fit.

use std::io::ErrorKind;
use std::ops::Range;
use std::sync::OnceLock;

use numpy::{IntoPyArray, PyReadonlyArray1};
use pathlearn::paths::{self, Paths, Store};
use pathlearn::{Cases, Cluster, Error, JobResult, Survey};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::data::{Data, Names, Vector};
use crate::input::Input;
use crate::model::{Model, Request};
use crate::origin::Origin;
use crate::run::{exception, run};

/// The attributes of `pathlearn.dask._Cluster`.
#[derive(FromPyObject)]
pub struct Partitions {
    /// Where each partition starts among the cases, and where the last ends.
    edges: Vec<usize>,
    sizes: Vec<usize>,
    ids: Vec<String>,
    channels: (usize, Names),
    fingerprints: Vec<u64>,
    /// The survey of each partition, and the origin of all, as JSON.
    surveys: Vec<String>,
    origin: String,
    load: Py<PyAny>,
    run: Py<PyAny>,
}

struct Remote {
    partitions: Partitions,
    /// What Python raised, to be raised again once the fit has given up.
    failure: OnceLock<PyErr>,
}

impl Remote {
    fn call<T>(&self, call: impl FnOnce(Python<'_>) -> PyResult<T>) -> Result<T, paths::Error> {
        Python::attach(call).map_err(|error| {
            let message = self.failure.get_or_init(|| error).to_string();
            paths::Error::Unavailable { kind: ErrorKind::Other, message }
        })
    }
}

impl Store for Remote {
    fn cases(&self) -> usize {
        self.partitions.sizes.len()
    }

    fn channels(&self) -> usize {
        self.partitions.channels.0
    }

    fn bytes(&self, case: usize) -> usize {
        self.partitions.sizes[case]
    }

    fn load(&self, cases: &[usize]) -> Result<Paths<'_>, paths::Error> {
        let data: Py<Data> = self.call(|py| Ok(self.partitions.load.call1(py, (cases,))?.extract(py)?))?;
        Ok(Cases::from(&data.get().0).paths.load_all()?.into_owned())
    }
}

impl Cluster for Remote {
    fn partitions(&self) -> Vec<Range<usize>> {
        self.partitions.edges.windows(2).map(|ends| ends[0]..ends[1]).collect()
    }

    fn run(&self, jobs: Vec<Vec<u8>>) -> Result<JobResult, Error> {
        Ok(self.call(|py| {
            let jobs = Vec::from_iter(jobs.into_iter().map(|job| PyBytes::new(py, &job)));
            let result = self.partitions.run.call1(py, (jobs,))?;
            let (sums, errors): (PyReadonlyArray1<'_, f64>, PyReadonlyArray1<'_, f64>) = result.extract(py)?;
            Ok(JobResult { sums: sums.as_array().to_vec(), errors: errors.as_array().to_vec() })
        })?)
    }

    fn fingerprints(&self) -> Result<Vec<u64>, Error> {
        Ok(self.partitions.fingerprints.clone())
    }

    fn survey(&self) -> Result<Survey, Error> {
        let add =
            |so_far: Survey, text: &String| Ok(so_far.merge(serde_json::from_str(text).map_err(std::io::Error::from)?));
        self.partitions.surveys.iter().try_fold(Survey::default(), add)
    }
}

#[pyfunction]
pub fn fit_remote(py: Python<'_>, partitions: Partitions, request: Request<'_>) -> PyResult<Model> {
    let (threads, job) = (request.threads, request.job()?);
    let origin = Origin::from_json(&partitions.origin)?;
    let mut remote = Remote { partitions, failure: OnceLock::new() };
    let Partitions { ids, channels: (_, names), .. } = &remote.partitions;
    let cases = Cases { ids: Some(ids), channels: names.as_deref(), ..origin.describe(Cases::new(&remote)) };
    let outcome = run(py, threads, || Ok(job.fit(cases, Some(&remote))))?;
    outcome.map_err(|error| remote.failure.take().unwrap_or_else(|| exception(error)))
}

#[pyfunction]
pub fn run_job<'py>(py: Python<'py>, job: &[u8], cases: Input<'_>) -> PyResult<(Vector<'py>, Vector<'py>)> {
    let JobResult { sums, errors } = cases.fit(1, |cases| pathlearn::run_job(job, cases.paths))?;
    Ok((sums.into_pyarray(py), errors.into_pyarray(py)))
}

#[pyfunction]
pub fn survey(cases: Input<'_>) -> PyResult<String> {
    cases.pass(1, |cases| Ok(serde_json::json!(Survey::of(cases.paths)?).to_string()))
}

#[pyfunction]
pub fn fingerprints(cases: Input<'_>) -> PyResult<Vec<u64>> {
    cases.pass(1, |cases| pathlearn::fingerprints(cases.paths))
}
