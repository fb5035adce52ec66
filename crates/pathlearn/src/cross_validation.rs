//! Cross-validation. Each fold is a whole fit of its own: scaling, tuning and calibration included.

use fitting::{Seed, folds};
use paths::{Subset, pick};
use rayon::prelude::*;

use crate::training::Training;
use crate::{Cases, Error, Evaluation, Model, Predictions, Settings, Target};

/// How to divide the cases. The settings' seed shuffles them.
#[derive(Clone, Copy, Debug)]
pub struct Split<'a> {
    /// The number of folds. There are fewer if there are fewer cases or groups.
    pub folds: usize,
    /// Each case's group, which no fold divides. Without groups, classes are dealt evenly among the folds.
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
}

/// Fits and tests the folds in parallel. `progress` is called with the number of folds each time that one ends.
pub fn cross_validate<'a>(
    cases: impl Into<Cases<'a>>,
    target: &Target,
    settings: &Settings,
    split: Split<'_>,
    progress: impl Fn(usize) + Sync,
) -> Result<CrossValidation, Error> {
    let cases = cases.into();
    cases.check()?;
    Training::new(cases.len(), target, None, settings)?;
    let folds =
        Split { groups: split.groups.or(cases.groups), ..split }.deal(cases.len(), target, Seed(settings.seed))?;
    let evaluate = |predictions: &Predictions, target: &Target| {
        let mut evaluation = Evaluation::new(target.classes());
        evaluation.add(predictions.as_ref(), target).map(|()| evaluation)
    };
    let test = |fold: &folds::Fold| {
        let train = Subset { whole: cases.paths, cases: &fold.train };
        let model = Model::fit(
            Cases { max_memory: cases.max_memory, ..Cases::new(&train) },
            &target.select(&fold.train),
            None,
            settings,
        )?
        .without_expectations();
        let (tested, ids) =
            (Subset { whole: cases.paths, cases: &fold.test }, fold.test.iter().map(|&case| cases.id(case)));
        let predictions = model.predict(Cases { ids: Some(&ids.collect::<Vec<_>>()), ..Cases::new(&tested) })?;
        progress(folds.len());
        Ok((evaluate(&predictions, &target.select(&fold.test))?, predictions))
    };
    let results: Vec<Result<_, Error>> = folds.par_iter().with_max_len(1).map(test).collect();

    let mut predictions = Predictions::blank(cases.len(), target.classes().map_or(1, <[_]>::len));
    let mut evaluations = Vec::new();
    for (at, (fold, result)) in folds.iter().zip(results).enumerate() {
        let (evaluation, rows) = result.map_err(|cause| Error::Fold { fold: at + 1, cause: Box::new(cause) })?;
        predictions.fill(fold.test.iter().copied(), &rows);
        evaluations.push(evaluation);
    }
    Ok(CrossValidation { pooled: evaluate(&predictions, target)?, predictions, folds: evaluations })
}

impl Split<'_> {
    fn deal(&self, cases: usize, target: &Target, seed: Seed) -> Result<Vec<folds::Fold>, Error> {
        if self.folds < 2 {
            return Err(Error::Setting { name: "folds", value: self.folds.to_string(), remedy: "use 2 or more" });
        }
        let labels = match target {
            Target::Classes { names, indices } => {
                // Classes are dealt in order of appearance, so that their spelling does not move a case.
                let mut first = vec![0; names.len()];
                indices.iter().enumerate().rev().for_each(|(case, &class)| first[class] = case);
                pick(&first, indices)
            }
            Target::Values(_) => vec![0; cases],
        };
        let (folds, what) = match self.groups.map(Target::from_labels) {
            Some(Target::Classes { indices, .. }) => {
                Error::check_count("groups", cases, indices.len())?;
                (folds::grouped(&indices, &labels, self.folds, seed), "groups")
            }
            _ => (folds::stratified(&labels, self.folds, seed), "cases"),
        };
        if folds.len() > 1 { Ok(folds) } else { Err(Error::OneFold { what }) }
    }
}
