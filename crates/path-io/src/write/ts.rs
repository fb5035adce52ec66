//! `.ts` files. Evenly spaced cases are written without stamps, as aeon misreads those.

use std::io::{self, Write};

use paths::{Channel, Path, Times};

use super::fields::{Number, start, targets};
use crate::formats::Spacing;
use crate::{Dataset, Stamp, Targets};

pub(super) fn write_ts(out: &mut dyn Write, data: &Dataset) -> io::Result<()> {
    let step = common_step(data);
    let spacing = step.map(|step| Spacing::new(step, (0..data.len()).map(|case| start(data, case)), data.time_unit));
    spacing.iter().filter(|spacing| !spacing.only_counts()).try_for_each(|spacing| write!(out, "{spacing}"))?;
    let points = |path: Path<'_>| step.map(|step| (path.duration() / step).round() as usize + 1);
    let (channels, stamped) = (data.paths.channel_count(), step.is_none());
    let is_full = |path: Path<'_>| path.channels().all(|channel| Some(channel.len()) == points(path));
    let first = data.paths.iter().next().and_then(points);
    let length = first.filter(|_| data.paths.iter().all(|path| points(path) == first));
    let equal = length.is_some();
    writeln!(out, "@problemName data\n@timeStamps {stamped}\n@missing {}", !data.paths.iter().all(is_full))?;
    writeln!(out, "@univariate {}\n@dimensions {channels}\n@equalLength {equal}", channels == 1)?;
    if let Some(length) = length {
        writeln!(out, "@seriesLength {length}")?;
    }
    match &data.targets {
        Targets::Several(_) => unreachable!("`check` refuses several"),
        Targets::Absent => writeln!(out, "@classLabel false")?,
        Targets::Numbers(_) => writeln!(out, "@targetLabel true")?,
        Targets::Labels(labels) | Targets::Either(labels) => {
            let classes: std::collections::BTreeSet<&str> = labels.iter().map(String::as_str).collect();
            writeln!(out, "@classLabel true {}", Vec::from_iter(classes).join(" "))?;
        }
    }
    writeln!(out, "@data")?;
    for (case, path) in data.paths.iter().enumerate() {
        for (index, channel) in path.channels().enumerate() {
            out.write_all(if index > 0 { b":" } else { b"" })?;
            match step {
                Some(step) => write_values(out, channel, path.duration(), step)?,
                None => write_pairs(out, channel, start(data, case), path.duration(), index == 0)?,
            }
        }
        targets(&data.targets, case).pop().map_or(Ok(()), |target| write!(out, ":{target}"))?;
        writeln!(out)?;
    }
    Ok(())
}

/// The step of an even grid that every case lies on, counting from its own start.
fn common_step(data: &Dataset) -> Option<f64> {
    let longest = data.paths.iter().max_by_key(|path| path.length())?;
    let mean = longest.duration() / (longest.length() as f64 - 1.0);
    // Where the longest case has gaps, its closest points are one step apart.
    let spacings = |channel: Channel<'_>| {
        (1..channel.len()).map(|at| channel.time(at) - channel.time(at - 1)).fold(f64::INFINITY, f64::min)
    };
    let least = longest.channels().map(spacings).fold(f64::INFINITY, f64::min);
    let closest = longest.duration() / (longest.duration() / least).round();
    let fills =
        |path: Path<'_>, step: f64| path.duration() / step < (2 * path.length() + 10) as f64 && fits(path, step);
    let mut steps =
        [mean, closest].into_iter().filter(|step| step.is_normal() && *step > 0.0).map(without_rounding_error);
    // Times that count from 0 may have many more gaps.
    let counts =
        |path: Path<'_>| path.start() == 0.0 && path.duration() < (4 * path.length() + 1000) as f64 && fits(path, 1.0);
    steps
        .find(|&step| data.paths.iter().all(|path| fills(path, step)))
        .or_else(|| data.paths.iter().all(counts).then_some(1.0))
}

/// Makes 0.1 of 0.10000000000000002.
fn without_rounding_error(step: f64) -> f64 {
    let short = format!("{step:.9e}").parse().unwrap_or(step);
    if (short - step).abs() <= 1e-13 * step { short } else { step }
}

/// Whether the case can be written without stamps. Some of its channels may be shorter, and spread over it.
fn fits(path: Path<'_>, step: f64) -> bool {
    let duration = path.duration();
    let is_spread = |channel: Channel<'_>| {
        let own = duration / (channel.len() as f64 - 1.0);
        own > step && channel.times == Times::Even { step: own }
    };
    position(duration, duration, step).is_some()
        && path.channels().any(|channel| is_on_grid(channel, duration, step))
        && path.channels().all(|channel| is_on_grid(channel, duration, step) || is_spread(channel))
}

/// Which point of the grid a time is. Stamps are often printed with few digits, so it may be a little off.
fn position(time: f64, duration: f64, step: f64) -> Option<usize> {
    let (nearest, tolerance) = ((time / step).round(), (0.02 * step).min(0.001 * duration));
    ((time - nearest * step).abs() <= tolerance).then_some(nearest as usize)
}

fn is_on_grid(channel: Channel<'_>, duration: f64, step: f64) -> bool {
    let positions = || channel.points().map(|(time, _)| position(time, duration, step));
    positions().all(|position| position.is_some()) && positions().is_sorted_by(|a, b| a < b)
}

/// A value or a gap at each step. A channel between the steps is left short, and relies on another's length.
fn write_values(out: &mut dyn Write, channel: Channel<'_>, duration: f64, step: f64) -> io::Result<()> {
    let short = !is_on_grid(channel, duration, step);
    let mut points = channel.points().peekable();
    for at in 0..if short { channel.len() } else { (duration / step).round() as usize + 1 } {
        out.write_all(if at > 0 { b"," } else { b"" })?;
        match points.next_if(|&(time, _)| short || position(time, duration, step) == Some(at)) {
            Some((_, value)) => write!(out, "{}", Number(value))?,
            None => out.write_all(b"?")?,
        }
    }
    Ok(())
}

/// With `marks_ends`, gaps are added where the channel does not reach the ends of its case.
fn write_pairs(
    out: &mut dyn Write,
    channel: Channel<'_>,
    start: Stamp,
    duration: f64,
    marks_ends: bool,
) -> io::Result<()> {
    let (first, last) = (channel.points().next(), channel.points().next_back());
    let gap = |time: f64, end: Option<(f64, f64)>| {
        (marks_ends && end.is_none_or(|end| end.0 != time)).then_some((time, f64::NAN))
    };
    for (at, (time, value)) in
        gap(0.0, first).into_iter().chain(channel.points()).chain(gap(duration, last)).enumerate()
    {
        write!(out, "{}({},", if at > 0 { "," } else { "" }, start.after(time, duration))?;
        if value.is_nan() { write!(out, "?)") } else { write!(out, "{})", Number(value)) }?;
    }
    Ok(())
}
