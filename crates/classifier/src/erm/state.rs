//! What stays fixed while one binary task is searched, and how a point of that search is laid out.

use faer::MatRef;

use super::design::Design;
use super::response::Response;
use super::settings::Erm;
use crate::readout::{apply, columns, multiply};
use crate::sample::Labels;

pub(crate) struct Search<'a> {
    pub(super) erm: &'a Erm,
    pub(super) response: &'a Response,
    pub(super) design: &'a Design,
    pub(super) labels: &'a Labels,
    /// The sum of the case weights.
    pub(super) total: f64,
    pub(super) units: usize,
    pub(super) channels: usize,
    /// The shape of the frame. It is empty if u is fixed.
    pub(super) frame: (usize, usize),
    /// The midpoint of the two class means. Measuring b from here frees it from the other parameters.
    pub(super) centre: Vec<f64>,
    /// Half the difference of the two class means.
    pub(super) difference: Vec<f64>,
    /// The margin that one unit of t stands for at gain 1, so that all parameters have a like effect.
    pub(super) unit: f64,
    pub(super) start: Vec<f64>,
}

impl Search<'_> {
    /// Σₖ Dₖ u gₖ: the gradient in a of ⟨θ, g⟩, where g has a row a degree.
    pub(super) fn pull_on_a(&self, input_map: MatRef<'_, f64>, g: MatRef<'_, f64>) -> Vec<f64> {
        let mut inputs = vec![0.0; self.units * g.nrows()];
        multiply(&mut inputs, input_map, g.transpose());
        apply(self.response.whitened.as_ref(), &inputs)
    }

    /// u, over [`Self::input_scale`].
    pub(super) fn input_map<'b>(&'b self, frame: &'b [f64]) -> MatRef<'b, f64> {
        if let Some(fixed) = &self.erm.input_map {
            return fixed.as_ref();
        }
        let top = columns(frame, self.frame.0).subrows(0, self.units.max(self.channels));
        if self.is_wide() { top.transpose() } else { top }
    }

    pub(super) fn input_scale(&self) -> f64 {
        if self.erm.input_map.is_some() { 1.0 } else { self.erm.input_bound }
    }

    pub(super) fn is_wide(&self) -> bool {
        self.channels > self.units
    }

    /// (frame, a, t).
    pub(super) fn split<'b>(&self, point: &'b [f64]) -> (&'b [f64], &'b [f64], f64) {
        let (frame, rest) = point.split_at(self.frame.0 * self.frame.1);
        (frame, &rest[..rest.len() - 1], rest[rest.len() - 1])
    }

    pub(super) fn split_mut<'b>(&self, point: &'b mut [f64]) -> (&'b mut [f64], &'b mut [f64], &'b mut f64) {
        let (frame, rest) = point.split_at_mut(self.frame.0 * self.frame.1);
        let (a, t) = rest.split_at_mut(rest.len() - 1);
        (frame, a, &mut t[0])
    }
}
