//! The timeline of recordings in a file, a part at a time, so that memory does not grow with their length.

use std::path::Path;

use path_io::{Part, ReadOptions, Recordings, Stamp};

use super::comparison::{CurveComparison, SegmentComparison, TrueLabels};
use super::figures::TimelineFigures;
use super::options::TimelineOptions;
use super::results::{Coverage, Timeline};
use super::tracer::Tracer;
use crate::windows::Refusals;
use crate::{Cases, Error, Memory, Model, Task, Timing, listing};

/// The most bytes that the reader holds. It keeps the other rows in a temporary file, which costs little time.
const HELD_BYTES: usize = 8 << 20;
/// The bytes of rows and windows in a part. Its windows keep many threads busy.
const PART_BYTES: usize = 4 << 20;

/// What one part of a recording adds.
#[derive(Clone, Copy, Debug)]
pub struct Progress<'a> {
    /// Its rows.
    pub part: &'a Part,
    /// Their labels, if the model is a classifier and they have any.
    pub labels: &'a TrueLabels,
    /// The segments or points that are now settled. They may lie in earlier parts.
    pub timeline: &'a Timeline<Stamp>,
}

/// What is known once the recordings have been traced.
#[derive(Clone, Debug)]
pub struct Traced {
    /// How much of them has an answer.
    pub coverage: Coverage,
    /// The figures, if they have labels or targets.
    pub figures: Option<TimelineFigures>,
    /// What a user should be told of.
    pub warnings: Vec<String>,
}

impl TimelineOptions {
    /// The options that read recordings for a timeline of this model.
    pub fn reading(&self, model: &Model, given: &ReadOptions) -> Result<ReadOptions, Error> {
        let windowing = self.plan(model, self.windowing(model)?)?.windowing;
        let (window, stride) = (Some(windowing.window), Some(windowing.stride));
        // The rows need not have the model's background, nor any label.
        let (background, numeric_targets) = (given.background.clone(), Some(model.task() == Task::Regression));
        Ok(ReadOptions { window, stride, background, numeric_targets, ..model.cutting(given, self.time_scale) })
    }

    /// Reads a file or a folder for [`Model::trace`].
    pub fn open(&self, model: &Model, path: &Path, given: &ReadOptions, memory: Memory) -> Result<Recordings, Error> {
        Ok(Recordings::open(path, &self.reading(model, given)?, memory.for_file().min(HELD_BYTES))?)
    }
}

impl Model {
    /// As [`Self::timeline`], for recordings that were read with [`TimelineOptions::reading`]. It hands the timeline
    /// to `visit` as it grows, in the recordings' own stamps, and compares it with any labels or targets.
    pub fn trace<E: From<Error> + From<path_io::Error>>(
        &self,
        recordings: &mut Recordings,
        options: &TimelineOptions,
        mut visit: impl FnMut(Progress<'_>) -> Result<(), E>,
    ) -> Result<Traced, E> {
        let plan = options.plan(self, recordings.windowing)?;
        let (classes, background) = (&self.segment_labels().unwrap_or_default(), plan.background);
        let normal = self.normal_labels().map(|normal| [normal, options.background.as_slice()].concat());
        let labels = TrueLabels::new(recordings, classes, background, normal.as_deref());
        let (mut segments, mut curve) = (SegmentComparison::new(&labels, background), CurveComparison::new(recordings));
        let (has_stamps, time_unit) = (Some(recordings.has_stamps()), recordings.data.time_unit);
        let timing = Timing { has_stamps, time_unit, time_scale: options.time_scale, ..Timing::default() };
        let notes = self
            .unknown_levels(&recordings.data.covariates, options.allow_missing, |at| recordings.data.id(at).into())?;
        let mut coverage = Coverage::default();
        for recording in 0..recordings.len() {
            let (id, mut refusals) = (recordings.data.id(recording).into_owned(), Refusals::default());
            let mut tracer = Tracer::new(&plan, recording, &mut coverage);
            recordings.each_part(recording, PART_BYTES, |part| {
                tracer.add_rows(part.stamps.iter().copied(), &part.outages);
                if let Some(windows) = &part.windows {
                    let cases = Cases { allow_missing: options.allow_missing, timing, ..Cases::from(windows) };
                    let predict = |chosen: &[usize]| self.answer_windows(&id, cases, chosen, &mut refusals);
                    tracer.add_windows(cases.cuts.unwrap_or_default(), predict)?;
                }
                if part.is_last {
                    tracer.finish();
                }
                let timeline = tracer.take();
                match timeline {
                    Timeline::Segments(_) => segments.add(&part, &labels, &timeline),
                    Timeline::Curve(_) => curve.add(&part, &timeline),
                }
                visit(Progress { part: &part, labels: &labels, timeline: &timeline })
            })?;
        }
        plan.check_covered(&coverage)?;
        let seconds_per_unit = self.seconds_in(timing).or(recordings.has_stamps().then_some(1.0));
        let figures = segments.figures(seconds_per_unit).or(curve.figures());
        let mut warnings = [notes, coverage.warnings()].concat();
        if let Some(TimelineFigures::Segments(figures)) = &figures {
            let labels = figures.classes.iter().map(|class| &class.label);
            let unknown = listing(labels.filter(|label| !classes.contains(label)));
            if !unknown.is_empty() {
                warnings.push(format!("training never saw the label {unknown}, so those rows count as wrong"));
            }
        }
        Ok(Traced { coverage, figures, warnings })
    }
}
