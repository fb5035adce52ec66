//! A bank: one sliding window, and the neurons that read it.

/// The Legendre moments that describe a window at one position.
pub const MOMENTS: usize = 8;
/// The longest window, in cells after halving.
pub const MAX_TAPS: usize = 32;
/// The pairs of neurons in a [`Bundle`]. It is a multiple of every vector width.
pub const BUNDLE: usize = 16;
/// The thresholds of a pair of neurons: two for each.
pub const THRESHOLDS: usize = 4;

/// What a window slides along.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signal {
    /// The scaled values.
    Value,
    /// Their differences from cell to cell.
    Slope,
    /// The square root of the size of those differences.
    Activity,
}

/// What a bank's neurons respond to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NeuronKind {
    /// The shape of the values, wherever their mean lies.
    Shape,
    /// The values together with their mean.
    Level,
    /// How much the shape resembles one seen in training, whatever its size.
    Motif,
    /// The shape of the slopes, whatever its size.
    Slope,
    /// How lively the path is, and how that changes.
    Activity,
}

impl NeuronKind {
    /// Every kind, in the order of their features.
    pub const ALL: [Self; 5] = [Self::Shape, Self::Level, Self::Motif, Self::Slope, Self::Activity];

    /// What its window slides along.
    pub fn signal(self) -> Signal {
        match self {
            Self::Shape | Self::Level | Self::Motif => Signal::Value,
            Self::Slope => Signal::Slope,
            Self::Activity => Signal::Activity,
        }
    }

    /// Whether its moments start at degree 0, and the signal holds its end values beyond the case. If not, they start
    /// at degree 1, and the signal is 0 there.
    pub fn sees_mean(self) -> bool {
        matches!(self, Self::Level | Self::Activity)
    }

    /// Whether its moments are brought to a length near 1, which keeps their shape and drops their size.
    pub fn ignores_size(self) -> bool {
        matches!(self, Self::Motif | Self::Slope)
    }
}

/// Which half of the range of window lengths a bank is from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum Span {
    Short,
    Long,
}

/// Banks that were drawn alike, and whose features a readout weighs together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub struct Family {
    pub kind: NeuronKind,
    pub span: Span,
}

/// How a bank sees a case that is longer or shorter than those of training.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// Stretched to the typical duration.
    Stretched,
    /// At its real pace.
    Real,
}

/// One sliding window.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bank {
    /// Its kind of neuron and length of window.
    pub family: Family,
    /// How it sees cases of unusual duration.
    pub pace: Pace,
    /// It reads means of 2^`halvings` cells, and moves one such mean at a time.
    pub halvings: usize,
    /// How many of those means it covers.
    pub taps: usize,
    /// It reads 1, 2, 4 or 8 mixtures of channels, and divides its moments among them.
    pub inputs: usize,
    /// How many of the layer's [`Term`]s make up those mixtures.
    pub terms: usize,
    /// How many of the layer's [`Bundle`]s are its neurons.
    pub bundles: usize,
    /// The map, by rows, that evens out the sizes of the moments.
    pub whitening: [[f32; MOMENTS]; MOMENTS],
}

/// One channel's part in one of a bank's inputs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Term {
    /// Which input it is added to.
    pub input: usize,
    /// The channel.
    pub channel: usize,
    /// Its factor.
    pub weight: f32,
}

/// Pairs of neurons side by side, as vector instructions read them.
///
/// With a and b the parts of ⟨w, y⟩ from the even and the odd entries of the moments y, one neuron of a pair responds
/// with a + b and the other with a − b. So the second costs one subtraction.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bundle {
    /// w, as (moment, pair).
    pub weights: [[f32; BUNDLE]; MOMENTS],
    /// As (threshold, pair). The two neurons of a pair take the rows in turn.
    pub thresholds: [[f32; BUNDLE]; THRESHOLDS],
}

impl Bundle {
    /// The responses of one pair's two neurons to the moments at one position.
    pub fn respond(&self, pair: usize, moments: &[f32; MOMENTS]) -> [f32; 2] {
        let half = |first| (first..MOMENTS).step_by(2).map(|at| self.weights[at][pair] * moments[at]).sum::<f32>();
        [half(0) + half(1), half(0) - half(1)]
    }
}
