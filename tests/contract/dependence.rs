//! Figures and probabilities where cases depend on one another.

use pathlearn::fitting::metrics::mean;
use pathlearn::paths::Cut;
use pathlearn::{Cases, Split, Unit, cross_validate};

use crate::*;

const POINTS: usize = 32;

pub fn noise(seed: u64, count: usize) -> Vec<f64> {
    let mut rng = Seed(seed).rng();
    (0..count).map(|_| normal(&mut rng)).collect()
}

fn regular(values: Vec<f64>) -> Paths<'static> {
    Paths::regular(values, 1, POINTS).unwrap()
}

fn quick(kind: Kind) -> Settings {
    Settings {
        effort: (kind == Kind::Lifted).then_some(0.1),
        units: (kind != Kind::Lifted).then_some(4),
        ..Settings::new(kind)
    }
}

fn two_classes(of_case: impl Fn(usize) -> usize, cases: usize) -> Target {
    Target::Classes { names: names(&["a", "b"]), indices: (0..cases).map(|case| of_case(case) % 2).collect() }
}

fn reported_accuracy(model: &Model) -> Option<f64> {
    let figures = &model.report().figures;
    figures.get("leave_one_out_accuracy").or(figures.get("held_out_accuracy")).and_then(|figure| figure.as_f64())
}

fn confidence(model: &Model, cases: &Paths<'_>) -> f64 {
    mean(model.predict(cases).unwrap().row_iter().map(|row| row.max().unwrap()))
}

/// So many cases of each subject, each its subject's own curve with a little noise.
fn subjects(seed: u64, subjects: usize, each: usize) -> (Paths<'static>, Vec<String>) {
    let (own, added) = (noise(seed, subjects * POINTS), noise(seed + 1000, subjects * each * POINTS));
    let values =
        added.iter().enumerate().map(|(at, added)| own[at / (each * POINTS) * POINTS + at % POINTS] + 0.1 * added);
    (regular(values.collect()), (0..subjects * each).map(|case| format!("{seed}-{}", case / each)).collect())
}

/// The windows of a recording, at every `stride` rows.
fn windows(recording: &[f64], stride: usize) -> Paths<'static> {
    regular(recording.windows(POINTS).step_by(stride).flatten().copied().collect())
}

fn walk(seed: u64, rows: usize) -> Vec<f64> {
    let mut values = noise(seed, rows);
    (1..rows).for_each(|row| values[row] += values[row - 1]);
    values
}

#[test]
fn labels_that_only_tell_subjects_apart_are_not_reported_as_learnt() {
    for kind in [Kind::Lifted, Kind::Rnn, Kind::Svm, Kind::Fmlp] {
        let trial = |seed| {
            let ((paths, groups), target) = (subjects(seed, 20, 4), two_classes(|case| case / 4, 80));
            let model = Model::fit(Cases { groups: Some(&groups), ..Cases::from(&paths) }, &target, None, &quick(kind))
                .unwrap();
            assert_eq!(model.report().figures["held_out_unit"], "group");
            (reported_accuracy(&model), confidence(&model, &subjects(seed + 500, 20, 1).0))
        };
        let (accuracies, confidences): (Vec<_>, Vec<_>) =
            (0..if kind == Kind::Lifted { 200 } else { 60 }).map(trial).unzip();
        let confidence = mean(confidences);
        assert!(confidence < 0.6, "{kind}: {confidence}");
        // The functional MLP reports no accuracy.
        if kind != Kind::Fmlp {
            let accuracy = mean(accuracies.into_iter().map(Option::unwrap));
            assert!((accuracy - 0.5).abs() < 0.07, "{kind}: {accuracy}");
        }
    }
}

#[test]
fn a_large_fit_holds_out_subjects_too_and_is_the_same_in_parts() {
    let ((paths, groups), target) = (subjects(1, 60, 20), two_classes(|case| case / 20, 1200));
    let cases = Cases { groups: Some(&groups), ..Cases::from(&paths) };
    let model = Model::fit(cases, &target, None, &quick(Kind::Lifted)).unwrap();
    assert!(reported_accuracy(&model).unwrap() < 0.68 && confidence(&model, &subjects(2, 50, 1).0) < 0.62);
    let in_parts = Model::fit_on(&stored::Parts(&paths), cases, &target, None, &quick(Kind::Lifted)).unwrap();
    assert!(in_parts.to_bytes().unwrap() == model.to_bytes().unwrap());
}

#[test]
fn random_labels_are_reported_at_chance_with_or_without_copies() {
    for copies in [1, 2] {
        let trial = |seed| {
            let (paths, order) = (regular(noise(seed, 20 * POINTS)), Vec::from_iter((0..20).cycle().take(20 * copies)));
            let (paths, target) = (paths.select(order.clone()), two_classes(|case| case, 20).select(&order));
            reported_accuracy(&Model::fit(&paths, &target, None, &quick(Kind::Lifted)).unwrap()).unwrap()
        };
        let accuracy = mean((0..600).map(trial));
        assert!((accuracy - 0.5).abs() < 0.03, "{copies}: {accuracy}");
    }
}

