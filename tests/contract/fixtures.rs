//! Model files that earlier releases wrote. Every later release must open them and give the same answers.
//!
//! `WRITE_FIXTURES=1 cargo test -p pathlearn-tests fixtures` adds those that the current format version lacks.

use std::path::{Path, PathBuf};

use pathlearn::path_io::{self, Dataset};
use pathlearn::{FORMAT_VERSION, Kind, Model};

use crate::*;

/// The latest format version that a release has written.
const RELEASED: u64 = 2;

pub fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures")
}

/// The first three are training cases of every fixture.
fn cases() -> Dataset {
    path_io::read(folder().join("cases.csv"), &Default::default()).unwrap()
}

fn write_missing() {
    if !folder().join("cases.csv").exists() {
        let cases = paths([1, 2].into_iter().flat_map(|seed| (0..3).map(move |case| rows(seed, case))));
        path_io::write(folder().join("cases.csv"), &Dataset::new(cases)).unwrap();
    }
    for fitted in FITTED.iter() {
        let file = folder().join(format!("v{FORMAT_VERSION}-{}.safetensors", fitted.name));
        if !file.exists() {
            fitted.model.save(&file).unwrap();
            store_predictions(&file, &fitted.model.predict(&cases()).unwrap().into_matrix());
        }
    }
}

fn store_predictions(model: &Path, predictions: &Mat<f64>) {
    let rows: Vec<Vec<f64>> = predictions.row_iter().map(|row| row.iter().copied().collect()).collect();
    std::fs::write(model.with_extension("json"), serde_json::to_string(&rows).unwrap() + "\n").unwrap();
}

fn stored_predictions(model: &Path) -> Mat<f64> {
    let rows: Vec<Vec<f64>> = serde_json::from_slice(&std::fs::read(model.with_extension("json")).unwrap()).unwrap();
    Mat::from_fn(rows.len(), rows[0].len(), |i, j| rows[i][j])
}

#[test]
fn stored_models_give_their_stored_predictions() {
    if std::env::var_os("WRITE_FIXTURES").is_some() {
        write_missing();
    }
    for (version, fitted) in (1..=RELEASED).flat_map(|version| FITTED.iter().map(move |fitted| (version, fitted))) {
        let file = folder().join(format!("v{version}-{}.safetensors", fitted.name));
        let (model, stored) = (Model::load(&file).unwrap(), stored_predictions(&file));
        // Another processor may round a lifted neuron's response to the other side of its threshold.
        let tolerance = if fitted.settings.kind == Kind::Lifted { 1e-3 } else { 1e-9 };
        fitted.assert_close(&model.predict(&cases()).unwrap(), &stored, tolerance);
        assert_refused(model.hold_out(&cases(), &target(model.task(), 6)), "trained on 3 of these cases");
    }
}

/// The first release fitted these on random walks, at the least effort. Their cases differ in length, stamps and gaps.
///
/// | Name | Reaches |
/// |---|---|
/// | `long` | 1,134 cells, halved up to six times for the banks and three times for the profile |
/// | `channels` | Nine channels in banks of 1, 2, 4 and 8 inputs, and a channel that was never observed |
/// | `many` | The fit in passes, which drops features, on cases shorter than the grid |
#[test]
fn every_part_of_a_stored_default_model_still_works() {
    for name in ["long", "channels", "many"] {
        let file = folder().join(format!("v1-{name}.safetensors"));
        let cases = path_io::read(folder().join(format!("{name}.csv.gz")), &Default::default()).unwrap();
        let found = Model::load(&file).unwrap().predict(&cases).unwrap();
        let gap = (found.as_ref() - stored_predictions(&file)).norm_max();
        assert!(gap < 1e-3, "{name}: off by {gap:e}");
    }
}

/// These were fitted on made-up cases. Each has new cases beside it, of which the last is an odd one.
///
/// | Name | Reaches |
/// |---|---|
/// | `sound` | The second layer, the spectra and a discriminant |
/// | `committee` | The linear member, the network, a regressor's trees and its link |
/// | `labels` | Two labels with their trees, and covariates: a number with gaps, and levels |
/// | `values` | Two numbers, on uneven stamps |
/// | `small` | Rounded neurons and a rounded readout |
/// | `spectra` | An axis of places, and cases that lack its end |
/// | `novelty` | A detector |
#[test]
fn so_does_every_part_that_version_2_added() {
    for name in ["sound", "committee", "labels", "values", "small", "spectra", "novelty"] {
        let file = folder().join(format!("v2-{name}.safetensors"));
        let model = Model::load(&file).unwrap();
        let cases = model.open(file.with_extension("csv.gz"), &Default::default(), None, usize::MAX).unwrap();
        let predictions = model.predict(&cases).unwrap();
        let margins = if model.task() == Task::Novelty { Vec::new() } else { model.conformal(0.9).unwrap() };
        // A case's outputs, the width or size of what covers each target, and its familiarity.
        let row = |case: usize| {
            let sizes = margins.iter().map(|conformal| match model.task() {
                Task::Regression => conformal.interval(&predictions, case).1 - conformal.interval(&predictions, case).0,
                _ => conformal.set(&predictions, case).len() as f64,
            });
            Vec::from_iter(predictions.of(case).into_iter().chain(sizes).chain(predictions.familiarity(case)))
        };
        let found = Mat::from_fn(predictions.nrows(), row(0).len(), |case, column| row(case)[column]);
        if std::env::var_os("WRITE_FIXTURES").is_some() && !file.with_extension("json").exists() {
            store_predictions(&file, &found);
        }
        let stored = stored_predictions(&file);
        assert_eq!(found.shape(), stored.shape(), "{name}");
        for (column, (found, stored)) in found.col_iter().zip(stored.col_iter()).enumerate() {
            // A familiarity compares features that are rounded to bytes, so it moves more with the processor.
            let is_prediction = column < model.outputs() && model.task() != Task::Novelty;
            let tolerance = if is_prediction { 1e-3 } else { 1e-2 } * stored.norm_max().max(1.0);
            assert!((found - stored).norm_max() < tolerance, "{name}, column {column}: {found:?} and {stored:?}");
        }
    }
}
