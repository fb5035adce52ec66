//! Exact integrals of paths against a family of functions: the kernel under the moments and every projection.
//!
//! With Φ the antiderivative of φ from the start of the interval, integration by parts gives
//! ∫ φ x = x(end) ∫ φ − Σᵢ Δxᵢ · (the mean of Φ on segment i). That is one matrix product for all the series that share
//! their stamps, and it never divides by a segment's length. Each series is summed in an order that depends on that
//! series alone, so neither its neighbours nor the thread count change a bit.

use std::ops::Range;

use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;

use crate::collection::all_finite;
use crate::{Channel, Clock, Error, Paths, Times};

/// Rows of weights are padded to a multiple of this, the widest vector.
const LANES: usize = 8;
/// The side of the tile of sums that stays in registers.
const TILE: usize = 4;
/// A series with more segments is halved between threads.
const LONG: usize = 1 << 14;

/// Functions φₖ on [0, 1] that paths can be integrated against exactly.
pub trait Family: Sync {
    /// ∫₀¹ φₖ, one for each function.
    fn totals(&self) -> &[f64];

    /// Writes the mean of Φₖ over [`from[i]`, `to[i]`] at `means[k * from.len() + i]`, where Φₖ(s) = ∫₀ˢ φₖ.
    ///
    /// The segments ascend within [0, 1] and may be empty. Their number is a multiple of 8.
    fn segment_means(&self, from: &[f64], to: &[f64], means: &mut [f64]);
}

/// T^(−1/2) ∫₀ᵀ φₖ(s/T) x(s) ds for each channel x, laid out as (case, channel, k). An unobserved channel gives zeros.
///
/// If the φₖ are orthonormal on [0, 1], these are orthonormal coordinates on [0, T]. O(functions) an observation.
pub fn integrate(paths: &Paths<'_>, clock: Clock, family: &dyn Family) -> Result<Vec<f64>, Error> {
    let (count, width) = (paths.series.len(), family.totals().len());
    let size = count.saturating_mul(width);
    Error::check_size(size)?;
    let mut out = vec![0.0; size];
    let run = |(task, out): (usize, &mut [f64]), first: usize, scratch: &mut Vec<f64>| {
        let indices = task * first..task * first + out.len() / width;
        let (mut case, mut channel) = (indices.start / paths.channels, indices.start % paths.channels);
        let next = |index: usize| {
            let duration = paths.spans[case].duration;
            (case, channel) = if channel + 1 == paths.channels { (case + 1, 0) } else { (case, channel + 1) };
            (duration, paths.series[index].view(&paths.times, &paths.values))
        };
        let series: Vec<_> = indices.map(next).collect();
        integrate_series(&series, clock, family, out, scratch);
        all_finite(out)
    };
    let finite = if size == 0 {
        true
    } else if count < 64 && paths.observations() * width < 1 << 17 {
        run((0, &mut out), 0, &mut Vec::new())
    } else {
        let batch = count.div_ceil(2 * rayon::current_num_threads()).next_multiple_of(TILE).min(512);
        let tasks = out.par_chunks_mut(batch * width).enumerate();
        tasks.map_init(Vec::new, |scratch, task| run(task, batch, scratch)).all(|finite| finite)
    };
    if finite { Ok(out) } else { Err(Error::Overflow) }
}

/// Adds the integrals of each (case duration, channel) to the zeros in `out`.
pub(crate) fn integrate_series(
    series: &[(f64, Channel<'_>)],
    clock: Clock,
    family: &dyn Family,
    mut out: &mut [f64],
    scratch: &mut Vec<f64>,
) {
    let (totals, root) = (family.totals(), clock.horizon().sqrt());
    for series in series.chunk_by(|a, b| a.0 == b.0 && a.1.len() == b.1.len() && same_stamps(a.1.times, b.1.times)) {
        let sums;
        (sums, out) = out.split_at_mut(series.len() * totals.len());
        let Some(segments) = series[0].1.len().checked_sub(1) else { continue };
        Group { series, clock, family, segments: 0..segments, sums, scratch }.run();
        for ((_, channel), sums) in series.iter().zip(sums.chunks_exact_mut(totals.len())) {
            let last = channel.values[segments];
            sums.iter_mut().zip(totals).for_each(|(sum, total)| *sum = root * (last * total - *sum));
        }
    }
}

fn same_stamps(a: Times<'_>, b: Times<'_>) -> bool {
    matches!((a, b), (Times::At(a), Times::At(b)) if std::ptr::eq(a, b)) || a == b
}

/// Adds Σᵢ Δxᵢ · meanᵢ Φₖ over some segments to `sums`, for series that share their stamps.
struct Group<'a> {
    series: &'a [(f64, Channel<'a>)],
    clock: Clock,
    family: &'a dyn Family,
    segments: Range<usize>,
    sums: &'a mut [f64],
    scratch: &'a mut Vec<f64>,
}

impl Group<'_> {
    fn run(self) {
        if self.segments.len() <= LONG {
            return Arch::new().dispatch(self);
        }
        let Self { series, clock, family, segments, sums, scratch } = self;
        let (middle, mut late) = (segments.start.midpoint(segments.end), vec![0.0; sums.len()]);
        let half = |segments, sums: &mut [f64], scratch: &mut Vec<f64>| {
            Group { series, clock, family, segments, sums, scratch }.run();
        };
        rayon::join(
            || half(segments.start..middle, sums, scratch),
            || half(middle..segments.end, &mut late, &mut Vec::new()),
        );
        sums.iter_mut().zip(late).for_each(|(sum, late)| *sum += late);
    }
}

