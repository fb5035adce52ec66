//! The fitted map from a path to its features.

use std::ops::Range;

use fitting::Seed;
use fitting::ridge::Group;
use paths::{Path, Paths};
use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;

use crate::family::{KINDS, PLAIN_WEIGHTS};
use crate::grid::{MAX_CELLS, MAX_LEVEL, MIN_CELLS};
use crate::memory::Memory;
use crate::neurons::{self, BLOCK, POOLINGS, ROWS};
use crate::signals::Signals;
use crate::summary::{self, KNOTS};
use crate::{Bank, Error, Grid, Source, draw};

/// The profile of a case has at most this many cells a channel, and if possible this many in all.
const PROFILE_CELLS: usize = 256;
const PROFILE_SIZE: usize = 1024;

/// Everything that defines a [`Lift`], for storing it.
#[derive(Clone, Debug, PartialEq)]
pub struct Parts {
    /// The grid and the scaling.
    pub grid: Grid,
    /// The sliding windows and their neurons.
    pub banks: Vec<Bank>,
    /// The profile is the case's values and slopes themselves, as means of 2^`profile_level` cells.
    pub profile_level: usize,
    /// The training quantiles of each summary statistic.
    pub knots: Vec<f32>,
}

/// A map from any path to a fixed number of features. A case's features depend on that case alone.
#[derive(Clone, Debug, PartialEq)]
pub struct Lift {
    parts: Parts,
    groups: Vec<Group>,
    /// For each bank and kind of pooling, its first column.
    columns: Vec<[usize; 3]>,
    /// The columns after the neurons': the profile, and then the summary.
    plain: Range<usize>,
    levels: usize,
}

/// Buffers that [`Lift::features`] reuses from case to case.
#[derive(Clone, Debug, Default)]
pub struct Workspace {
    signals: [Signals; 2],
    memory: Memory,
    statistics: Vec<f32>,
}

impl Lift {
    /// Fixes the grid, and draws neurons to suit `paths`. The number of neurons, and the time, grow with `effort`.
    pub fn fit(paths: &Paths<'_>, effort: f64, seed: Seed) -> Result<Self, Error> {
        if !(0.1..=16.0).contains(&effort) {
            return Err(Error::Effort { value: effort });
        }
        if paths.observations() == 0 {
            return Err(Error::Empty);
        }
        let grid = Grid::fit(paths)?;
        let (banks, knots) = rayon::join(|| draw::banks(paths, &grid, effort, seed), || summary::knots(&grid, paths));
        let most = (PROFILE_SIZE / grid.channels()).clamp(1, PROFILE_CELLS);
        let profile_level = grid.cells.div_ceil(most).next_power_of_two().ilog2() as usize;
        Self::from_parts(Parts { grid, banks: banks?, profile_level, knots })
    }

    /// Checks stored parts.
    pub fn from_parts(parts: Parts) -> Result<Self, Error> {
        let Parts { grid, banks, profile_level, knots } = &parts;
        if !((MIN_CELLS..=MAX_CELLS).contains(&grid.cells) && grid.duration.is_finite() && grid.duration >= 0.0) {
            return Err(Error::Parts { what: "grid" });
        }
        if knots.len() != KNOTS * summary::count(grid.channels()) || !knots.iter().all(|knot| knot.abs() <= 1e31) {
            return Err(Error::Parts { what: "list of quantiles" });
        }
        if *profile_level > MAX_LEVEL {
            return Err(Error::Parts { what: "profile" });
        }
        banks.iter().try_for_each(|bank| bank.check(grid.channels()))?;
        let (mut groups, mut columns, mut width) = (Vec::new(), vec![[0; 3]; banks.len()], 0);
        for family in 0..2 * KINDS.len() {
            for (pooling, weight) in KINDS[family / 2].weights.into_iter().enumerate() {
                let start = width;
                for (bank, columns) in banks.iter().zip(&mut columns).filter(|(bank, _)| bank.family == family) {
                    columns[pooling] = width;
                    width += POOLINGS[pooling] * bank.pairs();
                }
                groups.extend((width > start).then_some(Group { columns: start..width, weight }));
            }
        }
        let (start, profile) = (width, grid.cells.div_ceil(1 << profile_level) * grid.channels());
        for (size, weight) in
            [profile, profile, (KNOTS - 1) * summary::count(grid.channels())].into_iter().zip(PLAIN_WEIGHTS)
        {
            groups.push(Group { columns: width..width + size, weight });
            width += size;
        }
        let levels = 1 + banks.iter().map(|bank| bank.level).fold(*profile_level, usize::max);
        Ok(Self { parts, groups, columns, plain: start..width, levels })
    }

