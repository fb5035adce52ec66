//! The default model in a model file.

use fitting::ridge::{Readout, Standardiser};
use lift::{Analyser, Character, Layer, Lift, Lifted, Output, Parts, Sound};
use pathlearn_runtime::{BUNDLE, Bank, Bundle, Family, MOMENTS, NeuronKind, Pace, Span, THRESHOLDS, Term};
use paths::Scaling;
use serde::{Deserialize, Serialize};

use super::archive::Archive;
use crate::Error;

/// The JSON value `lift` or `second_layer`. Its arrays hold the whitening, terms and neurons of each bank in turn.
#[derive(Serialize, Deserialize)]
pub(super) struct StoredLayer {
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
    pub halvings: u8,
    pub taps: u8,
    pub inputs: u8,
    pub terms: u8,
    pub bundles: u8,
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

/// The JSON value `sound`. [`Sound`] says what each of these is.
#[derive(Serialize, Deserialize)]
struct StoredSound {
    #[serde(with = "StoredAnalyser")]
    analyser: Analyser,
    #[serde(with = "StoredCharacter")]
    character: Character,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Character")]
struct StoredCharacter {
    likeness: f64,
    steadiness: f64,
    rhythm: f64,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Analyser")]
struct StoredAnalyser {
    channels: Vec<u32>,
    step: f64,
    column: Vec<u16>,
    most_columns: usize,
    segment: Vec<u16>,
    envelope: Vec<u16>,
    envelope_block: usize,
}

pub(crate) fn put_model(archive: &mut Archive<'_>, model: &Lifted) {
    let (lift, readout, output, familiarity) = model.parts();
    put_lift(archive, lift);
    familiarity.into_iter().for_each(|familiarity| super::familiarity::put(archive, familiarity));
    super::committee::put(archive, model.committee());
    archive.put("readout.centres", &readout.standardiser.centres);
    archive.put("readout.scales", &readout.standardiser.scales);
    archive.put("readout.coefficients", &readout.coefficients);
    archive.put("readout.intercepts", &readout.intercepts);
    match output {
        Output::Probabilities(calibration) => archive.put_calibration(calibration),
        Output::Labels { classes, slopes, offsets } => {
            archive.put_value("calibration.classes", classes);
            archive.put("calibration.slopes", slopes);
            archive.put("calibration.offsets", offsets);
        }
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
    let output = match (archive.calibration()?, archive.value("calibration.classes")?) {
        (Some(calibration), _) => Output::Probabilities(calibration),
        (None, Some(classes)) => Output::Labels {
            classes,
            slopes: archive.get("calibration.slopes")?,
            offsets: archive.get("calibration.offsets")?,
        },
        (None, None) => {
            Output::Values { centres: archive.get("target.centres")?, spreads: archive.get("target.spreads")? }
        }
    };
    Ok(Lifted::new(lift(archive)?, readout, output, super::familiarity::get(archive)?)?
        .with_committee(super::committee::get(archive)?)?)
}

pub(super) fn put_lift(archive: &mut Archive<'_>, lift: &Lift) {
    put_layer(archive, "lift", &lift.parts().first);
    super::covariates::put_features(archive, &lift.parts().covariates);
    if let Some(Sound { ref analyser, ref second, character }) = lift.parts().sound {
        archive.put_value("sound", StoredSound { analyser: analyser.clone(), character });
        put_layer(archive, "second_layer", second);
    }
}

pub(super) fn lift(archive: &Archive<'_>) -> Result<Lift, Error> {
    let sound = match archive.value("sound")? {
        Some(StoredSound { analyser, character }) => {
            Some(Sound { analyser, second: layer(archive, "second_layer")?, character })
        }
        None => None,
    };
    Ok(Lift::from_parts(Parts {
        first: layer(archive, "lift")?,
        sound,
        covariates: super::covariates::features(archive)?,
    })?)
}

fn put_layer(archive: &mut Archive<'_>, name: &str, layer: &Layer) {
    let part = |part: &str| format!("{name}.{part}");
    let Layer { cells, duration, ref scaling, ref banks, ref terms, ref bundles, profile_halvings, ref knots } = *layer;
    let stored = |&Bank { family: Family { kind, span }, pace, halvings, taps, inputs, terms, bundles, .. }: &Bank| {
        StoredBank { kind, span, pace, halvings, taps, inputs, terms, bundles }
    };
    archive
        .put_value(name, StoredLayer { cells, duration, profile_halvings, banks: banks.iter().map(stored).collect() });
    archive.put(&part("centres"), scaling.centres());
    archive.put(&part("spreads"), scaling.spreads());
    archive.put(&part("knots"), knots.as_flattened());
    archive.put(&part("whitening"), Vec::from_iter(banks.iter().flat_map(|bank| bank.whitening)).as_flattened());
    archive.put_indices(&part("term_inputs"), terms.iter().map(|term| term.input as usize));
    archive.put_indices(&part("term_channels"), terms.iter().map(|term| term.channel as usize));
    archive.put(&part("term_weights"), &Vec::from_iter(terms.iter().map(|term| term.weight)));
    archive.put(&part("weights"), Vec::from_iter(bundles.iter().flat_map(|bundle| bundle.weights)).as_flattened());
    archive
        .put(&part("thresholds"), Vec::from_iter(bundles.iter().flat_map(|bundle| bundle.thresholds)).as_flattened());
}

fn layer(archive: &Archive<'_>, name: &str) -> Result<Layer, Error> {
    let part = |part: &str| format!("{name}.{part}");
    let StoredLayer { cells, duration, profile_halvings, banks } = archive.value(name)?;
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
    // The checks refuse the largest number.
    let narrow = |index: usize| u32::try_from(index).unwrap_or(u32::MAX);
    let places = archive.indices(&part("term_inputs"))?.into_iter().zip(archive.indices(&part("term_channels"))?);
    let terms = places.zip(archive.get(&part("term_weights"))?);
    let weights = tables::<MOMENTS, BUNDLE>(archive, &part("weights"))?;
    let bundles = weights.into_iter().zip(tables::<THRESHOLDS, BUNDLE>(archive, &part("thresholds"))?);
    Ok(Layer {
        cells,
        duration,
        scaling: Scaling::new(archive.get(&part("centres"))?, archive.get(&part("spreads"))?)?,
        banks: banks.into_iter().zip(tables(archive, &part("whitening"))?).map(bank).collect(),
        terms: terms
            .map(|((input, channel), weight)| Term { input: narrow(input), channel: narrow(channel), weight })
            .collect(),
        bundles: bundles.map(|(weights, thresholds)| Bundle { weights, thresholds }).collect(),
        profile_halvings,
        knots: archive.get::<f32>(&part("knots"))?.as_chunks().0.to_vec(),
    })
}

/// An array that holds tables of one shape, end to end.
fn tables<const ROWS: usize, const COLUMNS: usize>(
    archive: &Archive<'_>,
    name: &str,
) -> Result<Vec<[[f32; COLUMNS]; ROWS]>, Error> {
    Ok(archive.get::<f32>(name)?.as_chunks().0.as_chunks().0.to_vec())
}
