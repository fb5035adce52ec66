//! Exact integrals of paths against a family of functions: the kernel under the moments and every projection.
//!
//! With Φ the antiderivative of φ from the start of the interval, integration by parts gives
//! ∫ φ x = x(end) ∫ φ − Σᵢ Δxᵢ · (the mean of Φ on segment i). That is one matrix product for all the series that share
//! their stamps, and it never divides by a segment's length. Each series is summed in an order that depends on that
//! series alone, so neither its neighbours nor the thread count change a bit.

mod across;
mod along;

use rayon::prelude::*;

use crate::path::Series;
use crate::{Channel, Clock, Error, Paths, Times};

/// Rows of weights are padded to a multiple of this, the widest vector.
const LANES: usize = 8;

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
    let (channels, width) = (paths.channels, family.totals().len());
    let size = paths.series.len().saturating_mul(width);
    Error::check_size(size)?;
    let mut out = vec![0.0; size];
    let task = |mut first: usize, mut out: &mut [f64], scratch: &mut Vec<f64>| {
        let (end, mut finite) = (first + out.len() / width, true);
        while first < end {
            let (series, duration) =
                (&paths.series[first..sharing(paths, first, end)], paths.spans[first / channels].duration);
            let (stamps, sums) =
                (series[0].view(&paths.times, &paths.values), out.split_off_mut(..series.len() * width));
            let sums = sums.unwrap_or_default();
            finite &= Run { clock, family, duration, stamps, series, values: &paths.values }.integrate(sums, scratch);
            first += series.len();
        }
        finite
    };
    let (count, threads) = (paths.series.len(), rayon::current_num_threads());
    let small = paths
        .series
        .iter()
        .try_fold(0, |work, series| Some(work + (series.len + 8) * width).filter(|&work| work < 1 << 18));
    let finite = if size == 0 {
        true
    } else if small.is_some() {
        task(0, &mut out, &mut Vec::new())
    } else {
        // Each task computes its own weights, so there are few, and as many for each thread.
        let batch = count.div_ceil(if threads > 1 { 2 * threads } else { 1 }).next_multiple_of(LANES).min(1024);
        let tasks = out.par_chunks_mut(batch * width).enumerate();
        tasks.map_init(Vec::new, |scratch, (index, out)| task(index * batch, out, scratch)).all(|finite| finite)
    };
    if finite { Ok(out) } else { Err(Error::Overflow) }
}

/// The end of the series from `first`, and before `end`, that share its stamps and its case's duration.
fn sharing(paths: &Paths<'_>, first: usize, end: usize) -> usize {
    let (head, case) = (paths.series[first], first / paths.channels);
    let alike = |series: &&Series| series.len == head.len && series.stamps == head.stamps;
    let mut shared = first;
    for (span, case) in paths.spans[case..].iter().zip(case..) {
        if shared == end
            || shared < case * paths.channels
            || span.duration != paths.spans[first / paths.channels].duration
        {
            break;
        }
        shared += paths.series[shared..end.min((case + 1) * paths.channels)].iter().take_while(alike).count();
    }
    shared
}

/// Series that share their stamps, and what they are integrated against.
#[derive(Clone, Copy)]
pub(crate) struct Run<'a> {
    pub(crate) clock: Clock,
    pub(crate) family: &'a dyn Family,
    /// The duration of their cases.
    pub(crate) duration: f64,
    /// Any one of them.
    pub(crate) stamps: Channel<'a>,
    /// Where each lies in `values`.
    pub(crate) series: &'a [Series],
    pub(crate) values: &'a [f64],
}

impl Run<'_> {
    /// Writes each series' integrals over the zeros in `out`, and returns whether all are finite.
    pub(crate) fn integrate(self, out: &mut [f64], scratch: &mut Vec<f64>) -> bool {
        // Turning the weights to lie across the functions pays on short series, and on stamps that are likely shared.
        let short = if matches!(self.stamps.times, Times::Even { .. }) { 128 } else { 32 };
        match self.stamps.len() {
            0 => true,
            points if points <= short && self.family.totals().len() <= 256 => across::integrate(self, out, scratch),
            _ => along::integrate(self, out, scratch),
        }
    }

    /// Writes the family's means on `len` segments from `start`, in rows as long as `from` and `to`, which are scratch.
    #[inline(always)]
    fn segment_means(&self, start: usize, len: usize, from: &mut [f64], to: &mut [f64], means: &mut [f64]) {
        let Self { clock, duration, stamps, .. } = *self;
        match stamps.times {
            Times::At(times) => to[..len].copy_from_slice(&times[start + 1..][..len]),
            Times::Even { step } => {
                to.iter_mut().enumerate().for_each(|(at, to)| *to = (start as f64 + f64::from(at as i32 + 1)) * step);
            }
        }
        to[len..].fill(stamps.time(start + len));
        to.iter_mut().for_each(|to| *to = 1.0 - clock.remaining(duration, *to));
        from[0] = 1.0 - clock.remaining(duration, stamps.time(start));
        from[1..].copy_from_slice(&to[..to.len() - 1]);
        self.family.segment_means(from, to, &mut means[..self.family.totals().len() * to.len()]);
    }
}

/// `len` numbers of scratch that start on a cache line.
#[inline(always)]
fn aligned(scratch: &mut Vec<f64>, len: usize) -> &mut [f64] {
    if scratch.len() < len + LANES {
        scratch.resize(len + LANES, 0.0);
    }
    let skipped = scratch.as_ptr().addr().wrapping_neg() / size_of::<f64>() % LANES;
    &mut scratch[skipped..][..len]
}
