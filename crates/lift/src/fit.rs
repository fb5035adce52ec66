//! The fit of the default model, from drawing its neurons to its report.

use faer::Mat;
use fitting::folds::Fold;
use fitting::ridge::{self, Design, Keep, Solution};
use fitting::{Assessment, Blocks, Goal, HeldOut, Seed, Supervision};
use paths::{ChunkSize, Store, Subset};

use crate::Error;
use crate::lift::{Lift, sampling_order};
use crate::model::{Lifted, Output};
use crate::pass::{Pass, Totals};
use crate::sampling::with_rare_classes;

/// With more cases than this the readout is solved in features, and keeps this many of them, at the default effort.
const CROSSOVER: f64 = 3072.0;
/// The cases of a large fit's pilot.
const PILOT: usize = 1024;
/// The cases whose held-out errors choose a large fit's penalty and calibrate it.
const SAMPLED: usize = 2048;
/// So many cases on which the pilot errs most are held out too, to find mislabelled ones.
const WORST: usize = 128;
/// Where cases depend on one another, a large fit holds out this many folds, and scores this many cases of them.
const FOLDS: usize = 5;
const SAMPLED_IN_FOLDS: usize = 4096;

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
    /// What the held-out cases showed, in the goal's own units. They are all cases, or a sample of a large set.
    pub assessment: Assessment,
}

