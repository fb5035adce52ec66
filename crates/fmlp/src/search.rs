//! Chooses a network's inputs, size and penalty by cross-validation, and trains the committee of the best.

use std::collections::BTreeSet;

use faer::Mat;
use fitting::folds::{self, Fold};
use fitting::metrics::quantile;
use fitting::{Assessment, Goal, HeldOut, Seed, Supervision};
use rayon::prelude::*;

use crate::training::{Sample, Trained, design, fit_by_evidence, fit_with_penalty};
use crate::{Error, Estimator};

/// The most principal components that the search tries.
pub(crate) const MAX_COMPONENTS: usize = 64;
/// The search sees at most this many cases, or eight a class if that is more.
const SEARCH_CASES: usize = 3000;
/// Training costs classes × cases, so with over twice this many classes the inputs are chosen on this many.
const PILOT_CLASSES: usize = 64;
/// The most hidden units that the search tries.
const MOST_UNITS: usize = 64;

/// One way to build and train a network.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Candidate {
    /// How many principal components it reads.
    pub components: usize,
    /// Whether each is scaled to unit variance. If not, they keep their proportions, and the first has variance 1.
    pub whitened: bool,
    /// The number of hidden units.
    pub units: usize,
    /// The weight decay of a fit by L-BFGS. `None` is Levenberg–Marquardt, with each input's decay set by the evidence.
    pub penalty: Option<f64>,
}

/// A candidate, and how it did on cases that it was not trained on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trial {
    /// What was tried.
    pub candidate: Candidate,
    /// The RMSE in the targets' units, or the log loss after calibration.
    pub loss: f64,
}

/// How a fit went.
#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    /// Every candidate that was tried, best first.
    pub trials: Vec<Trial>,
    /// The candidates that the final networks follow, in turn.
    pub chosen: Vec<Candidate>,
    /// What the chosen candidates' mean showed on held-out cases. It is a little hopeful, as those cases chose them.
    pub held_out: Assessment,
    /// How many folds each trial had.
    pub folds: usize,
    /// How many networks are averaged in the model.
    pub networks: usize,
    /// How many of them stopped improving before their iterations ran out.
    pub converged: usize,
    /// How many more were left out, for ending at over twice the median training loss of their candidate.
    pub stuck: usize,
}

/// The training cases, as the search sees them.
pub(crate) struct Search<'a> {
    pub(crate) settings: &'a Estimator,
    /// The principal component scores, a row a case, and each component's deviation.
    pub(crate) scores: Mat<f64>,
    pub(crate) deviations: &'a [f64],
    pub(crate) supervision: Supervision,
    /// The targets' unit, in which losses are reported.
    pub(crate) unit: f64,
}

/// The final networks, each with the gains of its inputs.
pub(crate) struct Committee {
    pub(crate) members: Vec<(Vec<f64>, Trained)>,
    pub(crate) report: Report,
}

/// The folds, and the trials so far with their outputs on the folds' test cases, in order.
struct Progress {
    folds: Vec<Fold>,
    tested: Vec<usize>,
    trials: Vec<(Trial, Mat<f64>)>,
}

