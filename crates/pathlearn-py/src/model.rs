//! A fitted model, and what can be asked of it.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use numpy::PyReadonlyArray1;
use pathlearn::fitting::Seed;
use pathlearn::path_io::ReadOptions;
use pathlearn::{Cases, Cluster, Column, Error, HeldOut, Memory, Settings, Target, Task, Unfamiliar};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use serde_json::{Value, json};

use crate::data::{Data, Names, options, parse_memory};
use crate::explain;
use crate::input::Input;
use crate::origin::Origin;
use crate::predictions::{Conformal, Predictions};
use crate::run::{exception, run};
use crate::stream::{self, Stream};
use crate::study;
use crate::timeline::{self, Found, Recorded};

#[derive(FromPyObject)]
pub enum Truth<'py> {
    Values(PyReadonlyArray1<'py, f64>),
    Classes(Vec<String>, PyReadonlyArray1<'py, i64>),
    /// The name of each, the cases for which it is known, and their truth.
    Several(Vec<(String, Vec<usize>, Truth<'py>)>),
    /// Each case's label if they have any, and the labels to learn from.
    Normal {
        labels: Names,
        normal: Vec<String>,
    },
}

impl Truth<'_> {
    /// A detector may have no labels to count the `cases` by.
    fn target(self, cases: usize) -> Result<Target, Error> {
        Ok(match self {
            Self::Values(values) => Target::Values(values.as_array().to_vec()),
            Self::Classes(names, indices) => {
                Target::Classes { names, indices: indices.as_array().iter().map(|&index| index as usize).collect() }
            }
            Self::Several(columns) => {
                let column = |(name, cases, truth): (String, Vec<usize>, Self)| {
                    Ok(Column { name, target: truth.target(cases.len())?, cases })
                };
                Target::Several(columns.into_iter().map(column).collect::<Result<_, Error>>()?)
            }
            Self::Normal { labels, normal } => Target::for_novelty(cases, labels.as_deref(), &normal)?,
        })
    }
}

/// All that a fit takes but its cases. Each setting is JSON.
#[derive(FromPyObject)]
pub struct Request<'py> {
    truth: Truth<'py>,
    label_types: Vec<Option<String>>,
    weights: Option<PyReadonlyArray1<'py, f64>>,
    groups: Names,
    settings: HashMap<String, String>,
    memory: Option<String>,
    pub threads: usize,
}

/// A checked request, which holds nothing of Python's and so can run without the GIL.
pub struct Job {
    pub target: Target,
    label_types: Vec<Option<String>>,
    weights: Option<Vec<f64>>,
    pub groups: Names,
    pub settings: Settings,
    pub memory: Memory,
}

impl Job {
    pub fn fit(self, cases: Cases<'_>, cluster: Option<&dyn Cluster>) -> Result<Model, Error> {
        let groups = self.groups.as_deref().or(cases.groups);
        let (cases, weights) = (Cases { groups, max_memory: Some(self.memory), ..cases }, self.weights.as_deref());
        let model = match cluster {
            Some(cluster) => pathlearn::Model::fit_on(cluster, cases, &self.target, weights, &self.settings)?,
            None => pathlearn::Model::fit(cases, &self.target, weights, &self.settings)?,
        };
        Ok(Model(Arc::new(model.with_label_types(self.label_types))))
    }
}

impl Request<'_> {
    pub fn job(self, cases: usize) -> PyResult<Job> {
        let mut all = serde_json::Map::new();
        for (name, text) in self.settings {
            let check = |value: Value| serde_json::from_value::<Settings>(json!({ &name: value })).map(|_| value);
            let refuse = |error| PyValueError::new_err(format!("{name} cannot be {text}: {error}"));
            let value = serde_json::from_str(&text).and_then(check).map_err(refuse)?;
            all.insert(name, value);
        }
        let settings: Settings =
            serde_json::from_value(all.into()).map_err(|error| PyValueError::new_err(error.to_string()))?;
        let (target, weights) =
            (self.truth.target(cases).map_err(exception)?, self.weights.map(|weights| weights.as_array().to_vec()));
        Ok(Job {
            target,
            label_types: self.label_types,
            weights,
            groups: self.groups,
            settings,
            memory: parse_memory(self.memory.as_deref())?,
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

    fn to_blob<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        Ok(PyBytes::new(py, &py.detach(|| self.0.to_blob()).map_err(exception)?))
    }

    fn export(&self, py: Python<'_>, path: PathBuf, to: &str) -> PyResult<()> {
        let language = match to {
            "blob" => return py.detach(|| self.0.save_blob(path)).map_err(exception),
            "c" => pathlearn::Language::C,
            "js" => pathlearn::Language::JavaScript,
            _ => return Err(PyValueError::new_err(format!(r#"to cannot be {to:?}: choose "blob", "c" or "js""#))),
        };
        py.detach(|| self.0.save_kit(language, path)).map(drop).map_err(exception)
    }

    #[staticmethod]
    fn fit(cases: Input<'_>, request: Request<'_>) -> PyResult<Self> {
        let (threads, job) = (request.threads, request.job(cases.len())?);
        cases.fit(threads, |cases| job.fit(cases, None))
    }

    fn describe(&self) -> String {
        let model = &self.0;
        let classes = Vec::from_iter(model.outcomes().into_iter().filter_map(|outcome| outcome.classes));
        let (settings, report, channels) = (model.settings(), model.report(), model.channels());
        let facts = json!({
            "settings": settings,
            "report": report,
            "channels": channels,
            "covariates": model.covariates(),
            "classes": classes,
            "label_types": model.label_types(),
            "targets": model.target_names(),
            "novel_above": model.novel_below().map(pathlearn::runtime::novelty_at),
        });
        facts.to_string()
    }

    /// What the fit left out, as sentences.
    fn notes(&self) -> Vec<String> {
        let report = self.0.report();
        report.wild.iter().map(ToString::to_string).chain(report.covariate_notes.clone()).collect()
    }

    /// The levels of some cases that it does not know, as sentences.
    fn unknown_levels(&self, cases: &Data) -> PyResult<Vec<String>> {
        self.0.check_covariates(cases.cases()).map_err(exception)
    }

    /// Whether the training cases had stamps, or `None` if the model does not know how they were made.
    fn has_stamps(&self) -> Option<bool> {
        self.0.expectations().map(|expects| expects.has_stamps)
    }

    fn read(
        &self,
        py: Python<'_>,
        path: PathBuf,
        given: (String, String),
        with_labels: bool,
        memory: Option<&str>,
        threads: usize,
    ) -> PyResult<Data> {
        let (keywords, matching) = given;
        let (said, budget) = (Origin::from_json(&matching)?, parse_memory(memory)?.for_file());
        let options = ReadOptions { numeric_targets: Some(self.0.task() == Task::Regression), ..options(&keywords)? };
        // A prediction leaves out no window for its labels, and needs none of several targets.
        let can_skip = self.0.windowing().is_some() || self.0.target_names().is_some();
        let options = ReadOptions { skip_label_column: !with_labels && can_skip, ..options };
        run(py, threads, || Ok(Data::of_file(self.0.open(path, &options, said.time_scale, budget)?, &said)))
    }

    /// The predictions, and what to warn of if many cases are unfamiliar.
    fn predict(
        &self,
        cases: Input<'_>,
        reject: Option<f64>,
        threads: usize,
    ) -> PyResult<(Predictions, Option<String>)> {
        cases.pass(threads, |cases| {
            self.0.check_reject(reject)?;
            if cases.is_empty() {
                return Err(Error::NoCases);
            }
            let (predictions, mut unfamiliar) = (self.0.predict(cases)?, Unfamiliar::default());
            unfamiliar.add(&self.0, &predictions, |case| cases.id(case));
            Ok((Predictions(predictions, self.0.clone()), unfamiliar.is_alarming().then(|| unfamiliar.to_string())))
        })
    }

    fn sample(&self, cases: Input<'_>, seed: u64, threads: usize) -> PyResult<Vec<usize>> {
        cases.pass(threads, |cases| self.0.sample(cases, Seed(seed)))
    }

    fn certify(
        &self,
        cases: Input<'_>,
        truth: Truth<'_>,
        groups: Names,
        confidence: f64,
        tolerance: Option<f64>,
        threads: usize,
    ) -> PyResult<String> {
        Ok(json!(self.hold_out(cases, truth, groups, threads)?.certify(confidence, tolerance).map_err(exception)?)
            .to_string())
    }

    fn conformal(
        &self,
        cases: Input<'_>,
        truth: Truth<'_>,
        groups: Names,
        coverage: Option<f64>,
        threads: usize,
    ) -> PyResult<Conformal> {
        let coverage = coverage.unwrap_or(self.0.usual_coverage());
        Ok(Conformal(self.hold_out(cases, truth, groups, threads)?.conformal(coverage).map_err(exception)?))
    }

    /// Fails if it has several targets, as evidence from other cases is for one.
    fn refuse_several(&self) -> PyResult<()> {
        self.0.refuse_several("certificates or calibration on separate cases").map_err(exception)
    }

    /// Those of each target, from the fit's own held-out errors.
    fn own_conformal(&self, coverage: Option<f64>) -> PyResult<Vec<Conformal>> {
        let coverage = coverage.unwrap_or(self.0.usual_coverage());
        Ok(self.0.conformal(coverage).map_err(exception)?.into_iter().map(Conformal).collect())
    }

    fn evaluate(
        &self,
        cases: Input<'_>,
        truth: Truth<'_>,
        groups: Names,
        reporting: study::Reporting,
        threads: usize,
    ) -> PyResult<String> {
        study::evaluate(&self.0, &cases, (truth.target(cases.len()).map_err(exception)?, groups), reporting, threads)
    }

    fn explain(&self, cases: Input<'_>, keywords: explain::Keywords<'_>) -> PyResult<String> {
        explain::explain(&self.0, &cases, keywords)
    }

    fn importance(&self, cases: Input<'_>, threads: usize) -> PyResult<String> {
        Ok(json!(cases.fit(threads, |cases| self.0.importance(cases))?).to_string())
    }

    fn weight_functions(&self) -> PyResult<String> {
        Ok(json!(self.0.weight_functions().map_err(exception)?).to_string())
    }

    fn timeline(&self, py: Python<'_>, recorded: Recorded<'_>, keywords: timeline::Keywords) -> PyResult<Found> {
        timeline::timeline(py, &self.0, recorded, keywords)
    }

    fn stream(&self, keywords: stream::Keywords) -> PyResult<Stream> {
        Stream::new(self.0.clone(), keywords)
    }
}

impl Model {
    fn hold_out(&self, cases: Input<'_>, truth: Truth<'_>, groups: Names, threads: usize) -> PyResult<HeldOut> {
        let target = truth.target(cases.len()).map_err(exception)?;
        cases.pass(threads, |cases| {
            self.0.hold_out(Cases { groups: groups.as_deref().or(cases.groups), ..cases }, &target)
        })
    }
}