/// A fit whose neurons are drawn, so that it can say how much memory the rest will take.
#[derive(Debug)]
pub struct Fit<'a> {
    store: &'a dyn Store,
    /// Values lie within [−1, 1] here.
    supervision: Supervision,
    /// The centre and the spread that bring each output back to its units.
    units: (Vec<f64>, Vec<f64>),
    lift: Lift,
    /// Every sample of the cases is a stretch of this order.
    order: Vec<usize>,
    /// The most unknowns in the readout's linear system.
    size: usize,
    /// The folds of a large fit whose cases depend on one another.
    folds: Option<Vec<Fold>>,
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
        let units = match &mut supervision.goal {
            Goal::Classes { classes, .. } => (vec![0.0; *classes], vec![1.0; *classes]),
            Goal::Values(values) => normalise(values),
        };
        let (lift, order) = (Lift::fit(store, effort, seed)?, sampling_order(store.cases(), seed));
        let size = (CROSSOVER * effort.sqrt()) as usize;
        // A few copies need no folds, which cost time and memory: the other cases can still be left out one at a time.
        let lone = supervision.blocks.lone_cases().into_iter().filter(|&lone| lone).count();
        let needs_folds = order.len() > size && 10 * lone < 9 * order.len();
        let folds = needs_folds.then(|| supervision.blocks.folds(&supervision.goal.strata(), FOLDS, seed.child(2)));
        Ok(Self { store, supervision, units, lift, order, size, folds })
    }

    /// About the most bytes that [`Self::finish`] needs, on rayon's current pool of threads.
    pub fn bytes(&self) -> usize {
        let (sets, outputs) = (self.lift.feature_sets(), self.supervision.goal.outputs());
        let (size, width) = (self.size, self.lift.width());
        let solving = if self.order.len() <= size {
            ridge::fit_bytes(self.order.len(), &sets, outputs)
        } else {
            let rows = 4 * size * (ChunkSize::FIT.cases + SAMPLED);
            let systems = self.folds.as_ref().map_or(12, |folds| 4 * (folds.len() + 2) + 16) * size * size;
            let in_features = systems + rows + 8 * outputs * (width + 4 * (size + SAMPLED));
            in_features.max(ridge::fit_bytes(PILOT, &sets, outputs))
        };
        let scratch = 4 * (self.lift.view().room(f64::INFINITY) + pathlearn_runtime::BATCH * width);
        solving + 3 * self.store.chunk_bytes() + (rayon::current_num_threads() + 4) * scratch
    }

    /// Fits and calibrates the readout. With many cases, `run` is called once to do the [`Pass`] over them, be it with
    /// [`Pass::run`] or on other machines.
    pub fn finish<E: From<Error>>(self, run: impl FnOnce(&Pass) -> Result<Totals, E>) -> Result<(Lifted, Report), E> {
        let (solution, held_out) = if self.order.len() <= self.size {
            self.solve_in_cases()?
        } else {
            let pilot = with_rare_classes(&self.order, &self.supervision.goal, PILOT.min(self.order.len() / 2), 0.5);
            let pilot: Vec<usize> = pilot.into_iter().map(|(case, _)| case).collect();
            let (design, pass) = self.plan_pass(&pilot)?;
            match &self.folds {
                Some(folds) => self.solve_by_folds(&design, &pass, run(&pass)?, folds)?,
                None => self.solve_in_features(&design, &pass, run(&pass)?, &pilot)?,
            }
        };
        let assessment = held_out.assess(&self.supervision).map_err(Error::from)?;
        let (output, assessment) = match assessment.calibration.clone() {
            Some(calibration) => (Output::Probabilities(calibration), assessment),
            None => (self.in_units(), assessment.in_units(&self.units.0, &self.units.1)),
        };
        let Solution { readout, penalty, gains, .. } = solution;
        let features = gains.iter().filter(|gain| **gain > 0.0).count();
        Ok((Lifted::new(self.lift, readout, output)?, Report { features, penalty, assessment }))
    }

    fn features(&self, cases: &[usize]) -> Result<Vec<f32>, Error> {
        self.lift.transform(&Subset { whole: self.store, cases })
    }

    fn solve_in_cases(&self) -> Result<(Solution, HeldOut), Error> {
        let (sets, supervision) = (self.lift.feature_sets(), self.supervision.select(&self.order));
        let solution = ridge::fit(&mut self.features(&self.order)?, &sets, &supervision)?;
        let mut held_out = HeldOut::new(self.order.clone(), solution.held_out.clone());
        held_out.restore_shares(&self.supervision, &self.supervision.blocks);
        Ok((solution, held_out))
    }

    /// Fits the `pilot` cases, which fixes the standardisation and the features to keep.
    fn plan_pass(&self, pilot: &[usize]) -> Result<(Design, Pass), Error> {
        let keep = if self.folds.is_some() { Keep::EvenSpread } else { Keep::MostUsed };
        let (sets, supervision) = (self.lift.feature_sets(), self.supervision.select(pilot));
        let design = Design::fit(&mut self.features(pilot)?, &sets, &supervision, self.size, keep)?;
        let part_of =
            self.folds.as_ref().map_or_else(|| vec![0; self.order.len()], |folds| parts(folds, self.order.len()));
        let pass = Pass {
            pilot: Lifted::new(self.lift.clone(), design.pilot().clone(), self.in_units())?,
            kept: design.kept().to_vec(),
            supervision: self.supervision.clone(),
            parts: part_of.iter().fold(self.folds.as_ref().map_or(1, Vec::len), |parts, &part| parts.max(part + 1)),
            part_of,
        };
        Ok((design, pass))
    }

    /// Leaves out the cases on which the pilot errs most, and a sample of those others that it did not see.
    fn solve_in_features(
        &self,
        design: &Design,
        pass: &Pass,
        Totals { mut sums, mut errors }: Totals,
        pilot: &[usize],
    ) -> Result<(Solution, HeldOut), Error> {
        let (goal, lone) = (&self.supervision.goal, self.supervision.blocks.lone_cases());
        let mut in_pilot = vec![false; errors.len()];
        for (row, &case) in pilot.iter().enumerate() {
            errors[case] = goal.squared_error(case, design.held_out().row(row).iter().copied());
            in_pilot[case] = true;
        }
        let mut ranked: Vec<usize> = self.order.iter().copied().filter(|&case| lone[case]).collect();
        ranked.sort_by(|&a, &b| errors[b].total_cmp(&errors[a]));
        let mut is_worst = vec![false; errors.len()];
        ranked.iter().take(WORST).for_each(|&case| is_worst[case] = true);
        let mut others: Vec<usize> = self.order.iter().copied().filter(|&case| lone[case] && !is_worst[case]).collect();
        others.sort_by_key(|&case| in_pilot[case]);
        let unseen = others.iter().filter(|&&case| !in_pilot[case]).count();
        let sample = with_rare_classes(&others, goal, SAMPLED.min(unseen), 1.0);
        let (cases, counts): (Vec<_>, Vec<_>) =
            ranked.iter().take(WORST).map(|&case| (case, 1.0)).chain(sample).unzip();
        let solution = design.solve(sums.remove(0), &pass.rows(self.store, &cases)?, &self.sampled(&cases, &counts))?;
        let outputs = solution.held_out.clone();
        Ok((solution, HeldOut { cases, outputs, counts }))
    }

    /// Leaves out each fold, and scores a sample of its cases.
    fn solve_by_folds(
        &self,
        design: &Design,
        pass: &Pass,
        totals: Totals,
        folds: &[Fold],
    ) -> Result<(Solution, HeldOut), Error> {
        let mut fold_of = vec![0; self.order.len()];
        folds.iter().enumerate().for_each(|(at, fold)| fold.test.iter().for_each(|&case| fold_of[case] = at));
        // Cases at even steps cover every block, and keep a recording's windows in a sequence.
        let step = self.order.len().div_ceil(SAMPLED_IN_FOLDS);
        let mut order: Vec<usize> = (0..self.order.len()).collect();
        order.sort_by_key(|case| case % step);
        let sample = with_rare_classes(&order, &self.supervision.goal, order.len().div_ceil(step), 1.0);
        let (cases, counts): (Vec<_>, Vec<_>) = sample.into_iter().unzip();
        let mut tested = vec![Vec::new(); folds.len()];
        cases.iter().enumerate().for_each(|(row, &case)| tested[fold_of[case]].push(row));
        let rows = pass.rows(self.store, &cases)?;
        let solution = design.solve_by_folds(totals.sums, &tested, &rows, &self.sampled(&cases, &counts))?;
        let mut held_out = HeldOut { cases, outputs: solution.held_out.clone(), counts };
        held_out.restore_shares(&self.supervision, &Blocks::by_key(fold_of));
        Ok((solution, held_out))
    }

    /// The supervision of a sample, in which each case's error counts for as many cases as it stands for.
    fn sampled(&self, cases: &[usize], counts: &[f64]) -> Supervision {
        let mut sample = self.supervision.select(cases);
        sample.validation_weights.iter_mut().zip(counts).for_each(|(weight, count)| *weight *= count);
        sample
    }

    fn in_units(&self) -> Output {
        let (centres, spreads) = self.units.clone();
        Output::Values { centres, spreads }
    }
}

