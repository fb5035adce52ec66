//! Projections, against reference values and direct integration.

use faer::Mat;
use fitting::linalg::{dot, norm};
use fitting::{Seed, normal, normal_matrix};
use fmlp::{Axis, Basis, PrincipalComponents, Smoother, Space, TensorSpace};
use paths::{Clock, Paths};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, from_value};

use crate::{SPACES, assert_near, curve, edges, integral};

#[test]
fn projections_match_the_reference() {
    let file: Value = serde_json::from_str(include_str!("../../../../tests/reference/projection.json")).unwrap();
    let [times, points]: [Vec<f64>; 2] = ["times", "points"].map(|key| from_value(file[key].clone()).unwrap());
    let rows: Vec<[f64; 2]> = from_value(file["values"].clone()).unwrap();
    let values: Vec<f64> = (0..2).flat_map(|channel| rows.iter().map(move |row| row[channel])).collect();
    let paths = Paths::on_grid(values, 2, &times).unwrap();
    let clock = Clock::stretched(paths.get(0).duration()).unwrap();
    for case in file["cases"].as_array().unwrap() {
        let space = case["space"].as_str().unwrap().replace("cubic_spline", "spline3").parse().unwrap();
        let basis = Basis::new(space, case["dimension"].as_u64().unwrap() as usize).unwrap();
        let coordinates = basis.coordinates(&paths, clock).unwrap();
        assert_near(norm(&coordinates), case["norm"].as_f64().unwrap(), 1e-13);
        for (channel, coordinates) in coordinates.chunks(basis.dimension()).enumerate() {
            assert_near(norm(coordinates), case["channel_norms"][channel].as_f64().unwrap(), 1e-13);
            for (at, point) in points.iter().enumerate() {
                let expected = case["values"][at][channel].as_f64().unwrap();
                assert_near(basis.curve_at(coordinates, clock, point - times[0]), expected, 1e-13);
            }
        }
    }
}

#[test]
fn every_basis_is_orthonormal() {
    for space in SPACES {
        let basis = Basis::new(space, 10).unwrap();
        for (i, j) in (0..10).flat_map(|i| (0..=i).map(move |j| (i, j))) {
            let product = integral(edges(&basis, 1.0), |s| basis.values_at(s)[i] * basis.values_at(s)[j]);
            assert_near(product, f64::from(i == j), 1e-12);
        }
        assert_eq!(space.to_string().parse(), Ok(space));
    }
    assert!(Basis::new(Space::Haar, 0).is_err() && Basis::new(Space::Spline { degree: 3 }, 3).is_err());
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn projection_equals_direct_integration(
        points in vec((prop_oneof![5 => 0.01..1.0, 1 => Just(1e-10)], -1.0..1.0), 1..20),
        dimension in 6..20usize,
        window in prop::option::of(5.0..20.0),
    ) {
        let times: Vec<f64> = (0..points.len()).map(|at| points[..=at].iter().map(|point| point.0).sum()).collect();
        let paths = curve(&times, &points.iter().map(|point| point.1).collect::<Vec<_>>());
        let (clock, duration, channel) = (Clock::new(2.0, window)?, paths.get(0).duration(), paths.get(0).channel(0));
        for space in SPACES {
            let basis = Basis::new(space, dimension)?;
            let knots = channel.points().map(|(time, _)| clock.position(duration, time));
            let breaks: Vec<f64> = knots.chain(edges(&basis, 2.0)).collect();
            let coordinates = basis.project(&paths, clock)?;
            for k in [0, 1, dimension / 2, dimension - 1] {
                let product = |s| basis.values_at(s / 2.0)[k] * channel.value_at(clock.time(duration, s)).unwrap();
                assert_near(coordinates[(0, k)], integral(breaks.clone(), product) / 2f64.sqrt(), 1e-12);
            }
        }
    }
}

#[test]
fn smoothing_tends_to_the_straight_pieces_and_to_the_mean() {
    let (sparse, clock) = (curve(&[0.0, 1.0, 4.0], &[1.0, 3.0, -1.0]), Clock::stretched(3.0).unwrap());
    let smoothed = |space, dimension, penalty, paths: &Paths<'_>| {
        let basis = Basis::new(space, dimension).unwrap();
        let coordinates = Smoother::new(basis.clone(), penalty).unwrap().project(paths, clock).unwrap();
        basis.curve_at(&coordinates.row(0).iter().copied().collect::<Vec<_>>(), clock, 1.5)
    };
    assert_near(smoothed(Space::Spline { degree: 1 }, 9, 1e-8, &sparse), 5.0 / 3.0, 1e-2);
    for space in SPACES {
        assert_near(smoothed(space, 16, 1e5, &sparse), 1.0, 1e-4);
        assert_near(smoothed(space, 16, 1.0, &curve(&[2.0], &[7.0])), 7.0, 1e-9);
    }
}

