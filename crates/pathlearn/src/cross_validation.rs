//! Cross-validation. Each fold is a whole fit of its own: scaling, tuning and calibration included.

use fitting::folds::Fold;
use fitting::{Blocks, Goal, Seed};
use paths::{Subset, pick};
use rayon::prelude::*;

use crate::dependence::{Dependence, Division, STRETCHES};
use crate::training::Training;
use crate::{
    Cases, Conformal, Covariates, Detections, Error, Evaluation, Mat, Memory, Model, Predictions, Settings, Target,
    UNFAMILIAR, Unit, marks,
};

/// How to divide the cases. The settings' seed shuffles them.
///
/// No fold divides a group, a recording, or a case from its copies. A single recording is cut into stretches, and
/// windows that overlap a fold's own are not trained on. Classes are dealt as evenly as all that allows.
#[derive(Clone, Copy, Debug)]
pub struct Split<'a> {
    /// The number of folds. There are fewer if there are fewer things to hold out.
    pub folds: usize,
    /// Each case's group, in place of any that the cases have.
    pub groups: Option<&'a [String]>,
}

/// Every case's prediction by the fit that did not see it.
#[derive(Clone, Debug)]
pub struct CrossValidation {
    /// A row a case, as from [`Model::predict`].
    pub predictions: Predictions,
    /// All cases together.
    pub pooled: Evaluation,
    /// Each fold's cases alone.
    pub folds: Vec<Evaluation>,
    /// The fold that each case was held out in, from 0.
    pub fold_of: Vec<usize>,
    /// What no fold divided.
    pub unit: Unit,
}

/// Fits and tests the folds, in parallel where memory allows. `progress` is called with the number of folds each time
/// that one ends.
///
/// A novelty detector is fitted on the normal cases of the other folds.
pub fn cross_validate<'a>(
    cases: impl Into<Cases<'a>>,
    target: &Target,
    settings: &Settings,
    split: Split<'_>,
    progress: impl Fn(usize) + Sync,
) -> Result<CrossValidation, Error> {
    Ok(cross_validate_with(cases.into(), target, settings, split, progress, |_, _, _| Ok(()))?.0)
}

/// As [`cross_validate`], with the blocks that no fold divided, and what `examine` made of each fold. That gets the
/// fold's model, the positions of its held-out cases, and their predictions.
pub(crate) fn cross_validate_with<T: Send>(
    cases: Cases<'_>,
    target: &Target,
    settings: &Settings,
    split: Split<'_>,
    progress: impl Fn(usize) + Sync,
    examine: impl Fn(&Model, &[usize], &Predictions) -> Result<T, Error> + Sync,
) -> Result<(CrossValidation, Blocks, Vec<T>), Error> {
    let cases = Cases { groups: split.groups.or(cases.groups), ..cases };
    cases.check()?;
    if split.folds < 2 {
        return Err(Error::setting("folds", split.folds, "use 2 or more"));
    }
    settings.check_for(target.task())?;
    let (all, (goal, strata)) = (Vec::from_iter(0..cases.len()), goal_and_strata(cases, target)?);
    let covariates = cases.covariate_rows(&Covariates::of(cases, settings.kind)?.known, 0..cases.len())?;
    let dependence = Dependence::new(cases, &all, &marks::marks(cases.paths, &covariates)?, &goal.strata());
    let Division { blocks, unit, obstacle } = dependence.divide(&goal, split.folds.min(2 * STRETCHES));
    if let Some(reason) = obstacle {
        return Err(Error::NothingToHoldOut { reason });
    }
    let folds = blocks.folds(&strata, split.folds, Seed(settings.seed));
    let cases = Cases { cuts: dependence.cuts.as_deref(), ..cases };

    let test = |at: usize, max_memory| {
        let tested = test_fold(Cases { max_memory, ..cases }, &folds[at], target, settings, &examine);
        tested.inspect(|_| progress(folds.len())).map_err(|cause| match cause {
            Error::Memory { .. } => cause,
            _ => Error::Fold { fold: at + 1, cause: Box::new(cause) },
        })
    };
    // The largest fit goes first, so that a refusal for want of memory names a size that is enough for all.
    let mut order: Vec<usize> = (0..folds.len()).collect();
    order.sort_by_key(|&at| std::cmp::Reverse(folds[at].train.len()));
    let mut predictions = Predictions::blank(cases.len(), target.outcomes().iter().map(|it| it.columns.len()).sum());
    let (mut fold_of, mut conformals) = (vec![0; cases.len()], vec![None; folds.len()]);
    let mut examined = Vec::new();
    for together in order.chunks(rayon::current_num_threads()) {
        let share = cases.max_memory.map(|memory| Memory(memory.0 / together.len()));
        let results: Vec<_> = together.par_iter().with_max_len(1).map(|&at| test(at, share)).collect();
        for (&at, result) in together.iter().zip(results) {
            let part = if matches!(result, Err(Error::Memory { .. })) { test(at, cases.max_memory) } else { result };
            let (part, conformal, found) = part?;
            examined.push((at, found));
            predictions.fill(folds[at].test.iter().copied(), &part);
            folds[at].test.iter().for_each(|&case| fold_of[case] = at);
            conformals[at] = conformal;
        }
    }

    // Coverage is measured only if every fold's fit can give it.
    let conformals: Option<Vec<Vec<Conformal>>> = conformals.into_iter().collect();
    let evaluate = |cases: &[usize]| {
        let mut evaluation = match target {
            Target::Normal { .. } => Evaluation::Novelty(Detections::at_level(settings.reject.unwrap_or(UNFAMILIAR))),
            _ => Evaluation::of(&target.outcomes()),
        };
        let predictions = predictions.select(cases);
        evaluation.add(predictions.as_ref(), &target.select(cases))?;
        conformals.iter().for_each(|of_fold| evaluation.cover(&predictions, |at| &of_fold[fold_of[cases[at]]]));
        Ok::<_, Error>(evaluation)
    };
    let (pooled, folds) = (evaluate(&all)?, folds.iter().map(|fold| evaluate(&fold.test)).collect::<Result<_, _>>()?);
    examined.sort_by_key(|(fold, _)| *fold);
    let examined = examined.into_iter().map(|(_, found)| found).collect();
    Ok((CrossValidation { predictions, pooled, folds, fold_of, unit }, blocks, examined))
}

