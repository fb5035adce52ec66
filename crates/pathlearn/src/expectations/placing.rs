//! The ways to bring one case onto a model's clock or axis.

use paths::{Channel, Path, PathsBuilder, Rows, Times};

use super::axis::Axis;

/// What is done with the times of a case.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Placing<'a> {
    /// They are multiplied by a factor, which is most often 1.
    Scaled(f64),
    /// Its rows take the points of the axis, one each.
    RowByRow { axis: &'a Axis, reversed: bool },
    /// They are multiplied by `factor`, and the case then starts `offset` after the axis does.
    OnAxis { axis: &'a Axis, factor: f64, offset: f64 },
}

impl Placing<'_> {
    pub const AS_GIVEN: Self = Self::Scaled(1.0);

    /// Adds the case to `builder`, so placed.
    pub fn push(self, path: Path<'_>, builder: &mut PathsBuilder) -> Result<(), paths::Error> {
        let (start, columns): (f64, Vec<Column>) = match self {
            Self::Scaled(factor) => return builder.push_scaled(path, factor),
            Self::RowByRow { axis, reversed } => (axis.start, row_by_row(path, axis, reversed)),
            Self::OnAxis { axis, factor, offset } => {
                let column = |(at, channel)| on_axis(channel, at, axis, |time| offset + factor * time);
                (axis.start, path.channels().enumerate().map(column).collect())
            }
        };
        builder.push_stamped(&Vec::from_iter(columns.iter().map(|(times, values)| (&times[..], &values[..]))))?;
        builder.set_start(start);
        Ok(())
    }
}

/// The times and the values of a channel.
type Column = (Vec<f64>, Vec<f64>);

/// The case has a row for each point, or else has no stamps and gaps in whole rows, which are known by their numbers.
fn row_by_row(path: Path<'_>, axis: &Axis, reversed: bool) -> Vec<Column> {
    let rows = Rows::new(path);
    let point = |time: f64| {
        let is_full = rows.times().len() == axis.points;
        let row = if is_full { rows.times().partition_point(|&row| row < time) } else { time.round() as usize };
        let row = row.min(axis.points - 1);
        axis.time(if reversed { axis.points - 1 - row } else { row })
    };
    path.channels().map(|channel| spanning(axis, channel.points().map(|(time, value)| (point(time), value)))).collect()
}

fn on_axis(channel: Channel<'_>, number: usize, axis: &Axis, place: impl Fn(f64) -> f64) -> Column {
    // A point just past an end still says what the curve is at that end.
    let reach = -axis.step()..axis.duration + axis.step();
    let is_inside = |time: f64| reach.start + axis.slack() < time && time < reach.end - axis.slack();
    let inside = channel.points().map(|(time, value)| (place(time), value)).filter(|&(time, _)| is_inside(time));
    let (times, values): Column = inside.unzip();
    match axis.curves.get(number) {
        Some(Some(curves)) if !times.is_empty() => {
            let completed = curves.complete(axis.times(), Channel { times: Times::At(&times), values: &values });
            ((0..axis.points).map(|point| axis.time(point)).collect(), completed)
        }
        _ => spanning(axis, times.iter().map(|time| time.clamp(0.0, axis.duration)).zip(values)),
    }
}

/// Gaps at both ends give the points the span of the axis.
fn spanning(axis: &Axis, points: impl Iterator<Item = (f64, f64)>) -> Column {
    let end = axis.time(axis.points - 1).max(axis.uneven.as_ref().map_or(0.0, |_| axis.duration));
    [(0.0, f64::NAN)].into_iter().chain(points).chain([(end, f64::NAN)]).unzip()
}
