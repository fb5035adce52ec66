//! What a lift adds for sound and vibration: frames and bands to suit the cases, and a layer on their spectrograms.

use fitting::Seed;
use pathlearn_runtime::{
    Bands, COLUMN_BANDS, COSINES, Frames, Grid, MAX_CELLS, MAX_FRAME, MIN_FRAME, spectra, spectrogram,
};
use paths::{Paths, PathsBuilder, Scaling};
use rayon::prelude::*;

use crate::Error;
use crate::case::{Borrowed, grown};
use crate::layer::{Layer, median};
use crate::listen::{Heard, ramp};
use crate::recipe::Character;

/// The most bands in the spectrum of a whole case, and in that of its envelope.
const SEGMENT_BANDS: usize = 192;
const ENVELOPE_BANDS: usize = 64;
/// The envelope has this many points in a frame of the spectrogram, and at most this many in a frame of its own.
const ENVELOPE_RATE: usize = 32;
const ENVELOPE_FRAME: usize = 1024;
/// The envelope's bands widen from this share of its highest frequency on, which allows for a change of speed.
const ENVELOPE_KNEE: f64 = 0.1;
/// The most cases, and the most observations in them, that give the character and on which the second layer is drawn.
const SAMPLE_CASES: usize = 128;
const SAMPLE_OBSERVATIONS: usize = 1 << 22;
/// Cases are steady if their log power deviates over time by less than the first, and are events from the second on.
const UNREST: [f64; 2] = [0.3, 0.7];
/// That power is a mean over so many columns, so that a machine's knocks do not count as events.
const UNREST_COLUMNS: usize = 4;
/// Cases have no rhythm if no band of their envelopes has a mean line above the first, which noise nearly reaches.
/// They clearly have one from the second on.
const RHYTHM: [f64; 2] = [0.12, 0.4];
/// The lowest bands do not count there, since any slow swell stands out in them.
const SLOW_BANDS: usize = 4;

/// The numbers of a [`pathlearn_runtime::Sound`], and what its training cases were like.
#[derive(Clone, Debug, PartialEq)]
pub struct Sound {
    /// From a case to its spectrogram and spectra.
    pub analyser: Analyser,
    /// The layer that reads the spectrogram.
    pub second: Layer,
    /// What the first weights of the features follow.
    pub character: Character,
}

/// The numbers of a [`pathlearn_runtime::Analyser`], which says what each is. Bands are given by their corners.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Analyser {
    pub channels: Vec<u32>,
    pub step: f64,
    pub column: Vec<u16>,
    pub most_columns: usize,
    pub segment: Vec<u16>,
    pub envelope: Vec<u16>,
    pub envelope_block: usize,
}

impl Sound {
    /// `paths` are in random order, and `grid` is the first layer's.
    pub(crate) fn fit(
        paths: &Paths<'_>,
        grid: &Grid<'_>,
        heard: &Heard,
        effort: f64,
        seed: Seed,
    ) -> Result<Self, Error> {
        let analyser = Analyser::new(heard);
        let cases = (SAMPLE_OBSERVATIONS / (heard.samples * heard.channels.len())).clamp(4, SAMPLE_CASES);
        let sample = paths.select(0..cases.min(paths.len()));
        let spectrograms = analyser.spectrograms(grid, &sample)?;
        let all = Vec::from_iter(0..spectrograms.channel_count() as u32);
        let second =
            Layer::bare(&spectrograms, Scaling::fit(&spectrograms)).with_neurons(&spectrograms, &all, effort, seed)?;
        let loudness = spectrograms.iter().flat_map(|path| path.channels().step_by(COSINES));
        let steadiness = 1.0 - ramp(median(loudness.map(|series| unrest(series.values))), UNREST);
        let rhythm = ramp(analyser.strongest_rhythm(grid, &sample), RHYTHM);
        Ok(Self { analyser, second, character: Character { likeness: heard.likeness, steadiness, rhythm } })
    }

    pub(crate) fn view(&self) -> pathlearn_runtime::Sound<'_> {
        pathlearn_runtime::Sound { analyser: self.analyser.view(), second: self.second.view() }
    }
}

