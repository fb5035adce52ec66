//! The cases that the members are fitted on, and what they read of each.

use fitting::HeldOut;
use fitting::committee::MAX_CASES;
use pathlearn_runtime::Lift;
use pathlearn_runtime::committee::{Intervals, MAX_LEVELS, Profile, Statistic, View};
use paths::Store;

use crate::Error;
use crate::case::{grown, rows_of};

/// Where there are no more channels than these, the members read all: a little noise does them no harm.
const FEW_CHANNELS: &[u32] = &[0, 1, 2, 3];
/// About the most statistics that the trees read of a case.
const STATISTICS: usize = 2560;
/// A profile has at most this many stretches a channel, and if possible this many in all.
const STRETCHES: usize = 256;
const PROFILE_SIZE: usize = 1024;
/// Beside the held-out cases, others are taken up to so many in all, while their inputs and their paths stay within
/// so many bytes each. All are for the default effort.
const CASES: f64 = 10_000.0;
const BYTES: f64 = 32e6;

/// The most levels of intervals that keep all views of so many channels within so many `statistics`, but at least 1.
pub(crate) fn levels_within(statistics: usize, channels: usize) -> usize {
    let intervals = statistics / (channels * View::ALL.len() * Statistic::ALL.len());
    ((intervals + 1).ilog2() as usize).clamp(1, MAX_LEVELS)
}

/// What the members read of a case.
#[derive(Clone, Copy)]
pub(super) struct Reading<'a> {
    pub(super) lift: Lift<'a>,
    pub(super) intervals: Intervals<'a>,
    pub(super) profile: Profile<'a>,
}

impl<'a> Reading<'a> {
    pub(super) fn new(lift: Lift<'a>, telling: &'a [u32]) -> Self {
        let channels = FEW_CHANNELS.get(..lift.first.grid.channels()).unwrap_or(telling);
        let intervals =
            Intervals { channels, views: View::ALL.len(), levels: levels_within(STATISTICS, channels.len()) };
        Self {
            lift,
            intervals,
            profile: Profile { channels, stretches: (PROFILE_SIZE / channels.len()).clamp(1, STRETCHES) },
        }
    }

    pub(super) fn statistics(&self) -> usize {
        self.intervals.width(&self.lift)
    }

    pub(super) fn width(&self) -> usize {
        self.statistics() + self.profile.width(&self.lift.first.grid)
    }

    /// The most cases of a sample, unless more were held out.
    pub(super) fn most_cases(&self, effort: f64) -> usize {
        ((effort * CASES.min(BYTES / (4 * self.width()) as f64)) as usize).min(MAX_CASES)
    }

    /// The held-out cases, and then others in the given `order`.
    pub(super) fn choose(&self, store: &dyn Store, order: &[usize], held_out: &HeldOut, effort: f64) -> Vec<usize> {
        let (mut cases, mut is_taken, mut bytes) = (held_out.cases.clone(), vec![false; store.cases()], 0);
        cases.iter().for_each(|&case| is_taken[case] = true);
        let others = order.iter().filter(|&&case| !is_taken[case]).take_while(|&&case| {
            bytes += store.bytes(case);
            bytes as f64 <= effort * BYTES
        });
        cases.extend(others.take(self.most_cases(effort).saturating_sub(cases.len())));
        cases
    }

    /// A row for each of some `cases`: its statistics, and then its profile.
    pub(super) fn rows(&self, store: &dyn Store, cases: &[usize]) -> Result<Vec<f32>, Error> {
        let Self { lift, intervals, profile } = self;
        let statistics = self.statistics();
        rows_of(store, cases, self.width(), |case, scratch, row| {
            let scratch = grown(scratch, intervals.room(lift));
            intervals.write(lift, case, scratch, &mut row[..statistics]);
            profile.write(&lift.first.grid, case, scratch, &mut row[statistics..]);
        })
    }
}
