//! The stream itself: samples go in, and events come out.

use super::buffer::Buffer;
use super::changes::{Change, Changes};
use super::options::{Options, Plan};
use crate::blob::{Answer, Blob, Predictor, Rows};
use crate::cutter::{Cutter, Found, Opening};
use crate::labeller::{Label, boundary, normal_or_novel};
use crate::memory::{Memory, total};
use crate::refusal::Refusal;

/// What a [`Stream`] has to tell. Times are on the samples' clock.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// A window is complete. If it has an answer, its numbers are the stream's [outputs](Stream::outputs).
    Window {
        /// The time of its first row.
        start: f64,
        /// The time of its last.
        time: f64,
        /// A refusal does not end the stream.
        answer: Result<Answer, Refusal>,
    },
    /// The smoothed label has changed.
    Change {
        /// It holds from this time on.
        start: f64,
        /// The last time of the window that settled it.
        time: f64,
        /// The new label.
        label: Label,
    },
}

/// Cuts samples into windows, as the command's `stream` does, and answers for each. All its arrays lie in memory that
/// the caller supplies.
///
/// [`Self::push`] only stores a sample. [`Self::next_event`] does the work, so call it after each until it gives `None`.
#[derive(Debug)]
pub struct Stream<'a> {
    blob: &'a Blob<'a>,
    plan: Plan,
    covariates: &'a [f64],
    outputs: &'a mut [f64],
    work: Memory<'a>,
    buffer: Buffer<'a>,
    /// The time of the latest sample.
    latest: Option<f64>,
    /// It is made once the first window's rows have shown their usual step. It has `seen` so many of the held rows.
    cutter: Option<Cutter>,
    seen: usize,
    /// Since the latest window, unless an outage has come since: its last time, and the rows that have been forgotten.
    previous: Option<(f64, usize)>,
    changes: Option<Changes<'a>>,
    unreported: Option<Change>,
    is_finishing: bool,
}

impl<'a> Stream<'a> {
    /// The bytes of memory in which every window can be answered.
    ///
    /// A stream also opens in less, if that holds its rows. A window that needs more then gets [`Refusal::Memory`].
    pub fn memory(blob: &Blob<'_>, options: &Options<'_>) -> Result<usize, Refusal> {
        let plan = options.plan(blob)?;
        Ok(total([
            Memory::size_of::<f64>(blob.lift().covariates.len()),
            Memory::size_of::<f64>(blob.outputs()),
            Buffer::size(blob.channels(), plan.capacity),
            plan.smoothing.map_or(0, Changes::size),
            plan.work(blob, options.has_gaps).max(Memory::size_of::<f64>(plan.capacity)),
        ]))
    }

    /// A stream that has had no sample.
    pub fn new(blob: &'a Blob<'a>, options: &Options<'_>, mut memory: Memory<'a>) -> Result<Self, Refusal> {
        let plan = options.plan(blob)?;
        if options.covariates.len() != blob.lift().covariates.len() {
            return Err(Refusal::Count);
        }
        let covariates = memory.take(options.covariates.len(), 0.0)?;
        covariates.copy_from_slice(options.covariates);
        let outputs = memory.take(blob.outputs(), 0.0)?;
        let buffer = Buffer::new(blob.channels(), plan.capacity, &mut memory)?;
        let changes = plan.smoothing.map(|smoothing| Changes::new(smoothing, &mut memory)).transpose()?;
        // The cutter will be made there.
        memory.lend().reserve::<f64>(plan.capacity)?;
        Ok(Self {
            blob,
            plan,
            covariates,
            outputs,
            work: memory,
            buffer,
            latest: None,
            cutter: None,
            seen: 0,
            previous: None,
            changes,
            unreported: None,
            is_finishing: false,
        })
    }

    /// The model that it applies.
    pub fn blob(&self) -> &'a Blob<'a> {
        self.blob
    }

    /// The numbers of the latest window that had an answer, as [`Blob::predict`] writes them.
    pub fn outputs(&self) -> &[f64] {
        self.outputs
    }

    /// Takes a sample: a value for each channel, or NaN for a gap. Its `time` counts only if samples have times.
    ///
    /// A refused sample is left out. After [`Refusal::Full`], the stream has [finished](Self::finish).
    pub fn push(&mut self, time: f64, values: &[f64]) -> Result<(), Refusal> {
        let time = if self.plan.timing.has_stamps { time } else { self.latest.map_or(0.0, |latest| latest + 1.0) };
        if values.len() != self.blob.channels() {
            return Err(Refusal::Count);
        }
        if values.iter().any(|value| value.is_infinite()) {
            return Err(Refusal::Value);
        }
        if self.is_finishing || self.buffer.times().len() == self.buffer.capacity() {
            self.finish();
            return Err(Refusal::Full);
        }
        if !time.is_finite() || self.latest.is_some_and(|latest| time < latest) {
            return Err(Refusal::Time);
        }
        self.latest = Some(time);
        self.buffer.push(time, values);
        Ok(())
    }

