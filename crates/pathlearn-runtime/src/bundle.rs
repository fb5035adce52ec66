//! The weights and thresholds of neurons, in full or rounded to a third of the size.

use bytemuck_derive::{Pod, Zeroable};

use crate::bank::MOMENTS;

/// The pairs of neurons in a [`Bundle`]. It is a multiple of every vector width.
pub const BUNDLE: usize = 16;
/// The thresholds of a pair of neurons: two for each.
pub const THRESHOLDS: usize = 4;
/// The unit of a rounded weight. The weights of a neuron have a length of 1.
const WEIGHT_STEP: f32 = 1.0 / 128.0;

/// Pairs of neurons side by side, as vector instructions read them.
///
/// With a and b the parts of ⟨w, y⟩ from the even and the odd entries of the moments y, one neuron of a pair responds
/// with a + b and the other with a − b. So the second costs one subtraction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Bundle {
    /// w, as (moment, pair).
    pub weights: [[f32; BUNDLE]; MOMENTS],
    /// As (threshold, pair). The two neurons of a pair take the rows in turn.
    pub thresholds: [[f32; BUNDLE]; THRESHOLDS],
}

impl Bundle {
    /// The arithmetic operations at one position. A pair has two responses and their peaks, a comparison and a count for
    /// each threshold, and its timing.
    pub const OPERATIONS: usize = BUNDLE * (MOMENTS + 4 + 2 * THRESHOLDS + 1);

    /// The responses of one pair's two neurons to the moments at one position.
    #[inline]
    pub fn respond(&self, pair: usize, moments: &[f32; MOMENTS]) -> [f32; 2] {
        let mut halves = [0.0; 2];
        (0..MOMENTS).for_each(|at| halves[at % 2] += self.weights[at][pair] * moments[at]);
        [halves[0] + halves[1], halves[0] - halves[1]]
    }
}

/// A [`Bundle`] in fewer bytes.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct RoundedBundle {
    /// In 128ths.
    weights: [[i8; BUNDLE]; MOMENTS],
    /// The upper halves of their bits, which is the format bfloat16.
    thresholds: [[u16; BUNDLE]; THRESHOLDS],
}

impl RoundedBundle {
    /// The nearest to `bundle`.
    pub fn new(bundle: &Bundle) -> Self {
        let weight = |weight: f32| (weight / WEIGHT_STEP + 0.5f32.copysign(weight)) as i8;
        let threshold = |threshold: f32| (threshold.to_bits().saturating_add(1 << 15) >> 16) as u16;
        Self {
            weights: bundle.weights.map(|row| row.map(weight)),
            thresholds: bundle.thresholds.map(|row| row.map(threshold)),
        }
    }

    /// Writes the bundle that it stands for.
    #[inline(always)]
    pub fn widen(&self, bundle: &mut Bundle) {
        for (wide, &weight) in bundle.weights.as_flattened_mut().iter_mut().zip(self.weights.as_flattened()) {
            *wide = f32::from(weight) * WEIGHT_STEP;
        }
        for (wide, &bits) in bundle.thresholds.as_flattened_mut().iter_mut().zip(self.thresholds.as_flattened()) {
            *wide = f32::from_bits(u32::from(bits) << 16);
        }
    }
}

/// A layer's bundles, in either form.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Bundles<'a> {
    Full(&'a [Bundle]),
    Rounded(&'a [RoundedBundle]),
}

impl Bundles<'_> {
    /// How many there are.
    pub fn count(&self) -> usize {
        match self {
            Self::Full(bundles) => bundles.len(),
            Self::Rounded(bundles) => bundles.len(),
        }
    }

    /// One of them. A rounded one is widened into `spare`.
    #[inline(always)]
    pub fn get<'s>(&'s self, index: usize, spare: &'s mut Bundle) -> &'s Bundle {
        match self {
            Self::Full(bundles) => &bundles[index],
            Self::Rounded(bundles) => {
                bundles[index].widen(spare);
                spare
            }
        }
    }
}
