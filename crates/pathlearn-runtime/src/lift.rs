//! The map from a case to its features.

use crate::analyser::{Analyser, COSINES};
use crate::case::Case;
use crate::covariate::Covariate;
use crate::flaw::Flaw;
use crate::layer::{Layer, LayerFeature};
use crate::parts::{FULL, MEDIUM};
use crate::sink::Sink;
use crate::{spectra, spectrogram};

/// What some consecutive features measure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FeatureKind {
    /// Something in the case itself.
    FirstLayer(LayerFeature),
    /// Something in its spectrogram.
    SecondLayer(LayerFeature),
    /// The log power in narrow bands, over the whole case.
    Spectrum,
    /// How far that power stands out from its neighbours': the case's tones.
    Tones,
    /// The same in the spectrum of the envelope: the rates at which something knocks or throbs.
    Rhythms,
    /// The [`Covariate`] with this index.
    Covariate(usize),
}

/// A map from any case to a fixed number of features. Once it passes [`Self::check`], they are always finite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lift<'a> {
    /// The layer that reads the case itself.
    pub first: Layer<'a>,
    /// What a lift for sound or vibration adds.
    pub sound: Option<Sound<'a>>,
    /// What is known of a case as a whole. Their features come last.
    pub covariates: &'a [Covariate],
}

/// The part of a [`Lift`] that reads frequencies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sound<'a> {
    /// From a case to its spectrogram and spectra.
    pub analyser: Analyser<'a>,
    /// The layer that reads the spectrogram.
    pub second: Layer<'a>,
}

impl Lift<'_> {
    /// Refuses parts that do not belong together, or whose numbers could overflow.
    pub fn check(&self) -> Result<(), Flaw> {
        self.first.check()?;
        self.known().iter().try_for_each(Covariate::check)?;
        let Some(Sound { analyser, second }) = self.heard() else { return Ok(()) };
        analyser.check(self.first.grid.channels())?;
        second.check()?;
        let matches = second.grid.channels() == COSINES * analyser.channels.len();
        Flaw::unless(matches, "the second layer is for another spectrogram")
    }

    /// Its covariates. Like the next, this lets a build leave out the code for them.
    pub(crate) fn known(&self) -> &[Covariate] {
        if MEDIUM { self.covariates } else { &[] }
    }

    fn heard(&self) -> Option<&Sound<'_>> {
        self.sound.as_ref().filter(|_| FULL)
    }

    /// The kinds of feature in their order, each with its count.
    pub fn layout(&self) -> impl Iterator<Item = (FeatureKind, usize)> {
        let first = self.first.layout().map(|(kind, count)| (FeatureKind::FirstLayer(kind), count));
        let covariates = self.known().iter().enumerate();
        let covariates = covariates.map(|(index, covariate)| (FeatureKind::Covariate(index), covariate.width()));
        first.chain(self.sound.iter().flat_map(Sound::layout)).chain(covariates)
    }

    /// The number of features.
    pub fn width(&self) -> usize {
        let of_sound = self.heard().map_or(0, |sound| sound.second.width() + sound.spectra_width());
        self.first.width() + of_sound + self.known().iter().map(Covariate::width).sum::<usize>()
    }

    /// The numbers of scratch space that a case of this duration needs. An infinite duration gives the most.
    pub fn room(&self, duration: f64) -> usize {
        let for_path = self.first.room(duration).max(self.heard().map_or(0, Sound::room));
        self.known().iter().map(Covariate::width).fold(for_path, usize::max)
    }

    /// Writes the [`Self::width`] features of a case with the first layer's channels, working in [`Self::room`] numbers.
    /// A covariate that the case lacks is a gap.
    pub fn features(&self, case: Case<'_>, scratch: &mut [f32], out: &mut [f32]) {
        self.features_into(case, scratch, &mut Sink::Row(out));
    }

    pub(crate) fn features_into(&self, case: Case<'_>, scratch: &mut [f32], sink: &mut Sink<'_>) {
        self.first.features(case, scratch, 0, sink);
        let mut next = self.first.width();
        if let Some(sound @ Sound { analyser, second }) = self.heard() {
            spectrogram::with(analyser, &self.first.grid, case, scratch, |spectrogram, scratch| {
                second.features(spectrogram, scratch, next, sink);
            });
            let (of_spectra, scratch) = scratch.split_at_mut(sound.spectra_width());
            spectra::features(analyser, &self.first.grid, case, scratch, of_spectra);
            sink.put(next + second.width(), of_spectra);
            next += second.width() + of_spectra.len();
        }
        for (index, covariate) in self.known().iter().enumerate() {
            let own = &mut scratch[..covariate.width()];
            covariate.features(case.covariates.get(index).copied().unwrap_or(f64::NAN), own);
            sink.put(next, own);
            next += own.len();
        }
    }
}

impl Sound<'_> {
    fn layout(&self) -> impl Iterator<Item = (FeatureKind, usize)> {
        let Analyser { channels, segment, envelope, .. } = self.analyser;
        self.second.layout().map(|(kind, count)| (FeatureKind::SecondLayer(kind), count)).chain([
            (FeatureKind::Spectrum, channels.len() * segment.count()),
            (FeatureKind::Tones, channels.len() * segment.count()),
            (FeatureKind::Rhythms, channels.len() * envelope.count()),
        ])
    }

    fn room(&self) -> usize {
        let for_second = spectrogram::room(&self.analyser) + self.second.room(f64::INFINITY);
        for_second.max(self.spectra_width() + spectra::room(&self.analyser))
    }

    fn spectra_width(&self) -> usize {
        self.analyser.channels.len() * (2 * self.analyser.segment.count() + self.analyser.envelope.count())
    }
}