/// What the folds are to predict, and the strata that they should share evenly.
fn goal_and_strata(cases: Cases<'_>, target: &Target) -> Result<(Goal, Vec<usize>), Error> {
    // Classes are numbered as they appear, so that their spelling does not move a case.
    let Training { cases: known, goal, .. } = Training::new(cases.len(), target, None, &Settings::default())?;
    if let Target::Normal { is_normal, .. } = target {
        return Ok((Goal::Values(Mat::zeros(cases.len(), 1)), is_normal.iter().copied().map(usize::from).collect()));
    }
    if let Some(case) = (0..cases.len()).find(|case| known.binary_search(case).is_err()) {
        return Err(Error::NoTruth { case: cases.id(case) });
    }
    let strata = goal.strata();
    Ok((goal, strata))
}

/// Fits a fold's training cases, and predicts the others. Their sets or intervals come with them.
fn test_fold<T>(
    cases: Cases<'_>,
    fold: &Fold,
    target: &Target,
    settings: &Settings,
    examine: impl Fn(&Model, &[usize], &Predictions) -> Result<T, Error>,
) -> Result<(Predictions, Option<Vec<Conformal>>, T), Error> {
    let model = with_part(cases, &fold.train, |part| Model::fit(part, &target.select(&fold.train), None, settings))?;
    let conformal = model.usual_conformal();
    // All cases come from one source, so none is refused for how it was sampled.
    let model = model.without_expectations();
    let predictions = with_part(cases, &fold.test, |part| model.predict(part))?;
    let examined = examine(&model, &fold.test, &predictions)?;
    Ok((predictions, conformal, examined))
}

/// Gives `work` some of the cases, with all that is known of them.
fn with_part<T>(cases: Cases<'_>, taken: &[usize], work: impl FnOnce(Cases<'_>) -> T) -> T {
    let ids: Vec<String> = taken.iter().map(|&case| cases.id(case)).collect();
    let (groups, cuts) = (cases.groups.map(|groups| pick(groups, taken)), cases.cuts.map(|cuts| pick(cuts, taken)));
    let (paths, covariates) = (Subset { whole: cases.paths, cases: taken }, &cases.select_covariates(taken));
    work(Cases {
        paths: &paths,
        ids: Some(&ids),
        groups: groups.as_deref(),
        covariates,
        cuts: cuts.as_deref(),
        ..cases
    })
}
