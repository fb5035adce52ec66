//! Matches the covariates of some cases to those of a model, by name.

use std::collections::BTreeSet;

use paths::{Covariate, CovariateRows};

use super::known::{KnownCovariate, level_name};
use crate::{Cases, Error, Model, listing};

impl Cases<'_> {
    /// The row of numbers of each case that is `taken`, for a model with these `known` covariates.
    pub(crate) fn covariate_rows(
        &self,
        known: &[KnownCovariate],
        taken: impl ExactSizeIterator<Item = usize> + Clone,
    ) -> Result<CovariateRows, Error> {
        let mut numbers = vec![f64::NAN; taken.len() * known.len()];
        for (column, (covariate, given)) in
            known.iter().zip(find(known, self.covariates, self.allow_missing)?).enumerate()
        {
            let (Some(given), encoder) = (given, covariate.encoder()) else { continue };
            for (row, case) in numbers.chunks_mut(known.len()).zip(taken.clone()) {
                row[column] = encoder.encode(&given.values[case], || self.id(case))?;
            }
        }
        Ok(CovariateRows::new(known.len(), numbers))
    }
}

/// The `given` covariate for each that is `known`. An exact name comes before one in another letter case.
fn find<'a>(
    known: &[KnownCovariate],
    given: &'a [Covariate],
    allow_missing: bool,
) -> Result<Vec<Option<&'a Covariate>>, Error> {
    let find = |KnownCovariate { name, .. }: &KnownCovariate| {
        let exact = given.iter().find(|given| given.name == *name);
        exact.or_else(|| given.iter().find(|given| given.name.to_lowercase() == name.to_lowercase()))
    };
    let found: Vec<Option<&Covariate>> = known.iter().map(find).collect();
    let missing = listing(known.iter().zip(&found).filter(|(_, found)| found.is_none()).map(|(it, _)| &it.name));
    if missing.is_empty() || allow_missing { Ok(found) } else { Err(Error::MissingCovariates { missing }) }
}

impl Model {
    /// The covariates that it takes, in the order of the runtime's.
    pub fn covariates(&self) -> &[KnownCovariate] {
        &self.covariates
    }

    /// Refuses cases whose covariates it cannot read. Otherwise it says, as sentences, which levels it does not know.
    pub fn check_covariates<'a>(&self, cases: impl Into<Cases<'a>>) -> Result<Vec<String>, Error> {
        let cases = cases.into();
        cases.check()?;
        self.unknown_levels(cases.covariates, cases.allow_missing, |case| cases.id(case))
    }

    /// As [`Self::check_covariates`], for the covariates alone. `id` names a case in an error.
    pub fn unknown_levels(
        &self,
        given: &[Covariate],
        allow_missing: bool,
        id: impl Fn(usize) -> String,
    ) -> Result<Vec<String>, Error> {
        let mut notes = Vec::new();
        for (known, given) in self.covariates.iter().zip(find(&self.covariates, given, allow_missing)?) {
            let (encoder, mut unknown, mut count) = (known.encoder(), BTreeSet::new(), 0);
            for (case, value) in given.iter().flat_map(|given| given.values.iter().enumerate()) {
                if encoder.encode(value, || id(case))?.is_nan()
                    && let Some(level) = level_name(value)
                {
                    unknown.insert(level);
                    count += 1;
                }
            }
            if count > 0 {
                let (name, levels) = (&known.name, listing(known.levels.iter().flatten()));
                notes.push(format!(
                    "the covariate {name:?} counts as a gap in {count} of the cases, which have {}; the model knows {levels}",
                    listing(unknown)
                ));
            }
        }
        Ok(notes)
    }
}
