//! What no sliding window sees: each channel's level and range, how often it was observed, and the case's duration.

use paths::{Path, Paths};
use rayon::prelude::*;

use crate::Grid;

/// The statistics of a channel.
const STATISTICS: usize = 8;
/// Each statistic is cut at this many training quantiles, the least and the greatest included.
pub(crate) const KNOTS: usize = 5;

/// The statistics of a case.
pub(crate) fn count(channels: usize) -> usize {
    STATISTICS * channels + 1
}

/// Each channel's count, mean, deviation, extremes, ends and mean speed, and then the duration.
/// All but the count are NaN for a channel that was not observed.
#[inline(always)]
fn statistics(grid: &Grid, path: Path<'_>, out: &mut Vec<f32>) {
    let duration = if grid.duration > 0.0 {
        (path.duration() / grid.duration).min(1e30)
    } else {
        f64::from(path.duration() > 0.0)
    };
    out.clear();
    for (index, channel) in path.channels().enumerate() {
        let (Some(&first), Some(&last)) = (channel.values.first(), channel.values.last()) else {
            out.extend((0..STATISTICS).map(|statistic| if statistic == 0 { 0.0 } else { f32::NAN }));
            continue;
        };
        let (scale, count) = (grid.scaler(index), channel.len() as f64);
        let (first, last) = (scale(first), scale(last));
        let (mut sum, mut squares, mut least, mut greatest, mut travel, mut before) =
            (0.0, 0.0, first, first, 0.0, first);
        for &value in channel.values {
            let value = scale(value);
            sum += value - first;
            squares += (value - first) * (value - first);
            least = if value < least { value } else { least };
            greatest = if value > greatest { value } else { greatest };
            travel += (value - before).abs();
            before = value;
        }
        let deviation = (squares / count - (sum / count).powi(2)).max(0.0).sqrt();
        let speed = travel / duration.max(1e-6);
        out.extend(
            [count, first + sum / count, deviation, least, greatest, first, last, speed].map(|value| value as f32),
        );
    }
    out.push(duration as f32);
}

/// The quantiles of each statistic over the cases where it exists.
pub(crate) fn knots(grid: &Grid, paths: &Paths<'_>) -> Vec<f32> {
    let of_case = |case| {
        let mut row = Vec::new();
        statistics(grid, paths.get(case), &mut row);
        row
    };
    let rows: Vec<Vec<f32>> = (0..paths.len()).into_par_iter().map(of_case).collect();
    let of_statistic = |statistic: usize| {
        let mut values: Vec<f32> = rows.iter().map(|row| row[statistic]).filter(|value| !value.is_nan()).collect();
        values.sort_unstable_by(f32::total_cmp);
        let quantile = |knot| values.get(values.len().saturating_sub(1) * knot / (KNOTS - 1)).copied().unwrap_or(0.0);
        std::array::from_fn::<f32, KNOTS, _>(quantile)
    };
    (0..count(grid.channels())).flat_map(of_statistic).collect()
}

/// Writes `KNOTS` − 1 features a statistic: ramps that each rise from 0 to 1 between two knots.
/// A statistic that does not exist sits at the training median.
#[inline(always)]
pub(crate) fn features(grid: &Grid, knots: &[f32], path: Path<'_>, scratch: &mut Vec<f32>, out: &mut [f32]) {
    statistics(grid, path, scratch);
    for ((&value, knots), out) in scratch.iter().zip(knots.chunks(KNOTS)).zip(out.chunks_mut(KNOTS - 1)) {
        let value = if value.is_nan() { knots[KNOTS / 2] } else { value };
        for (out, ends) in out.iter_mut().zip(knots.windows(2)) {
            // Knots that differ by rounding alone, as the means of normalised series do, give a flat ramp.
            let rise = ends[1] - ends[0];
            *out = if rise > 1e-4 { ((value - ends[0]) / rise).clamp(0.0, 1.0) } else { 0.0 };
        }
    }
}
