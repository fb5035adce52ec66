//! The network on coordinates is the functional one.

use fitting::{Seed, normal_matrix};
use fmlp::{Basis, Fmlp, Network, Parts};
use paths::{Clock, PathsBuilder};

use crate::{SPACES, assert_near, edges, integral};

fn random_network(inputs: usize) -> Network {
    let mut rng = Seed(5).rng();
    let (weights, outputs) = (normal_matrix(inputs, 3, &mut rng), normal_matrix(3, 2, &mut rng));
    Network::new(weights, vec![0.3, -1.0, 0.0], outputs, vec![1.0, -2.0]).unwrap()
}

#[test]
fn it_equals_functional_neurons_integrated_directly() {
    let mut builder = PathsBuilder::new(2);
    builder.push_stamped(&[(&[0.0, 0.4, 2.5], &[1.0, -1.0, 0.5]), (&[0.7, 1.9], &[0.2, -0.6])]).unwrap();
    let (paths, clock) = (builder.finish(), Clock::stretched(2.5).unwrap());
    for space in SPACES {
        let (basis, network) = (Basis::new(space, 7).unwrap(), random_network(14));
        let breaks = [edges(&basis, 2.5), vec![0.4, 0.7, 1.9]].concat();
        let model = Fmlp::from_parts(Parts { basis, clock, network: network.clone(), calibration: None }).unwrap();
        let neuron = |unit: usize| {
            let product = |channel, s| {
                model.weight_function(unit, channel, s) * paths.get(0).channel(channel).value_at(s).unwrap()
            };
            let input = network.biases()[unit] + integral(breaks.clone(), |s| product(0, s) + product(1, s));
            1.0 / (1.0 + (-input).exp())
        };
        for (output, offset) in network.offsets().iter().enumerate() {
            let direct: f64 = (0..3).map(|unit| network.outputs()[(unit, output)] * neuron(unit)).sum();
            assert_near(model.predict(&paths).unwrap()[(0, output)], offset + direct, 1e-12);
        }
    }
}

#[test]
fn parts_that_do_not_belong_together_are_refused() {
    let (basis, network) = (Basis::new(SPACES[0], 4).unwrap(), random_network(6));
    let rebuilt =
        |biases| Network::new(network.weights().to_owned(), biases, network.outputs().to_owned(), vec![0.0; 2]);
    assert!(rebuilt(vec![0.0; 2]).is_err() && rebuilt(vec![f64::NAN; 3]).is_err() && rebuilt(vec![0.0; 3]).is_ok());
    assert!(Fmlp::from_parts(Parts { basis, clock: Clock::UNIT, network, calibration: None }).is_err());
}
