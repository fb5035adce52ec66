//! Completes a curve that has only some points of the training axis, or other points on it.

use bytemuck_derive::{Pod, Zeroable};

use crate::case::{Channel, Times};
use crate::memory::{Memory, total};
use crate::refusal::Refusal;

/// The most principal curves.
pub const MAX_COMPONENTS: usize = 12;

/// A Gaussian model of one channel's training curves: x = mean + Σ cₖ componentₖ + noise, with each cₖ of variance 1.
///
/// This is probabilistic PCA (Tipping and Bishop, 1999). All of it is in multiples of `unit`, so no square overflows.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Curves {
    /// The channel that it is for.
    pub channel: u32,
    /// The row of [`Axis::curve_values`](super::Axis::curve_values) that has its mean.
    pub first_row: u32,
    /// So many rows after that are its components.
    pub components: u32,
    /// Zero.
    pub padding: u32,
    /// The size of the largest value.
    pub unit: f64,
    /// The variance of the noise at a point.
    pub noise: f64,
}

impl Curves {
    /// The mean and then the components, among the `values` of an axis with so many `points`.
    pub fn rows<'a>(&self, values: &'a [f64], points: usize) -> Option<&'a [f64]> {
        let start = points.checked_mul(self.first_row as usize)?;
        values.get(start..)?.get(..points.checked_mul(self.components as usize)?.checked_add(points)?)
    }

    pub(super) fn gaussian<'a>(&self, values: &'a [f64], points: usize) -> Option<Gaussian<'a>> {
        let (mean, components) = self.rows(values, points)?.split_at(points);
        Some(Gaussian { unit: self.unit, noise: self.noise, mean, components })
    }
}

/// [`Curves`] with their values.
pub(super) struct Gaussian<'a> {
    unit: f64,
    noise: f64,
    mean: &'a [f64],
    components: &'a [f64],
}

impl Gaussian<'_> {
    /// The bytes that [`Self::complete`] works in, for so many observations.
    pub fn size(observations: usize) -> usize {
        let equations = Memory::size_of::<f64>(MAX_COMPONENTS * (MAX_COMPONENTS + 1));
        total([equations, Memory::size_of::<f64>(observations)])
    }

    /// Writes the values at the points of the `axis` of a curve that was `observed` elsewhere, at one point or more.
    ///
    /// They are the model's most probable curve, plus what it leaves unexplained, which is taken as linear between
    /// observations and flat past them. So an observed point keeps its value.
    pub fn complete(
        &self,
        axis: Times<'_>,
        observed: Channel<'_>,
        mut memory: Memory<'_>,
        out: &mut [f64],
    ) -> Result<(), Refusal> {
        let value_at = |values: &[f64], time: f64| Channel { times: axis, values }.value_at(time).unwrap_or(0.0);
        let components = self.components.chunks(self.mean.len());
        let count = components.len();
        // A row for each weight cₖ: its row of the precision matrix, and then its evidence.
        let equations = memory.take(count * (count + 1), 0.0)?;
        for (time, value) in observed.points() {
            let mut seen = [0.0; MAX_COMPONENTS + 1];
            seen.iter_mut().zip(components.clone()).for_each(|(seen, component)| *seen = value_at(component, time));
            seen[count] = value / self.unit - value_at(self.mean, time);
            for (equation, &factor) in equations.chunks_mut(count + 1).zip(&seen) {
                add_scaled(equation, factor, &seen);
            }
        }
        equations.iter_mut().step_by(count + 2).for_each(|diagonal| *diagonal += self.noise);
        solve(equations, count);

        out.copy_from_slice(self.mean);
        for (equation, component) in equations.chunks(count + 1).zip(components) {
            add_scaled(out, equation[count], component);
        }
        let residuals = memory.take(observed.len(), 0.0)?;
        for (residual, (time, value)) in residuals.iter_mut().zip(observed.points()) {
            *residual = value / self.unit - value_at(out, time);
        }
        let residuals = Channel { values: residuals, ..observed };
        for (point, value) in out.iter_mut().enumerate() {
            *value = (*value + residuals.value_at(axis.at(point)).unwrap_or(0.0)) * self.unit;
        }
        if out.iter().all(|value| value.is_finite()) { Ok(()) } else { Err(Refusal::Overflow) }
    }

    pub fn is_sound(&self) -> bool {
        [self.unit, self.noise].iter().all(|number| number.is_finite() && *number > 0.0)
            && self.components.len() / self.mean.len() <= MAX_COMPONENTS
            && self.mean.iter().chain(self.components).all(|value| value.is_finite())
    }
}

#[inline(never)]
fn add_scaled(sums: &mut [f64], factor: f64, terms: &[f64]) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += factor * term);
}

/// Leaves the solution of so many equations in their last column, by Gauss–Jordan elimination. The matrix is positive
/// definite, so no rows need swapping.
fn solve(equations: &mut [f64], count: usize) {
    for pivot in 0..count {
        let (before, rest) = equations.split_at_mut(pivot * (count + 1));
        let (row, after) = rest.split_at_mut(count + 1);
        let diagonal = row[pivot];
        row.iter_mut().for_each(|entry| *entry /= diagonal);
        for other in before.chunks_mut(count + 1).chain(after.chunks_mut(count + 1)) {
            add_scaled(other, -other[pivot], row);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_curve_of_the_model_is_recovered_from_some_of_its_points() {
        let curve = |shape: fn(f64) -> f64| Vec::from_iter((0..9).map(|point| shape(f64::from(point))));
        let components = [curve(f64::sin), curve(|time| time * time / 9.0)].concat();
        let gaussian = Gaussian { unit: 2.0, noise: 1e-12, mean: &[0.5; 9], components: &components };
        let truth = curve(|time| 2.0 * (0.5 + 3.0 * time.sin() - time * time / 9.0));
        let observed = Channel { times: Times::At(&[1.0, 2.0, 5.0]), values: &[truth[1], truth[2], truth[5]] };
        let (mut block, mut out) = (Box::new_uninit_slice(Gaussian::size(3)), [0.0; 9]);
        gaussian.complete(Times::Even { step: 1.0 }, observed, Memory::new(&mut block), &mut out).unwrap();
        assert!(out.iter().zip(truth).all(|(found, truth)| (found - truth).abs() < 1e-9), "{out:?}");
    }
}
