//! The fits that one [`Estimator`](crate::Estimator) run is made of: each task, on each set of training cases.

use faer::Mat;
use linsde::Law;
use rayon::prelude::*;

use crate::erm::{Design, Point, Response, Search};
use crate::sample::{Labels, Moments};
use crate::selection::{Fitness, Trial, Validation};
use crate::svm::Means;
use crate::{Erm, Error, Readout};

/// How many values of a setting are tried at most.
const RUNGS: i32 = 9;
/// A training risk so low that less noise has nothing left to gain.
const SETTLED: f64 = 1e-4;
/// One so low that less noise can do little but overfit.
const CLOSE: f64 = 0.1;
/// Folds leave out the degrees under this share of the strongest, or under less where the noise is less than gentle.
const NEGLIGIBLE: f64 = 3e-3;
/// With so many units or channels, a search is dear.
const DEAR: usize = 100;
/// The folds then confine u to a subspace of so many dimensions.
const NARROW: usize = 16;

pub(crate) struct Job<'a> {
    pub(crate) erm: Erm,
    /// At noise scale 1.
    pub(crate) law: Law,
    pub(crate) response: Response,
    pub(crate) moments: &'a Moments,
    pub(crate) labels: &'a [usize],
    pub(crate) weights: &'a [f64],
    /// The positive class of each task.
    pub(crate) positives: Vec<usize>,
    /// The training cases of each fold, and last all cases.
    pub(crate) sets: Vec<&'a [usize]>,
}

/// How the noise scales of a job compare.
pub(crate) struct Scales {
    /// The scale at which the first margins are gentle.
    gentle: f64,
    /// The response that the folds search, if it is not the whole one.
    narrowed: Option<Response>,
    /// A confined u reaches smaller margins, so the folds have this share of the noise that they stand for.
    pub(crate) in_folds: f64,
}

impl Scales {
    /// The share of the strongest degree's effect that hardly moves a margin at this noise scale.
    fn negligible(&self, noise: f64) -> f64 {
        NEGLIGIBLE * (noise / self.gentle).min(1.0)
    }
}

/// What the searches at one noise scale share.
pub(crate) struct Rung {
    noise: f64,
    response: Response,
    /// One for each set of cases that is searched.
    designs: Vec<Design>,
}

