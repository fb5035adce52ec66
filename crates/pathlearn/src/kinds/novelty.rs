//! The novelty detector among the kinds of model.

use faer::Mat;
use fitting::{Blocks, Seed};
use lift::{Detector, DetectorFit};
use pathlearn_runtime::CovariateKind;
use paths::{Paths, Store};

use crate::report::Findings;
use crate::{Error, Predictions, Settings};

#[derive(Clone, Debug)]
pub(crate) struct Novelty {
    pub detector: Detector,
    /// The labels that its training cases had, if any.
    pub normal: Vec<String>,
}

impl Novelty {
    /// The fit goes through `prepare` once its neurons are drawn, and `allow` is asked for the bytes that it will need.
    pub fn fit(
        store: &dyn Store,
        covariates: &[CovariateKind],
        normal: &[String],
        blocks: &Blocks,
        settings: &Settings,
        prepare: impl FnOnce(DetectorFit<'_>) -> Result<DetectorFit<'_>, Error>,
        allow: impl FnOnce(usize) -> Result<(), Error>,
    ) -> Result<(Self, Findings), Error> {
        if blocks.count() < 2 {
            return Err(Error::OneNormalCase);
        }
        let effort = settings.effort.unwrap_or(DetectorFit::EFFORT);
        let fit = DetectorFit::start(store, lift::Settings { effort, seed: Seed(settings.seed) })?;
        let fit = prepare(fit.with_covariates(covariates)?)?;
        allow(fit.bytes())?;
        let detector = fit.finish(blocks)?;
        let landmarks = detector.view().familiarity.landmarks;
        let findings =
            Findings::new(None).with("features", landmarks.columns.len()).with("landmarks", landmarks.spacings.len());
        Ok((Self { detector, normal: normal.to_vec() }, findings))
    }

    /// Its one output is the novelty.
    pub fn predict(&self, paths: &Paths<'_>) -> Result<Predictions, Error> {
        let (novelty, verdicts) = self.detector.predict(paths)?;
        Ok(Predictions::new(Mat::from_fn(novelty.len(), 1, |case, _| novelty[case]), Some(verdicts)))
    }
}
