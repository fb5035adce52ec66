//! A last correction of a predicted value, as where the truth has a ceiling that a linear readout overshoots.

use bytemuck_derive::{Pod, Zeroable};

use super::shared::are_moderate;
use crate::flaw::Flaw;

/// The knots of a [`Link`].
pub const KNOTS: usize = 6;

/// s ↦ s + c(s), where c is linear between the knots and constant beyond them. The default changes nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Link {
    /// They ascend.
    pub knots: [f32; KNOTS],
    /// The value of c at each.
    pub shifts: [f32; KNOTS],
}

impl Link {
    /// The corrected score.
    pub fn apply(&self, score: f64) -> f64 {
        let (before, share) = self.place(score as f32);
        score + f64::from((1.0 - share) * self.shifts[before] + share * self.shifts[before + 1])
    }

    /// The knot that starts the stretch where `score` lies, and how far along that stretch it is, from 0 to 1.
    pub fn place(&self, score: f32) -> (usize, f32) {
        let before = self.knots[1..KNOTS - 1].iter().filter(|&&knot| knot <= score).count();
        let (start, length) = (self.knots[before], self.knots[before + 1] - self.knots[before]);
        (before, if length > 0.0 { ((score - start) / length).clamp(0.0, 1.0) } else { 0.0 })
    }

    pub(super) fn check(&self) -> Result<(), Flaw> {
        let is_sound = self.knots.is_sorted() && are_moderate(&self.knots) && are_moderate(&self.shifts);
        Flaw::unless(is_sound, "the knots of a link are out of order, or too large")
    }
}
