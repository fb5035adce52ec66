//! The hold-out bound and conformal prediction, as a model offers them.

use pathlearn::{Cases, Target, Task};

use crate::*;

#[test]
fn training_cases_are_refused_under_any_clock_or_label() {
    let moved = |case| rows(1, case).into_iter().map(|(time, values)| (1e6 + 1e3 * time, values)).collect();
    let (mixed, ids) = (paths([rows(2, 0), moved(7), rows(2, 2), rows(1, 9)]), names(&["a", "b", "c", "d"]));
    let cases = Cases { ids: Some(&ids), ..Cases::from(&mixed) };
    for fitted in FITTED.iter() {
        let (model, target) = (&fitted.model, target(fitted.model.task(), 4));
        assert_refused(model.hold_out(cases, &target), r#"trained on 2 of these cases, first "b""#);
    }
}

#[test]
fn a_flawless_run_gives_the_closed_form_bound() {
    for fitted in FITTED.iter() {
        let held = fitted.model.hold_out(&testing(), &target(fitted.model.task(), 30)).unwrap();
        let tolerance = (fitted.model.task() == Task::Regression).then_some(1.0);
        let certificate = held.certify(0.99, tolerance).unwrap();
        assert_eq!((certificate.cases, certificate.errors), (30, 0), "{}", fitted.name);
        assert!((certificate.holdout_bound - (1.0 - 0.01f64.powf(1.0 / 30.0))).abs() < 1e-9);
        assert_refused(held.certify(0.99, tolerance.xor(Some(1.0))), "`tolerance`");
        assert_refused(held.conformal(0.99), "at least 99 calibration cases");
    }
}

#[test]
fn sets_and_intervals_cover_at_their_level() {
    // These cases are far noisier than the training cases, so the model's own probabilities are no guide.
    let noisy = |seed: u64| {
        let shift = |case: usize| 1.5 * pathlearn::fitting::normal(&mut Seed(seed).child(case as u64).child(0).rng());
        let tilt = |case| {
            rows(seed, case).into_iter().map(move |(time, [a, b])| (time, [a + shift(case) * (time / 15.0 - 1.0), b]))
        };
        paths((0..600).map(|case| tilt(case).collect()))
    };
    let (calibration, test) = (noisy(5), noisy(6));
    for fitted in FITTED.iter() {
        let target = target(fitted.model.task(), 600);
        let conformal = fitted.model.hold_out(&calibration, &target).unwrap().conformal(0.9).unwrap();
        let predictions = fitted.model.predict(&test).unwrap();
        let covered = |&case: &usize| match &target {
            Target::Classes { indices, .. } => conformal.set(&predictions, case).contains(&indices[case]),
            Target::Normal { .. } | Target::Several(_) => unreachable!(),
            Target::Values(values) => {
                let (lower, upper) = conformal.interval(&predictions, case);
                (lower..=upper).contains(&values[case])
            }
        };
        // Below, three standard errors of the difference between two samples of 600. Unfamiliar cases get more.
        let coverage = (0..600).filter(covered).count() as f64 / 600.0;
        assert!((0.848..0.99).contains(&coverage), "{}: {coverage}", fitted.name);
    }
}
