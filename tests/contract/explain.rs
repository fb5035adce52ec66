use pathlearn::fitting::metrics::mean;
use pathlearn::fitting::{Seed, argmax, normal};
use pathlearn::paths::{Covariate, Paths};
use pathlearn::{Appraisal, Cases, Column, ExplainOptions, Kind, Model, Split, Study, Target, Task};

use crate::*;

const POINTS: usize = 96;

/// Noise in three channels. Each odd case has `pattern` added to 12 points of the middle one, from `start(case)`.
/// Each case lies at a level of its own, up to `levels` from zero.
fn planted(
    seed: u64,
    cases: usize,
    levels: f64,
    start: impl Fn(usize) -> usize,
    pattern: impl Fn(f64) -> f64,
) -> Paths<'static> {
    let mut rng = Seed(seed).rng();
    let mut values: Vec<f64> = (0..cases * 3 * POINTS)
        .map(|at| 0.3 * normal(&mut rng) + levels * ((at / (3 * POINTS)) as f64).sin())
        .collect();
    for (case, at) in (1..cases).step_by(2).flat_map(|case| (0..12).map(move |at| (case, at))) {
        values[(case * 3 + 1) * POINTS + start(case) + at] += pattern((at as f64 + 0.5) / 12.0);
    }
    Paths::regular(values, 3, POINTS).unwrap()
}

fn bump(share: f64) -> f64 {
    2.0 * (std::f64::consts::PI * share).sin()
}

/// Which of 60 planted cases have the pattern.
fn marks(task: Task) -> Target {
    match task {
        Task::Classification => Target::from_labels(&["plain", "marked"].repeat(30)),
        _ => Target::Values([0.0, 1.0].repeat(30)),
    }
}

fn assert_found(kind: Kind, task: Task, levels: f64, start: impl Fn(usize) -> usize, pattern: impl Fn(f64) -> f64) {
    let model = Model::fit(&planted(1, 60, levels, &start, &pattern), &marks(task), None, &settings(kind)).unwrap();
    let test = planted(2, 6, levels, &start, &pattern);
    for case in [1, 3, 5] {
        let explanation = model.explain(&test, case, model.classes().map(|_| "marked")).unwrap();
        assert_eq!(explanation.leading[0], 1, "{kind} {task}: {:?}", explanation.by_channel);
        let peak = argmax(explanation.contributions.row(0).iter().copied());
        let (from, to) = (explanation.edges[peak], explanation.edges[peak + 1]);
        assert!(to > start(case) as f64 && from < start(case) as f64 + 11.0, "{kind} {task}: {from} to {to}");
    }
}

#[test]
fn every_model_points_at_a_planted_bump() {
    for (kind, task) in JOBS {
        assert_found(kind, task, 0.0, |_| 60, bump);
    }
}

#[test]
fn the_lifted_model_points_at_a_burst_at_any_time_and_level() {
    assert_found(Kind::Lifted, Task::Classification, 5.0, |case| case * 37 % 80, |share| 2.0 * (12.6 * share).sin());
}

#[test]
fn importance_finds_a_planted_channel_and_stretch() {
    for (kind, task) in [(Kind::Lifted, Task::Classification), (Kind::Fmlp, Task::Regression)] {
        let model = Model::fit(&planted(1, 60, 0.0, |_| 60, bump), &marks(task), None, &settings(kind)).unwrap();
        let importance = model.importance(&planted(2, 30, 0.0, |_| 60, bump)).unwrap();
        let (shares, region) = (&importance.shares, &importance.regions(&importance.shares)[0]);
        assert!(shares.by_channel[1] > 0.9 && (shares.by_stretch.sum() - 1.0).abs() < 1e-9, "{kind}: {shares:?}");
        assert!(region.channel == 1 && region.from > 55.0 && region.to < 76.0 && region.share > 0.7, "{region:?}");
    }
}

