//! A model as its blob holds it. Neurons and a readout take their rounded forms wherever that changes no number.

use fitting::ridge::Readout;
use pathlearn_runtime::{
    self as runtime, Bundle, Bundles, Ladder, RoundedBundle, RoundedFeature, RoundedReadout, Scorer,
};

use super::rounding::{rounded_feature, steps};
use crate::detector::Detector;
use crate::lift::Lift;
use crate::model::Lifted;

impl Lifted {
    /// Gives `visit` the smallest form of [`Self::view`].
    pub fn with_packed<T>(&self, visit: impl FnOnce(runtime::Model<'_>) -> T) -> T {
        let (mut model, (lift, readout, ..)) = (self.view(), self.parts());
        let (neurons, packed) = (PackedNeurons::of(lift), PackedReadout::of(readout));
        neurons.replace(&mut model.lift);
        if let Some(PackedReadout { kept, features, weights }) = &packed {
            model.readout =
                Scorer::Rounded(RoundedReadout { kept, features, weights, intercepts: &readout.intercepts });
        }
        visit(model)
    }
}

impl Detector {
    /// Gives `visit` the smallest form of [`Self::view`].
    pub fn with_packed<T>(&self, visit: impl FnOnce(runtime::Detector<'_>) -> T) -> T {
        let (mut detector, neurons) = (self.view(), PackedNeurons::of(self.parts().0));
        neurons.replace(&mut detector.lift);
        visit(detector)
    }
}

/// Those of each layer.
struct PackedNeurons {
    first: Option<Vec<RoundedBundle>>,
    second: Option<Vec<RoundedBundle>>,
}

impl PackedNeurons {
    fn of(lift: &Lift) -> Self {
        let exactly = |bundle: &Bundle| {
            let (rounded, mut widened) = (RoundedBundle::new(bundle), Bundle::default());
            rounded.widen(&mut widened);
            (widened == *bundle).then_some(rounded)
        };
        let (packed, parts) = (|bundles: &[Bundle]| bundles.iter().map(exactly).collect(), lift.parts());
        Self {
            first: packed(&parts.first.bundles),
            second: parts.sound.as_ref().and_then(|sound| packed(&sound.second.bundles)),
        }
    }

    fn replace<'a>(&'a self, lift: &mut runtime::Lift<'a>) {
        if let Some(bundles) = &self.first {
            lift.first.bundles = Bundles::Rounded(bundles);
        }
        if let (Some(bundles), Some(sound)) = (&self.second, &mut lift.sound) {
            sound.second.bundles = Bundles::Rounded(bundles);
        }
    }
}

/// The arrays of a [`RoundedReadout`].
struct PackedReadout {
    kept: Vec<u32>,
    features: Vec<RoundedFeature>,
    weights: Vec<u8>,
}

impl PackedReadout {
    fn of(Readout { standardiser, coefficients, .. }: &Readout) -> Option<Self> {
        let (width, word) = (standardiser.scales.len(), u32::BITS as usize);
        let mut packed = Self { kept: vec![0; width.div_ceil(word)], features: Vec::new(), weights: Vec::new() };
        for column in (0..width).filter(|&column| standardiser.scales[column] != 0.0) {
            let (centre, scale) = (standardiser.centres[column], standardiser.scales[column]);
            let weights = Vec::from_iter(coefficients[column..].iter().step_by(width).copied());
            let feature = rounded_feature(centre, scale, weights.iter().copied())?;
            let is_exact =
                |&weight: &f32| f32::from(steps(weight, feature.step)) * Ladder::STEPS.number(feature.step) == weight;
            if feature.standardisation() != (centre, scale) || !weights.iter().all(is_exact) {
                return None;
            }
            let half = |weight: Option<&f32>| weight.map_or(0, |&weight| steps(weight, feature.step) as u8 & 0xf);
            packed.weights.extend(weights.chunks(2).map(|two| half(two.first()) | half(two.get(1)) << 4));
            packed.features.push(feature);
            packed.kept[column / word] |= 1 << (column % word);
        }
        Some(packed)
    }
}
