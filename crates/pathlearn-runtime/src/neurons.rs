//! The main kernel: neurons read the moments at every position along a case, and their responses are pooled over time.

use pulp::Simd;

use crate::bank::MOMENTS;
use crate::bundle::{BUNDLE, Bundle, THRESHOLDS};
use crate::moments::{Moments, STRIP, Strip};
use crate::scalar;

/// A way to sum up a neuron's responses along a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pooling {
    /// The share of the time above each threshold: Ŝ₀ of the step activation.
    Share,
    /// The largest response.
    Peak,
    /// How early the first threshold was passed: Ŝ₁, less what Ŝ₀ says of it.
    Timing,
}

impl Pooling {
    /// Every way, in the order of their features.
    pub const ALL: [Self; 3] = [Self::Share, Self::Peak, Self::Timing];

    /// The features that it makes of one bundle.
    pub const fn features(self) -> usize {
        match self {
            Self::Share => THRESHOLDS * BUNDLE,
            Self::Peak => 2 * BUNDLE,
            Self::Timing => BUNDLE,
        }
    }
}

/// The features of one bundle. Each row has one for each pair.
#[derive(Default)]
pub(crate) struct Pooled {
    pub(crate) shares: [[f32; BUNDLE]; THRESHOLDS],
    pub(crate) peaks: [[f32; BUNDLE]; 2],
    pub(crate) timing: [f32; BUNDLE],
}

/// A response waits for so many positions before it is counted. A comparison that had to wait for the products just
/// before it would stall the processor, which costs a quarter of the time.
const LAG: usize = 8;

/// Takes 21 vector operations for each position and each vector of pairs.
#[inline(always)]
pub(crate) fn pool<S: Simd>(simd: S, bundle: &Bundle, moments: &Moments<'_>) -> Pooled {
    let (mut pooled, positions, strips) = (Pooled::default(), moments.positions(), moments.strips());
    let (mut all_counts, mut all_running) = ([[0; BUNDLE]; THRESHOLDS], [0; BUNDLE]);
    for part in 0..BUNDLE / S::F32_LANES {
        if scalar::IS_USED {
            let (counts, peaks);
            (counts, all_running[part], peaks) = scalar::pool(bundle, part, moments.by_position());
            (0..THRESHOLDS).for_each(|at| all_counts[at][part] = counts[at]);
            (pooled.peaks[0][part], pooled.peaks[1][part]) = peaks;
            continue;
        }
        let mut pairs = Pairs::new(simd, bundle, part);
        let mut waiting = [[simd.splat_f32s(0.0); 2]; LAG];
        for (position, halves) in waiting.iter_mut().enumerate() {
            *halves = pairs.halves(&strips[0], position);
        }
        for position in LAG..positions {
            pairs.count(waiting[position % LAG]);
            waiting[position % LAG] = pairs.halves(&strips[position / STRIP], position % STRIP);
        }
        for position in positions.saturating_sub(LAG)..positions {
            pairs.count(waiting[position % LAG]);
        }
        for (row, count) in all_counts.iter_mut().zip(pairs.counts) {
            S::as_mut_simd_u32s(row).0[part] = count;
        }
        S::as_mut_simd_u32s(&mut all_running).0[part] = pairs.running;
        for (row, peak) in pooled.peaks.iter_mut().zip(pairs.peaks) {
            S::as_mut_simd_f32s(row).0[part] = peak;
        }
    }
    let share = 1.0 / positions as f32;
    for (row, counts) in pooled.shares.iter_mut().zip(&all_counts) {
        row.iter_mut().zip(counts).for_each(|(feature, &count)| *feature = count as i32 as f32 * share);
    }
    for (pair, feature) in pooled.timing.iter_mut().enumerate() {
        // Firing evenly would make the running sum half of this. Twice the excess fits in 32 bits, so wrapping is exact.
        let evenly = all_counts[0][pair].wrapping_mul(positions as u32 + 1);
        *feature = all_running[pair].wrapping_mul(2).wrapping_sub(evenly) as i32 as f32 * (share * share / 2.0);
    }
    pooled
}

/// One vector of a bundle's pairs, and what they have counted so far.
struct Pairs<S: Simd> {
    simd: S,
    weights: [S::f32s; MOMENTS],
    thresholds: [S::f32s; THRESHOLDS],
    one: S::u32s,
    counts: [S::u32s; THRESHOLDS],
    /// The running sum of the first count, which stays below 2³² on the largest grid.
    running: S::u32s,
    peaks: [S::f32s; 2],
}

impl<S: Simd> Pairs<S> {
    #[inline(always)]
    fn new(simd: S, bundle: &Bundle, part: usize) -> Self {
        Self {
            simd,
            weights: core::array::from_fn(|row| S::as_simd_f32s(&bundle.weights[row]).0[part]),
            thresholds: core::array::from_fn(|row| S::as_simd_f32s(&bundle.thresholds[row]).0[part]),
            // A visible 1 is counted by subtracting the mask. That suits AVX2, but AVX-512's masked addition is one
            // operation less.
            one: simd.splat_u32s(if S::U32_LANES == 16 { core::hint::black_box(1) } else { 1 }),
            counts: [simd.splat_u32s(0); THRESHOLDS],
            running: simd.splat_u32s(0),
            peaks: [simd.splat_f32s(f32::MIN); 2],
        }
    }

    /// The parts of the responses that come from the even and from the odd moments at one position of a strip.
    #[inline(always)]
    fn halves(&self, strip: &Strip, position: usize) -> [S::f32s; 2] {
        let Self { simd, weights, .. } = self;
        let mut halves = [weights[0], weights[1]];
        for (half, moment) in halves.iter_mut().zip(strip) {
            *half = simd.mul_f32s(*half, simd.splat_f32s(moment[position]));
        }
        for moment in 2..MOMENTS {
            let value = simd.splat_f32s(strip[moment][position]);
            halves[moment % 2] = simd.mul_add_e_f32s(weights[moment], value, halves[moment % 2]);
        }
        halves
    }

    /// Takes in the responses at the next position.
    #[inline(always)]
    fn count(&mut self, [even, odd]: [S::f32s; 2]) {
        let simd = self.simd;
        let responses = [simd.add_f32s(even, odd), simd.sub_f32s(even, odd)];
        for (at, count) in self.counts.iter_mut().enumerate() {
            let fired = simd.greater_than_f32s(responses[at % 2], self.thresholds[at]);
            *count = simd.select_u32s(fired, simd.add_u32s(*count, self.one), *count);
        }
        self.running = simd.add_u32s(self.running, self.counts[0]);
        for (peak, response) in self.peaks.iter_mut().zip(responses) {
            // WebAssembly's maximum takes care over NaN, which costs several instructions.
            *peak = if cfg!(target_arch = "wasm32") {
                simd.select_f32s(simd.greater_than_f32s(response, *peak), response, *peak)
            } else {
                simd.max_f32s(*peak, response)
            };
        }
    }
}
