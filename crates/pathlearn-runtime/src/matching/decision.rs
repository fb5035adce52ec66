//! Decides, case by case, how new times relate to those of training.

use super::axis::Axis;
use super::expectations::{ALIKE, Expectations, Timing};
use super::given::Given;
use super::placing::Placing;
use crate::cutter::Length;
#[allow(unused_imports)]
use crate::float::Float;
use crate::refusal::Mismatch;

/// The least share of an anchored axis that a case must cover.
pub const LEAST_SHARE: f64 = 0.9;

impl Expectations<'_> {
    /// What is to be done with the times of a case, which `window` cut if it was cut. It depends on that case alone.
    ///
    /// Here and below, `scratch` has room for the case's [steps](super::MAX_STEPS).
    pub fn placing(
        &self,
        case: Given<'_>,
        timing: Timing,
        window: Option<Length>,
        scratch: &mut [f64],
    ) -> Result<Placing<'_>, Mismatch> {
        if case.length() == 0 {
            return Err(Mismatch::Empty);
        }
        let has_stamps = timing.has_stamps;
        let axis = self.shared_axis().filter(|_| has_stamps || self.has_stamps);
        if let Some(axis) = axis.filter(|axis| self.goes_row_by_row(axis, case, timing)) {
            let reversed = has_stamps != self.has_stamps && timing.descending != self.descending;
            return Ok(Placing::RowByRow { axis, reversed });
        }
        let factor = self.factor_for(case, timing, scratch);
        let is_vouched_for = timing.time_scale == Some(1.0) && self.time_scale == 1.0;
        if !is_vouched_for && (has_stamps && self.has_stamps || timing.time_scale.is_some()) && case.length() > 1 {
            self.check_pace(case, factor, scratch)?;
        }
        self.check_window(case, timing, factor, window)?;
        if !is_vouched_for && has_stamps {
            self.check_rate(case, timing, factor, scratch)?;
        }
        match axis.filter(|_| self.has_stamps).map(|axis| place_on(axis, case, has_stamps, factor)) {
            Some(Err(_)) if is_vouched_for => Ok(Placing::Scaled(factor)),
            placing => placing.unwrap_or(Ok(Placing::Scaled(factor))),
        }
    }

    /// Whether a case of which nothing is known should be taken to have no stamps.
    pub fn looks_like_rows(&self, case: Given<'_>, scratch: &mut [f64]) -> bool {
        let could_have_gaps = !self.has_stamps && case.duration <= self.durations.surroundings().greatest;
        let suits_as_stamps = self.has_stamps && self.durations.widened(ALIKE).contains(case.duration);
        case.length() < 2 && !self.has_stamps
            || case.could_be_rows(scratch) && !suits_as_stamps && (could_have_gaps || case.usual_step(scratch) == 1.0)
    }

    /// The factor on a case's times. If only the case has stamps, its usual step becomes one row.
    pub fn factor_for(&self, case: Given<'_>, timing: Timing, scratch: &mut [f64]) -> f64 {
        if let Some(factor) = self.factor(timing) {
            return factor;
        }
        if case.length() < 2 {
            return 1.0;
        }
        // Stamps may be the numbers of the rows that are left of a case like training's.
        let (factor, alike) = (case.usual_step(scratch).recip(), self.durations.widened(ALIKE));
        if alike.contains(case.duration) && !alike.contains(factor * case.duration) { 1.0 } else { factor }
    }

    /// Whether the case has a row for each point of the axis, and one side only numbers its rows.
    fn goes_row_by_row(&self, axis: &Axis<'_>, case: Given<'_>, timing: Timing) -> bool {
        let steps = (axis.points - 1) as f64;
        let is_count = |start: f64, duration: f64| (start == 0.0 || start == 1.0) && duration == steps;
        let case_counts = timing.time_unit.is_none() && is_count(case.start, case.duration);
        let axis_counts = self.time_unit.is_none() && is_count(axis.start, axis.duration);
        let changes_nothing =
            case_counts && axis_counts && axis.uneven.is_none() && timing.descending == self.descending;
        if changes_nothing || timing.time_scale.is_some() {
            return false;
        }
        if timing.has_stamps { (case_counts || axis_counts) && case.has_rows(axis.points) } else { case_counts }
    }

    /// Refuses a case whose spacing and duration are both far above training's, or both far below, as they are in
    /// another unit. One alone may be a longer case or a faster sensor, and a long mean step may be one outage.
    fn check_pace(&self, case: Given<'_>, factor: f64, scratch: &mut [f64]) -> Result<(), Mismatch> {
        if self.spacing.is_none() {
            return Ok(());
        }
        let (duration, rows) = (factor * case.duration, case.length());
        let spacing = duration / (rows - 1) as f64;
        let (near, near_duration) = (self.spacings.surroundings(), self.durations.surroundings());
        let is_slow = spacing > near.greatest
            && duration > near_duration.greatest
            && factor * case.median_step(scratch) > near.greatest;
        // Two or three rows may be close together by chance.
        let is_fast = spacing < near.least && duration < near_duration.least && rows > 3;
        if is_slow || is_fast { Err(Mismatch::Pace) } else { Ok(()) }
    }
}

fn place_on<'a>(axis: &'a Axis<'a>, case: Given<'_>, has_stamps: bool, factor: f64) -> Result<Placing<'a>, Mismatch> {
    if !has_stamps {
        let is_unplaced = axis.anchors() && case.duration as usize != axis.points - 1;
        return if is_unplaced { Err(Mismatch::Unplaced) } else { Ok(Placing::Scaled(factor)) };
    }
    let (offset, slack) = (factor * case.start - axis.start, axis.slack());
    let end = offset + factor * case.duration;
    let is_inside = offset >= -slack && end <= axis.duration + slack;
    let spans_it = is_inside && offset <= slack && end >= axis.duration - slack;
    let modelled = axis.modelled().iter().map(|curves| case.channels[curves.channel as usize]);
    let incomplete = modelled.filter(|&channel| !channel.is_empty() && !axis.has(channel, factor, offset));
    let most_missing = incomplete.map(|channel| axis.missing(channel, factor, offset)).max();
    if spans_it && most_missing.is_none() || !is_inside && !axis.anchors() {
        return Ok(Placing::Scaled(factor));
    }
    if axis.anchors() && end.min(axis.duration) - offset.max(0.0) < LEAST_SHARE * axis.duration - slack {
        return Err(Mismatch::Axis);
    }
    match most_missing {
        // That is, more than the share that may be missing, rounded up.
        Some(missing) if missing as f64 - 1.0 >= (1.0 - LEAST_SHARE) * axis.points as f64 => {
            Err(Mismatch::Hole(missing))
        }
        _ => Ok(Placing::OnAxis { axis, factor, offset }),
    }
}
