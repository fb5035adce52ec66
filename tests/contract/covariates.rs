//! Covariates are learnt from, matched by name, and part of what a case is.

use pathlearn::paths::{Covariate, Value};
use pathlearn::runtime::{Blob, Case};
use pathlearn::{Cases, Covariates, Stream, UNFAMILIAR};

use crate::*;

const SITES: [&str; 3] = ["Bern", "Lyon", "Oslo"];

/// Curves of noise. The target is a tenth of the age, plus 2 in Lyon; every tenth age is missing, and then counts as 90.
struct Study {
    paths: Paths<'static>,
    covariates: Vec<Covariate>,
    target: Target,
}

impl Study {
    fn new(seed: u64, cases: usize) -> Self {
        let mut rng = Seed(seed).rng();
        let paths = Paths::regular(Vec::from_iter((0..12 * cases).map(|_| normal(&mut rng))), 1, 12).unwrap();
        let age = |case: usize| if case % 10 == 9 { f64::NAN } else { 50.0 + 30.0 * normal(&mut rng).sin() };
        let ages: Vec<f64> = (0..cases).map(age).collect();
        let value = |(case, age): (usize, &f64)| age.min(90.0) / 10.0 + [0.0, 2.0, 0.0][case % 3];
        let target = Target::Values(ages.iter().enumerate().map(value).collect());
        let sites = Covariate::new("site", (0..cases).map(|case| SITES[case % 3]));
        Self { paths, covariates: vec![Covariate::new("age", ages), sites], target }
    }

    fn cases(&self) -> Cases<'_> {
        self.with(&self.covariates)
    }

    fn with<'a>(&'a self, covariates: &'a [Covariate]) -> Cases<'a> {
        Cases { covariates, ..Cases::new(&self.paths) }
    }

    fn fit(&self) -> Model {
        Model::fit(self.cases(), &self.target, None, &least()).unwrap()
    }
}

fn least() -> Settings {
    Settings { effort: Some(0.1), ..Settings::default() }
}

static MODEL: LazyLock<Arc<Model>> = LazyLock::new(|| Study::new(1, 150).fit().into());

#[test]
fn covariates_beside_useless_curves_are_learnt() {
    let test = Study::new(2, 100);
    // The targets have a deviation of 2.5.
    let (_, rmse) = MODEL.evaluate(test.cases(), &test.target).unwrap().headline();
    assert!(rmse < 0.15, "{rmse}");
    let loaded = Model::from_bytes(&MODEL.to_bytes().unwrap()).unwrap();
    assert_eq!(loaded.predict(test.cases()).unwrap(), MODEL.predict(test.cases()).unwrap());
}

#[test]
fn covariates_match_by_name_and_levels_in_any_spelling() {
    let test = Study::new(2, 3);
    let (ages, expected) = (test.covariates[0].clone(), MODEL.predict(test.cases()).unwrap());
    let respelt = [Covariate::new("x", [0.0; 3]), Covariate::new("Site", ["BERN", " lyon ", "Oslo"]), ages.clone()];
    assert_eq!(MODEL.predict(test.with(&respelt)).unwrap(), expected);

    let only_ages = [ages.clone()];
    assert_refused(MODEL.predict(test.with(&only_ages)), "lack the model's covariates \"site\"");
    let new = [ages, Covariate::new("site", ["Rome"; 3])];
    let lacking = Cases { allow_missing: true, ..test.with(&only_ages) };
    assert_eq!(MODEL.predict(test.with(&new)).unwrap(), MODEL.predict(lacking).unwrap());
    assert!(MODEL.check_covariates(test.with(&new)).unwrap()[0].contains("3 of the cases, which have \"Rome\""));

    let text = [Covariate::new("age", ["40", "old", "7"]), test.covariates[1].clone()];
    assert_refused(MODEL.predict(test.with(&text)), "case \"1\": the covariate \"age\" must be a finite number");
}

#[test]
fn a_number_far_out_of_range_and_a_new_level_are_unfamiliar() {
    let test = Study::new(2, 3);
    let odd = [Covariate::new("age", [500.0, 50.0, f64::NAN]), Covariate::new("site", ["Bern", "Rome", "Oslo"])];
    let predictions = MODEL.predict(test.with(&odd)).unwrap();
    assert!(MODEL.reason(&predictions, 0).unwrap().starts_with("covariate age is not from 20."));
    assert!(MODEL.reason(&predictions, 1).unwrap().starts_with("covariate site"));
    assert!(predictions.familiarity(2).unwrap() > UNFAMILIAR);

    let normal = Study::new(1, 150);
    let detector = Model::fit(normal.cases(), &Target::all_normal(150), None, &least()).unwrap();
    let novelty = detector.predict(test.with(&odd)).unwrap();
    assert_eq!([0, 1, 2].map(|case| novelty.familiarity(case).unwrap() < UNFAMILIAR), [true, true, false]);
}

