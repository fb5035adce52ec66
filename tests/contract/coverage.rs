//! Sets and intervals from a fit's own held-out errors.

use pathlearn::{Cases, Evaluation, Split, Unit, cross_validate};

use crate::*;

/// The slope of each case, with noise that is nine times as wide for the steepest class as for the lowest.
fn noisy_slopes(seed: u64, cases: usize) -> Target {
    let mut rng = Seed(seed).rng();
    let value = |case: usize| (case % 3) as f64 + [0.04, 0.12, 0.36][case % 3] * normal(&mut rng);
    Target::Values((0..cases).map(value).collect())
}

#[test]
fn every_model_reaches_its_level_on_average_over_training_sets() {
    let test = changed(4, 150, |row| row);
    for (kind, task) in JOBS {
        let truth =
            |seed, cases| if task == Task::Regression { noisy_slopes(seed, cases) } else { target(task, cases) };
        let reached = |seed: u64| {
            let model = Model::fit(&changed(seed, 45, |row| row), &truth(seed, 45), None, &settings(kind)).unwrap();
            model.evaluate(&test, &truth(4, 150)).unwrap().coverage().unwrap().reached()
        };
        // One fit on 45 cases has a deviation of 0.05, so this is over two and a half standard errors.
        let mean = (10..14).map(reached).sum::<f64>() / 4.0;
        assert!(mean > 0.83, "{kind}-{task}: {mean}");
    }
}

#[test]
fn every_model_keeps_its_errors_in_its_file_and_knows_how_few_they_are() {
    for fitted in FITTED.iter() {
        let model = Model::from_bytes(&fitted.model.to_bytes().unwrap()).unwrap();
        assert_eq!(model.conformal(0.875).unwrap(), fitted.model.conformal(0.875).unwrap());
        assert_refused(model.conformal(0.99), "45 held-out cases are worth 45; ask for a `coverage` of at most 0.978");
        assert_refused(model.conformal(f64::NAN), "`coverage` cannot be NaN");
    }
}

#[test]
fn widths_follow_the_prediction_so_that_each_third_is_covered() {
    let (train, test) = (changed(5, 450, |row| row), changed(6, 900, |row| row));
    for kind in [Kind::Lifted, Kind::Fmlp] {
        let model = Model::fit(&train, &noisy_slopes(1, 450), None, &settings(kind)).unwrap();
        let Evaluation::Values(results) = model.evaluate(&test, &noisy_slopes(2, 900)).unwrap() else { panic!() };
        let thirds = results.covered.unwrap().by_third(&results.predicted);
        assert!(thirds.iter().all(|reached| (0.8..0.98).contains(reached)), "{kind}: {thirds:?}");
    }
}

#[test]
fn grouped_cases_count_for_less_and_the_guarantee_says_so() {
    let (paths, groups) = (changed(7, 240, |row| row), Vec::from_iter((0..240).map(|case| format!("{}", case / 40))));
    // Each group has an offset that its paths do not show.
    let values = Target::Values((0..240).map(|case| (case % 3) as f64 + 0.1 * ((case / 40) as f64).powi(2)).collect());
    let cases = Cases { groups: Some(&groups), ..Cases::from(&paths) };
    let model = Model::fit(cases, &values, None, &settings(Kind::Lifted)).unwrap();
    let guarantee = model.conformal(0.8).unwrap()[0].guarantee();
    assert_eq!((guarantee.is_exact, guarantee.unit, guarantee.units), (false, Unit::Group, 6));
    assert!(guarantee.to_string().ends_with("can be far less in any one group"));
    assert_refused(model.conformal(0.95), "6 held-out groups are worth");

    let one_group = vec!["only".to_string(); 240];
    let model = Model::fit(Cases { groups: Some(&one_group), ..cases }, &values, None, &settings(Kind::Lifted));
    assert_refused(model.unwrap().conformal(0.5), "all cases are of one group");
}

#[test]
fn cross_validation_measures_each_folds_own_intervals() {
    let (paths, values) = (changed(8, 300, |row| row), noisy_slopes(3, 300));
    let settings = Settings { coverage: Some(0.7), ..settings(Kind::Lifted) };
    let found = cross_validate(&paths, &values, &settings, Split { folds: 3, groups: None }, |_| ()).unwrap();
    let pooled = found.pooled.coverage().unwrap();
    let of_folds = found.folds.iter().map(|fold| fold.coverage().unwrap().reached()).sum::<f64>() / 3.0;
    assert!(pooled.level == 0.7 && (pooled.reached() - of_folds).abs() < 1e-12);
    assert!((0.62..0.78).contains(&pooled.reached()), "{}", pooled.reached());
}
