//! Whether some cases look like sound or vibration, and in which channels. No label is used.

use pathlearn_runtime::MAX_HEARD;
use paths::Paths;
use rayon::prelude::*;

use crate::layer::median;

/// A typical case with fewer observations than this has too few frames for a spectrogram.
const SHORTEST: f64 = 512.0;
/// A channel is not sound if it swings fewer times than the first in a typical case, and surely is from the second on.
const SWINGS: [f64; 2] = [32.0, 128.0];
/// Sound swings about as far up as down, unlike a heartbeat or a meter's pulses. It is surely sound up to the first
/// asymmetry, and is not from the second on.
const ASYMMETRY: [f64; 2] = [0.5, 0.75];
/// Nor does sound drift: the means of [`STRETCHES`] stretches hold less than the first share of its variance. From the
/// second on, a channel is a slow curve with noise on it.
const DRIFT: [f64; 2] = [0.1, 0.5];
const STRETCHES: usize = 32;
/// The cases that are listened to.
const CASES: usize = 32;

/// The channels that look like sound.
pub(crate) struct Heard {
    pub(crate) channels: Vec<usize>,
    /// From 0 to 1: how much they do. It is less if there were more than can be heard.
    pub(crate) likeness: f64,
    /// The observations of such a channel in a typical case.
    pub(crate) samples: usize,
    /// The time between them.
    pub(crate) step: f64,
    /// Their typical frequency, as a share of the highest that the samples can hold.
    pub(crate) frequency: f64,
}

/// The medians of one channel over the cases.
struct Typical {
    channel: usize,
    samples: f64,
    swings: f64,
    likeness: f64,
}

/// Short cases are told by their lengths alone, which takes no time.
pub(crate) fn listen(paths: &Paths<'_>) -> Option<Heard> {
    if median(paths.iter().map(|path| path.length() as f64)) < SHORTEST {
        return None;
    }
    let channels = (0..paths.channel_count()).into_par_iter();
    let mut sounds: Vec<Typical> = channels.filter_map(|channel| typical_sound(paths, channel)).collect();
    sounds.sort_by(|a, b| b.likeness.total_cmp(&a.likeness).then(b.swings.total_cmp(&a.swings)));
    let heard = &sounds[..sounds.len().min(MAX_HEARD)];
    let densest = heard.iter().max_by(|a, b| a.samples.total_cmp(&b.samples))?;
    let series = paths.iter().map(|path| path.channel(densest.channel)).filter(|series| series.len() > 1);
    let step =
        median(series.map(|series| (series.time(series.len() - 1) - series.time(0)) / (series.len() - 1) as f64));
    let mut channels = Vec::from_iter(heard.iter().map(|sound| sound.channel));
    channels.sort_unstable();
    step.is_normal().then(|| Heard {
        channels,
        likeness: heard.iter().map(|sound| sound.likeness).sum::<f64>() / sounds.len() as f64,
        samples: densest.samples as usize,
        step,
        frequency: median(heard.iter().map(|sound| sound.swings)) / densest.samples,
    })
}

fn typical_sound(paths: &Paths<'_>, channel: usize) -> Option<Typical> {
    let samples = median(paths.iter().map(|path| path.channel(channel).len() as f64));
    if samples < SHORTEST {
        return None;
    }
    let of_case = |case: usize| Motion::of(paths.get(case).channel(channel).values);
    let motions: Vec<Motion> = (0..paths.len().min(CASES)).into_par_iter().map(of_case).collect();
    let swings = median(motions.iter().map(|motion| motion.swings));
    let likeness = ramp(swings.ln(), SWINGS.map(f64::ln))
        * (1.0 - ramp(median(motions.iter().map(|motion| motion.asymmetry)), ASYMMETRY))
        * (1.0 - ramp(median(motions.iter().map(|motion| motion.drift)), DRIFT));
    (likeness > 0.0).then_some(Typical { channel, samples, swings, likeness })
}

/// How one channel of one case moves about its mean.
#[derive(Default)]
struct Motion {
    /// How often it goes from half a deviation on one side to as far on the other. The margin keeps out slight noise.
    swings: f64,
    /// |Σ x³| / Σ |x|³, from 0 to 1. Unlike the skewness, it does not grow with the silence around a sound.
    asymmetry: f64,
    /// The share of its variance that lies between stretches.
    drift: f64,
}

impl Motion {
    fn of(values: &[f64]) -> Self {
        // In this unit no power of a value overflows.
        let unit = values.iter().fold(f64::MIN_POSITIVE, |largest, value| value.abs().max(largest));
        let (count, factor) = (values.len() as f64, unit.recip());
        let mean_of = |values: &[f64]| values.iter().map(|value| value * factor).sum::<f64>() / values.len() as f64;
        let mean = mean_of(values);
        let offsets = values.iter().map(|value| value * factor - mean);
        let (mut squares, mut cubes, mut absolute_cubes) = (0.0, 0.0, 0.0);
        for offset in offsets.clone() {
            squares += offset * offset;
            cubes += offset * offset * offset;
            absolute_cubes += offset * offset * offset.abs();
        }
        let deviation = (squares / count).sqrt();
        if !deviation.is_normal() {
            return Self::default();
        }
        let (mut swings, mut side) = (0_usize, 0);
        for offset in offsets {
            let now = i8::from(offset > deviation / 2.0) - i8::from(offset < -deviation / 2.0);
            swings += usize::from(now * side < 0);
            side = if now == 0 { side } else { now };
        }
        let stretches = values.chunks(values.len().div_ceil(STRETCHES));
        let between: f64 = stretches.map(|stretch| stretch.len() as f64 * (mean_of(stretch) - mean).powi(2)).sum();
        Self { swings: swings as f64, asymmetry: cubes.abs() / absolute_cubes, drift: between / squares }
    }
}

/// Rises from 0 at `from` to 1 at `to`.
pub(crate) fn ramp(value: f64, [from, to]: [f64; 2]) -> f64 {
    ((value - from) / (to - from)).clamp(0.0, 1.0)
}
