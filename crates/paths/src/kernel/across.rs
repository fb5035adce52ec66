//! The product for short series, with vectors across the functions: each value multiplies a row of weights.

use pulp::{Arch, Simd, WithSimd};

use super::{LANES, Run, aligned};

pub(super) fn integrate(run: Run<'_>, out: &mut [f64], scratch: &mut Vec<f64>) -> bool {
    Arch::new().dispatch(Across { run, out, scratch })
}

struct Across<'a> {
    run: Run<'a>,
    out: &'a mut [f64],
    scratch: &'a mut Vec<f64>,
}

impl WithSimd for Across<'_> {
    type Output = bool;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> bool {
        let Self { run, out, scratch } = self;
        let (totals, points, root) = (run.family.totals(), run.stamps.len(), run.clock.horizon().sqrt());
        let (stride, padded) = ((points - 1).max(1).next_multiple_of(LANES), totals.len().next_multiple_of(LANES));
        let (from, rest) = aligned(scratch, (2 + totals.len()) * stride + points * padded).split_at_mut(stride);
        let (to, rest) = rest.split_at_mut(stride);
        let (means, weights) = rest.split_at_mut(totals.len() * stride);
        run.segment_means(0, points - 1, from, to, means);
        // A value's weight is the mean of Φ on the segment after it, less that on the segment before.
        for (k, total) in totals.iter().enumerate() {
            let mut before = 0.0;
            for (point, &after) in means[k * stride..][..points - 1].iter().enumerate() {
                (weights[point * padded + k], before) = (root * (after - before), after);
            }
            weights[(points - 1) * padded + k] = root * (total - before);
        }
        weights.chunks_exact_mut(padded).for_each(|row| row[totals.len()..].fill(0.0));
        let (weights, vectors) = (S::as_simd_f64s(weights).0, padded / S::F64_LANES);
        let mut product = Product { run, weights, vectors, width: totals.len(), faults: simd.splat_f64s(0.0) };
        let wide = if S::REGISTER_COUNT >= 32 { product.multiply::<8>(simd, 0, out) } else { 0 };
        let narrow = product.multiply::<4>(simd, wide, out);
        product.multiply::<1>(simd, narrow, out);
        simd.reduce_sum_f64s(product.faults) == 0.0
    }
}

/// The weights, as a row of `vectors` for each point.
struct Product<'a, S: Simd> {
    run: Run<'a>,
    weights: &'a [S::f64s],
    vectors: usize,
    width: usize,
    /// The bits of x − x for each integral x so far, which make a NaN unless all were finite.
    faults: S::f64s,
}

impl<S: Simd> Product<'_, S> {
    /// Multiplies the series from `first` in whole sets of `N`, and returns the index of the next.
    #[inline(always)]
    fn multiply<const N: usize>(&mut self, simd: S, first: usize, out: &mut [f64]) -> usize {
        let (points, width) = (self.run.stamps.len(), self.width);
        let (sets, _) = self.run.series[first..].as_chunks::<N>();
        for (index, set) in sets.iter().enumerate() {
            let mut values = [&self.run.values[..points]; N];
            values
                .iter_mut()
                .zip(set)
                .for_each(|(values, series)| *values = &self.run.values[series.offset..][..points]);
            let (out, mut left) = (&mut out[(first + index * N) * width..], self.vectors);
            while left > 0 {
                left -= match left {
                    1 => self.tile::<N, 1>(simd, values, left - 1, out),
                    2 | 4 => self.tile::<N, 2>(simd, values, left - 2, out),
                    _ => self.tile::<N, 3>(simd, values, left - 3, out),
                };
            }
        }
        first + sets.len() * N
    }

    /// Writes `V` vectors of each series' integrals, from vector `first`, and returns `V`.
    ///
    /// Whole vectors are stored, so a series' padding spills into the start of the next. Those places must be written
    /// later.
    #[inline(always)]
    #[allow(clippy::needless_range_loop)]
    fn tile<const N: usize, const V: usize>(
        &mut self,
        simd: S,
        values: [&[f64]; N],
        first: usize,
        out: &mut [f64],
    ) -> usize {
        let mut sums = [[simd.splat_f64s(0.0); V]; N];
        for point in 0..self.run.stamps.len() {
            let weights = &self.weights[point * self.vectors + first..][..V];
            for i in 0..N {
                let value = simd.splat_f64s(values[i][point]);
                for j in 0..V {
                    sums[i][j] = simd.mul_add_e_f64s(value, weights[j], sums[i][j]);
                }
            }
        }
        for i in 0..N {
            for sum in sums[i] {
                self.faults = simd.or_f64s(self.faults, simd.sub_f64s(sum, sum));
            }
            let place = out.get_mut(i * self.width + first * S::F64_LANES..).unwrap_or_default();
            match S::as_mut_simd_f64s(place).0.first_chunk_mut::<V>() {
                Some(place) => *place = sums[i],
                None => store_short::<S>(&{ sums[i] }, place),
            }
        }
        V
    }
}

/// Stores as much of the vectors as there is room for.
#[cold]
fn store_short<S: Simd>(vectors: &[S::f64s], out: &mut [f64]) {
    out.copy_from_slice(&pulp::bytemuck::cast_slice(vectors)[..out.len()]);
}