impl WithSimd for Group<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { series, clock, family, segments, sums, scratch } = self;
        let ((duration, stamps), width) = (series[0], family.totals().len());
        let rows = width.next_multiple_of(TILE);
        // An odd number of cache lines a row keeps the rows in different cache sets.
        let block = ((2048 / rows).clamp(4, 62) | 1) * LANES;
        let needed = (rows + TILE + 2) * block.min(segments.len().next_multiple_of(LANES)) + LANES;
        if scratch.len() < needed {
            scratch.resize(needed, 0.0);
        }
        let aligned = scratch.as_ptr().addr().wrapping_neg() / size_of::<f64>() % LANES;
        for start in segments.clone().step_by(block) {
            let len = block.min(segments.end - start);
            let stride = len.next_multiple_of(LANES);
            let (from, rest) = scratch[aligned..].split_at_mut(stride);
            let (to, rest) = rest.split_at_mut(stride);
            let (changes, rest) = rest.split_at_mut(TILE * stride);
            let means = &mut rest[..rows * stride];
            match stamps.times {
                Times::At(times) => to[..len].copy_from_slice(&times[start + 1..][..len]),
                Times::Even { step } => {
                    to.iter_mut().zip(1..).for_each(|(to, at)| *to = (start as f64 + f64::from(at)) * step);
                }
            }
            to[len..].fill(stamps.time(start + len));
            to.iter_mut().for_each(|to| *to = 1.0 - clock.remaining(duration, *to));
            from[0] = 1.0 - clock.remaining(duration, stamps.time(start));
            from[1..].copy_from_slice(&to[..stride - 1]);
            family.segment_means(from, to, &mut means[..width * stride]);
            let block = Block { start, len, stride, means, width };
            let done = if S::REGISTER_COUNT >= 32 {
                block.multiply::<S, TILE>(simd, series, changes, sums)
            } else {
                block.multiply::<S, 2>(simd, series, changes, sums)
            };
            block.multiply::<S, 1>(simd, &series[done..], changes, &mut sums[done * width..]);
        }
    }
}

/// The weights of `len` segments from `start`, as `width` rows of `stride`. Rows past those are read but not used.
struct Block<'a> {
    start: usize,
    len: usize,
    stride: usize,
    means: &'a [f64],
    width: usize,
}

impl Block<'_> {
    /// Multiplies the series in whole sets of `N`, and returns how many series that was.
    #[inline(always)]
    fn multiply<S: Simd, const N: usize>(
        &self,
        simd: S,
        series: &[(f64, Channel<'_>)],
        changes: &mut [f64],
        sums: &mut [f64],
    ) -> usize {
        let Self { start, len, stride, means, width } = *self;
        let (sets, _) = series.as_chunks::<N>();
        for (index, set) in sets.iter().enumerate() {
            for (row, (_, channel)) in set.iter().enumerate() {
                differences(simd, &channel.values[start..=start + len], &mut changes[row * stride..][..stride]);
            }
            let sums = &mut sums[index * N * width..][..N * width];
            for first in (0..width).step_by(TILE) {
                let tile = products::<S, N>(simd, changes, &means[first * stride..], stride);
                for (row, tile) in tile.iter().enumerate() {
                    let sums = &mut sums[row * width..][first..width];
                    match sums.first_chunk_mut::<TILE>() {
                        Some(sums) => *sums = std::array::from_fn(|k| sums[k] + tile[k]),
                        None => sums.iter_mut().zip(tile).for_each(|(sum, part)| *sum += part),
                    }
                }
            }
        }
        sets.len() * N
    }
}

/// Writes the change from each value to the next, then zeros.
#[inline(always)]
fn differences<S: Simd>(simd: S, values: &[f64], out: &mut [f64]) {
    let (before, before_rest) = S::as_simd_f64s(&values[..values.len() - 1]);
    let (after, after_rest) = S::as_simd_f64s(&values[1..]);
    let (whole, rest) = S::as_mut_simd_f64s(out).0.split_at_mut(before.len());
    for ((out, &before), &after) in whole.iter_mut().zip(before).zip(after) {
        *out = simd.sub_f64s(after, before);
    }
    if let Some((partial, padding)) = rest.split_first_mut() {
        *partial = simd.sub_f64s(simd.partial_load_f64s(after_rest), simd.partial_load_f64s(before_rest));
        padding.fill(simd.splat_f64s(0.0));
    }
}

/// The inner products of the first `N` rows of `a` with the first [`TILE`] rows of `b`.
#[inline(always)]
#[allow(clippy::needless_range_loop)]
fn products<S: Simd, const N: usize>(simd: S, a: &[f64], b: &[f64], stride: usize) -> [[f64; TILE]; N] {
    let (a, b, vectors) = (S::as_simd_f64s(a).0, S::as_simd_f64s(b).0, stride / S::F64_LANES);
    let a: [_; N] = std::array::from_fn(|row| &a[row * vectors..][..vectors]);
    let b: [_; TILE] = std::array::from_fn(|row| &b[row * vectors..][..vectors]);
    let mut sums = [[simd.splat_f64s(0.0); TILE]; N];
    for at in 0..vectors {
        for i in 0..N {
            for j in 0..TILE {
                sums[i][j] = simd.mul_add_e_f64s(a[i][at], b[j][at], sums[i][j]);
            }
        }
    }
    let mut out = [[0.0; TILE]; N];
    for i in 0..N {
        for j in 0..TILE {
            out[i][j] = simd.reduce_sum_f64s(sums[i][j]);
        }
    }
    out
}
