//! A fitted model of any kind, with all that it needs to read new cases.

use faer::Mat;
use fitting::Seed;

use crate::explain::Typical;
use crate::fingerprint::Fingerprints;
use crate::kinds::Fitted;
use crate::store::{Subset, sample};
use crate::training::{Classes, Training};
use crate::{Cases, Channels, Error, Memory, Report, Settings, Store, Target, Task};

/// A fitted classifier or regressor. It never changes, and works on rayon's current pool of threads.
///
/// One seed gives the same bits at any thread count, and a case's prediction does not depend on its batch.
#[derive(Clone, Debug)]
pub struct Model {
    pub(crate) settings: Settings,
    pub(crate) channels: Channels,
    pub(crate) classes: Option<Classes>,
    pub(crate) fitted: Fitted,
    pub(crate) report: Report,
    pub(crate) seen: Fingerprints,
    pub(crate) typical: Typical,
}

impl Model {
    /// Fits the kind of model that `settings` names. Cases of weight 0 take no part.
    pub fn fit<'a>(
        cases: impl Into<Cases<'a>>,
        target: &Target,
        weights: Option<&[f64]>,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let cases = cases.into();
        cases.check()?;
        Self::fit_stored(&cases, target, weights, settings, None)
    }

    /// As [`Self::fit`], on cases that are loaded as needed, such as a [`path_io::Source`]. The lifted model holds only
    /// a few thousand at a time. A fit that would need more than `memory` is refused before it starts.
    pub fn fit_stored(
        whole: &dyn Store,
        target: &Target,
        weights: Option<&[f64]>,
        settings: &Settings,
        memory: Option<Memory>,
    ) -> Result<Self, Error> {
        let training = Training::new(whole.cases(), target, weights, settings)?;
        let subset = Subset(whole, &training.cases);
        let store = if subset.cases() == whole.cases() { whole } else { &subset };
        let (channels, typical) = {
            let sample = sample(store, &Typical::order(store.cases()))?;
            if sample.observations() == 0 {
                return Err(Error::NoObservations);
            }
            (Channels::new(sample.channel_count(), whole.channel_names())?, Typical::fit(&sample))
        };
        let (fitted, findings) = Fitted::fit(store, &training, settings, memory)?;
        let report = findings.report(&training, |case| whole.id(case));
        let seen = store.fingerprints()?.into_iter().collect();
        Self { settings: settings.clone(), channels, classes: training.classes, fitted, report, seen, typical }
            .checked()
    }

    /// Every model passes this, from a fit or from a file: its pieces must belong together.
    pub(crate) fn checked(self) -> Result<Self, Error> {
        self.settings.check_for(self.task())?;
        self.channels.check()?;
        self.classes.iter().try_for_each(Classes::check)?;
        let (channels, outputs) = self.fitted.shape();
        self.typical.check(channels)?;
        Error::check_count("channels", self.channels.count(), channels)?;
        Error::check_count("outputs", self.classes.as_ref().map_or(1, |classes| classes.of_output.len()), outputs)?;
        Ok(self)
    }

    /// A row a case: the probability of each of [`Self::classes`], or the one predicted value.
    ///
    /// The predicted class is the most probable one, which [`fitting::metrics::best_classes`] finds.
    pub fn predict<'a>(&self, cases: impl Into<Cases<'a>>) -> Result<Mat<f64>, Error> {
        let cases = cases.into();
        let outputs = self.fitted.predict(&*self.channels.align(cases)?)?;
        self.publish(outputs, 0.0, |case| cases.id(case))
    }

    /// As [`Self::predict`], before calibration. A class with no training case scores −∞.
    pub fn scores<'a>(&self, cases: impl Into<Cases<'a>>) -> Result<Mat<f64>, Error> {
        let cases = cases.into();
        let outputs = self.fitted.outputs(&*self.channels.align(cases)?, false)?;
        self.publish(outputs, f64::NEG_INFINITY, |case| cases.id(case))
    }

    /// The class that one noisy run of the stochastic RNN gives each case.
    pub fn sample<'a>(&self, cases: impl Into<Cases<'a>>, seed: Seed) -> Result<Vec<usize>, Error> {
        let (Fitted::Linear(linear), Some(classes)) = (&self.fitted, &self.classes) else {
            return Err(Error::Unsupported { kind: self.settings.kind, what: "stochastic prediction", instead: "rnn" });
        };
        let outputs = linear.sample(&*self.channels.align(cases.into())?, seed)?;
        Ok(crate::target::pick(&classes.of_output, &outputs))
    }

    /// Whether it predicts classes or numbers.
    pub fn task(&self) -> Task {
        if self.classes.is_some() { Task::Classification } else { Task::Regression }
    }

    /// The labels of a classifier, in the order of its columns.
    pub fn classes(&self) -> Option<&[String]> {
        self.classes.as_ref().map(|classes| &classes.names[..])
    }

    /// What the labels were before they became text, as NumPy calls it (`int64`), if the caller has said.
    pub fn label_type(&self) -> Option<&str> {
        self.classes.as_ref()?.label_type.as_deref()
    }

    /// The same model, with a [`Self::label_type`] for its file to keep.
    pub fn with_label_type(mut self, label_type: Option<String>) -> Self {
        self.classes.iter_mut().for_each(|classes| classes.label_type = label_type.clone());
        self
    }

    /// The channels that it takes.
    pub fn channels(&self) -> &Channels {
        &self.channels
    }

    /// The settings of its fit.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// How its fit went.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// Checks the outputs of the fit inside, and arranges them by class.
    pub(crate) fn publish(
        &self,
        outputs: Mat<f64>,
        absent: f64,
        id: impl Fn(usize) -> String,
    ) -> Result<Mat<f64>, Error> {
        let overflow = |output| outputs.col_as_slice(output).iter().position(|value| !value.is_finite());
        if let Some(case) = (0..outputs.ncols()).find_map(overflow) {
            return Err(Error::Overflow { case: id(case) });
        }
        Ok(match &self.classes {
            Some(classes) => classes.spread(&outputs, absent),
            None => outputs,
        })
    }
}
