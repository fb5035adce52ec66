//! Turns recordings into cases: the windows that have a label, with a word on whatever was lost.

use std::cmp::Reverse;
use std::ops::Range;

use paths::Extent;

use super::slider::{BLOCK_ROWS, Slider, Stretch, Window};
use super::whole::Recordings;
use crate::error::{list, quote};
use crate::store::Collector;
use crate::table::Builder;
use crate::targets::Kind;
use crate::{Error, Targets};

/// What became of the rows of one label.
#[derive(Clone, Default)]
struct Tally {
    rows: usize,
    /// Those in any window, and those in a window that took this label.
    cut: Covered,
    kept: Covered,
}

/// Counts the rows in ranges that come in order and may overlap.
#[derive(Clone, Default)]
struct Covered {
    rows: usize,
    end: usize,
}

impl Covered {
    fn add(&mut self, rows: Range<usize>) {
        self.rows += rows.end.saturating_sub(rows.start.max(self.end));
        self.end = self.end.max(rows.end);
    }
}

#[derive(Default)]
struct Losses {
    tallies: Vec<Tally>,
    left_out: usize,
    /// Windows in which a target changes that could be a class.
    in_doubt: usize,
    outages: usize,
    /// The recordings that gave no window, kept or not.
    too_short: Vec<usize>,
}

impl Recordings {
    /// The windows as cases, of which about `budget` bytes are held.
    pub(crate) fn cut(mut self, budget: usize) -> Result<Collector, Error> {
        let (mut collector, mut builder) = (self.collector(budget), Builder::new(self.channel_count()));
        let mut losses = Losses { tallies: vec![Tally::default(); self.labels().len()], ..Losses::default() };
        let (kind, names, size) = (self.recorded.labels.kind, self.labels().to_vec(), self.recorded.row_size());
        let labels = self.recorded.labels.clone();
        let (background, mut is_whole) = (self.background, true);
        for number in 0..self.len() {
            let (origin, mut slider, before) =
                (self.origin(number), self.slider(number), collector.len() + losses.left_out);
            let mut take = |slider: &mut Slider, floats: Option<&[f64]>| {
                slider.push(floats)?;
                while let Some(window) = slider.next_window() {
                    let last = window.floats[window.floats.len() - 1];
                    let chosen = match kind {
                        None => Some((&window.stretches[0], None)),
                        Some(Kind::Labels) => {
                            let stretch = choose_stretch(&window, background);
                            losses.count(&window, stretch.and_then(|stretch| stretch.label));
                            stretch.map(|stretch| (stretch, stretch.label.map(|label| names[label].clone())))
                        }
                        Some(_) if last.is_nan() => None,
                        Some(_) => {
                            is_whole &= last.fract() == 0.0;
                            losses.in_doubt += usize::from(window.floats.chunks(size).any(|row| row[size - 1] != last));
                            Some((&window.stretches[0], Some(labels.target(last))))
                        }
                    };
                    match chosen {
                        Some((stretch, label)) => {
                            origin.add(&window, stretch.number, label, &mut builder, &mut collector)?
                        }
                        None => losses.left_out += 1,
                    }
                }
                Ok::<(), Error>(())
            };
            self.recorded.drain(number, |floats| {
                floats.chunks(BLOCK_ROWS * size).try_for_each(|block| take(&mut slider, Some(block)))
            })?;
            take(&mut slider, None)?;
            losses.end_recording(&slider);
            losses.too_short.extend((collector.len() + losses.left_out == before).then_some(number));
        }
        collector.targets.names = labels.columns;
        if kind != Some(Kind::Unknown) || !is_whole {
            losses.in_doubt = 0;
        }
        if collector.len() == 0 {
            return Err(self.explain_no_window(&losses));
        }
        collector.data.notes = std::mem::take(&mut self.data.notes);
        self.notes(&losses).into_iter().for_each(|note| collector.note(note));
        builder.note_constants(self.data.channels.as_deref().unwrap_or_default(), &mut collector);
        let [window, stride] = [self.windowing.window, self.windowing.stride].map(describe);
        collector.data.layout = format!("{}; windows of {window}, every {stride}", self.data.layout);
        collector.targets.kind = kind.unwrap_or_default();
        if kind.is_none() && self.data.targets != Targets::Absent {
            let recordings: Vec<usize> = collector.data.cuts.iter().flatten().map(|cut| cut.recording).collect();
            collector.data.targets = self.data.targets.select(&recordings);
        }
        Ok(collector)
    }

