//! How a small model's bytes are shared out.

use fitting::familiarity::Familiarity;
use pathlearn_runtime::familiarity::{MAX_COMPARED, Ranges};
use pathlearn_runtime::{Bank, RoundedBundle, RoundedFeature};

use crate::familiar::Memory;

/// The familiarity of a model with a readout takes these shares of the spare bytes.
const FOR_LANDMARKS: f64 = 0.07;
const FOR_QUANTILES: f64 = 0.02;
/// What the arrays can lose in all by starting at aligned addresses.
const PADDING: usize = 96;
/// The least model has room for about one bank, and so many features.
const FEWEST_FEATURES: usize = 16;

/// The familiarity of a bare model.
const LEAST: Memory = Memory { compared: 8, landmarks: 8, steps: 16 };

/// What a model may take beyond a bare one, which has no neuron, no summary and no weight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Budget {
    /// For banks, neurons, summaries and features.
    pub bytes: usize,
    /// The bytes of one kept feature.
    pub feature_bytes: usize,
    pub most_features: usize,
    pub memory: Memory,
}

impl Budget {
    /// For a readout with so many `outputs`, on so many `cases`.
    pub fn for_readout(spare: usize, outputs: usize, cases: usize) -> Self {
        let for_landmarks = FOR_LANDMARKS * spare as f64;
        // Each class should have a landmark.
        let landmarks = (for_landmarks.sqrt() as usize).max(outputs).min(cases).min(for_landmarks as usize / 12);
        let landmarks = landmarks.clamp(LEAST.landmarks, Memory::FULL.landmarks);
        let compared = (for_landmarks as usize / (landmarks + 4)).clamp(LEAST.compared, Memory::FULL.compared);
        let memory = Memory { compared, landmarks, steps: steps(spare) };
        let bytes = spare.saturating_sub(bytes_of(memory) - bytes_of(LEAST) + PADDING);
        Self { bytes, feature_bytes: readout_feature_bytes(outputs), most_features: usize::MAX, memory }
    }

    /// For a novelty detector, which keeps a feature only to compare it with each of its `most` landmarks.
    pub fn for_detector(spare: usize, most: usize) -> Self {
        let landmarks = (spare.isqrt() / 2).min(most).max(LEAST.landmarks);
        let memory = Memory { compared: 0, landmarks, steps: steps(spare) };
        let bytes = (spare + bytes_of(LEAST)).saturating_sub(bytes_of(memory) + PADDING);
        // A feature has its number, its centre and its scale.
        Self { bytes, feature_bytes: 3 * 4 + landmarks, most_features: MAX_COMPARED, memory }
    }
}

/// The fewest spare bytes that make a model with so many `outputs`.
pub(crate) fn least_spare(outputs: usize) -> usize {
    PADDING + size_of::<Bank>() + 2 * size_of::<RoundedBundle>() + FEWEST_FEATURES * readout_feature_bytes(outputs)
}

fn readout_feature_bytes(outputs: usize) -> usize {
    size_of::<RoundedFeature>() + outputs.div_ceil(2)
}

fn steps(spare: usize) -> usize {
    ((FOR_QUANTILES * spare as f64) as usize / size_of::<f64>()).clamp(LEAST.steps, Memory::FULL.steps)
}

/// The most that a familiarity's arrays take, but for its ranges.
pub(crate) fn bytes_of(Memory { compared, landmarks, steps }: Memory) -> usize {
    compared * landmarks + size_of::<u32>() * compared + size_of::<f32>() * landmarks + size_of::<f64>() * (steps + 1)
}

/// A familiarity that knows nothing, and is as large as a bare model's. Such a model is only measured.
pub(crate) fn bare_familiarity(channels: usize) -> Familiarity {
    Familiarity {
        columns: (0..LEAST.compared as u32).collect(),
        landmarks: vec![0; LEAST.compared * LEAST.landmarks],
        spacings: vec![1.0; LEAST.landmarks],
        indecision_weight: 0.0,
        quantiles: vec![0.0; LEAST.steps + 1],
        tail_share: 0.0,
        tail_start: 0.0,
        tail_length: 1.0,
        ranges: vec![Ranges::default(); channels],
    }
}