impl Search<'_> {
    pub(crate) fn run(&self) -> Result<Committee, Error> {
        let Some(pilot) = self.pilot() else { return self.committee(self.explore()?) };
        // The pilot shows which inputs to read. It cannot show the penalty, or how many units so many classes need.
        let (mut progress, inputs) = (self.split(), pilot.explore()?.trials[0].0.candidate);
        let with_penalty = |penalty: f64| Candidate { penalty: Some(penalty), units: MOST_UNITS / 2, ..inputs };
        let mut best = self.try_all(&mut progress, [3.0, 0.6].map(with_penalty))?;
        for (higher, lower) in [(0.6, 0.1), (0.1, 0.02), (0.02, 0.003)] {
            if best.penalty == Some(higher) {
                best = self.try_all(&mut progress, [with_penalty(lower)])?;
            }
        }
        self.try_all(&mut progress, [Candidate { units: MOST_UNITS, ..best }])?;
        self.committee(progress)
    }

    /// If the classes are many, the search on a few of them, evenly spaced.
    fn pilot(&self) -> Option<Self> {
        let Goal::Classes { labels, .. } = &self.supervision.goal else { return None };
        let present = BTreeSet::from_iter(labels.iter().copied());
        if present.len() <= 2 * PILOT_CLASSES {
            return None;
        }
        let chosen = Vec::from_iter(present.iter().copied().step_by(present.len().div_ceil(PILOT_CLASSES)));
        let renumbered = |(case, label)| Some((case, chosen.binary_search(label).ok()?));
        let (cases, labels): (Vec<usize>, Vec<usize>) = labels.iter().enumerate().filter_map(renumbered).unzip();
        let goal = Goal::Classes { labels, classes: chosen.len() };
        let supervision = Supervision { goal, ..self.supervision.select(&cases) };
        let scores = Mat::from_fn(cases.len(), self.scores.ncols(), |row, k| self.scores[(cases[row], k)]);
        supervision.can_hold_out().then_some(Self { scores, supervision, ..*self })
    }

    /// Tries a spread of candidates, then varies one setting at a time from the best so far.
    fn explore(&self) -> Result<Progress, Error> {
        let (mut progress, outputs) = (self.split(), self.supervision.goal.outputs());
        let (components, units) = ((2 * outputs).max(16), (2 * outputs).clamp(8, MOST_UNITS / 2));
        let decayed =
            |whitened| [0.003, 0.1, 3.0].map(|at| Candidate { components, whitened, units, penalty: Some(at) });
        let mut opening = [decayed(false), decayed(true)].concat();
        if matches!(self.supervision.goal, Goal::Values(_))
            && outputs == 1
            && (25..=SEARCH_CASES).contains(&self.supervision.weights.len())
        {
            let by_evidence = |(components, units)| Candidate { components, whitened: true, units, penalty: None };
            opening.extend([(16, 4), (20, 3), (24, 4)].map(by_evidence));
        }
        let best = self.try_all(&mut progress, opening)?;
        if let Some(penalty) = best.penalty {
            let sizes = [4, 8, 32, MAX_COMPONENTS].map(|components| Candidate { components, ..best });
            let best = self.try_all(&mut progress, sizes)?;
            let penalties = [penalty / 5.0, penalty * 5.0].map(|at| Candidate { penalty: Some(at), ..best });
            let best = self.try_all(&mut progress, penalties)?;
            self.try_all(&mut progress, [units / 2, units * 2].map(|units| Candidate { units, ..best }))?;
        }
        Ok(progress)
    }

    /// Five folds of a sample, of which fewer are used as it grows, unless the cases depend on one another.
    fn split(&self) -> Progress {
        let (cases, seed) = (self.supervision.weights.len(), self.settings.seed.child(0));
        let parts = cases.div_ceil(SEARCH_CASES.max(8 * self.supervision.goal.outputs()));
        let sample = folds::stratified(&self.supervision.goal.strata(), parts, seed.child(0)).swap_remove(0).test;
        let mut folds = self.supervision.select(&sample).folds(5, seed.child(1));
        if self.supervision.blocks.is_independent() {
            folds.truncate((5000 / sample.len()).max(1));
        }
        for Fold { train, test } in &mut folds {
            train.iter_mut().chain(test).for_each(|case| *case = sample[*case]);
        }
        let tested = folds.iter().flat_map(|fold| fold.test.iter().copied()).collect();
        Progress { folds, tested, trials: Vec::new() }
    }

    /// Cross-validates the candidates that are new once the caller's settings overrule them, and returns the best so
    /// far.
    fn try_all(
        &self,
        progress: &mut Progress,
        wanted: impl IntoIterator<Item = Candidate>,
    ) -> Result<Candidate, Error> {
        let mut candidates = Vec::new();
        for wanted in wanted {
            let Estimator { components, units, penalty, .. } = *self.settings;
            let components = components.unwrap_or(wanted.components).min(self.deviations.len());
            let (units, penalty) = (units.unwrap_or(wanted.units), penalty.or(wanted.penalty));
            let candidate = Candidate { components, units, penalty, ..wanted };
            let tried = progress.trials.iter().any(|(trial, _)| trial.candidate == candidate);
            if !tried && !candidates.contains(&candidate) && (penalty.is_some() || (components + 2) * units <= 256) {
                candidates.push(candidate);
            }
        }
        let cross_validate = |candidate: Candidate| {
            let test_fold = |(index, fold): (usize, &Fold)| {
                let (gains, network) =
                    self.train(candidate, &fold.train, self.settings.seed.child(1).child(index as u64), 1);
                network.outputs(design(self.scores.as_ref(), &fold.test, &gains).as_ref())
            };
            let parts: Vec<Mat<f64>> = progress.folds.par_iter().with_max_len(1).enumerate().map(test_fold).collect();
            let rows: Vec<_> = parts.iter().flat_map(|part| part.row_iter()).collect();
            let outputs = Mat::from_fn(rows.len(), self.supervision.goal.outputs(), |case, j| rows[case][j]);
            Ok((Trial { candidate, loss: self.unit * self.judge(progress, outputs.clone())?.loss }, outputs))
        };
        let trials =
            candidates.into_par_iter().with_max_len(1).map(cross_validate).collect::<Result<Vec<_>, Error>>()?;
        progress.trials.extend(trials);
        progress.trials.sort_by(|a, b| a.0.loss.total_cmp(&b.0.loss));
        Ok(progress.trials[0].0.candidate)
    }

    /// Trains on all cases, following as many of the best candidates as lowers the held-out loss of their mean.
    fn committee(&self, progress: Progress) -> Result<Committee, Error> {
        let cases: Vec<usize> = (0..self.supervision.weights.len()).collect();
        // Past 64 outputs, the last layer is most of a network's cost.
        let cost = cases.len() * (self.supervision.goal.outputs() / 64).max(1);
        let networks = self.settings.networks.unwrap_or((40_000 / cost).clamp(1, 8) * 2);
        let judge_mean = |count: usize| {
            let mean =
                |case, j| progress.trials[..count].iter().map(|trial| trial.1[(case, j)]).sum::<f64>() / count as f64;
            Ok((
                count,
                self.judge(&progress, Mat::from_fn(progress.tested.len(), self.supervision.goal.outputs(), mean))?,
            ))
        };
        let means = (1..=progress.trials.len().min(networks).min(4)).into_par_iter().map(judge_mean);
        let best = means.collect::<Result<Vec<_>, Error>>()?.into_iter().min_by(|a, b| a.1.loss.total_cmp(&b.1.loss));
        let (count, held_out) = best.ok_or(Error::Empty)?;
        let trials: Vec<Trial> = progress.trials.iter().map(|(trial, _)| *trial).collect();
        let chosen: Vec<Candidate> = trials[..count].iter().map(|trial| trial.candidate).collect();
        let member = |index: usize| {
            self.train(chosen[index % count], &cases, self.settings.seed.child(2).child(index as u64), 2)
        };
        let mut members: Vec<_> = (0..networks).into_par_iter().with_max_len(1).map(member).collect();
        let losses: Vec<f64> = members.iter().map(|(_, member)| member.loss).collect();
        let typical = |first: usize| quantile(&losses[first..].iter().step_by(count).copied().collect::<Vec<_>>(), 0.5);
        let mut stuck = (0..networks).map(|index| losses[index] > 2.0 * typical(index % count));
        members.retain(|_| stuck.next() == Some(false));
        let (converged, stuck) =
            (members.iter().filter(|(_, member)| member.converged).count(), networks - members.len());
        let (folds, networks) = (progress.folds.len(), members.len());
        let report = Report { trials, chosen, held_out, folds, networks, converged, stuck };
        Ok(Committee { members, report })
    }

    /// One network, with the gains of its inputs. `effort` multiplies the iterations that it may take.
    fn train(&self, candidate: Candidate, cases: &[usize], seed: Seed, effort: usize) -> (Vec<f64>, Trained) {
        let gain = |k: usize| self.deviations[if candidate.whitened { k } else { 0 }].recip();
        let gains: Vec<f64> = (0..candidate.components).map(gain).collect();
        let (inputs, weights) = (
            design(self.scores.as_ref(), cases, &gains),
            cases.iter().map(|&case| self.supervision.weights[case]).collect(),
        );
        let sample = Sample { inputs, goal: self.supervision.goal.select(cases), weights };
        let network = match (&sample.goal, candidate.penalty) {
            (Goal::Values(targets), None) => {
                fit_by_evidence(&sample, targets.col_as_slice(0), candidate.units, 40 * effort, seed)
            }
            (_, penalty) => fit_with_penalty(&sample, candidate.units, penalty.unwrap_or(0.0), 100 * effort, seed),
        };
        (gains, network)
    }

    fn judge(&self, progress: &Progress, outputs: Mat<f64>) -> Result<Assessment, Error> {
        Ok(HeldOut::new(progress.tested.clone(), outputs).assess_folds(&self.supervision)?)
    }
}
