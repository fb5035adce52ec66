//! Follows the truth of recordings beside their timeline, a part at a time.

use path_io::{Part, Recordings, Stamp, Truth};

use super::figures::{CurveFigures, TimelineFigures};
use super::recent::Recent;
use super::results::Timeline;
use super::scorer::{Run, Scorer};
use crate::target::{is_normal, same_number};

/// The true labels of recordings, as places among a model's classes and then any other labels.
#[derive(Clone, Debug)]
pub struct TrueLabels {
    /// The label of each place.
    pub names: Vec<String>,
    /// The place of each label that rows have, and of each recording's own.
    of_rows: Vec<usize>,
    of_recordings: Vec<usize>,
    /// The place of the rows that lie in no interval.
    outside: Option<usize>,
}

impl TrueLabels {
    /// To a detector, which has the `normal` labels, every other label is novel, provided that it knows what is not.
    pub(super) fn new(
        recordings: &Recordings,
        classes: &[String],
        background: Option<usize>,
        normal: Option<&[String]>,
    ) -> Self {
        let of_whole = recordings.data.targets.labels().unwrap_or_default();
        let has_normal = || recordings.labels().iter().chain(&*of_whole).any(|label| is_normal(&[], label));
        let normal = normal.filter(|normal| !normal.is_empty() || recordings.has_intervals() || has_normal());
        let mut names = classes.to_vec();
        let mut places: std::collections::HashMap<String, usize> = names.iter().cloned().zip(0..).collect();
        let mut place = |label: &String| {
            if let Some(normal) = normal {
                return usize::from(!is_normal(normal, label));
            }
            *places.entry(label.clone()).or_insert_with(|| {
                same_number(classes, label).unwrap_or_else(|| {
                    names.push(label.clone());
                    names.len() - 1
                })
            })
        };
        let of_rows = recordings.labels().iter().map(&mut place).collect();
        let of_recordings = of_whole.iter().map(&mut place).collect();
        Self { names, of_rows, of_recordings, outside: background.filter(|_| recordings.has_intervals()) }
    }

    /// The label of the row so many into a part.
    pub fn at(&self, part: &Part, index: usize) -> Option<usize> {
        match &part.truth {
            Truth::Labels(labels) => labels[index].map(|label| self.of_rows[label]).or(self.outside),
            Truth::Absent | Truth::Numbers(_) => self.of_recordings.get(part.recording).copied(),
        }
    }
}

/// For a classifier.
pub(super) struct SegmentComparison {
    scorer: Scorer,
    /// The first and the latest stamp of the recording, and its runs so far.
    stamps: Option<(Stamp, Stamp)>,
    truth: Vec<Run>,
    given: Vec<Run>,
}

impl SegmentComparison {
    pub fn new(labels: &TrueLabels, background: Option<usize>) -> Self {
        Self {
            scorer: Scorer::new(labels.names.clone(), background),
            stamps: None,
            truth: Vec::new(),
            given: Vec::new(),
        }
    }

    pub fn add(&mut self, part: &Part, labels: &TrueLabels, timeline: &Timeline<Stamp>) {
        if labels.of_rows.is_empty() && labels.of_recordings.is_empty() {
            return;
        }
        for (index, &stamp) in part.stamps.iter().enumerate() {
            let (row, label) = (part.first_row + index, labels.at(part, index));
            let (first, latest) = self.stamps.unwrap_or((stamp, stamp));
            if label.is_some() && part.outages.binary_search(&row).is_err() {
                self.scorer.duration += stamp.since(latest);
            }
            self.stamps = Some((first, stamp));
            match self.truth.last_mut() {
                Some(run) if run.label == label => run.rows.end += 1,
                _ => self.truth.push(Run { rows: row..row + 1, start: stamp.since(first), label }),
            }
        }
        let (first, _) = self.stamps.unwrap_or_default();
        self.given.extend(timeline.segments().iter().map(|segment| Run {
            rows: segment.rows.clone(),
            start: segment.start.since(first),
            label: segment.class,
        }));
        if part.is_last {
            self.scorer.add(&std::mem::take(&mut self.truth), &std::mem::take(&mut self.given));
            self.stamps = None;
        }
    }

    pub fn figures(self, seconds_per_unit: Option<f64>) -> Option<TimelineFigures> {
        self.scorer.figures(seconds_per_unit).map(TimelineFigures::Segments)
    }
}

/// For a regressor.
pub(super) struct CurveComparison {
    of_recordings: Vec<f64>,
    targets: Recent<f64>,
    points: usize,
    squares: f64,
    sizes: f64,
}

impl CurveComparison {
    pub fn new(recordings: &Recordings) -> Self {
        let of_recordings = recordings.data.targets.numbers().unwrap_or_default().into_owned();
        Self { of_recordings, targets: Recent::new(), points: 0, squares: 0.0, sizes: 0.0 }
    }

    pub fn add(&mut self, part: &Part, timeline: &Timeline<Stamp>) {
        let whole = self.of_recordings.get(part.recording).copied().unwrap_or(f64::NAN);
        match &part.truth {
            Truth::Numbers(targets) => self.targets.extend(targets.iter().copied()),
            Truth::Absent | Truth::Labels(_) => self.targets.extend(part.stamps.iter().map(|_| whole)),
        }
        for point in timeline.points() {
            let error = point.value - self.targets.at(point.row);
            self.targets.forget_before(point.row);
            if !error.is_nan() {
                self.points += 1;
                self.squares += error * error;
                self.sizes += error.abs();
            }
        }
        if part.is_last {
            self.targets = Recent::new();
        }
    }

    pub fn figures(self) -> Option<TimelineFigures> {
        let (points, count) = (self.points, self.points as f64);
        let figures = CurveFigures { points, rmse: (self.squares / count).sqrt(), mae: self.sizes / count };
        (points > 0).then_some(TimelineFigures::Curve(figures))
    }
}
