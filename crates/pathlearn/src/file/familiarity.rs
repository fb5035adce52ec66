//! A model's familiarity in a model file.

use fitting::familiarity::Familiarity;
use serde::{Deserialize, Serialize};

use super::archive::Archive;
use crate::Error;
use crate::kinds::looks::Looks;

/// The JSON value `familiarity`.
#[derive(Serialize, Deserialize)]
struct Stored {
    indecision_weight: f64,
    tail_share: f64,
    tail_start: f64,
    tail_length: f64,
}

pub(super) fn put(archive: &mut Archive<'_>, familiarity: &Familiarity) {
    let Familiarity { indecision_weight, tail_share, tail_start, tail_length, .. } = *familiarity;
    archive.put_value("familiarity", Stored { indecision_weight, tail_share, tail_start, tail_length });
    archive.put("familiarity.columns", &familiarity.columns);
    archive.put("familiarity.landmarks", &familiarity.landmarks);
    archive.put("familiarity.spacings", &familiarity.spacings);
    archive.put("familiarity.quantiles", &familiarity.quantiles);
    archive.put("familiarity.ranges", familiarity.ranges.as_flattened().as_flattened());
}

/// A file of version 1 has none.
pub(super) fn get(archive: &Archive<'_>) -> Result<Option<Familiarity>, Error> {
    let Some(Stored { indecision_weight, tail_share, tail_start, tail_length }) = archive.value("familiarity")? else {
        return Ok(None);
    };
    Ok(Some(Familiarity {
        columns: archive.get("familiarity.columns")?,
        landmarks: archive.get("familiarity.landmarks")?,
        spacings: archive.get("familiarity.spacings")?,
        quantiles: archive.get("familiarity.quantiles")?,
        ranges: archive.get::<f64>("familiarity.ranges")?.as_chunks().0.as_chunks().0.to_vec(),
        indecision_weight,
        tail_share,
        tail_start,
        tail_length,
    }))
}

pub(super) fn put_looks(archive: &mut Archive<'_>, looks: &Looks) {
    put(archive, &looks.familiarity);
    archive.put("familiarity.centres", &looks.centres);
    archive.put_value("familiarity.scale", looks.scale);
}

/// Those of a model that compares so many `terms` of so many `channels`.
pub(super) fn looks(archive: &Archive<'_>, channels: usize, terms: usize) -> Result<Option<Looks>, Error> {
    let Some(familiarity) = get(archive)? else { return Ok(None) };
    let looks =
        Looks { familiarity, centres: archive.get("familiarity.centres")?, scale: archive.value("familiarity.scale")? };
    looks.check(channels, terms).map(|()| Some(looks))
}
