//! Decides, case by case, how new times relate to those of training.

use paths::{Path, Paths, PathsBuilder, Rows, Windowing};

use super::axis::Axis;
use super::mismatch::Mismatch;
use super::pace::{self, ALIKE, Bounds};
use super::placing::Placing;
use super::record::Expectations;
use crate::{Cases, Error, Timing};

/// The least share of an anchored axis that a case must cover.
const LEAST_SHARE: f64 = 0.9;

impl Expectations {
    /// Brings cases with the model's channels to its times. `id` names a case in an error.
    ///
    /// What is done with a case depends on that case alone. Nothing is copied unless some case changes.
    pub(crate) fn apply<'a>(
        &self,
        paths: Paths<'a>,
        timing: Timing,
        windowing: Option<Windowing>,
        id: impl Fn(usize) -> String,
    ) -> Result<Paths<'a>, Error> {
        let place = |(case, path)| {
            self.placing(path, timing, windowing).map_err(|cause| Error::Mismatch { case: id(case), cause })
        };
        let placings: Vec<Placing<'_>> = paths.iter().enumerate().map(place).collect::<Result<_, _>>()?;
        if placings.iter().all(|&placing| placing == Placing::AS_GIVEN) {
            return Ok(paths);
        }
        let mut builder = PathsBuilder::new(paths.channel_count());
        builder.reserve(paths.observations());
        paths.iter().zip(placings).try_for_each(|(path, placing)| placing.push(path, &mut builder))?;
        Ok(builder.finish())
    }

    /// The factor on times with this timing, if that does not depend on the times themselves.
    pub fn factor(&self, timing: Timing) -> Option<f64> {
        match (timing.time_scale, timing.time_unit.zip(self.time_unit), timing.has_stamps) {
            (Some(scale), ..) => Some(scale / self.time_scale),
            (None, Some((given, own)), _) => Some(given / own),
            (None, None, Some(false)) => Some(self.spacing.filter(|_| self.has_stamps).unwrap_or(1.0)),
            (None, None, Some(true)) if self.has_stamps => Some(1.0 / self.time_scale),
            (None, None, _) => None,
        }
    }

    /// Fails if a prediction would refuse any of these cases for its times.
    pub fn admit(&self, cases: Cases<'_>) -> Result<(), Error> {
        cases.check()?;
        for range in cases.chunks(0) {
            for (path, case) in cases.paths.load(&Vec::from_iter(range.clone()))?.iter().zip(range) {
                if let Some(cause) = self.mismatch(path, cases.timing, cases.windowing) {
                    return Err(Error::Mismatch { case: cases.id(case), cause });
                }
            }
        }
        Ok(())
    }

    /// The seconds in one unit of times with this timing, by the unit or the spacing of training.
    pub(crate) fn seconds_in(&self, timing: Timing) -> Option<f64> {
        Some(self.factor(timing)? * self.time_unit?)
    }

    /// Why a prediction would refuse this case, if it would. `windowing` says how the case was cut.
    pub fn mismatch(&self, path: Path<'_>, timing: Timing, windowing: Option<Windowing>) -> Option<Mismatch> {
        self.placing(path, timing, windowing).err()
    }

    fn placing(&self, path: Path<'_>, timing: Timing, windowing: Option<Windowing>) -> Result<Placing<'_>, Mismatch> {
        if path.length() == 0 {
            return Err(Mismatch::Empty);
        }
        let has_stamps = timing.has_stamps.unwrap_or_else(|| !self.looks_like_rows(path));
        let timing = Timing { has_stamps: Some(has_stamps), ..timing };
        let axis = self.axis.as_ref().filter(|_| has_stamps || self.has_stamps);
        if let Some(axis) = axis.filter(|axis| self.goes_row_by_row(axis, path, timing)) {
            let reversed = has_stamps != self.has_stamps && timing.descending != self.descending;
            return Ok(Placing::RowByRow { axis, reversed });
        }
        let factor = self.factor(timing).unwrap_or_else(|| self.factor_to_rows(path));
        let is_vouched_for = timing.time_scale == Some(1.0) && self.time_scale == 1.0;
        if !is_vouched_for && (has_stamps && self.has_stamps || timing.time_scale.is_some()) && path.length() > 1 {
            self.check_pace(path.duration(), path.length(), || pace::median_step(path), factor)?;
        }
        self.check_window(path, timing, factor, windowing)?;
        if !is_vouched_for && has_stamps {
            self.check_rate(path, timing, factor)?;
        }
        match axis.filter(|_| self.has_stamps).map(|axis| self.place_on(axis, path, has_stamps, factor)) {
            Some(Err(_)) if is_vouched_for => Ok(Placing::Scaled(factor)),
            placing => placing.unwrap_or(Ok(Placing::Scaled(factor))),
        }
    }

    /// Whether a case of which nothing is known should be taken to have no stamps.
    pub(crate) fn looks_like_rows(&self, path: Path<'_>) -> bool {
        let could_have_gaps = !self.has_stamps && path.duration() <= self.durations.surroundings().greatest;
        let suits_as_stamps = self.has_stamps && self.durations.widened(ALIKE).contains(path.duration());
        path.length() < 2 && !self.has_stamps
            || pace::could_be_rows(path) && !suits_as_stamps && (could_have_gaps || pace::usual_step(path) == 1.0)
    }

    /// Whether the case has a row for each point of the axis, and one side only numbers its rows.
    fn goes_row_by_row(&self, axis: &Axis, path: Path<'_>, timing: Timing) -> bool {
        let steps = (axis.points - 1) as f64;
        let is_count = |start: f64, duration: f64| (start == 0.0 || start == 1.0) && duration == steps;
        let case_counts = timing.time_unit.is_none() && is_count(path.start(), path.duration());
        let axis_counts = self.time_unit.is_none() && is_count(axis.start, axis.duration);
        let has_stamps = timing.has_stamps == Some(true);
        let changes_nothing =
            case_counts && axis_counts && axis.uneven.is_none() && timing.descending == self.descending;
        if changes_nothing || timing.time_scale.is_some() {
            return false;
        }
        if has_stamps {
            (case_counts || axis_counts) && Rows::new(path).times().len() == axis.points
        } else {
            case_counts
        }
    }

    /// The factor that brings a case with stamps to a model that had none.
    fn factor_to_rows(&self, path: Path<'_>) -> f64 {
        if path.length() < 2 {
            return 1.0;
        }
        // Stamps may be the numbers of the rows that are left of a case like training's.
        let (factor, alike) = (pace::usual_step(path).recip(), self.durations.widened(ALIKE));
        if alike.contains(path.duration()) && !alike.contains(factor * path.duration()) { 1.0 } else { factor }
    }

    /// Refuses a case whose spacing and duration are both far above training's, or both far below, as they are in
    /// another unit. One alone may be a longer case or a faster sensor, and a long mean step may be one outage.
    pub(crate) fn check_pace(
        &self,
        duration: f64,
        rows: usize,
        usual_step: impl Fn() -> f64,
        factor: f64,
    ) -> Result<(), Mismatch> {
        let Some(expected) = self.spacing else { return Ok(()) };
        let (duration, spacings, durations) = (factor * duration, self.spacings, self.durations);
        let (spacing, near, near_duration) =
            (duration / (rows - 1) as f64, spacings.surroundings(), durations.surroundings());
        let is_slow =
            spacing > near.greatest && duration > near_duration.greatest && factor * usual_step() > near.greatest;
        // Two or three rows may be close together by chance.
        let is_fast = spacing < near.least && duration < near_duration.least && rows > 3;
        if is_slow || is_fast {
            let factor = pace::likely_conversion(factor * self.time_scale * expected / spacing);
            return Err(Mismatch::Pace { spacing, duration, spacings, durations, factor });
        }
        Ok(())
    }

    fn place_on<'a>(
        &self,
        axis: &'a Axis,
        path: Path<'_>,
        has_stamps: bool,
        factor: f64,
    ) -> Result<Placing<'a>, Mismatch> {
        let expected = Bounds { least: axis.start, greatest: axis.start + axis.duration };
        if !has_stamps {
            let found = path.duration() as usize + 1;
            let unplaced = Mismatch::Unplaced { found, points: axis.points, axis: expected };
            return if axis.is_anchored && found != axis.points { Err(unplaced) } else { Ok(Placing::Scaled(factor)) };
        }
        let offset = factor * path.start() - axis.start;
        let end = offset + factor * path.duration();
        let is_inside = offset >= -axis.slack() && end <= axis.duration + axis.slack();
        let spans_it = is_inside && offset <= axis.slack() && end >= axis.duration - axis.slack();
        let needs_completing = |(channel, curves): (paths::Channel<'_>, &Option<_>)| {
            curves.is_some() && !channel.is_empty() && !axis.has(channel, factor, offset)
        };
        if spans_it && !path.channels().zip(&axis.curves).any(needs_completing) || !is_inside && !axis.is_anchored {
            return Ok(Placing::Scaled(factor));
        }
        if axis.is_anchored && end.min(axis.duration) - offset.max(0.0) < LEAST_SHARE * axis.duration - axis.slack() {
            let found = Bounds { least: axis.start + offset, greatest: axis.start + end };
            return Err(Mismatch::Axis { found, expected, least_share: LEAST_SHARE });
        }
        let completed = path.channels().zip(&axis.curves).filter(|&pair| needs_completing(pair));
        let missing = completed.map(|(channel, _)| axis.missing(channel, factor, offset)).max().unwrap_or(0);
        if missing > ((1.0 - LEAST_SHARE) * axis.points as f64).ceil() as usize {
            return Err(Mismatch::Hole { missing, points: axis.points, axis: expected, least_share: LEAST_SHARE });
        }
        Ok(Placing::OnAxis { axis, factor, offset })
    }
}
