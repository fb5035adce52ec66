//! Familiarity for the papers' models. They have no features of their own, so cases are compared as polynomials.

use fitting::familiarity::{Example, Familiarity, bytes_of, spread_columns};
use fitting::{Seed, Supervision};
use pathlearn_runtime::familiarity::{Tally, Verdict};
use paths::{Legendre, Paths, Scaling, Store};
use rand::seq::SliceRandom;
use rayon::prelude::*;

use crate::Error;

/// The most training cases that show what is usual, and the most of them that are kept to compare with.
const EXAMPLES: usize = 1024;
const LANDMARKS: usize = 64;
/// At most this many moments are compared, and of each channel only the lowest.
const COMPARED: usize = 256;
pub(crate) const TERMS: usize = 24;

/// What the training cases looked like.
#[derive(Clone, Debug)]
pub(crate) struct Looks {
    /// The mean of each moment.
    pub centres: Vec<f64>,
    /// One factor for all moments, which keeps distances those between the polynomials.
    pub scale: f64,
    pub familiarity: Familiarity,
}

impl Looks {
    pub fn fit(
        paths: &Paths<'_>,
        scaling: &Scaling,
        legendre: &Legendre,
        supervision: &Supervision,
    ) -> Result<Self, Error> {
        let (mut cases, classes) = (Vec::from_iter(0..paths.len()), supervision.goal.strata());
        let ranges = lift::ranges(paths, &cases, scaling)?;
        cases.shuffle(&mut Seed(0).rng());
        cases.truncate(EXAMPLES);
        let moments = legendre.moments(&scaling.apply(&paths.load(&cases)?)?)?;
        let width = moments.len() / cases.len();
        let column = |at: usize| moments[at..].iter().step_by(width).copied();
        let centres: Vec<f64> = (0..width).map(|at| fitting::metrics::mean(column(at))).collect();
        let deviation = |at| fitting::metrics::mean(column(at).map(|moment| (moment - centres[at]).powi(2))).sqrt();
        // A byte reaches 8, so the widest moment has room for four deviations.
        let scale = 2.0 / (0..width).map(deviation).fold(1e-6, f64::max);
        let is_low = Vec::from_iter((0..width).map(|at| f64::from(at % legendre.terms() < TERMS)));
        let columns = spread_columns(&is_low, COMPARED);
        let example = |(&case, moments): (&usize, &[f64])| Example {
            bytes: bytes_of(&standardised(moments, &centres, scale), &columns),
            block: supervision.blocks.of_cases()[case],
            class: classes[case],
            indecision: None,
        };
        let examples: Vec<Example> = cases.iter().zip(moments.chunks(width)).map(example).collect();
        Ok(Self { familiarity: Familiarity::fit(columns, &examples, LANDMARKS, ranges), centres, scale })
    }

    /// Refuses parts that do not suit so many channels of so many moments each.
    pub fn check(&self, channels: usize, terms: usize) -> Result<(), Error> {
        Error::check_count("centres of moments", channels * terms, self.centres.len())?;
        self.familiarity.view().check(channels, self.centres.len()).map_err(|flaw| lift::Error::Flawed(flaw).into())
    }

    /// Judges one case by the moments of its scaled path, and the tally of each channel.
    pub fn judge(&self, moments: &[f64], tallies: impl Iterator<Item = Tally>) -> Verdict {
        let familiarity = self.familiarity.view();
        let bytes = bytes_of(&standardised(moments, &self.centres, self.scale), familiarity.landmarks.columns);
        familiarity.judge(familiarity.oddness(&bytes, &[]), tallies)
    }

    /// Judges each of `paths`, which have these `moments` after `scaling`.
    pub fn judge_all(&self, paths: &Paths<'_>, scaling: &Scaling, moments: &[f64]) -> Vec<Verdict> {
        let of_case = |(case, moments)| {
            let channels = paths.get(case).channels().map(|channel| channel.values);
            self.judge(moments, Tally::each(channels, scaling.centres(), scaling.spreads()))
        };
        moments.par_chunks(self.centres.len()).enumerate().with_min_len(64).map(of_case).collect()
    }
}

fn standardised(moments: &[f64], centres: &[f64], scale: f64) -> Vec<f32> {
    moments.iter().zip(centres).map(|(moment, centre)| (scale * (moment - centre)) as f32).collect()
}