    /// Ends the recording, which may bring further events. Once those are taken, the stream is as new.
    pub fn finish(&mut self) {
        self.is_finishing = true;
    }

    /// The next thing that the samples so far have made due.
    pub fn next_event(&mut self) -> Option<Event> {
        if let Some(change) = self.unreported.take() {
            return self.report(change);
        }
        let mut cutter = self.cutter.or_else(|| self.start_cutting())?;
        let event = self.cut(&mut cutter);
        self.cutter = Some(cutter);
        if event.is_none() && self.is_finishing {
            (self.cutter, self.latest, self.is_finishing) = (None, None, false);
        }
        event
    }

    /// Makes the cutter if the rows so far could fill a window, or are all that there will be.
    fn start_cutting(&mut self) -> Option<Cutter> {
        let (times, cutting) = (self.buffer.times(), self.plan.cutting);
        if !self.is_finishing {
            let (last, before) = times.split_last()?;
            let last_step = before.last().map_or(0.0, |before| last - before);
            match cutting.window.opening(times.len(), last - times[0], last_step) {
                Opening::Cut => {}
                Opening::Wait => return None,
                Opening::Restart => {
                    self.buffer.forget(before.len());
                    return None;
                }
            }
        }
        Some(Cutter::new(cutting.window, cutting.stride, times, self.work.lend().take(times.len(), 0.0).ok()?))
    }

    /// Shows the cutter one row after another, until something is due.
    fn cut(&mut self, cutter: &mut Cutter) -> Option<Event> {
        loop {
            let Found { passed, window } = cutter.find(&self.buffer.times()[..self.seen]);
            self.forget(passed);
            if let Some(rows) = window {
                return Some(self.answer(rows));
            }
            if cutter.has_ended() {
                self.forget(self.seen);
                if let Some(change) = self.changes.as_mut().and_then(Changes::finish) {
                    return self.report(change);
                }
                self.previous = None;
            }
            match self.buffer.times().get(self.seen) {
                Some(&time) if cutter.is_outage(time) => cutter.end(),
                Some(&time) => {
                    cutter.advance(time);
                    self.seen += 1;
                }
                None if self.is_finishing && !cutter.has_ended() => cutter.end(),
                None => return None,
            }
        }
    }

    fn forget(&mut self, rows: usize) {
        self.buffer.forget(rows);
        self.seen -= rows;
        if let Some((_, forgotten)) = &mut self.previous {
            *forgotten = forgotten.saturating_add(rows);
        }
    }

    /// Answers for the first `count` rows, and smooths.
    fn answer(&mut self, count: usize) -> Event {
        let (times, timing) = (&self.buffer.times()[..count], self.plan.timing);
        let rows = Rows {
            count,
            values: self.buffer.values(),
            pitch: self.buffer.capacity(),
            times: timing.has_stamps.then_some(times),
            time_unit: timing.time_unit,
            time_scale: timing.time_scale,
            covariates: self.covariates,
        };
        let answer = self.blob.answer_window(&rows, Some(self.plan.window), self.work.lend(), self.outputs);
        let (start, time) = (times[0], times[count - 1]);
        let takeover = times[boundary(count, self.previous.replace((time, 0)).map(|(_, forgotten)| forgotten))];
        self.smooth(takeover, answer.ok());
        Event::Window { start, time, answer }
    }

    /// A window without an answer is unfamiliar, and favours no class. A detector has its own label for unfamiliar ones.
    fn smooth(&mut self, takeover: f64, answer: Option<Answer>) {
        let Some(changes) = &mut self.changes else { return };
        let familiarity = answer.map(|answer| answer.verdict.map_or(1.0, |verdict| verdict.familiarity));
        let (level, even) = (self.blob.unfamiliar_below, 1.0 / self.outputs.len() as f64);
        self.unreported = match (&self.blob.predictor, familiarity) {
            (Predictor::Detector(_), Some(it)) => changes.push(takeover, &normal_or_novel(it, level), true),
            (Predictor::Detector(_), None) => changes.push(takeover, &[0.5; 2], false),
            (Predictor::Model(_), Some(it)) => changes.push(takeover, self.outputs, it >= level),
            (Predictor::Model(_), None) => {
                self.outputs.fill(even);
                changes.push(takeover, self.outputs, false)
            }
        };
    }

    fn report(&self, Change { start, label }: Change) -> Option<Event> {
        self.previous.map(|(time, _)| Event::Change { start, time, label })
    }
}
