//! A functional MLP on the whole curve, with direct connections from its weight functions to its outputs.

use super::shared::{are_moderate, check_channels, coarse_cells, coarsened, ordered_dot};
use crate::case::Case;
use crate::flaw::Flaw;
#[allow(unused_imports)]
use crate::float::Float;
use crate::grid::Grid;

/// A case's coordinates on a basis of step functions: the means of some channels over equal stretches.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Profile<'a> {
    /// They ascend.
    pub channels: &'a [u32],
    /// The most stretches of a channel.
    pub stretches: usize,
}

impl Profile<'_> {
    /// The number of coordinates.
    pub fn width(&self, grid: &Grid<'_>) -> usize {
        self.channels.len() * coarse_cells(grid, self.stretches)
    }

    /// Writes them, working in as many numbers as the grid has cells.
    pub fn write(&self, grid: &Grid<'_>, case: Case<'_>, scratch: &mut [f32], out: &mut [f32]) {
        for (&channel, out) in self.channels.iter().zip(out.chunks_mut(coarse_cells(grid, self.stretches))) {
            out.copy_from_slice(coarsened(grid, case, channel, self.stretches, scratch));
        }
    }
}

/// h(x) = c + D x + Σₗ aₗ T(βₗ₀ + ⟨wₗ, x⟩), for the centred profile x and the logistic activation T.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Network<'a> {
    /// What it reads.
    pub profile: Profile<'a>,
    /// What is subtracted from that.
    pub centres: &'a [f32],
    /// D, a row an output.
    pub direct: &'a [f32],
    /// c.
    pub offsets: &'a [f32],
    /// The least and the greatest that each output of c + D x may be, since a strange case could take it anywhere.
    pub limits: &'a [[f32; 2]],
    /// wₗ, a row a unit.
    pub weights: &'a [f32],
    /// βₗ₀.
    pub biases: &'a [f32],
    /// aₗ, a row a unit.
    pub outputs: &'a [f32],
}

impl Network<'_> {
    pub(super) fn check(&self, grid: &Grid<'_>, outputs: usize) -> Result<(), Flaw> {
        check_channels(self.profile.channels, grid)?;
        Flaw::unless(self.profile.stretches > 0, "a profile has no stretches")?;
        let (width, units) = (self.centres.len(), self.biases.len());
        let has_shape = |numbers: &[f32], rows: usize, columns| rows.checked_mul(columns) == Some(numbers.len());
        let fits = has_shape(self.centres, self.profile.channels.len(), coarse_cells(grid, self.profile.stretches))
            && has_shape(self.direct, outputs, width)
            && has_shape(self.weights, units, width)
            && has_shape(self.outputs, units, outputs)
            && self.offsets.len() == outputs
            && self.limits.len() == outputs;
        Flaw::unless(fits, "the parts of the committee's network do not fit together")?;
        let limits = self.limits.as_flattened();
        let numbers = [self.centres, self.direct, self.offsets, limits, self.weights, self.biases, self.outputs];
        Flaw::unless(numbers.into_iter().all(are_moderate), "a weight of the committee's network is too large")
    }

    pub(super) fn room(&self, grid: &Grid<'_>) -> usize {
        self.centres.len() + grid.cells
    }

    pub(super) fn add(&self, grid: &Grid<'_>, case: Case<'_>, scratch: &mut [f32], scores: &mut [f64]) {
        let (inputs, scratch) = scratch.split_at_mut(self.centres.len());
        self.profile.write(grid, case, scratch, inputs);
        inputs.iter_mut().zip(self.centres).for_each(|(input, centre)| *input -= centre);
        for (output, (score, direct)) in scores.iter_mut().zip(self.direct.chunks(inputs.len())).enumerate() {
            let [least, greatest] = self.limits[output];
            *score += f64::from((self.offsets[output] + ordered_dot(direct, inputs)).max(least).min(greatest));
        }
        let units = self.weights.chunks(inputs.len()).zip(self.biases).zip(self.outputs.chunks(scores.len()));
        for ((weights, bias), outputs) in units {
            let activation = 1.0 / (1.0 + (-f64::from(bias + ordered_dot(weights, inputs))).exp());
            scores.iter_mut().zip(outputs).for_each(|(score, &weight)| *score += f64::from(weight) * activation);
        }
    }
}