#[test]
fn random_labels_of_many_classes_are_reported_at_chance() {
    let target = Target::from_labels(&Vec::from_iter((0..50).map(|case| (case % 5).to_string())));
    let trial = |seed| {
        let model = Model::fit(&regular(noise(seed, 50 * POINTS)), &target, None, &quick(Kind::Lifted)).unwrap();
        reported_accuracy(&model).unwrap()
    };
    let accuracy = mean((0..150).map(trial));
    assert!((accuracy - 0.2).abs() < 0.03, "{accuracy}");
}

#[test]
fn the_best_of_many_networks_is_not_sure_of_noise() {
    let trial = |seed| {
        let paths = regular(noise(seed, 20 * POINTS));
        let model = Model::fit(&paths, &two_classes(|case| case, 20), None, &quick(Kind::Fmlp)).unwrap();
        confidence(&model, &regular(noise(seed + 500, 20 * POINTS)))
    };
    let confidence = mean((0..40).map(trial));
    assert!(confidence < 0.6, "{confidence}");
}

#[test]
fn windows_that_overlap_much_give_the_error_of_fewer() {
    let error = |stride: usize| {
        let [(train, target), (test, truth)] = [(1, stride), (2, 8)].map(|(seed, stride)| {
            let recording = noise(seed, 4000);
            let sizes =
                recording.windows(POINTS).step_by(stride).map(|rows| mean(rows.iter().map(|value| value.abs())));
            (windows(&recording, stride), Target::Values(sizes.collect()))
        });
        let model = Model::fit(&train, &target, None, &quick(Kind::Lifted)).unwrap();
        model.evaluate(&test, &truth).unwrap().figures()[0].1
    };
    assert!(error(1) < 1.1 * error(8), "{} against {}", error(1), error(8));
}

#[test]
fn overlapping_windows_are_found_by_their_values_and_kept_apart() {
    let r_squared = |seed| {
        let (paths, drift) = (windows(&walk(seed, 1000), 4), walk(seed + 100, 1000));
        let target = Target::Values((0..paths.len()).map(|case| drift[4 * case]).collect());
        let result =
            cross_validate(&paths, &target, &quick(Kind::Lifted), Split { folds: 5, groups: None }, drop).unwrap();
        assert_eq!((result.unit, result.folds.len()), (Unit::Stretch, 5));
        result.pooled.figures()[2].1
    };
    assert!(mean((0..6).map(r_squared)) < 0.05);
}

#[test]
fn one_stretch_a_class_gives_no_figure_and_no_confidence() {
    let paths = windows(&walk(1, 60 * POINTS), POINTS);
    let cut = |case: usize| Cut { recording: 0, first_row: case * POINTS, rows: POINTS, stretch: case / 20 };
    let (cuts, target) =
        (Vec::from_iter((0..60).map(cut)), Target::from_labels(&Vec::from_iter((0..60).map(|case| LABELS[case / 20]))));
    let cases = Cases { cuts: Some(&cuts), ..Cases::from(&paths) };
    for kind in [Kind::Lifted, Kind::Rnn, Kind::Fmlp] {
        let model = Model::fit(cases, &target, None, &quick(kind)).unwrap();
        assert_eq!(reported_accuracy(&model), None);
        assert!(
            model.report().figures["nothing_held_out"].as_str().unwrap().contains("a separate stretch of each class")
        );
        assert!(confidence(&model, &paths) < 0.44, "{kind}");
        assert_refused(
            cross_validate(cases, &target, &quick(kind), Split { folds: 5, groups: None }, drop),
            "nothing can be held out",
        );
    }
}

#[test]
fn a_rare_class_is_found_and_not_called_mislabelled() {
    let with_bursts = |seed, cases, every| {
        let mut values = noise(seed, cases * POINTS);
        for (case, at) in (0..cases).step_by(every).flat_map(|case| (0..16).map(move |at| (case, at))) {
            values[case * POINTS + 8 + at] += 2.6 * (1.2 * at as f64).sin();
        }
        regular(values)
    };
    let target = two_classes(|case| usize::from(case % 250 == 0), 6000);
    let model = Model::fit(&with_bursts(1, 6000, 250), &target, None, &quick(Kind::Lifted)).unwrap();
    let rare = |cases: &Paths<'_>| mean(model.predict(cases).unwrap().col(1).iter().map(|&p| f64::from(p > 0.5)));
    let (recall, alarms) = (rare(&with_bursts(2, 200, 1)), rare(&regular(noise(3, 5000 * POINTS))));
    assert!(recall > 0.7 && alarms < 0.002, "{recall} and {alarms}");
    assert!(model.report().suspects.len() <= 1, "{:?}", model.report().suspects);
}

