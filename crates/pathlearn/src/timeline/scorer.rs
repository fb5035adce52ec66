//! Compares segments with the true labels. It keeps the runs of one recording, and only counts of the others.

use std::ops::Range;

use super::figures::{ClassFigures, EventFigures, SegmentFigures};

/// Rows in turn with one label, which is a place among the scorer's.
#[derive(Clone)]
pub(super) struct Run {
    pub rows: Range<usize>,
    /// The time of the first, since the start of the recording.
    pub start: f64,
    pub label: Option<usize>,
}

/// The rows that a true run shares with one of the timeline's.
struct Piece {
    rows: usize,
    start: f64,
    truth: usize,
    given: Option<usize>,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    rows: usize,
    rows_right: usize,
    runs: usize,
    found: usize,
}

pub(super) struct Scorer {
    /// The model's classes, and then any other labels.
    labels: Vec<String>,
    background: Option<usize>,
    by_label: Vec<Tally>,
    given_runs: usize,
    matches: usize,
    false_alarms: usize,
    delays: Vec<f64>,
    /// How long the labelled rows last in all.
    pub duration: f64,
}

impl Scorer {
    pub fn new(labels: Vec<String>, background: Option<usize>) -> Self {
        let by_label = vec![Tally::default(); labels.len()];
        let (given_runs, matches, false_alarms) = (0, 0, 0);
        Self { labels, background, by_label, given_runs, matches, false_alarms, delays: Vec::new(), duration: 0.0 }
    }

    /// Adds a recording. `given` may have holes, which count as having no label.
    pub fn add(&mut self, truth: &[Run], given: &[Run]) {
        let pieces = intersect(truth, given);
        let given_runs = || pieces.chunk_by(|a, b| a.given == b.given);
        // For each piece, the length and the start of the timeline's run that it lies in.
        let within = Vec::from_iter(given_runs().flat_map(|run| vec![(rows_of(run), run[0].start); run.len()]));
        let is_event = |label: Option<usize>| self.background.is_some() && label.is_some() && label != self.background;

        let mut first = 0;
        for run in pieces.chunk_by(|a, b| a.truth == b.truth) {
            let (rows, tally) = (rows_of(run), &mut self.by_label[run[0].truth]);
            let right = Vec::from_iter(run.iter().zip(&within[first..]).filter(|(piece, _)| piece.is_right()));
            tally.rows += rows;
            tally.rows_right += right.iter().map(|(piece, _)| piece.rows).sum::<usize>();
            tally.runs += 1;
            tally.found += usize::from(!right.is_empty());
            let is_match = |shared: usize, given_rows: usize| 2 * shared > rows + given_rows - shared;
            self.matches += right.iter().filter(|(piece, (given_rows, _))| is_match(piece.rows, *given_rows)).count();
            if let Some((_, (_, start))) = right.first().filter(|_| is_event(Some(run[0].truth))) {
                self.delays.push(start - run[0].start);
            }
            first += run.len();
        }
        self.given_runs += given_runs().count();
        let is_false_alarm = |run: &&[Piece]| is_event(run[0].given) && !run.iter().any(Piece::is_right);
        self.false_alarms += given_runs().filter(is_false_alarm).count();
    }