#[test]
fn a_junk_case_does_not_move_importance() {
    let model = Model::fit(&planted(1, 60, 0.0, |_| 60, bump), &marks(Task::Regression), None, &settings(Kind::Fmlp));
    let mut values = Vec::from_iter(
        planted(2, 30, 0.0, |_| 60, bump).iter().flat_map(|path| path.channels()).flat_map(|it| it.values.to_vec()),
    );
    values[..POINTS].fill(1e4);
    let shares = model.unwrap().importance(&Paths::regular(values, 3, POINTS).unwrap()).unwrap().shares;
    assert!(shares.by_channel[1] > 0.97, "{:?}", shares.by_channel);
}

/// Independent inputs share the variance of their sum as their own variances do: here as 9 to 1 to 0.
#[test]
fn shares_are_those_of_the_variance_for_a_sum() {
    let levels = |seed: u64, cases: usize| {
        let mut rng = Seed(seed).rng();
        Vec::from_iter((0..3 * cases).map(|_| normal(&mut rng)))
    };
    let flat = |levels: &[f64]| Paths::regular(Vec::from_iter(levels.iter().flat_map(|&it| [it; 4])), 3, 4).unwrap();
    let train = levels(1, 200);
    let target = Target::Values(train.chunks(3).map(|level| 3.0 * level[0] + level[1]).collect());
    let model = Model::fit(&flat(&train), &target, None, &settings(Kind::Lifted)).unwrap();
    let found = model.importance(&flat(&levels(2, 1000))).unwrap().shares.by_channel;
    assert!(found.iter().zip([0.9, 0.1, 0.0]).all(|(found, share)| (found - share).abs() < 0.04), "{found:?}");
}

#[test]
fn each_of_several_targets_has_its_own_explanation() {
    let paths = planted(1, 60, 0.0, |_| 60, bump);
    let of_first = Vec::from_iter(paths.iter().map(|path| path.channel(0).values.iter().sum::<f64>()));
    let target =
        Target::Several(vec![Column::values("sum", &of_first), Column::values("bump", &[0.0, 1.0].repeat(30))]);
    let model = Model::fit(&paths, &target, None, &settings(Kind::Lifted)).unwrap();
    let test = planted(2, 20, 0.0, |_| 60, bump);
    let importance = model.importance(&test).unwrap();
    let leading = importance.by_target.iter().map(|(name, shares)| (&name[..], argmax(shares.by_channel.clone())));
    assert!(leading.eq([("sum", 0), ("bump", 1)]), "{:?}", importance.by_target);

    let of = |target| model.explain_with(&test, 1, ExplainOptions { target: Some(target), ..Default::default() });
    let explanation = of("bump").unwrap();
    assert_eq!((explanation.leading[0], explanation.output), (1, model.predict(&test).unwrap()[(1, 1)]));
    assert_refused(of("fat"), r#"no target "fat"; it has "sum", "bump""#);
}

/// These cases differ in their stamps, gaps and durations.
#[test]
fn contributions_add_up_to_the_lead_over_real_cases() {
    for Fitted { model, name, expected, .. } in FITTED.iter() {
        let explanation = model.explain(&testing(), 4, None).unwrap();
        let cases = explanation.reference_ids.iter().flatten().map(|id| id.parse::<usize>().unwrap());
        let outputs = cases.map(|case| match explanation.classes {
            Some((class, rival)) => {
                assert_eq!(argmax(expected.row(case).iter().copied()), rival, "{name}");
                (expected[(case, class)] / expected[(case, rival)]).ln()
            }
            None => expected[(case, 0)],
        });
        assert!((mean(outputs) - explanation.baseline).abs() < 1e-6, "{name}");
        let total: f64 = explanation.inputs(model).iter().map(|input| input.amount).sum();
        assert!((explanation.baseline + total - explanation.output).abs() < 1e-9, "{name}");
        for (stretches, &channel) in explanation.contributions.row_iter().zip(&explanation.leading) {
            assert!((stretches.sum() - explanation.by_channel[channel]).abs() < 1e-9, "{name}");
        }
    }
}

/// Nine cases in ten are plain, so the mean of all curves is a confident plain one.
#[test]
fn a_case_is_explained_against_its_rival_even_when_alone() {
    let train = planted(1, 120, 0.0, |_| 60, bump);
    let kept = Vec::from_iter((0..120).filter(|case| case % 2 == 0 || *case < 14));
    let labels = Target::from_labels(&Vec::from_iter(kept.iter().map(|case| ["plain", "marked"][case % 2])));
    let model = Model::fit(&train.select(kept), &labels, None, &settings(Kind::Lifted)).unwrap();
    let test = planted(2, 6, 0.0, |_| 60, bump);
    for (cases, has_references) in [(test.select(0..6), true), (test.select([0]), false)] {
        let explanation = model.explain(&cases, 0, None).unwrap();
        assert_eq!(explanation.reference_ids.is_some(), has_references);
        assert!(explanation.baseline < 0.0 && explanation.by_channel[1] > explanation.output, "{explanation:?}");
    }
}

#[test]
fn the_threads_change_no_bit_of_an_explanation() {
    let with = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| FITTED[0].model.importance(&testing()).unwrap().shares.by_stretch)
    };
    assert_eq!(with(1), with(3));
    assert_refused(FITTED[0].model.importance(&testing().select([2, 2])), "predicts the same for all");
}

