//! The fit of the default model, from drawing its neurons to its report.

use fitting::folds::Fold;
use fitting::ridge::{Cases, Pilot, Solution};
use fitting::{Assessment, Goal, Seed, Supervision};
use pathlearn_runtime::CovariateKind;
use paths::{ChunkSize, Store};

use crate::Error;
use crate::committee::{Candidates, MemberKind, Purse};
use crate::covariates::with_every_level;
use crate::familiar::{self, Memory, Solved};
use crate::lift::{Lift, sampling_order};
use crate::model::{Lifted, Output};
use crate::pass::{Pass, Totals};
use crate::sampling::with_rare_classes;
use crate::small::budget::Budget;
use crate::units::normalise;

/// With more cases than this the readout is solved in features, and keeps this many of them, at the default effort.
const CROSSOVER: f64 = 3072.0;
/// The cases of a large fit's pilot.
pub(crate) const PILOT: usize = 1024;
/// The cases whose held-out errors choose a large fit's penalty and calibrate it.
pub(crate) const SAMPLED: usize = 2048;
/// The most teams of aims that one pass sums for. Each has sums of its own, which take most of the memory.
pub(crate) const TEAMS_A_PASS: usize = 4;
/// Where cases depend on one another, a large fit holds out this many folds.
pub(crate) const FOLDS: usize = 5;

/// The choices that the data does not make.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// Scales the number of neurons, and with it time and accuracy: from 0.1 to 16, and 1 by default.
    pub effort: f64,
    /// Fixes every draw.
    pub seed: Seed,
}

impl Default for Settings {
    fn default() -> Self {
        Self { effort: 1.0, seed: Seed(0) }
    }
}

/// How a fit went.
#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    /// The features that the readout uses.
    pub features: usize,
    /// The ridge penalty.
    pub penalty: f64,
    /// The share of each kind of member in the scores.
    pub members: Vec<(MemberKind, f64)>,
    /// The channels that seemed to be noise, and that few neurons read.
    pub faint_channels: Vec<usize>,
    /// What the held-out cases showed, in the goal's own units. They are all cases, or a sample of a large set.
    pub assessment: Assessment,
    /// The familiarity of each of those cases, without its own block.
    pub held_out_familiarity: Vec<f64>,
}

/// A fit whose neurons are drawn, so that it can say how much memory the rest will take.
#[derive(Debug)]
pub struct Fit<'a> {
    pub(crate) store: &'a dyn Store,
    /// Values are of the order of 1 here.
    pub(crate) supervision: Supervision,
    /// The centre and the spread that bring each output back to its units.
    pub(crate) units: (Vec<f64>, Vec<f64>),
    pub(crate) lift: Lift,
    /// Every sample of the cases is a stretch of this order.
    pub(crate) order: Vec<usize>,
    /// The most unknowns in the readout's linear system.
    pub(crate) size: usize,
    /// The folds of a large fit whose cases depend on one another.
    pub(crate) folds: Option<Vec<Fold>>,
    /// The channels that nearly all neurons read.
    pub(crate) telling_channels: Vec<u32>,
    pub(crate) settings: Settings,
    /// That of a small model.
    pub(crate) budget: Option<Budget>,
    pub(crate) purse: Purse,
}

impl<'a> Fit<'a> {
    /// Draws the neurons. The model does not depend on the kind of store.
    pub fn start(store: &'a dyn Store, supervision: &Supervision, settings: Settings) -> Result<Self, Error> {
        let Settings { effort, seed } = settings;
        let (expected, found) = (store.cases(), supervision.goal.cases());
        if expected != found {
            return Err(fitting::Error::Count { what: "targets", expected, found }.into());
        }
        let mut supervision = supervision.clone();
        let units = normalise(&mut supervision.goal);
        let (lift, telling_channels) = Lift::fit_for(store, Some(&supervision.goal), effort, seed)?;
        let order = sampling_order(store.cases(), seed);
        let size = (CROSSOVER * effort.sqrt()) as usize;
        // Some copies need no folds, which cost time and memory: the other cases can still be left out one at a time.
        let lone = supervision.blocks.lone_cases().into_iter().filter(|&lone| lone).count();
        let needs_folds = order.len() > size && 2 * lone < order.len();
        let folds = needs_folds.then(|| supervision.blocks.folds(&supervision.goal.strata(), FOLDS, seed.child(2)));
        Ok(Self {
            store,
            supervision,
            units,
            lift,
            order,
            size,
            folds,
            budget: None,
            purse: Purse::UNLIMITED,
            telling_channels,
            settings,
        })
    }

    /// Says that the store's cases have covariates, of these `kinds`.
    pub fn with_covariates(self, kinds: &[CovariateKind]) -> Result<Self, Error> {
        Ok(Self { lift: self.lift.with_covariates(self.store, kinds)?, ..self })
    }

