//! Checks raw observations once, and lays them out as [`Paths`].

use pathlearn_runtime::tidy;

use crate::collection::Span;
use crate::finite::all_finite;
use crate::path::{Series, Stamps};
use crate::{Channel, Error, Path, Paths, Times};

/// Builds owned [`Paths`] a case at a time. A refused case leaves the builder as it was.
#[derive(Clone, Debug)]
pub struct PathsBuilder {
    paths: Paths<'static>,
    repeated_stamps: usize,
    /// The stamps of the channel being added.
    stamps: Vec<f64>,
    /// The latest stamps to be stored, as an offset and a length, for the next channel to share.
    stored: (usize, usize),
}

impl PathsBuilder {
    /// A builder for cases with this many channels.
    pub fn new(channels: usize) -> Self {
        let (times, values) = (Vec::new().into(), Vec::new().into());
        let paths =
            Paths { channels, spans: Vec::new(), series: Vec::new(), times, values, covariates: Default::default() };
        Self { paths, repeated_stamps: 0, stamps: Vec::new(), stored: (0, 0) }
    }

    /// Makes room for this many more observations.
    pub fn reserve(&mut self, observations: usize) {
        self.paths.values.to_mut().reserve(observations);
        crate::prefer_huge_pages(self.paths.values.to_mut());
    }

    /// Adds a case without stamps. NaN is a gap.
    ///
    /// The longest channel is observed at 0, 1, 2, …, and shorter ones are spread evenly over the same span.
    pub fn push_even(&mut self, channels: &[&[f64]]) -> Result<(), Error> {
        self.push_spaced(channels, 1.0)
    }

    /// As [`Self::push_even`], with the longest channel at 0, `spacing`, 2 × `spacing`, … The spacing must be positive.
    pub fn push_spaced(&mut self, channels: &[&[f64]], spacing: f64) -> Result<(), Error> {
        self.check_values(channels.iter().copied())?;
        let steps = channels.iter().map(|values| values.len().saturating_sub(1)).max().unwrap_or(0) as f64;
        let duration = steps * spacing;
        if !(spacing > 0.0 && duration.is_finite()) {
            return Err(Error::Stamp { case: self.paths.len(), value: spacing });
        }
        for values in channels {
            let step = if values.len() > 1 { steps / (values.len() - 1) as f64 * spacing } else { spacing };
            if all_finite(values) && values.len().saturating_sub(1) as f64 * step <= duration {
                self.add_clean(values, Times::Even { step });
            } else {
                self.add_sorted(
                    values.iter().enumerate().map(|(at, &value)| ((at as f64 * step).min(duration), value)),
                );
            }
        }
        self.paths.spans.push(Span { start: 0.0, duration });
        Ok(())
    }

    /// Adds a case from each channel's (stamps, values). NaN values are gaps, whose stamps still extend the case.
    ///
    /// Stamps may come in any order. Values at a repeated stamp are averaged.
    pub fn push_stamped(&mut self, channels: &[(&[f64], &[f64])]) -> Result<(), Error> {
        self.check_values(channels.iter().map(|(_, values)| *values))?;
        let case = self.paths.len();
        let (mut start, mut end) = (f64::INFINITY, f64::NEG_INFINITY);
        // The channels of a table share one slice of stamps, which needs looking at only once.
        let repeats_stamps = |channel: usize| channel > 0 && std::ptr::eq(channels[channel].0, channels[channel - 1].0);
        for (channel, (stamps, values)) in channels.iter().enumerate() {
            if stamps.len() != values.len() {
                return Err(Error::StampCount { case, channel, stamps: stamps.len(), values: values.len() });
            }
            if repeats_stamps(channel) {
                continue;
            }
            // Of stamps in order, the two ends tell all.
            let ends = stamps.first().zip(stamps.last()).map(|(&first, &last)| [first, last]);
            for &value in ends.as_ref().filter(|_| stamps.is_sorted()).map_or(*stamps, |ends| ends) {
                (start, end) = (start.min(value), end.max(value));
                if !(value.is_finite() && (end - start).is_finite()) {
                    return Err(Error::Stamp { case, value });
                }
            }
        }
        for (channel, (stamps, values)) in channels.iter().enumerate() {
            // Where the channel before kept every stamp in its order, one without gaps does too.
            let before =
                self.paths.series.last().filter(|before| repeats_stamps(channel) && before.len == stamps.len());
            if let Some(&before) = before.filter(|_| all_finite(values) && stamps.is_sorted()) {
                self.paths.series.push(Series { offset: self.paths.values.len(), ..before });
                self.paths.values.to_mut().extend_from_slice(values);
                continue;
            }
            let points = stamps.iter().zip(*values).map(|(stamp, &value)| (stamp - start, value));
            if stamps.is_sorted() {
                self.add_sorted(points);
            } else {
                let mut points: Vec<_> = points.collect();
                points.sort_by(|a, b| a.0.total_cmp(&b.0));
                self.add_sorted(points.into_iter());
            }
        }
        let span =
            if start <= end { Span { start, duration: end - start } } else { Span { start: 0.0, duration: 0.0 } };
        self.paths.spans.push(span);
        Ok(())
    }

    /// Adds a copy of a case from another collection.
    pub fn push(&mut self, path: Path<'_>) -> Result<(), Error> {
        Error::check_channels(self.paths.channels, path.channel_count())?;
        self.copy(path);
        Ok(())
    }