impl Job<'_> {
    pub(crate) fn task(&self, set: usize, task: usize) -> Labels {
        let sign = |case: usize| if self.labels[case] == self.positives[task] { 1.0 } else { -1.0 };
        // A fold stands for all the cases, so that λ means the same in both.
        let factor = self.labels.len() as f64 / self.sets[set].len() as f64;
        let (signs, weights) = self.sets[set].iter().map(|&case| (sign(case), factor * self.weights[case])).unzip();
        Labels { signs, weights }.balanced()
    }

    pub(crate) fn scales(&self) -> Result<Scales, Error> {
        // A step reads units² numbers a degree, and turns a frame of units × channels.
        let (units, channels) = (self.law.units(), self.moments.channels);
        let narrows = self.erm.input_map.is_none() && units >= 2 * NARROW && units.max(channels) >= DEAR;
        let narrowed = narrows.then(|| self.response.narrowed(NARROW)).transpose()?;
        let gentle = self.gentle_noise(&self.response)?;
        let in_folds = narrowed.as_ref().map_or(Ok(gentle), |narrowed| self.gentle_noise(narrowed))? / gentle;
        Ok(Scales { gentle, narrowed, in_folds })
    }

    /// The mean over a few tasks of the noise scale at which their first margins are gentle.
    fn gentle_noise(&self, response: &Response) -> Result<f64, Error> {
        let (whole, tasks) = (self.sets.len() - 1, self.positives.len());
        let Rung { response, designs, .. } = self.rung(1.0, response.leading(NEGLIGIBLE), &self.sets[whole..]);
        let gentle = |task| Ok(Search::new(&self.erm, &response, &designs[0], &self.task(whole, task))?.gentle_noise());
        let gentle = (0..tasks).step_by(tasks.div_ceil(16)).map(gentle).collect::<Result<Vec<f64>, Error>>()?;
        Ok(fitting::metrics::mean(gentle))
    }

    fn rung(&self, noise: f64, response: Response, sets: &[&[usize]]) -> Rung {
        let designs = sets.par_iter().map(|cases| Design::new(self.moments, cases, response.terms)).collect();
        Rung { noise, response, designs }
    }

    /// What the searches on all cases share. They keep more degrees than the folds, and leave u free.
    pub(crate) fn last_rung(&self, noise: f64, scales: &Scales) -> Rung {
        let response = self.response.leading(0.1 * scales.negligible(noise));
        self.rung(noise, response, &self.sets[self.sets.len() - 1..])
    }

    /// The search of a task on all cases, from where that of a fold ended.
    pub(crate) fn finish(&self, rung: &Rung, task: usize, from: &(Point, Readout)) -> Result<(Point, Readout), Error> {
        let labels = self.task(self.sets.len() - 1, task);
        let search = Search::new(&self.erm, &rung.response, &rung.designs[0], &labels)?;
        Ok(minimise(&search, rung.noise, Some(&search.resumed(&from.0, &from.1)?), 1e-4))
    }

    /// The means under the input map of `readout`, whitened at this noise scale.
    pub(crate) fn means(&self, set: usize, readout: Readout, noise: f64) -> Result<Means, Error> {
        let unit = &self.response.directions;
        let directions = Mat::from_fn(unit.nrows(), unit.ncols(), |i, j| unit[(i, j)] / noise);
        Means::new(&self.law, directions.as_ref(), readout.input_map, self.moments, self.sets[set])
    }

    /// Lowers the noise from where it blurs the classes, each search starting where the one before ended.
    pub(crate) fn choose_noise(
        &self,
        validation: &Validation<'_>,
        scales: &Scales,
        given: Option<f64>,
    ) -> Result<Trial<(Point, Readout)>, Error> {
        let (folds, tasks) = (&self.sets[..self.sets.len() - 1], self.positives.len());
        let values = given.map_or_else(|| ladder(4.0 * scales.gentle, 1.0 / 3.0), |noise| vec![noise]);
        let response = scales.narrowed.as_ref().unwrap_or(&self.response);
        let prepare =
            |noise: f64| self.rung(noise * scales.in_folds, response.leading(scales.negligible(noise)), folds);
        validation.choose(&values, tasks, prepare, |rung, fold, task, before: Option<&(Point, Readout)>| {
            let labels = self.task(fold, task);
            let search = Search::new(&self.erm, &rung.response, &rung.designs[fold], &labels)?;
            let (point, readout) = minimise(&search, rung.noise, before.map(|before| &before.0), 1e-3);
            let filter = readout.filter(&self.law)?;
            let fitness = match point.log_risk.exp() {
                ..SETTLED => Fitness::Settled,
                SETTLED..CLOSE => Fitness::Close,
                _ => Fitness::Loose,
            };
            Ok(((point, readout), filter, fitness))
        })
    }

    /// Raises λ from where every case is a support vector. Each fold uses the input maps that ERM found without its test cases.
    pub(crate) fn choose_lambda(
        &self,
        validation: &Validation<'_>,
        erm: &Trial<(Point, Readout)>,
        noise: f64,
        given: Option<f64>,
    ) -> Result<Trial<()>, Error> {
        let tasks = self.positives.len();
        let means = |fold: usize, task: usize| self.means(fold, erm.fits[fold * tasks + task].1.clone(), noise);
        let first = 10.0 / (means(0, 0)?.spread() * self.labels.len() as f64);
        let values = given.map_or_else(|| ladder(first, 8.0), |lambda| vec![lambda]);
        // The means of many channels are dear to make, and small beside the moments. Those of many cases are neither.
        let keeps_means = given.is_none() && self.moments.width() > self.labels.len();
        let kept = (0..if keeps_means { erm.fits.len() } else { 0 }).into_par_iter();
        let kept = kept.map(|at| means(at / tasks, at % tasks)).collect::<Result<Vec<Means>, Error>>()?;
        let fit = |&lambda: &f64, fold: usize, task: usize, _: Option<&()>| {
            let solve = |means: &Means| means.fit_odds(&self.task(fold, task), lambda, 1e-2);
            let fit = match kept.get(fold * tasks + task) {
                Some(means) => solve(means),
                None => solve(&means(fold, task)?),
            };
            // With no slack left the margin is hard, and a larger λ changes nothing.
            Ok(((), fit.readout.filter(&self.law)?, if fit.slack < 0.01 { Fitness::Settled } else { Fitness::Loose }))
        };
        validation.choose(&values, tasks, |lambda| lambda, fit)
    }
}

/// Where a search ends, and its readout, scaled to compare with other tasks'.
fn minimise(search: &Search<'_>, noise: f64, from: Option<&Point>, tolerance: f64) -> (Point, Readout) {
    let point = search.minimise(noise, from, tolerance);
    let readout = search.readout(&point).scaled(search.odds_factor(&point));
    (point, readout)
}

/// A geometric sequence from about `first`, rounded to two digits so that a report can be typed back in.
fn ladder(first: f64, ratio: f64) -> Vec<f64> {
    let rounded = |value: f64| format!("{value:.1e}").parse().unwrap_or(value);
    (0..RUNGS).map(|rung| rounded(first * ratio.powi(rung))).collect()
}
