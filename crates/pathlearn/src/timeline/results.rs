//! What a timeline holds.

use std::ops::Range;

/// What a model finds along recordings, in their order and then in time order.
#[derive(Clone, Debug, PartialEq)]
pub enum Timeline<T = f64> {
    /// From a classifier or a novelty detector.
    Segments(Vec<Segment<T>>),
    /// From a regressor, with a point for each window.
    Curve(Vec<Point<T>>),
}

/// Rows of one recording that have one label, and no outage among them.
#[derive(Clone, Debug, PartialEq)]
pub struct Segment<T = f64> {
    /// The recording, counted from 0.
    pub recording: usize,
    /// Its rows, counted from 0 within the recording.
    pub rows: Range<usize>,
    /// The time of its first row.
    pub start: T,
    /// The time of the row after its last. Before an outage or the recording's end, the time of its last.
    pub end: T,
    /// Its place among the model's [labels](crate::Model::segment_labels), or `None` if the stretch is unfamiliar.
    pub class: Option<usize>,
    /// The mean probability of that class over its windows, or NaN if it has no class.
    pub confidence: f64,
}

/// The value that one window predicts.
#[derive(Clone, Debug, PartialEq)]
pub struct Point<T = f64> {
    /// The recording, counted from 0.
    pub recording: usize,
    /// The window's last row, whose target the model predicts.
    pub row: usize,
    /// The time of that row.
    pub time: T,
    /// The prediction, or NaN if it was rejected.
    pub value: f64,
    /// The window's familiarity, if the model has any.
    pub familiarity: Option<f64>,
}

/// How much of the recordings a timeline has answers for.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub struct Coverage {
    /// All their rows.
    pub rows: usize,
    /// The rows that no window holds, as too few lie between two outages or ends.
    pub skipped_rows: usize,
    /// All their windows.
    pub windows: usize,
    /// Those that had to be predicted. The others lie between two that are sure of one class.
    pub predicted_windows: usize,
    /// The windows that are unfamiliar.
    pub unfamiliar_windows: usize,
    /// The segments that have no class for that reason.
    pub unfamiliar_segments: usize,
}

impl<T> Timeline<T> {
    /// Its segments, of which a curve has none.
    pub fn segments(&self) -> &[Segment<T>] {
        if let Self::Segments(segments) = self { segments } else { &[] }
    }

    /// The points of its curve, if it is one.
    pub fn points(&self) -> &[Point<T>] {
        if let Self::Curve(points) = self { points } else { &[] }
    }
}

impl Coverage {
    /// What a user should be told of.
    pub fn warnings(&self) -> Vec<String> {
        let Self { rows, skipped_rows, windows, unfamiliar_windows, unfamiliar_segments, .. } = self;
        let mut warnings = Vec::new();
        if *skipped_rows > 0 {
            warnings.push(format!(
                "{skipped_rows} of {rows} rows are left out, as they lie in pieces that are shorter than a window"
            ));
        }
        let unfamiliar = format!("{unfamiliar_windows} of {windows} windows are unlike the training data");
        if *unfamiliar_segments > 0 {
            warnings.push(format!("{unfamiliar}; the label is empty in {unfamiliar_segments} of the segments"));
        } else if *unfamiliar_windows > windows / 20 {
            warnings.push(unfamiliar);
        }
        warnings
    }
}
