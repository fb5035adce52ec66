//! A model's covariates in its file.

use pathlearn_runtime::Covariate;
use serde::{Deserialize, Serialize};

use super::archive::Archive;
use crate::Error;

/// An entry of the JSON value `covariate_features`. The array `covariate_features.knots` holds the knots of each in turn.
#[derive(Serialize, Deserialize)]
struct StoredFeatures {
    levels: u32,
    had_gaps: bool,
}

pub(super) fn put_features(archive: &mut Archive<'_>, covariates: &[Covariate]) {
    if covariates.is_empty() {
        return;
    }
    let stored = |covariate: &Covariate| StoredFeatures { levels: covariate.levels, had_gaps: covariate.had_gaps != 0 };
    archive.put_value("covariate_features", Vec::from_iter(covariates.iter().map(stored)));
    archive.put("covariate_features.knots", &Vec::from_iter(covariates.iter().flat_map(|covariate| covariate.knots)));
}

pub(super) fn features(archive: &Archive<'_>) -> Result<Vec<Covariate>, Error> {
    let Some(stored): Option<Vec<StoredFeatures>> = archive.value("covariate_features")? else { return Ok(Vec::new()) };
    let knots = archive.get::<f64>("covariate_features.knots")?;
    let covariate =
        |(StoredFeatures { levels, had_gaps }, &knots)| Covariate { knots, levels, had_gaps: had_gaps.into() };
    Ok(stored.into_iter().zip(knots.as_chunks().0).map(covariate).collect())
}
