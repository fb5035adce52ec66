//! The kinds of model behind one face. Each sees channels in its own order, and outputs in place of classes.

pub(crate) mod functional;
pub(crate) mod linear;
pub(crate) mod looks;
pub(crate) mod novelty;
mod units;

use std::collections::BTreeMap;

use faer::Mat;
use fitting::{Goal, Seed, Supervision};
use functional::Functional;
use lift::{Lifted, Output, Pass, Totals};
use linear::Linear;
use novelty::Novelty;
use pathlearn_runtime::{Covariate, CovariateKind};
use paths::{Paths, Store};

use crate::report::Findings;
use crate::{Error, Kind, Predictions, Settings};

#[derive(Clone, Debug)]
pub(crate) enum Fitted {
    Lifted(Box<Lifted>),
    Linear(Box<Linear>),
    Functional(Box<Functional>),
    Novelty(Box<Novelty>),
}

impl Fitted {
    /// A lifted fit goes through `prepare` once its neurons are drawn, and if it is large, `run` does its pass over the
    /// cases. `allow` is asked for the bytes that a fit will need.
    pub fn fit(
        store: &dyn Store,
        covariates: &[CovariateKind],
        supervision: &Supervision,
        settings: &Settings,
        prepare: impl FnOnce(lift::Fit<'_>) -> Result<lift::Fit<'_>, Error>,
        allow: impl FnOnce(usize) -> Result<(), Error>,
        run: impl Fn(&Pass) -> Result<Totals, Error>,
    ) -> Result<(Self, Findings), Error> {
        if settings.kind == Kind::Lifted {
            let effort = settings.effort.unwrap_or(lift::Settings::default().effort);
            let fit = lift::Fit::start(store, supervision, lift::Settings { effort, seed: Seed(settings.seed) })?;
            let fit = prepare(fit.with_covariates(covariates)?)?;
            allow(fit.bytes())?;
            let (model, report) = fit.finish(run)?;
            return Ok((Self::Lifted(model.into()), lifted_findings(report, &supervision.goal)));
        }
        // The other kinds hold every case, a scaled copy, and moments that are seldom larger than two more.
        allow(4 * store.total_bytes())?;
        let paths = store.load_all()?;
        if settings.kind == Kind::Fmlp {
            let (model, findings) = Functional::fit(&paths, supervision, settings)?;
            Ok((Self::Functional(model.into()), findings))
        } else {
            let (model, findings) = Linear::fit(&paths, supervision, settings)?;
            Ok((Self::Linear(model.into()), findings))
        }
    }

    /// The number of channels that it takes, and of outputs that it gives.
    pub fn shape(&self) -> (usize, usize) {
        match self {
            Self::Lifted(model) => (model.view().lift.first.grid.channels(), model.view().outputs()),
            Self::Linear(linear) => (linear.model.channels(), linear.model.classes()),
            Self::Functional(fmlp) => (fmlp.model.channels(), fmlp.model.parts().network.offsets().len()),
            Self::Novelty(novelty) => (novelty.detector.view().lift.first.grid.channels(), 1),
        }
    }

    /// Only the default model and the novelty detector take any.
    pub fn covariates(&self) -> &[Covariate] {
        match self {
            Self::Lifted(model) => model.view().lift.covariates,
            Self::Novelty(novelty) => novelty.detector.view().lift.covariates,
            Self::Linear(_) | Self::Functional(_) => &[],
        }
    }

    pub fn classifies(&self) -> bool {
        match self {
            Self::Lifted(model) => !matches!(model.parts().2, Output::Values { .. }),
            Self::Linear(_) => true,
            Self::Functional(fmlp) => fmlp.model.parts().calibration.is_some(),
            Self::Novelty(_) => false,
        }
    }

    /// Probabilities or values, with their verdicts.
    pub fn predict(&self, paths: &Paths<'_>) -> Result<Predictions, Error> {
        match self {
            Self::Lifted(model) => {
                Ok(model.predict(paths).map(|(outputs, verdicts)| Predictions::new(outputs, verdicts))?)
            }
            Self::Linear(linear) => linear.predict(paths),
            Self::Functional(fmlp) => fmlp.predict(paths),
            Self::Novelty(novelty) => novelty.predict(paths),
        }
    }

    pub fn has_familiarity(&self) -> bool {
        match self {
            Self::Lifted(model) => model.parts().3.is_some(),
            Self::Linear(linear) => linear.looks.is_some(),
            Self::Functional(fmlp) => fmlp.looks.is_some(),
            Self::Novelty(_) => true,
        }
    }

    /// As [`Self::predict`], but a classifier's scores are not calibrated.
    pub fn scores(&self, paths: &Paths<'_>) -> Result<Mat<f64>, Error> {
        Ok(match self {
            Self::Lifted(model) => model.scores(paths)?,
            Self::Linear(linear) => linear.model.scores(&linear.scaling.apply(paths)?)?,
            Self::Functional(fmlp) => fmlp.model.scores(&fmlp.scaling.apply(paths)?)?,
            Self::Novelty(novelty) => novelty.predict(paths)?.into_matrix(),
        })
    }
}

fn lifted_findings(report: lift::Report, goal: &Goal) -> Findings {
    let figure = if goal.classifies() { "leave_one_out_accuracy" } else { "leave_one_out_rmse" };
    let members = BTreeMap::from_iter(report.members.iter().map(|(kind, share)| (kind.name(), share)));
    Findings::new(Some(report.assessment))
        .with_familiarity(report.held_out_familiarity)
        .with_faint_channels(report.faint_channels)
        .with("members", members)
        .with("features", report.features)
        .with("penalty", report.penalty)
        .with_held_out(figure, |held_out| {
            // Several numbers have no unit in common.
            held_out.accuracy.or(held_out.aims.is_empty().then_some(held_out.loss))
        })
        .with_held_out(&format!("{figure}_of_each"), |held_out| {
            let each = Vec::from_iter(held_out.aims.iter().map(|aim| aim.accuracy.unwrap_or(aim.loss)));
            (!each.is_empty()).then_some(each)
        })
        .with_held_out("leave_one_out_cases", |held_out| {
            Some(held_out.predictions.cases.len()).filter(|&sampled| sampled < goal.cases())
        })
}
