//! Joins labelled windows into segments.

use super::results::Segment;
use crate::smoothing::Labelled;

/// A row and its time.
#[derive(Clone, Copy)]
pub(super) struct Mark<T> {
    pub row: usize,
    pub time: T,
}

/// Where a segment may start if this window is its first.
#[derive(Clone, Copy)]
pub(super) struct Starts<T> {
    pub usual: Mark<T>,
    /// A quarter of the window before that, and after it.
    pub early: Mark<T>,
    pub late: Mark<T>,
    pub window_rows: usize,
}

/// Windows of one label.
struct Run<T> {
    starts: Starts<T>,
    start: Mark<T>,
    class: Option<usize>,
    windows: usize,
    total_probability: f64,
}

pub(super) struct Segmenter<T> {
    recording: usize,
    background: Option<usize>,
    /// The latest run, and the one before it, which ends where the latest starts. That may yet move.
    current: Option<Run<T>>,
    previous: Option<Run<T>>,
}

impl<T: Copy> Segmenter<T> {
    pub fn new(recording: usize, background: Option<usize>) -> Self {
        Self { recording, background, current: None, previous: None }
    }

    pub fn push(&mut self, labelled: Labelled<Starts<T>>, out: &mut Vec<Segment<T>>) {
        let Labelled { window: starts, class, probability } = labelled;
        if let Some(run) = self.current.as_mut().filter(|run| run.class == class) {
            run.windows += 1;
            run.total_probability += probability;
            return;
        }
        let mut next = Run { starts, start: starts.usual, class, windows: 1, total_probability: probability };
        self.narrow_event(&mut next);
        self.close_previous(out);
        self.previous = self.current.replace(next);
    }

    /// Ends the segments at the last row before an outage or the recording's end.
    pub fn finish(&mut self, last: Mark<T>, out: &mut Vec<Segment<T>>) {
        self.close_previous(out);
        let end = Mark { row: last.row + 1, time: last.time };
        out.extend(self.current.take().map(|run| self.segment(&run, end)));
    }

    /// Any window that touches an event takes its label, so the event's run is up to a window too long. A run of at
    /// least a window gives a quarter back on each side. The rest is a margin, as an event at a window's edge is faint.
    fn narrow_event(&mut self, next: &mut Run<T>) {
        let (Some(background), Some(run)) = (self.background, &mut self.current) else { return };
        let is_event = run.class.is_some_and(|class| class != background);
        if !is_event || next.start.row < run.starts.usual.row + run.starts.window_rows.max(next.starts.window_rows) {
            return;
        }
        if self.previous.as_ref().is_some_and(|previous| previous.class == Some(background)) {
            run.start = run.starts.late;
        }
        if next.class == Some(background) {
            next.start = next.starts.early;
        }
    }

    fn close_previous(&mut self, out: &mut Vec<Segment<T>>) {
        if let (Some(previous), Some(current)) = (self.previous.take(), &self.current) {
            out.push(self.segment(&previous, current.start));
        }
    }

    fn segment(&self, run: &Run<T>, end: Mark<T>) -> Segment<T> {
        Segment {
            recording: self.recording,
            rows: run.start.row..end.row,
            start: run.start.time,
            end: end.time,
            class: run.class,
            confidence: run.total_probability / run.windows as f64,
        }
    }
}
