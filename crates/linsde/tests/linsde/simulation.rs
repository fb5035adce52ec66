use std::convert::identity;

use faer::{Mat, mat};
use fitting::Seed;
use fitting::linalg::{cholesky, product, solve_lower};
use linsde::Network;
use paths::{Clock, Paths};

use crate::read::{assert_close, entries};

const DRAWS: usize = 4000;

/// Three units, two Brownian motions and one channel.
fn setting(horizon: f64) -> (Network, Mat<f64>, Paths<'static>) {
    let connectivity = mat![[0.2, 1.0, 0.0], [-1.0, 0.5, 0.3], [0.4, 0.0, -0.6]];
    let network =
        Network::new(connectivity, mat![[1.0, 0.0], [0.3, 0.5], [0.0, -0.8]], Clock::stretched(horizon).unwrap());
    (network.unwrap(), mat![[1.0], [-2.0], [0.5]], Paths::regular(vec![1.0, -1.0, 2.0], 1, 3).unwrap())
}

/// Whitened by the exact law, the draws must have mean 0 and covariance I, within four standard errors.
#[track_caller]
fn assert_law(draw: impl Fn(Seed) -> Vec<f64>, mean: &[f64], covariance: &Mat<f64>) {
    let draws: Vec<_> = (0..DRAWS as u64).map(|index| draw(Seed(index))).collect();
    let mut whitened = Mat::from_fn(mean.len(), DRAWS, |i, j| draws[j][i] - mean[i]);
    solve_lower(cholesky(covariance.as_ref()).unwrap().as_ref(), whitened.as_mut());
    let (squares, error) = (product(whitened.as_ref(), whitened.transpose()), 4.0 * (DRAWS as f64).sqrt());
    for i in 0..mean.len() {
        assert!(whitened.row(i).sum().abs() < error);
        assert!((0..=i).all(|j| (squares[(i, j)] - f64::from(i == j) * DRAWS as f64).abs() < 2f64.sqrt() * error));
    }
}

#[test]
fn exact_draws_and_euler_maruyama_have_the_exact_law() {
    let (network, input_map, paths) = setting(1.0);
    let (mean, covariance) =
        (entries(network.means(input_map.as_ref(), &paths).unwrap().as_ref()), network.covariance().unwrap());
    let exact = network.sample(input_map.as_ref(), &paths.select([0; DRAWS]), Seed(1)).unwrap();
    assert_law(|seed| entries(exact.subrows(seed.0 as usize, 1)), &mean, &covariance);
    let driven = network.drive(input_map.as_ref(), paths.get(0)).unwrap();
    let euler = |seed| driven.euler_maruyama(identity, network.brownian_increments(300, seed).as_ref()).unwrap();
    assert_law(|seed| entries(euler(seed).subrows(300, 1)), &mean, &covariance);
}

#[test]
fn a_trajectory_has_the_joint_law_of_its_times() {
    let (network, input_map, paths) = setting(1.0);
    let driven = network.drive(input_map.as_ref(), paths.get(0)).unwrap();
    let (early, late) = (setting(0.4).0.covariance().unwrap(), network.covariance().unwrap());
    let cross = product(network.flow(0.6).unwrap().as_ref(), early.as_ref());
    let joint = Mat::from_fn(6, 6, |i, j| [&early, &cross, &late][i / 3 + j / 3][(i % 3, j % 3)]);
    let draw = |seed| entries(driven.sample_trajectory(&[0.0, 0.2, 0.4, 1.0], seed).unwrap().subrows(2, 2));
    assert_law(draw, &entries(driven.mean_trajectory(&[0.4, 1.0]).unwrap().as_ref()), &joint);
}

#[test]
fn euler_maruyama_has_strong_order_one() {
    let (network, input_map, paths) = setting(1.0);
    let driven = network.drive(input_map.as_ref(), paths.get(0)).unwrap();
    for activation in [identity, f64::tanh] {
        let mut squares = [0.0; 2];
        for seed in 0..40 {
            let fine = network.brownian_increments(2048, Seed(seed));
            let last = |steps: usize| {
                let increments =
                    Mat::from_fn(steps, 2, |i, j| fine.col(j).subrows(i * 2048 / steps, 2048 / steps).sum());
                entries(driven.euler_maruyama(activation, increments.as_ref()).unwrap().subrows(steps, 1))
            };
            let limit = last(2048);
            for (sum, steps) in squares.iter_mut().zip([16, 128]) {
                *sum += last(steps).iter().zip(&limit).map(|(a, b)| (a - b).powi(2)).sum::<f64>();
            }
        }
        assert_close(&[(squares[0] / squares[1]).sqrt().log(8.0)], &[1.0], 0.1);
    }
}

#[test]
fn the_activation_sets_the_resting_state() {
    // y = 2 tanh y + 1
    let network = Network::new(mat![[2.0]], Mat::zeros(1, 0), Clock::stretched(40.0).unwrap()).unwrap();
    let paths = Paths::regular(vec![1.0], 1, 1).unwrap();
    let driven = network.drive(mat![[1.0]].as_ref(), paths.get(0)).unwrap();
    let rest = driven.euler_maruyama(f64::tanh, network.brownian_increments(400, Seed(0)).as_ref()).unwrap()[(400, 0)];
    assert_close(&[rest], &[2.0 * rest.tanh() + 1.0], 1e-12);
}
