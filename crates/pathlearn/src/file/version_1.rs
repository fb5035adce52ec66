//! Turns the contents of a version 1 file into those of version 2.

use pathlearn_runtime::{BUNDLE, MOMENTS, NeuronKind, Pace, Span, THRESHOLDS};

use super::archive::Archive;
use super::lifted::{StoredBank, StoredLayer};
use super::papers::StoredTask;
use crate::Error;

pub(super) fn upgrade(archive: &mut Archive<'_>) -> Result<(), Error> {
    // A lift alone has no fingerprints.
    if let Ok(fingerprints) = archive.get::<u64>("fingerprints") {
        archive.put("seen.exact_cases", &fingerprints);
        ["seen.cases", "seen.passages", "seen.groups"].into_iter().for_each(|name| archive.put::<u64>(name, &[]));
    }
    if let Some(tasks) = archive.value::<Option<Vec<(f64, f64, f64)>>>("rnn.tasks")? {
        let named = |(bias, intercept, deviation)| StoredTask { bias, intercept, deviation };
        archive.put_value("rnn.tasks", Vec::from_iter(tasks.into_iter().map(named)));
    }
    if let Some((cells, profile_halvings)) = archive.value("lift")? {
        let duration = archive.get("lift.duration")?.first().copied().unwrap_or(f64::NAN);
        let banks = upgrade_banks(archive)?;
        archive.put_value("lift", StoredLayer { cells, duration, profile_halvings, banks });
    }
    if let Some(classifies) = archive.value::<Option<bool>>("classifies")? {
        match (classifies, &archive.get::<f64>("output")?[..]) {
            (true, [slope, offsets @ ..]) => {
                archive.put_value("calibration.slope", slope);
                archive.put("calibration.offsets", offsets);
            }
            (false, &[centre, spread]) => {
                archive.put("target.centres", &[centre]);
                archive.put("target.spreads", &[spread]);
            }
            _ => return Err(Error::damaged("its calibration has too few numbers or too many")),
        }
    }
    Ok(())
}

/// Each bank had nine whole numbers in `lift.banks`, and an input and a channel for each term in `lift.terms`. In
/// `lift.numbers` it had its softness, its whitening, its terms' weights, and each bundle's weights and thresholds.
/// The signal, whether the mean is seen and the softness follow from the kind of neuron.
fn upgrade_banks(archive: &mut Archive<'_>) -> Result<Vec<StoredBank>, Error> {
    const BUNDLE_NUMBERS: usize = (MOMENTS + THRESHOLDS) * BUNDLE;
    let (outlines, numbers) = (archive.indices("lift.banks")?, archive.get::<f32>("lift.numbers")?);
    let mut numbers = &numbers[..];
    let mut take =
        |count| numbers.split_off(..count).ok_or_else(|| Error::damaged("its banks of neurons are cut short"));
    let (mut whitening, mut term_weights, mut weights, mut thresholds) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let mut banks = Vec::new();
    for &[family, _signal, paced, halvings, taps, _sees_mean, inputs, terms, neurons] in outlines.as_chunks().0 {
        // Each kind had two families: that of its shorter windows, and then that of its longer ones.
        let kind = *NeuronKind::ALL.get(family / 2).ok_or_else(|| Error::damaged("a bank is of no known kind"))?;
        let span = if family.is_multiple_of(2) { Span::Short } else { Span::Long };
        let pace = if paced > 0 { Pace::Real } else { Pace::Stretched };
        let narrow = |count: usize| u8::try_from(count).map_err(|_| Error::damaged("a bank is too large"));
        banks.push(StoredBank {
            kind,
            span,
            pace,
            halvings: narrow(halvings)?,
            taps: narrow(taps)?,
            inputs: narrow(inputs)?,
            terms: narrow(terms)?,
            bundles: narrow(neurons / BUNDLE_NUMBERS)?,
        });
        let _softness = take(1)?;
        whitening.extend_from_slice(take(MOMENTS * MOMENTS)?);
        term_weights.extend_from_slice(take(terms)?);
        for bundle in take(neurons)?.chunks_exact(BUNDLE_NUMBERS) {
            weights.extend_from_slice(&bundle[..MOMENTS * BUNDLE]);
            thresholds.extend_from_slice(&bundle[MOMENTS * BUNDLE..]);
        }
    }
    let places = archive.indices("lift.terms")?;
    archive.put_indices("lift.term_inputs", places.chunks_exact(2).map(|place| place[0]));
    archive.put_indices("lift.term_channels", places.chunks_exact(2).map(|place| place[1]));
    archive.put("lift.term_weights", &term_weights);
    archive.put("lift.whitening", &whitening);
    archive.put("lift.weights", &weights);
    archive.put("lift.thresholds", &thresholds);
    Ok(banks)
}
