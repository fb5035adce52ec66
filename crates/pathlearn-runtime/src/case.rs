//! The input of a prediction.

/// The stamps of a channel: strictly increasing, and counted from the start of its case.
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

impl Times<'_> {
    /// The stamp of observation `index`.
    #[cfg_attr(feature = "std", inline(always))]
    pub fn at(self, index: usize) -> f64 {
        match self {
            Self::Even { step } => index as f64 * step,
            Self::At(times) => times[index],
        }
    }

    /// How many of so many `observations` lie before `time`. O(log n).
    pub(crate) fn count_before(self, observations: usize, time: f64) -> usize {
        match self {
            Self::Even { step } => {
                // The quotient may be off by a rounding error.
                let least = ((time / step) as usize).saturating_sub(1);
                (least..observations).find(|&index| self.at(index) >= time).unwrap_or(observations)
            }
            Self::At(times) => times.partition_point(|&stamp| stamp < time),
        }
    }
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
    /// One that was never observed.
    pub const EMPTY: Self = Self { times: Times::Even { step: 1.0 }, values: &[] };

    /// The number of observations.
    pub fn len(&self) -> usize {
        self.values.len()
    }

    /// Whether the channel was never observed in this case.
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// The stamp of observation `index`.
    #[inline(always)]
    pub fn time(&self, index: usize) -> f64 {
        self.times.at(index)
    }

    /// The (stamp, value) pairs, in time order.
    pub fn points(&self) -> impl DoubleEndedIterator<Item = (f64, f64)> + ExactSizeIterator {
        self.values.iter().enumerate().map(|(index, &value)| (self.time(index), value))
    }

    /// The path's value at `time`, or `None` for an empty channel. O(log n).
    #[inline]
    pub fn value_at(&self, time: f64) -> Option<f64> {
        let passed = match self.times {
            Times::Even { step } => (time / step + 1.0) as usize,
            Times::At(times) => times.partition_point(|&stamp| stamp <= time),
        };
        (!self.is_empty()).then(|| self.value_after(passed, time))
    }

    /// How many observations lie before `time`. O(log n).
    pub fn count_before(&self, time: f64) -> usize {
        self.times.count_before(self.len(), time)
    }

    /// The value at a `time` by which this many observations have `passed`. The channel must not be empty.
    #[inline]
    pub fn value_after(&self, passed: usize, time: f64) -> f64 {
        if passed == 0 || passed >= self.len() {
            return self.values[passed.min(self.len() - 1)];
        }
        let (before, after) = (self.time(passed - 1), self.time(passed));
        let along = (time - before) / (after - before);
        self.values[passed - 1] * (1.0 - along) + self.values[passed] * along
    }
}

/// One path: linear between its observations, and flat out to its ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Case<'a> {
    /// The time from its start to its end. No stamp lies beyond it.
    pub duration: f64,
    /// The channels of training, in their order.
    pub channels: &'a [Channel<'a>],
    /// For each [`Covariate`](crate::Covariate) of training, in their order: its value, or the index of its level.
    /// NaN is a gap, or a level that the model does not know.
    pub covariates: &'a [f64],
}
