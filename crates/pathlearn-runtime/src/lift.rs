//! The map from a case to its features.

use crate::analyser::{Analyser, COSINES};
use crate::case::Case;
use crate::covariate::Covariate;
use crate::flaw::Flaw;
use crate::layer::{Layer, LayerFeature};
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
        self.covariates.iter().try_for_each(Covariate::check)?;
        let Some(Sound { analyser, second }) = &self.sound else { return Ok(()) };
        analyser.check(self.first.grid.channels())?;
        second.check()?;
        let matches = second.grid.channels() == COSINES * analyser.channels.len();
        Flaw::unless(matches, "the second layer is for another spectrogram")
    }

    /// The kinds of feature in their order, each with its count.
    pub fn layout(&self) -> impl Iterator<Item = (FeatureKind, usize)> {
        let first = self.first.layout().map(|(kind, count)| (FeatureKind::FirstLayer(kind), count));
        let covariates = self.covariates.iter().enumerate();
        let covariates = covariates.map(|(index, covariate)| (FeatureKind::Covariate(index), covariate.width()));
        first.chain(self.sound.iter().flat_map(Sound::layout)).chain(covariates)
    }

    /// The number of features.
    pub fn width(&self) -> usize {
        self.layout().map(|(_, count)| count).sum()
    }

    /// The numbers of scratch space that a case of this duration needs. An infinite duration gives the most.
    pub fn room(&self, duration: f64) -> usize {
        self.first.room(duration).max(self.sound.as_ref().map_or(0, Sound::room))
    }

    /// Writes the [`Self::width`] features of a case with the first layer's channels, working in [`Self::room`] numbers.
    /// A covariate that the case lacks is a gap.
    pub fn features(&self, case: Case<'_>, scratch: &mut [f32], out: &mut [f32]) {
        let of_covariates: usize = self.covariates.iter().map(Covariate::width).sum();
        let (of_path, mut rest) = out.split_at_mut(out.len() - of_covariates);
        self.path_features(case, scratch, of_path);
        for (index, covariate) in self.covariates.iter().enumerate() {
            let (own, later) = rest.split_at_mut(covariate.width());
            covariate.features(case.covariates.get(index).copied().unwrap_or(f64::NAN), own);
            rest = later;
        }
    }

    fn path_features(&self, case: Case<'_>, scratch: &mut [f32], out: &mut [f32]) {
        let Some(Sound { analyser, second }) = &self.sound else { return self.first.features(case, scratch, out) };
        let (of_first, rest) = out.split_at_mut(self.first.width());
        let (of_second, of_spectra) = rest.split_at_mut(second.width());
        self.first.features(case, scratch, of_first);
        spectrogram::with(analyser, &self.first.grid, case, scratch, |spectrogram, scratch| {
            second.features(spectrogram, scratch, of_second);
        });
        spectra::features(analyser, &self.first.grid, case, scratch, of_spectra);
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
        for_second.max(spectra::room(&self.analyser))
    }
}
