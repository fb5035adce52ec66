//! Which channels say something of the goal. Neurons that mix in the others would mostly see noise.

use fitting::committee::relevance;
use fitting::{Aim, Goal, Seed};
use pathlearn_runtime::committee::{Input, Intervals, View};
use pathlearn_runtime::{Layer, Lift};
use paths::{Paths, pick};
use rayon::prelude::*;

use crate::Error;
use crate::case::{grown, rows_of};
use crate::committee::levels_within;

/// The most cases that are tested, and about the most statistics of each.
const CASES: usize = 512;
const STATISTICS: usize = 1536;
/// No channel is passed over unless another has this relevance, which luck does not give.
const CLEAR: f64 = 8.0;
/// A channel is then passed over if it has under a tenth of that one's relevance, but always under the first of
/// these, and never over the second.
const FAINT: [f64; 2] = [2.0, 4.5];

/// All channels, less those that seem to be noise beside one that clearly is not. `goal` is that of the `paths`.
pub(crate) fn telling_channels(
    first: Layer<'_>,
    paths: &Paths<'_>,
    goal: &Goal,
    seed: Seed,
) -> Result<Vec<u32>, Error> {
    let all = Vec::from_iter(0..paths.channel_count() as u32);
    if all.len() == 1 {
        return Ok(all);
    }
    let lift = &Lift { first, sound: None, covariates: &[] };
    let intervals = Intervals { channels: &all, views: View::ALL.len(), levels: levels_within(STATISTICS, all.len()) };
    let (width, cases) = (intervals.width(lift), Vec::from_iter(0..paths.len().min(CASES)));
    let statistics = rows_of(paths, &cases, width, |case, scratch, row| {
        intervals.write(lift, case, grown(scratch, intervals.room(lift)), row);
    })?;
    let rows: Vec<&[f32]> = statistics.chunks(width).collect();
    let channel_of: Vec<_> = intervals.layout(lift).map(Input::channel).collect();

    let of_aim = |aim: &Aim| match aim.known() {
        known if known.is_empty() => vec![0.0; all.len()],
        known => relevance(&pick(&rows, &known), &channel_of, all.len(), &aim.goal.select(&known), seed),
    };
    let by_aim: Vec<Vec<f64>> = goal.select(&cases).aims().par_iter().map(of_aim).collect();
    let is_telling = |relevances: &Vec<f64>, channel: u32| {
        let best = relevances.iter().copied().fold(0.0, f64::max);
        best < CLEAR || relevances[channel as usize] >= (best / 10.0).clamp(FAINT[0], FAINT[1])
    };
    Ok(all.iter().copied().filter(|&channel| by_aim.iter().any(|relevances| is_telling(relevances, channel))).collect())
}
