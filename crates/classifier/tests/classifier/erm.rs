use classifier::{Erm, Error, Penalty, Readout, Sample, Svm, normal};
use faer::{Mat, mat};
use fitting::linalg::{dot, norm, product, spectral_norm};
use fitting::{Seed, normal_matrix};
use linsde::{Law, Network};
use paths::{Clock, Paths};
use proptest::prelude::*;

use crate::read::assert_close;
use crate::{cases, cycle};

fn task(network: &Network, count: usize, channels: usize, spread: f64, seed: u64) -> (Law, Sample) {
    let (law, labels) = (network.law().unwrap(), cycle(count, 2));
    let positive: Vec<bool> = labels.iter().map(|&label| label == 1).collect();
    let sample = Sample::new(&law, &cases(&labels, channels, spread, seed), &positive, None).unwrap();
    (law, sample)
}

/// A nearby readout, brought back within the bounds of `erm`.
fn neighbour(erm: &Erm, readout: &Readout, seed: Seed) -> Readout {
    let (Readout { mut input_map, mut direction, mut bias }, mut rng) = (readout.normalised(), seed.rng());
    direction.iter_mut().chain([&mut bias]).for_each(|entry| *entry += 0.02 * fitting::normal(&mut rng));
    if erm.input_map.is_none() {
        let (rows, columns) = input_map.shape();
        let moved = Mat::from_fn(rows, columns, |i, j| input_map[(i, j)] + 0.02 * fitting::normal(&mut rng));
        let shrink = (erm.input_bound / spectral_norm(moved.as_ref()).unwrap()).min(1.0);
        input_map = Mat::from_fn(rows, columns, |i, j| shrink * moved[(i, j)]);
    }
    let reach = erm.bias_bound.unwrap_or(f64::INFINITY) * norm(&direction);
    Readout { input_map, direction, bias: bias.clamp(-reach, reach) }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn erm_ends_at_a_feasible_local_minimum(
        seed: u64,
        channels in 1..7usize,
        input_bound in 0.5..2.0,
        bias_bound in prop::option::of(0.0..0.2),
        (fixed, penalised) in any::<(bool, bool)>(),
    ) {
        let (law, sample) = task(&Network::random(4, 2.0, Clock::UNIT, Seed(seed)).unwrap(), 60, channels, 3.0, seed);
        let input_map = fixed.then(|| normal_matrix(4, channels, &mut Seed(seed).child(7).rng()));
        let penalty = penalised.then(|| Penalty { degrees: vec![0.01, 0.05], intercept: 0.02 });
        let erm = Erm { input_bound, bias_bound, input_map, penalty };
        let fit = erm.fit(&law, &sample).unwrap();
        match &erm.input_map {
            Some(fixed) => assert_eq!(&fit.readout.input_map, fixed),
            None => assert!(spectral_norm(fit.readout.input_map.as_ref()).unwrap() <= input_bound * (1.0 + 1e-12)),
        }
        assert!(fit.readout.normalised().bias.abs() <= bias_bound.unwrap_or(f64::INFINITY) + 1e-12);
        let objective = |readout: &Readout| {
            let filter = readout.filter(&law).unwrap();
            let penalty = erm.penalty.as_ref().map(|p| p.of(&filter.weights, filter.intercept, law.legendre().terms()));
            readout.risk(&law, &sample).unwrap() + penalty.unwrap_or(0.0) / filter.deviation.powi(2)
        };
        let least = objective(&fit.readout);
        let nearby = (0..50).map(|index| objective(&neighbour(&erm, &fit.readout, Seed(index)))).fold(1.0, f64::min);
        assert!(nearby > least * 0.999, "{nearby} is below {least}: {fit:?}");
    }
}

#[test]
fn two_points_have_the_risk_of_half_their_distance() {
    let law = Network::new(mat![[1.0]], mat![[0.5]], Clock::UNIT).unwrap().law().unwrap();
    let sample = Sample::new(&law, &Paths::regular(vec![3.0, 5.0], 1, 1).unwrap(), &[false, true], None).unwrap();
    let fit = Erm::default().fit(&law, &sample).unwrap();
    assert_close(&[fit.risk], &[normal::cdf(-2.0)], 1e-3);
    let margins = fit.readout.margins(&law, &sample).unwrap();
    assert_close(&[margins.correct, margins.nearest_correct, margins.furthest_wrong], &[1.0, 2.0, 0.0], 1e-3);
}

