//! Models within a size.

use pathlearn::{Cases, Error, Size};

use crate::*;

pub fn within(bytes: usize) -> Settings {
    Settings { max_size: Some(Size(bytes)), ..settings(Kind::Lifted) }
}

fn figure(model: &Model, name: &str) -> f64 {
    model.report().figures[name].as_f64().unwrap()
}

#[test]
fn every_size_from_the_least_on_is_met_and_used() {
    let single = [Task::Classification, Task::Regression, Task::Novelty].map(|task| target(task, TRAINING_CASES));
    for target in single.into_iter().chain([several::labels(TRAINING_CASES), several::values(TRAINING_CASES)]) {
        let fit = |bytes| Model::fit(&training(), &target, None, &within(bytes));
        let Err(Error::TooSmall { least: Size(least), .. }) = fit(100) else { panic!("100 bytes were not refused") };
        assert_refused(fit(least - 1), &format!("the least that one can is {}", Size(least)));
        for bytes in [least, least + 333, 16_001] {
            let model = fit(bytes).unwrap();
            let size = model.to_blob().unwrap().len();
            assert!(bytes / 4 * 3 < size && size <= bytes, "{size} for {bytes}");
            assert_eq!(figure(&model, "blob_bytes"), size as f64);
            let loaded = Model::from_bytes(&model.to_bytes().unwrap()).unwrap();
            assert!(loaded.to_blob().unwrap() == model.to_blob().unwrap());
        }
        assert!([100_000, 200_000].into_iter().all(|bytes| fit(bytes).unwrap().to_blob().unwrap().len() <= bytes));
    }
}

#[test]
fn small_models_learn_and_a_generous_size_changes_nothing() {
    for fitted in FITTED.iter() {
        let fit = |bytes| {
            Model::fit(
                &training(),
                &fitted.target,
                None,
                &Settings { max_size: Some(Size(bytes)), ..fitted.settings.clone() },
            )
        };
        if fitted.settings.kind != Kind::Lifted {
            assert_refused(fit(8000), "max_size");
            continue;
        }
        let (figure, value) =
            fit(8000).unwrap().evaluate(&testing(), &target(fitted.model.task(), 30)).unwrap().headline();
        assert!(if figure == "accuracy" { value > 0.95 } else { value < 0.3 }, "{figure} {value}");
        fitted.assert_close(&fit(100_000_000).unwrap().predict(&testing()).unwrap(), &fitted.expected, 0.0);
    }
}

/// Cases of noise, in groups that each have a course of their own, and a random label for each group.
fn noise(seed: u64, groups: usize, size: usize) -> (Paths<'static>, Target, Vec<String>) {
    let (mut rng, mut values, mut labels, mut names) = (Seed(seed).rng(), Vec::new(), Vec::new(), Vec::new());
    for group in 0..groups {
        let course = [0; 16].map(|_| normal(&mut rng));
        for _ in 0..size {
            values.extend(course.map(|value| value + 0.5 * normal(&mut rng)));
            labels.push(LABELS[group % 2]);
            names.push(group.to_string());
        }
    }
    (Paths::regular(values, 1, 16).unwrap(), Target::from_labels(&labels), names)
}

#[test]
fn the_choice_does_not_flatter_random_labels() {
    for (groups, size, seeds) in [(60, 1, 6), (40, 3, 6), (1100, 1, 1), (350, 3, 1)] {
        let (mut accuracy, mut confidence) = (0.0, 0.0);
        for seed in 0..seeds {
            let (paths, labels, groups) = noise(seed, groups, size);
            let cases = Cases { groups: Some(&groups), ..Cases::from(&paths) };
            let model = Model::fit(cases, &labels, None, &Settings { effort: Some(0.1), ..within(4000) }).unwrap();
            let new = model.predict(&noise(99, 100, 1).0).unwrap();
            accuracy += figure(&model, "leave_one_out_accuracy") / seeds as f64;
            confidence += new.row_iter().filter_map(|row| row.max()).sum::<f64>() / (100 * seeds) as f64;
        }
        assert!(accuracy < 0.57 && confidence < 0.62, "{groups} groups of {size}: {accuracy}, {confidence}");
    }
}

#[test]
fn many_cases_give_the_same_small_model_in_parts() {
    let (paths, labels) = (changed(3, 1100, |row| row), target(Task::Classification, 1100));
    let groups = Vec::from_iter((0..1100).map(|case| (case % 20).to_string()));
    let settings = Settings { effort: Some(0.1), ..within(9000) };
    for groups in [None, Some(&groups[..])] {
        let cases = Cases { groups, ..Cases::from(&paths) };
        let model = Model::fit(cases, &labels, None, &settings).unwrap();
        let bytes = model.to_blob().unwrap().len();
        // What is left over is less than a further bank, with a bundle and its features, would take.
        assert!((7900..=9000).contains(&bytes), "{bytes}");
        assert!(model.evaluate(&testing(), &target(Task::Classification, 30)).unwrap().headline().1 > 0.99);
        let in_parts = Model::fit_on(&stored::Parts(&paths), cases, &labels, None, &settings).unwrap();
        let gap =
            in_parts.predict(&testing()).unwrap().into_matrix() - model.predict(&testing()).unwrap().into_matrix();
        assert!(gap.norm_max() < 1e-3);
    }
}
