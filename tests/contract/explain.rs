use pathlearn::fitting::{Seed, argmax, normal};
use pathlearn::paths::Paths;
use pathlearn::{Kind, Model, Target, Task};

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

fn assert_found(kind: Kind, task: Task, levels: f64, start: impl Fn(usize) -> usize, pattern: impl Fn(f64) -> f64) {
    let target = match task {
        Task::Classification => Target::from_labels(&["plain", "marked"].repeat(30)),
        Task::Regression => Target::Values([0.0, 1.0].repeat(30)),
        Task::Novelty => unreachable!(),
    };
    let model = Model::fit(&planted(1, 60, levels, &start, &pattern), &target, None, &settings(kind)).unwrap();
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
        assert_found(kind, task, 0.0, |_| 60, |share| 2.0 * (std::f64::consts::PI * share).sin());
    }
}

#[test]
fn the_lifted_model_points_at_a_burst_at_any_time_and_level() {
    assert_found(Kind::Lifted, Task::Classification, 5.0, |case| case * 37 % 80, |share| 2.0 * (12.6 * share).sin());
}

#[test]
fn a_linear_models_stretches_add_up_to_their_channel() {
    for fitted in FITTED.iter().filter(|fitted| matches!(fitted.settings.kind, Kind::Rnn | Kind::Svm)) {
        let explanation = fitted.model.explain(&testing(), 4, Some("walk")).unwrap();
        for (stretches, &channel) in explanation.contributions.row_iter().zip(&explanation.leading) {
            assert!((stretches.sum() - explanation.by_channel[channel]).abs() < 1e-9, "{}", fitted.name);
        }
    }
}
