//! The numbers of a committee.

use pathlearn_runtime::committee::{self as runtime, Forest, Intervals, Link, Node, Profile};

/// [`runtime::Committee`] says what each of these is.
#[derive(Clone, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct Committee {
    pub mixing: Vec<f32>,
    pub network: Option<Network>,
    pub forests: Option<Forests>,
    pub links: Vec<Link>,
}

/// [`runtime::Network`] and its [`Profile`] say what each of these is.
#[derive(Clone, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct Network {
    pub channels: Vec<u32>,
    pub stretches: usize,
    pub centres: Vec<f32>,
    pub direct: Vec<f32>,
    pub offsets: Vec<f32>,
    pub limits: Vec<[f32; 2]>,
    pub weights: Vec<f32>,
    pub biases: Vec<f32>,
    pub outputs: Vec<f32>,
}

/// [`runtime::Forests`] and its [`Intervals`] say what each of these is.
#[derive(Clone, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct Forests {
    pub channels: Vec<u32>,
    pub views: usize,
    pub levels: usize,
    pub forests: Vec<Forest>,
    pub roots: Vec<u32>,
    pub nodes: Vec<Node>,
}

impl Committee {
    /// The form that the runtime applies.
    pub fn view(&self) -> runtime::Committee<'_> {
        let Self { mixing, network, forests, links } = self;
        let (network, forests) = (network.as_ref().map(Network::view), forests.as_ref().map(Forests::view));
        runtime::Committee { mixing, network, forests, links }
    }
}

impl Network {
    fn view(&self) -> runtime::Network<'_> {
        let Self { channels, stretches, centres, direct, offsets, limits, weights, biases, outputs } = self;
        let profile = Profile { channels, stretches: *stretches };
        runtime::Network { profile, centres, direct, offsets, limits, weights, biases, outputs }
    }
}

impl Forests {
    fn view(&self) -> runtime::Forests<'_> {
        let Self { channels, views, levels, forests, roots, nodes } = self;
        runtime::Forests { intervals: Intervals { channels, views: *views, levels: *levels }, forests, roots, nodes }
    }
}
