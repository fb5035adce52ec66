//! A novelty detector in a model file.

use fitting::ridge::Standardiser;
use lift::Detector;

use super::archive::Archive;
use super::{familiarity, lifted};
use crate::Error;
use crate::kinds::novelty::Novelty;

pub(super) fn put(archive: &mut Archive<'_>, novelty: &Novelty) {
    let (lift, standardiser, familiarity) = novelty.detector.parts();
    archive.put_value("normal_labels", &novelty.normal);
    lifted::put_lift(archive, lift);
    archive.put("features.centres", &standardiser.centres);
    archive.put("features.scales", &standardiser.scales);
    familiarity::put(archive, familiarity);
}

/// The detector, if the file holds one.
pub(super) fn get(archive: &Archive<'_>) -> Result<Option<Novelty>, Error> {
    let Some(normal) = archive.value("normal_labels")? else { return Ok(None) };
    let standardiser =
        Standardiser { centres: archive.get("features.centres")?, scales: archive.get("features.scales")? };
    let familiarity = familiarity::get(archive)?.ok_or_else(|| Error::damaged("the detector has no familiarity"))?;
    Ok(Some(Novelty { detector: Detector::new(lifted::lift(archive)?, standardiser, familiarity)?, normal }))
}