#[test]
fn a_target_that_is_far_off_is_named() {
    for fitted in FITTED.iter() {
        let Target::Values(mut values) = fitted.target.clone() else { continue };
        assert_eq!(fitted.model.report().suspects, []);
        values.iter_mut().for_each(|value| *value += 85.0);
        values[7] *= 10.0;
        let model = Model::fit(&training(), &Target::Values(values), None, &fitted.settings).unwrap();
        assert_eq!(model.report().suspects[0].case, 7, "{}", fitted.name);
    }
}

#[test]
fn training_cases_rows_and_groups_are_no_evidence() {
    let (recording, settings) = (walk(1, 4000), quick(Kind::Lifted));
    let target = |paths: &Paths<'_>| Target::Values((0..paths.len()).map(|case| case as f64).collect());
    let train = windows(&recording, 16);
    let model = Model::fit(&train, &target(&train), None, &settings).unwrap();
    let offer = |paths: &Paths<'_>| model.hold_out(paths, &target(paths));
    for digits in [15, 7] {
        let saved: Vec<f64> =
            recording.iter().map(|value| format!("{value:.0$e}", digits - 1).parse().unwrap()).collect();
        assert_refused(offer(&windows(&saved, 32)), "was trained on 12");
    }
    assert_refused(offer(&windows(&recording[3005..], 32)), "shares rows with a recording");
    assert_refused(offer(&windows(&walk(2, 4000), 16)), "all from one recording");

    let ((train, groups), (new, mut others)) = (subjects(1, 6, 3), subjects(2, 6, 3));
    let grouped = |paths, groups| Cases { groups: Some(groups), ..Cases::from(paths) };
    let model = Model::fit(grouped(&train, &groups), &target(&train), None, &settings).unwrap();
    assert_refused(model.hold_out(&new, &target(&new)), "must count groups too");
    others[17] = "1-4".into();
    assert_refused(model.hold_out(grouped(&new, &others), &target(&new)), r#"trained on the group "1-4""#);
    let settings = Settings { pac_bayes: Some(0.95), spread: vec![1.0], ..quick(Kind::Rnn) };
    assert_refused(
        Model::fit(grouped(&train, &groups), &two_classes(|case| case, 18), None, &settings),
        "independent cases",
    );
}

#[test]
fn a_bound_counts_groups_and_holds_at_its_rate() {
    // The model tells a high level from a low one. A fifth of all subjects have their labels the other way round.
    let levels = |seed, cases: usize| {
        regular(
            noise(seed, cases * POINTS)
                .iter()
                .enumerate()
                .map(|(at, noise)| noise + (at / POINTS % 2 * 5) as f64)
                .collect(),
        )
    };
    let model = Model::fit(&levels(0, 20), &two_classes(|case| case, 20), None, &quick(Kind::Rnn)).unwrap();
    let groups: Vec<String> = (0..90).map(|case| (case / 10).to_string()).collect();
    let bound = |seed: u64| {
        let (paths, draws) = (levels(seed, 90), noise(seed + 1000, 9));
        let target = two_classes(|case| case + usize::from(draws[case / 10] > 0.8416), 90);
        let held = model.hold_out(Cases { groups: Some(&groups), ..Cases::from(&paths) }, &target).unwrap();
        assert_refused(held.conformal(0.95), "at least 19 calibration groups");
        let certificate = held.certify(0.95, None).unwrap();
        assert_eq!((certificate.unit, certificate.units), (Unit::Group, 9));
        certificate.holdout_bound
    };
    let bounds: Vec<f64> = (1..=200).map(bound).collect();
    // With no error in nine groups, the bound is 1 − 0.05^(1/9).
    assert!((bounds.iter().copied().fold(1.0, f64::min) - (1.0 - 0.05f64.powf(1.0 / 9.0))).abs() < 1e-9);
    assert!(bounds.iter().filter(|&&bound| bound < 0.2).count() <= 10);
}

#[test]
fn cases_at_rest_count_as_evidence_and_copies_count_once() {
    let with_rest = |seed| regular([vec![0.0; 30 * POINTS], noise(seed, 70 * POINTS)].concat());
    let target = Target::Values((0..100).map(|case| f64::from(case < 15)).collect());
    let model = Model::fit(&with_rest(1), &target, None, &quick(Kind::Lifted)).unwrap();
    let certify =
        |paths: &Paths<'_>, target: &Target| model.hold_out(paths, target).unwrap().certify(0.95, Some(0.4)).unwrap();
    assert!(certify(&with_rest(2), &target).errors >= 30);
    let (new, twice) = (regular(noise(3, 50 * POINTS)), Vec::from_iter((0..50).chain(0..50)));
    let once = certify(&new, &Target::Values(vec![0.0; 50]));
    assert_eq!(certify(&new.select(twice), &Target::Values(vec![0.0; 100])).holdout_bound, once.holdout_bound);
}
