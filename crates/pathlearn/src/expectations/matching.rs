//! Has the runtime bring each case to the model's times, and explains its refusals.

use pathlearn_runtime::matching::{self, Bounds, Given, LEAST_SHARE, Placing};
use pathlearn_runtime::{Memory, Mismatch as Cause};
use paths::{Channel, Extent, Path, Paths, PathsBuilder, Windowing};

use super::given::with_given;
use super::mismatch::{Mismatch, likely_conversion};
use super::record::Expectations;
use crate::{Cases, Error, Timing};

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
        let view = self.view();
        let place = |(case, path)| {
            self.placing(&view, path, timing, windowing).map_err(|cause| Error::Mismatch { case: id(case), cause })
        };
        let placings: Vec<Placing<'_>> = paths.iter().enumerate().map(place).collect::<Result<_, _>>()?;
        if placings.iter().all(|&placing| placing == Placing::AS_GIVEN) {
            return Ok(paths);
        }
        let (mut builder, mut block) = (PathsBuilder::new(paths.channel_count()), Vec::new());
        builder.reserve(paths.observations());
        for (case, (path, placing)) in paths.iter().zip(placings).enumerate() {
            block.reserve(Placing::size(view.axis.as_ref(), path.channel_count(), path.length()));
            let channels: Vec<Channel<'_>> = path.channels().collect();
            let given = Given { start: path.start(), duration: path.duration(), channels: &channels };
            let placed = placing.apply(given, &mut Memory::new(block.spare_capacity_mut()));
            let placed = placed.map_err(|_| Error::Overflow { case: id(case) })?;
            builder.push_channels(placed.start, placed.duration, placed.channels)?;
        }
        Ok(builder.finish())
    }

    /// The factor on times with this timing, if that does not depend on the times themselves.
    pub fn factor(&self, timing: Timing) -> Option<f64> {
        let factor = |has_stamps| self.view().factor(timing.settled(has_stamps));
        match timing.has_stamps {
            Some(has_stamps) => factor(has_stamps),
            None => factor(true).filter(|_| timing.time_scale.or(timing.time_unit.and(self.time_unit)).is_some()),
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
        self.placing(&self.view(), path, timing, windowing).err()
    }

    /// Whether a case of which nothing is known should be taken to have no stamps.
    pub(crate) fn looks_like_rows(&self, path: Path<'_>) -> bool {
        with_given(path, |case, scratch| self.view().looks_like_rows(case, scratch))
    }

    fn placing<'v>(
        &self,
        view: &'v matching::Expectations<'_>,
        path: Path<'_>,
        timing: Timing,
        windowing: Option<Windowing>,
    ) -> Result<Placing<'v>, Mismatch> {
        with_given(path, |case, scratch| {
            let timing = timing.settled(timing.has_stamps.unwrap_or_else(|| !view.looks_like_rows(case, scratch)));
            let placing = view.placing(case, timing, windowing.map(|cut| cut.window.into()), scratch);
            placing.map_err(|cause| self.explain(cause, case, view.factor_for(case, timing, scratch), windowing))
        })
    }

    /// Adds the case's side and the model's to the runtime's `cause`. The case's times were multiplied by `factor`.
    fn explain(&self, cause: Cause, case: Given<'_>, factor: f64, cut: Option<Windowing>) -> Mismatch {
        let (rows, duration, least_share) = (case.length(), factor * case.duration, LEAST_SHARE);
        let (spacing, usual) = (duration / (rows as f64 - 1.0), self.spacing.unwrap_or(1.0));
        let (axis, points) = (self.axis().unwrap_or_default(), self.axis.as_ref().map_or(0, |axis| axis.points));
        // The runtime speaks of windows only where there are some.
        let or_whole = |cut: Option<Windowing>| cut.unwrap_or(Windowing { window: rows.into(), stride: rows.into() });
        let (found, expected): (Extent, _) = (or_whole(cut).window, or_whole(self.windowing));
        match cause {
            Cause::Empty => Mismatch::Empty,
            Cause::Pace => {
                let factor = likely_conversion(factor * self.time_scale * usual / spacing);
                Mismatch::Pace { spacing, duration, spacings: self.spacings, durations: self.durations, factor }
            }
            Cause::Axis => {
                let found = Bounds { least: factor * case.start, greatest: factor * case.start + duration };
                Mismatch::Axis { found, expected: axis, least_share }
            }
            Cause::Hole(missing) => Mismatch::Hole { missing, points, axis, least_share },
            Cause::Unplaced => Mismatch::Unplaced { found: case.duration as usize + 1, points, axis },
            Cause::Window => Mismatch::Window { found, expected: expected.window },
            Cause::Rate => {
                Mismatch::Rate { spacing, expected: usual, rows: (rows as f64 * usual / spacing).round() as usize }
            }
            Cause::Uncut => Mismatch::Uncut { rows, expected },
        }
    }
}