/// The covariate gives the class, and the curves are noise. A second one is known for a single case, so some folds
/// leave it out.
#[test]
fn a_study_finds_a_covariate_on_held_out_cases() {
    let (paths, target) = (planted(1, 60, 0.0, |_| 0, |_| 0.0), marks(Task::Classification));
    let rare = Covariate::new("rare", (0..60).map(|case| if case == 0 { 1.0 } else { f64::NAN }));
    let covariates = [rare, Covariate::new("site", ["north", "south"].repeat(30))];
    let cases = Cases { covariates: &covariates, ..Cases::from(&paths) };
    let split = Split { folds: 3, groups: None };
    let importance =
        Study::cross_validate(cases, &target, &settings(Kind::Lifted), split, drop).unwrap().importance.unwrap();
    let first = &importance.inputs(&importance.shares)[0];
    assert!(first.name == "site" && first.amount > 0.9, "{first:?}");

    let model = Model::fit(cases, &target, None, &settings(Kind::Lifted)).unwrap();
    assert_eq!(model.explain(cases, 5, None).unwrap().inputs(&model)[0].name, "site");
}

#[test]
fn a_study_has_the_figures_of_a_count_by_hand() {
    let (paths, model) = (testing(), &FITTED[0].model);
    let groups = Vec::from_iter((0..30).map(|case| format!("group {}", case / 10)));
    // Two cases of the last group get wrong labels.
    let labels = Vec::from_iter((0..30).map(|case| LABELS[if case == 22 || case == 25 { 0 } else { case % 3 }]));
    let cases = Cases { groups: Some(&groups), ..Cases::from(&paths) };
    let Appraisal { estimates, groups, worst, .. } =
        Study::evaluate(model, cases, &Target::from_labels(&labels)).unwrap().overall;
    assert_eq!((estimates[0].value, estimates[0].baseline), (28.0 / 30.0, Some(0.4)));
    let entropy = -[12.0, 8.0, 10.0].map(|count: f64| count / 30.0 * (count / 30.0).ln()).iter().sum::<f64>();
    assert!((estimates[2].baseline.unwrap() - entropy).abs() < 1e-12);
    assert_eq!((&groups[0].name[..], groups[0].cases, groups[0].error), ("group 2", 10, 0.2));
    assert!(worst[..2].contains(&22) && worst[..2].contains(&25), "{worst:?}");
}

/// The class is in the texture, so every mean curve is smooth, and the model takes it for the smooth class.
#[test]
fn a_lone_case_is_not_explained_against_a_mean_of_its_own_class() {
    let cases = |seed: u64| {
        let mut rng = Seed(seed).rng();
        let noise = (0..40 * POINTS).map(|at| [0.2, 1.0][at / POINTS % 2] * normal(&mut rng));
        Paths::regular(Vec::from_iter(noise), 1, POINTS).unwrap()
    };
    let labels = Target::from_labels(&["smooth", "rough"].repeat(20));
    let model = Model::fit(&cases(1), &labels, None, &settings(Kind::Lifted)).unwrap();
    let explanation = model.explain(&cases(2).select([0]), 0, None).unwrap();
    assert!(explanation.baseline < 0.0 && explanation.by_channel[0] > explanation.output, "{explanation:?}");
}
