//! A case that has some parts of one real case, and the rest of another.

use fitting::metrics::quantile;
use paths::{Channel, Path, Paths};

use super::parts::Parts;
use crate::Error;
use crate::assembly::{assemble, spanning};

/// The `reference`, with the parts of the `case` that are marked as `taken`. The two are laid over each other from
/// start to end.
pub(super) fn splice(
    reference: Path<'_>,
    case: Path<'_>,
    parts: Parts,
    taken: &[bool],
) -> Result<Paths<'static>, Error> {
    let source = |part: usize| if taken[part] { case } else { reference };
    let duration = source(parts.duration()).duration();
    let column = |channel: usize| {
        let taken = &taken[parts.stretch(channel, 0)..][..parts.stretches];
        let (reference, case) = (Laid::new(reference, channel, duration), Laid::new(case, channel, duration));
        let points: Vec<(f64, f64)> = match (taken.contains(&true), taken.contains(&false)) {
            (true, true) => blend(reference, case, taken),
            (true, false) => case.points().collect(),
            (false, _) => reference.points().collect(),
        };
        spanning(points, duration)
    };
    let covariates = (0..parts.covariates).map(|covariate| source(parts.covariate(covariate)).covariates()[covariate]);
    assemble(&Vec::from_iter((0..parts.channels).map(column)), covariates.collect())
}

/// A channel, laid over the duration of the spliced case.
#[derive(Clone, Copy)]
struct Laid<'a> {
    channel: Channel<'a>,
    /// The factor on its own times.
    scale: f64,
    duration: f64,
}

impl<'a> Laid<'a> {
    fn new(path: Path<'a>, channel: usize, duration: f64) -> Self {
        let scale = if path.duration() > 0.0 { duration / path.duration() } else { 1.0 };
        Self { channel: path.channel(channel), scale, duration }
    }

    fn points(&self) -> impl Iterator<Item = (f64, f64)> {
        self.channel.points().map(|(time, value)| ((time * self.scale).min(self.duration), value))
    }

    fn value_at(&self, time: f64) -> Option<f64> {
        self.channel.value_at(if self.scale > 0.0 { time / self.scale } else { 0.0 })
    }
}

/// Each stretch has the stamps of the side that it is from, so gaps count as much as values.
///
/// A stretch that was moved to another level would be a bump, to which a model that sees shape would react. So a
/// stretch brings only its shape, and moves the whole channel by its share of the difference in level.
fn blend(reference: Laid<'_>, case: Laid<'_>, taken: &[bool]) -> Vec<(f64, f64)> {
    let excess = Vec::from_iter(case.points().map(|(time, value)| value - reference.value_at(time).unwrap_or(value)));
    let level = if excess.is_empty() { 0.0 } else { quantile(&excess, 0.5) };
    let shift = level * taken.iter().filter(|&&taken| taken).count() as f64 / taken.len() as f64;
    let weight = |time: f64| weight_of_case(if case.duration > 0.0 { time / case.duration } else { 0.5 }, taken);
    let mixed = |time: f64, base: f64, excess: f64| (time, base + shift + weight(time) * (excess - level));

    let of_case = case.points().zip(&excess).filter(|&((time, _), _)| weight(time) >= 0.5);
    let of_case = of_case.map(|((time, value), &excess)| mixed(time, value - excess, excess));
    let of_reference = reference.points().filter(|&(time, _)| weight(time) < 0.5);
    let of_reference =
        of_reference.map(|(time, value)| mixed(time, value, case.value_at(time).unwrap_or(value) - value));
    let mut points = Vec::from_iter(of_case.chain(of_reference));
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    points
}

/// How far the point at `share` of the span is the case's. It runs straight from the middle of one stretch to that of
/// the next, so a seam adds no step.
fn weight_of_case(share: f64, taken: &[bool]) -> f64 {
    let last = taken.len() - 1;
    let position = (share * taken.len() as f64 - 0.5).clamp(0.0, last as f64);
    let (before, along) = (position as usize, position.fract());
    f64::from(taken[before]) * (1.0 - along) + f64::from(taken[last.min(before + 1)]) * along
}

#[cfg(test)]
mod tests {
    use paths::PathsBuilder;

    use super::*;

    fn spliced(reference: &[f64], case: &[f64], taken: &[bool]) -> Vec<(f64, f64)> {
        let mut builder = PathsBuilder::new(1);
        builder.push_even(&[reference]).and_then(|()| builder.push_even(&[case])).unwrap();
        let (paths, parts) = (builder.finish(), Parts { channels: 1, stretches: taken.len() - 1, covariates: 0 });
        splice(paths.get(0), paths.get(1), parts, taken).unwrap().get(0).channel(0).points().collect()
    }

    #[test]
    fn a_difference_in_level_makes_no_bump() {
        let found = spliced(&[1.0; 9], &[5.0; 9], &[false, true, false, false, false]);
        assert!(found.iter().map(|point| point.1).eq([2.0; 9]), "{found:?}");
    }

    #[test]
    fn a_stretch_brings_its_shape_and_its_gaps() {
        let case = [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 3.0, f64::NAN, 0.0];
        let found = spliced(&[0.0; 9], &case, &[false, true, false]);
        assert_eq!(found[5..], [(5.0, 0.0), (6.0, 3.0), (8.0, 0.0)]);
        assert!(spliced(&[0.0; 9], &case, &[true, false, false]).into_iter().eq((0..9).map(|at| (f64::from(at), 0.0))));
    }

    #[test]
    fn the_duration_is_a_part_of_its_own() {
        assert_eq!(spliced(&[1.0, 2.0], &[7.0; 5], &[false, true]), [(0.0, 1.0), (4.0, 2.0)]);
        assert_eq!(spliced(&[1.0, 2.0], &[7.0; 3], &[true, false]), [(0.0, 7.0), (0.5, 7.0), (1.0, 7.0)]);
    }
}