    fn explain_no_window(&self, losses: &Losses) -> Error {
        let window = describe(self.windowing.window);
        if losses.left_out > 0 {
            let problem = format!("no recording has a window of {window} with one label");
            return Error::new(
                problem,
                "give a shorter `window`, or a `background` if the other labels are short events",
            );
        }
        let longest = (0..self.len()).max_by_key(|&number| self.rows(number)).unwrap_or(0);
        let recording = &self.recorded.list[longest];
        let [start, end] =
            [recording.earliest, recording.latest].map(|time| self.spell(self.origin(longest).stamp(time)));
        let problem = format!(
            "no recording has a window of {window}: the longest has {} rows, from {start} to {end}",
            recording.rows
        );
        if let (Some(seconds), None, Some(_)) = (self.seconds_per_unit, self.data.time_unit, recording.origin) {
            let remedy =
                format!("if a unit of its times is not {seconds} s, as the model's is, convert them with `time_scale`");
            return Error::new(problem, remedy);
        }
        Error::new(
            problem,
            "give a `window` that holds several rows and fits between outages, or check the unit of time",
        )
    }

    fn notes(&self, losses: &Losses) -> Vec<String> {
        let mut notes = Vec::new();
        if losses.left_out > 0 {
            let why = if losses.tallies.is_empty() { "last row has no target" } else { "rows do not share one label" };
            notes.push(format!("left out {} of the windows, whose {why}", losses.left_out));
        }
        let is_lost = |tally: &Tally| tally.rows > 0 && (tally.kept.rows == 0 || 2 * tally.kept.rows < tally.cut.rows);
        let lost = self.labels().iter().zip(&losses.tallies).filter(|(_, tally)| is_lost(tally));
        let lost: Vec<_> =
            lost.map(|(name, tally)| format!("{} keeps {} of {}", quote(name), tally.kept.rows, tally.rows)).collect();
        if !lost.is_empty() {
            let others = if lost.len() > 12 { format!(", and {} more", lost.len() - 12) } else { String::new() };
            let remedy = match self.background {
                Some(_) => "give a shorter `window` or `stride`",
                None => "give a shorter `window`, or name the label that lies between short events with `background`",
            };
            let lost = lost[..lost.len().min(12)].join(", ");
            notes.push(format!("a class loses most of its rows to the windows: {lost}{others}; {remedy}"));
        }
        if losses.in_doubt > 0 {
            notes.push(format!(
                "the target changes within {} of the windows, which take that of their last row; if its numbers \
                 stand for classes, name the column with `label`",
                losses.in_doubt
            ));
        }
        if losses.outages > 0 {
            notes.push(format!("windows start afresh after each outage in the times ({} in all)", losses.outages));
        }
        if !losses.too_short.is_empty() {
            let ids = list(losses.too_short.iter().map(|&number| self.data.id(number)));
            notes.push(format!("left out the recordings that are too short for a window: {ids}"));
        }
        notes
    }
}

impl Losses {
    fn count(&mut self, window: &Window<'_>, taken: Option<usize>) {
        for stretch in window.stretches {
            let Some(label) = stretch.label else { continue };
            self.tallies[label].cut.add(shared_rows(stretch, window));
            if taken == Some(label) {
                self.tallies[label].kept.add(shared_rows(stretch, window));
            }
        }
    }

    fn end_recording(&mut self, slider: &Slider) {
        self.outages += slider.outages;
        for (tally, rows) in self.tallies.iter_mut().zip(&slider.rows_by_label) {
            (tally.rows, tally.cut.end, tally.kept.end) = (tally.rows + rows, 0, 0);
        }
    }
}

/// The stretch whose label a window takes, if any.
///
/// A window that holds an event, which is any label but the background, takes the one of which it has most rows.
/// Otherwise it must lie within one stretch. A stretch shorter than two windows may have no such window, so it also
/// takes each window of which it fills more than half, unless some of the other rows have no label.
fn choose_stretch<'a>(window: &Window<'a>, background: Option<usize>) -> Option<&'a Stretch> {
    let shared = |stretch: &Stretch| shared_rows(stretch, window).len();
    let labelled = || window.stretches.iter().filter(|stretch| stretch.label.is_some());
    let events = labelled().filter(|stretch| background.is_some() && stretch.label != background);
    let length = window.rows.len();
    let is_all_labelled = labelled().count() == window.stretches.len();
    let is_short = |stretch: &Stretch| stretch.rows.len() < 2 * length;
    let takes = |stretch: &&Stretch| shared(stretch) == length || is_short(stretch) && 2 * shared(stretch) > length;
    let longest_event = events.min_by_key(|stretch| Reverse(shared(stretch)));
    longest_event.or_else(|| labelled().find(takes).filter(|_| is_all_labelled))
}

fn shared_rows(stretch: &Stretch, window: &Window<'_>) -> Range<usize> {
    stretch.rows.start.max(window.rows.start)..stretch.rows.end.min(window.rows.end)
}

fn describe(extent: Extent) -> String {
    match extent {
        Extent::Rows(1) => "1 row".into(),
        Extent::Rows(rows) => format!("{rows} rows"),
        Extent::Seconds(_) => extent.to_string(),
    }
}
