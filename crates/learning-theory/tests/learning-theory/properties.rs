use classifier::{Erm, Estimator, Readout, Sample};
use fitting::linalg::spectral_norm;
use fitting::{Seed, normal, normal_matrix};
use learning_theory::{
    Error, HilbertForm, PacBayes, Truncation, UniformBound, conformal_threshold, estimate_rademacher, holdout_bound,
    margin_bound, vc_bound,
};
use linsde::Network;
use paths::{Clock, Legendre, Paths};
use proptest::prelude::*;

use crate::read::assert_close;

/// A network, a readout with ‖ω‖ = 1, and twelve labelled paths.
fn setting(seed: u64, horizon: f64) -> (Network, Readout, Paths<'static>, Vec<bool>) {
    let (network, mut rng) =
        (Network::random(5, 1.0, Clock::stretched(horizon).unwrap(), Seed(seed)), Seed(seed).child(1).rng());
    let mut draws = |count| Vec::from_iter((0..count).map(|_| normal(&mut rng)));
    let (paths, direction) = (Paths::regular(draws(12 * 2 * 6), 2, 6).unwrap(), draws(5));
    let readout = Readout { input_map: normal_matrix(5, 2, &mut rng), direction, bias: 0.3 }.normalised();
    (network.unwrap(), readout, paths, (0..12).map(|case| case % 3 == 0).collect())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_truncation_bound_is_exceeded(seed: u64, horizon in 0.05..4.0, order in 1..30usize) {
        let (network, readout, paths, positive) = setting(seed, horizon);
        let [exact, cut] = [network.law(), network.truncated_law(order)].map(|law| {
            let law = law.unwrap();
            let score = readout.filter(&law).unwrap().score(&law.legendre().moments(&paths.select([0])).unwrap());
            (score, readout.risk(&law, &Sample::new(&law, &paths, &positive, None).unwrap()).unwrap())
        });
        let (theorem, norms) = (Truncation::new(&network).unwrap(), paths.iter().map(|path| network.clock().l1_norm(path)));
        assert!((exact.0 - cut.0).abs() <= theorem.score_bound(&readout, norms.clone().next().unwrap(), order).unwrap() + 1e-12);
        let bound = theorem.risk_bound(spectral_norm(readout.input_map.as_ref()).unwrap(), norms.fold(0.0, f64::max), order);
        assert!((exact.1 - cut.1).abs() <= bound.unwrap() / 2.0 + 1e-12);
    }

    #[test]
    fn the_hilbert_form_gives_the_margin_of_the_truncated_law(seed: u64, order in 0..40usize) {
        let (network, readout, paths, _) = setting(seed, 1.5);
        let (path, form) = (paths.select([0]), HilbertForm::new(&network, &readout, order).unwrap());
        let signature = Legendre::new(order + 1, network.clock()).unwrap().signature(&path).unwrap();
        let law = if order < 30 { network.truncated_law(order) } else { network.law() }.unwrap();
        let margins = readout.signed_margins(&law, &Sample::new(&law, &path, &[true], None).unwrap()).unwrap();
        let (mut by_definition, mut factorial) = (form.intercept(), 1.0);
        for (k, level) in form.levels().enumerate() {
            by_definition += factorial * (level[0] * signature[k] + level[1] * signature[order + 1 + k]);
            factorial *= (k + 1) as f64;
        }
        assert_close(&[form.margin(&signature).unwrap(), by_definition, 1.0], &[margins[0], margins[0], 1.0], 1e-11);
    }

    #[test]
    fn the_margins_bound_the_risk(seed: u64) {
        let (network, readout, paths, positive) = setting(seed, 1.0);
        let law = network.law().unwrap();
        let sample = Sample::new(&law, &paths, &positive, None).unwrap();
        assert!(readout.risk(&law, &sample).unwrap() <= margin_bound(&readout.margins(&law, &sample).unwrap()));
    }

    #[test]
    fn the_least_order_is_the_least(seed: u64, horizon in 0.01..900.0, digits in 0..200) {
        let network = Network::new(faer::mat![[-1.0]], faer::mat![[1.0]], Clock::stretched(horizon).unwrap()).unwrap();
        let (theorem, wanted, radius) = (Truncation::new(&network).unwrap(), 0.1f64.powi(digits), (seed % 5) as f64);
        let order = theorem.least_order(1.0, radius, wanted).unwrap();
        assert!((1..=order).all(|at| (theorem.risk_bound(1.0, radius, at).unwrap() <= wanted) == (at == order)));
    }
}

#[test]
fn the_estimated_complexity_lies_under_its_bound_and_falls_with_the_noise() {
    let (network, _, paths, positive) = setting(1, 1.0);
    let radius = paths.iter().map(|path| network.clock().l2_norm(path)).fold(0.0, f64::max);
    let [quiet, loud] = [1.0, 30.0].map(|noise| {
        let (network, erm) = (network.scale_noise(noise).unwrap(), Erm { bias_bound: Some(0.2), ..Erm::default() });
        let law = network.law().unwrap();
        let (estimate, error) =
            estimate_rademacher(&erm, &law, &Sample::new(&law, &paths, &positive, None).unwrap(), 60, Seed(2)).unwrap();
        assert!(
            5.0 * error < estimate
                && estimate < UniformBound::new(&network, 0.2, 1.0, radius).unwrap().complexity(12).unwrap()
        );
        estimate
    });
    assert!(quiet > 5.0 * loud);
}

#[test]
fn the_conformal_rank_is_exact() {
    let scores: Vec<f64> = (1..=99).rev().map(f64::from).collect();
    for percent in 1..100 {
        assert_eq!(conformal_threshold(&scores, f64::from(percent) / 100.0), Ok(f64::from(percent)));
    }
    assert_eq!(conformal_threshold(&scores, 0.991), Ok(f64::INFINITY));
}

#[test]
fn a_void_bound_is_refused() {
    assert!(
        holdout_bound(3, 2, 0.9).is_err() && holdout_bound(0, 0, 0.9).is_err() && holdout_bound(0, 9, 1.0).is_err()
    );
    assert!(conformal_threshold(&[f64::NAN], 0.5).is_err() && vc_bound(0.1, 50, 20, 0.9).is_err());
    let (network, _, paths, _) = setting(1, 1.0);
    assert_eq!(UniformBound::new(&network.scale_noise(0.0).unwrap(), 1.0, 1.0, 1.0), Err(Error::Noiseless));
    let (labels, estimator) = ([0, 1].repeat(6), Estimator { units: 5, ..Estimator::default() });
    let refusal = |estimator: &Estimator, cases: usize| {
        PacBayes::default().fit(estimator, &paths.select(0..cases), &labels[..cases]).err()
    };
    assert_eq!(refusal(&estimator, 7), Some(Error::TooFew { needed: 8, found: 7 }));
    assert_eq!(refusal(&Estimator { noise_scale: Some(0.0), ..estimator.clone() }, 12), Some(Error::Noiseless));
    assert!(matches!(
        refusal(&Estimator { class_weights: Some(vec![1.0; 2]), ..estimator }, 12),
        Some(Error::Unsupported { .. })
    ));
}
