//! What a model answers, and the sets and intervals around that.

use std::sync::Arc;

use numpy::IntoPyArray;
use pathlearn::Mat;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use serde_json::json;

use crate::data::Vector;

pub fn by_row(matrix: &Mat<f64>) -> impl Iterator<Item = f64> {
    matrix.row_iter().flat_map(|row| row.iter().copied())
}

#[pyclass(frozen, module = "pathlearn._core")]
pub struct Predictions(pub pathlearn::Predictions, pub Arc<pathlearn::Model>);

#[pymethods]
impl Predictions {
    fn __len__(&self) -> usize {
        self.0.nrows()
    }

    /// One case's after another.
    fn outputs<'py>(&self, py: Python<'py>) -> Vector<'py> {
        Vec::from_iter(by_row(&self.0)).into_pyarray(py)
    }

    fn familiarity<'py>(&self, py: Python<'py>) -> PyResult<Vector<'py>> {
        let all: Option<Vec<f64>> = (0..self.0.nrows()).map(|case| self.0.familiarity(case)).collect();
        let all = all.ok_or_else(|| PyValueError::new_err("a model of format 1 has no familiarity; fit it again"))?;
        Ok(all.into_pyarray(py))
    }

    fn reasons(&self) -> Vec<Option<String>> {
        (0..self.0.nrows()).map(|case| self.1.reason(&self.0, case)).collect()
    }
}

#[pyclass(frozen, module = "pathlearn._core")]
pub struct Conformal(pub pathlearn::Conformal);

#[pymethods]
impl Conformal {
    #[new]
    fn from_json(text: &str) -> PyResult<Self> {
        serde_json::from_str(text).map(Self).map_err(|error| PyValueError::new_err(error.to_string()))
    }

    fn __getnewargs__(&self) -> (String,) {
        (json!(self.0).to_string(),)
    }

    /// The level, whether it is exact, and the guarantee as a sentence.
    fn guarantee(&self) -> (f64, bool, String) {
        let guarantee = self.0.guarantee();
        (guarantee.coverage, guarantee.is_exact, guarantee.to_string())
    }

    fn sets(&self, predictions: &Predictions) -> Vec<Vec<usize>> {
        (0..predictions.0.nrows()).map(|case| self.0.set(&predictions.0, case)).collect()
    }

    fn intervals(&self, predictions: &Predictions) -> Vec<(f64, f64)> {
        (0..predictions.0.nrows()).map(|case| self.0.interval(&predictions.0, case)).collect()
    }
}