#[test]
fn smoothing_removes_noise_that_projection_keeps() {
    let (mut rng, truth) = (Seed(1).rng(), |s: f64| (5.0 * s).sin());
    let noisy = |at: i32| truth(f64::from(at % 40) / 39.0) + 0.3 * normal(&mut rng);
    let paths = Paths::regular((0..800).map(noisy).collect::<Vec<_>>(), 2, 40).unwrap();
    let basis = Basis::new(Space::Spline { degree: 3 }, 30).unwrap();
    let exact = TensorSpace::new(vec![Axis { basis: basis.clone(), from: 0.0, to: 1.0 }], |_| 1.0).unwrap();
    let exact = exact.project(|point| truth(point[0])).unwrap();
    let error = |found: Mat<f64>| (found - Mat::from_fn(10, 60, |_, k| exact[k % 30])).norm_l2();
    let smoothed = Smoother::new(basis.clone(), 0.1).unwrap().project(&paths, Clock::UNIT).unwrap();
    assert!(error(smoothed) < 0.7 * error(basis.project(&paths, Clock::UNIT).unwrap()));
}

#[test]
fn a_weighted_measure_gives_the_weighted_best_line() {
    // Under x dx on [0, 1], the line nearest to x² is 6x/5 − 3/10.
    let axis = Axis { basis: Basis::new(Space::Legendre, 2).unwrap(), from: 0.0, to: 1.0 };
    let space = TensorSpace::new(vec![axis.clone()], |point| point[0]).unwrap();
    let coordinates = space.project(|point| point[0] * point[0]).unwrap();
    assert_near(space.value_at(&coordinates, &[0.7]).unwrap(), 0.54, 1e-14);
    assert!(TensorSpace::new(vec![axis], |point| point[0] - 0.1).is_err());
}

#[test]
fn one_unweighted_axis_is_the_plain_projection() {
    let (times, values) = ([0.0, 0.13, 1.7, 2.0], [1.0, -2.0, 0.5, 3.0]);
    for space in SPACES {
        let basis = Basis::new(space, 13).unwrap();
        let plain = basis.coordinates(&curve(&times, &values), Clock::stretched(2.0).unwrap()).unwrap();
        let line = TensorSpace::new(vec![Axis { basis, from: 0.0, to: 2.0 }], |_| 1.0).unwrap();
        let found = line.project_grid(&[&times], &values).unwrap();
        found.iter().zip(plain).for_each(|(&found, plain)| assert_near(found, plain, 1e-12));
    }
}

#[test]
fn a_box_recovers_its_own_functions_and_their_norm() {
    let axis = |space, dimension, from, to| Axis { basis: Basis::new(space, dimension).unwrap(), from, to };
    let axes = vec![axis(Space::Legendre, 3, -1.0, 1.0), axis(Space::Spline { degree: 2 }, 5, 0.0, 2.0)];
    let space = TensorSpace::new(axes, |point| 1.0 + point[0] * point[1] / 2.0).unwrap();
    let (xs, ys) = ([-1.0, 0.3, 1.0], [0.0, 2.0]);
    let values: Vec<f64> = xs.iter().flat_map(|x| ys.map(|y| x + y)).collect();
    for coordinates in [space.project(|point| point[0] + point[1]), space.project_grid(&[&xs, &ys], &values)] {
        let coordinates = coordinates.unwrap();
        assert_near(space.value_at(&coordinates, &[0.2, 1.7]).unwrap(), 1.9, 1e-13);
        assert_near(dot(&coordinates, &coordinates), 4.0 / 3.0 + 16.0 / 3.0 + 16.0 / 9.0, 1e-13);
    }
    assert!(space.project_grid(&[&xs, &[2.0, 0.0]], &values).is_err());
}

#[test]
fn principal_components_find_planted_directions_at_any_width() {
    for (cases, width) in [(600, 20), (50, 300), (300, 300)] {
        let mut rng = Seed(2).rng();
        let planted = fitting::linalg::orthonormal_columns(normal_matrix(width, 3, &mut rng).as_ref());
        // Cosines of different frequencies are uncorrelated, with variance 1/2.
        let angle = |case: usize, k: usize| std::f64::consts::TAU * (case * (k + 1)) as f64 / cases as f64;
        let score = |case, k: usize| [4.0, 2.0, 0.01][k] * 2f64.sqrt() * angle(case, k).cos();
        let data =
            Mat::from_fn(cases, width, |case, j| 5.0 + (0..3).map(|k| score(case, k) * planted[(j, k)]).sum::<f64>());
        let found = PrincipalComponents::fit(data.as_ref(), None, 10).unwrap();
        assert_eq!(found.deviations().len(), 3);
        for (k, deviation) in [4.0, 2.0, 0.01].into_iter().enumerate() {
            assert_near(found.deviations()[k], deviation, 1e-10);
            assert_near(found.scores(data.as_ref()).unwrap()[(7, k)].abs(), score(7, k).abs(), 1e-8);
        }
    }
}
