//! A fitted model of any kind, with all that it needs to read new cases.

use paths::Windowing;

use crate::classes::Classes;
use crate::coverage::HeldOutErrors;
use crate::kinds::Fitted;
use crate::mean_curves::MeanCurves;
use crate::seen::Seen;
use crate::several::Several;
use crate::{Channels, Error, Expectations, KnownCovariate, Report, Settings, Task};

/// A fitted classifier, regressor or novelty detector. It never changes, and works on rayon's current pool of threads.
///
/// One seed gives the same bits at any thread count, and a case's prediction does not depend on its batch.
#[derive(Clone, Debug)]
pub struct Model {
    pub(crate) settings: Settings,
    pub(crate) channels: Channels,
    pub(crate) covariates: Vec<KnownCovariate>,
    pub(crate) group_column: Option<String>,
    pub(crate) expectations: Option<Expectations>,
    pub(crate) change_cost: Option<f64>,
    /// Those of a single label.
    pub(crate) classes: Option<Classes>,
    pub(crate) several: Option<Several>,
    pub(crate) fitted: Fitted,
    pub(crate) errors: Option<HeldOutErrors>,
    pub(crate) report: Report,
    pub(crate) seen: Seen,
    pub(crate) mean_curves: MeanCurves,
}

impl Model {
    /// Every model passes this, from a fit or from a file: its pieces must belong together.
    pub(crate) fn checked(self) -> Result<Self, Error> {
        self.several.iter().try_for_each(Several::check)?;
        if self.fitted.classifies() == self.labels().is_empty() || (self.several.is_some() && self.classes.is_some()) {
            return Err(Error::damaged("it has labels and predicts numbers, or the reverse"));
        }
        self.channels.check()?;
        if !self.fitted.covariates().iter().map(|it| it.kind()).eq(crate::covariates::kinds(&self.covariates)) {
            return Err(Error::damaged("its features are of other covariates than it names"));
        }
        self.classes.iter().try_for_each(|classes| classes.check(2))?;
        self.errors.iter().try_for_each(|errors| errors.check(self.target_count()))?;
        let (channels, outputs) = self.fitted.shape();
        self.mean_curves.check(channels)?;
        self.change_cost.into_iter().try_for_each(crate::smoothing::check_cost)?;
        self.expectations.iter().try_for_each(|expects| expects.check(channels))?;
        Error::check_count("channels", self.channels.count(), channels)?;
        let expected =
            self.labels().iter().map(|classes| classes.of_output.len()).sum::<usize>().max(self.target_count());
        Error::check_count("outputs", expected, outputs)?;
        Ok(self)
    }

    /// The columns of its predictions: one a class, or one for each value or the novelty.
    pub fn outputs(&self) -> usize {
        self.labels().iter().map(|classes| classes.names.len()).sum::<usize>().max(self.target_count())
    }

    pub(crate) fn target_count(&self) -> usize {
        self.several.as_ref().map_or(1, |several| several.names.len())
    }

    /// The classes of each of its labels. A model of numbers has none.
    pub(crate) fn labels(&self) -> &[Classes] {
        self.several.as_ref().and_then(|several| several.classes.as_deref()).unwrap_or(self.classes.as_slice())
    }

    /// What it is for.
    pub fn task(&self) -> Task {
        match &self.fitted {
            Fitted::Novelty(_) => Task::Novelty,
            fitted if fitted.classifies() => Task::Classification,
            _ => Task::Regression,
        }
    }

    /// The labels of a classifier, in the order of its columns. Those of several labels are in [`Self::outcomes`].
    pub fn classes(&self) -> Option<&[String]> {
        self.classes.as_ref().map(|classes| &classes.names[..])
    }

    /// What the labels were before they became text, as NumPy calls it (`int64`), if the caller has said.
    pub fn label_type(&self) -> Option<&str> {
        self.labels().first()?.label_type.as_deref()
    }

    /// The [`Self::label_type`] of each of its labels.
    pub fn label_types(&self) -> Vec<Option<&str>> {
        self.labels().iter().map(|classes| classes.label_type.as_deref()).collect()
    }

    /// The same model, with a [`Self::label_type`] for its file to keep.
    pub fn with_label_type(self, label_type: Option<String>) -> Self {
        self.with_label_types(std::iter::repeat(label_type))
    }

    /// As [`Self::with_label_type`], with one for each of its labels.
    pub fn with_label_types(mut self, label_types: impl IntoIterator<Item = Option<String>>) -> Self {
        let of_several = self.several.iter_mut().flat_map(|several| &mut several.classes).flatten();
        self.classes.iter_mut().chain(of_several).zip(label_types).for_each(|(classes, own)| classes.label_type = own);
        self
    }

    /// The channels that it takes.
    pub fn channels(&self) -> &Channels {
        &self.channels
    }

    /// The column that grouped its training cases, if they came from a table with one.
    pub fn group_column(&self) -> Option<&str> {
        self.group_column.as_deref()
    }

    /// How its training cases were made. A model from a file of version 1 does not know, and takes any times as given.
    pub fn expectations(&self) -> Option<&Expectations> {
        self.expectations.as_ref()
    }

    /// Whether its predictions have a familiarity. Those of a model from a file of version 1 do not.
    pub fn has_familiarity(&self) -> bool {
        self.fitted.has_familiarity()
    }

    /// How its training cases were cut from recordings, if they were.
    pub fn windowing(&self) -> Option<Windowing> {
        self.expectations()?.windowing
    }

    /// What a change of label costs in its timelines, if it is a classifier that was fitted on windows.
    pub fn change_cost(&self) -> Option<f64> {
        self.change_cost
    }

    /// The same model, for cases that were made just as its own were. It converts none and refuses none.
    pub(crate) fn without_expectations(self) -> Self {
        Self { expectations: None, ..self }
    }

    /// The settings of its fit.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// How its fit went.
    pub fn report(&self) -> &Report {
        &self.report
    }
}
