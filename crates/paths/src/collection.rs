//! A collection of paths, stored contiguously.

use std::borrow::Cow;

use crate::path::{Path, Series, Stamps};
use crate::{CovariateRows, Error};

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
    pub(crate) covariates: CovariateRows,
}

impl<'a> Paths<'a> {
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
        let (series, covariates) = (self.series_of(index), self.covariates.row(index));
        Path { start, duration, series, times: &self.times, values: &self.values, covariates }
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
            selected.covariates.extend(&self.covariates, case);
        }
        selected
    }

    /// The same cases, with a row of covariates each in place of any that they had.
    pub fn with_covariates(self, covariates: CovariateRows) -> Result<Self, Error> {
        covariates.check(self.len())?;
        Ok(Self { covariates, ..self })
    }

    /// The covariates of every case.
    pub fn covariate_rows(&self) -> &CovariateRows {
        &self.covariates
    }

    /// The given channels of every case, borrowing the values. `None` stands for a channel never observed.
    pub fn select_channels(&self, channels: &[Option<usize>]) -> Paths<'_> {
        self.select(0..self.len()).with_channels(channels)
    }

    /// As [`Self::select_channels`], keeping the values as they are held.
    pub fn with_channels(self, channels: &[Option<usize>]) -> Self {
        let empty = Series { offset: 0, len: 0, stamps: Stamps::Even(1.0) };
        let of_case = |case| {
            let series = self.series_of(case);
            channels.iter().map(move |channel| channel.map_or(empty, |at| series[at]))
        };
        Self { channels: channels.len(), series: (0..self.len()).flat_map(of_case).collect(), ..self }
    }

    fn series_of(&self, case: usize) -> &[Series] {
        &self.series[case * self.channels..][..self.channels]
    }

    fn borrowed(&self, channels: usize, spans: Vec<Span>, series: Vec<Series>) -> Paths<'_> {
        let (times, values) = (Cow::Borrowed(&self.times[..]), Cow::Borrowed(&self.values[..]));
        Paths { channels, spans, series, times, values, covariates: CovariateRows::default() }
    }
}

impl PartialEq<Paths<'_>> for Paths<'_> {
    fn eq(&self, other: &Paths<'_>) -> bool {
        self.channels == other.channels && self.iter().eq(other.iter())
    }
}
