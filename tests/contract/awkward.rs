//! Odd input gives a finite answer, and bad input a clear error.

use pathlearn::paths::PathsBuilder;
use pathlearn::{Cases, Error, Kind, Model, Settings, Target, Task, Timing};

use crate::*;

const NAN: f64 = f64::NAN;

#[test]
fn any_path_can_be_predicted() {
    let long = (0..5000).map(|at| (f64::from(at), [f64::from(at).sin(), 0.0])).collect();
    let odd = paths([vec![(3.0, [1.0, 2.0])], vec![(0.0, [1.0, NAN]), (1e9, [2.0, NAN])], long]);
    let as_given = Timing { time_scale: Some(1.0), ..Timing::default() };
    for fitted in FITTED.iter() {
        assert!(
            fitted.model.predict(Cases { timing: as_given, ..Cases::from(&odd) }).unwrap().is_all_finite(),
            "{}",
            fitted.name
        );
        assert_eq!(fitted.model.predict(&odd.select([])).unwrap().nrows(), 0);
        let extreme = fitted.model.predict(&paths([vec![(0.0, [f64::MAX, 0.0]), (1.0, [f64::MIN, 0.0])]]));
        match fitted.settings.kind {
            Kind::Lifted => assert!(extreme.unwrap().is_all_finite(), "{}", fitted.name),
            _ => assert_refused(extreme, "channel 0: the value 1.7976931348623157e308 is absurdly far"),
        }
    }
}

#[test]
fn any_paths_can_be_fitted() {
    let sets = [
        changed(1, 12, |(time, [a, _])| (time, [a, 5.0])),
        changed(1, 12, |(time, [a, _])| (time, [a, NAN])),
        changed(1, 12, |(time, _)| (time, [1.0, 1.0])),
        paths((0..12).map(|case| rows(1, case)[..1].to_vec())),
        changed(1, 2, |row| row),
        changed(1, 4, |row| row),
    ];
    for (fitted, train) in FITTED.iter().flat_map(|fitted| sets.iter().map(move |train| (fitted, train))) {
        let found = fitted.refit(train, &target(fitted.model.task(), train.len()), None, &testing());
        assert!(found.is_all_finite(), "{}", fitted.name);
    }
}

#[test]
fn a_constant_target_is_predicted() {
    for fitted in FITTED.iter().filter(|fitted| fitted.model.task() == Task::Regression) {
        let found = fitted.refit(&training(), &Target::Values(vec![2.5; TRAINING_CASES]), None, &testing());
        fitted.assert_close(&found, &pathlearn::Mat::full(30, 1, 2.5), 1e-9);
    }
}

#[test]
fn a_class_without_cases_keeps_its_column() {
    let target = Target::Classes { names: names(&LABELS), indices: (0..12).map(|case| case % 2 * 2).collect() };
    for fitted in FITTED.iter().filter(|fitted| fitted.model.classes().is_some()) {
        let found = fitted.refit(&changed(1, 12, |row| row), &target, None, &testing());
        assert_eq!((found.ncols(), found.col(1).norm_max()), (3, 0.0));
    }
}

#[test]
fn bad_input_is_refused() {
    let (train, none) = (changed(1, 3, |row| row), PathsBuilder::new(2).finish());
    let (abc, blank) = (Target::from_labels(&["a", "b", "c"]), changed(1, 3, |(time, _)| (time, [NAN; 2])));
    for fitted in FITTED.iter() {
        let fit =
            |paths, target: &Target, weights: Option<&[f64]>| Model::fit(paths, target, weights, &fitted.settings);
        assert_refused(fit(&none, &Target::Values(vec![]), None), "no cases");
        assert_refused(fit(&blank, &abc, None), "no case has any observed value");
        assert_refused(fit(&train, &Target::from_labels(&["a"; 3]), None), r#"only one class ("a")"#);
        assert_refused(fit(&train, &abc, Some(&[0.0, 1.0, 0.0])), r#"only one class ("b")"#);
        assert_refused(fit(&train, &Target::from_labels(&["a", "b"]), None), "expected 3 labels, found 2");
        assert_refused(fit(&train, &Target::Values(vec![0.0, NAN, 1.0]), None), "case 1 has the target NaN");
        assert_refused(fit(&train, &abc, Some(&[1.0, -1.0, 1.0])), "case 1 has the weight -1");
    }
    let fit = |target: &Target, settings| Model::fit(&train, target, None, &settings);
    assert_refused(fit(&Target::Values(vec![0.0; 3]), Settings::new(Kind::Rnn)), "does not offer regression");
    assert_refused(fit(&abc, Settings { noise: Some(NAN), ..Settings::new(Kind::Rnn) }), "`noise` cannot be NaN");
    assert_refused(
        fit(&abc, Settings { class_weights: vec![("A".into(), 2.0)], ..<_>::default() }),
        r#""A" is not one"#,
    );
    assert!(matches!(fit(&abc, Settings { noise: Some(1.0), ..<_>::default() }), Err(Error::UnusedSetting { .. })));
}
