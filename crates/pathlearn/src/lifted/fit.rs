//! Fitting the lifted model.

use fitting::Seed;
use fitting::ridge::{self, Solution};
use lift::Lift;
use rand::seq::SliceRandom;

use super::supervision::Supervision;
use super::{Lifted, passes};
use crate::store::{runs, sample, sizes};
use crate::{Error, Memory, Store};

/// With more cases than this the readout is solved in features, and keeps this many of them, at the default effort.
const CROSSOVER: f64 = 3072.0;

/// The choices that the data does not make.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// Scales the number of neurons, and with it time and accuracy: from 0.1 to 16, and 1 by default.
    pub effort: f64,
    /// Fixes every draw.
    pub seed: Seed,
    /// A fit that needs more memory than this is refused. It never changes the result.
    pub memory: Option<Memory>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { effort: 1.0, seed: Seed(0), memory: None }
    }
}

/// What to predict for each training case.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum Target<'a> {
    /// Class indices, each less than `count`.
    Classes { labels: &'a [usize], count: usize },
    /// Finite numbers.
    Values(&'a [f64]),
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
    /// Training cases that the others say belong to another class, the most doubtful first.
    pub suspects: Vec<usize>,
}

impl Lifted {
    /// Fits on the cases of `store`, such as a [`Paths`](paths::Paths). The result does not depend on the kind of store.
    pub fn fit(
        store: &dyn Store,
        target: Target<'_>,
        weights: Option<&[f64]>,
        settings: &Settings,
    ) -> Result<(Self, Report), Error> {
        if store.cases() == 0 {
            return Err(Error::NoCases);
        }
        let supervision = Supervision::new(store.cases(), target, weights)?;
        // Every sample below is a stretch of this order, so a file sorted by label does no harm.
        let mut order: Vec<usize> = (0..store.cases()).collect();
        order.shuffle(&mut settings.seed.child(0).rng());
        let lift = Lift::fit(&sample(store, &order)?, settings.effort, settings.seed.child(1))?;
        let size = (CROSSOVER * settings.effort.sqrt()) as usize;
        let solving = match order.len() {
            cases if cases <= size => ridge::fit_bytes(cases, lift.groups(), supervision.outputs()),
            _ => passes::bytes(&lift, size, supervision.outputs()),
        };
        let lifting = 3 * sizes(store).1 + (rayon::current_num_threads() + 4) * lift.working_bytes();
        settings.memory.map_or(Ok(()), |memory| memory.check_fit(solving + lifting, order.len()))?;
        let (Solution { readout, penalty, gains, held_out }, checked, sampled) = if order.len() <= size {
            let solution =
                ridge::fit(&mut features(&lift, store, &order)?, lift.groups(), &supervision.targets(&order))?;
            (solution, order, store.cases())
        } else {
            passes::solve(&lift, store, &supervision, &order, size)?
        };
        let (output, leave_one_out, suspects) = supervision.conclude(&held_out, &checked, sampled)?;
        let features = gains.iter().filter(|gain| **gain > 0.0).count();
        Ok((Self { lift, readout, output }, Report { features, penalty, leave_one_out, checked: sampled, suspects }))
    }
}

/// The feature matrix of some cases.
pub(super) fn features(lift: &Lift, store: &dyn Store, cases: &[usize]) -> Result<Vec<f32>, Error> {
    let mut features = vec![0.0; cases.len() * lift.width()];
    let mut rest = &mut features[..];
    for run in runs(store, cases) {
        let rows;
        (rows, rest) = rest.split_at_mut(run.len() * lift.width());
        lift.transform_into(&store.load(run)?, rows)?;
    }
    Ok(features)
}
