//! Turns observations as they come, with gaps and repeated stamps, into a [`Channel`].

use crate::case::{Channel, Times};
use crate::memory::Memory;
use crate::refusal::Refusal;

/// The mean of `count` values, from the last and the `mean` of the others. It cannot overflow.
#[inline]
pub fn running_mean(mean: f64, value: f64, count: f64) -> f64 {
    mean + (value / count - mean / count)
}

/// Drops the gaps, which are NaN, from observations in time order, and averages those at one time. The result lies at
/// the start of both slices.
pub fn tidy<'a>(times: &'a mut [f64], values: &'a mut [f64]) -> Channel<'a> {
    let (mut kept, mut repeats) = (0, 1.0);
    for at in 0..values.len() {
        let (time, value) = (times[at], values[at]);
        if value.is_nan() {
            continue;
        }
        if kept > 0 && times[kept - 1] == time {
            repeats += 1.0;
            values[kept - 1] = running_mean(values[kept - 1], value, repeats);
        } else {
            (times[kept], values[kept], repeats) = (time, value, 1.0);
            kept += 1;
        }
    }
    let (times, values) = (&times[..kept], &values[..kept]);
    let step = times.get(1).copied().unwrap_or(1.0);
    let is_even = times.iter().enumerate().all(|(at, &time)| time == at as f64 * step);
    Channel { times: if is_even { Times::Even { step } } else { Times::At(times) }, values }
}

/// The tidy channel of `count` observations, each of which `point` gives as its time and its value.
pub(crate) fn collect<'a>(
    count: usize,
    point: &dyn Fn(usize) -> (f64, f64),
    memory: &mut Memory<'a>,
) -> Result<Channel<'a>, Refusal> {
    let (times, values) = (memory.take(count, 0.0)?, memory.take(count, 0.0)?);
    for (at, (time, value)) in times.iter_mut().zip(values.iter_mut()).enumerate() {
        (*time, *value) = point(at);
    }
    Ok(tidy(times, values))
}

/// The bytes that [`collect`] needs for each of so many `channels`.
pub(crate) fn size(channels: usize, count: usize) -> usize {
    Memory::size_of::<f64>(count).saturating_mul(2 * channels)
}
