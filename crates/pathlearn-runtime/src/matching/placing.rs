//! The ways to bring one case onto a model's clock or axis.

use super::axis::Axis;
use super::curves::Gaussian;
use super::given::Given;
use crate::case::{Channel, Times};
#[allow(unused_imports)]
use crate::float::Float;
use crate::memory::{Memory, total};
use crate::refusal::Refusal;
use crate::series::{self, collect};

/// What is done with the times of a case.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Placing<'a> {
    /// They are multiplied by a factor, which is most often 1.
    Scaled(f64),
    /// Its rows take the points of the axis, one each.
    RowByRow { axis: &'a Axis<'a>, reversed: bool },
    /// They are multiplied by `factor`, and the case then starts `offset` after the axis does.
    OnAxis { axis: &'a Axis<'a>, factor: f64, offset: f64 },
}

impl<'a> Placing<'a> {
    /// Nothing changes.
    pub const AS_GIVEN: Self = Self::Scaled(1.0);

    /// The most bytes that [`Self::apply`] needs for so many `channels` of up to so many `rows`, with a model's `axis`.
    pub fn size(axis: Option<&Axis<'_>>, channels: usize, rows: usize) -> usize {
        let on_axis = axis.map_or(0, |axis| {
            let completed = Memory::size_of::<f64>(axis.points).saturating_mul(axis.curves.len());
            let completing = if axis.curves.is_empty() { 0 } else { total([completed, Gaussian::size(rows)]) };
            completing.max(Memory::size_of::<f64>(axis.points))
        });
        total([Memory::size_of::<Channel<'_>>(channels), series::size(channels, rows), on_axis])
    }

    /// The case that this placing was chosen for, so placed. Values are copied only where they must be.
    pub fn apply(self, case: Given<'a>, memory: &mut Memory<'a>) -> Result<Given<'a>, Refusal> {
        if matches!(self, Self::Scaled(1.0)) {
            return Ok(case);
        }
        let channels = memory.take(case.channels.len(), Channel::EMPTY)?;
        channels.copy_from_slice(case.channels);
        let (start, duration) = match self {
            Self::Scaled(factor) => (factor * case.start, scale(channels, case.duration, factor, memory)?),
            Self::RowByRow { axis, reversed } => {
                row_by_row(channels, case, axis, reversed, memory)?;
                (axis.start, axis.end())
            }
            Self::OnAxis { axis, factor, offset } => {
                for (number, channel) in channels.iter_mut().enumerate() {
                    *channel = on_axis(*channel, number, axis, &|time| offset + factor * time, memory)?;
                }
                (axis.start, axis.end())
            }
        };
        Ok(Given { start, duration, channels })
    }
}

/// Multiplies the times by `factor`, and returns the new duration.
fn scale<'a>(channels: &mut [Channel<'a>], before: f64, factor: f64, memory: &mut Memory<'a>) -> Result<f64, Refusal> {
    let mut duration = before * factor;
    if !(duration.is_normal() || before == 0.0 && factor.is_normal()) {
        return Err(Refusal::Time);
    }
    for channel in channels {
        let given = *channel;
        if let Times::Even { step } = given.times {
            channel.times = Times::Even { step: step * factor };
            // Rounding must not leave the last observation past the end.
            duration = duration.max(channel.time(given.len().saturating_sub(1)));
        } else {
            *channel = collect(given.len(), &|at| (given.time(at) * factor, given.values[at]), memory)?;
        }
    }
    Ok(duration)
}

/// The case has a row for each point, or else has no stamps and gaps in whole rows, which are known by their numbers.
fn row_by_row<'a>(
    channels: &mut [Channel<'a>],
    case: Given<'a>,
    axis: &Axis<'a>,
    reversed: bool,
    memory: &mut Memory<'a>,
) -> Result<(), Refusal> {
    let (times, last) = (axis.times(), axis.points - 1);
    let has_gaps = channels.iter().any(|channel| channel.len() != axis.points);
    let rows = if has_gaps && case.has_rows(axis.points) { Some(row_times(case, axis.points, memory)?) } else { None };
    for channel in channels {
        let given = *channel;
        let is_full = given.len() == axis.points;
        let point = |at: usize| {
            let at = if reversed { given.len() - 1 - at } else { at };
            let row = match rows {
                _ if is_full => at,
                Some(rows) => rows.partition_point(|&row| row < given.time(at)).min(last),
                None => (given.time(at).round() as usize).min(last),
            };
            (times.at(if reversed { last - row } else { row }), given.values[at])
        };
        *channel =
            if is_full && !reversed { Channel { times, ..given } } else { collect(given.len(), &point, memory)? };
    }
    Ok(())
}

fn row_times<'a>(case: Given<'_>, count: usize, memory: &mut Memory<'a>) -> Result<&'a [f64], Refusal> {
    let (rows, mut time) = (memory.take(count, 0.0)?, -1.0);
    for row in rows.iter_mut() {
        time = case.row_after(time).unwrap_or(time);
        *row = time;
    }
    Ok(rows)
}

fn on_axis<'a>(
    channel: Channel<'a>,
    number: usize,
    axis: &Axis<'a>,
    place: &dyn Fn(f64) -> f64,
    memory: &mut Memory<'a>,
) -> Result<Channel<'a>, Refusal> {
    // A point just past an end still says what the curve is at that end.
    let (reach, end, gaussian) = (axis.step() - axis.slack(), axis.end(), axis.gaussian(number));
    let point = |at: usize| {
        let time = place(channel.time(at));
        let value = if -reach < time && time < axis.duration + reach { channel.values[at] } else { f64::NAN };
        (if gaussian.is_some() { time } else { time.max(0.0).min(end) }, value)
    };
    let inside = collect(channel.len(), &point, memory)?;
    let Some(gaussian) = gaussian.filter(|_| !inside.is_empty()) else { return Ok(inside) };
    let values = memory.take(axis.points, 0.0)?;
    gaussian.complete(axis.times(), inside, memory.lend(), values)?;
    Ok(Channel { times: axis.times(), values })
}
