//! Reads the reference values. The tests of the RNN's crates include this file.
#![allow(dead_code)]

use faer::{Mat, MatRef};
use linsde::Network;
use paths::{Clock, Paths, PathsBuilder};
use serde_json::Value;

pub fn file(name: &str) -> Value {
    let path = format!("{}/../../tests/reference/{name}.json", env!("CARGO_MANIFEST_DIR"));
    serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap()
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

/// Every number in a value, row by row.
pub fn numbers(value: &Value) -> Vec<f64> {
    value.as_array().map_or_else(|| vec![number(value)], |items| items.iter().flat_map(numbers).collect())
}

pub fn matrix(value: &Value) -> Mat<f64> {
    Mat::from_fn(list(value).len(), list(&value[0]).len(), |i, j| number(&value[i][j]))
}

/// Every entry of a matrix, row by row.
pub fn entries(matrix: MatRef<'_, f64>) -> Vec<f64> {
    matrix.row_iter().flat_map(|row| row.iter().copied()).collect()
}

pub fn network(case: &Value) -> Network {
    let clock = Clock::stretched(number(&case["horizon"])).unwrap();
    Network::new(matrix(&case["w"]), matrix(&case["sigma"]), clock).unwrap()
}

pub fn paths<'a>(cases: impl IntoIterator<Item = &'a Value>) -> Paths<'static> {
    let mut builder = PathsBuilder::new(2);
    for case in cases {
        let (times, values) = (numbers(&case["times"]), matrix(&case["values"]));
        builder.push_stamped(&[(&times, values.col_as_slice(0)), (&times, values.col_as_slice(1))]).unwrap();
    }
    builder.finish()
}

pub fn positive(labels: &Value) -> Vec<bool> {
    numbers(labels).into_iter().map(|label| label > 0.0).collect()
}

/// The tolerance is relative to the largest expected entry.
#[track_caller]
pub fn assert_close(found: &[f64], expected: &[f64], tolerance: f64) {
    let limit = tolerance * expected.iter().fold(0.0, |largest: f64, entry| largest.max(entry.abs())) + 1e-307;
    let close = found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= limit);
    assert!(close, "found {found:?}, expected {expected:?}");
}

#[track_caller]
pub fn assert_matches(found: &[f64], expected: &Value, tolerance: f64) {
    assert_close(found, &numbers(expected), tolerance);
}
