//! The stochastic linear RNN with either readout, behind its scaling.

use classifier::{Classifier, Estimator, Method};
use faer::Mat;
use fitting::{Goal, Seed, Supervision};
use learning_theory::PacBayes;
use pathlearn_runtime::familiarity::Verdict;
use paths::{Paths, Scaling};
use rayon::prelude::*;

use super::looks::Looks;
use super::units;
use crate::Predictions;
use crate::report::Findings;
use crate::{Error, Kind, Settings};

#[derive(Clone, Debug)]
pub(crate) struct Linear {
    pub scaling: Scaling,
    pub model: Classifier,
    pub looks: Option<Looks>,
}

impl Linear {
    pub fn fit(paths: &Paths<'_>, supervision: &Supervision, settings: &Settings) -> Result<(Self, Findings), Error> {
        let Goal::Classes { labels, classes } = &supervision.goal else {
            unreachable!("the settings refuse regression")
        };
        let defaults = Estimator::default();
        let estimator = Estimator {
            method: if settings.kind == Kind::Svm { Method::Svm } else { Method::Erm },
            units: settings.units.unwrap_or(defaults.units),
            clock: units::clock(settings.horizon.unwrap_or(defaults.clock.horizon()), paths, settings)?,
            noise_scale: settings.noise,
            lambda: settings.penalty,
            input_bound: settings.input_bound.unwrap_or(defaults.input_bound),
            bias_bound: settings.bias_bound,
            reservoir: settings.reservoir,
            seed: Seed(settings.seed),
            blocks: Some(supervision.blocks.clone()),
            ..defaults
        };
        let scaling = units::scaling(paths, settings)?;
        let (scaled, weights) = (scaling.apply(paths)?, &supervision.weights);
        let (model, report, findings) = match settings.pac_bayes {
            None => {
                let (model, report) = estimator.fit(&scaled, labels, *classes, Some(weights))?;
                let findings = Findings::new(report.held_out.clone())
                    .with_held_out("held_out_accuracy", |held_out| held_out.accuracy)
                    .with_held_out("held_out_log_loss", |held_out| held_out.loss);
                (model, report, findings)
            }
            Some(_) if *classes != 2 || weights.iter().any(|&weight| weight != weights[0]) => {
                let remedy = "its bound is for two classes of unweighted cases";
                return Err(Error::setting("pac_bayes", "used here", remedy));
            }
            Some(confidence) => {
                let (model, report, certificate) =
                    PacBayes { confidence, ..<_>::default() }.fit(&estimator, &scaled, labels)?;
                let findings = Findings::default()
                    .with("pac_bayes_bound", certificate.bound)
                    .with("pac_bayes_noiseless_bound", certificate.noiseless_bound);
                (model, report, findings)
            }
        };
        let findings = findings
            .with("noise", report.noise_scale)
            .with("penalty", report.lambda)
            .with("training_risk", report.risk)
            .with("unfinished_searches", report.unfinished);
        let looks = Some(Looks::fit(paths, &scaling, model.legendre(), supervision)?);
        Ok((Self { scaling, model, looks }, findings))
    }

    pub fn predict(&self, paths: &Paths<'_>) -> Result<Predictions, Error> {
        Error::check_count("channels", self.model.channels(), paths.channel_count())?;
        let moments = self.model.legendre().moments(&self.scaling.apply(paths)?)?;
        let verdicts = self.looks.as_ref().map(|looks| looks.judge_all(paths, &self.scaling, &moments));
        self.predict_moments(&moments, verdicts)
    }

    /// The predictions for cases with these `verdicts`, from the moments of their scaled paths.
    pub fn predict_moments(&self, moments: &[f64], verdicts: Option<Vec<Verdict>>) -> Result<Predictions, Error> {
        let of_case = |moments| {
            let mut row = self.model.scores_from_moments(moments)?;
            self.model.calibration().apply(&mut row);
            Ok(row)
        };
        let cases = moments.par_chunks(self.model.channels() * self.model.legendre().terms());
        let rows: Vec<Vec<f64>> = cases.with_min_len(64).map(of_case).collect::<Result<_, Error>>()?;
        let outputs = Mat::from_fn(rows.len(), self.model.classes(), |case, output| rows[case][output]);
        Ok(Predictions::new(outputs, verdicts).flattened())
    }

    pub fn sample(&self, paths: &Paths<'_>, seed: Seed) -> Result<Vec<usize>, Error> {
        Ok(self.model.sample(&self.scaling.apply(paths)?, seed)?)
    }
}
