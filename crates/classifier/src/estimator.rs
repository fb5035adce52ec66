//! The whole fit: a random network, a task for each class, cross-validation and calibration.

use std::f64::consts::TAU;

use faer::Mat;
use fitting::lbfgs::Ending;
use fitting::linalg::spectral_norm;
use fitting::{Assessment, Blocks, Goal, Seed, Supervision, case_weights, normal_matrix};
use linsde::Network;
use paths::{Clock, Paths};
use rayon::prelude::*;

use crate::erm::Response;
use crate::job::Job;
use crate::model::positive_classes;
use crate::sample::Moments;
use crate::selection::Validation;
use crate::whitening::Whitening;
use crate::{Classifier, Erm, Error, Parts, Task};

/// Trying a setting costs classes × cases, so with over twice this many classes it is chosen on this many.
const PILOT_CLASSES: usize = 32;

/// How the hyperplanes are fitted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// Empirical risk minimisation (6).
    #[default]
    Erm,
    /// The soft SVM (5), with the input map that ERM finds.
    Svm,
}

/// The settings of a fit. Paths should come centred and scaled, since one noise scale serves all channels.
///
/// Each task gives its class and the rest equal weight, or a rare class would always be denied. The calibration, fitted
/// on held-out scores, brings the class frequencies back.
#[derive(Clone, Debug, PartialEq)]
pub struct Estimator {
    /// How the hyperplanes are fitted.
    pub method: Method,
    /// n, the size of the network.
    pub units: usize,
    /// What places paths on [0, T]. The default T is 2π: on [0, 1] the network sees little but a path's mean and slope.
    pub clock: Clock,
    /// The factor in (8), or `None` to cross-validate it. At 0, the accurate regime, both methods fit the soft margin.
    pub noise_scale: Option<f64>,
    /// λ of the soft margin, or `None` to cross-validate it.
    pub lambda: Option<f64>,
    /// Λ, the bound on the spectral norm of u.
    pub input_bound: f64,
    /// Θ, the bound in ERM on |b| where ‖ω‖ = 1.
    pub bias_bound: Option<f64>,
    /// Draws one u of norm Λ and holds it fixed, as in reservoir computing.
    pub reservoir: bool,
    /// A factor on the weight of each class's cases.
    pub class_weights: Option<Vec<f64>>,
    /// The cases that must be held out together. By default they are independent.
    pub blocks: Option<Blocks>,
    /// The seed of the network and the folds.
    pub seed: Seed,
}

/// What a fit chose, and how it went.
#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    /// The noise scale of the network.
    pub noise_scale: f64,
    /// λ, if the soft margin was fitted.
    pub lambda: Option<f64>,
    /// The mean over the tasks of the empirical risk.
    pub risk: f64,
    /// What the held-out cases showed, if any were. They also chose the settings, so it is a little hopeful.
    pub held_out: Option<Assessment>,
    /// How often the final searches evaluated a risk.
    pub evaluations: usize,
    /// How many of the final fits ran out of iterations.
    pub unfinished: usize,
}

impl Default for Estimator {
    fn default() -> Self {
        Self {
            method: Method::Erm,
            units: 50,
            clock: Clock::stretched(TAU).unwrap_or(Clock::UNIT),
            noise_scale: None,
            lambda: None,
            input_bound: 1.0,
            bias_bound: None,
            reservoir: false,
            class_weights: None,
            blocks: None,
            seed: Seed(0),
        }
    }
}

impl Estimator {
    /// The network that these settings draw, at a given noise scale.
    pub fn network(&self, noise_scale: f64) -> Result<Network, Error> {
        Ok(Network::random(self.units, noise_scale, self.clock, self.seed.child(0))?)
    }

