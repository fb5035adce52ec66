//! Predicts the windows of a recording, where one that cannot be answered must not stop the others.

use pathlearn_runtime::familiarity::{Excess, Verdict};
use paths::{Extent, Subset, Windowing};

use crate::{Cases, Error, Mismatch, Model, Predictions, Timing};

/// A model's answer for one window, or for a case's rows so far.
#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    /// The probability of each class, or the predicted value.
    pub outputs: Vec<f64>,
    /// The familiarity, if the model has any.
    pub familiarity: Option<f64>,
    /// The channel that is furthest out of its training range, if any is well out.
    pub excess: Option<Excess>,
    /// Likewise, the position of a covariate.
    pub odd_covariate: Option<usize>,
}

impl Answer {
    pub(crate) fn of(predictions: &Predictions, case: usize) -> Self {
        let Verdict { excess, odd_covariate, .. } = predictions.verdict(case).unwrap_or_default();
        Self { outputs: predictions.of(case), familiarity: predictions.familiarity(case), excess, odd_covariate }
    }

    pub(crate) fn verdict(&self) -> Option<Verdict> {
        Some(Verdict { familiarity: self.familiarity?, excess: self.excess, odd_covariate: self.odd_covariate })
    }

    /// Whether its familiarity is below `level`.
    pub fn is_below(&self, level: f64) -> bool {
        self.familiarity.is_some_and(|familiarity| familiarity < level)
    }
}

/// Tells odd windows from a recording that is all in the wrong unit, or cut wrongly.
#[derive(Clone, Debug, Default)]
pub(crate) struct Refusals {
    pub answered: usize,
    pub refused: usize,
    first: Option<(String, Mismatch)>,
}

impl Refusals {
    /// Counts a window of a case. One without values says nothing either way.
    pub fn count(&mut self, case: &str, mismatch: Option<&Mismatch>) {
        match mismatch {
            None => self.answered += 1,
            Some(mismatch @ (Mismatch::Pace { .. } | Mismatch::Window { .. } | Mismatch::Uncut { .. })) => {
                self.refused += 1;
                self.first.get_or_insert_with(|| (case.into(), mismatch.clone()));
            }
            Some(_) => {}
        }
    }

    /// Fails if most windows so far were refused.
    pub fn check(&self) -> Result<(), Error> {
        match self.first.clone().filter(|_| self.refused > self.answered) {
            Some((case, cause)) => Err(Error::Mismatch { case, cause }),
            None => Ok(()),
        }
    }
}

impl Model {
    /// The answer for each of the `chosen` windows of the recording `id`, or `None` where a prediction would refuse it.
    pub(crate) fn answer_windows(
        &self,
        id: &str,
        windows: Cases<'_>,
        chosen: &[usize],
        refusals: &mut Refusals,
    ) -> Result<Vec<Option<Answer>>, Error> {
        let (paths, covariates) = (Subset { whole: windows.paths, cases: chosen }, &windows.select_covariates(chosen));
        let windows = Cases { paths: &paths, covariates, ids: None, groups: None, cuts: None, ..windows };
        let (aligned, mut kept) = (self.channels.align(windows)?, Vec::new());
        for (window, path) in paths::Store::load(&aligned, &Vec::from_iter(0..windows.len()))?.iter().enumerate() {
            let mismatch = self.expectations().and_then(|it| it.mismatch(path, windows.timing, windows.windowing));
            refusals.count(id, mismatch.as_ref());
            kept.extend(mismatch.is_none().then_some(window));
        }
        refusals.check()?;
        let mut answers = vec![None; windows.len()];
        let mut answer = |chosen: &[usize]| -> Result<(), Error> {
            let (paths, covariates) =
                (Subset { whole: windows.paths, cases: chosen }, &windows.select_covariates(chosen));
            let predictions = self.predict(Cases { paths: &paths, covariates, ..windows })?;
            for (case, &window) in chosen.iter().enumerate() {
                answers[window] = Some(Answer::of(&predictions, case));
            }
            Ok(())
        };
        match answer(&kept) {
            Err(error) if error.is_of_extreme_values() => {
                let mut errors = kept.iter().filter_map(|&window| answer(&[window]).err());
                errors.find(|error| !error.is_of_extreme_values()).map_or(Ok(()), Err)?;
            }
            outcome => outcome?,
        }
        Ok(answers)
    }

    /// The seconds in one unit of times with this timing: their own, or else by the model's unit or spacing.
    pub(crate) fn seconds_in(&self, timing: Timing) -> Option<f64> {
        timing.time_unit.or_else(|| self.expectations()?.seconds_in(timing))
    }

    /// As [`Self::seconds_in`], for cutting. Stamps in no known unit are taken as seconds.
    pub(crate) fn seconds_for_cutting(&self, timing: Timing, windowing: Windowing) -> Result<f64, Error> {
        let duration = [windowing.window, windowing.stride].into_iter().find(|it| matches!(it, Extent::Seconds(_)));
        match (self.seconds_in(timing), duration) {
            (None, Some(duration)) if timing.has_stamps == Some(false) => Err(Error::NoTimes { duration }),
            (seconds, _) => Ok(seconds.unwrap_or(1.0)),
        }
    }
}