impl Analyser {
    /// Every size follows from the length of a typical case, so the rate in hertz need not be known.
    fn new(heard: &Heard) -> Self {
        let size = |points: usize, most: usize| points.next_power_of_two().clamp(MIN_FRAME, most);
        // A frame then resolves about as many frequencies as the case has frames.
        let frame = size(2 * heard.samples.isqrt(), MAX_FRAME / 2);
        let envelope_block = frame / ENVELOPE_RATE;
        // The mel scale bends likewise near the typical frequency of speech.
        let knee = heard.frequency.max(4.0 / frame as f64);
        Self {
            channels: heard.channels.iter().map(|&channel| channel as u32).collect(),
            step: heard.step,
            column: corners(frame, COLUMN_BANDS, knee),
            // As on the grid, a case keeps its pace up to four times the typical duration.
            most_columns: (4 * Frames::new(heard.samples, frame).count).min(MAX_CELLS),
            segment: corners(size(heard.samples, MAX_FRAME), SEGMENT_BANDS, knee),
            envelope: corners(size(heard.samples / envelope_block, ENVELOPE_FRAME), ENVELOPE_BANDS, ENVELOPE_KNEE),
            envelope_block,
        }
    }

    fn view(&self) -> pathlearn_runtime::Analyser<'_> {
        pathlearn_runtime::Analyser {
            channels: &self.channels,
            step: self.step,
            column: Bands { corners: &self.column },
            most_columns: self.most_columns,
            segment: Bands { corners: &self.segment },
            envelope: Bands { corners: &self.envelope },
            envelope_block: self.envelope_block,
        }
    }

    fn spectrograms(&self, grid: &Grid<'_>, paths: &Paths<'_>) -> Result<Paths<'static>, Error> {
        let analyser = self.view();
        let of_case = |scratch: &mut Vec<f32>, case: usize| {
            let (borrowed, scratch) = (Borrowed::new(paths.get(case)), grown(scratch, spectrogram::room(&analyser)));
            spectrogram::with(&analyser, grid, borrowed.case(), scratch, |spectrogram, _| {
                let channels = Vec::from_iter(spectrogram.channels.iter().map(|channel| channel.values.to_vec()));
                (spectrogram.duration, channels)
            })
        };
        let spectrograms: Vec<_> = (0..paths.len()).into_par_iter().map_init(Vec::new, of_case).collect();
        let mut builder = PathsBuilder::new(COSINES * self.channels.len());
        for (duration, channels) in spectrograms {
            let spacing = if duration > 0.0 { duration / (channels[0].len() - 1) as f64 } else { 1.0 };
            builder.push_spaced(&Vec::from_iter(channels.iter().map(Vec::as_slice)), spacing)?;
        }
        Ok(builder.finish())
    }

    /// The greatest mean over the cases of a band's line. Each mean leaves out its highest case, which may be chance.
    fn strongest_rhythm(&self, grid: &Grid<'_>, paths: &Paths<'_>) -> f64 {
        let analyser = self.view();
        let first = 2 * self.channels.len() * analyser.segment.count();
        let width = first + self.channels.len() * analyser.envelope.count();
        let mut rows = vec![0.0; paths.len() * width];
        rows.par_chunks_mut(width).enumerate().for_each_init(Vec::new, |scratch, (case, row)| {
            let (borrowed, scratch) = (Borrowed::new(paths.get(case)), grown(scratch, spectra::room(&analyser)));
            spectra::features(&analyser, grid, borrowed.case(), scratch, row);
        });
        let of_band = |band: usize| {
            let lines = rows.chunks(width).map(|row| f64::from(row[band]));
            (lines.clone().sum::<f64>() - lines.fold(0.0, f64::max)) / (paths.len() - 1).max(1) as f64
        };
        let is_fast_enough = |band: &usize| (band - first) % analyser.envelope.count() >= SLOW_BANDS;
        (first..width).filter(is_fast_enough).map(of_band).fold(0.0, f64::max)
    }
}

/// The corners of so many `bands` for a frame of this `size`, or of as many as it has room for.
/// They are evenly spaced in log(f + `knee`), for f from 0 to 1, and no two are the same.
fn corners(size: usize, bands: usize, knee: f64) -> Vec<u16> {
    let (highest, steps) = (size / 2, (bands + 1).min(size / 2));
    let mut corners = vec![0];
    for step in 1..=steps {
        let frequency = knee * ((1.0 + 1.0 / knee).powf(step as f64 / steps as f64) - 1.0);
        corners.push(((frequency * highest as f64).round() as u16).max(corners[step - 1] + 1));
    }
    corners
}

/// The deviation over time of a spectrogram's mean log power.
fn unrest(loudness: &[f64]) -> f64 {
    let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
    let overall = mean(loudness);
    let squares = loudness.chunks(UNREST_COLUMNS).map(|block| (mean(block) - overall).powi(2) * block.len() as f64);
    (squares.sum::<f64>() / loudness.len() as f64).sqrt()
}
