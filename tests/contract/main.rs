//! What every kind of model promises, for classes and for numbers alike.

mod awkward;
mod blob;
mod committee;
mod covariates;
mod coverage;
mod dependence;
mod expectations;
mod explain;
mod familiarity;
mod fixtures;
mod guarantees;
mod invariance;
mod model_file;
mod novelty;
mod several;
mod small;
mod sound;
mod stored;
mod stream;
mod tecator;
mod timeline;
mod wild;

use std::sync::{Arc, LazyLock};

use pathlearn::fitting::{Seed, normal};
use pathlearn::paths::{Paths, PathsBuilder};
use pathlearn::{Kind, Mat, Model, Settings, Target, Task};

const LABELS: [&str; 3] = ["rest", "run", "walk"];
const TRAINING_CASES: usize = 45;

/// Every kind of model with every task that it takes.
const JOBS: [(Kind, Task); 6] = [
    (Kind::Lifted, Task::Classification),
    (Kind::Lifted, Task::Regression),
    (Kind::Rnn, Task::Classification),
    (Kind::Svm, Task::Classification),
    (Kind::Fmlp, Task::Classification),
    (Kind::Fmlp, Task::Regression),
];

/// A model of each job, fitted once on [`training`].
static FITTED: LazyLock<Vec<Fitted>> = LazyLock::new(|| {
    let fit = |(kind, task): (Kind, Task)| {
        let (settings, target) = (settings(kind), target(task, TRAINING_CASES));
        let model = Arc::new(Model::fit(&training(), &target, None, &settings).unwrap());
        Fitted {
            name: format!("{kind}-{task}"),
            expected: model.predict(&testing()).unwrap().into_matrix(),
            settings,
            target,
            model,
        }
    };
    JOBS.map(fit).into()
});

struct Fitted {
    name: String,
    settings: Settings,
    target: Target,
    model: Arc<Model>,
    /// Its predictions for [`testing`].
    expected: Mat<f64>,
}

impl Fitted {
    /// What the same settings predict for `test` after a fit on `train`.
    fn refit(&self, train: &Paths<'_>, target: &Target, weights: Option<&[f64]>, test: &Paths<'_>) -> Mat<f64> {
        let model = Model::fit(train, target, weights, &self.settings);
        model
            .and_then(|model| model.predict(test))
            .unwrap_or_else(|error| panic!("{}: {error}", self.name))
            .into_matrix()
    }

    #[track_caller]
    fn assert_close(&self, found: &Mat<f64>, expected: &Mat<f64>, tolerance: f64) {
        assert_eq!(found.shape(), expected.shape(), "{}", self.name);
        let gap = (found - expected).norm_max();
        assert!(found.is_all_finite() && gap <= tolerance, "{}: off by {gap:e}", self.name);
    }
}

fn settings(kind: Kind) -> Settings {
    Settings { seed: 7, effort: (kind == Kind::Lifted).then_some(0.25), ..Settings::new(kind) }
}

/// One observation: its time, and the value of each of two channels or NaN.
type Row = (f64, [f64; 2]);

/// A case with 20 to 38 uneven stamps and gaps. Its class, `case % 3`, sets one channel's slope and the other's arch.
fn rows(seed: u64, case: usize) -> Vec<Row> {
    let (mut rng, points, class) = (Seed(seed).child(case as u64).rng(), 20 + case % 7 * 3, case % 3);
    let row = |point: usize| {
        let (share, noise) = (point as f64 / points as f64, [0; 3].map(|_| normal(&mut rng)));
        let slope = (class as f64 - 1.0) * (2.0 * share - 1.0) + 0.2 * noise[0];
        let arch = [0.0, 1.0, 0.0][class] * (3.0 * share).sin() + 0.2 * noise[1];
        (point as f64 + 0.3 * noise[2].tanh(), [slope, if (point + case).is_multiple_of(5) { f64::NAN } else { arch }])
    };
    (0..points).map(row).collect()
}

fn paths(cases: impl IntoIterator<Item = Vec<Row>>) -> Paths<'static> {
    let mut builder = PathsBuilder::new(2);
    for rows in cases {
        let times: Vec<f64> = rows.iter().map(|row| row.0).collect();
        let [a, b] = [0, 1].map(|channel| rows.iter().map(|row| row.1[channel]).collect::<Vec<_>>());
        builder.push_stamped(&[(&times, &a), (&times, &b)]).unwrap();
    }
    builder.finish()
}

/// Cases with each row changed by `change`.
fn changed(seed: u64, cases: usize, change: impl Fn(Row) -> Row) -> Paths<'static> {
    paths((0..cases).map(|case| rows(seed, case).into_iter().map(&change).collect()))
}

fn training() -> Paths<'static> {
    changed(1, TRAINING_CASES, |row| row)
}

fn testing() -> Paths<'static> {
    changed(2, 30, |row| row)
}

/// The class of each case, or its slope.
fn target(task: Task, cases: usize) -> Target {
    match task {
        Task::Classification => Target::from_labels(&Vec::from_iter((0..cases).map(|case| LABELS[case % 3]))),
        Task::Regression => Target::Values((0..cases).map(|case| (case % 3) as f64 - 1.0).collect()),
        Task::Novelty => Target::all_normal(cases),
    }
}

fn names(names: &[&str]) -> Vec<String> {
    names.iter().map(|name| name.to_string()).collect()
}

#[track_caller]
fn assert_refused<T>(result: Result<T, pathlearn::Error>, words: &str) {
    let message = result.err().map(|error| error.to_string());
    assert!(message.as_ref().is_some_and(|message| message.contains(words)), "expected {words:?}, found {message:?}");
}

#[test]
fn every_model_learns() {
    for fitted in FITTED.iter() {
        let (figure, value) = fitted.model.evaluate(&testing(), &target(fitted.model.task(), 30)).unwrap().headline();
        assert!(if figure == "accuracy" { value > 0.95 } else { value < 0.3 }, "{}: {figure} {value}", fitted.name);
        let sums = fitted.expected.row_iter().map(|row| row.sum());
        assert!(fitted.model.classes().is_none() || sums.into_iter().all(|sum| (sum - 1.0).abs() < 1e-12));
    }
}