    /// The ERM that these settings ask for in each task.
    pub fn erm(&self, channels: usize) -> Result<Erm, Error> {
        let mut erm = Erm { input_bound: self.input_bound, bias_bound: self.bias_bound, ..Erm::default() };
        erm.check(self.units, channels)?;
        if self.reservoir {
            let drawn = normal_matrix(self.units, channels, &mut self.seed.child(1).rng());
            let factor = self.input_bound / spectral_norm(drawn.as_ref())?;
            erm.input_map = Some(Mat::from_fn(self.units, channels, |i, j| factor * drawn[(i, j)]));
        }
        Ok(erm)
    }

    /// Fits `labels`, which count from 0 to `classes` − 1. Every class needs a case of positive weight.
    pub fn fit(
        &self,
        paths: &Paths<'_>,
        labels: &[usize],
        classes: usize,
        weights: Option<&[f64]>,
    ) -> Result<(Classifier, Report), Error> {
        let (kept, labels, weights) = self.weighted_cases(paths, labels, classes, weights)?;
        // Every noise scale shares the law at scale 1.
        let network = self.network(1.0)?;
        network.scale_noise(self.noise_scale.unwrap_or(1.0))?;
        self.lambda.map_or(Ok(()), |lambda| Error::check_positive("lambda", lambda))?;
        let (erm, law) = (self.erm(paths.channel_count())?, network.law()?);
        let paths = paths.select(kept.iter().copied());
        let (goal, blocks) = (Goal::Classes { labels: labels.clone(), classes }, self.blocks.as_ref());
        let supervision = Supervision::new(goal, Some(&weights), blocks.map(|blocks| blocks.select(&kept)))?;
        let moments = Moments::new(&law, &paths)?;
        let validation = Validation::new(&moments, &supervision, self.seed.child(2));
        let all: Vec<usize> = (0..labels.len()).collect();
        let response = Response::new(&law, Whitening::new(law.covariance())?.noisy, &moments, &all, 1e-7)?;
        let mut sets: Vec<&[usize]> = validation.folds.iter().map(|fold| &fold.train[..]).collect();
        sets.push(&all);
        let positives = positive_classes(classes).collect();
        let job = Job { erm, law, response, moments: &moments, labels: &labels, weights: &weights, positives, sets };
        let (tasks, whole) = (job.positives.len(), validation.folds.len());

        let pilot = |settings: Self| settings.pilot(&paths, &supervision);
        let given = match self.noise_scale.filter(|&noise| noise > 0.0) {
            None => {
                pilot(Self { method: Method::Erm, noise_scale: None, ..self.clone() })?.map(|report| report.noise_scale)
            }
            given => given,
        };
        let scales = job.scales()?;
        let noise = job.choose_noise(&validation, &scales, given)?;
        let noise_scale = self.noise_scale.unwrap_or(noise.value);
        // The soft margin whitens by the network's noise. With none, it takes the limit of a small one.
        let whitened = if noise_scale > 0.0 { noise_scale } else { 1.0 };
        let soft = self.method == Method::Svm || noise_scale == 0.0;
        let given = match self.lambda {
            None if soft => {
                pilot(Self { noise_scale: Some(noise_scale), ..self.clone() })?.and_then(|report| report.lambda)
            }
            given => given,
        };
        let lambda =
            soft.then(|| job.choose_lambda(&validation, &noise, whitened * scales.in_folds, given)).transpose()?;

        let rung = job.last_rung(noise.value, &scales);
        let fit_task = |task: usize| {
            let (point, mut readout) = job.finish(&rung, task, &noise.fits[task])?;
            let mut ending = point.ending;
            if let Some(lambda) = &lambda {
                let fit = job.means(whole, readout, whitened)?.fit_odds(&job.task(whole, task), lambda.value, 1e-6);
                (readout, ending) = (fit.readout, fit.ending);
            }
            let mut filter = readout.filter(&job.law)?;
            filter.deviation *= noise_scale;
            let risk = filter.risk(&moments, &job.task(whole, task));
            Ok((Task { readout, filter }, (risk, point.evaluations, ending)))
        };
        let (fitted, outcomes): (Vec<Task>, Vec<_>) =
            (0..tasks).into_par_iter().map(fit_task).collect::<Result<_, Error>>()?;
        let held_out = lambda.as_ref().map_or(noise.held_out, |lambda| lambda.held_out.clone());
        let calibration = held_out.calibration.clone().expect("the goal has classes");
        let report = Report {
            noise_scale,
            lambda: lambda.map(|lambda| lambda.value),
            risk: outcomes.iter().map(|outcome| outcome.0).sum::<f64>() / tasks as f64,
            held_out: Some(held_out.renumbered(&kept)),
            evaluations: outcomes.iter().map(|outcome| outcome.1).sum(),
            unfinished: outcomes.iter().filter(|outcome| outcome.2 == Ending::IterationLimit).count(),
        };
        let parts = Parts { network: network.scale_noise(noise_scale)?, tasks: fitted, calibration };
        Ok((Classifier::from_parts(parts)?, report))
    }

