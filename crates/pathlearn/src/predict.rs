//! Applying a [`Model`] to new cases, a chunk at a time.

use std::ops::Range;

use faer::Mat;
use fitting::Seed;
use paths::{Paths, Store};

use crate::kinds::Fitted;
use crate::{Cases, Error, Model, Predictions};

impl Model {
    /// The probability of each of [`Self::classes`] for each case, or its predicted value, or its novelty.
    pub fn predict<'a>(&self, cases: impl Into<Cases<'a>>) -> Result<Predictions, Error> {
        let cases = cases.into();
        let mut all = Predictions::blank(cases.len(), self.outputs());
        for chunk in self.predict_in_chunks(cases)? {
            let (range, predictions) = chunk?;
            all.fill(range, &predictions);
        }
        Ok(all)
    }

    /// As [`Self::predict`], for one run of cases after another, so that memory does not grow with their number.
    pub fn predict_in_chunks(
        &self,
        cases: Cases<'_>,
    ) -> Result<impl Iterator<Item = Result<(Range<usize>, Predictions), Error>>, Error> {
        self.map_chunks(cases, move |paths, first| self.answer(paths, |case| cases.id(first + case)))
    }

    /// A row a case, as from [`Self::predict`], but before calibration. A class with no training case scores −∞.
    pub fn scores<'a>(&self, cases: impl Into<Cases<'a>>) -> Result<Mat<f64>, Error> {
        let cases = cases.into();
        let mut all = Mat::zeros(cases.len(), self.outputs());
        let of_chunk = |paths: &Paths<'_>, first: usize| {
            self.arrange(self.fitted.scores(paths)?, f64::NEG_INFINITY, |case| cases.id(first + case))
        };
        for chunk in self.map_chunks(cases, of_chunk)? {
            let (range, scores) = chunk?;
            all.subrows_mut(range.start, range.len()).copy_from(scores);
        }
        Ok(all)
    }

    /// The class that one noisy run of the stochastic RNN gives each case.
    pub fn sample<'a>(&self, cases: impl Into<Cases<'a>>, seed: Seed) -> Result<Vec<usize>, Error> {
        self.refuse_detector("stochastic prediction")?;
        let (Fitted::Linear(linear), Some(classes)) = (&self.fitted, &self.classes) else {
            let what = "stochastic prediction";
            return Err(Error::Unsupported { kind: self.settings.kind, what, instead: "`kind=rnn`" });
        };
        let mut drawn = Vec::new();
        for chunk in self.map_chunks(cases.into(), |paths, _| linear.sample(paths, seed))? {
            drawn.extend(paths::pick(&classes.of_output, &chunk?.1));
        }
        Ok(drawn)
    }

    /// Loads each chunk of `cases` as the model takes it, and gives it to `work` with the position of its first case.
    pub(crate) fn map_chunks<T>(
        &self,
        cases: Cases<'_>,
        work: impl Fn(&Paths<'_>, usize) -> Result<T, Error>,
    ) -> Result<impl Iterator<Item = Result<(Range<usize>, T), Error>>, Error> {
        let aligned = self.channels.align(cases)?;
        Ok(cases.chunks(self.outputs()).into_iter().map(move |range| {
            fitting::interrupt::check();
            let paths = aligned.load(&Vec::from_iter(range.clone()))?;
            let result = work(&self.matched(paths, cases, range.start)?, range.start)?;
            Ok((range, result))
        }))
    }

    /// Brings `paths`, which have the model's channels and are `cases` from the position `first` on, to its times,
    /// and gives them their covariates.
    pub(crate) fn matched<'a>(&self, paths: Paths<'a>, cases: Cases<'_>, first: usize) -> Result<Paths<'a>, Error> {
        let covariates = cases.covariate_rows(&self.covariates, first..first + paths.len())?;
        let paths = match &self.expectations {
            Some(expects) => expects.apply(paths, cases.timing, cases.windowing, |case| cases.id(first + case)),
            None => match cases.timing.time_scale {
                Some(scale) => Err(Error::setting("time_scale", scale, "a model of format 1 takes none; fit it again")),
                None => Ok(paths),
            },
        };
        Ok(paths?.with_covariates(covariates)?)
    }

    /// The predictions for paths that have the model's channels. `id` names a case in an error.
    pub(crate) fn answer(&self, paths: &Paths<'_>, id: impl Fn(usize) -> String) -> Result<Predictions, Error> {
        self.arranged(self.fitted.predict(paths)?, id)
    }

    /// As [`Self::arrange`], for the predictions of the fit inside.
    pub(crate) fn arranged(&self, mut inner: Predictions, id: impl Fn(usize) -> String) -> Result<Predictions, Error> {
        inner.outputs = self.arrange(inner.outputs, 0.0, id)?;
        Ok(inner)
    }

    /// Checks the outputs of the fit inside, and arranges them by class.
    pub(crate) fn arrange(
        &self,
        outputs: Mat<f64>,
        absent: f64,
        id: impl Fn(usize) -> String,
    ) -> Result<Mat<f64>, Error> {
        let overflow = |output| outputs.col_as_slice(output).iter().position(|value| !value.is_finite());
        if let Some(case) = (0..outputs.ncols()).find_map(overflow) {
            return Err(Error::Overflow { case: id(case) });
        }
        Ok(match (&self.classes, &self.several) {
            (Some(classes), _) => classes.arrange(outputs.as_ref(), absent),
            (_, Some(several)) => several.arrange(outputs, absent),
            (None, None) => outputs,
        })
    }
}
