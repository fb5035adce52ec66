//! The two papers' models in a model file.

use classifier::{Classifier, Filter, Readout, Task};
use fmlp::{Basis, Fmlp};
use paths::{Clock, Scaling};
use serde::{Deserialize, Serialize};

use super::archive::Archive;
use super::familiarity;
use crate::Error;
use crate::kinds::functional::Functional;
use crate::kinds::linear::Linear;
use crate::kinds::looks::TERMS;

/// The single numbers of one of the RNN's binary tasks.
#[derive(Serialize, Deserialize)]
pub(super) struct StoredTask {
    pub bias: f64,
    pub intercept: f64,
    pub deviation: f64,
}

pub(super) fn put_linear(archive: &mut Archive<'_>, Linear { scaling, model, looks }: &Linear) {
    looks.iter().for_each(|looks| familiarity::put_looks(archive, looks));
    let classifier::Parts { network, tasks, calibration } = model.parts();
    put_units(archive, scaling, network.clock());
    archive.put_calibration(calibration);
    archive.put_matrix("rnn.connectivity", network.connectivity());
    archive.put_matrix("rnn.noise", network.noise());
    let mut stored = Vec::new();
    for (at, Task { readout, filter }) in tasks.iter().enumerate() {
        stored.push(StoredTask { bias: readout.bias, intercept: filter.intercept, deviation: filter.deviation });
        archive.put_matrix(&format!("rnn.{at}.input_map"), readout.input_map.as_ref());
        archive.put(&format!("rnn.{at}.direction"), &readout.direction);
        archive.put(&format!("rnn.{at}.filter"), &filter.weights);
    }
    archive.put_value("rnn.tasks", stored);
}

pub(super) fn linear(archive: &Archive<'_>) -> Result<Linear, Error> {
    let mut tasks = Vec::new();
    for (at, StoredTask { bias, intercept, deviation }) in archive.value::<Vec<_>>("rnn.tasks")?.into_iter().enumerate()
    {
        let input_map = archive.matrix(&format!("rnn.{at}.input_map"))?;
        let readout = Readout { input_map, direction: archive.get(&format!("rnn.{at}.direction"))?, bias };
        let filter = Filter { weights: archive.get(&format!("rnn.{at}.filter"))?, intercept, deviation };
        tasks.push(Task { readout, filter });
    }
    let model = Classifier::from_parts(classifier::Parts {
        network: linsde::Network::new(
            archive.matrix("rnn.connectivity")?,
            archive.matrix("rnn.noise")?,
            clock(archive)?,
        )?,
        tasks,
        calibration: archive.calibration()?.ok_or_else(|| Error::damaged("it has no calibration"))?,
    })?;
    let looks = familiarity::looks(archive, model.channels(), model.legendre().terms())?;
    Ok(Linear { scaling: scaling(archive, model.channels())?, model, looks })
}

pub(super) fn put_functional(archive: &mut Archive<'_>, Functional { scaling, model, looks }: &Functional) {
    looks.iter().for_each(|looks| familiarity::put_looks(archive, looks));
    let fmlp::Parts { basis, clock, network, calibration } = model.parts();
    put_units(archive, scaling, *clock);
    calibration.iter().for_each(|calibration| archive.put_calibration(calibration));
    archive.put_value("fmlp.space", basis.space().to_string());
    archive.put_value("fmlp.dimension", basis.dimension());
    archive.put_matrix("fmlp.weights", network.weights());
    archive.put("fmlp.biases", network.biases());
    archive.put_matrix("fmlp.outputs", network.outputs());
    archive.put("fmlp.offsets", network.offsets());
}

pub(super) fn functional(archive: &Archive<'_>) -> Result<Functional, Error> {
    let (weights, outputs) = (archive.matrix("fmlp.weights")?, archive.matrix("fmlp.outputs")?);
    let model = Fmlp::from_parts(fmlp::Parts {
        basis: Basis::new(archive.value::<String>("fmlp.space")?.parse()?, archive.value("fmlp.dimension")?)?,
        clock: clock(archive)?,
        network: fmlp::Network::new(weights, archive.get("fmlp.biases")?, outputs, archive.get("fmlp.offsets")?)?,
        calibration: archive.calibration()?,
    })?;
    let looks = familiarity::looks(archive, model.channels(), TERMS)?;
    Ok(Functional { scaling: scaling(archive, model.channels())?, model, looks })
}

fn put_units(archive: &mut Archive<'_>, scaling: &Scaling, clock: Clock) {
    archive.put("scaling.centres", scaling.centres());
    archive.put("scaling.spreads", scaling.spreads());
    archive.put_value("clock.horizon", clock.horizon());
    archive.put_value("clock.window", clock.window());
}

fn scaling(archive: &Archive<'_>, channels: usize) -> Result<Scaling, Error> {
    let scaling = Scaling::new(archive.get("scaling.centres")?, archive.get("scaling.spreads")?)?;
    Error::check_count("scaled channels", channels, scaling.centres().len()).map(|()| scaling)
}

fn clock(archive: &Archive<'_>) -> Result<Clock, Error> {
    Ok(Clock::new(archive.value("clock.horizon")?, archive.value("clock.window")?)?)
}
