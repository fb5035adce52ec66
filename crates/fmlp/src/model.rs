//! A network together with the projection that feeds it.

use faer::{Mat, MatRef};
use fitting::Calibration;
use paths::{Clock, Paths};
use rayon::prelude::*;

use crate::error::check_count;
use crate::{Basis, Error, Network};

/// Everything that a functional MLP consists of.
#[derive(Clone, Debug, PartialEq)]
pub struct Parts {
    /// What each channel is projected on.
    pub basis: Basis,
    /// What places each case on [0, T].
    pub clock: Clock,
    /// The perceptron on the channels' coordinates, side by side.
    pub network: Network,
    /// What turns a classifier's outputs into probabilities.
    pub calibration: Option<Calibration>,
}

/// A functional MLP: h(g) = c + Σₗ aₗ T(βₗ₀ + ∫ wₗ g), with each weight function wₗ in the span of a basis.
#[derive(Clone, Debug, PartialEq)]
pub struct Fmlp {
    parts: Parts,
}

impl Fmlp {
    /// Checks that the parts belong together.
    pub fn from_parts(parts: Parts) -> Result<Self, Error> {
        let inputs = parts.network.weights().nrows();
        check_count("network inputs", inputs.max(1).next_multiple_of(parts.basis.dimension()), inputs)?;
        if let Some(calibration) = &parts.calibration {
            check_count("calibrated classes", parts.network.offsets().len(), calibration.offsets().len())?;
        }
        Ok(Self { parts })
    }

    /// What the model consists of.
    pub fn parts(&self) -> &Parts {
        &self.parts
    }

    /// The number of functional inputs.
    pub fn channels(&self) -> usize {
        self.parts.network.weights().nrows() / self.parts.basis.dimension()
    }

    /// The network's outputs, a row a case: a regression's values, or a classifier's logits before calibration.
    pub fn scores(&self, paths: &Paths<'_>) -> Result<Mat<f64>, Error> {
        let Parts { basis, clock, network, .. } = &self.parts;
        check_count("channels", self.channels(), paths.channel_count())?;
        let inputs = network.weights().nrows();
        let batch = ((1 << 16) / inputs).max(32);
        let mut scores = Mat::zeros(paths.len(), network.offsets().len());
        let (mut rest, mut batches) = (scores.as_mut(), Vec::new());
        while rest.nrows() > 0 {
            let (rows, next) = (batch.min(rest.nrows()), rest);
            let (rows, next) = next.split_at_row_mut(rows);
            batches.push(rows);
            rest = next;
        }
        batches.into_par_iter().enumerate().try_for_each(|(index, mut out)| {
            let cases = index * batch..index * batch + out.nrows();
            let coordinates = basis.coordinates(&paths.select(cases), *clock)?;
            out.copy_from(network.evaluate(MatRef::from_row_major_slice(&coordinates, out.nrows(), inputs))?);
            Ok::<(), Error>(())
        })?;
        Ok(scores)
    }

    /// A regression's values or a classifier's probabilities, a row a case.
    pub fn predict(&self, paths: &Paths<'_>) -> Result<Mat<f64>, Error> {
        let mut scores = self.scores(paths)?;
        if let Some(calibration) = &self.parts.calibration {
            for row in scores.row_iter_mut() {
                let mut values: Vec<f64> = row.as_ref().iter().copied().collect();
                calibration.apply(&mut values);
                row.iter_mut().zip(values).for_each(|(entry, value)| *entry = value);
            }
        }
        crate::error::check_finite("a probability", scores.is_all_finite())?;
        Ok(scores)
    }

    /// wₗ of a unit and a channel, which must both exist, at `position` in [0, T].
    pub fn weight_function(&self, unit: usize, channel: usize, position: f64) -> f64 {
        let Parts { basis, clock, network, .. } = &self.parts;
        let weights = network.weights().col(unit).subrows(channel * basis.dimension(), basis.dimension());
        basis.curve_at(&weights.iter().copied().collect::<Vec<_>>(), *clock, position)
    }
}
