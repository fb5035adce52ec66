//! The functional MLP on real spectra.

use pathlearn::fitting::metrics::{quantile, rmse};
use pathlearn::path_io::{ReadOptions, read};
use pathlearn::{Kind, Model, Settings, Target};

#[test]
fn the_default_fmlp_measures_fat_to_half_a_percent() {
    let file = |part| format!("{}/data/Tecator_{part}.ts.gz", env!("CARGO_MANIFEST_DIR"));
    let [train, test] = ["TRAIN", "TEST"].map(|part| read(file(part), &ReadOptions::default()).unwrap());
    let target = Target::from_file(&train.targets, None).unwrap();
    let errors = [0, 1, 2, 3, 4].map(|seed| {
        let model = Model::fit(&train, &target, None, &Settings { seed, ..Settings::new(Kind::Fmlp) }).unwrap();
        rmse(&test.targets.numbers().unwrap(), model.predict(&test).unwrap().col_as_slice(0))
    });
    assert!(quantile(&errors, 0.5) <= 0.5, "{errors:?}");
}
