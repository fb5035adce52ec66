//! A fitted readout.

use super::standard::Standardiser;

/// An affine map from standardised features to outputs.
#[derive(Clone, Debug, PartialEq)]
pub struct Readout {
    /// The standardisation of the features.
    pub standardiser: Standardiser,
    /// One row of features an output.
    pub coefficients: Vec<f32>,
    /// One constant an output.
    pub intercepts: Vec<f64>,
}

impl Readout {
    /// The part that reads some `columns` of the features.
    pub fn select(&self, columns: &[usize]) -> Self {
        let Standardiser { centres, scales } = &self.standardiser;
        let pick = |row: &[f32]| Vec::from_iter(columns.iter().map(|&column| row[column]));
        Self {
            standardiser: Standardiser { centres: pick(centres), scales: pick(scales) },
            coefficients: self.coefficients.chunks(centres.len()).map(pick).collect::<Vec<_>>().concat(),
            intercepts: self.intercepts.clone(),
        }
    }

    /// The form that the runtime applies.
    pub fn view(&self) -> pathlearn_runtime::Readout<'_> {
        let Self { standardiser, coefficients, intercepts } = self;
        pathlearn_runtime::Readout { standardiser: standardiser.view(), coefficients, intercepts }
    }
}

/// A fitted readout, and how it was chosen.
#[derive(Clone, Debug)]
pub struct Solution {
    /// The readout.
    pub readout: Readout,
    /// λ, on the scale where a typical case has |z|² = 1 after the gains.
    pub penalty: f64,
    /// The gain of each feature.
    pub gains: Vec<f64>,
    /// For each given case, the outputs of the ridge solution without that case's block.
    pub held_out: faer::Mat<f64>,
    /// What those would gain from gains that had seen each case's goal, if a pilot has measured that.
    pub flattery: Option<faer::Mat<f64>>,
}

impl Solution {
    /// The part for some `columns` of the features.
    pub fn select(self, columns: &[usize]) -> Self {
        let gains = columns.iter().map(|&column| self.gains[column]).collect();
        Self { readout: self.readout.select(columns), gains, ..self }
    }
}
