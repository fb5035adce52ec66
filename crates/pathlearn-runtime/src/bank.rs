//! A bank: one sliding window, and the neurons that read it.

use bytemuck::CheckedBitPattern;
use bytemuck_derive::{CheckedBitPattern, NoUninit, Pod, Zeroable};

/// The Legendre moments that describe a window at one position.
pub const MOMENTS: usize = 8;
/// The longest window, in cells after halving.
pub const MAX_TAPS: usize = 32;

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

impl Signal {
    /// Every signal. Each is made from the one before.
    pub const ALL: [Self; 3] = [Self::Value, Self::Slope, Self::Activity];
}

/// What a bank's neurons respond to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, CheckedBitPattern, NoUninit)]
#[repr(u8)]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, CheckedBitPattern, NoUninit)]
#[repr(u8)]
#[allow(missing_docs)]
pub enum Span {
    Short,
    Long,
}

/// Banks that were drawn alike, and whose features a readout weighs together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, NoUninit)]
#[repr(C)]
#[allow(missing_docs)]
pub struct Family {
    pub kind: NeuronKind,
    pub span: Span,
}

/// How a bank sees a case that is longer or shorter than those of training.
#[derive(Clone, Copy, Debug, PartialEq, Eq, CheckedBitPattern, NoUninit)]
#[repr(u8)]
pub enum Pace {
    /// Stretched to the typical duration.
    Stretched,
    /// At its real pace.
    Real,
}

/// One sliding window.
#[derive(Clone, Copy, Debug, PartialEq, NoUninit)]
#[repr(C)]
pub struct Bank {
    /// Its kind of neuron and length of window.
    pub family: Family,
    /// How it sees cases of unusual duration.
    pub pace: Pace,
    /// It reads means of 2^`halvings` cells, and moves one such mean at a time.
    pub halvings: u8,
    /// How many of those means it covers.
    pub taps: u8,
    /// It reads 1, 2, 4 or 8 mixtures of channels, and divides its moments among them.
    pub inputs: u8,
    /// How many of the layer's [`Term`]s make up those mixtures.
    pub terms: u8,
    /// How many of the layer's [`Bundle`](crate::Bundle)s are its neurons.
    pub bundles: u8,
    /// The map, by rows, that evens out the sizes of the moments.
    pub whitening: [[f32; MOMENTS]; MOMENTS],
}

impl Bank {
    /// Whether it has one input, and its whitening never mixes an even moment with an odd one. The polynomials can then
    /// be whitened, once, in place of the moments at every position.
    #[inline(always)]
    pub(crate) fn keeps_parity(&self) -> bool {
        let mut mixes = false;
        for (at, row) in self.whitening.iter().enumerate() {
            for (moment, &entry) in row.iter().enumerate() {
                mixes |= (at % 2 != moment % 2) & (entry != 0.0);
            }
        }
        self.inputs == 1 && !mixes
    }

    /// About the arithmetic operations that its moments take at one position. A multiply-add counts as one.
    pub fn operations(&self) -> usize {
        let [taps, inputs, terms] = [self.taps, self.inputs, self.terms].map(usize::from);
        terms + taps * inputs + taps.div_ceil(2) * MOMENTS + MOMENTS * MOMENTS
    }
}

/// The bytes of a [`Bank`], before its enums are known to be valid.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct BankBits {
    kind: u8,
    span: u8,
    pace: u8,
    counts: [u8; 5],
    whitening: [[f32; MOMENTS]; MOMENTS],
}

// SAFETY: `BankBits` has the fields of a `Bank` in the same places. Any bits are valid in all but the three that are checked.
unsafe impl CheckedBitPattern for Bank {
    type Bits = BankBits;

    fn is_valid_bit_pattern(bits: &BankBits) -> bool {
        NeuronKind::is_valid_bit_pattern(&bits.kind)
            && Span::is_valid_bit_pattern(&bits.span)
            && Pace::is_valid_bit_pattern(&bits.pace)
    }
}

/// One channel's part in one of a bank's inputs.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Term {
    /// Which input it is added to.
    pub input: u32,
    /// The channel.
    pub channel: u32,
    /// Its factor.
    pub weight: f32,
}
