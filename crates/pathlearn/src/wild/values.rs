//! Decides which values of a channel are wild.
//!
//! A true spike has its like in another case, its flanks in its own, or its mark on the target.

use paths::Store;

use super::screen::Rule;
use super::survey::{Place, Ranking};
use crate::Error;

/// A lone value is wild if it lies this many times the range of all others past them.
const LONE_VALUE: f64 = 2.0;
/// Or if it jumps from its neighbours this many times as far as any other.
const LONE_JUMP: f64 = 3.0;
/// Fewer points than this make no curve to jump from.
const CURVE_POINTS: usize = 16;
/// Past this many times the range, not even its target bears it out.
const BEYOND_BELIEF: f64 = 10.0;

/// What is needed to judge the extremes of a channel.
pub(super) struct Judge<'a> {
    pub store: &'a dyn Store,
    /// The most cases that can share one observation.
    pub copies: usize,
    /// Whether a case's target is like no other's.
    pub stands_out: &'a dyn Fn(usize) -> bool,
}

impl Judge<'_> {
    /// The rule for a channel that has wild values, and the cases that may have them.
    pub fn rule(&self, channel: usize, rankings: &[Ranking; 3]) -> Result<Option<(Rule, Vec<usize>)>, Error> {
        let [highs, lows, jumps] = rankings.each_ref().map(|ranking| &ranking.0[..]);
        match self.outside(channel, [highs, lows])? {
            None => self.jump(channel, jumps),
            found => Ok(found),
        }
    }

    fn is_borne_out(&self, place: &Place) -> bool {
        place.cases.iter().any(|&case| (self.stands_out)(case))
    }

    /// Catches fill codes, however often they occur, and a lone value. Its limits lie the range of the rest past them.
    fn outside(&self, channel: usize, sides: [&[Place]; 2]) -> Result<Option<(Rule, Vec<usize>)>, Error> {
        let real =
            sides.map(|places| &places[places.iter().position(|place| !is_fill_code(place.value)).unwrap_or(0)..]);
        let [Some(high), Some(low)] = real.map(<[Place]>::first) else { return Ok(None) };
        let around = |[high, low]: [f64; 2]| {
            let range = (high + low).max(0.0);
            Rule::Outside { least: (-low - range).max(f64::MIN), greatest: (high + range).min(f64::MAX) }
        };
        let (mut reach, signs) = ([high.value, low.value], [1.0, -1.0]);
        for (side, sign) in signs.into_iter().enumerate() {
            let [lone, next, ..] = real[side] else { continue };
            let mut others = reach;
            others[side] = next.value;
            let range = others[0] + others[1];
            let enough = if self.is_borne_out(lone) { BEYOND_BELIEF } else { LONE_VALUE };
            if lone.count <= self.copies && range > 0.0 && lone.value - next.value > enough * range {
                let paths = self.store.load(&lone.cases)?;
                let mut caught = paths.iter().flat_map(|path| around(others).caught(path.channel(channel).values));
                if caught.all(|value| value == sign * lone.value || is_fill_code(value)) {
                    reach = others;
                }
            }
        }
        let (rule, mut cases) = (around(reach), Vec::new());
        for (places, sign) in sides.into_iter().zip(signs) {
            cases.extend(
                places.iter().filter(|place| rule.catches(&[sign * place.value], 0)).flat_map(|place| &place.cases),
            );
        }
        Ok((!cases.is_empty() && reach[0] + reach[1] >= 0.0).then_some((rule, cases)))
    }

    /// Catches a value that may lie within the range of the others, but off its own smooth curve.
    fn jump(&self, channel: usize, jumps: &[Place]) -> Result<Option<(Rule, Vec<usize>)>, Error> {
        let [lone, next, ..] = jumps else { return Ok(None) };
        let is_lone = lone.count <= self.copies && next.value > 0.0 && lone.value > LONE_JUMP * next.value;
        if !is_lone || self.is_borne_out(lone) {
            return Ok(None);
        }
        let (most, paths) = (2.0 * next.value, self.store.load(&lone.cases)?);
        let is_one_spike = |values: &[f64]| {
            let jumps = values.windows(2).filter(|pair| (pair[1] - pair[0]).abs() > most);
            values.len() >= CURVE_POINTS && jumps.count() <= 2 && Rule::Jump(most).caught(values).count() == 1
        };
        let is_wild = paths.iter().all(|path| is_one_spike(path.channel(channel).values));
        Ok(is_wild.then(|| (Rule::Jump(most), lone.cases.clone())))
    }
}

/// Whether a value is of the sort that stands for a missing one: −99, ±999, −999.9 and so on, or netCDF's 9.97e36.
fn is_fill_code(value: f64) -> bool {
    let is_nines = || (value.abs() as f32).to_string().chars().all(|digit| digit == '9' || digit == '.');
    value.abs() >= 1e30 || (value <= -99.0 || value >= 999.0) && is_nines()
}
