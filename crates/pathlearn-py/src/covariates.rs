//! Covariates on their way to and from Python.

use pathlearn::path_io;
use pathlearn::paths::{Covariate, Value};
use pyo3::prelude::*;

use crate::data::{ColumnInput, borrow_columns};
use crate::run::exception;

#[derive(Clone, FromPyObject, IntoPyObject)]
pub enum Cell {
    Number(f64),
    Text(String),
}

/// The name of each covariate, and a value for each case. `None` is a gap.
pub type Static = Vec<(String, Vec<Option<Cell>>)>;

pub fn from_python(given: &Static) -> Vec<Covariate> {
    let value = |cell: &Option<Cell>| match cell {
        None => Value::Gap,
        Some(Cell::Number(number)) => Value::from(*number),
        Some(Cell::Text(text)) => Value::from(text.as_str()),
    };
    given.iter().map(|(name, cells)| Covariate::new(name, cells.iter().map(value))).collect()
}

pub fn to_python(covariates: &[Covariate]) -> Static {
    let cell = |value: &Value| match value {
        Value::Gap => None,
        Value::Number(number) => Some(Cell::Number(*number)),
        Value::Text(text) => Some(Cell::Text(text.to_string())),
    };
    covariates.iter().map(|it| (it.name.clone(), it.values.iter().map(cell).collect())).collect()
}

/// Reads columns that have a row a case, as those of a file are read.
#[pyfunction]
pub fn read_static(columns: Vec<(String, ColumnInput<'_>)>, categorical: Vec<String>) -> PyResult<Static> {
    let mut covariates = Vec::new();
    for (name, column) in borrow_columns(&columns)? {
        let mut covariate = column.to_covariate(&name).map_err(exception)?;
        if categorical.contains(&name) {
            path_io::as_levels(&mut covariate);
        }
        path_io::check_covariate(&covariate, |case| case.to_string()).map_err(exception)?;
        covariates.push(covariate);
    }
    Ok(to_python(&covariates))
}
