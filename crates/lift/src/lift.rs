//! The fitted map from a path to its features.

use std::ops::RangeInclusive;

use fitting::Seed;
use fitting::ridge::FeatureSet;
use pathlearn_runtime::summary::{self, Knots};
use pathlearn_runtime::{Bank, Bundle, Grid, MAX_CELLS, MIN_CELLS, Term};
use paths::{ChunkSize, Paths, Scaling, Store};
use rand::seq::SliceRandom;
use rayon::prelude::*;

use crate::case::{Borrowed, grown};
use crate::recipe::prior_weight;
use crate::{Error, draw};

/// The efforts that a lift can be drawn with.
pub const EFFORTS: RangeInclusive<f64> = 0.1..=16.0;

/// The profile of a case has at most this many cells a channel, and if possible this many in all.
const PROFILE_CELLS: usize = 256;
const PROFILE_SIZE: usize = 1024;

/// Everything that defines a [`Lift`]. [`pathlearn_runtime::Lift`] and its [`Grid`] say what each part is.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Parts {
    pub cells: usize,
    pub duration: f64,
    pub scaling: Scaling,
    pub banks: Vec<Bank>,
    pub terms: Vec<Term>,
    pub bundles: Vec<Bundle>,
    pub profile_halvings: usize,
    pub knots: Vec<Knots>,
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
        if !EFFORTS.contains(&effort) {
            return Err(Error::Effort { value: effort });
        }
        let paths = store.first_chunk(&sampling_order(store.cases(), seed))?;
        if paths.observations() == 0 {
            return Err(Error::Empty);
        }
        let median = |mut values: Vec<f64>| *values.select_nth_unstable_by(paths.len() / 2, f64::total_cmp).1;
        let length = median(paths.iter().map(|path| path.length() as f64).collect());
        let duration = median(paths.iter().map(|path| path.duration()).collect());
        // Short cases get a whole number of cells between observations, so that the grid passes through each one.
        let cells = (MIN_CELLS - 1).next_multiple_of((length as usize).clamp(2, MAX_CELLS) - 1) + 1;
        let scaling = Scaling::fit(&paths);
        let grid = Grid { cells, duration, centres: scaling.centres(), spreads: scaling.spreads() };

        let (drawn, knots) = rayon::join(|| draw::banks(&paths, &grid, effort, seed.child(1)), || knots(&grid, &paths));
        let (mut banks, mut terms, mut bundles) = (Vec::new(), Vec::new(), Vec::new());
        for drawn in drawn? {
            banks.push(drawn.bank);
            terms.extend(drawn.terms);
            bundles.extend(drawn.bundles);
        }
        let profile_cells = (PROFILE_SIZE / grid.channels()).clamp(1, PROFILE_CELLS);
        let profile_halvings = cells.div_ceil(profile_cells).next_power_of_two().ilog2() as usize;
        Self::from_parts(Parts { cells, duration, scaling, banks, terms, bundles, profile_halvings, knots })
    }

    /// Checks stored parts.
    pub fn from_parts(parts: Parts) -> Result<Self, Error> {
        let lift = Self(parts);
        lift.view().check().map_err(Error::Flawed)?;
        Ok(lift)
    }

    /// What [`Self::from_parts`] takes.
    pub fn parts(&self) -> &Parts {
        &self.0
    }

    /// The form that the runtime applies.
    pub fn view(&self) -> pathlearn_runtime::Lift<'_> {
        let Parts { cells, duration, ref scaling, ref banks, ref terms, ref bundles, profile_halvings, ref knots } =
            self.0;
        let grid = Grid { cells, duration, centres: scaling.centres(), spreads: scaling.spreads() };
        pathlearn_runtime::Lift { grid, banks, terms, bundles, profile_halvings, knots }
    }

    /// The number of features.
    pub fn width(&self) -> usize {
        self.view().width()
    }

    /// The columns of each kind of feature, with the weight that a readout should give it before seeing labels.
    pub fn feature_sets(&self) -> Vec<FeatureSet> {
        let mut end = 0;
        let set = |(kind, count)| {
            end += count;
            FeatureSet { columns: end - count..end, weight: prior_weight(kind) }
        };
        self.view().layout().map(set).collect()
    }

    /// The features of every case, a row of [`Self::width`] a case.
    pub fn transform(&self, store: &dyn Store) -> Result<Vec<f32>, Error> {
        self.check(store)?;
        let (lift, width) = (self.view(), self.width());
        let mut features = vec![0.0; store.cases() * width];
        let mut rest = &mut features[..];
        for chunk in store.chunks(&Vec::from_iter(0..store.cases()), ChunkSize::FIT) {
            let (paths, rows) = (store.load(chunk)?, rest.split_off_mut(..chunk.len() * width).unwrap_or_default());
            rows.par_chunks_exact_mut(width).enumerate().for_each_init(Vec::new, |scratch, (case, row)| {
                fitting::interrupt::check();
                let path = paths.get(case);
                lift.features(Borrowed::new(path).case(), grown(scratch, lift.room(path.duration())), row);
            });
        }
        Ok(features)
    }

    /// Refuses cases whose channels are not those of training.
    pub(crate) fn check(&self, store: &dyn Store) -> Result<(), Error> {
        let (expected, found) = (self.0.scaling.centres().len(), store.channels());
        if expected == found { Ok(()) } else { Err(Error::Channels { expected, found }) }
    }
}

/// The knots of each summary statistic, over the cases where it exists.
fn knots(grid: &Grid<'_>, paths: &Paths<'_>) -> Vec<Knots> {
    let count = summary::count(grid.channels());
    let mut rows = vec![0.0; paths.len() * count];
    let of_case = |(case, row)| summary::statistics(grid, Borrowed::new(paths.get(case)).case(), row);
    rows.par_chunks_mut(count).enumerate().for_each(of_case);
    let of_statistic = |statistic: usize| {
        let mut values: Vec<f32> =
            rows.chunks(count).map(|row| row[statistic]).filter(|value| !value.is_nan()).collect();
        values.sort_unstable_by(f32::total_cmp);
        let quartile = |quarters: usize| values.get(values.len().saturating_sub(1) * quarters / 4).copied();
        std::array::from_fn(|quarters| quartile(quarters).unwrap_or(0.0))
    };
    (0..count).map(of_statistic).collect()
}
