//! A model of normal cases alone. Its whole answer is how unlike them a new case is.

use crate::case::Case;
use crate::familiarity::{Familiarity, Tally, Verdict, as_byte};
use crate::flaw::Flaw;
#[allow(unused_imports)]
use crate::float::Float;
use crate::lift::Lift;
use crate::readout::{Standardiser, standardise};

/// A novelty detector. Once it passes [`Self::check`], its answers are always finite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Detector<'a> {
    /// From a case to its features.
    pub lift: Lift<'a>,
    /// The standardisation of those that are compared.
    pub standardiser: Standardiser<'a>,
    /// What the normal cases were like.
    pub familiarity: Familiarity<'a>,
    /// The unit in which each channel is held against its ranges.
    pub spreads: &'a [f64],
}

/// The novelty at a familiarity f: ln(1 − ln f). It is 0 at 1, and 1.72 at 0.01.
pub fn novelty_at(familiarity: f64) -> f64 {
    (1.0 - familiarity.max(f64::MIN_POSITIVE).ln()).ln()
}

impl Detector<'_> {
    /// Refuses parts that do not belong together, or whose numbers could overflow.
    pub fn check(&self) -> Result<(), Flaw> {
        self.lift.check()?;
        let (channels, width) = (self.lift.first.grid.channels(), self.lift.width());
        let compared = self.familiarity.landmarks.columns.len();
        let is_sound = |numbers: &[f32]| numbers.len() == compared && numbers.iter().all(|number| number.abs() <= 1e20);
        let Standardiser { centres, scales } = self.standardiser;
        Flaw::unless(is_sound(centres) && is_sound(scales), "the standardisation is not of these features")?;
        Flaw::unless(self.spreads.len() == channels, "the spreads are for other channels")?;
        self.familiarity.check(channels, width)
    }

    /// The numbers of scratch space that a case of this duration needs.
    pub fn room(&self, duration: f64) -> usize {
        self.lift.width() + self.lift.room(duration).max(self.familiarity.landmarks.room())
    }

    /// A case's novelty and its verdict, working in [`Self::room`] numbers.
    ///
    /// The novelty is [`novelty_at`] the familiarity. Where that has reached 1 or 0, the novelty still tells cases apart.
    pub fn judge(&self, case: Case<'_>, scratch: &mut [f32]) -> (f64, Verdict) {
        let (features, scratch) = scratch.split_at_mut(self.lift.width());
        self.lift.features(case, scratch, features);
        let oddness = self.oddness(features, scratch);
        let channels = case.channels.iter().map(|channel| channel.values);
        let verdict =
            self.familiarity.judge(oddness, Tally::each(channels, self.lift.first.grid.centres, self.spreads));
        let verdict = verdict.with_covariates(self.lift.covariates, case.covariates);
        let beyond = match verdict.familiarity {
            1.0.. => (oddness - self.familiarity.reference.quantiles[0]).min(0.0),
            ..f64::MIN_POSITIVE => {
                let severity = verdict.excess.map_or(0.0, |excess| excess.severity.min(f64::MAX));
                (1.0 + oddness.max(0.0)).ln() + (1.0 + severity).ln()
            }
            _ => 0.0,
        };
        (novelty_at(verdict.familiarity) + beyond, verdict)
    }

    /// A training case is not compared with itself, so the odd ones among the training cases can be found too.
    fn oddness(&self, features: &[f32], scratch: &mut [f32]) -> f64 {
        let landmarks = self.familiarity.landmarks;
        let (bytes, Standardiser { centres, scales }) = (bytemuck::cast_slice_mut(scratch), self.standardiser);
        for (at, &column) in landmarks.columns.iter().enumerate() {
            bytes[at] = as_byte(standardise(features[column as usize], centres[at], scales[at]));
        }
        let bytes = &bytes[..landmarks.columns.len()];
        let itself = landmarks.bytes.chunks_exact(bytes.len()).position(|landmark| landmark == bytes);
        landmarks.remoteness(bytes, |landmark| Some(landmark) != itself)
    }
}
