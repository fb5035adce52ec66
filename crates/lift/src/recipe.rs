//! How each kind of neuron is drawn, and what the readout expects of each kind of feature.

use pathlearn_runtime::{FeatureKind, NeuronKind, Pooling, Signal};

/// Where a neuron's weights come from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Weights {
    /// Normal draws.
    Drawn,
    /// The moments of a window of a training case.
    Copied,
}

/// How the banks of one kind are drawn.
pub(crate) struct Recipe {
    /// 0 leaves the moments as they are, and 1 gives them equal mean squares.
    pub(crate) whitening: f64,
    pub(crate) weights: Weights,
    /// The bundles of neurons in a bank.
    pub(crate) bundles: usize,
}

pub(crate) fn recipe(kind: NeuronKind) -> Recipe {
    let usual = Recipe { whitening: 0.5, weights: Weights::Drawn, bundles: 2 };
    match kind {
        NeuronKind::Shape | NeuronKind::Level | NeuronKind::Slope => usual,
        NeuronKind::Motif => Recipe { whitening: 0.75, weights: Weights::Copied, ..usual },
        NeuronKind::Activity => Recipe { bundles: 1, ..usual },
    }
}

/// The weight that the readout gives these features before it has seen a label.
pub(crate) fn prior_weight(features: FeatureKind) -> f64 {
    match features {
        FeatureKind::Neurons(family, pooling) => {
            let (share, peak, timing) = match family.kind {
                NeuronKind::Shape | NeuronKind::Level => (1.0, 0.2, 0.1),
                NeuronKind::Motif => (1.5, 1.0, 0.1),
                NeuronKind::Slope => (1.0, 0.7, 0.1),
                NeuronKind::Activity => (0.5, 0.05, 0.05),
            };
            match pooling {
                Pooling::Share => share,
                Pooling::Peak => peak,
                Pooling::Timing => timing,
            }
        }
        FeatureKind::Profile(Signal::Value) | FeatureKind::Summary => 0.4,
        FeatureKind::Profile(_) => 0.2,
    }
}
