//! What no sliding window sees: each channel's level and range, how often it was observed, and the case's duration.

use crate::case::Case;
#[allow(unused_imports)]
use crate::float::Float;
use crate::grid::Grid;
use crate::sweep::Sweep;

/// The statistics of a channel: its count, mean, deviation, least, greatest, first and last value, and mean speed.
const OF_CHANNEL: usize = 8;

/// The least, the quartiles and the greatest of one statistic in training.
pub type Knots = [f32; 5];
/// The features of a statistic: a ramp between each knot and the next.
pub(crate) const RAMPS: usize = 4;

/// The statistics of a case.
pub fn count(channels: usize) -> usize {
    OF_CHANNEL * channels + 1
}

/// Writes each channel's statistics, of its scaled values, and then the duration as a share of the typical one.
/// All but the count are NaN for a channel that was not observed.
#[inline(always)]
pub fn statistics(grid: &Grid<'_>, case: Case<'_>, out: &mut [f32]) {
    let duration =
        if grid.duration > 0.0 { (case.duration / grid.duration).min(1e30) } else { f64::from(case.duration > 0.0) };
    out[OF_CHANNEL * case.channels.len()] = duration as f32;
    for (index, (channel, out)) in case.channels.iter().zip(out.as_chunks_mut::<OF_CHANNEL>().0).enumerate() {
        let (Some(&first), Some(&last)) = (channel.values.first(), channel.values.last()) else {
            out.fill(f32::NAN);
            out[0] = 0.0;
            continue;
        };
        let (scale, count) = (grid.scaler(index), channel.values.len() as f64);
        let (first, last) = (scale(first), scale(last));
        let Sweep { sum, squares, travel, least, greatest } = Sweep::new(channel.values, scale, first, first);
        let deviation = (squares / count - (sum / count).powi(2)).max(0.0).sqrt();
        let speed = travel / duration.max(1e-6);
        *out = [count, first + sum / count, deviation, least, greatest, first, last, speed].map(|value| value as f32);
    }
}

/// Writes the ramps of each statistic, which rise from 0 to 1. A statistic that does not exist sits at its median.
#[inline(always)]
pub(crate) fn ramps(statistics: &[f32], knots: &[Knots], out: &mut [f32]) {
    for ((&value, knots), out) in statistics.iter().zip(knots).zip(out.chunks_mut(RAMPS)) {
        let value = if value.is_nan() { knots[RAMPS / 2] } else { value };
        for (out, ends) in out.iter_mut().zip(knots.windows(2)) {
            // Knots that differ by rounding alone, as the means of normalised series do, give a flat ramp.
            let rise = ends[1] - ends[0];
            *out = if rise > 1e-4 { ((value - ends[0]) / rise).clamp(0.0, 1.0) } else { 0.0 };
        }
    }
}
