//! How well a timeline agrees with the labels or targets of its recordings.

use serde::Serialize;

/// The figures of a timeline. Rows without a label or a target count in none. An undefined figure is NaN.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum TimelineFigures {
    /// Of a classifier.
    Segments(SegmentFigures),
    /// Of a regressor.
    Curve(CurveFigures),
}

/// A *run* is as many labelled rows in turn as have one label, once the rows without any are taken out.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SegmentFigures {
    /// The rows that have a label.
    pub labelled_rows: usize,
    /// The share of them to which the timeline gives that label.
    pub rows_right: f64,
    /// The runs of the true labels.
    pub true_runs: usize,
    /// The runs of the timeline's labels, unfamiliar ones among them.
    pub runs: usize,
    /// Twice the matches over the runs of both kinds. Two runs match if they have one label, and share more than half
    /// of the rows that either has.
    pub segment_f1: f64,
    /// The figures of events, if there is a `background`.
    #[serde(flatten)]
    pub events: Option<EventFigures>,
    /// The figures of each true label.
    pub classes: Vec<ClassFigures>,
}

/// An *event* is a run of any label but the background.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct EventFigures {
    /// The true events.
    pub events: usize,
    /// The share of them that a predicted event of their label overlaps.
    pub event_recall: f64,
    /// The predicted events that overlap no true event of their label.
    pub false_alarms: usize,
    /// Those for each hour of labelled rows. It is NaN if the rows have no times.
    pub false_alarms_an_hour: f64,
    /// The median time from the start of a true event to that of the first predicted one that overlaps it, in seconds,
    /// or in rows if they have no times. It is negative if the timeline is early.
    pub delay: f64,
}

/// The figures of one true label.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ClassFigures {
    /// The label.
    pub label: String,
    /// Its rows.
    pub rows: usize,
    /// The share of them that are right.
    pub rows_right: f64,
    /// Its runs.
    pub true_runs: usize,
    /// Those that have a row right.
    pub found: usize,
}

/// Each point is compared with the target of its own row.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct CurveFigures {
    /// The points that have both a value and a target.
    pub points: usize,
    /// The root mean squared error.
    pub rmse: f64,
    /// The mean absolute error.
    pub mae: f64,
}

impl TimelineFigures {
    /// The figures that are not of one class, by name and in order.
    pub fn overall(&self) -> Vec<(&'static str, f64)> {
        match self {
            Self::Curve(curve) => vec![("points", curve.points as f64), ("rmse", curve.rmse), ("mae", curve.mae)],
            Self::Segments(segments) => {
                let mut figures = vec![
                    ("labelled_rows", segments.labelled_rows as f64),
                    ("rows_right", segments.rows_right),
                    ("true_runs", segments.true_runs as f64),
                    ("runs", segments.runs as f64),
                    ("segment_f1", segments.segment_f1),
                ];
                figures.extend(segments.events.iter().flat_map(|events| {
                    [
                        ("events", events.events as f64),
                        ("event_recall", events.event_recall),
                        ("false_alarms", events.false_alarms as f64),
                        ("false_alarms_an_hour", events.false_alarms_an_hour),
                        ("delay", events.delay),
                    ]
                }));
                figures
            }
        }
    }
}
