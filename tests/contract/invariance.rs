//! What must not change a prediction.

use pathlearn::{Cases, Mat, Model, Settings, Split, Target, cross_validate};

use crate::*;

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

#[test]
fn the_thread_count_changes_no_bit() {
    for (fitted, threads) in FITTED.iter().flat_map(|fitted| [(fitted, 1), (fitted, 3)]) {
        on_threads(threads, || {
            let model = Model::fit(&training(), &fitted.target, None, &fitted.settings).unwrap();
            assert!(model.to_bytes().unwrap() == fitted.model.to_bytes().unwrap(), "{}", fitted.name);
            fitted.assert_close(&model.predict(&testing()).unwrap(), &fitted.expected, 0.0);
        });
    }
}

#[test]
fn a_case_is_predicted_alike_in_any_batch() {
    let (test, batches) = (testing(), [vec![0], vec![29], vec![5, 3, 5], (0..300).map(|at| at * 7 % 30).collect()]);
    for (fitted, batch) in FITTED.iter().flat_map(|fitted| batches.iter().map(move |batch| (fitted, batch))) {
        let expected =
            Mat::from_fn(batch.len(), fitted.expected.ncols(), |at, column| fitted.expected[(batch[at], column)]);
        fitted.assert_close(&fitted.model.predict(&test.select(batch.iter().copied())).unwrap(), &expected, 0.0);
    }
}

#[test]
fn the_spelling_of_labels_only_names_the_columns() {
    let respelt = Target::from_labels(&["10", "9", "-1"].repeat(TRAINING_CASES / 3));
    for fitted in FITTED.iter().filter(|fitted| fitted.model.classes().is_some()) {
        let model = Model::fit(&training(), &respelt, None, &fitted.settings).unwrap();
        assert_eq!(model.classes().unwrap(), ["-1", "9", "10"]);
        fitted.assert_close(&model.predict(&testing()).unwrap().reverse_cols().to_owned(), &fitted.expected, 0.0);
    }
}

#[test]
fn units_and_origins_do_not_matter() {
    // Powers of two scale without rounding, so nothing at all may change. Other units round every value.
    let exact = |(time, [a, b]): Row| (time * 1024.0, [a * 2f64.powi(300), b * 2f64.powi(-300)]);
    let everyday = |(time, [a, b]): Row| (1.7e9 + 60.0 * time, [1.8 * a + 32.0, 1e-6 * b - 5e-3]);
    for fitted in FITTED.iter() {
        // Rounding can send the MLP's training to another minimum.
        let rounded = if fitted.settings.kind == Kind::Fmlp { 0.15 } else { 0.02 };
        for (change, tolerance) in [(&exact as &dyn Fn(Row) -> Row, 1e-9), (&everyday, rounded)] {
            let found =
                fitted.refit(&changed(1, TRAINING_CASES, change), &fitted.target, None, &changed(2, 30, change));
            fitted.assert_close(&found, &fitted.expected, tolerance);
        }
        if let Target::Values(values) = &fitted.target {
            let target = Target::Values(values.iter().map(|value| 1e9 + 1e3 * value).collect());
            let found = fitted.refit(&training(), &target, None, &testing());
            fitted.assert_close(
                &Mat::from_fn(30, 1, |case, _| (found[(case, 0)] - 1e9) / 1e3),
                &fitted.expected,
                rounded,
            );
        }
    }
}

#[test]
fn training_cases_may_be_sorted_by_label() {
    let order: Vec<usize> = (0..3).rev().flat_map(|class| (class..TRAINING_CASES).step_by(3)).collect();
    for fitted in FITTED.iter() {
        let found = fitted.refit(&training().select(order.clone()), &fitted.target.select(&order), None, &testing());
        let gap = (&found - &fitted.expected).norm_l1() / (30 * found.ncols()) as f64;
        assert!(gap < 0.1, "{}: off by {gap}", fitted.name);
    }
}

#[test]
fn a_case_of_weight_zero_is_absent() {
    let wild = vec![(0.0, [1e6, -1e6]), (1e6, [0.0, 0.0])];
    let train = paths((0..TRAINING_CASES).map(|case| rows(1, case)).chain([wild]));
    let weights = [vec![1.0; TRAINING_CASES], vec![0.0]].concat();
    for fitted in FITTED.iter() {
        let found = fitted.refit(&train, &target(fitted.model.task(), train.len()), Some(&weights), &testing());
        fitted.assert_close(&found, &fitted.expected, 0.0);
    }
}

#[test]
fn a_heavier_class_wins_the_doubtful_cases() {
    // The same cases carry both labels, so only the weights tell the classes apart.
    let train = paths((0..40).map(|case| rows(1, case / 2 * 3)));
    let target = Target::from_labels(&["a", "b"].repeat(20));
    for fitted in FITTED.iter().filter(|fitted| fitted.model.classes().is_some()) {
        for (heavy, label) in ["a", "b"].into_iter().enumerate() {
            let settings = Settings { class_weights: vec![(label.into(), 9.0)], ..fitted.settings.clone() };
            let found = Model::fit(&train, &target, None, &settings).unwrap().predict(&train).unwrap();
            assert!(found.col(heavy).sum() / 40.0 > 0.6, "{}: {}", fitted.name, found.col(heavy).sum() / 40.0);
        }
    }
}

#[test]
fn channels_are_matched_by_name() {
    let (train, test, known) = (training(), testing(), names(&["x", "y"]));
    let (swapped, one) = (test.select_channels(&[Some(1), Some(1), Some(0)]), test.select_channels(&[Some(0)]));
    for fitted in FITTED.iter() {
        let cases = Cases { channels: Some(&known), ..Cases::from(&train) };
        let model = Model::fit(cases, &fitted.target, None, &fitted.settings).unwrap();
        let predict = |paths, channels: &[&str], allow_missing| {
            model.predict(Cases { channels: Some(&names(channels)), allow_missing, ..Cases::from(paths) })
        };
        fitted.assert_close(&predict(&swapped, &["extra", "y", "x"], false).unwrap(), &fitted.expected, 0.0);
        assert_refused(predict(&test, &["x", "z"], false), r#"needs the channel "y""#);
        assert_refused(model.predict(&one), "takes 2 channels, and these cases have 1");
        let unobserved = model.predict(&test.select_channels(&[Some(0), None])).unwrap();
        fitted.assert_close(&predict(&one, &["x"], true).unwrap(), &unobserved, 0.0);
    }
}

#[test]
fn cross_validation_fits_nothing_across_folds() {
    let (train, groups) = (training(), Vec::from_iter((0..TRAINING_CASES).map(|case| (case / 24).to_string())));
    let (early, late) = (Vec::from_iter(0..24), Vec::from_iter(24..TRAINING_CASES));
    for fitted in FITTED.iter() {
        let split = Split { folds: 5, groups: Some(&groups) };
        let result = cross_validate(&train, &fitted.target, &fitted.settings, split, |_| {}).unwrap();
        let alone =
            fitted.refit(&train.select(late.clone()), &fitted.target.select(&late), None, &train.select(early.clone()));
        fitted.assert_close(&result.predictions.subrows(0, 24).to_owned(), &alone, 0.0);
        assert_eq!((result.folds.len(), result.pooled.cases()), (2, TRAINING_CASES));
    }
}
