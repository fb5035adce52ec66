//! Collections over a caller's array, and owned copies of them.

use std::borrow::Cow;

use crate::finite::all_finite;
use crate::path::Series;
use crate::{Error, Paths, PathsBuilder};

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
            return Ok(Self { channels, spans, series, times: one.times, values, covariates: one.covariates });
        }
        let mut builder = PathsBuilder::new(channels);
        for case in values.chunks_exact(channels * points) {
            builder.push_stamped(&case.chunks_exact(points).map(|channel| (grid, channel)).collect::<Vec<_>>())?;
        }
        Ok(builder.finish())
    }

    /// A collection that owns its values. Of borrowed ones it copies only those in use.
    pub fn into_owned(self) -> Paths<'static> {
        if let Cow::Owned(values) = self.values {
            let Self { channels, spans, series, times, covariates, .. } = self;
            return Paths {
                channels,
                spans,
                series,
                times: times.into_owned().into(),
                values: values.into(),
                covariates,
            };
        }
        let mut builder = PathsBuilder::new(self.channels);
        builder.reserve(self.observations());
        self.iter().for_each(|path| builder.copy(path));
        Paths { covariates: self.covariates, ..builder.finish() }
    }
}

fn case_count(values: usize, channels: usize, points: usize) -> Result<usize, Error> {
    let size = channels.checked_mul(points).filter(|&size| size > 0 && values.is_multiple_of(size));
    size.map(|size| values / size).ok_or(Error::Shape { values, channels, points })
}
