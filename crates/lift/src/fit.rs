//! The fit of the default model, from drawing its neurons to its report.

use faer::Mat;
use fitting::ridge::{self, Design, Solution};
use fitting::{Goal, Seed, Supervision};
use paths::{ChunkSize, Store, Subset};

use crate::Error;
use crate::assessment::HeldOut;
use crate::lift::{Lift, sampling_order};
use crate::model::{Lifted, Output};
use crate::pass::{Pass, Totals};

/// With more cases than this the readout is solved in features, and keeps this many of them, at the default effort.
const CROSSOVER: f64 = 3072.0;
/// The cases of a large fit's pilot.
const PILOT: usize = 1024;
/// The cases whose held-out errors choose a large fit's penalty and calibrate it.
const SAMPLED: usize = 2048;
/// So many cases on which the pilot errs most are held out too, to find mislabelled ones.
const WORST: usize = 128;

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
    /// The leave-one-out accuracy of a classifier, or the leave-one-out RMSE of a regressor.
    pub leave_one_out: f64,
    /// The number of cases that `leave_one_out` was measured on: all of them, or a sample of a large set.
    pub checked: usize,
    /// Training cases that the others say belong to another class, the least probable label first.
    pub suspects: Vec<usize>,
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
        Ok(Self { store, supervision, units, lift, order, size: (CROSSOVER * effort.sqrt()) as usize })
    }

    /// About the most bytes that [`Self::finish`] needs, on rayon's current pool of threads.
    pub fn bytes(&self) -> usize {
        let (sets, outputs) = (self.lift.feature_sets(), self.supervision.goal.outputs());
        let (size, width) = (self.size, self.lift.width());
        let solving = if self.order.len() <= size {
            ridge::fit_bytes(self.order.len(), &sets, outputs)
        } else {
            let rows = 4 * size * (ChunkSize::FIT.cases + SAMPLED);
            let in_features = 12 * size * size + rows + 8 * outputs * (width + 4 * (size + SAMPLED));
            in_features.max(ridge::fit_bytes(PILOT, &sets, outputs))
        };
        let scratch = 4 * (self.lift.view().room(f64::INFINITY) + pathlearn_runtime::BATCH * width);
        solving + 3 * self.store.chunk_bytes() + (rayon::current_num_threads() + 4) * scratch
    }

    /// Fits and calibrates the readout. With many cases, `run` is called once to do the [`Pass`] over them, be it with
    /// [`Pass::run`] or on other machines.
    pub fn finish<E: From<Error>>(self, run: impl FnOnce(&Pass) -> Result<Totals, E>) -> Result<(Lifted, Report), E> {
        let (solution, cases, sampled) = if self.order.len() <= self.size {
            (self.solve_in_cases()?, self.order.clone(), self.order.len())
        } else {
            let (design, pass) = self.pilot()?;
            self.solve_in_features(&design, &pass, run(&pass)?)?
        };
        let Solution { readout, penalty, gains, held_out } = solution;
        let held_out = HeldOut { cases, scores: held_out, sampled };
        let (output, leave_one_out, suspects) = match &self.supervision.goal {
            Goal::Classes { labels, .. } => {
                let (calibration, accuracy, suspects) = held_out.calibrate(&self.supervision, labels)?;
                (Output::Probabilities(calibration), accuracy, suspects)
            }
            Goal::Values(_) => (self.in_units(), held_out.rmse(&self.supervision) * self.units.1[0], Vec::new()),
        };
        let features = gains.iter().filter(|gain| **gain > 0.0).count();
        let report = Report { features, penalty, leave_one_out, checked: sampled, suspects };
        Ok((Lifted::new(self.lift, readout, output)?, report))
    }

    fn solve_in_cases(&self) -> Result<Solution, Error> {
        let mut features = self.lift.transform(&Subset { whole: self.store, cases: &self.order })?;
        Ok(ridge::fit(&mut features, &self.lift.feature_sets(), &self.supervision.select(&self.order))?)
    }

    /// The cases of the pilot, and the others.
    fn divide(&self) -> (&[usize], &[usize]) {
        self.order.split_at(PILOT.min(self.order.len() / 2))
    }

    /// Fits a sample, which fixes the standardisation and the features to keep.
    fn pilot(&self) -> Result<(Design, Pass), Error> {
        let cases = self.divide().0;
        let mut features = self.lift.transform(&Subset { whole: self.store, cases })?;
        let design = Design::fit(&mut features, &self.lift.feature_sets(), &self.supervision.select(cases), self.size)?;
        let pilot = Lifted::new(self.lift.clone(), design.pilot().clone(), self.in_units())?;
        let pass = Pass { pilot, kept: design.kept().to_vec(), supervision: self.supervision.clone() };
        Ok((design, pass))
    }

    /// Returns the solution, the cases of its held-out scores, and how many of the first of those are a fair sample.
    fn solve_in_features(
        &self,
        design: &Design,
        pass: &Pass,
        Totals { sums, mut errors }: Totals,
    ) -> Result<(Solution, Vec<usize>, usize), Error> {
        let (pilot, others) = self.divide();
        for (row, &case) in pilot.iter().enumerate() {
            errors[case] = self.supervision.goal.squared_error(case, design.held_out().row(row).iter().copied());
        }
        let sampled = SAMPLED.min(others.len());
        let mut cases = [others, pilot].concat();
        cases[sampled..].sort_by(|&a, &b| errors[b].total_cmp(&errors[a]));
        cases.truncate(sampled + WORST);
        let mut supervision = self.supervision.select(&cases);
        supervision.validation_weights[sampled..].fill(0.0);
        Ok((design.solve(sums, &pass.rows(self.store, &cases)?, &supervision)?, cases, sampled))
    }

    fn in_units(&self) -> Output {
        let (centres, spreads) = self.units.clone();
        Output::Values { centres, spreads }
    }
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
