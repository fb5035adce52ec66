//! A fitted model, and what can be asked of it.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use numpy::{IntoPyArray, PyReadonlyArray1};
use pathlearn::fitting::Seed;
use pathlearn::{Error, HeldOut, Mat, Settings, Target};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use serde_json::{Value, json};

use crate::data::{Names, Vector, parse_memory};
use crate::input::{Input, each_run, with_cases};
use crate::run::{exception, run, run_on};

#[derive(FromPyObject)]
pub enum Truth<'py> {
    Values(PyReadonlyArray1<'py, f64>),
    Classes(Vec<String>, PyReadonlyArray1<'py, i64>),
}

impl Truth<'_> {
    fn target(self) -> Target {
        match self {
            Self::Values(values) => Target::Values(values.as_array().to_vec()),
            Self::Classes(names, indices) => {
                Target::Classes { names, indices: indices.as_array().iter().map(|&index| index as usize).collect() }
            }
        }
    }
}

/// All that a fit takes but its cases. Each setting is JSON.
#[derive(FromPyObject)]
pub struct Request<'py> {
    truth: Truth<'py>,
    label_type: Option<String>,
    weights: Option<PyReadonlyArray1<'py, f64>>,
    settings: HashMap<String, String>,
    memory: Option<String>,
    pub threads: usize,
}

impl Request<'_> {
    /// The fit, to be run without the GIL.
    pub fn job(self) -> PyResult<impl FnOnce(&dyn pathlearn::Store) -> Result<Model, Error> + Send + use<>> {
        let mut all = serde_json::Map::new();
        for (name, text) in self.settings {
            let check = |value: Value| serde_json::from_value::<Settings>(json!({ &name: value })).map(|_| value);
            let refuse = |error| PyValueError::new_err(format!("{name} cannot be {text}: {error}"));
            let value = serde_json::from_str(&text).and_then(check).map_err(refuse)?;
            all.insert(name, value);
        }
        let settings: Settings =
            serde_json::from_value(all.into()).map_err(|error| PyValueError::new_err(error.to_string()))?;
        let (target, weights) = (self.truth.target(), self.weights.map(|weights| weights.as_array().to_vec()));
        let (memory, label_type) = (parse_memory(self.memory.as_deref())?, self.label_type);
        Ok(move |store: &dyn pathlearn::Store| {
            let model = pathlearn::Model::fit_stored(store, &target, weights.as_deref(), &settings, Some(memory))?;
            Ok(Model(Arc::new(model.with_label_type(label_type))))
        })
    }
}

#[pyclass(frozen, module = "pathlearn._core")]
pub struct Model(Arc<pathlearn::Model>);

#[pymethods]
impl Model {
    #[new]
    fn from_bytes(py: Python<'_>, bytes: &[u8]) -> PyResult<Self> {
        run(py, 1, || Ok(Self(Arc::new(pathlearn::Model::from_bytes(bytes)?))))
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyBytes>,)> {
        Ok((PyBytes::new(py, &py.detach(|| self.0.to_bytes()).map_err(exception)?),))
    }

    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        run(py, 1, || Ok(Self(Arc::new(pathlearn::Model::load(path)?))))
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.0.save(path)).map_err(exception)
    }

    #[staticmethod]
    fn fit(cases: Input<'_>, request: Request<'_>) -> PyResult<Self> {
        cases.fit(request.threads, request.job()?)
    }

    fn describe(&self) -> String {
        let model = &self.0;
        let (classes, label_type) = (model.classes(), model.label_type());
        let (settings, report, channels) = (model.settings(), model.report(), model.channels());
        json!({ "settings": settings, "report": report, "channels": channels, "classes": classes, "label_type": label_type })
            .to_string()
    }

    fn predict<'py>(&self, py: Python<'py>, cases: Input<'_>, threads: usize) -> PyResult<Vector<'py>> {
        let mut rows = Vec::new();
        cases.pass(threads, |store| {
            each_run(store, |cases| self.0.predict(cases).map(|run| rows.extend(by_row(&run))))
        })?;
        Ok(rows.into_pyarray(py))
    }

    fn sample(&self, cases: Input<'_>, seed: u64, threads: usize) -> PyResult<Vec<usize>> {
        let mut classes = Vec::new();
        cases.pass(threads, |store| {
            each_run(store, |cases| self.0.sample(cases, Seed(seed)).map(|run| classes.extend(run)))
        })?;
        Ok(classes)
    }

    fn certify(
        &self,
        cases: Input<'_>,
        truth: Truth<'_>,
        confidence: f64,
        tolerance: Option<f64>,
        threads: usize,
    ) -> PyResult<String> {
        Ok(json!(self.hold_out(cases, truth, threads)?.certify(confidence, tolerance).map_err(exception)?).to_string())
    }

    fn conformal(&self, cases: Input<'_>, truth: Truth<'_>, coverage: f64, threads: usize) -> PyResult<Conformal> {
        Ok(Conformal(self.hold_out(cases, truth, threads)?.conformal(coverage).map_err(exception)?))
    }

    fn explain(&self, cases: Input<'_>, case: usize, label: Option<&str>, threads: usize) -> PyResult<String> {
        let found = cases.fit(threads, |store| {
            let chosen = Vec::from_iter((case < store.cases()).then_some(case));
            with_cases(store, &chosen, |cases| self.0.explain(cases, if chosen.is_empty() { case } else { 0 }, label))
        })?;
        let pathlearn::Explanation { classes, prediction, by_channel, leading, edges, contributions, .. } = found;
        let contributions: Vec<f64> = by_row(&contributions).collect();
        Ok(json!([classes, prediction, by_channel, leading, edges, contributions]).to_string())
    }

    fn stream(&self, channels: Names, window: Option<usize>) -> PyResult<Stream> {
        Ok(Stream(pathlearn::Stream::new(self.0.clone(), channels.as_deref(), window).map_err(exception)?))
    }
}

impl Model {
    fn hold_out(&self, cases: Input<'_>, truth: Truth<'_>, threads: usize) -> PyResult<HeldOut> {
        let target = truth.target();
        cases.pass(threads, |store| {
            with_cases(store, &Vec::from_iter(0..store.cases()), |cases| self.0.hold_out(cases, &target))
        })
    }
}

pub fn by_row(matrix: &Mat<f64>) -> impl Iterator<Item = f64> {
    matrix.row_iter().flat_map(|row| row.iter().copied())
}

#[pyclass(frozen, module = "pathlearn._core")]
pub struct Conformal(pathlearn::Conformal);

#[pymethods]
impl Conformal {
    #[new]
    fn from_json(text: &str) -> PyResult<Self> {
        serde_json::from_str(text).map(Self).map_err(|error| PyValueError::new_err(error.to_string()))
    }

    fn __getnewargs__(&self) -> (String,) {
        (json!(self.0).to_string(),)
    }

    fn set(&self, probabilities: Vec<f64>) -> Vec<usize> {
        self.0.set(&probabilities)
    }

    fn interval(&self, prediction: f64) -> (f64, f64) {
        self.0.interval(prediction)
    }
}

#[pyclass(module = "pathlearn._core")]
pub struct Stream(pathlearn::Stream);

#[pymethods]
impl Stream {
    fn push(&mut self, id: &str, time: f64, values: Vec<f64>) -> PyResult<()> {
        self.0.push(id, time, &values).map_err(exception)
    }

    fn predict(&mut self, py: Python<'_>, id: &str) -> PyResult<Vec<f64>> {
        run_on(py, 1, 0, || self.0.predict(id))
    }

    fn forget(&mut self, id: &str) {
        self.0.forget(id);
    }
}
