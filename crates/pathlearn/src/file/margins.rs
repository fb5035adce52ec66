//! A fit's held-out errors in a model file.

use pathlearn_runtime::margins::{LEVELS, Margins, WIDTH_KNOTS, Widths};

use super::archive::Archive;
use crate::Error;
use crate::coverage::HeldOutErrors;

pub(super) fn put(archive: &mut Archive<'_>, HeldOutErrors { margins, unit, units }: &HeldOutErrors) {
    archive.put_value("margins.unit", unit);
    archive.put_indices("margins.units", units.iter().copied());
    archive.put("margins.worth", &Vec::from_iter(margins.iter().map(|it| it.worth)));
    archive.put("margins.thresholds", &Vec::from_iter(margins.iter().flat_map(|it| it.thresholds)));
    archive.put("margins.knots", &Vec::from_iter(margins.iter().flat_map(|it| it.widths.knots)));
    archive.put("margins.log_errors", &Vec::from_iter(margins.iter().flat_map(|it| it.widths.log_errors)));
    archive.put("margins.strangeness_weights", &Vec::from_iter(margins.iter().map(|it| it.widths.strangeness_weight)));
}

/// An array that is cut short gives too few margins, which the model's check refuses.
pub(super) fn get(archive: &Archive<'_>) -> Result<Option<HeldOutErrors>, Error> {
    let Some(unit) = archive.value("margins.unit")? else { return Ok(None) };
    let (knots, log_errors) = (archive.get("margins.knots")?, archive.get("margins.log_errors")?);
    let (weights, worth) = (archive.get("margins.strangeness_weights")?, archive.get("margins.worth")?);
    let thresholds = archive.get("margins.thresholds")?;
    let of_target = |at: usize| {
        let widths = Widths {
            knots: *knots.as_chunks::<WIDTH_KNOTS>().0.get(at)?,
            log_errors: *log_errors.as_chunks::<WIDTH_KNOTS>().0.get(at)?,
            strangeness_weight: *weights.get(at)?,
        };
        Some(Margins {
            widths,
            thresholds: *thresholds.as_chunks::<{ LEVELS.len() }>().0.get(at)?,
            worth: *worth.get(at)?,
        })
    };
    Ok(Some(HeldOutErrors {
        margins: (0..).map_while(of_target).collect(),
        unit,
        units: archive.indices("margins.units")?,
    }))
}
