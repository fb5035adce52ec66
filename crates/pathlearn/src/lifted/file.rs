//! The lifted model's arrays in a model file.

use fitting::Calibration;
use fitting::ridge::{Readout, Standardiser};
use lift::{Bank, Grid, Lift, Parts, Source, Term};
use paths::Scaling;

use super::{Lifted, Output};
use crate::Error;
use crate::archive::Archive;

/// A bank's source is stored as its position here.
const SOURCES: [Source; 3] = [Source::Value, Source::Slope, Source::Activity];

impl Lifted {
    pub(crate) fn store(&self, archive: &mut Archive<'_>) {
        put_lift(archive, &self.lift);
        put_readout(archive, &self.readout);
        match &self.output {
            Output::Classes(calibration) => {
                archive.put("output", &[&[calibration.slope()], calibration.offsets()].concat())
            }
            Output::Values { centre, spread } => archive.put("output", &[*centre, *spread]),
        }
        archive.put_value("classifies", matches!(self.output, Output::Classes(_)));
    }

    pub(crate) fn restore(archive: &Archive<'_>) -> Result<Self, Error> {
        let lift = take_lift(archive)?;
        let readout = take_readout(archive, &lift)?;
        let numbers: Vec<f64> = archive.get("output")?;
        Error::check_count("output parameters", 1 + readout.intercepts().len(), numbers.len())?;
        let output = match (archive.value("classifies")?, &numbers[..]) {
            (true, [slope, offsets @ ..]) => Output::Classes(Calibration::new(*slope, offsets.to_vec())?),
            (false, &[centre, spread]) if centre.is_finite() && spread.is_finite() => Output::Values { centre, spread },
            _ => return Err(Error::damaged("its output parameters are not valid")),
        };
        Ok(Self { lift, readout, output })
    }
}

/// A lift alone, stored as in a model file.
pub fn lift_to_bytes(lift: &Lift) -> Result<Vec<u8>, Error> {
    let mut archive = Archive::default();
    put_lift(&mut archive, lift);
    archive.into_bytes()
}

/// The lift that [`lift_to_bytes`] stored.
pub fn lift_from_bytes(bytes: &[u8]) -> Result<Lift, Error> {
    take_lift(&Archive::from_bytes(bytes)?)
}

pub(super) fn put_readout(archive: &mut Archive<'_>, readout: &Readout) {
    archive.put("readout.centres", readout.standardiser().centres());
    archive.put("readout.scales", readout.standardiser().scales());
    archive.put("readout.coefficients", readout.coefficients());
    archive.put("readout.intercepts", readout.intercepts());
}

pub(super) fn take_readout(archive: &Archive<'_>, lift: &Lift) -> Result<Readout, Error> {
    let standardiser = Standardiser::new(archive.get("readout.centres")?, archive.get("readout.scales")?)?;
    Error::check_count("features", lift.width(), standardiser.width())?;
    Ok(Readout::new(standardiser, archive.get("readout.coefficients")?, archive.get("readout.intercepts")?)?)
}

/// Each bank has nine whole numbers in `lift.banks`, two for each term in `lift.terms`, and in `lift.numbers` its
/// softness, whitening, terms' weights and neurons.
pub(super) fn put_lift(archive: &mut Archive<'_>, lift: &Lift) {
    let Parts { grid, banks, profile_level, knots } = lift.parts();
    archive.put_value("lift", (grid.cells, profile_level));
    archive.put("lift.duration", &[grid.duration]);
    archive.put("lift.centres", grid.scaling.centres());
    archive.put("lift.spreads", grid.scaling.spreads());
    archive.put("lift.knots", knots);
    let (mut outlines, mut places, mut numbers) = (Vec::new(), Vec::new(), Vec::new());
    for bank in banks {
        let source = SOURCES.iter().take_while(|source| **source != bank.source).count();
        let (paced, reads_level) = (usize::from(bank.paced), usize::from(bank.reads_level));
        let outline = [
            bank.family,
            source,
            paced,
            bank.level,
            bank.taps,
            reads_level,
            bank.inputs,
            bank.terms.len(),
            bank.neurons.len(),
        ];
        outlines.extend(outline.map(|number| number as u32));
        places.extend(bank.terms.iter().flat_map(|term| [term.input as u32, term.channel as u32]));
        numbers.push(bank.softness);
        numbers.extend(bank.whitening.iter().chain(bank.terms.iter().map(|term| &term.weight)).chain(&bank.neurons));
    }
    archive.put("lift.banks", &outlines);
    archive.put("lift.terms", &places);
    archive.put("lift.numbers", &numbers);
}

pub(super) fn take_lift(archive: &Archive<'_>) -> Result<Lift, Error> {
    let (cells, profile_level) = archive.value("lift")?;
    let duration = archive.get("lift.duration")?.first().copied().unwrap_or(f64::NAN);
    let scaling = Scaling::new(archive.get("lift.centres")?, archive.get("lift.spreads")?)?;
    let (places, numbers) = (archive.get::<u32>("lift.terms")?, archive.get::<f32>("lift.numbers")?);
    let (mut places, mut numbers) = (places.as_chunks::<2>().0, &numbers[..]);
    let bank = |outline: &[u32; 9]| {
        let [family, source, paced, level, taps, reads_level, inputs, terms, neurons] =
            outline.map(|number| number as usize);
        let (softness, whitening) = (*numbers.split_off_first()?, numbers.split_off(..64)?.to_vec());
        let term = |(&[input, channel], &weight): (&[u32; 2], &f32)| Term {
            input: input as usize,
            channel: channel as usize,
            weight,
        };
        let terms = places.split_off(..terms)?.iter().zip(numbers.split_off(..terms)?).map(term).collect();
        let (source, paced, reads_level) = (*SOURCES.get(source)?, paced > 0, reads_level > 0);
        let neurons = numbers.split_off(..neurons)?.to_vec();
        Some(Bank { family, source, paced, level, taps, reads_level, inputs, terms, whitening, softness, neurons })
    };
    let banks: Option<_> = archive.get::<u32>("lift.banks")?.as_chunks().0.iter().map(bank).collect();
    let banks = banks.ok_or_else(|| Error::damaged("its banks of neurons are cut short"))?;
    Ok(Lift::from_parts(Parts {
        grid: Grid { cells, duration, scaling },
        banks,
        profile_level,
        knots: archive.get("lift.knots")?,
    })?)
}
