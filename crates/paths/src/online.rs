//! The moments of one case, an observation at a time, in constant memory.

use pathlearn_runtime::running_mean;

use crate::join::add_piece;
use crate::kernel::Run;
use crate::path::{Series, Stamps};
use crate::{Channel, Clock, Error, Legendre, Times};

/// How many observations a channel keeps before it folds them into its moments.
const KEPT: usize = 33;

/// A case that is still arriving. Its moments equal, to rounding, those of the same observations in a batch.
///
/// Memory is O(terms) a channel, however many observations have come.
#[derive(Clone, Debug)]
pub struct Online {
    legendre: Legendre,
    /// The first and the latest stamp, as given.
    span: Option<(f64, f64)>,
    rows: usize,
    tracks: Vec<Track>,
}

/// One channel: its latest observations, and the moments of what came before them.
#[derive(Clone, Debug, Default)]
struct Track {
    times: Vec<f64>,
    values: Vec<f64>,
    /// How many values the latest one averages.
    repeats: f64,
    /// The channel's first value, once it has left `values`.
    first: f64,
    /// The moments of x − `values[0]` from the start of the case to `times[0]`. Empty until the first fold.
    past: Vec<f64>,
}

impl Online {
    /// A case with no observations yet.
    pub fn new(legendre: &Legendre, channels: usize) -> Self {
        Self { legendre: legendre.clone(), span: None, rows: 0, tracks: vec![Track::default(); channels] }
    }

    /// Takes one value of each channel. NaN is a gap, and values at a repeated stamp are averaged.
    ///
    /// A stamp before the latest one is refused. A refused row changes nothing.
    pub fn push(&mut self, time: f64, row: &[f64]) -> Result<(), Error> {
        Error::check_channels(self.tracks.len(), row.len())?;
        self.take(time, 0, row)
    }

    /// As [`Self::push`], with a gap in every channel but one.
    pub fn observe(&mut self, channel: usize, time: f64, value: f64) -> Result<(), Error> {
        Error::check_channels(self.tracks.len(), self.tracks.len().max(channel.saturating_add(1)))?;
        self.take(time, channel, &[value])
    }

    /// The time from the first stamp to the latest.
    pub fn duration(&self) -> f64 {
        self.span.map_or(0.0, |(start, latest)| latest - start)
    }

    /// The moments so far, laid out as (channel, degree). O(terms²) a channel.
    pub fn moments(&self) -> Result<Vec<f64>, Error> {
        let (terms, clock) = (self.legendre.terms(), self.legendre.clock());
        let mut out = vec![0.0; self.tracks.len() * terms];
        let mut scratch = Vec::new();
        for (track, out) in self.tracks.iter().zip(out.chunks_exact_mut(terms)) {
            track.moments(&self.legendre, clock, self.duration(), out, &mut scratch);
        }
        Error::check_finite(out)
    }

    /// The partial signature so far, laid out as (channel, level).
    pub fn signature(&self) -> Result<Vec<f64>, Error> {
        self.legendre.signature_from_moments(&self.moments()?)
    }

    fn take(&mut self, time: f64, first_channel: usize, values: &[f64]) -> Result<(), Error> {
        let (start, latest) = self.span.unwrap_or((time, time));
        if !(time - start).is_finite() {
            return Err(Error::Stamp { case: 0, value: time });
        }
        if time < latest {
            return Err(Error::OutOfOrder { time, latest });
        }
        if let Some(at) = values.iter().position(|value| value.is_infinite()) {
            return Err(Error::Value { case: 0, channel: first_channel + at, point: self.rows, value: values[at] });
        }
        (self.span, self.rows) = (Some((start, time)), self.rows + 1);
        for (track, &value) in self.tracks[first_channel..].iter_mut().zip(values) {
            if !value.is_nan() {
                track.push(&self.legendre, time - start, value);
            }
        }
        Ok(())
    }
}

impl Track {
    fn push(&mut self, legendre: &Legendre, time: f64, value: f64) {
        if let Some(mean) = self.values.last_mut().filter(|_| self.times.last() == Some(&time)) {
            self.repeats += 1.0;
            *mean = running_mean(*mean, value, self.repeats);
            return;
        }
        if self.values.len() == KEPT {
            self.fold(legendre);
        }
        self.times.push(time);
        self.values.push(value);
        self.repeats = 1.0;
    }

    /// Moves all observations but the latest into `past`.
    fn fold(&mut self, legendre: &Legendre) {
        let (duration, mut past) = (self.times[KEPT - 1], vec![0.0; legendre.terms()]);
        self.moments(legendre, Clock::UNIT, duration, &mut past, &mut Vec::new());
        past[0] -= self.values[KEPT - 1];
        if self.past.is_empty() {
            self.first = self.values[0];
        }
        self.past = past;
        self.times.drain(..KEPT - 1);
        self.values.drain(..KEPT - 1);
    }

    /// Writes the channel's moments over the zeros in `moments`.
    fn moments(&self, family: &Legendre, clock: Clock, duration: f64, moments: &mut [f64], scratch: &mut Vec<f64>) {
        // The recent observations come first. They hold `values[0]` back to the start, which `past` then corrects.
        let (stamps, values) = (Channel { times: Times::At(&self.times), values: &self.values }, &self.values);
        let series = &[Series { offset: 0, len: values.len(), stamps: Stamps::From(0) }];
        Run { clock, family, duration, stamps, series, values }.integrate(moments, scratch);
        if self.past.is_empty() {
            return;
        }
        let (lead, share) = (1.0 - clock.remaining(duration, 0.0), self.times[0] / clock.covered(duration));
        let root = |share: f64| (share * clock.horizon()).sqrt();
        add_piece(&self.past.iter().map(|moment| moment * root(share)).collect::<Vec<_>>(), lead, share, moments);
        if lead > 0.0 {
            add_piece(&[(self.first - self.values[0]) * root(lead)], 0.0, lead, moments);
        }
    }
}
