//! Fitting a [`Model`] of any kind.

use paths::{Store, Subset};

use crate::cluster::{self, Cluster};
use crate::kinds::Fitted;
use crate::mean_curves::MeanCurves;
use crate::training::Training;
use crate::wild::{self, Screened};
use crate::{Cases, Channels, Error, Expectations, Model, Report, Settings, Survey, Target, fingerprints};

impl Model {
    /// Fits the kind of model that `settings` names. Cases of weight 0 take no part.
    ///
    /// The lifted model holds only a few thousand cases at a time, so they may lie on disk. The others load them all.
    pub fn fit<'a>(
        cases: impl Into<Cases<'a>>,
        target: &Target,
        weights: Option<&[f64]>,
        settings: &Settings,
    ) -> Result<Self, Error> {
        fit(cases.into(), target, weights, settings, None)
    }

    /// As [`Self::fit`], with the same result, for cases that lie on the machines of a `cluster`.
    pub fn fit_on(
        cluster: &dyn Cluster,
        cases: Cases<'_>,
        target: &Target,
        weights: Option<&[f64]>,
        settings: &Settings,
    ) -> Result<Self, Error> {
        fit(cases, target, weights, settings, Some(cluster))
    }
}

fn fit(
    cases: Cases<'_>,
    target: &Target,
    weights: Option<&[f64]>,
    settings: &Settings,
    cluster: Option<&dyn Cluster>,
) -> Result<Model, Error> {
    cases.check()?;
    let Training { cases: taking_part, supervision, classes } = Training::new(cases.len(), target, weights, settings)?;
    let given: &dyn Store = &Subset { whole: cases.paths, cases: &taking_part };
    // A cluster works on whole partitions. If some cases take no part, the others are fetched instead.
    let cluster = cluster.filter(|_| taking_part.len() == cases.len());
    let survey = cluster.map_or_else(|| Survey::of(given), Cluster::survey)?;
    let (screen, wild) = wild::find(&survey, given, cases, target, &taking_part)?;
    let store: &dyn Store = &Screened { given, screen: &screen };
    let channels = Channels::new(store.channels(), cases.channels)?;
    let mean_curves = MeanCurves::fit(store)?;
    let expectations = Some(Expectations::fit(store, cases)?);
    let run = |pass: &lift::Pass| {
        cluster.map_or_else(|| Ok(pass.run(store)?), |cluster| cluster::run(cluster, pass, &screen))
    };
    let (fitted, findings) = Fitted::fit(store, &supervision, settings, |bytes| cases.check_memory(bytes), run)?;
    let seen = cluster.map_or_else(|| fingerprints(given), Cluster::fingerprints)?.into_iter().collect();
    let report = Report { wild, ..findings.report(&taking_part, |case| cases.id(case)) };
    Model {
        settings: settings.clone(),
        channels,
        expectations,
        change_cost: None,
        classes,
        fitted,
        report,
        seen,
        mean_curves,
    }
    .checked()
}
