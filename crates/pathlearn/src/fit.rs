//! Fitting a [`Model`] of any kind.

use fitting::Supervision;
use paths::{Store, Subset, WithCovariates};

use crate::cluster::{Cluster, Workers};
use crate::coverage::HeldOutErrors;
use crate::dependence::{Dependence, Division, STRETCHES, Unit};
use crate::kinds::Fitted;
use crate::kinds::novelty::Novelty;
use crate::limit::{Limit, afford};
use crate::mean_curves::MeanCurves;
use crate::seen::Seen;
use crate::smoothing::choose_cost;
use crate::training::Training;
use crate::wild::{self, Screened};
use crate::{Cases, Channels, Covariates, Error, Expectations, Model, Report, Settings, Target, Task};

impl Model {
    /// Fits the kind of model that `settings` names. Cases of weight 0 take no part. With [`Target::Normal`] it is
    /// a novelty detector.
    ///
    /// Every choice, the calibration and the report hold out whole groups, recordings or copies.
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
    let Training { cases: taking_part, goal, weights, classes, several } =
        Training::new(cases.len(), target, weights, settings)?;
    let Covariates { known: covariates, notes: covariate_notes } =
        Covariates::learn(cases, &taking_part, settings.kind)?;
    let (rows, kinds) =
        (&cases.covariate_rows(&covariates, taking_part.iter().copied())?, crate::covariates::kinds(&covariates));
    let given: &dyn Store = &Subset { whole: cases.paths, cases: &taking_part };
    // A cluster works on whole partitions. If some cases take no part, the others are fetched instead.
    let workers =
        Workers { store: given, covariates: rows, cluster: cluster.filter(|_| taking_part.len() == cases.len()) };
    let (screen, wild) = wild::find(&workers.survey()?, given, cases, target, &taking_part)?;
    let store: &dyn Store = &WithCovariates { store: &Screened { given, screen: &screen }, rows };
    let channels = Channels::new(store.channels(), cases.channels)?;
    let mean_curves = MeanCurves::fit(store, &goal.strata())?;
    let mut expectations = Expectations::fit(store, cases)?;
    settings.max_size.into_iter().for_each(|max_size| afford(&mut expectations, max_size));

    let marks = workers.marks()?;
    let dependence = Dependence::new(cases, &taking_part, &marks, &goal.strata());
    let Division { blocks, unit, obstacle } = dependence.divide(&goal, STRETCHES);
    if settings.pac_bayes.is_some() && (unit != Unit::Case || cases.groups.is_some() || !blocks.is_independent()) {
        let remedy = "its bound is for independent cases, and these are grouped, windows of recordings, or copies";
        return Err(Error::setting("pac_bayes", "used here", remedy));
    }
    let passages = if dependence.cuts.is_some() { workers.passages()? } else { Vec::new() };
    let seen = Seen::new(&marks, passages, dependence.groups.as_deref());

    let supervision = Supervision::new(goal, Some(&weights), Some(blocks))?;
    let around = |fitted| Model {
        settings: settings.clone(),
        channels: channels.clone(),
        covariates: covariates.clone(),
        group_column: cases.group_column.map(String::from),
        expectations: Some(expectations.clone()),
        change_cost: None,
        classes: classes.clone(),
        several: several.clone(),
        fitted,
        errors: None,
        report: Report::default(),
        seen: Seen::default(),
        mean_curves: mean_curves.clone(),
    };
    let limit = Limit { max_size: settings.max_size, around: &around };
    let allow = |bytes| cases.check_memory(bytes);
    let (fitted, findings) = if let Target::Normal { labels, .. } = target {
        let (novelty, findings) =
            Novelty::fit(store, &kinds, labels, &supervision.blocks, settings, |fit| limit.bound_detector(fit), allow)?;
        // It holds out whatever blocks there are, even those of a single group.
        let findings = findings.with("held_out_unit", unit).with("held_out_units", supervision.blocks.count());
        (Fitted::Novelty(novelty.into()), findings)
    } else {
        Fitted::fit(
            store,
            &kinds,
            &supervision,
            settings,
            |fit| Ok(limit.bound(fit)?.with_overlap(dependence.overlap())),
            allow,
            |pass| workers.run(pass, &screen),
        )?
    };
    let faint = Vec::from_iter(findings.faint_channels.iter().map(|&channel| channels.name(channel)));
    let findings = findings.with("faint_channels", (!faint.is_empty()).then_some(faint));
    let findings = match obstacle.filter(|_| target.task() != Task::Novelty) {
        Some(reason) => findings.without_held_out(reason),
        None => findings
            .with_held_out("held_out_unit", |_| unit)
            .with_held_out("held_out_units", |_| supervision.blocks.count()),
    };
    let held_out = findings.held_out.as_ref().zip(dependence.cuts.as_ref());
    let change_cost = held_out.and_then(|(held_out, cuts)| choose_cost(&held_out.predictions, cuts, &supervision.goal));
    let findings = findings.with("change_cost", change_cost);
    let errors = HeldOutErrors::fit(&findings, &supervision, unit);
    let model = Model { change_cost, errors, seen, ..around(fitted) };
    let footprint = settings.max_size.map(|_| model.footprint()).transpose()?;
    let findings = findings
        .with("blob_bytes", footprint.map(|footprint| footprint.blob_bytes))
        .with("working_bytes", footprint.map(|footprint| footprint.working_bytes))
        .with("operations", footprint.map(|footprint| footprint.operations));
    let report = Report { wild, covariate_notes, ..findings.report(&taking_part, |case| cases.id(case)) };
    Model { report, ..model }.checked()?.with_coverage(settings.coverage)
}