#[test]
fn a_weight_counts_as_repeated_cases() {
    let (law, labels) = (Network::random(5, 1.0, Clock::UNIT, Seed(1)).unwrap().law().unwrap(), cycle(1500, 2));
    let (paths, positive) = (cases(&labels, 2, 3.0, 1), Vec::from_iter(labels.iter().map(|&label| label == 1)));
    let weights: Vec<f64> = (0..1500).map(|case| f64::from(case % 5)).collect();
    let repeats: Vec<usize> = (0..1500).flat_map(|case| vec![case; case % 5]).collect();
    let weighted = Sample::new(&law, &paths, &positive, Some(&weights)).unwrap();
    let repeated = Sample::new(
        &law,
        &paths.select(repeats.clone()),
        &Vec::from_iter(repeats.iter().map(|&at| positive[at])),
        None,
    );
    let [first, second] = [weighted, repeated.unwrap()].map(|sample| {
        let svm = Svm { lambda: 0.5 }.fit(&law, normal_matrix(5, 2, &mut Seed(2).rng()).as_ref(), &sample).unwrap();
        [Erm::default().fit(&law, &sample).unwrap().risk, svm.objective / 3000.0]
    });
    assert_close(&first, &second, 1e-6);
}

#[test]
fn little_noise_does_not_freeze_the_search() {
    // The class means differ most along a direction in which the cases scatter widely.
    let (mut rng, labels) = (Seed(1).rng(), cycle(200, 2));
    let values = labels.iter().flat_map(|&label| {
        let shared = 10.0 * fitting::normal(&mut rng);
        [shared + label as f64, shared]
    });
    let (paths, law) =
        (Paths::regular(Vec::from_iter(values), 2, 1), Network::random(5, 1e-4, Clock::UNIT, Seed(1)).unwrap().law());
    let (law, positive) = (law.unwrap(), Vec::from_iter(labels.iter().map(|&label| label == 1)));
    assert!(
        Erm::default().fit(&law, &Sample::new(&law, &paths.unwrap(), &positive, None).unwrap()).unwrap().risk < 1e-9
    );
}

#[test]
fn a_silent_direction_is_used_only_where_it_does_better() {
    let noiseless = Network::random(5, 0.0, Clock::UNIT, Seed(1)).unwrap();
    let half_silent = Network::new(mat![[0.5, 0.0], [0.0, -1.0]], mat![[1.0], [0.0]], Clock::UNIT).unwrap();
    for network in [&noiseless, &half_silent] {
        let (law, sample) = task(network, 40, 3, 0.3, 1);
        let fit = Erm::default().fit(&law, &sample).unwrap();
        assert!(fit.accurate && fit.risk == 0.0);
        let direction = Mat::from_fn(law.units(), 1, |i, _| fit.readout.direction[i]);
        assert!(dot(product(law.covariance(), direction.as_ref()).col_as_slice(0), &fit.readout.direction) < 1e-20);
    }
    let (law, sample) = task(&half_silent, 40, 1, 0.3, 1);
    let fit = Erm { input_map: Some(mat![[1.0], [0.0]]), ..Erm::default() }.fit(&law, &sample).unwrap();
    assert!(!fit.accurate && fit.risk < 0.5);
}

#[test]
fn with_no_noise_a_score_of_zero_is_positive() {
    let law = Network::random(2, 0.0, Clock::UNIT, Seed(1)).unwrap().law().unwrap();
    let sample =
        Sample::new(&law, &Paths::regular(vec![0.0; 4], 1, 1).unwrap(), &[true, true, true, false], None).unwrap();
    let readout = Readout { input_map: Mat::ones(2, 1), direction: vec![1.0, 0.0], bias: 0.0 };
    assert_eq!(readout.risk(&law, &sample), Ok(0.25));
    assert_eq!(Erm::default().fit(&law, &sample.relabelled(&[true; 4]).unwrap()).err(), Some(Error::OneClass));
}