    /// Adds a copy of a case with its times multiplied by `factor`, which must be positive.
    pub fn push_scaled(&mut self, path: Path<'_>, factor: f64) -> Result<(), Error> {
        Error::check_channels(self.paths.channels, path.channel_count())?;
        let (start, mut duration) = (path.start * factor, path.duration * factor);
        if !(factor > 0.0 && (start + duration).is_finite() && (duration.is_normal() || path.duration == 0.0)) {
            return Err(Error::Stamp { case: self.paths.len(), value: start + duration });
        }
        for channel in path.channels() {
            match channel.times {
                Times::Even { step } => {
                    self.add_clean(channel.values, Times::Even { step: step * factor });
                    // Rounding must not leave the last observation past the end.
                    duration = duration.max(channel.len().saturating_sub(1) as f64 * (step * factor));
                }
                Times::At(_) => self.add_sorted(channel.points().map(|(time, value)| (time * factor, value))),
            }
        }
        self.paths.spans.push(Span { start, duration });
        Ok(())
    }

    /// Adds the case that [`Path::pack`] wrote at the start of `floats`, and moves past it.
    pub fn push_packed(&mut self, floats: &mut &[f64]) -> Result<(), Error> {
        let damaged = Error::Packed { case: self.paths.len() };
        let mut take = |len: usize| floats.split_off(..len).ok_or_else(|| damaged.clone());
        let (span, mut channels) = (take(2)?, Vec::with_capacity(self.paths.channels));
        let (start, duration) = (span[0], span[1]);
        for _ in 0..self.paths.channels {
            let (len, step) = take(2).map(|head| (head[0] as usize, head[1]))?;
            let times = if step.is_nan() { Times::At(take(len)?) } else { Times::Even { step } };
            channels.push(Channel { times, values: take(len)? });
        }
        self.push_channels(start, duration, &channels).map_err(|_| damaged)
    }

    /// Adds a case whose channels are already as those of a [`Path`]: without gaps, and in order within its `duration`.
    pub fn push_channels(&mut self, start: f64, duration: f64, channels: &[Channel<'_>]) -> Result<(), Error> {
        Error::check_channels(self.paths.channels, channels.len())?;
        let is_sound = |channel: &Channel<'_>| {
            let in_order = match channel.times {
                Times::Even { step } => step > 0.0,
                Times::At(times) => times.len() == channel.len() && times.is_sorted_by(|a, b| a < b),
            };
            let is_inside = || channel.time(0) >= 0.0 && channel.time(channel.len() - 1) <= duration;
            in_order && (channel.is_empty() || is_inside()) && all_finite(channel.values)
        };
        if !(channels.iter().all(is_sound) && duration >= 0.0 && (start + duration).is_finite()) {
            return Err(Error::Stamp { case: self.paths.len(), value: start + duration });
        }
        channels.iter().for_each(|channel| self.add_clean(channel.values, channel.times));
        self.paths.spans.push(Span { start, duration });
        Ok(())
    }

    /// Moves the latest case to `start` on the caller's clock, for stamps that were made relative before rounding.
    pub fn set_start(&mut self, start: f64) {
        if let Some(span) = self.paths.spans.last_mut() {
            span.start = start;
        }
    }

    /// How many values were averaged into another at the same stamp.
    pub fn repeated_stamps(&self) -> usize {
        self.repeated_stamps
    }

    /// The cases added so far.
    pub fn paths(&self) -> &Paths<'static> {
        &self.paths
    }

    /// The finished collection.
    pub fn finish(self) -> Paths<'static> {
        self.paths
    }

    pub(crate) fn copy(&mut self, path: Path<'_>) {
        path.channels().for_each(|channel| self.add_clean(channel.values, channel.times));
        self.paths.spans.push(Span { start: path.start, duration: path.duration });
    }

    fn check_values<'v>(&self, channels: impl ExactSizeIterator<Item = &'v [f64]>) -> Result<(), Error> {
        Error::check_channels(self.paths.channels, channels.len())?;
        for (channel, values) in channels.enumerate().filter(|(_, values)| !all_finite(values)) {
            if let Some(point) = values.iter().position(|value| value.is_infinite()) {
                return Err(Error::Value { case: self.paths.len(), channel, point, value: values[point] });
            }
        }
        Ok(())
    }

    fn add_clean(&mut self, values: &[f64], times: Times<'_>) {
        let offset = self.paths.values.len();
        self.paths.values.to_mut().extend_from_slice(values);
        self.close_series(offset, times);
    }

    /// Adds points in time order, dropping gaps and averaging repeats.
    fn add_sorted(&mut self, points: impl Iterator<Item = (f64, f64)>) {
        let mut stamps = std::mem::take(&mut self.stamps);
        stamps.clear();
        let values = self.paths.values.to_mut();
        let offset = values.len();
        let mut both = (stamps, std::mem::take(values));
        both.extend(points);
        (stamps, *values) = both;
        let observed = values[offset..].iter().filter(|value| !value.is_nan()).count();
        let Channel { times, values: kept } = tidy(&mut stamps, &mut values[offset..]);
        let (kept, step) = (kept.len(), if let Times::Even { step } = times { Some(step) } else { None });
        self.repeated_stamps += observed - kept;
        values.truncate(offset + kept);
        self.close_series(offset, step.map_or(Times::At(&stamps[..kept]), |step| Times::Even { step }));
        self.stamps = stamps;
    }

    fn close_series(&mut self, offset: usize, times: Times<'_>) {
        let stamps = match times {
            Times::Even { step } => Stamps::Even(step),
            Times::At(times) => {
                if self.paths.times[self.stored.0..][..self.stored.1] != *times {
                    self.stored = (self.paths.times.len(), times.len());
                    self.paths.times.to_mut().extend_from_slice(times);
                }
                Stamps::From(self.stored.0)
            }
        };
        self.paths.series.push(Series { offset, len: self.paths.values.len() - offset, stamps });
    }
}
