//! Each member joins the default model where it is needed, and stays in its file.

use pathlearn::fitting::metrics::rmse;

use crate::*;

const POINTS: usize = 40;

/// Cases that `draw` makes from a normal cause, with the values that `value` gives their causes.
fn cases(
    seed: u64,
    count: usize,
    channels: usize,
    draw: impl Fn(f64, &mut dyn FnMut() -> f64) -> Vec<f64>,
    value: impl Fn(f64) -> f64,
) -> (Paths<'static>, Vec<f64>) {
    let mut rng = Seed(seed).rng();
    let causes = Vec::from_iter((0..count).map(|_| normal(&mut rng)));
    let values = Vec::from_iter(causes.iter().flat_map(|&cause| draw(cause, &mut || normal(&mut rng))));
    (Paths::regular(values, channels, POINTS).unwrap(), causes.into_iter().map(value).collect())
}

/// A model that has been through its file, and its error on new cases.
fn fit_and_test(effort: f64, make: impl Fn(u64) -> (Paths<'static>, Vec<f64>)) -> (Model, f64) {
    let [(train, values), (test, truth)] = [1, 2].map(make);
    let settings = Settings { effort: Some(effort), ..Settings::default() };
    let fitted = Model::fit(&train, &Target::Values(values), None, &settings).unwrap();
    let model = Model::from_bytes(&fitted.to_bytes().unwrap()).unwrap();
    let predicted = model.predict(&test).unwrap().into_matrix();
    assert_eq!(predicted, fitted.predict(&test).unwrap().into_matrix());
    (model, rmse(&truth, predicted.col_as_slice(0)))
}

fn share(model: &Model, member: &str) -> f64 {
    model.report().figures["members"][member].as_f64().unwrap_or(0.0)
}

/// Large smooth shapes that mean nothing, and a faint one that follows the cause.
fn spectrum(cause: f64, noise: &mut dyn FnMut() -> f64) -> Vec<f64> {
    let sizes = [noise(), noise(), noise(), noise(), noise(), 0.05 * cause];
    let at =
        |point: usize| sizes.iter().zip(1..).map(move |(size, turns)| size * (0.08 * (turns * point) as f64).cos());
    (0..POINTS).map(|point| at(point).sum()).collect()
}

#[test]
fn the_linear_member_reads_a_faint_band() {
    let (model, error) = fit_and_test(0.25, |seed| cases(seed, 60, 1, spectrum, |cause| cause));
    assert!(share(&model, "linear") > 0.8 && error < 0.05, "{error}: {:?}", model.report().figures);
}

#[test]
fn the_network_reads_a_band_whose_effect_bends() {
    let (model, error) = fit_and_test(1.0, |seed| cases(seed, 120, 1, spectrum, |cause| cause + 0.6 * cause.abs()));
    assert!(share(&model, "network") > 0.3 && error < 0.15, "{error}: {:?}", model.report().figures);
}

#[test]
fn trees_find_a_threshold_on_the_level() {
    let level = |cause: f64, noise: &mut dyn FnMut() -> f64| (0..POINTS).map(|_| cause + 0.1 * noise()).collect();
    let (model, error) = fit_and_test(0.25, |seed| cases(seed, 300, 1, level, |cause| f64::from(cause > 0.3)));
    assert!(share(&model, "trees") > 0.3 && error < 0.1, "{error}: {:?}", model.report().figures);
}

#[test]
fn channels_of_noise_are_named_and_cost_little() {
    let error_with = |channels: usize| {
        let draw = |cause: f64, noise: &mut dyn FnMut() -> f64| {
            let (phase, frequency) = (3.0 * noise(), 0.8 + 0.15 * cause);
            let wave = |point: usize| if point < POINTS { (frequency * point as f64 + phase).sin() } else { 0.0 };
            (0..channels * POINTS).map(|point| wave(point) + 0.2 * noise()).collect()
        };
        fit_and_test(0.25, |seed| cases(seed, 150, channels, draw, |cause| cause))
    };
    let [(_, alone), (model, among_noise)] = [1, 10].map(error_with);
    let faint = model.report().figures["faint_channels"].as_array().unwrap();
    assert!(faint.len() >= 8 && !faint.contains(&model.channels().name(0).into()), "{faint:?}");
    assert!(among_noise < alone + 0.08, "{among_noise} against {alone}");
}
