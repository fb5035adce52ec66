//! Loads cases without their wild values and stamps.

use std::ops::RangeInclusive;

use paths::{Channel, Path, Paths, PathsBuilder, Rows, Store};
use serde::{Deserialize, Serialize};

use crate::Error;

/// The most rows of a case that can be left out for their stamps.
const STRAY_ROWS: usize = 2;

/// What is left out of any case that has it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Screen {
    /// The channels that have wild values, each with its rule.
    pub(super) rules: Vec<(usize, Rule)>,
    /// A step longer than this divides a stray row from the rest of its case.
    pub(super) longest_step: Option<f64>,
}

/// Which values of a channel become gaps.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Rule {
    /// Those below the one or above the other.
    Outside { least: f64, greatest: f64 },
    /// Those that differ by more than this from both neighbours, which do not differ so from each other.
    Jump(f64),
}

impl Rule {
    pub fn catches(self, values: &[f64], at: usize) -> bool {
        match self {
            Self::Outside { least, greatest } => values[at] < least || values[at] > greatest,
            Self::Jump(_) if values.len() < 3 => false,
            Self::Jump(most) => {
                // At an end, the two nearest stand for the neighbours.
                let first = at.saturating_sub(1).min(values.len() - 3);
                let mut others = (first..first + 3).filter(|&other| other != at).map(|other| values[other]);
                let (Some(a), Some(b)) = (others.next(), others.next()) else { return false };
                (values[at] - a).abs() > most && (values[at] - b).abs() > most && (a - b).abs() <= most
            }
        }
    }

    pub fn caught(self, values: &[f64]) -> impl Iterator<Item = f64> {
        (0..values.len()).filter(move |&at| self.catches(values, at)).map(|at| values[at])
    }
}

impl Screen {
    /// The times of a case without its stray rows, if it has any.
    pub(super) fn kept_span(&self, path: Path<'_>) -> Option<RangeInclusive<f64>> {
        let longest = self.longest_step.filter(|&longest| path.duration() > longest)?;
        let rows = Rows::new(path);
        let most = rows.times().chunk_by(|a, b| b - a <= longest).max_by_key(|run| run.len())?;
        let (first, last) = (most[0], most[most.len() - 1]);
        let is_stray = rows.times().len() - most.len() <= STRAY_ROWS.min(most.len());
        (is_stray && first.max(path.duration() - last) > longest).then_some(first..=last)
    }

    fn catches(&self, path: Path<'_>) -> bool {
        let has_wild = |&(channel, rule): &(usize, Rule)| rule.caught(path.channel(channel).values).next().is_some();
        self.rules.iter().any(has_wild) || self.kept_span(path).is_some()
    }

    fn push(&self, path: Path<'_>, builder: &mut PathsBuilder) -> Result<(), paths::Error> {
        if !self.catches(path) {
            return builder.push(path);
        }
        let span = self.kept_span(path).unwrap_or(0.0..=path.duration());
        let column = |(number, channel): (usize, Channel<'_>)| -> (Vec<f64>, Vec<f64>) {
            let rule = self.rules.iter().find(|rule| rule.0 == number).map(|rule| rule.1);
            let is_kept = |&at: &usize| {
                span.contains(&channel.time(at)) && !rule.is_some_and(|rule| rule.catches(channel.values, at))
            };
            let kept = (0..channel.len()).filter(is_kept).map(|at| (channel.time(at), channel.values[at]));
            // Gaps at both ends keep the span.
            let (first, last) = ((*span.start(), f64::NAN), (*span.end(), f64::NAN));
            [first].into_iter().chain(kept).chain([last]).unzip()
        };
        let columns: Vec<_> = path.channels().enumerate().map(column).collect();
        builder.push_stamped(&Vec::from_iter(columns.iter().map(|(times, values)| (&times[..], &values[..]))))?;
        builder.set_start(path.start() + span.start());
        Ok(())
    }

    /// Refuses cases that lack one of its channels.
    pub(crate) fn check(&self, channels: usize) -> Result<(), Error> {
        let needed = self.rules.iter().map(|(channel, _)| channel + 1).fold(channels, usize::max);
        Error::check_count("channels", needed, channels)
    }
}

/// Cases behind a [`Screen`]. Nothing is copied unless it catches something.
pub(crate) struct Screened<'a> {
    pub given: &'a dyn Store,
    pub screen: &'a Screen,
}

impl Store for Screened<'_> {
    fn cases(&self) -> usize {
        self.given.cases()
    }

    fn channels(&self) -> usize {
        self.given.channels()
    }

    fn bytes(&self, case: usize) -> usize {
        self.given.bytes(case)
    }

    fn load(&self, cases: &[usize]) -> Result<Paths<'_>, paths::Error> {
        let paths = self.given.load(cases)?;
        if !paths.iter().any(|path| self.screen.catches(path)) {
            return Ok(paths);
        }
        let mut builder = PathsBuilder::new(paths.channel_count());
        builder.reserve(paths.observations());
        paths.iter().try_for_each(|path| self.screen.push(path, &mut builder))?;
        Ok(builder.finish())
    }
}