#[test]
fn a_covariate_that_settles_the_class_leaves_familiarity_to_the_curves() {
    for cases in [60, 1300] {
        let (study, mut test) = (Study::new(1, cases), Study::new(2, 90));
        let model = Model::fit(study.cases(), &target(Task::Classification, cases), None, &least()).unwrap();
        let unfamiliar = |test: &Study| {
            let predictions = model.predict(test.cases()).unwrap();
            (0..90).filter(|&case| predictions.familiarity(case).unwrap() < UNFAMILIAR).count()
        };
        assert!(unfamiliar(&test) <= 5, "{} after {cases} cases", unfamiliar(&test));
        test.paths = Paths::regular(vec![0.0; 12 * 90], 1, 12).unwrap();
        assert_eq!(unfamiliar(&test), 90);
    }
}

#[test]
fn levels_are_those_that_recur() {
    let study = Study::new(1, 6);
    let levels = |values: [&str; 6]| {
        let given = [Covariate::new("it", values)];
        let Covariates { mut known, notes } = Covariates::of(study.with(&given), Kind::Lifted).unwrap();
        (known.pop().map(|known| known.levels.unwrap().join(" ")), notes.concat())
    };
    let (sexes, note) = levels(["M", "m ", "M", "F", "F", ""]);
    assert!(sexes.unwrap() == "F M" && note.contains("\"M\", \"m\" are one level"), "{note}");
    assert_eq!(levels(["AA", "Aa", "aa", "aa", "Aa", "AA"]), (Some("AA Aa aa".into()), String::new()));
    let (common, note) = levels(["1.0", "01", "b", "b", "c", "d"]);
    assert!(common.unwrap() == "1 b" && note.contains("too rare to learn from (2)"), "{note}");
    assert!(matches!(levels(["a", "b", "c", "d", "e", "f"]), (None, note) if note.contains("different in every case")));
    assert_refused(Covariates::of(study.cases(), Kind::Fmlp), "the fmlp model does not offer covariates");
}

#[test]
fn the_same_curves_with_other_covariates_are_other_cases() {
    let mut study = Study::new(1, 150);
    assert_refused(MODEL.hold_out(study.cases(), &study.target), "150");
    study.covariates[1].values.rotate_left(1);
    assert!(MODEL.hold_out(study.cases(), &study.target).is_ok());

    let mut study = Study::new(1, 20);
    study.paths = study.paths.select((0..20).map(|case| case / 2)).into_owned();
    assert_eq!(study.fit().report().figures["held_out_units"], 20);
    study.covariates = study.cases().select_covariates(&Vec::from_iter((0..20).map(|case| case / 2)));
    // An id hides no copy.
    study
        .covariates
        .push(Covariate::new("id", Vec::from_iter((0..20).map(|at| format!("c{at}"))).iter().map(String::as_str)));
    assert_eq!(study.fit().report().figures["held_out_units"], 10);
}

#[test]
fn many_cases_give_the_same_model_in_parts() {
    let (study, test) = (Study::new(1, 1300), Study::new(2, 100));
    let in_parts = Model::fit_on(&stored::Parts(&study.paths), study.cases(), &study.target, None, &least()).unwrap();
    let [apart, whole] = [&in_parts, &study.fit()].map(|model| model.predict(test.cases()).unwrap().into_matrix());
    assert!((apart - whole).norm_max() < 1e-5);
    assert!(in_parts.evaluate(test.cases(), &test.target).unwrap().headline().1 < 0.1);
}

#[test]
fn a_stream_and_a_blob_answer_as_the_model_does() {
    let test = Study::new(2, 2);
    let (channel, expected) = (test.paths.get(1).channel(0), MODEL.predict(test.cases()).unwrap().of(1));
    let age = test.covariates[0].values[1].clone();
    let mut stream = Stream::new(MODEL.clone(), None, None).unwrap();
    for (time, value) in channel.points() {
        let site = if time == 0.0 { "lyon".into() } else { Value::Gap };
        stream.push_with("a", time, &[value], &[("site", site), ("age", age.clone())]).unwrap();
        stream.push("b", time, &[value]).unwrap();
    }
    assert_eq!(stream.predict("a").unwrap(), expected);
    assert_refused(stream.predict("b"), "lack the model's covariates");
    assert!(stream.push_with("a", 99.0, &[0.0], &[("age", "old".into())]).unwrap_err().is_of_one_row());

    let words = blob::aligned(&MODEL);
    let blob = Blob::open(bytemuck::cast_slice(&words)).unwrap();
    assert!(blob.covariate_names.iter().eq(["age", "site"]) && blob.level_names.iter().eq(SITES));
    assert_eq!((blob.levels(0), blob.levels(1)), (0..0, 0..3));
    let (Value::Number(age), mut out) = (age, [0.0]) else { panic!("the second case has an age") };
    let case = Case { duration: 11.0, channels: &[channel], covariates: &[age, 1.0] };
    blob.predict(case, &mut vec![0.0; blob.room(11.0)], &mut out).unwrap();
    assert_eq!(out[..], expected);
}
