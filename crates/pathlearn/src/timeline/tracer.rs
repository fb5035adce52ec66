//! Turns one recording's rows and predicted windows into its timeline, holding only the latest of either.

use std::collections::VecDeque;
use std::ops::Range;

use paths::Cut;

use super::options::Plan;
use super::recent::Recent;
use super::results::{Coverage, Point, Segment, Timeline};
use super::segmenter::{Mark, Segmenter, Starts};
use super::sparing::answer_sparingly;
use crate::smoothing::{Labeller, boundary};
use crate::{Answer, Error};

pub(super) struct Tracer<'a, T> {
    plan: &'a Plan,
    recording: usize,
    times: Recent<T>,
    /// The last row before each outage that no window has passed yet.
    outages: VecDeque<Mark<T>>,
    /// The first rows of the first and of the latest window since the last outage.
    piece: Option<Range<usize>>,
    labeller: Labeller<Starts<T>>,
    segmenter: Segmenter<T>,
    segments: Vec<Segment<T>>,
    points: Vec<Point<T>>,
    covered_rows: usize,
    coverage: &'a mut Coverage,
}

impl<'a, T: Copy> Tracer<'a, T> {
    pub fn new(plan: &'a Plan, recording: usize, coverage: &'a mut Coverage) -> Self {
        Self {
            plan,
            recording,
            times: Recent::new(),
            outages: VecDeque::new(),
            piece: None,
            labeller: plan.labeller(),
            segmenter: Segmenter::new(recording, plan.background),
            segments: Vec::new(),
            points: Vec::new(),
            covered_rows: 0,
            coverage,
        }
    }

    /// Takes the times of the next rows, and those of them that follow an outage.
    pub fn add_rows(&mut self, times: impl IntoIterator<Item = T>, after_outages: &[usize]) {
        self.times.extend(times);
        for &row in after_outages {
            self.outages.push_back(self.mark(row - 1));
        }
    }

    /// Takes the next windows, whose rows have all been added. `predict` answers some of them, by their positions.
    pub fn add_windows(
        &mut self,
        cuts: &[Cut],
        mut predict: impl FnMut(&[usize]) -> Result<Vec<Option<Answer>>, Error>,
    ) -> Result<(), Error> {
        let answers = answer_sparingly(self.plan, cuts, |chosen| {
            self.coverage.predicted_windows += chosen.len();
            predict(chosen)
        })?;
        for (cut, answer) in cuts.iter().zip(answers) {
            let rows = cut.first_row..cut.first_row + cut.rows;
            while let Some(last) = self.outages.pop_front_if(|last| last.row < rows.start) {
                self.end_piece(last);
            }
            let previous = self.piece.as_ref().map(|piece| piece.end);
            self.piece.get_or_insert(rows.start..rows.start).end = rows.start;
            self.add_window(&rows, previous, answer);
            self.times.forget_before(rows.start);
        }
        Ok(())
    }

    /// Ends the recording.
    pub fn finish(&mut self) {
        let rows = self.times.end();
        if let Some(last) = self.outages.pop_front().or_else(|| Some(self.mark(rows.checked_sub(1)?))) {
            self.end_piece(last);
        }
        self.coverage.rows += rows;
        self.coverage.skipped_rows += rows - self.covered_rows;
    }

    /// What has been settled since the last call.
    pub fn take(&mut self) -> Timeline<T> {
        self.coverage.unfamiliar_segments += self.segments.iter().filter(|segment| segment.class.is_none()).count();
        match self.plan.classes {
            Some(_) => Timeline::Segments(std::mem::take(&mut self.segments)),
            None => Timeline::Curve(std::mem::take(&mut self.points)),
        }
    }

    fn add_window(&mut self, rows: &Range<usize>, previous: Option<usize>, answer: Option<Answer>) {
        let is_familiar = self.plan.is_familiar(answer.as_ref());
        self.coverage.windows += 1;
        self.coverage.unfamiliar_windows += usize::from(!is_familiar);
        if self.plan.classes.is_none() {
            let Mark { row, time } = self.mark(rows.end - 1);
            let familiarity = answer.as_ref().map_or(Some(0.0), |answer| answer.familiarity);
            let value =
                answer.filter(|_| is_familiar || self.plan.reject.is_none()).map_or(f64::NAN, |it| it.outputs[0]);
            self.points.push(Point { recording: self.recording, row, time, value, familiarity });
            return;
        }
        let (usual, quarter) = (boundary(rows, previous), rows.len() / 4);
        let starts = Starts {
            usual: self.mark(usual),
            early: self.mark(usual.saturating_sub(quarter).max(rows.start)),
            late: self.mark(usual + quarter),
            window_rows: rows.len(),
        };
        if let Some(labelled) = self.labeller.push(starts, self.plan.probabilities(answer), is_familiar) {
            self.segmenter.push(labelled, &mut self.segments);
        }
    }

    /// Ends the windows that lie between two outages, at the `last` row before the second.
    fn end_piece(&mut self, last: Mark<T>) {
        let Some(piece) = self.piece.take() else { return };
        self.covered_rows += last.row + 1 - piece.start;
        while let Some(labelled) = self.labeller.finish() {
            self.segmenter.push(labelled, &mut self.segments);
        }
        self.segmenter.finish(last, &mut self.segments);
    }

    fn mark(&self, row: usize) -> Mark<T> {
        Mark { row, time: self.times.at(row) }
    }
}
