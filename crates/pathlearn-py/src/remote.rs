//! A fit whose cases lie on other machines. Python moves the bytes; the sums are those of any other fit.

use std::io::ErrorKind;
use std::ops::Range;
use std::sync::OnceLock;

use numpy::{IntoPyArray, PyReadonlyArray1};
use pathlearn::paths::{self, Paths, Store};
use pathlearn::{Cases, Cluster, Error, JobResult};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::covariates::{self, Static};
use crate::data::{Cuts, Data, Names, Vector, to_cuts};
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
    groups: Names,
    cuts: Cuts,
    covariates: Static,
    /// As JSON.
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
            let (sums, replies): (PyReadonlyArray1<'_, f64>, Vec<Vec<u8>>) = result.extract(py)?;
            Ok(JobResult { sums: sums.as_array().to_vec(), replies })
        })?)
    }
}

#[pyfunction]
pub fn fit_remote(py: Python<'_>, partitions: Partitions, request: Request<'_>) -> PyResult<Model> {
    let (threads, job) = (request.threads, request.job(partitions.sizes.len())?);
    let origin = Origin::from_json(&partitions.origin)?;
    let mut remote = Remote { partitions, failure: OnceLock::new() };
    let Partitions { ids, channels: (_, names), groups, cuts, .. } = &remote.partitions;
    let (channels, groups, cuts) = (names.as_deref(), groups.as_deref(), to_cuts(cuts.clone()));
    let covariates = &covariates::from_python(&remote.partitions.covariates);
    let cases = Cases {
        ids: Some(ids),
        covariates,
        channels,
        groups,
        cuts: cuts.as_deref(),
        ..origin.describe(Cases::new(&remote))
    };
    let outcome = run(py, threads, || Ok(job.fit(cases, Some(&remote))))?;
    outcome.map_err(|error| remote.failure.take().unwrap_or_else(|| exception(error)))
}

#[pyfunction]
pub fn run_job<'py>(py: Python<'py>, job: &[u8], cases: Input<'_>) -> PyResult<(Vector<'py>, Vec<Vec<u8>>)> {
    let JobResult { sums, replies } = cases.fit(1, |cases| pathlearn::run_job(job, cases.paths))?;
    Ok((sums.into_pyarray(py), replies))
}
