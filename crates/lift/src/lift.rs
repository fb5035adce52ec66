//! The fitted map from a path to its features.

use std::ops::RangeInclusive;

use fitting::ridge::FeatureSet;
use fitting::{Goal, Seed};
use pathlearn_runtime::{Covariate, CovariateKind, Flaw};
use paths::{Scaling, Store};
use rand::seq::SliceRandom;

use crate::Error;
use crate::case::{blank_rows, grown, write_rows};
use crate::covariates::{self, check_count, fit_covariates};
use crate::draw::factor_for_few_cases;
use crate::layer::Layer;
use crate::listen::listen;
use crate::recipe::{Character, prior_weights};
use crate::sound::Sound;
use crate::telling::telling_channels;

/// The efforts that a lift can be drawn with.
pub const EFFORTS: RangeInclusive<f64> = 0.1..=16.0;

/// With up to so many cases, the number of neurons depends on the kind of goal.
const FEW_CASES: usize = 3072;

/// Everything that defines a [`Lift`].
#[derive(Clone, Debug, PartialEq)]
pub struct Parts {
    /// The layer that reads the case itself.
    pub first: Layer,
    /// What is added if the training cases look like sound or vibration.
    pub sound: Option<Sound>,
    /// What is known of a case as a whole.
    pub covariates: Vec<Covariate>,
}

/// A map from any path to a fixed number of features. A case's features depend on that case alone.
#[derive(Clone, Debug, PartialEq)]
pub struct Lift(Parts);

/// The order in which a fit samples its cases. It is shuffled, so a file sorted by label does no harm.
pub(crate) fn sampling_order(cases: usize, seed: Seed) -> Vec<usize> {
    let mut order: Vec<usize> = (0..cases).collect();
    order.shuffle(&mut seed.child(0).rng());
    order
}

impl Lift {
    /// Fixes the grid, and draws neurons to suit a sample of the cases. Their number, and the time, grow with `effort`.
    pub fn fit(store: &dyn Store, effort: f64, seed: Seed) -> Result<Self, Error> {
        Ok(Self::fit_for(store, None, effort, seed)?.0)
    }

    /// As [`Self::fit`]. With a `goal`, nearly all neurons read only the channels that tell of it, which it returns too.
    pub(crate) fn fit_for(
        store: &dyn Store,
        goal: Option<&Goal>,
        effort: f64,
        seed: Seed,
    ) -> Result<(Self, Vec<u32>), Error> {
        if !EFFORTS.contains(&effort) {
            return Err(Error::Effort { value: effort });
        }
        let order = sampling_order(store.cases(), seed);
        let paths = store.first_chunk(&order)?;
        if paths.observations() == 0 {
            return Err(Error::Empty);
        }
        let heard = listen(&paths);
        // The second layer takes the place of up to half the first, which costs the most on long cases.
        let share = heard.as_ref().map_or(1.0, |heard| 1.0 - heard.likeness / 2.0);
        let bare = Layer::bare(&paths, Scaling::fit(&paths));
        let telling = match goal {
            Some(goal) => telling_channels(bare.view(), &paths, &goal.select(&order[..paths.len()]), seed.child(4))?,
            None => (0..paths.channel_count() as u32).collect(),
        };
        let of_few_cases = goal.filter(|_| store.cases() <= FEW_CASES);
        let share = share * of_few_cases.map_or(1.0, |goal| factor_for_few_cases(goal, &bare.view().grid));
        let first = bare.with_neurons(&paths, &telling, share * effort, seed.child(1))?;
        let sound = heard.map(|heard| Sound::fit(&paths, &first.view().grid, &heard, effort, seed.child(2)));
        Ok((Self::from_parts(Parts { sound: sound.transpose()?, first, covariates: Vec::new() })?, telling))
    }

    /// Adds features for the store's covariates, which are of these `kinds`.
    pub fn with_covariates(self, store: &dyn Store, kinds: &[CovariateKind]) -> Result<Self, Error> {
        Self::from_parts(Parts { covariates: fit_covariates(store, kinds)?, ..self.0 })
    }

    /// Checks stored parts.
    pub fn from_parts(parts: Parts) -> Result<Self, Error> {
        let lift = Self(parts);
        lift.view().check().map_err(Error::Flawed)?;
        let Character { likeness, steadiness, rhythm } = lift.character();
        if ![likeness, steadiness, rhythm].iter().all(|share| (0.0..=1.0).contains(share)) {
            return Err(Error::Flawed(Flaw("a number in the character of the sound is not from 0 to 1")));
        }
        Ok(lift)
    }

    /// What [`Self::from_parts`] takes.
    pub fn parts(&self) -> &Parts {
        &self.0
    }

    /// The form that the runtime applies.
    pub fn view(&self) -> pathlearn_runtime::Lift<'_> {
        let Parts { first, sound, covariates } = &self.0;
        pathlearn_runtime::Lift { first: first.view(), sound: sound.as_ref().map(Sound::view), covariates }
    }

    /// The number of features.
    pub fn width(&self) -> usize {
        self.view().width()
    }

    /// The columns of each kind of feature, with the weight that a readout should give it before seeing labels.
    /// They follow the runtime's layout up to the covariates, which come last and have sets of their own.
    pub fn feature_sets(&self) -> Vec<FeatureSet> {
        let (kinds, counts): (Vec<_>, Vec<_>) =
            pathlearn_runtime::Lift { covariates: &[], ..self.view() }.layout().unzip();
        let mut end = 0;
        let set = |(count, weight)| {
            end += count;
            FeatureSet { columns: end - count..end, weight }
        };
        let mut sets: Vec<FeatureSet> =
            counts.into_iter().zip(prior_weights(&kinds, self.character())).map(set).collect();
        sets.extend(covariates::feature_sets(&self.0.covariates, end, sets.iter().map(|set| set.weight).sum()));
        sets
    }

    /// The features of every case, a row of [`Self::width`] a case.
    pub fn transform(&self, store: &dyn Store) -> Result<Vec<f32>, Error> {
        self.features(store, &Vec::from_iter(0..store.cases()))
    }

    /// Those of some `cases`.
    pub(crate) fn features(&self, store: &dyn Store, cases: &[usize]) -> Result<Vec<f32>, Error> {
        let mut rows = blank_rows(cases.len(), self.width());
        self.write_features(store, cases, &mut rows)?;
        Ok(rows)
    }

    pub(crate) fn write_features(&self, store: &dyn Store, cases: &[usize], rows: &mut [f32]) -> Result<(), Error> {
        self.check(store)?;
        let lift = self.view();
        write_rows(store, cases, rows, |case, scratch, row| {
            lift.features(case, grown(scratch, lift.room(case.duration)), row);
        })
    }

    fn character(&self) -> Character {
        self.0.sound.as_ref().map(|sound| sound.character).unwrap_or_default()
    }

    /// Refuses cases whose channels or covariates are not those of training.
    pub(crate) fn check(&self, store: &dyn Store) -> Result<(), Error> {
        check_count(store, self.0.covariates.len())?;
        let (expected, found) = (self.0.first.scaling.centres().len(), store.channels());
        if expected == found { Ok(()) } else { Err(Error::Channels { expected, found }) }
    }
}
