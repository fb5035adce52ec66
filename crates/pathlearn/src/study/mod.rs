//! All that a report says of a model: its figures and how sure they are, where it errs, and what it depends on.

mod appraisal;
mod baseline;
mod intervals;
mod oddities;

pub use appraisal::{Appraisal, Estimate, GroupResult};
use fitting::{Blocks, Goal, Seed};
pub use oddities::{Oddities, Oddity};
use paths::{Paths, Store};

use crate::cross_validation::cross_validate_with;
use crate::dependence::Division;
use crate::explain::Plan;
use crate::{
    Cases, Channels, CrossValidation, Error, Evaluation, Importance, Mat, Model, Settings, Split, Target, Unit,
};

/// How many stretches a single recording is cut into, to see how the figures vary along it.
const STRETCHES: usize = 10;

/// An evaluation or a cross-validation, with what it takes to judge it. `pathlearn-report` makes a page of it.
#[derive(Clone, Debug)]
pub struct Study<'a> {
    /// The cases that were predicted.
    pub cases: Cases<'a>,
    /// Those of the fit, or of each fold's.
    pub settings: Settings,
    /// The channels of those fits.
    pub channels: Channels,
    /// Where the predictions came from.
    pub design: Design,
    /// All cases together.
    pub evaluation: Evaluation,
    /// What the intervals count as an independent draw.
    pub unit: Unit,
    /// How many of those there were.
    pub units: usize,
    /// Of the whole evaluation.
    pub overall: Appraisal,
    /// Of each of several targets, in the order of their [`TargetResults`](crate::TargetResults).
    pub by_target: Vec<Appraisal>,
    /// The unfamiliar cases.
    pub oddities: Oddities,
    /// What the predictions depend on, unless all were the same.
    pub importance: Option<Importance>,
    /// Whatever would make the figures look better than they will be for new cases, as sentences.
    pub cautions: Vec<String>,
}

/// Where the predictions of a [`Study`] came from.
#[derive(Clone, Debug)]
pub enum Design {
    /// One model, which was fitted on so many cases.
    Test {
        /// See [`Report::cases`](crate::Report::cases).
        training_cases: usize,
    },
    /// The fits of these folds.
    Folds(Box<CrossValidation>),
}

impl<'a> Study<'a> {
    /// As [`Model::evaluate`].
    pub fn evaluate(model: &Model, cases: impl Into<Cases<'a>>, target: &Target) -> Result<Self, Error> {
        let (cases, mut oddities) = (cases.into(), Oddities::default());
        let evaluation = model.evaluate_with(cases, target, |first, predictions| {
            oddities.add(model, predictions, cases, |case| first + case);
        })?;
        let importance = match model.importance(cases) {
            Err(Error::SamePredictions) => None,
            found => Some(found?),
        };
        let (Division { blocks, unit, .. }, cautions) = independent_draws(model, cases)?;
        let (overall, by_target) = appraise(&evaluation, cases, &blocks, unit);
        Ok(Self {
            cases,
            settings: model.settings.clone(),
            channels: model.channels.clone(),
            design: Design::Test { training_cases: model.report.cases },
            evaluation,
            unit,
            units: blocks.count(),
            overall,
            by_target,
            oddities,
            importance,
            cautions,
        })
    }

    /// As [`cross_validate`](crate::cross_validate). What the predictions depend on is found by each fold's fit, for
    /// the cases that it did not see.
    pub fn cross_validate(
        cases: impl Into<Cases<'a>>,
        target: &Target,
        settings: &Settings,
        split: Split<'a>,
        progress: impl Fn(usize) + Sync,
    ) -> Result<Self, Error> {
        let cases = cases.into();
        let cases = Cases { groups: split.groups.or(cases.groups), ..cases };
        cases.check()?;
        let plan = Plan::for_folds(cases, Seed(settings.seed))?;
        let examine = |model: &Model, held_out: &[usize], predictions: &_| {
            let mut oddities = Oddities::default();
            oddities.add(model, predictions, cases, |case| held_out[case]);
            Ok((oddities, model.findings_of_fold(cases, held_out, &plan)?))
        };
        let (validation, blocks, examined) = cross_validate_with(cases, target, settings, split, progress, examine)?;
        let (oddities, findings): (Vec<_>, Vec<_>) = examined.into_iter().unzip();
        let (overall, by_target) = appraise(&validation.pooled, cases, &blocks, validation.unit);
        Ok(Self {
            cases,
            settings: settings.clone(),
            channels: Channels::new(cases.paths.channels(), cases.channels)?,
            evaluation: validation.pooled.clone(),
            unit: validation.unit,
            units: blocks.count(),
            design: Design::Folds(validation.into()),
            overall,
            by_target,
            oddities: oddities.into_iter().fold(Oddities::default(), |all, of_fold| all.join(of_fold, cases)),
            importance: plan.importance(&findings),
            cautions: Vec::new(),
        })
    }

    /// At most `most` of the cases at `positions`, drawn at random, with [`Self::channels`] and their own times.
    pub fn sample(&self, positions: Vec<usize>, most: usize) -> Result<Paths<'static>, Error> {
        let drawn = crate::explain::draw(self.cases.paths, positions, most, Seed(self.settings.seed));
        Ok(self.channels.align(self.cases)?.load(&drawn)?.into_owned())
    }
}

fn appraise(evaluation: &Evaluation, cases: Cases<'_>, blocks: &Blocks, unit: Unit) -> (Appraisal, Vec<Appraisal>) {
    let of = |evaluation, positions: Vec<usize>| Appraisal::new(evaluation, positions, cases, blocks, unit);
    let targets = if let Evaluation::Several(results) = evaluation { &results.targets[..] } else { &[] };
    let by_target = targets.iter().map(|target| of(&target.evaluation, target.cases.clone())).collect();
    (of(evaluation, Vec::from_iter(0..cases.len())), by_target)
}

/// The blocks of the cases that a `model` is tested on, and whatever keeps them from being a fair test.
fn independent_draws(model: &Model, cases: Cases<'_>) -> Result<(Division, Vec<String>), Error> {
    let (dependence, goal) = (model.dependence_of(cases)?, Goal::Values(Mat::zeros(cases.len(), 1)));
    let mut cautions = Vec::new();
    let flattering = "so these figures are better than those of new data will be";
    match model.seen.check(cases, &model.channels.align(cases)?, &dependence) {
        Ok(()) => {}
        Err(Error::Seen { count, .. }) => {
            cautions.push(format!("The model was trained on {count} of these cases or their copies, {flattering}."));
        }
        Err(Error::SeenRows { .. }) => {
            cautions.push(format!("The model was trained on rows of these recordings, {flattering}."));
        }
        Err(Error::SeenGroup { group }) => cautions.push(format!(
            "The model was trained on a group named {group:?}. If that is the same one, these figures are better than \
             those of new groups will be."
        )),
        Err(Error::NoGroups) => cautions.push(
            "The model was trained on groups of cases, and these cases have none. If they come from a few subjects or \
             machines, the intervals are too narrow."
                .into(),
        ),
        Err(error) => return Err(error),
    }
    let division = dependence.divide(&goal, STRETCHES);
    if cases.groups.is_some() && division.unit != Unit::Group {
        cautions
            .push("All cases are of one group, so the intervals do not say how far other groups may differ.".into());
    } else if division.unit == Unit::Stretch {
        cautions.push("All cases are of one recording, so the intervals do not say how far others may differ.".into());
    }
    Ok((division, cautions))
}
