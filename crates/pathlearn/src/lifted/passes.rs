//! The fit on many cases: a pilot on a sample, one pass that sums over all cases, and a check on another sample.

use std::ops::Range;

use faer::{Mat, RowRef};
use fitting::ridge::{self, Design, Readout, Solution, Sums};
use lift::Lift;
use paths::Paths;
use rayon::prelude::*;

use super::file::{put_lift, put_readout, take_lift, take_readout};
use super::fit::features;
use super::score_batches;
use super::supervision::Supervision;
use crate::archive::Archive;
use crate::store::{RUN_CASES, runs};
use crate::{Error, Store};

/// The cases of the pilot fit.
const PILOT: usize = 1024;
/// The cases whose leave-one-out errors choose the penalty and calibrate.
const SAMPLED: usize = 2048;
/// The cases that the pilot doubts most are checked too, to find mislabelled ones.
const DOUBTED: usize = 128;

/// The one pass over all training cases. Parts of it can run anywhere, in any order, with the same result.
pub struct Pass<'a> {
    reducer: Reducer<'a>,
    supervision: &'a Supervision,
    sums: Sums,
    /// The pilot's squared error on each case so far.
    doubts: Vec<f64>,
}

impl<'a> Pass<'a> {
    fn new(reducer: Reducer<'a>, supervision: &'a Supervision) -> Self {
        Self { reducer, supervision, sums: Sums::new(reducer.kept.len(), supervision.outputs()), doubts: Vec::new() }
    }

    /// Adds every case of `store`, a run at a time.
    pub(crate) fn over(&mut self, store: &(impl Store + ?Sized)) -> Result<(), Error> {
        Error::check_count("cases", self.supervision.goals.len(), store.cases())?;
        let all: Vec<usize> = (0..store.cases()).collect();
        for run in runs(store, &all) {
            let targets = self.supervision.targets(run);
            let (mut rows, doubts) = self.reducer.reduce(&store.load(run)?, &targets.values)?;
            self.sums.add(&mut rows, &targets)?;
            self.doubts.extend(doubts);
        }
        Ok(())
    }

    /// All that [`run_job`] needs, beside their paths, to do this pass on a range of the cases elsewhere.
    pub fn job(&self, cases: Range<usize>) -> Result<Vec<u8>, Error> {
        let Supervision { goals, weights, members, .. } = self.supervision;
        let missing = Error::Count { what: "cases at most", expected: goals.len(), found: cases.end };
        let mut archive = Archive::default();
        archive.put("goals", goals.get(cases.clone()).ok_or(missing)?);
        archive.put("weights", &weights[cases]);
        archive.put("members", members);
        archive.put("kept", &self.reducer.kept.iter().map(|&column| column as u64).collect::<Vec<_>>());
        put_lift(&mut archive, self.reducer.lift);
        put_readout(&mut archive, self.reducer.pilot);
        archive.into_bytes()
    }

    /// Takes in what [`run_job`] returned. The sums of several jobs may be added entry by entry first.
    /// The doubts must arrive in the order of the cases.
    pub fn merge(&mut self, sums: &[f64], doubts: &[f64]) -> Result<(), Error> {
        self.doubts.extend(doubts);
        Ok(self.sums.merge(sums)?)
    }
}

/// Runs a [`Pass::job`] on the cases of its range. Returns their sums, and the pilot's doubt of each.
pub fn run_job(job: &[u8], store: &dyn Store) -> Result<(Vec<f64>, Vec<f64>), Error> {
    let archive = Archive::from_bytes(job)?;
    let lift = take_lift(&archive)?;
    let pilot = take_readout(&archive, &lift)?;
    let kept: Vec<usize> = archive.get::<u64>("kept")?.into_iter().map(|column| column as usize).collect();
    let (goals, weights, members) = (archive.get("goals")?, archive.get("weights")?, archive.get("members")?);
    let supervision = Supervision { goals, weights, members, centre: 0.0, spread: 1.0 };
    Error::check_count("case weights", supervision.goals.len(), supervision.weights.len())?;
    Error::check_count("outputs", supervision.outputs(), pilot.intercepts().len())?;
    if kept.is_empty() || kept.iter().any(|&column| column >= lift.width()) {
        return Err(Error::damaged("it keeps features that do not exist"));
    }
    let mut pass = Pass::new(Reducer { lift: &lift, pilot: &pilot, kept: &kept }, &supervision);
    pass.over(store)?;
    Ok((pass.sums.into_values(), pass.doubts))
}

