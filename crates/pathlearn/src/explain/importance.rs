//! Finds which channels, stretches and covariates a model's predictions depend on.

use std::ops::Range;

use faer::Mat;
use fitting::Seed;
use fitting::metrics::mean;
use rand::RngExt;

use super::findings::{Findings, Plan};
use super::parts::Parts;
use super::sample::{Answered, SAMPLE, draw};
use super::shares::Importance;
use super::walk::{Budget, Pair, credits};
use crate::{Cases, Error, Model, Task};

/// How many pairs of cases the walks are chosen among.
const CANDIDATE_PAIRS: usize = 4096;
/// The most cases on either side of the pairs of one fold.
const FOLD_SAMPLE: usize = 256;
/// The largest share of a sample that is left out for being unfamiliar.
const FEW_UNFAMILIAR: f64 = 0.25;

impl Model {
    /// Finds what the predictions for these cases depend on. They need no truth, and should be like those that the
    /// model will meet.
    ///
    /// However many there are, it takes at most some 34,000 predictions, and fewer of large cases.
    pub fn importance<'a>(&self, cases: impl Into<Cases<'a>>) -> Result<Importance, Error> {
        let (cases, seed) = (cases.into(), Seed(self.settings.seed));
        let sample = self.sample_of(cases, Vec::from_iter(0..cases.len()), SAMPLE)?;
        let paths = Vec::from_iter(sample.iter().map(Answered::path));
        let plan = Plan::new(&paths, cases, self.expectations())?;
        let parts = Parts::of(paths[0], plan.stretches);
        let credits = self.credits_of_pairs(&sample, &sample, parts, plan.budget, seed)?;
        plan.importance(&[Findings::new(self, parts, credits)]).ok_or(Error::SamePredictions)
    }

    /// What the predictions for the `held_out` ones of all `cases` depend on, by their share of the plan's work. Each
    /// is paired with any of the cases, since a fold may hold a single class.
    pub(crate) fn findings_of_fold(
        &self,
        cases: Cases<'_>,
        held_out: &[usize],
        plan: &Plan,
    ) -> Result<Findings, Error> {
        let own = self.sample_of(cases, held_out.to_vec(), FOLD_SAMPLE)?;
        let others = self.sample_of(cases, Vec::from_iter(0..cases.len()), FOLD_SAMPLE)?;
        let budget = Budget { pairs: (plan.budget.pairs * held_out.len()).div_ceil(cases.len()), ..plan.budget };
        let (parts, seed) =
            (Parts::of(own[0].path(), plan.stretches), Seed(self.settings.seed).child(held_out[0] as u64));
        let credits = self.credits_of_pairs(&own, &others, parts, budget, seed)?;
        Ok(Findings::new(self, parts, credits * held_out.len() as f64))
    }

    /// A few junk cases would outweigh all others, so unfamiliar ones are left out unless there are many.
    /// To a detector, they are what it is for.
    fn sample_of(&self, cases: Cases<'_>, positions: Vec<usize>, most: usize) -> Result<Vec<Answered>, Error> {
        let drawn = draw(cases.paths, positions, most, Seed(self.settings.seed));
        let mut sample: Vec<Answered> = self.answered(cases, &drawn)?.into_iter().collect::<Result<_, _>>()?;
        let unfamiliar = sample.iter().filter(|case| !case.is_familiar()).count();
        if self.task() != Task::Novelty && unfamiliar as f64 <= FEW_UNFAMILIAR * sample.len() as f64 {
            sample.retain(Answered::is_familiar);
        }
        Ok(sample)
    }

    /// A row a part and a column an outcome, from walks between one of `own` and one of `others`.
    fn credits_of_pairs(
        &self,
        own: &[Answered],
        others: &[Answered],
        parts: Parts,
        budget: Budget,
        seed: Seed,
    ) -> Result<Mat<f64>, Error> {
        let mut rng = seed.rng();
        let mut pair = || (&own[rng.random_range(0..own.len())], &others[rng.random_range(0..others.len())]);
        let candidates = Vec::from_iter((0..CANDIDATE_PAIRS).map(|_| pair()));
        let gauges =
            Vec::from_iter(self.outcomes().into_iter().map(|outcome| Gauge::new(outcome.columns, &candidates)));
        let divergence = |&pair: &Ends<'_>| gauges.iter().map(|gauge| gauge.divergence(pair)).sum::<f64>();
        let divergences = Vec::from_iter(candidates.iter().map(divergence));

        // A pair is walked with a chance in proportion to its divergence, and all that are walked then count alike.
        let walked = Vec::from_iter(in_proportion(&divergences, budget.pairs).into_iter().map(|at| {
            let (ends, divergence, gauges) = (candidates[at], divergences[at], &gauges);
            let read =
                move |evidence: &[f64]| gauges.iter().map(|gauge| gauge.along(ends, evidence) / divergence).collect();
            Pair { case: ends.0, reference: ends.1, read }
        }));
        credits(self, &walked, (parts, gauges.len()), budget.steps, seed.child(0))
    }
}

/// The case that a walk ends at, and the one that it starts from.
type Ends<'a> = (&'a Answered, &'a Answered);

/// Measures how far apart two predictions of one outcome are, so that the mean over some pairs is 1.
struct Gauge {
    columns: Range<usize>,
    /// The largest difference between predictions. In this unit no product of two overflows.
    unit: f64,
    mean_divergence: f64,
}

impl Gauge {
    fn new(columns: Range<usize>, pairs: &[Ends<'_>]) -> Self {
        let differences = pairs.iter().flat_map(|&ends| columns.clone().map(move |column| difference(ends, column)));
        let unit = differences.map(f64::abs).fold(f64::MIN_POSITIVE, f64::max);
        let gauge = Self { columns, unit, mean_divergence: 1.0 };
        let mean_divergence = mean(pairs.iter().map(|&ends| gauge.divergence(ends)));
        Self { mean_divergence: mean_divergence.max(f64::MIN_POSITIVE), ..gauge }
    }

    /// How far `evidence` has come on the way from one end to the other. That is its change since the start, times
    /// the difference between the predictions of the ends.
    fn along(&self, ends: Ends<'_>, evidence: &[f64]) -> f64 {
        let differing = self.columns.clone().filter(|&column| difference(ends, column) != 0.0);
        let term =
            |column| difference(ends, column) / self.unit * (evidence[column] - ends.1.evidence[column]) / self.unit;
        differing.map(term).sum::<f64>() / self.mean_divergence
    }

    fn divergence(&self, ends: Ends<'_>) -> f64 {
        self.along(ends, &ends.0.evidence).max(0.0)
    }
}

fn difference((case, reference): Ends<'_>, column: usize) -> f64 {
    case.prediction[(0, column)] - reference.prediction[(0, column)]
}

/// So many places in `weights`, at even steps through their running sum. There are none if all weights are 0.
fn in_proportion(weights: &[f64], count: usize) -> Vec<usize> {
    let (total, mut sum, mut places) = (weights.iter().sum::<f64>(), 0.0, Vec::new());
    for (place, weight) in weights.iter().enumerate().filter(|(_, weight)| **weight > 0.0) {
        sum += weight;
        places.resize((sum / total * count as f64).round() as usize, place);
    }
    places
}
