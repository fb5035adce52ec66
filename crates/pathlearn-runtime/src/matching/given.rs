//! A case on its own clock.

use crate::case::Channel;

/// A case whose times have not yet been matched to a model's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Given<'a> {
    /// Its first stamp, from which all other times count.
    pub start: f64,
    /// The time from that to its last.
    pub duration: f64,
    /// The channels of training, in their order.
    pub channels: &'a [Channel<'a>],
}

impl<'a> Given<'a> {
    /// The number of observations in the longest channel.
    pub fn length(&self) -> usize {
        self.longest().map_or(0, Channel::len)
    }

    pub(super) fn longest(&self) -> Option<&'a Channel<'a>> {
        self.channels.iter().max_by_key(|channel| channel.len())
    }

    /// The time of the first row after `time`. There is a row wherever any channel was observed.
    pub(super) fn row_after(&self, time: f64) -> Option<f64> {
        let next = |channel: &Channel<'_>| {
            (channel.count_before(time)..channel.len()).map(|at| channel.time(at)).find(|&stamp| stamp > time)
        };
        self.channels.iter().filter_map(next).reduce(f64::min)
    }

    /// Whether it has just so many rows.
    pub(super) fn has_rows(&self, count: usize) -> bool {
        let Some(longest) = self.longest() else { return count == 0 };
        if longest.len() > count || self.channels.iter().all(|channel| channel.times == longest.times) {
            return longest.len() == count;
        }
        let rows = core::iter::successors(self.row_after(-1.0), |&time| self.row_after(time));
        rows.take(count + 1).count() == count
    }
}
