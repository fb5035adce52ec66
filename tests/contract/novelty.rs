//! The novelty detector, which learns from normal cases alone.

use pathlearn::Cases;
use pathlearn::runtime::novelty_at;

use crate::*;

/// So many cases of one class, with each row changed.
fn of_class(seed: u64, class: usize, cases: usize, change: impl Fn(Row) -> Row) -> Paths<'static> {
    paths((0..cases).map(|case| rows(seed, 3 * case + class).into_iter().map(&change).collect()))
}

fn detector(normal: &Paths<'_>) -> Model {
    Model::fit(normal, &Target::all_normal(normal.len()), None, &Settings::default()).unwrap()
}

fn novel_share<'a>(model: &Model, cases: impl Into<Cases<'a>>) -> f64 {
    let predictions = model.predict(cases).unwrap();
    let is_novel = |&case: &usize| predictions.familiarity(case).unwrap() < 0.01;
    (0..predictions.nrows()).filter(is_novel).count() as f64 / predictions.nrows() as f64
}

#[test]
fn few_normal_cases_are_called_novel_and_nearly_all_others() {
    for cases in [20, 700] {
        let model = detector(&of_class(1, 0, cases, |row| row));
        let shares = [0, 1, 2].map(|class| novel_share(&model, &of_class(2, class, 500, |row| row)));
        assert!(shares[0] <= 0.025 && shares[1] > 0.95 && shares[2] > 0.95, "{cases}: {shares:?}");
    }
}

#[test]
fn new_groups_raise_few_false_alarms() {
    // Each group has its own faint ripple, and its cases differ little otherwise.
    let member = |seed: u64, case: usize| {
        let (own, shared) = (rows(seed + 100, 21 * case), rows(seed, 21 * (case / 10)));
        let mix = |(a, b): (Row, Row)| (b.0, [0, 1].map(|channel| 0.1 * a.1[channel] + 0.9 * b.1[channel]));
        own.into_iter().zip(shared).map(mix).collect()
    };
    let (train, test) = (paths((0..200).map(|case| member(1, case))), paths((0..300).map(|case| member(2, case))));
    let groups = Vec::from_iter((0..200).map(|case| (case / 10).to_string()));
    let cases = Cases { groups: Some(&groups), ..Cases::from(&train) };
    let grouped = Model::fit(cases, &Target::all_normal(200), None, &Settings::default()).unwrap();
    let shares = [novel_share(&grouped, &test), novel_share(&detector(&train), &test)];
    assert!(shares[0] < 0.05 && shares[1] > 0.5, "{shares:?}");
}

#[test]
fn the_novelty_follows_the_familiarity_and_goes_on_rising_past_it() {
    let model = detector(&of_class(1, 0, 40, |row| row));
    let scaled = |factor: f64| of_class(2, 0, 1, |(time, values)| (time, values.map(|value| factor * value)));
    let answers = [1.5, 3.0, 10.0, 1e2, 1e4, 1e12].map(|factor| model.predict(&scaled(factor)).unwrap());
    let novelty = answers.each_ref().map(|answer| answer[(0, 0)]);
    assert!(novelty.is_sorted_by(|a, b| a < b) && novelty[5].is_finite(), "{novelty:?}");
    assert_eq!(novelty[0], novelty_at(answers[0].familiarity(0).unwrap()));
    assert!((novelty_at(0.01) - (1.0 + 100f64.ln()).ln()).abs() < 1e-15);
}

#[test]
fn a_channel_that_never_moved_is_watched() {
    let with_flag = |seed, flag: f64| of_class(seed, 0, 30, |(time, [value, _])| (time, [value, flag]));
    let model = detector(&with_flag(1, 0.0));
    assert_eq!([0.0, 1.0].map(|flag| novel_share(&model, &with_flag(2, flag))), [0.0, 1.0]);
}

#[test]
fn labels_choose_the_normal_cases_and_the_file_keeps_them() {
    let labels = Vec::from_iter((0..TRAINING_CASES).map(|case| LABELS[case % 3].to_string()));
    let normal = |normal: &[&str]| Target::for_novelty(TRAINING_CASES, Some(&labels), &names(normal));
    assert_refused(normal(&[]), r#"the labels "rest", "run", "walk""#);
    assert_refused(normal(&["Rest"]), "not one of the classes");
    let fitted = Model::fit(&training(), &normal(&["rest"]).unwrap(), None, &Settings::default()).unwrap();
    let model = Model::from_bytes(&fitted.to_bytes().unwrap()).unwrap();
    let alone = detector(&of_class(1, 0, TRAINING_CASES / 3, |row| row));
    assert_eq!(model.predict(&testing()).unwrap(), alone.predict(&testing()).unwrap());

    let truth = target(Task::Classification, 30);
    let figures = model.evaluate(&testing(), &truth).unwrap().figures();
    assert_eq!(figures, [("auc", 1.0), ("detection_rate", 1.0), ("false_alarm_rate", 0.0)]);
    assert_refused(alone.evaluate(&testing(), &truth), "name them with `normal`");
}

#[test]
fn what_a_detector_cannot_do_is_refused() {
    let (train, normal) = (training(), Target::all_normal(TRAINING_CASES));
    let fit = |settings: Settings| Model::fit(&train, &normal, None, &settings);
    assert_refused(fit(Settings::new(Kind::Fmlp)), "does not offer novelty detection");
    assert_refused(fit(Settings { balanced: true, ..Settings::default() }), "only a classifier");
    assert_refused(Model::fit(&train, &normal, Some(&[1.0; TRAINING_CASES]), &Settings::default()), "weights");
    let copies = train.select([0, 0]);
    assert_refused(Model::fit(&copies, &Target::all_normal(2), None, &Settings::default()), "at least two");
    assert_refused(detector(&train).hold_out(&testing(), &Target::all_normal(30)), "certificates");
}
