//! A fitted classifier of any number of classes.

use faer::{Mat, MatRef};
use fitting::{Calibration, Seed, argmax};
use linsde::Network;
use paths::{Legendre, Paths};
use rayon::prelude::*;

use crate::{Error, Filter, Readout};

/// The most moments held at once in a prediction.
const BATCH: usize = 1 << 22;

/// One class against the rest.
#[derive(Clone, Debug, PartialEq)]
pub struct Task {
    /// Its parameters in the network.
    pub readout: Readout,
    /// What they compute. Prediction reads this alone.
    pub filter: Filter,
}

/// All that a [`Classifier`] is made of.
#[derive(Clone, Debug, PartialEq)]
pub struct Parts {
    /// The network that all tasks share.
    pub network: Network,
    /// A task a class. Two classes have a single task, in which class 1 is positive.
    pub tasks: Vec<Task>,
    /// What turns scores into probabilities.
    pub calibration: Calibration,
}

/// The stochastic linear RNN with a fitted readout. The predicted class is the most probable one.
#[derive(Clone, Debug, PartialEq)]
pub struct Classifier {
    parts: Parts,
    legendre: Legendre,
}

impl Classifier {
    /// Checks that the parts are finite and fit each other.
    pub fn from_parts(parts: Parts) -> Result<Self, Error> {
        let classes = parts.calibration.offsets().len();
        if classes < 2 {
            return Err(Error::OneClass);
        }
        Error::check_count("tasks", positive_classes(classes).len(), parts.tasks.len())?;
        let channels = parts.tasks[0].readout.input_map.ncols();
        let terms = parts.tasks[0].filter.weights.len().checked_div(channels).ok_or(Error::Empty)?;
        for Task { readout, filter } in &parts.tasks {
            readout.check(parts.network.units())?;
            Error::check_count("channels in each task", channels, readout.input_map.ncols())?;
            Error::check_count("weights in each filter", channels * terms, filter.weights.len())?;
            Error::check_finite("a filter's weight", &filter.weights)?;
            Error::check_finite("a filter's intercept", &[filter.intercept])?;
            Error::check_not_negative("a filter's deviation", filter.deviation)?;
        }
        Ok(Self { legendre: Legendre::new(terms, parts.network.clock())?, parts })
    }

    /// What it is made of.
    pub fn parts(&self) -> &Parts {
        &self.parts
    }

    /// The moments that the filters read.
    pub fn legendre(&self) -> &Legendre {
        &self.legendre
    }

    /// What turns scores into probabilities.
    pub fn calibration(&self) -> &Calibration {
        &self.parts.calibration
    }

    /// The number of channels of a path.
    pub fn channels(&self) -> usize {
        self.parts.tasks[0].readout.input_map.ncols()
    }

    /// The number of classes.
    pub fn classes(&self) -> usize {
        self.calibration().offsets().len()
    }

    /// The noiseless score ⟨ν, ω⟩ + b of each class, from one case's moments. Two classes get (−z, z).
    pub fn scores_from_moments(&self, moments: &[f64]) -> Result<Vec<f64>, Error> {
        Error::check_count("moments", self.channels() * self.legendre.terms(), moments.len())?;
        let scores = by_class(self.parts.tasks.iter().map(|task| task.filter.score(moments)).collect());
        Error::check_finite("a score", &scores).map(|()| scores)
    }

    /// The noiseless scores, with a row a case and a column a class.
    pub fn scores(&self, paths: &Paths<'_>) -> Result<Mat<f64>, Error> {
        self.matrix(paths, |_| {})
    }

    /// The calibrated probabilities, with a row a case and a column a class.
    pub fn predict(&self, paths: &Paths<'_>) -> Result<Mat<f64>, Error> {
        self.matrix(paths, |scores| self.calibration().apply(scores))
    }

    /// The class that each case gets from one run of the noisy network for each task.
    ///
    /// A case's noise comes from `seed` and its own scores, so it is the same in any batch. Draw again with another seed.
    pub fn sample(&self, paths: &Paths<'_>, seed: Seed) -> Result<Vec<usize>, Error> {
        let noisy = self.matrix(paths, |scores| {
            let mut rng = scores.iter().fold(seed, |seed, score| seed.child(score.to_bits())).rng();
            let tasks = positive_classes(scores.len()).zip(&self.parts.tasks);
            let draws = tasks.map(|(class, task)| scores[class] + task.filter.deviation * fitting::normal(&mut rng));
            let draws = by_class(draws.collect());
            scores.copy_from_slice(&draws);
            self.calibration().apply(scores);
        })?;
        Ok(noisy.row_iter().map(|row| argmax(row.iter().copied())).collect())
    }

    fn matrix(&self, paths: &Paths<'_>, finish: impl Fn(&mut [f64]) + Sync) -> Result<Mat<f64>, Error> {
        Error::check_count("channels", self.channels(), paths.channel_count())?;
        let (width, classes) = (self.channels() * self.legendre.terms(), self.classes());
        let (mut rows, batch) = (vec![0.0; paths.len() * classes], BATCH.div_ceil(width));
        for (index, rows) in rows.chunks_mut(batch * classes).enumerate() {
            let moments = self.legendre.moments(&paths.select(index * batch..index * batch + rows.len() / classes))?;
            rows.par_chunks_mut(classes).zip(moments.par_chunks(width)).with_min_len(64).try_for_each(
                |(row, moments)| {
                    row.copy_from_slice(&self.scores_from_moments(moments)?);
                    finish(row);
                    Ok::<(), Error>(())
                },
            )?;
        }
        Ok(MatRef::from_row_major_slice(&rows, paths.len(), classes).to_owned())
    }
}

/// The classes that have a task.
pub(crate) fn positive_classes(classes: usize) -> std::ops::Range<usize> {
    usize::from(classes == 2)..classes
}

/// From a score a task to a score a class.
pub(crate) fn by_class(scores: Vec<f64>) -> Vec<f64> {
    if let [score] = scores[..] { vec![-score, score] } else { scores }
}