/// The fold that tests each case. A case that borders another fold gets a part after the folds', which none trains on.
fn parts(folds: &[Fold], cases: usize) -> Vec<usize> {
    let (mut part_of, mut trained_on) = (vec![0; cases], vec![0; cases]);
    for (at, fold) in folds.iter().enumerate() {
        fold.test.iter().for_each(|&case| part_of[case] = at);
        fold.train.iter().for_each(|&case| trained_on[case] += 1);
    }
    (0..cases).map(|case| if trained_on[case] + 1 < folds.len() { folds.len() } else { part_of[case] }).collect()
}

/// Brings each column within [−1, 1], and returns the centres and the spreads that undo it.
fn normalise(values: &mut Mat<f64>) -> (Vec<f64>, Vec<f64>) {
    let columns = 0..values.ncols();
    let of_column = |column: usize| {
        let values = values.col_as_slice_mut(column);
        // Halving first keeps the sum of two huge values finite.
        let half = |pick: fn(f64, f64) -> f64| values.iter().copied().reduce(pick).unwrap_or(0.0) / 2.0;
        let (centre, spread) = (half(f64::max) + half(f64::min), half(f64::max) - half(f64::min));
        values.iter_mut().for_each(|value| *value = if spread > 0.0 { (*value - centre) / spread } else { 0.0 });
        (centre, spread)
    };
    columns.map(of_column).unzip()
}
