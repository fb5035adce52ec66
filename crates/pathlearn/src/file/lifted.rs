//! The default model in a model file.

use fitting::ridge::{Readout, Standardiser};
use lift::{Lift, Lifted, Output, Parts};
use pathlearn_runtime::{BUNDLE, Bank, Bundle, Family, MOMENTS, NeuronKind, Pace, Span, THRESHOLDS, Term};
use paths::Scaling;
use serde::{Deserialize, Serialize};

use super::archive::Archive;
use crate::Error;

/// The JSON value `lift`. Its arrays hold the whitening, terms and neurons of each bank in turn.
#[derive(Serialize, Deserialize)]
pub(super) struct StoredLift {
    pub cells: usize,
    pub duration: f64,
    pub profile_halvings: usize,
    pub banks: Vec<StoredBank>,
}

/// [`Bank`] says what each of these is.
#[derive(Serialize, Deserialize)]
pub(super) struct StoredBank {
    #[serde(with = "StoredKind")]
    pub kind: NeuronKind,
    #[serde(with = "StoredSpan")]
    pub span: Span,
    #[serde(with = "StoredPace")]
    pub pace: Pace,
    pub halvings: usize,
    pub taps: usize,
    pub inputs: usize,
    pub terms: usize,
    pub bundles: usize,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "NeuronKind", rename_all = "lowercase")]
enum StoredKind {
    Shape,
    Level,
    Motif,
    Slope,
    Activity,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Span", rename_all = "lowercase")]
enum StoredSpan {
    Short,
    Long,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Pace", rename_all = "lowercase")]
enum StoredPace {
    Stretched,
    Real,
}

pub(crate) fn put_model(archive: &mut Archive<'_>, model: &Lifted) {
    let (lift, readout, output) = model.parts();
    put_lift(archive, lift);
    archive.put("readout.centres", &readout.standardiser.centres);
    archive.put("readout.scales", &readout.standardiser.scales);
    archive.put("readout.coefficients", &readout.coefficients);
    archive.put("readout.intercepts", &readout.intercepts);
    match output {
        Output::Probabilities(calibration) => archive.put_calibration(calibration),
        Output::Values { centres, spreads } => {
            archive.put("target.centres", centres);
            archive.put("target.spreads", spreads);
        }
    }
}

pub(crate) fn model(archive: &Archive<'_>) -> Result<Lifted, Error> {
    let readout = Readout {
        standardiser: Standardiser { centres: archive.get("readout.centres")?, scales: archive.get("readout.scales")? },
        coefficients: archive.get("readout.coefficients")?,
        intercepts: archive.get("readout.intercepts")?,
    };
    let output = match archive.calibration()? {
        Some(calibration) => Output::Probabilities(calibration),
        None => Output::Values { centres: archive.get("target.centres")?, spreads: archive.get("target.spreads")? },
    };
    Ok(Lifted::new(lift(archive)?, readout, output)?)
}

pub(super) fn put_lift(archive: &mut Archive<'_>, lift: &Lift) {
    let Parts { cells, duration, ref scaling, ref banks, ref terms, ref bundles, profile_halvings, ref knots } =
        *lift.parts();
    let stored = |&Bank { family: Family { kind, span }, pace, halvings, taps, inputs, terms, bundles, .. }: &Bank| {
        StoredBank { kind, span, pace, halvings, taps, inputs, terms, bundles }
    };
    archive
        .put_value("lift", StoredLift { cells, duration, profile_halvings, banks: banks.iter().map(stored).collect() });
    archive.put("lift.centres", scaling.centres());
    archive.put("lift.spreads", scaling.spreads());
    archive.put("lift.knots", knots.as_flattened());
    archive.put("lift.whitening", Vec::from_iter(banks.iter().flat_map(|bank| bank.whitening)).as_flattened());
    archive.put_indices("lift.term_inputs", terms.iter().map(|term| term.input));
    archive.put_indices("lift.term_channels", terms.iter().map(|term| term.channel));
    archive.put("lift.term_weights", &Vec::from_iter(terms.iter().map(|term| term.weight)));
    archive.put("lift.weights", Vec::from_iter(bundles.iter().flat_map(|bundle| bundle.weights)).as_flattened());
    archive.put("lift.thresholds", Vec::from_iter(bundles.iter().flat_map(|bundle| bundle.thresholds)).as_flattened());
}

pub(super) fn lift(archive: &Archive<'_>) -> Result<Lift, Error> {
    let StoredLift { cells, duration, profile_halvings, banks } = archive.value("lift")?;
    let bank = |(StoredBank { kind, span, pace, halvings, taps, inputs, terms, bundles }, whitening)| Bank {
        family: Family { kind, span },
        pace,
        halvings,
        taps,
        inputs,
        terms,
        bundles,
        whitening,
    };
    let places = archive.indices("lift.term_inputs")?.into_iter().zip(archive.indices("lift.term_channels")?);
    let terms = places.zip(archive.get("lift.term_weights")?);
    let weights = tables::<MOMENTS, BUNDLE>(archive, "lift.weights")?;
    let bundles = weights.into_iter().zip(tables::<THRESHOLDS, BUNDLE>(archive, "lift.thresholds")?);
    Ok(Lift::from_parts(Parts {
        cells,
        duration,
        scaling: Scaling::new(archive.get("lift.centres")?, archive.get("lift.spreads")?)?,
        banks: banks.into_iter().zip(tables(archive, "lift.whitening")?).map(bank).collect(),
        terms: terms.map(|((input, channel), weight)| Term { input, channel, weight }).collect(),
        bundles: bundles.map(|(weights, thresholds)| Bundle { weights, thresholds }).collect(),
        profile_halvings,
        knots: archive.get::<f32>("lift.knots")?.as_chunks().0.to_vec(),
    })?)
}

/// An array that holds tables of one shape, end to end.
fn tables<const ROWS: usize, const COLUMNS: usize>(
    archive: &Archive<'_>,
    name: &str,
) -> Result<Vec<[[f32; COLUMNS]; ROWS]>, Error> {
    Ok(archive.get::<f32>(name)?.as_chunks().0.as_chunks().0.to_vec())
}
