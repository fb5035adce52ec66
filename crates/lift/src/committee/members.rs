//! The members that one aim has taken, and their place in the committee of all aims.

use std::ops::Range;

use faer::Mat;
use pathlearn_runtime::committee::{Forest, Input, Link, Node};

use super::owned::{Committee, Forests, Network};
use super::sample::Reading;

/// What can have a share in a model's scores.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MemberKind {
    /// The ridge on the neurons' features, with its discriminant.
    Ridge,
    /// A linear model of the whole curve.
    Linear,
    /// A functional MLP.
    Network,
    /// Trees on statistics of intervals.
    Trees,
}

impl MemberKind {
    /// Its name in a report.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ridge => "ridge",
            Self::Linear => "linear",
            Self::Network => "network",
            Self::Trees => "trees",
        }
    }
}

/// A fitted member. Matrices have a column for each of its aim's outputs.
pub(super) enum Member {
    /// Its weight on each of the readout's scores, and then a constant.
    Ridge(Mat<f64>),
    /// Its weights on the centred profile, with its constants and the limits of its outputs.
    Linear {
        weights: Mat<f64>,
        offsets: Vec<f64>,
        limits: [f64; 2],
    },
    /// It reads the centred profile.
    Network(fmlp::Network),
    Trees(Vec<Vec<Node>>),
}

/// What was chosen for one aim.
pub(super) struct Chosen {
    pub(super) outputs: Range<usize>,
    /// Each with its share. Those add up to 1.
    pub(super) members: Vec<(f64, Member)>,
    pub(super) link: Option<Link>,
}

impl Member {
    /// The readout's own scores.
    pub(super) fn plain_ridge(outputs: usize) -> Self {
        Self::Ridge(Mat::identity(outputs + 1, outputs))
    }

    /// About what it takes in a blob.
    pub(super) fn bytes(&self) -> usize {
        let numbers = match self {
            Self::Ridge(weights) => weights.nrows() * weights.ncols(),
            // The profile has a centre for each weight.
            Self::Linear { weights, .. } => weights.nrows() * (weights.ncols() + 1),
            Self::Network(network) => {
                network.weights().nrows() * (network.biases().len() + network.offsets().len() + 1)
            }
            Self::Trees(trees) => return trees.iter().map(|nodes| size_of::<u32>() + size_of_val(&nodes[..])).sum(),
        };
        size_of::<f32>() * numbers
    }

    pub(super) fn kind(&self) -> MemberKind {
        match self {
            Self::Ridge(_) => MemberKind::Ridge,
            Self::Linear { .. } => MemberKind::Linear,
            Self::Network(_) => MemberKind::Network,
            Self::Trees(_) => MemberKind::Trees,
        }
    }
}

/// Joins the members of all aims. `centres` are those of the profile.
pub(super) fn assemble(chosen: Vec<Chosen>, reading: &Reading<'_>, centres: &[f32]) -> Committee {
    let all_outputs = chosen.last().map_or(0, |last| last.outputs.end);
    let mut committee = Committee::default();
    if chosen.iter().any(|aim| aim.members.len() > 1) {
        committee.mixing = vec![0.0; all_outputs * (all_outputs + 1)];
    }
    if chosen.iter().any(|aim| aim.link.is_some()) {
        committee.links = chosen.iter().map(|aim| aim.link.unwrap_or_default()).collect();
    }
    let blank_network = || Network {
        channels: reading.profile.channels.to_vec(),
        stretches: reading.profile.stretches,
        centres: centres.to_vec(),
        direct: vec![0.0; all_outputs * centres.len()],
        offsets: vec![0.0; all_outputs],
        limits: vec![[0.0; 2]; all_outputs],
        ..Network::default()
    };
    for Chosen { outputs, members, .. } in chosen {
        for (share, member) in members {
            match member {
                Member::Ridge(weights) => {
                    let rows = committee.mixing.chunks_mut(all_outputs + 1).skip(outputs.start);
                    for (row, weights) in rows.zip(weights.col_iter()) {
                        let places = outputs.clone().chain([all_outputs]);
                        places.zip(weights.iter()).for_each(|(at, weight)| row[at] += (share * weight) as f32);
                    }
                }
                Member::Linear { weights, offsets, limits } => {
                    let network = committee.network.get_or_insert_with(blank_network);
                    for (own, output) in outputs.clone().enumerate() {
                        add(&mut network.direct[output * centres.len()..], share, weights.col_as_slice(own));
                        add(&mut network.limits[output], share, &limits);
                    }
                    add(&mut network.offsets[outputs.start..], share, &offsets);
                }
                Member::Network(fitted) => {
                    add_units(committee.network.get_or_insert_with(blank_network), &outputs, share, &fitted);
                }
                Member::Trees(trees) => add_trees(committee.forests.get_or_insert_default(), &outputs, share, trees),
            }
        }
    }
    if let Some(forests) = &mut committee.forests {
        (forests.channels, forests.levels) = (reading.intervals.channels.to_vec(), reading.intervals.levels);
        forests.views = views_read(forests, reading);
    }
    committee
}

fn add(sums: &mut [f32], share: f64, values: &[f64]) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += (share * value) as f32);
}

fn add_units(network: &mut Network, outputs: &Range<usize>, share: f64, fitted: &fmlp::Network) {
    let all_outputs = network.offsets.len();
    add(&mut network.offsets[outputs.start..], share, fitted.offsets());
    for (limits, &offset) in network.limits[outputs.start..].iter_mut().zip(fitted.offsets()) {
        add(limits, share, &[offset; 2]);
    }
    network.biases.extend(fitted.biases().iter().map(|&bias| bias as f32));
    for (weights, to_outputs) in fitted.weights().col_iter().zip(fitted.outputs().row_iter()) {
        network.weights.extend(weights.iter().map(|&weight| weight as f32));
        let mut row = vec![0.0; all_outputs];
        add(&mut row[outputs.start..], share, &Vec::from_iter(to_outputs.iter().copied()));
        network.outputs.extend(row);
    }
}

fn add_trees(forests: &mut Forests, outputs: &Range<usize>, share: f64, trees: Vec<Vec<Node>>) {
    forests.forests.push(Forest {
        first_output: outputs.start as u32,
        outputs: outputs.len() as u32,
        trees: trees.len() as u32,
        weight: share as f32,
    });
    for tree in trees {
        forests.roots.push(forests.nodes.len() as u32);
        forests.nodes.extend(tree);
    }
}

/// Views after the last one that some fork reads need never be computed.
fn views_read(forests: &Forests, reading: &Reading<'_>) -> usize {
    let last = forests.nodes.iter().filter(|node| node.child > 0).map(|fork| usize::from(fork.index)).max();
    match last.and_then(|last| reading.intervals.layout(&reading.lift).nth(last)) {
        Some(Input::Interval { view, .. }) => view as usize + 1,
        _ => 1,
    }
}
