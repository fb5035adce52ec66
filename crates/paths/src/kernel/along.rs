//! The product for long series, with vectors along time: each integral is an inner product with the changes Δxᵢ.

use std::ops::Range;

use pulp::{Arch, Simd, WithSimd};

use super::{LANES, Run, aligned};
use crate::finite::all_finite;

/// The side of the tile of sums that stays in registers.
const TILE: usize = 4;
/// A series with more segments is halved between threads.
const LONG: usize = 1 << 14;

pub(super) fn integrate(run: Run<'_>, out: &mut [f64], scratch: &mut Vec<f64>) -> bool {
    let (totals, root, segments) = (run.family.totals(), run.clock.horizon().sqrt(), run.stamps.len() - 1);
    Along { run, segments: 0..segments, sums: out, scratch }.add();
    for (series, sums) in run.series.iter().zip(out.chunks_exact_mut(totals.len())) {
        let last = run.values[series.offset + segments];
        sums.iter_mut().zip(totals).for_each(|(sum, total)| *sum = root * (last * total - *sum));
    }
    all_finite(out)
}

/// Adds Σᵢ Δxᵢ · meanᵢ Φₖ over some segments to `sums`.
struct Along<'a> {
    run: Run<'a>,
    segments: Range<usize>,
    sums: &'a mut [f64],
    scratch: &'a mut Vec<f64>,
}

impl Along<'_> {
    fn add(self) {
        if self.segments.len() <= LONG {
            return Arch::new().dispatch(self);
        }
        let Self { run, segments, sums, scratch } = self;
        let (middle, mut late) = (segments.start.midpoint(segments.end), vec![0.0; sums.len()]);
        let half = |segments, sums: &mut [f64], scratch: &mut Vec<f64>| Along { run, segments, sums, scratch }.add();
        rayon::join(
            || half(segments.start..middle, sums, scratch),
            || half(middle..segments.end, &mut late, &mut Vec::new()),
        );
        sums.iter_mut().zip(late).for_each(|(sum, late)| *sum += late);
    }
}

impl WithSimd for Along<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { run, segments, sums, scratch } = self;
        let rows = run.family.totals().len().next_multiple_of(TILE);
        // An odd number of cache lines a row keeps the rows in different cache sets.
        let block = ((2048 / rows).clamp(4, 62) | 1) * LANES;
        for start in segments.clone().step_by(block) {
            let len = block.min(segments.end - start);
            let stride = len.next_multiple_of(LANES);
            let (changes, means) = aligned(scratch, (TILE + rows) * stride).split_at_mut(TILE * stride);
            let (from, to) = changes[..2 * stride].split_at_mut(stride);
            run.segment_means(start, len, from, to, means);
            let block = Block { run, start, len, stride, means };
            let done = if S::REGISTER_COUNT >= 32 {
                block.multiply::<S, TILE>(simd, 0, changes, sums)
            } else {
                block.multiply::<S, 2>(simd, 0, changes, sums)
            };
            block.multiply::<S, 1>(simd, done, changes, sums);
        }
    }
}

/// The weights of `len` segments from `start`, as a row of `stride` a function. Rows past those are read but not used.
struct Block<'a> {
    run: Run<'a>,
    start: usize,
    len: usize,
    stride: usize,
    means: &'a [f64],
}

impl Block<'_> {
    /// Multiplies the series from `first` in whole sets of `N`, and returns the index of the next.
    #[inline(always)]
    fn multiply<S: Simd, const N: usize>(&self, simd: S, first: usize, changes: &mut [f64], sums: &mut [f64]) -> usize {
        let Self { run, start, len, stride, means } = *self;
        let (sets, width) = (run.series[first..].as_chunks::<N>().0, run.family.totals().len());
        for (index, set) in sets.iter().enumerate() {
            for (row, series) in set.iter().enumerate() {
                differences(simd, &run.values[series.offset + start..][..=len], &mut changes[row * stride..][..stride]);
            }
            let sums = &mut sums[(first + index * N) * width..][..N * width];
            for function in (0..width).step_by(TILE) {
                let tile = products::<S, N>(simd, changes, &means[function * stride..], stride);
                for (row, tile) in tile.iter().enumerate() {
                    let sums = &mut sums[row * width..][function..width];
                    match sums.first_chunk_mut::<TILE>() {
                        Some(sums) => *sums = std::array::from_fn(|k| sums[k] + tile[k]),
                        None => sums.iter_mut().zip(tile).for_each(|(sum, part)| *sum += part),
                    }
                }
            }
        }
        first + sets.len() * N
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
