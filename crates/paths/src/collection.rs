//! A collection of paths, stored contiguously.

use std::borrow::Cow;

use crate::{Channel, Error, Path, PathsBuilder, Times};

/// Where one channel of one case lies in the collection's buffers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Series {
    pub(crate) offset: usize,
    pub(crate) len: usize,
    pub(crate) stamps: Stamps,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stamps {
    Even(f64),
    /// An offset into the times, which series with the same stamps may share.
    From(usize),
}

impl Series {
    #[inline]
    pub(crate) fn view<'a>(&self, times: &'a [f64], values: &'a [f64]) -> Channel<'a> {
        let times = match self.stamps {
            Stamps::Even(step) => Times::Even { step },
            Stamps::From(offset) => Times::At(&times[offset..offset + self.len]),
        };
        Channel { times, values: &values[self.offset..self.offset + self.len] }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    pub(crate) start: f64,
    pub(crate) duration: f64,
}

/// Cases with the same channels. It owns its values (`Paths<'static>`) or borrows a caller's array.
///
/// A case's [`Path`] view depends on that case alone, never on how it was built or on its neighbours.
#[derive(Clone, Debug)]
pub struct Paths<'a> {
    pub(crate) channels: usize,
    pub(crate) spans: Vec<Span>,
    pub(crate) series: Vec<Series>,
    pub(crate) times: Cow<'a, [f64]>,
    pub(crate) values: Cow<'a, [f64]>,
}

impl<'a> Paths<'a> {
    /// Cases observed at times 0, 1, 2, …, from an array laid out as (case, channel, point). NaN is a gap.
    ///
    /// The array is kept as it is, with no copy, unless it has gaps.
    pub fn regular(values: impl Into<Cow<'a, [f64]>>, channels: usize, points: usize) -> Result<Self, Error> {
        let values = values.into();
        if case_count(values.len(), channels, points)? == 0 {
            return Ok(PathsBuilder::new(channels).finish());
        }
        Self::on_grid(values, channels, &(0..points).map(|point| point as f64).collect::<Vec<_>>())
    }

    /// As [`Self::regular`], with the stamps that all cases and channels share.
    pub fn on_grid(values: impl Into<Cow<'a, [f64]>>, channels: usize, grid: &[f64]) -> Result<Self, Error> {
        let (values, points) = (values.into(), grid.len());
        let cases = case_count(values.len(), channels, points)?;
        let mut one = PathsBuilder::new(1);
        one.push_stamped(&[(grid, grid)])?;
        let one = one.finish();
        if one.series[0].len == points && grid.is_sorted() && all_finite(&values) {
            let series = (0..values.len() / points).map(|at| Series { offset: at * points, ..one.series[0] }).collect();
            let spans = vec![one.spans[0]; cases];
            return Ok(Self { channels, spans, series, times: one.times, values });
        }
        let mut builder = PathsBuilder::new(channels);
        for case in values.chunks_exact(channels * points) {
            builder.push_stamped(&case.chunks_exact(points).map(|channel| (grid, channel)).collect::<Vec<_>>())?;
        }
        Ok(builder.finish())
    }

    /// The number of cases.
    pub fn len(&self) -> usize {
        self.spans.len()
    }

    /// Whether there are no cases.
    pub fn is_empty(&self) -> bool {
        self.spans.is_empty()
    }

    /// The number of channels in every case.
    pub fn channel_count(&self) -> usize {
        self.channels
    }

    /// The number of observations over all cases and channels.
    pub fn observations(&self) -> usize {
        self.series.iter().map(|series| series.len).sum()
    }

    /// Case `index`, which must be less than [`Self::len`].
    #[inline]
    pub fn get(&self, index: usize) -> Path<'_> {
        let Span { start, duration } = self.spans[index];
        Path { start, duration, series: self.series_of(index), times: &self.times, values: &self.values }
    }

    /// Every case, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Path<'_>> + Clone {
        (0..self.len()).map(|index| self.get(index))
    }

    /// The given cases, in the given order, borrowing the values.
    pub fn select(&self, cases: impl IntoIterator<Item = usize>) -> Paths<'_> {
        let mut selected = self.borrowed(self.channels, Vec::new(), Vec::new());
        for case in cases {
            selected.spans.push(self.spans[case]);
            selected.series.extend_from_slice(self.series_of(case));
        }
        selected
    }

    /// The given channels of every case, borrowing the values. `None` stands for a channel never observed.
    pub fn select_channels(&self, channels: &[Option<usize>]) -> Paths<'_> {
        let empty = Series { offset: 0, len: 0, stamps: Stamps::Even(1.0) };
        let of_case = |case| channels.iter().map(move |channel| channel.map_or(empty, |at| self.series_of(case)[at]));
        self.borrowed(channels.len(), self.spans.clone(), (0..self.len()).flat_map(of_case).collect())
    }

    /// A collection that owns its values. Of borrowed ones it copies only those in use.
    pub fn into_owned(self) -> Paths<'static> {
        if let Cow::Owned(values) = self.values {
            let Self { channels, spans, series, times, .. } = self;
            return Paths { channels, spans, series, times: times.into_owned().into(), values: values.into() };
        }
        let mut builder = PathsBuilder::new(self.channels);
        builder.reserve(self.observations());
        self.iter().for_each(|path| builder.copy(path));
        builder.finish()
    }

    fn series_of(&self, case: usize) -> &[Series] {
        &self.series[case * self.channels..][..self.channels]
    }

    fn borrowed(&self, channels: usize, spans: Vec<Span>, series: Vec<Series>) -> Paths<'_> {
        Paths { channels, spans, series, times: Cow::Borrowed(&self.times), values: Cow::Borrowed(&self.values) }
    }
}

impl PartialEq<Paths<'_>> for Paths<'_> {
    fn eq(&self, other: &Paths<'_>) -> bool {
        self.channels == other.channels && self.iter().eq(other.iter())
    }
}

fn case_count(values: usize, channels: usize, points: usize) -> Result<usize, Error> {
    let size = channels.checked_mul(points).filter(|&size| size > 0 && values.is_multiple_of(size));
    size.map(|size| values / size).ok_or(Error::Shape { values, channels, points })
}

/// Has no early exit, so that it vectorises.
pub(crate) fn all_finite(values: &[f64]) -> bool {
    struct Check<'a>(&'a [f64]);
    impl pulp::WithSimd for Check<'_> {
        type Output = bool;

        #[inline(always)]
        fn with_simd<S: pulp::Simd>(self, _: S) -> bool {
            // Only the exponent of an infinity or a NaN carries into the sign bit.
            let carry = |value: &f64| value.abs().to_bits() + (1 << 52);
            self.0.iter().fold(0, |carries, value| carries | carry(value)) >> 63 == 0
        }
    }
    pulp::Arch::new().dispatch(Check(values))
}
