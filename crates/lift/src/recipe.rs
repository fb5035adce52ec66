//! How each kind of neuron is drawn, and what the readout expects of each kind of feature.

use pathlearn_runtime::{FeatureKind, LayerFeature, NeuronKind, Pooling, Signal, Span};

/// Where a neuron's weights come from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Weights {
    /// Random directions.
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
    pub(crate) bundles: u8,
}

pub(crate) fn recipe(kind: NeuronKind) -> Recipe {
    let usual = Recipe { whitening: 0.5, weights: Weights::Drawn, bundles: 2 };
    match kind {
        NeuronKind::Shape | NeuronKind::Level | NeuronKind::Slope => usual,
        NeuronKind::Motif => Recipe { whitening: 0.75, weights: Weights::Copied, ..usual },
        NeuronKind::Activity => Recipe { bundles: 1, ..usual },
    }
}

/// What the training cases are like, without their labels. Each number is from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Character {
    /// How much they look like sound.
    pub likeness: f64,
    /// 0 for events, such as words, and 1 for a steady sound, such as a machine's.
    pub steadiness: f64,
    /// How clearly they knock or throb at rates that recur from case to case.
    pub rhythm: f64,
}

/// How a readout's attention is divided. The parts add up to 1.
struct Shares {
    first_layer: f64,
    second_layer: f64,
    spectrum: f64,
    tones: f64,
    rhythms: f64,
}

const NOT_SOUND: Shares = Shares { first_layer: 1.0, second_layer: 0.0, spectrum: 0.0, tones: 0.0, rhythms: 0.0 };
/// A word or a call is told by how its energy moves between bands.
const EVENTS: Shares = Shares { first_layer: 0.07, second_layer: 0.85, spectrum: 0.04, tones: 0.02, rhythms: 0.02 };
/// A steady hiss or hum is told by its spectrum. Its rhythms are only noise.
const TEXTURE: Shares = Shares { first_layer: 0.3, second_layer: 0.15, spectrum: 0.4, tones: 0.12, rhythms: 0.03 };
/// A machine that knocks is told by its lines, which stay when its loudness and its resonances change.
const RHYTHMIC: Shares = Shares { first_layer: 0.1, second_layer: 0.05, spectrum: 0.15, tones: 0.15, rhythms: 0.55 };

/// The weight that the readout gives each kind of feature of a path, before it has seen a label.
pub(crate) fn prior_weights(kinds: &[FeatureKind], character: Character) -> Vec<f64> {
    let of_first_layer = |kind: &FeatureKind| match *kind {
        FeatureKind::FirstLayer(features) => Some(weight_in_layer(features)),
        _ => None,
    };
    let whole_layer: f64 = kinds.iter().filter_map(of_first_layer).sum();
    let weight = |kind: FeatureKind, shares: Shares| match kind {
        FeatureKind::FirstLayer(features) => shares.first_layer * weight_in_layer(features),
        FeatureKind::SecondLayer(features) => shares.second_layer * weight_in_layer(features),
        FeatureKind::Spectrum => shares.spectrum * whole_layer,
        FeatureKind::Tones => shares.tones * whole_layer,
        FeatureKind::Rhythms => shares.rhythms * whole_layer,
        FeatureKind::Covariate(_) => unreachable!("covariates are weighed apart from the path"),
    };
    let between = |from: f64, to: f64, share: f64| (1.0 - share) * from + share * to;
    let blend = |&kind: &FeatureKind| {
        let if_steady = between(weight(kind, TEXTURE), weight(kind, RHYTHMIC), character.rhythm);
        let if_sound = between(weight(kind, EVENTS), if_steady, character.steadiness);
        between(weight(kind, NOT_SOUND), if_sound, character.likeness)
    };
    kinds.iter().map(blend).collect()
}

/// The factor on that weight in a novelty detector. With no labels to say what matters, it leans on local shapes, since
/// normal cases differ more in their slow course and in their timing.
pub(crate) fn novelty_emphasis(kind: FeatureKind) -> f64 {
    let (FeatureKind::FirstLayer(features) | FeatureKind::SecondLayer(features)) = kind else { return 1.0 };
    match features {
        LayerFeature::Neurons(family, Pooling::Share | Pooling::Peak) if family.span == Span::Short => 1.8,
        LayerFeature::Neurons(_, Pooling::Share | Pooling::Peak) => 0.6,
        LayerFeature::Neurons(_, Pooling::Timing) | LayerFeature::Profile(_) | LayerFeature::Summary => 0.2,
    }
}

fn weight_in_layer(features: LayerFeature) -> f64 {
    match features {
        LayerFeature::Neurons(family, pooling) => {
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
        LayerFeature::Profile(Signal::Value) | LayerFeature::Summary => 0.4,
        LayerFeature::Profile(_) => 0.2,
    }
}
