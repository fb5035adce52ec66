//! Takes the user's units out of each channel.

use rayon::prelude::*;

use crate::path::{Series, Stamps};
use crate::{Error, Paths};

/// The largest scaled value. Squares and their sums stay finite below it.
const LARGEST: f64 = 1e100;

/// x ↦ (x − centre) / spread, a channel at a time.
///
/// A spread of 0 marks a channel that never varied: nothing can be learnt of it, and all its values become 0.
/// An unobserved channel stays empty. Every integral counts it as 0, which is the centre.
#[derive(Clone, Debug, PartialEq)]
pub struct Scaling {
    centres: Vec<f64>,
    spreads: Vec<f64>,
}

impl Scaling {
    /// A scaling that is given beforehand, or was stored.
    pub fn new(centres: Vec<f64>, spreads: Vec<f64>) -> Result<Self, Error> {
        Error::check_channels(centres.len(), spreads.len())?;
        for (channel, (&centre, &spread)) in centres.iter().zip(&spreads).enumerate() {
            if !(centre.is_finite() && spread.is_finite() && spread >= 0.0) {
                return Err(Error::Scaling { channel, centre, spread });
            }
        }
        Ok(Self { centres, spreads })
    }

    /// Leaves every value as it is.
    pub fn identity(channels: usize) -> Self {
        Self { centres: vec![0.0; channels], spreads: vec![1.0; channels] }
    }

    /// The mean and standard deviation of each channel's observations, at any magnitude that an `f64` holds.
    pub fn fit(paths: &Paths<'_>) -> Self {
        let of_channel = |channel| describe(paths.iter().map(move |path| path.channel(channel).values));
        let (centres, spreads) = (0..paths.channel_count()).into_par_iter().map(of_channel).unzip();
        Self { centres, spreads }
    }

    /// What is subtracted from each channel.
    pub fn centres(&self) -> &[f64] {
        &self.centres
    }

    /// What each channel is then divided by.
    pub fn spreads(&self) -> &[f64] {
        &self.spreads
    }

    /// A scaled copy. A value more than 10¹⁰⁰ spreads from its centre is refused.
    pub fn apply(&self, paths: &Paths<'_>) -> Result<Paths<'static>, Error> {
        let channels = self.centres.len();
        Error::check_channels(channels, paths.channel_count())?;
        let (mut end, mut times, mut copied) = (0, Vec::new(), None);
        // A selection borrows the stamps of its whole collection: only those in use are copied.
        let place = |&Series { len, mut stamps, .. }: &Series| {
            if let Stamps::From(offset) = stamps {
                if copied.replace((offset, len)) != Some((offset, len)) {
                    times.extend_from_slice(&paths.times[offset..][..len]);
                }
                stamps = Stamps::From(times.len() - len);
            }
            end += len;
            Series { offset: end - len, len, stamps }
        };
        let series: Vec<Series> = paths.series.iter().map(place).collect();
        let mut values = vec![0.0; end];
        self.fill(paths, 0, &series, &mut values)?;
        let (spans, covariates) = (paths.spans.clone(), paths.covariates.clone());
        Ok(Paths { channels, spans, series, times: times.into(), values: values.into(), covariates })
    }

    /// Scales one value of each channel in place. NaN, a gap, stays.
    pub fn apply_row(&self, row: &mut [f64]) -> Result<(), Error> {
        Error::check_channels(self.centres.len(), row.len())?;
        for (channel, value) in row.iter_mut().enumerate().filter(|(_, value)| !value.is_nan()) {
            self.scale(channel, &[*value], std::slice::from_mut(value))?;
        }
        Ok(())
    }

    /// Writes the series that start at index `first` to their `places`, halving large jobs between threads.
    fn fill(&self, paths: &Paths<'_>, first: usize, places: &[Series], out: &mut [f64]) -> Result<(), Error> {
        let start = places.first().map_or(0, |place| place.offset);
        if places.len() > 1 && out.len() > 1 << 16 {
            let (early, late) = places.split_at(places.len() / 2);
            let (left, right) = out.split_at_mut(late[0].offset - start);
            let (early, late) = rayon::join(
                || self.fill(paths, first, early, left),
                || self.fill(paths, first + early.len(), late, right),
            );
            return early.and(late);
        }
        places.iter().zip(first..).try_for_each(|(place, index)| {
            let values = &paths.values[paths.series[index].offset..][..place.len];
            self.scale(index % paths.channels, values, &mut out[place.offset - start..][..place.len])
        })
    }

    fn scale(&self, channel: usize, values: &[f64], out: &mut [f64]) -> Result<(), Error> {
        let (centre, spread) = (self.centres[channel], self.spreads[channel]);
        // Halving first keeps the difference of two huge values finite.
        let (half, spread) = (if spread > 1.0 { 0.5 } else { 1.0 }, if spread > 0.0 { spread } else { f64::INFINITY });
        let mut within = true;
        for (out, value) in out.iter_mut().zip(values) {
            *out = (value * half - centre * half) / (spread * half);
            within &= out.abs() <= LARGEST;
        }
        if within {
            return Ok(());
        }
        let extreme = values.iter().zip(out).filter(|(_, scaled)| scaled.is_nan() || scaled.abs() > LARGEST);
        extreme.take(1).try_for_each(|(&value, _)| Err(Error::Extreme { channel, value }))
    }
}

/// The mean and standard deviation, computed in units of the largest magnitude.
fn describe<'a>(series: impl Iterator<Item = &'a [f64]> + Clone) -> (f64, f64) {
    let larger = |a: f64, b: f64| if b > a { b } else { a };
    let unit = series.clone().map(|values| reduce(values, f64::abs, larger)).fold(0.0, larger);
    if unit == 0.0 {
        return (0.0, 0.0);
    }
    let count = series.clone().map(<[f64]>::len).sum::<usize>() as f64;
    // Differences from an observed value are exactly 0 in a constant channel.
    let origin = series.clone().flatten().next().map_or(0.0, |first| first / unit);
    let offset = |value: f64| value / unit - origin;
    let mean = series.clone().map(|values| reduce(values, offset, |a, b| a + b)).sum::<f64>() / count;
    let square = |value: f64| (offset(value) - mean) * (offset(value) - mean);
    let deviation = (series.map(|values| reduce(values, square, |a, b| a + b)).sum::<f64>() / count).sqrt().min(1.0);
    let rounding = 2.0 * f64::EPSILON;
    ((origin + mean).clamp(-1.0, 1.0) * unit, if deviation > rounding { deviation * unit } else { 0.0 })
}

/// Combines the terms in four interleaved parts, so that it vectorises.
fn reduce(values: &[f64], term: impl Fn(f64) -> f64, combine: impl Fn(f64, f64) -> f64) -> f64 {
    let (fours, rest) = values.as_chunks::<4>();
    let step = |parts: [f64; 4], four: &[f64; 4]| std::array::from_fn(|lane| combine(parts[lane], term(four[lane])));
    fours.iter().fold([0.0; 4], step).into_iter().chain(rest.iter().map(|&value| term(value))).fold(0.0, &combine)
}
