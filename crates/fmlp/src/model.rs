//! A network together with the projection that feeds it.

use faer::Mat;
use fitting::Calibration;
use paths::{Clock, Paths};
use rayon::prelude::*;

use crate::error::check_count;
use crate::network::check_outputs;
use crate::spaces::by_case;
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
        self.outputs(paths, None)
    }

    /// A regression's values or a classifier's probabilities, a row a case.
    pub fn predict(&self, paths: &Paths<'_>) -> Result<Mat<f64>, Error> {
        self.outputs(paths, self.parts.calibration.as_ref())
    }

    /// Works in batches, so that the coordinates of all cases are never held at once.
    fn outputs(&self, paths: &Paths<'_>, calibration: Option<&Calibration>) -> Result<Mat<f64>, Error> {
        let Parts { basis, clock, network, .. } = &self.parts;
        check_count("channels", self.channels(), paths.channel_count())?;
        let (inputs, width) = (network.weights().nrows(), network.offsets().len());
        let batch = ((1 << 14) / inputs).clamp(8, 128);
        let mut values = vec![0.0; paths.len() * width];
        values.par_chunks_mut(batch * width).enumerate().try_for_each(|(index, out)| {
            let cases = (index * batch..).take(out.len() / width);
            network.evaluate_rows(&basis.coordinates(&paths.select(cases), *clock)?, out);
            if let Some(calibration) = calibration {
                out.chunks_exact_mut(width).for_each(|row| calibration.apply(row));
            }
            check_outputs(out)
        })?;
        Ok(by_case(&values, paths.len(), width))
    }

    /// wₗ of a unit and a channel, which must both exist, at `position` in [0, T].
    pub fn weight_function(&self, unit: usize, channel: usize, position: f64) -> f64 {
        let Parts { basis, clock, network, .. } = &self.parts;
        let weights = network.weights().col(unit).subrows(channel * basis.dimension(), basis.dimension());
        basis.curve_at(&weights.iter().copied().collect::<Vec<_>>(), *clock, position)
    }
}
