//! Borrowed views of one case and of one of its channels.

/// The stamps of a channel: strictly increasing, counted from the start of its case.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Times<'a> {
    /// Observation i is at i · `step`.
    Even {
        /// The time between observations.
        step: f64,
    },
    /// Observation i is at element i.
    At(&'a [f64]),
}

/// One channel of one case: linear between its observations, and flat out to the ends of the case.
///
/// Gaps have been removed, so every value is finite. A channel that was never observed is empty.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Channel<'a> {
    /// When each value was observed.
    pub times: Times<'a>,
    /// The observed values.
    pub values: &'a [f64],
}

impl Channel<'_> {
    /// The number of observations.
    pub fn len(&self) -> usize {
        self.values.len()
    }

    /// Whether the channel was never observed in this case.
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// The stamp of observation `index`.
    #[inline]
    pub fn time(&self, index: usize) -> f64 {
        match self.times {
            Times::Even { step } => index as f64 * step,
            Times::At(times) => times[index],
        }
    }

    /// The (stamp, value) pairs, in time order.
    pub fn points(&self) -> impl DoubleEndedIterator<Item = (f64, f64)> + ExactSizeIterator {
        self.values.iter().enumerate().map(|(index, &value)| (self.time(index), value))
    }

    /// The path's value at `time`, or `None` for an empty channel. O(log n).
    pub fn value_at(&self, time: f64) -> Option<f64> {
        let passed = match self.times {
            Times::Even { step } => ((time / step).floor() + 1.0) as usize,
            Times::At(times) => times.partition_point(|&stamp| stamp <= time),
        };
        (!self.is_empty()).then(|| self.value_after(passed, time))
    }

    /// How many observations lie before `time`. O(log n).
    pub(crate) fn count_before(&self, time: f64) -> usize {
        match self.times {
            Times::Even { step } => {
                // The quotient may be off by a rounding error.
                let least = ((time / step) as usize).saturating_sub(1);
                (least..self.len()).find(|&index| self.time(index) >= time).unwrap_or(self.len())
            }
            Times::At(times) => times.partition_point(|&stamp| stamp < time),
        }
    }

    /// The value at a `time` by which this many observations have `passed`.
    pub(crate) fn value_after(&self, passed: usize, time: f64) -> f64 {
        if passed == 0 || passed >= self.len() {
            return self.values[passed.min(self.len() - 1)];
        }
        let (before, after) = (self.time(passed - 1), self.time(passed));
        let along = (time - before) / (after - before);
        self.values[passed - 1] * (1.0 - along) + self.values[passed] * along
    }
}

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

/// One case of a [`Paths`](crate::Paths) collection.
#[derive(Clone, Copy, Debug)]
pub struct Path<'a> {
    pub(crate) start: f64,
    pub(crate) duration: f64,
    pub(crate) series: &'a [Series],
    pub(crate) times: &'a [f64],
    pub(crate) values: &'a [f64],
    pub(crate) covariates: &'a [f64],
}

impl<'a> Path<'a> {
    /// The first stamp as it was given. All other times count from it.
    pub fn start(&self) -> f64 {
        self.start
    }

    /// The time from the first stamp to the last, gaps included. Zero for a single observation.
    pub fn duration(&self) -> f64 {
        self.duration
    }

    /// The number of channels, observed or not.
    pub fn channel_count(&self) -> usize {
        self.series.len()
    }

    /// Channel `index`, which must be less than [`Self::channel_count`].
    #[inline]
    pub fn channel(&self, index: usize) -> Channel<'a> {
        self.series[index].view(self.times, self.values)
    }

    /// Every channel, in order.
    pub fn channels(&self) -> impl ExactSizeIterator<Item = Channel<'a>> + Clone + use<'a> {
        let path = *self;
        (0..self.channel_count()).map(move |index| path.channel(index))
    }

    /// Its row of [`CovariateRows`](crate::CovariateRows). They are no part of the function of time, and are not packed.
    pub fn covariates(&self) -> &'a [f64] {
        self.covariates
    }

    /// The most bytes that a copy of this case takes in a collection.
    pub fn bytes(&self) -> usize {
        let floats = |channel: Channel<'_>| channel.len() * if matches!(channel.times, Times::At(_)) { 2 } else { 1 };
        8 * (2 + self.channels().map(|channel| 4 + floats(channel)).sum::<usize>())
    }

    /// Appends the case to `floats`, for [`PathsBuilder::push_packed`](crate::PathsBuilder::push_packed): its start and
    /// duration, then for each channel its length, its step or NaN, any stamps, and its values.
    pub fn pack(&self, floats: &mut Vec<f64>) {
        floats.extend([self.start, self.duration]);
        for Channel { times, values } in self.channels() {
            match times {
                Times::Even { step } => floats.extend([values.len() as f64, step]),
                Times::At(times) => floats.extend([values.len() as f64, f64::NAN].iter().chain(times)),
            }
            floats.extend_from_slice(values);
        }
    }

    /// The number of observations in the longest channel.
    pub fn length(&self) -> usize {
        self.series.iter().map(|series| series.len).max().unwrap_or(0)
    }
}

/// Equal when they are the same function of the time since their start.
impl PartialEq for Path<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.duration == other.duration && self.channels().eq(other.channels())
    }
}
