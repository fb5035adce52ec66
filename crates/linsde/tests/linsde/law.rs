use faer::{Mat, mat};
use fitting::linalg::{product, symmetric_eigen};
use fitting::{Seed, normal_matrix};
use linsde::{Error, Network, exponential};
use paths::{Clock, Paths, PathsBuilder};
use proptest::prelude::*;

use crate::read::{self, assert_close, assert_matches, entries};

#[test]
fn matches_the_reference() {
    for case in read::list(&read::file("sde")["cases"]) {
        println!("{}", case["name"]);
        let (network, input_map, paths) = (read::network(case), read::matrix(&case["u"]), read::paths([case]));
        let (horizon, covariance) = (network.clock().horizon(), network.covariance().unwrap());
        assert_matches(&entries(network.flow(horizon).unwrap().as_ref()), &case["exp"], 1e-11);
        assert_matches(&entries(covariance.as_ref()), &case["covariance"], 1e-11);
        let (least, expected) = (symmetric_eigen(covariance.as_ref()).unwrap().0[0], read::number(&case["lambda_min"]));
        assert!((least - expected).abs() < 1e-11 * expected + 1e-15);
        let expanded = network.law().unwrap().means(input_map.as_ref(), &paths).unwrap();
        assert_matches(&entries(expanded.as_ref()), &case["mean"], 1e-11);
        let stepped = network.drive(input_map.as_ref(), paths.get(0)).unwrap().mean_trajectory(&[horizon]).unwrap();
        assert_matches(&entries(stepped.as_ref()), &case["mean"], 1e-11);
    }
}

#[test]
fn a_network_too_stiff_to_expand_is_stepped() {
    let rate = 1e7;
    let network = Network::new(mat![[1.0 - rate]], mat![[1.0]], Clock::UNIT).unwrap();
    assert_eq!(network.law().err(), Some(Error::Stiff));
    let mean = network.means(mat![[1.0]].as_ref(), &Paths::regular(vec![0.0, 1.0], 1, 2).unwrap()).unwrap();
    assert_close(&[mean[(0, 0)]], &[1.0 / rate - 1.0 / (rate * rate)], 1e-8);
    assert_close(&[network.covariance().unwrap()[(0, 0)]], &[0.5 / rate], 1e-12);
}

#[test]
fn the_random_network_has_the_papers_law() {
    let network = Network::random(200, 3.0, Clock::UNIT, Seed(1)).unwrap();
    assert_close(&[network.connectivity().norm_l2() / 200.0], &[0.9 / 200f64.sqrt()], 0.01);
    assert_close(&entries(network.noise()), &entries(network.noise().transpose()), 1e-14);
    let (levels, _) = symmetric_eigen(network.noise()).unwrap();
    assert!(levels.iter().enumerate().all(|(rank, level)| (level / 3.0 - rank as f64 / 200.0).abs() < 0.12));
}

#[test]
fn bad_input_is_refused() {
    assert_eq!(Network::random(0, 1.0, Clock::UNIT, Seed(0)), Err(Error::Units { units: 0 }));
    assert!(matches!(Network::random(2, f64::NAN, Clock::UNIT, Seed(0)), Err(Error::NoiseScale { .. })));
    assert!(matches!(Network::new(Mat::zeros(2, 2), Mat::zeros(3, 1), Clock::UNIT), Err(Error::Shape { .. })));
    assert!(matches!(exponential(mat![[f64::NAN]].as_ref()), Err(Error::NotFinite { .. })));
    for growth in [1e3, 1e200] {
        let exploding = Network::new(mat![[growth]], mat![[1.0]], Clock::UNIT).unwrap();
        assert_eq!(exploding.law().err(), Some(Error::Overflow));
    }
    let (network, paths) =
        (Network::random(2, 1.0, Clock::UNIT, Seed(0)).unwrap(), Paths::regular(vec![1.0], 1, 1).unwrap());
    assert!(matches!(network.means(Mat::zeros(2, 3).as_ref(), &paths), Err(Error::Shape { .. })));
    let driven = network.drive(Mat::zeros(2, 1).as_ref(), paths.get(0)).unwrap();
    for times in [[0.5, 0.4], [0.5, 1.1], [f64::NAN, 1.0]] {
        assert!(matches!(driven.mean_trajectory(&times), Err(Error::Time { .. })));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn flows_compose(seed: u64, s in 0.0..9.0, t in 0.0..9.0) {
        let network = Network::random(6, 1.0, Clock::UNIT, Seed(seed)).unwrap();
        let composed = product(network.flow(s).unwrap().as_ref(), network.flow(t).unwrap().as_ref());
        assert_close(&entries(composed.as_ref()), &entries(network.flow(s + t).unwrap().as_ref()), 1e-12);
    }

    #[test]
    fn expanding_and_stepping_agree_on_any_stamps(seed: u64, horizon in 0.1..30.0, window in prop::option::of(1.0..9.0)) {
        let network = Network::random(7, 1.0, Clock::new(horizon, window).unwrap(), Seed(seed)).unwrap();
        let input_map = normal_matrix(7, 3, &mut Seed(seed).child(1).rng());
        let mut builder = PathsBuilder::new(3);
        builder.push_stamped(&[(&[0.0, 0.1, 4.0], &[1.0, -2.0, 0.5]), (&[1.0, 2.5], &[3.0, -1.0]), (&[], &[])]).unwrap();
        builder.push_stamped(&[(&[7.0], &[1.0]), (&[7.0], &[2.0]), (&[], &[])]).unwrap();
        let paths = builder.finish();
        let means = network.means(input_map.as_ref(), &paths).unwrap();
        for (case, path) in paths.iter().enumerate() {
            let stepped = network.drive(input_map.as_ref(), path).unwrap().mean_trajectory(&[horizon / 3.0, horizon]).unwrap();
            assert_close(&entries(means.subrows(case, 1)), &entries(stepped.subrows(1, 1)), 1e-11);
        }
    }
}
