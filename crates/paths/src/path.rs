//! A borrowed view of one case.

use pathlearn_runtime::{Channel, Times};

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
