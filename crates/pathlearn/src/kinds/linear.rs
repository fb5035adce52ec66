//! The stochastic linear RNN with either readout, behind its scaling.

use classifier::{Classifier, Estimator, Filter, Method, Parts, Readout, Task};
use faer::Mat;
use fitting::Seed;
use learning_theory::PacBayes;
use linsde::Network;
use paths::{Legendre, Paths, Scaling};

use crate::archive::Archive;
use crate::report::Findings;
use crate::training::{Goal, Training};
use crate::{Error, Kind, Settings};

#[derive(Clone, Debug)]
pub(crate) struct Linear {
    scaling: Scaling,
    model: Classifier,
}

impl Linear {
    pub fn fit(paths: &Paths<'_>, training: &Training, settings: &Settings) -> Result<(Self, Findings), Error> {
        let Goal::Classes { labels, count } = &training.goal else { unreachable!("the settings refuse regression") };
        let defaults = Estimator::default();
        let estimator = Estimator {
            method: if settings.kind == Kind::Svm { Method::Svm } else { Method::Erm },
            units: settings.units.unwrap_or(defaults.units),
            clock: super::clock(settings.horizon.unwrap_or(defaults.clock.horizon()), paths, settings)?,
            noise_scale: settings.noise,
            lambda: settings.penalty,
            input_bound: settings.input_bound.unwrap_or(defaults.input_bound),
            bias_bound: settings.bias_bound,
            reservoir: settings.reservoir,
            seed: Seed(settings.seed),
            ..defaults
        };
        let scaling = super::scaling(paths, settings)?;
        let (scaled, weights, findings) = (scaling.apply(paths)?, training.weights.as_deref(), Findings::default());
        let (model, report, findings) = match settings.pac_bayes {
            None => {
                let (model, report) = estimator.fit(&scaled, labels, *count, weights)?;
                let findings = findings
                    .with("held_out_accuracy", report.held_out_accuracy)
                    .with("held_out_log_loss", report.held_out_log_loss);
                (model, report, findings)
            }
            Some(_) if *count != 2 || weights.is_some() => {
                let remedy = "its bound is for two classes of unweighted cases";
                return Err(Error::Setting { name: "--pac-bayes", value: "used here".into(), remedy });
            }
            Some(confidence) => {
                let (model, report, certificate) =
                    PacBayes { confidence, ..<_>::default() }.fit(&estimator, &scaled, labels)?;
                let findings = findings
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
        Ok((Self { scaling, model }, findings))
    }

    pub fn scaling(&self) -> &Scaling {
        &self.scaling
    }

    pub fn legendre(&self) -> &Legendre {
        self.model.legendre()
    }

    pub fn shape(&self) -> (usize, usize) {
        (self.model.channels(), self.model.classes())
    }

    pub fn outputs(&self, scaled: &Paths<'_>, calibrated: bool) -> Result<Mat<f64>, Error> {
        Ok(if calibrated { self.model.predict(scaled) } else { self.model.scores(scaled) }?)
    }

    /// The probabilities of one case, from the moments of its scaled path.
    pub fn predict_moments(&self, moments: &[f64]) -> Result<Mat<f64>, Error> {
        let mut row = self.model.scores_from_moments(moments)?;
        self.model.calibration().apply(&mut row);
        Ok(Mat::from_fn(1, row.len(), |_, output| row[output]))
    }

    pub fn sample(&self, paths: &Paths<'_>, seed: Seed) -> Result<Vec<usize>, Error> {
        Ok(self.model.sample(&self.scaling.apply(paths)?, seed)?)
    }

    pub fn store(&self, archive: &mut Archive<'_>) {
        let Parts { network, tasks, calibration } = self.model.parts();
        archive.put_scaling(&self.scaling);
        archive.put_clock(network.clock());
        archive.put_calibration(Some(calibration));
        archive.put_matrix("rnn.connectivity", network.connectivity());
        archive.put_matrix("rnn.noise", network.noise());
        let numbers = |task: &Task| (task.readout.bias, task.filter.intercept, task.filter.deviation);
        archive.put_value("rnn.tasks", Vec::from_iter(tasks.iter().map(numbers)));
        for (at, Task { readout, filter }) in tasks.iter().enumerate() {
            archive.put_matrix(&format!("rnn.{at}.input_map"), readout.input_map.as_ref());
            archive.put(&format!("rnn.{at}.direction"), &readout.direction);
            archive.put(&format!("rnn.{at}.filter"), &filter.weights);
        }
    }

    pub fn restore(archive: &Archive<'_>) -> Result<Self, Error> {
        let task = |(at, (bias, intercept, deviation))| {
            let (input_map, direction) =
                (archive.matrix(&format!("rnn.{at}.input_map"))?, archive.get(&format!("rnn.{at}.direction"))?);
            let filter = Filter { weights: archive.get(&format!("rnn.{at}.filter"))?, intercept, deviation };
            Ok(Task { readout: Readout { input_map, direction, bias }, filter })
        };
        let model = Classifier::from_parts(Parts {
            network: Network::new(archive.matrix("rnn.connectivity")?, archive.matrix("rnn.noise")?, archive.clock()?)?,
            tasks: archive
                .value::<Vec<_>>("rnn.tasks")?
                .into_iter()
                .enumerate()
                .map(task)
                .collect::<Result<_, Error>>()?,
            calibration: archive.calibration()?.ok_or_else(|| Error::damaged("it has no calibration"))?,
        })?;
        Ok(Self { scaling: archive.scaling(model.channels())?, model })
    }
}
