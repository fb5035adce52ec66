//! The readout of a small model: a few bytes for each feature that it keeps, and four bits for each weight.

use bytemuck_derive::{Pod, Zeroable};

use crate::case::Case;
use crate::flaw::Flaw;
use crate::lift::Lift;
use crate::readout::standardise;
use crate::sink::Sink;

/// A weight is a whole number of its feature's steps, and at most this many either way.
pub const MOST_STEPS: i8 = 7;
/// The features in a word of [`RoundedReadout::kept`].
const WORD: usize = u32::BITS as usize;

/// Positive numbers that a byte can stand for: eight to an octave, over 32 octaves.
///
/// The byte is a float with five bits of exponent and three of fraction.
#[derive(Clone, Copy, Debug)]
pub struct Ladder {
    least: f32,
}

impl Ladder {
    /// That of the features' scales.
    pub const SCALES: Self = Self { least: 1.0 / (1 << 11) as f32 };
    /// That of the weights' steps.
    pub const STEPS: Self = Self { least: 1.0 / (1 << 28) as f32 };
    /// The bits of an `f32`'s fraction that a byte lacks.
    const DROPPED: u32 = 20;

    /// The number that a byte stands for.
    #[inline(always)]
    pub fn number(self, byte: u8) -> f32 {
        f32::from_bits(self.least.to_bits() + (u32::from(byte) << Self::DROPPED))
    }

    /// The byte whose number is nearest.
    pub fn byte(self, number: f32) -> u8 {
        let above_least = number.abs().to_bits().saturating_sub(self.least.to_bits());
        u8::try_from((above_least + (1 << (Self::DROPPED - 1))) >> Self::DROPPED).unwrap_or(u8::MAX)
    }
}

/// How one kept feature is standardised, and how large its weights are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct RoundedFeature {
    /// Its centre times its scale.
    pub centre: i8,
    /// On [`Ladder::SCALES`].
    pub scale: u8,
    /// On [`Ladder::STEPS`].
    pub step: u8,
}

impl RoundedFeature {
    /// The centre and the scale, as a [`Standardiser`](crate::Standardiser) has them.
    #[inline(always)]
    pub fn standardisation(self) -> (f32, f32) {
        let scale = Ladder::SCALES.number(self.scale);
        (f32::from(self.centre) / scale, scale)
    }
}

/// A [`Readout`](crate::Readout) whose numbers were rounded to fit. It weighs the features as the lift makes them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RoundedReadout<'a> {
    /// A bit for each of the lift's features, from the lowest of each word on, which is set if it is kept.
    pub kept: &'a [u32],
    /// The kept ones.
    pub features: &'a [RoundedFeature],
    /// For each of those, a byte for each two outputs. The earlier output has the lower half, in two's complement.
    pub weights: &'a [u8],
    /// One constant an output.
    pub intercepts: &'a [f64],
}

impl RoundedReadout<'_> {
    pub(crate) fn check(&self, width: usize) -> Result<(), Flaw> {
        Flaw::unless(self.kept.len() == width.div_ceil(WORD), "the readout is for another number of features")?;
        let kept: usize = self.kept.iter().map(|word| word.count_ones() as usize).sum();
        let has_weights = kept.checked_mul(self.intercepts.len().div_ceil(2)) == Some(self.weights.len());
        Flaw::unless(kept == self.features.len() && has_weights, "the readout lacks coefficients")
    }

    /// The numbers of scratch space that [`Self::score`] takes beside the lift's.
    pub(crate) fn room(&self) -> usize {
        self.intercepts.len().next_multiple_of(2)
    }

    /// Writes a case's scores, and in `noted` the standardised features with the numbers `wanted`, which rise.
    pub(crate) fn score(
        &self,
        lift: &Lift<'_>,
        case: Case<'_>,
        (wanted, noted): (&[u32], &mut [f32]),
        scratch: &mut [f32],
        out: &mut [f64],
    ) {
        let (sums, scratch) = scratch.split_at_mut(self.room());
        sums.fill(0.0);
        noted.fill(0.0);
        let (pairs, mut counter) = (sums.as_chunks_mut::<2>().0, Counter::default());
        let mut weigh = |first: usize, values: &[f32]| {
            let mut place = counter.kept_before(self.kept, first);
            let mut next_wanted = wanted.partition_point(|&column| (column as usize) < first);
            for (column, &value) in (first..).zip(values) {
                let is_wanted = wanted.get(next_wanted) == Some(&(column as u32));
                if self.kept[column / WORD] >> (column % WORD) & 1 == 1 {
                    let (centre, scale) = self.features[place].standardisation();
                    let value = standardise(value, centre, scale);
                    let step = value * Ladder::STEPS.number(self.features[place].step);
                    let weights = &self.weights[place * pairs.len()..];
                    for ([earlier, later], &byte) in pairs.iter_mut().zip(weights) {
                        *earlier += step * f32::from((byte << 4) as i8 >> 4);
                        *later += step * f32::from(byte as i8 >> 4);
                    }
                    if is_wanted {
                        noted[next_wanted] = value;
                    }
                    place += 1;
                }
                next_wanted += usize::from(is_wanted);
            }
        };
        lift.features_into(case, scratch, &mut Sink::Visit(&mut weigh));
        for ((score, intercept), &sum) in out.iter_mut().zip(self.intercepts).zip(&*sums) {
            *score = intercept + f64::from(sum);
        }
    }
}

/// Counts set bits from where it last stood, since runs of features come nearly in order.
#[derive(Default)]
struct Counter {
    word: usize,
    in_earlier_words: usize,
}

impl Counter {
    fn kept_before(&mut self, kept: &[u32], column: usize) -> usize {
        while self.word < column / WORD {
            self.in_earlier_words += kept[self.word].count_ones() as usize;
            self.word += 1;
        }
        while self.word > column / WORD {
            self.word -= 1;
            self.in_earlier_words -= kept[self.word].count_ones() as usize;
        }
        let in_own_word = kept.get(self.word).map_or(0, |word| word & ((1 << (column % WORD)) - 1));
        self.in_earlier_words + in_own_word.count_ones() as usize
    }
}