    /// What [`Self::from_parts`] takes.
    pub fn parts(&self) -> &Parts {
        &self.parts
    }

    /// The number of features.
    pub fn width(&self) -> usize {
        self.plain.end
    }

    /// The columns of each kind of feature, with the weight that a readout should give it before seeing labels.
    pub fn groups(&self) -> &[Group] {
        &self.groups
    }

    /// The most bytes that a [`Workspace`] holds, with a few rows of features.
    pub fn working_bytes(&self) -> usize {
        let Grid { cells, .. } = self.parts.grid;
        // Two clocks, one up to four times as long, with three sources at levels that halve.
        4 * (5 * cells * (6 * self.parts.grid.channels() + 9) + 8 * self.width())
    }

    /// Refuses cases whose channels are not those of training.
    pub fn check(&self, paths: &Paths<'_>) -> Result<(), Error> {
        let (expected, found) = (self.parts.grid.channels(), paths.channel_count());
        if expected == found { Ok(()) } else { Err(Error::Channels { expected, found }) }
    }

    /// The features of every case, a row of [`Self::width`] a case.
    pub fn transform(&self, paths: &Paths<'_>) -> Result<Vec<f32>, Error> {
        let mut features = vec![0.0; paths.len() * self.width()];
        self.transform_into(paths, &mut features)?;
        Ok(features)
    }

    /// [`Self::transform`] into the caller's rows, as many as `out` holds.
    pub fn transform_into(&self, paths: &Paths<'_>, out: &mut [f32]) -> Result<(), Error> {
        self.check(paths)?;
        let rows = out.par_chunks_exact_mut(self.width()).take(paths.len()).enumerate();
        rows.for_each_init(Workspace::default, |workspace, (case, row)| self.features(paths.get(case), workspace, row));
        Ok(())
    }

    /// Writes one case's [`Self::width`] features. Its collection must have passed [`Self::check`].
    pub fn features(&self, path: Path<'_>, workspace: &mut Workspace, out: &mut [f32]) {
        fitting::interrupt::check();
        Arch::new().dispatch(Features { lift: self, path, workspace, out });
    }
}

struct Features<'a> {
    lift: &'a Lift,
    path: Path<'a>,
    workspace: &'a mut Workspace,
    out: &'a mut [f32],
}

impl WithSimd for Features<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { lift, path, workspace: Workspace { signals, memory, statistics }, out } = self;
        let Parts { grid, banks, profile_level, knots } = &lift.parts;
        let cells = [grid.cells, grid.paced_cells(path)];
        let differ = cells[0] != cells[1];
        for (signals, cells) in signals.iter_mut().zip(cells).take(1 + usize::from(differ)) {
            signals.load(grid, path, cells, lift.levels);
        }
        for (bank, columns) in banks.iter().zip(&lift.columns) {
            memory.slide(simd, bank, &signals[usize::from(bank.paced && differ)]);
            memory.condition(simd, bank);
            for (index, block) in bank.neurons.as_chunks::<BLOCK>().0.as_chunks::<ROWS>().0.iter().enumerate() {
                let pooled = neurons::pool(simd, block, memory);
                let mut rest = pooled.as_flattened();
                for (column, rows) in columns.iter().zip(POOLINGS) {
                    let features;
                    (features, rest) = rest.split_at(rows * BLOCK);
                    out[column + index * features.len()..][..features.len()].copy_from_slice(features);
                }
            }
        }
        let mut rest = &mut out[lift.plain.clone()];
        for source in [Source::Value, Source::Slope] {
            for channel in 0..grid.channels() {
                let (profile, place) = (signals[0].get(source, channel, *profile_level), rest);
                place[..profile.len()].copy_from_slice(profile);
                rest = &mut place[profile.len()..];
            }
        }
        summary::features(grid, knots, path, statistics, rest);
    }
}
