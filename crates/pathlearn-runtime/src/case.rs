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

/// One channel of one case. Its values are finite, as gaps are left out. It is empty if it was never observed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Channel<'a> {
    /// When each value was observed.
    pub times: Times<'a>,
    /// The observed values.
    pub values: &'a [f64],
}

impl Channel<'_> {
    #[inline(always)]
    pub(crate) fn time(&self, index: usize) -> f64 {
        match self.times {
            Times::Even { step } => index as f64 * step,
            Times::At(times) => times[index],
        }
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
