//! Each channel's level, spread, roughness and presence, against their ranges in training.

#[allow(unused_imports)]
use crate::float::Float;
use crate::sweep::Sweep;

/// A spread is far out of range at this multiple of the nearest in training, and so is a roughness at its own.
const FAR_SPREAD: f64 = 3.0;
const FAR_ROUGHNESS: f64 = 1.6;
/// The severity of a channel without values, if every training case had every channel.
const ABSENT: f64 = 1.1;
/// Spreads below this share of the channel's overall one all count as flat.
const FLAT: f64 = 1e-4;

/// Running sums over one channel of one case, in deviations of the channel from its training mean.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    count: f64,
    first: f64,
    last: f64,
    /// Of the values less the first, and of the squares of that.
    sum: f64,
    squares: f64,
    /// Of the sizes of the steps.
    travel: f64,
}

impl Tally {
    /// That of each of a case's `channels`, which have these `centres` and `spreads` in training.
    pub fn each<'a>(
        channels: impl Iterator<Item = &'a [f64]>,
        centres: &[f64],
        spreads: &[f64],
    ) -> impl Iterator<Item = Self> {
        channels.zip(centres.iter().zip(spreads)).map(|(values, (&centre, &spread))| {
            let mut tally = Self::default();
            tally.add(values, centre, spread);
            tally
        })
    }

    /// Takes in further `values` of a channel that has this `centre` and `spread` in training.
    pub fn add(&mut self, values: &[f64], centre: f64, spread: f64) {
        let factor = if spread > 0.0 { (2.0 / spread).min(f64::MAX) } else { 0.0 };
        let scale = |value: f64| ((value / 2.0 - centre / 2.0) * factor).clamp(-1e30, 1e30);
        if let Some(&value) = values.first().filter(|_| self.count == 0.0) {
            (self.first, self.last) = (scale(value), scale(value));
        }
        let Sweep { sum, squares, travel, .. } = Sweep::new(values, scale, self.first, self.last);
        self.sum += sum;
        self.squares += squares;
        self.travel += travel;
        self.last = values.last().copied().map_or(self.last, scale);
        self.count += values.len() as f64;
    }

    /// The channel's measures in the order of [`Measure::ALL`]. One that takes more values than there are is NaN.
    pub fn measures(&self) -> [f64; 4] {
        let mean = self.sum / self.count;
        let spread = (self.squares / self.count - mean * mean).max(0.0).sqrt() + FLAT;
        let spread = if self.count >= 4.0 { spread } else { f64::NAN };
        [self.first + mean, spread, self.travel / (self.count - 1.0) / spread, self.count.min(1.0)]
    }
}

/// What is measured of a channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Measure {
    /// Its mean.
    Level,
    /// Its standard deviation.
    Spread,
    /// Its mean step, over its spread.
    Roughness,
    /// 1 if it has any value, and else 0.
    Presence,
}

impl Measure {
    /// All four.
    pub const ALL: [Self; 4] = [Self::Level, Self::Spread, Self::Roughness, Self::Presence];
}

/// The least and the greatest of each of a channel's measures in training. They are NaN if it was never taken.
pub type Ranges = [[f64; 2]; 4];

/// A measure that lies outside its range.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Excess {
    /// Of which channel.
    pub channel: usize,
    /// Which measure.
    pub measure: Measure,
    /// For a level, how many of the channel's deviations it lies above the range, or with a minus sign below it. For the
    /// others, its ratio to the nearer end of the range.
    pub amount: f64,
    /// 0 at the end of the range, and 1 where it is far out.
    pub severity: f64,
}

/// The most severe excess of any channel.
pub(super) fn worst(tallies: impl Iterator<Item = Tally>, ranges: &[Ranges]) -> Option<Excess> {
    let mut worst: Option<Excess> = None;
    let none_was_absent = ranges.iter().all(|ranges| ranges[Measure::Presence as usize][0] == 1.0);
    for (channel, (tally, ranges)) in tallies.zip(ranges).enumerate() {
        for ((measure, value), &[least, greatest]) in Measure::ALL.into_iter().zip(tally.measures()).zip(ranges) {
            // A smoother case may only be sampled more densely, and a flat one shows in its spread.
            if !(value > greatest || value < least && measure != Measure::Roughness) {
                continue;
            }
            let end = if value > greatest { greatest } else { least };
            let ratio = value / end.max(FLAT);
            let (amount, severity) = match measure {
                Measure::Level => (value - end, (value - end).abs() / (greatest - least).max(1.0)),
                Measure::Spread => (ratio, ratio.ln().abs() / FAR_SPREAD.ln()),
                Measure::Roughness => (ratio, ratio.ln() / FAR_ROUGHNESS.ln()),
                Measure::Presence => (ratio, if none_was_absent { ABSENT } else { 0.0 }),
            };
            if worst.is_none_or(|worst| severity > worst.severity) {
                worst = Some(Excess { channel, measure, amount, severity });
            }
        }
    }
    worst
}