    /// The figures, if any row had a label. Without `seconds_per_unit`, the times count rows.
    pub fn figures(mut self, seconds_per_unit: Option<f64>) -> Option<SegmentFigures> {
        let share = |part: usize, whole: usize| part as f64 / whole as f64;
        let total = |count: fn(&Tally) -> usize| self.by_label.iter().map(count).sum::<usize>();
        let (labelled_rows, true_runs) = (total(|tally| tally.rows), total(|tally| tally.runs));
        self.delays.sort_by(f64::total_cmp);
        let events = self.background.map(|background| {
            let (events, found) = (true_runs - self.by_label[background].runs, self.delays.len());
            let median =
                if found == 0 { f64::NAN } else { self.delays[found / 2].midpoint(self.delays[(found - 1) / 2]) };
            let hours = seconds_per_unit.map_or(f64::NAN, |unit| self.duration * unit / 3600.0);
            EventFigures {
                events,
                event_recall: share(found, events),
                false_alarms: self.false_alarms,
                false_alarms_an_hour: self.false_alarms as f64 / hours,
                delay: median * seconds_per_unit.unwrap_or(1.0),
            }
        });
        let of_class = |(label, tally): (&String, &Tally)| ClassFigures {
            label: label.clone(),
            rows: tally.rows,
            rows_right: share(tally.rows_right, tally.rows),
            true_runs: tally.runs,
            found: tally.found,
        };
        (labelled_rows > 0).then(|| SegmentFigures {
            labelled_rows,
            rows_right: share(total(|tally| tally.rows_right), labelled_rows),
            true_runs,
            runs: self.given_runs,
            segment_f1: share(2 * self.matches, true_runs + self.given_runs),
            events,
            classes: self.labels.iter().zip(&self.by_label).filter(|(_, tally)| tally.rows > 0).map(of_class).collect(),
        })
    }
}

impl Piece {
    fn is_right(&self) -> bool {
        self.given == Some(self.truth)
    }
}

fn rows_of(pieces: &[Piece]) -> usize {
    pieces.iter().map(|piece| piece.rows).sum()
}

/// The labelled rows in order, divided wherever the true or the given label changes.
fn intersect(truth: &[Run], mut given: &[Run]) -> Vec<Piece> {
    let mut pieces: Vec<Piece> = Vec::new();
    for (run, label) in truth.iter().filter_map(|run| Some((run, run.label?))) {
        let mut row = run.rows.start;
        while row < run.rows.end {
            given = &given[given.partition_point(|other| other.rows.end <= row)..];
            let (end, start, other) = match given.first() {
                Some(other) if other.rows.start <= row => (other.rows.end, other.start.max(run.start), other.label),
                Some(other) => (other.rows.start, run.start, None),
                None => (run.rows.end, run.start, None),
            };
            let rows = end.min(run.rows.end) - row;
            match pieces.last_mut() {
                Some(piece) if (piece.truth, piece.given) == (label, other) => piece.rows += rows,
                _ => pieces.push(Piece { rows, start, truth: label, given: other }),
            }
            row += rows;
        }
    }
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A character a row, two seconds apart: a digit is a label, and anything else is none.
    fn runs(text: &str) -> Vec<Run> {
        let mut row = 0;
        let run = |same: &[u8]| {
            let label = char::from(same[0]).to_digit(10).map(|digit| digit as usize);
            row += same.len();
            Run { rows: row - same.len()..row, start: 2.0 * (row - same.len()) as f64, label }
        };
        text.as_bytes().chunk_by(|a, b| a == b).map(run).collect()
    }

    #[test]
    fn the_figures_are_those_counted_by_eye() {
        let mut scorer = Scorer::new(["quiet", "knock", "bang"].map(String::from).into(), Some(0));
        scorer.add(&runs("0001111000..00220000"), &runs("00001111001100000200"));
        scorer.add(&runs("0000"), &[]);
        scorer.duration = 44.0;
        let figures = scorer.figures(Some(1.0)).unwrap();
        assert_eq!((figures.labelled_rows, figures.rows_right), (22, 13.0 / 22.0));
        // The first two runs match, and the third has just half. The knock in the unlabelled rows counts for nothing.
        assert_eq!((figures.true_runs, figures.runs, figures.segment_f1), (6, 6, 4.0 / 12.0));
        let events = figures.events.unwrap();
        assert_eq!((events.events, events.event_recall, events.false_alarms, events.delay), (2, 0.5, 1, 2.0));
        assert_eq!(events.false_alarms_an_hour, 1.0 / (44.0 / 3600.0));
    }
}
