//! The fits that one [`Estimator`](crate::Estimator) run is made of: each task, on each set of training cases.

use faer::Mat;
use linsde::Law;

use crate::erm::{Design, Point, Response, Search};
use crate::sample::{Labels, Moments};
use crate::selection::{Trial, Validation};
use crate::svm::Means;
use crate::{Erm, Error, Readout};

/// How many values of a setting are tried at most.
const RUNGS: i32 = 9;
/// A training risk so low that less noise has nothing left to gain.
const SETTLED: f64 = 1e-4;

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
    pub(crate) designs: Vec<Design>,
}

impl Job<'_> {
    pub(crate) fn task(&self, set: usize, task: usize) -> Labels {
        let sign = |case: usize| if self.labels[case] == self.positives[task] { 1.0 } else { -1.0 };
        // A fold stands for all the cases, so that λ means the same in both.
        let factor = self.labels.len() as f64 / self.sets[set].len() as f64;
        let (signs, weights) = self.sets[set].iter().map(|&case| (sign(case), factor * self.weights[case])).unzip();
        Labels { signs, weights }.balanced()
    }

    pub(crate) fn minimise(
        &self,
        noise: f64,
        set: usize,
        task: usize,
        from: Option<&Point>,
    ) -> Result<(Point, Readout), Error> {
        let labels = self.task(set, task);
        let search = Search::new(&self.erm, &self.response, &self.designs[set], &labels)?;
        let point = search.minimise(noise, from, if set + 1 < self.sets.len() { 1e-3 } else { 1e-4 });
        let readout = search.readout(&point).scaled(search.odds_factor(&point));
        Ok((point, readout))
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
        given: Option<f64>,
    ) -> Result<Trial<(Point, Readout)>, Error> {
        let (whole, tasks) = (self.sets.len() - 1, self.positives.len());
        let mut gentle = Vec::new();
        for task in (0..tasks).step_by(tasks.div_ceil(16)) {
            gentle.push(
                Search::new(&self.erm, &self.response, &self.designs[whole], &self.task(whole, task))?.gentle_noise(),
            );
        }
        let values = given.map_or_else(|| ladder(4.0 * fitting::metrics::mean(gentle), 1.0 / 3.0), |noise| vec![noise]);
        validation.choose(&values, tasks, |noise, fold, task, before: Option<&(Point, Readout)>| {
            let (point, readout) = self.minimise(noise, fold, task, before.map(|before| &before.0))?;
            let filter = readout.filter(&self.law)?;
            let settled = point.log_risk < SETTLED.ln();
            Ok(((point, readout), filter, settled))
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
        validation.choose(
            &given.map_or_else(|| ladder(first, 8.0), |lambda| vec![lambda]),
            tasks,
            |lambda, fold, task, _| {
                let fit = means(fold, task)?.fit_odds(&self.task(fold, task), lambda, 1e-2);
                // With no slack left the margin is hard, and a larger λ changes nothing.
                Ok(((), fit.readout.filter(&self.law)?, fit.slack < 0.01))
            },
        )
    }
}

/// A geometric sequence from about `first`, rounded to two digits so that a report can be typed back in.
fn ladder(first: f64, ratio: f64) -> Vec<f64> {
    let rounded = |value: f64| format!("{value:.1e}").parse().unwrap_or(value);
    (0..RUNGS).map(|rung| rounded(first * ratio.powi(rung))).collect()
}
