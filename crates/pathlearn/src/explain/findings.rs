//! How much work an [`Importance`] gets, and how the findings of one or more models become one.

use faer::Mat;
use fitting::Seed;
use fitting::metrics::{mean, quantile};
use paths::Path;

use super::axis::Span;
use super::parts::{Parts, stretches_in};
use super::sample::{SAMPLE, draw};
use super::shares::{Importance, Shares};
use super::walk::Budget;
use crate::{Cases, Error, Expectations, Model};

const STRETCHES: usize = 40;
/// Cases of up to so many points get a stretch for each.
const SHORT: usize = 12;
/// See [`Budget::new`].
const WORK: usize = 20_000_000;
const MOST_PAIRS: usize = 128;

/// What the walks with one model showed.
pub(crate) struct Findings {
    channels: Vec<String>,
    covariates: Vec<String>,
    targets: Vec<String>,
    parts: Parts,
    /// A row a part, and a column an outcome. Those of several models add up, a name at a time.
    credits: Mat<f64>,
}

impl Findings {
    pub(super) fn new(model: &Model, parts: Parts, credits: Mat<f64>) -> Self {
        let (channels, covariates) = (model.channel_names(), model.covariate_names());
        Self { channels, covariates, targets: model.target_names().unwrap_or_default().into(), parts, credits }
    }

    /// The credit of a part among some `other` parts, whose `covariates` may be others. A fit leaves out a covariate
    /// that none of its own cases have.
    fn credit(&self, part: usize, outcome: usize, other: Parts, covariates: &[String]) -> f64 {
        let own = match part.checked_sub(other.covariate(0)).map(|at| covariates.get(at)) {
            None => Some(part),
            Some(Some(name)) => self.covariates.iter().position(|own| own == name).map(|at| self.parts.covariate(at)),
            Some(None) => Some(self.parts.duration()),
        };
        own.map_or(0.0, |own| self.credits[(own, outcome)])
    }
}

/// How some cases are divided, and how much work they get.
pub(crate) struct Plan {
    pub(super) stretches: usize,
    span: Span,
    pub(super) budget: Budget,
}

impl Plan {
    /// For the fits of a cross-validation, which take the times as they are given.
    pub fn for_folds(cases: Cases<'_>, seed: Seed) -> Result<Self, Error> {
        let sample = cases.paths.load(&draw(cases.paths, Vec::from_iter(0..cases.len()), SAMPLE, seed))?;
        Self::new(&Vec::from_iter(sample.iter()), cases, None)
    }

    /// From a `sample` of the `cases`, which has been brought to what a model `expects`.
    pub(super) fn new(sample: &[Path<'_>], cases: Cases<'_>, expects: Option<&Expectations>) -> Result<Self, Error> {
        let observations: usize = sample.iter().flat_map(Path::channels).map(|channel| channel.len()).sum();
        let length = quantile(&Vec::from_iter(sample.iter().map(|path| path.length() as f64)), 0.5) as usize;
        Ok(Self {
            budget: Budget::new(observations.checked_div(sample.len()).ok_or(Error::NoCases)?, WORK, MOST_PAIRS),
            stretches: stretches_in(length, STRETCHES).max(length.min(SHORT)),
            span: Span::of(sample, cases.timing, expects),
        })
    }

    /// From what one or more models showed, unless no two predictions differed.
    pub fn importance(&self, findings: &[Findings]) -> Option<Importance> {
        let Findings { channels, targets, parts, credits, .. } = &findings[0];
        let mut covariates = Vec::new();
        for name in findings.iter().flat_map(|found| &found.covariates) {
            if !covariates.contains(name) {
                covariates.push(name.clone());
            }
        }
        let parts = Parts { covariates: covariates.len(), ..*parts };
        let credits = Mat::from_fn(parts.count(), credits.ncols(), |part, outcome| {
            findings.iter().map(|found| found.credit(part, outcome, parts, &covariates)).sum::<f64>()
        });
        let shares_of = |outcome: usize| {
            let total = Some(credits.col(outcome).sum()).filter(|&total| total > 0.0)?;
            Some((outcome, Vec::from_iter(credits.col(outcome).iter().map(|credit| credit / total))))
        };
        let each = Vec::from_iter((0..credits.ncols()).filter_map(shares_of));
        let overall = Vec::from_iter((0..parts.count()).map(|part| mean(each.iter().map(|(_, shares)| shares[part]))));
        let named =
            |(outcome, shares): &(usize, Vec<f64>)| Some((targets.get(*outcome)?.clone(), Shares::new(parts, shares)));
        (!each.is_empty()).then(|| Importance {
            channels: channels.clone(),
            covariates,
            span: self.span,
            edges: self.span.edges(self.stretches),
            shares: Shares::new(parts, &overall),
            by_target: each.iter().filter_map(named).collect(),
        })
    }
}
