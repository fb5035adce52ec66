//! Cross-validation of one setting along a ladder of values.

use faer::MatRef;
use fitting::folds::Fold;
use fitting::{Assessment, HeldOut, Seed, Supervision};
use rayon::prelude::*;

use crate::model::by_class;
use crate::sample::Moments;
use crate::{Error, Filter};

const FOLDS: usize = 5;
/// Folds of independent cases are used until this many cases, and two for each class, have been held out.
const ENOUGH_CASES: usize = 1000;
/// A fold trains on about this many cases at most, taken evenly from each class.
const MOST_TRAINING: usize = 20_000;
/// A log loss this far over the least so far is no accident of the folds.
const CLEAR_RISE: f64 = 0.05;

/// How closely a fit follows its training cases.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fitness {
    Loose,
    /// It gets nearly all of them right.
    Close,
    /// Later values of the setting would change nothing.
    Settled,
}

/// Labelled moments, split into folds.
pub(crate) struct Validation<'a> {
    pub(crate) folds: Vec<Fold>,
    moments: &'a Moments,
    supervision: &'a Supervision,
}

/// How one value of the setting did on the held-out cases.
pub(crate) struct Trial<T> {
    pub(crate) value: f64,
    /// What was fitted, as (fold, task).
    pub(crate) fits: Vec<T>,
    pub(crate) held_out: Assessment,
}

impl<'a> Validation<'a> {
    pub(crate) fn new(moments: &'a Moments, supervision: &'a Supervision, seed: Seed) -> Self {
        let (labels, classes) = (supervision.goal.strata(), supervision.goal.outputs());
        let mut folds = supervision.folds(FOLDS, seed);
        if supervision.blocks.is_independent() {
            folds.truncate(ENOUGH_CASES.max(2 * classes).div_ceil(labels.len().div_ceil(FOLDS)));
        }
        for fold in &mut folds {
            let (stride, mut seen) = (fold.train.len().div_ceil(MOST_TRAINING), vec![0usize; classes]);
            fold.train.retain(|&case| {
                seen[labels[case]] += 1;
                (seen[labels[case]] - 1).is_multiple_of(stride)
            });
        }
        Self { folds, moments, supervision }
    }

    /// Tries `values` in order, and returns the one of least calibrated log loss. That can be flat and then fall, so
    /// the search ends early only when every fit has settled, or is close while the loss has clearly risen.
    ///
    /// `prepare` makes what all fits at one value share. `fit` takes that, the fold, the task, and what it fitted for
    /// them at the value before.
    pub(crate) fn choose<Shared: Sync, T: Clone + Send + Sync>(
        &self,
        values: &[f64],
        tasks: usize,
        prepare: impl Fn(f64) -> Shared,
        fit: impl Fn(&Shared, usize, usize, Option<&T>) -> Result<(T, Filter, Fitness), Error> + Sync,
    ) -> Result<Trial<T>, Error> {
        let (mut best, mut before) = (None::<Trial<T>>, Vec::new());
        for &value in values {
            let shared = prepare(value);
            let fit = |at: usize| fit(&shared, at / tasks, at % tasks, before.get(at));
            let (fits, filters, fitness): (Vec<T>, Vec<Filter>, Vec<Fitness>) = (0..self.folds.len() * tasks)
                .into_par_iter()
                .map(fit)
                .collect::<Vec<_>>()
                .into_iter()
                .collect::<Result<_, _>>()?;
            before.clone_from(&fits);
            let trial = Trial { value, fits, held_out: self.assess(&filters, tasks)? };
            let has_risen = best.as_ref().is_some_and(|best| trial.held_out.loss > best.held_out.loss + CLEAR_RISE);
            if best.as_ref().is_none_or(|best| trial.held_out.loss < best.held_out.loss) {
                best = Some(trial);
            }
            let enough = if has_risen { Fitness::Close } else { Fitness::Settled };
            if fitness.iter().all(|&fitness| fitness >= enough) {
                break;
            }
        }
        best.ok_or(Error::Empty)
    }

    fn assess(&self, filters: &[Filter], tasks: usize) -> Result<Assessment, Error> {
        let (mut scores, mut cases) = (Vec::new(), Vec::new());
        for (fold, filters) in self.folds.iter().zip(filters.chunks(tasks)) {
            let of_case = |&case: &usize| by_class(filters.iter().map(|f| f.score(self.moments.row(case))).collect());
            scores.par_extend(fold.test.par_iter().with_min_len(256).flat_map_iter(of_case));
            cases.extend(&fold.test);
        }
        let scores = MatRef::from_row_major_slice(&scores, cases.len(), self.supervision.goal.outputs()).to_owned();
        Ok(HeldOut::new(cases, scores).assess_folds(self.supervision)?)
    }
}
