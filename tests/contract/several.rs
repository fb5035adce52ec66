//! Several numbers, or several labels, in one model.

use pathlearn::{Column, Evaluation, Split, TimelineOptions, cross_validate};

use crate::*;

fn of_class<T: Copy>(cases: usize, each: [T; 3]) -> Vec<T> {
    (0..cases).map(|case| each[case % 3]).collect()
}

/// The slope in huge units, the arch in tiny ones and known for half the cases, and noise.
pub fn values(cases: usize) -> Target {
    let (mut arch, mut rng) = (of_class(cases, [0.0, 1e-6, 0.0]), Seed(cases as u64).rng());
    arch.iter_mut().step_by(2).for_each(|value| *value = f64::NAN);
    Target::Several(vec![
        Column::values("slope", &of_class(cases, [-1e9, 0.0, 1e9])),
        Column::values("arch", &arch),
        Column::values("noise", &Vec::from_iter((0..cases).map(|_| normal(&mut rng)))),
    ])
}

/// A label of three classes, one of two with gaps, and one that is never on.
pub fn labels(cases: usize) -> Target {
    let mut arched = of_class(cases, ["0", "1", "0"]);
    arched.iter_mut().step_by(4).for_each(|label| *label = "");
    Target::Several(vec![
        Column::labels("gait", &of_class(cases, ["walk", "rest", "run"])),
        Column::labels("arched", &arched),
        Column::labels("fault", &vec!["0"; cases]),
    ])
}

fn fit(paths: &Paths<'_>, target: &Target) -> Model {
    Model::fit(paths, target, None, &settings(Kind::Lifted)).unwrap()
}

fn headlines(evaluation: &Evaluation) -> Vec<(usize, f64)> {
    let Evaluation::Several(results) = evaluation else { panic!("{evaluation:?}") };
    results.targets.iter().map(|target| (target.cases.len(), target.evaluation.headline().1)).collect()
}

/// The larger set is solved in features.
#[test]
fn each_number_is_fitted_about_as_well_as_alone() {
    let test = changed(2, 300, |row| row);
    for cases in [90, 1700] {
        let (train, target, truth) = (changed(1, cases, |row| row), values(cases), values(300));
        let together = headlines(&fit(&train, &target).evaluate(&test, &truth).unwrap());
        let (Target::Several(columns), Target::Several(truths)) = (&target, &truth) else { panic!() };
        for ((column, truth), (known, rmse)) in columns.iter().zip(truths).zip(together) {
            let alone = fit(&train.select(column.cases.clone()), &column.target);
            let (_, alone) = alone.evaluate(&test.select(truth.cases.clone()), &truth.target).unwrap().headline();
            // An error this small beside the values is down to the draw of the pilot.
            let Target::Values(values) = &truth.target else { panic!() };
            let slack = 0.003 * values.iter().copied().fold(0.0, f64::max);
            assert!(
                known == truth.cases.len() && rmse < 1.25 * alone + slack,
                "{cases} {}: {rmse} and {alone}",
                column.name
            );
        }
    }
}

/// Five columns have gaps of their own, so they take two passes. The groups are held out in folds.
#[test]
fn many_labels_of_many_grouped_cases_are_all_learnt() {
    let column = |at: usize, cases: usize| {
        let label = |case: usize| if case % 7 == at { "" } else { ["0", "1"][usize::from(case % 3 == at % 3)] };
        Column::labels(format!("label {at}"), &Vec::from_iter((0..cases).map(label)))
    };
    let target = |cases| Target::Several([0, 1, 2, 3, 7, 8].map(|at| column(at, cases)).into());
    let (train, groups) = (changed(1, 1100, |row| row), Vec::from_iter((0..1100).map(|case| (case / 50).to_string())));
    let cases = pathlearn::Cases { groups: Some(&groups), ..(&train).into() };
    let model = Model::fit(cases, &target(1100), None, &Settings { effort: Some(0.1), ..Settings::default() }).unwrap();
    assert_eq!(model.evaluate(&testing(), &target(30)).unwrap().figures()[1], ("exact_match", 1.0));
}

