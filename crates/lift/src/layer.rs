//! One layer of neurons, with the grid that they read.

use fitting::Seed;
use pathlearn_runtime::summary::{self, Knots};
use pathlearn_runtime::{Bank, Bundle, Bundles, Grid, MAX_CELLS, MIN_CELLS, Term};
use paths::{Paths, Scaling};
use rayon::prelude::*;

use crate::case::Borrowed;
use crate::{Error, draw};

/// The profile of a case has at most this many cells a channel, and if possible this many in all.
const PROFILE_CELLS: usize = 256;
const PROFILE_SIZE: usize = 1024;

/// The numbers of a [`pathlearn_runtime::Layer`]. That and its [`Grid`] say what each is.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Layer {
    pub cells: usize,
    pub duration: f64,
    pub scaling: Scaling,
    pub banks: Vec<Bank>,
    pub terms: Vec<Term>,
    pub bundles: Vec<Bundle>,
    pub profile_halvings: usize,
    pub knots: Vec<Knots>,
}

impl Layer {
    /// Fixes the grid, the profile and the knots to suit the cases. It has no neurons yet.
    pub(crate) fn bare(paths: &Paths<'_>, scaling: Scaling) -> Self {
        let length = median(paths.iter().map(|path| path.length() as f64));
        let duration = median(paths.iter().map(|path| path.duration()));
        // Short cases get a whole number of cells between observations, so that the grid passes through each one.
        let cells = (MIN_CELLS - 1).next_multiple_of((length as usize).clamp(2, MAX_CELLS) - 1) + 1;
        let grid = Grid { cells, duration, centres: scaling.centres(), spreads: scaling.spreads() };
        let knots = knots(&grid, paths);
        let profile_cells = (PROFILE_SIZE / grid.channels()).clamp(1, PROFILE_CELLS);
        let profile_halvings = cells.div_ceil(profile_cells).next_power_of_two().ilog2() as usize;
        Self {
            cells,
            duration,
            scaling,
            banks: Vec::new(),
            terms: Vec::new(),
            bundles: Vec::new(),
            profile_halvings,
            knots,
        }
    }

    /// Draws neurons to suit the cases. Nearly all read only the `telling` channels.
    pub(crate) fn with_neurons(
        mut self,
        paths: &Paths<'_>,
        telling: &[u32],
        effort: f64,
        seed: Seed,
    ) -> Result<Self, Error> {
        for drawn in draw::banks(paths, &self.view().grid, telling, effort, seed)? {
            self.banks.push(drawn.bank);
            self.terms.extend(drawn.terms);
            self.bundles.extend(drawn.bundles);
        }
        Ok(self)
    }

    pub(crate) fn view(&self) -> pathlearn_runtime::Layer<'_> {
        let Self { cells, duration, ref scaling, ref banks, ref terms, ref bundles, profile_halvings, ref knots } =
            *self;
        let grid = Grid { cells, duration, centres: scaling.centres(), spreads: scaling.spreads() };
        pathlearn_runtime::Layer { grid, banks, terms, bundles: Bundles::Full(bundles), profile_halvings, knots }
    }
}

/// The middle value, or the upper of the middle two. It is 0 if there are none.
pub(crate) fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    let middle = values.len() / 2;
    if values.is_empty() { 0.0 } else { *values.select_nth_unstable_by(middle, f64::total_cmp).1 }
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