/// The map from a path to the features that the pilot kept.
#[derive(Clone, Copy)]
struct Reducer<'a> {
    lift: &'a Lift,
    pilot: &'a Readout,
    kept: &'a [usize],
}

impl Reducer<'_> {
    /// The kept features of each case, and the pilot's squared error on it.
    fn reduce(self, paths: &Paths<'_>, targets: &Mat<f64>) -> Result<(Vec<f32>, Vec<f64>), Error> {
        let Self { lift, pilot, kept } = self;
        Error::check_count("loaded cases", targets.nrows(), paths.len())?;
        let (mut rows, mut doubts) = (vec![0.0; paths.len() * kept.len()], vec![0.0; paths.len()]);
        let batches = rows.par_chunks_mut(Readout::BATCH * kept.len()).zip(doubts.par_chunks_mut(Readout::BATCH));
        score_batches(lift, pilot, paths, batches.enumerate(), |(batch, (rows, doubts)), features, scores| {
            for (features, row) in features.chunks(lift.width()).zip(rows.chunks_mut(kept.len())) {
                ridge::reduce(kept, features, row);
            }
            for (at, (out, scores)) in doubts.iter_mut().zip(scores.chunks(targets.ncols())).enumerate() {
                *out = doubt(targets.row(batch * Readout::BATCH + at), scores);
            }
        })?;
        Ok((rows, doubts))
    }
}

fn doubt<'a>(target: RowRef<'_, f64>, scores: impl IntoIterator<Item = &'a f64>) -> f64 {
    target.iter().zip(scores).map(|(target, score)| (target - score).powi(2)).sum()
}

/// About the most bytes that [`solve`] needs for `size` kept features.
pub(super) fn bytes(lift: &Lift, size: usize, outputs: usize) -> usize {
    let solving =
        12 * size * size + 4 * size * (RUN_CASES + SAMPLED) + 8 * outputs * (lift.width() + 4 * (size + SAMPLED));
    solving.max(ridge::fit_bytes(PILOT, lift.groups(), outputs))
}

/// Returns the solution, the cases of its held-out scores, and how many of the first of those are a fair sample.
pub(super) fn solve(
    lift: &Lift,
    store: &dyn Store,
    supervision: &Supervision,
    order: &[usize],
    size: usize,
) -> Result<(Solution, Vec<usize>, usize), Error> {
    let (pilot, others) = order.split_at(PILOT.min(order.len() / 2));
    let known = supervision.targets(pilot);
    let design = Design::fit(&mut features(lift, store, pilot)?, lift.groups(), &known, size)?;
    let reducer = Reducer { lift, pilot: design.pilot(), kept: design.kept() };

    let mut pass = Pass::new(reducer, supervision);
    store.run(&mut pass)?;
    let Pass { sums, mut doubts, .. } = pass;
    Error::check_count("cases in the pass", order.len(), doubts.len())?;
    for (at, &case) in pilot.iter().enumerate() {
        doubts[case] = doubt(known.values.row(at), design.held_out().row(at).iter());
    }

    let sampled = SAMPLED.min(others.len());
    let mut checked = [others, pilot].concat();
    checked[sampled..].sort_by(|&a, &b| doubts[b].total_cmp(&doubts[a]));
    checked.truncate(sampled + DOUBTED);
    let mut rows = Vec::with_capacity(checked.len() * design.kept().len());
    for run in runs(store, &checked) {
        rows.extend(reducer.reduce(&store.load(run)?, &supervision.targets(run).values)?.0);
    }
    let mut targets = supervision.targets(&checked);
    targets.votes[sampled..].fill(0.0);
    Ok((design.solve(sums, &rows, &targets)?, checked, sampled))
}