    /// Says that the cases are windows in the order of time, and that each row lies in `overlap` of them. If so few
    /// can be kept that they are solved in cases, with all features, and they still overlap by half, the others are left out.
    pub fn with_overlap(mut self, overlap: usize) -> Self {
        let step = self.order.len().div_ceil(self.size);
        if self.folds.is_some() && self.budget.is_none() && 2 * step <= overlap {
            let mut passed = vec![0usize; self.supervision.goal.outputs()];
            let take_turn = |class: usize| {
                passed[class] += 1;
                (passed[class] - 1).is_multiple_of(step)
            };
            let is_kept: Vec<bool> = self.supervision.goal.strata().into_iter().map(take_turn).collect();
            self.order.retain(|&case| is_kept[case]);
            (self.size, self.folds) = (self.order.len(), None);
        }
        self
    }

    /// About the most bytes that [`Self::finish`] needs, on rayon's current pool of threads.
    pub fn bytes(&self) -> usize {
        let (sets, outputs) = (self.lift.feature_sets(), self.supervision.goal.outputs());
        let (size, width) = (self.size, self.lift.width());
        let solving = if self.holds_all_cases() {
            let for_pruning = self.budget.map_or(0, |_| 3 * 4 * width * self.order.len());
            let piloted = Pilot::size(&self.supervision.goal, self.order.len());
            let for_pilot = Pilot::bytes(piloted, &sets, outputs);
            for_pruning + for_pilot.max(Cases::bytes(self.order.len(), &sets, outputs)) + 4 * width * piloted
        } else {
            let rows = 4 * size * (ChunkSize::FIT.cases + SAMPLED);
            let systems = self.folds.as_ref().map_or(12, |folds| 4 * (folds.len() + 2) + 16) * size * size;
            // Each further team in a pass has rows and sums of its own.
            let aims = if let Goal::Several(aims) = &self.supervision.goal { aims.len() } else { 1 };
            let sums = 4 * self.folds.as_ref().map_or(1, |folds| folds.len() + 1) * size * size;
            let of_teams = (aims.min(TEAMS_A_PASS) - 1) * (rows + sums);
            let in_features = systems + rows + of_teams + 8 * outputs * (width + 4 * (size + SAMPLED));
            in_features.max(Pilot::bytes(PILOT, &sets, outputs))
        };
        let scratch = 4 * (self.lift.view().room(f64::INFINITY) + pathlearn_runtime::BATCH * width);
        let choosing = self.candidates().bytes(&self.lift, size.max(2 * SAMPLED));
        solving.max(choosing) + 3 * self.store.chunk_bytes() + (rayon::current_num_threads() + 4) * scratch
    }

    /// Fits and calibrates the readout. With many cases, `run` is called to do each [`Pass`] over them, be it with
    /// [`Pass::run`] or on other machines.
    pub fn finish<E: From<Error>>(mut self, run: impl Fn(&Pass) -> Result<Totals, E>) -> Result<(Lifted, Report), E> {
        let solved = match self.budget {
            Some(budget) => self.solve_small(budget, run)?,
            None if self.holds_all_cases() => self.solve_in_cases()?,
            None => self.solve_large(run)?,
        };
        let memory = self.budget.map_or(Memory::FULL, |budget| budget.memory);
        let (familiarity, held_out_familiarity) =
            familiar::fit(&solved, &self.lift, self.store, &self.supervision, memory)?;
        let Solved { solution, mut held_out, rows, .. } = solved;
        drop(rows);
        let (committee, members) = self.candidates().choose(&self.lift, &mut held_out, self.purse)?;
        let assessment = held_out.assess(&self.supervision).map_err(Error::from)?;
        let (output, assessment) = match Output::calibrated(&assessment) {
            Some(output) => (output, assessment),
            None => (self.in_units(), assessment.in_units(&self.units.0, &self.units.1)),
        };
        let Solution { readout, penalty, gains, .. } = solution;
        let features = gains.iter().filter(|gain| **gain > 0.0).count();
        let is_faint = |&channel: &usize| self.telling_channels.binary_search(&(channel as u32)).is_err();
        let faint_channels = (0..self.store.channels()).filter(is_faint).collect();
        let model = Lifted::new(self.lift, readout, output, Some(familiarity))?.with_committee(committee)?;
        let model = if self.budget.is_some() { model } else { model.without_idle_banks(&[])?.0 };
        Ok((model, Report { features, penalty, members, faint_channels, assessment, held_out_familiarity }))
    }

    pub(crate) fn candidates(&self) -> Candidates<'_> {
        let Self { store, supervision, order, telling_channels: channels, settings, .. } = self;
        Candidates {
            store: *store,
            supervision,
            order,
            channels,
            effort: settings.effort,
            seed: settings.seed.child(3),
        }
    }

    pub(crate) fn features(&self, cases: &[usize]) -> Result<Vec<f32>, Error> {
        self.lift.features(self.store, cases)
    }

    /// About so many cases, with each level of a covariate. A rare class has up to the share `most` of its cases there.
    pub(crate) fn sample(&self, size: usize, most: f64) -> Vec<usize> {
        let sample = with_rare_classes(&self.order, &self.supervision.goal, size, most);
        let sample = sample.into_iter().map(|(case, _)| case).collect();
        with_every_level(sample, &self.order, self.store, &self.lift.parts().covariates)
    }

    pub(crate) fn in_units(&self) -> Output {
        let (centres, spreads) = self.units.clone();
        Output::Values { centres, spreads }
    }
}