    /// If the classes are many, the report of a fit on a few of them, evenly spaced.
    fn pilot(
        self,
        paths: &Paths<'_>,
        Supervision { goal, weights, blocks, .. }: &Supervision,
    ) -> Result<Option<Report>, Error> {
        let (labels, classes) = (goal.strata(), goal.outputs());
        if classes <= 2 * PILOT_CLASSES {
            return Ok(None);
        }
        let stride = classes.div_ceil(PILOT_CLASSES);
        let cases: Vec<usize> = (0..labels.len()).filter(|&case| labels[case].is_multiple_of(stride)).collect();
        let (labels, weights): (Vec<_>, Vec<_>) =
            cases.iter().map(|&case| (labels[case] / stride, weights[case])).unzip();
        let settings = Self { class_weights: None, blocks: Some(blocks.select(&cases)), ..self };
        let (_, report) = settings.fit(&paths.select(cases), &labels, classes.div_ceil(stride), Some(&weights))?;
        // λ prices the sum of the slack, which grows with the cases.
        Ok(Some(Report { lambda: report.lambda.map(|lambda| lambda / stride as f64), ..report }))
    }

    /// The cases of positive weight, with their labels and weights.
    #[allow(clippy::type_complexity)]
    fn weighted_cases(
        &self,
        paths: &Paths<'_>,
        labels: &[usize],
        classes: usize,
        weights: Option<&[f64]>,
    ) -> Result<(Vec<usize>, Vec<usize>, Vec<f64>), Error> {
        if paths.is_empty() {
            return Err(Error::Empty);
        }
        Error::check_count("labels", paths.len(), labels.len())?;
        let in_blocks = self.blocks.as_ref().map_or(paths.len(), |blocks| blocks.of_cases().len());
        Error::check_count("cases in blocks", paths.len(), in_blocks)?;
        if let Some(case) = labels.iter().position(|&label| label >= classes) {
            return Err(Error::Label { case, label: labels[case], classes });
        }
        let mut weights = case_weights(weights, paths.len())?;
        if let Some(factors) = &self.class_weights {
            Error::check_count("class weights", classes, factors.len())?;
            factors.iter().try_for_each(|&factor| Error::check_not_negative("a class weight", factor))?;
            weights.iter_mut().zip(labels).for_each(|(weight, &label)| *weight *= factors[label]);
        }
        let kept: Vec<usize> = (0..labels.len()).filter(|&case| weights[case] > 0.0).collect();
        let present: std::collections::BTreeSet<usize> = kept.iter().map(|&case| labels[case]).collect();
        if present.len() < 2 {
            return Err(Error::OneClass);
        }
        if let Some(class) = (0..classes).find(|class| !present.contains(class)) {
            return Err(Error::AbsentClass { class });
        }
        // Only their ratios matter: they are given a mean of 1.
        let largest = weights.iter().copied().fold(0.0, f64::max);
        let mean = weights.iter().map(|weight| weight / largest).sum::<f64>() / kept.len() as f64;
        let (labels, weights) = kept.iter().map(|&case| (labels[case], weights[case] / largest / mean)).unzip();
        Ok((kept, labels, weights))
    }
}