#[test]
fn each_label_has_its_own_classes_and_probabilities() {
    let model = Model::from_bytes(&fit(&training(), &labels(TRAINING_CASES)).to_bytes().unwrap()).unwrap();
    let (outcomes, predictions) = (model.outcomes(), model.predict(&testing()).unwrap());
    assert_eq!(Vec::from_iter(outcomes.iter().map(|it| it.columns.clone())), [0..3, 3..5, 5..7]);
    assert_eq!((outcomes[0].name, outcomes[0].classes), (Some("gait"), Some(&names(&LABELS)[..])));
    for outcome in &outcomes {
        assert!(predictions.of_outcome(outcome).row_iter().all(|row| (row.sum() - 1.0).abs() < 1e-12));
    }
    assert_eq!(predictions.col(6).norm_max(), 0.0);
    let evaluation = model.evaluate(&testing(), &labels(30)).unwrap();
    assert_eq!(headlines(&evaluation), [(30, 1.0), (22, 1.0), (30, 1.0)]);
}

#[test]
fn a_label_that_was_on_once_stays_improbable() {
    let mut rare = vec!["no"; TRAINING_CASES];
    rare[7] = "yes";
    let columns = vec![Column::labels("gait", &of_class(TRAINING_CASES, LABELS)), Column::labels("rare", &rare)];
    let predictions = fit(&training(), &Target::Several(columns)).predict(&testing()).unwrap();
    assert!(predictions.col(4).sum() / 30.0 < 0.06);
}

#[test]
fn overall_figures_match_a_count_by_hand() {
    let truth = Target::Several(vec![Column::labels("a", &["0", "1", "1"]), Column::labels("b", &["x", "", "y"])]);
    let mut evaluation = Evaluation::of(&truth.outcomes());
    // Every case is given "1" and "x".
    evaluation.add(Mat::from_fn(3, 4, |_, column| [0.25, 0.75, 0.5, 0.5][column]).as_ref(), &truth).unwrap();
    assert_eq!(evaluation.figures()[..2], [("mean_accuracy", (2.0 / 3.0 + 0.5) / 2.0), ("exact_match", 1.0 / 3.0)]);
}

#[test]
fn cross_validation_gives_figures_and_coverage_for_each() {
    let (paths, split) = (changed(3, 90, |row| row), Split { folds: 3, groups: None });
    let found = cross_validate(&paths, &values(90), &settings(Kind::Lifted), split, |_| ()).unwrap();
    let [slope, arch, _] = headlines(&found.pooled)[..] else { panic!() };
    assert!(slope.0 == 90 && slope.1 < 0.3e9 && arch.0 == 45 && arch.1 < 0.3e-6, "{slope:?} {arch:?}");
    assert!(found.pooled.coverage_figures()[1].1 > 0.8);
}

#[test]
fn what_takes_one_target_refuses_several_by_name() {
    let (model, truth) = (fit(&training(), &values(TRAINING_CASES)), values(30));
    assert_refused(model.hold_out(&testing(), &truth), "fit a model of one of \"slope\", \"arch\", \"noise\"");
    assert_refused(TimelineOptions::default().windowing(&model), "several targets does not offer timelines");
    assert_refused(model.evaluate(&testing(), &target(Task::Regression, 30)), "these cases have one target");
    assert_refused(Model::fit(&testing(), &truth, None, &settings(Kind::Fmlp)), "does not offer several targets");
    let refit = |columns| Model::fit(&testing(), &Target::Several(columns), None, &settings(Kind::Lifted));
    let (number, empty) = (Column::values("a", &[1.0; 30]), Column::values("b", &[f64::NAN; 30]));
    assert_refused(refit(vec![number.clone(), empty]), "the target \"b\": no training case has a value");
    assert_refused(refit(vec![number.clone(), Column::labels("b", &["x"; 30])]), "all be labels, or all be numbers");
    assert_refused(refit(vec![number.clone(), number]), "occurs twice");
}
