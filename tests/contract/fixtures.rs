//! Model files that earlier releases wrote. Every later release must open them and give the same answers.
//!
//! `WRITE_FIXTURES=1 cargo test -p pathlearn-tests fixtures` adds those that the current format version lacks.

use std::path::{Path, PathBuf};

use pathlearn::path_io::{self, Dataset};
use pathlearn::{FORMAT_VERSION, Kind, Model};

use crate::*;

fn folder() -> PathBuf {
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
            let predictions = fitted.model.predict(&cases()).unwrap();
            let rows: Vec<Vec<f64>> = predictions.row_iter().map(|row| row.iter().copied().collect()).collect();
            std::fs::write(file.with_extension("json"), serde_json::to_string(&rows).unwrap() + "\n").unwrap();
        }
    }
}

#[test]
fn stored_models_give_their_stored_predictions() {
    if std::env::var_os("WRITE_FIXTURES").is_some() {
        write_missing();
    }
    for (version, fitted) in (1..=FORMAT_VERSION).flat_map(|version| FITTED.iter().map(move |fitted| (version, fitted)))
    {
        let file = folder().join(format!("v{version}-{}.safetensors", fitted.name));
        let rows: Vec<Vec<f64>> = serde_json::from_slice(&std::fs::read(file.with_extension("json")).unwrap()).unwrap();
        let (model, stored) = (Model::load(file).unwrap(), Mat::from_fn(rows.len(), rows[0].len(), |i, j| rows[i][j]));
        // Another processor may round a lifted neuron's response to the other side of its threshold.
        let tolerance = if fitted.settings.kind == Kind::Lifted { 1e-3 } else { 1e-9 };
        fitted.assert_close(&model.predict(&cases()).unwrap(), &stored, tolerance);
        assert_refused(model.hold_out(&cases(), &target(model.task(), 6)), "trained on 3 of these cases");
    }
}
