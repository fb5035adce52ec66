//! The kinds of neuron. `docs/models.md` says what each is worth.

use crate::Source;

/// How the banks of one kind are drawn.
pub(crate) struct Kind {
    pub(crate) source: Source,
    pub(crate) reads_level: bool,
    /// 0 leaves the moments as they are, and 1 gives them equal mean squares.
    pub(crate) whitening: f64,
    pub(crate) softness: f32,
    /// Whether weights are memories seen in training, in place of normal draws.
    pub(crate) copied: bool,
    /// Blocks of neurons in a bank. There are two banks to an octave of window lengths.
    pub(crate) blocks: usize,
    /// The readout's prior weight on each kind of pooling.
    pub(crate) weights: [f64; 3],
}

const SHAPE: Kind = Kind {
    source: Source::Value,
    reads_level: false,
    whitening: 0.5,
    softness: 0.0,
    copied: false,
    blocks: 2,
    weights: [1.0, 0.2, 0.1],
};

/// Each kind makes two families: one of the shorter half of its windows, and one of the longer.
pub(crate) const KINDS: [Kind; 5] = [
    SHAPE,
    Kind { reads_level: true, ..SHAPE },
    Kind { whitening: 0.75, softness: 0.05, copied: true, weights: [1.5, 1.0, 0.1], ..SHAPE },
    Kind { source: Source::Slope, softness: 0.05, weights: [1.0, 0.7, 0.1], ..SHAPE },
    Kind { source: Source::Activity, reads_level: true, blocks: 1, weights: [0.5, 0.05, 0.05], ..SHAPE },
];

/// The prior weights of the features that need no window: the profile of values, that of slopes, and the summary.
pub(crate) const PLAIN_WEIGHTS: [f64; 3] = [0.4, 0.2, 0.4];
