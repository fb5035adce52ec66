//! The timeline of recordings that are cases.

use paths::{PathsBuilder, Rows};

use super::options::TimelineOptions;
use super::results::{Coverage, Timeline};
use super::tracer::Tracer;
use crate::windows::Refusals;
use crate::{Cases, Error, Model, Timing};

/// About so many values are predicted at once.
const BATCH_VALUES: usize = 1 << 19;

impl Model {
    /// What happened when in each of `recordings`, and how much of them that covers.
    ///
    /// It predicts overlapping windows. A classifier then finds the most probable labels, at a cost for each change.
    /// Times are on each recording's own clock. One recording is held at a time; [`Self::trace`] needs less.
    pub fn timeline<'a>(
        &self,
        recordings: impl Into<Cases<'a>>,
        options: &TimelineOptions,
    ) -> Result<(Timeline, Coverage), Error> {
        let mut recordings = recordings.into();
        recordings.allow_missing |= options.allow_missing;
        recordings.timing.time_scale = options.time_scale.or(recordings.timing.time_scale);
        recordings.check()?;
        let plan = options.plan(self, options.windowing(self)?)?;
        let (mut segments, mut points, mut coverage) = (Vec::new(), Vec::new(), Coverage::default());
        for recording in 0..recordings.len() {
            let loaded = recordings.paths.load(&[recording])?;
            let (path, mut tracer) = (loaded.get(0), Tracer::new(&plan, recording, &mut coverage));
            let rows = Rows::new(path);
            let looks_stamped = || self.expectations().map(|expects| !expects.looks_like_rows(path));
            let timing =
                Timing { has_stamps: recordings.timing.has_stamps.or_else(looks_stamped), ..recordings.timing };
            let (seconds, mut refusals) = (self.seconds_for_cutting(timing, plan.windowing)?, Refusals::default());
            let (cuts, outages) = rows.cut_with_outages(recording, plan.windowing, seconds)?;
            tracer.add_rows(rows.times().iter().map(|time| path.start() + time), &outages);
            let window_values = cuts.first().map_or(1, |cut| cut.rows * path.channel_count());
            for cuts in cuts.chunks(BATCH_VALUES.div_ceil(window_values.max(1))) {
                let mut builder = PathsBuilder::new(path.channel_count());
                cuts.iter().try_for_each(|&cut| rows.push_window(cut, &mut builder))?;
                let (paths, windowing) = (builder.paths(), Some(plan.windowing));
                let covariates = &recordings.select_covariates(&vec![recording; cuts.len()]);
                let windows =
                    Cases { paths, covariates, ids: None, groups: None, cuts: None, windowing, timing, ..recordings };
                let id = recordings.id(recording);
                tracer.add_windows(cuts, |chosen| self.answer_windows(&id, windows, chosen, &mut refusals))?;
            }
            tracer.finish();
            match tracer.take() {
                Timeline::Segments(more) => segments.extend(more),
                Timeline::Curve(more) => points.extend(more),
            }
        }
        plan.check_covered(&coverage)?;
        Ok((if plan.classes.is_some() { Timeline::Segments(segments) } else { Timeline::Curve(points) }, coverage))
    }
}
