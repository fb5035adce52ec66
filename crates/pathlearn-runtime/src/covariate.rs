//! The features of what is known of a case as a whole, such as an age or a site.

use bytemuck_derive::{Pod, Zeroable};

use crate::flaw::Flaw;

/// The ramps of a covariate that is a number.
pub const COVARIATE_RAMPS: usize = 8;
/// The most levels of one covariate.
pub const MAX_LEVELS: usize = 1024;
/// The severity of a gap, a new level or another value, where training had no such thing. It is just unfamiliar.
const UNSEEN: f64 = 1.02;

/// How a case's number for a covariate is read. For both kinds, NaN is a gap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CovariateKind {
    /// As a quantity.
    Number,
    /// As the index of one of so many levels. Any other number counts as a gap.
    Levels(usize),
}

/// What a lift knows of one covariate.
///
/// The features of a number are the number itself, scaled; a ramp from 0 to 1 between each knot and the next; and 1 for
/// a gap, which otherwise sits at the middle knot. Those of levels are 1 for the case's own, and then 1 for a gap.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Covariate {
    /// Quantiles of a number in training, from the least to the greatest. They are 0 for levels.
    pub knots: [f64; COVARIATE_RAMPS + 1],
    /// The number of levels, or 0 for a number.
    pub levels: u32,
    /// 1 if any training case had a gap, and else 0.
    pub had_gaps: u32,
}

impl Covariate {
    /// Whether it is a number or has levels.
    pub fn kind(&self) -> CovariateKind {
        if self.levels == 0 { CovariateKind::Number } else { CovariateKind::Levels(self.levels as usize) }
    }

    /// The number of its features.
    pub fn width(&self) -> usize {
        match self.kind() {
            CovariateKind::Number => COVARIATE_RAMPS + 2,
            CovariateKind::Levels(levels) => levels + 1,
        }
    }

    /// Whether a case's `value` says nothing: it is NaN, or no level's index.
    pub fn is_gap(&self, value: f64) -> bool {
        match self.kind() {
            CovariateKind::Number => value.is_nan(),
            CovariateKind::Levels(levels) => value as usize >= levels || value as usize as f64 != value,
        }
    }

    /// How unlike training a case's `value` is: 0 within its range, and 1 where it lies a whole range outside.
    pub fn severity(&self, value: f64) -> f64 {
        let [least, .., greatest] = self.knots;
        if self.is_gap(value) {
            if self.had_gaps == 0 { UNSEEN } else { 0.0 }
        } else if self.kind() != CovariateKind::Number || (least..=greatest).contains(&value) {
            0.0
        } else if least == greatest {
            UNSEEN
        } else {
            share(value - value.clamp(least, greatest), least, greatest).abs()
        }
    }

    pub(crate) fn check(&self) -> Result<(), Flaw> {
        Flaw::unless(self.levels as usize <= MAX_LEVELS, "a covariate has too many levels")?;
        let are_sound = self.knots.is_sorted() && self.knots.iter().all(|knot| knot.abs() <= 1e300);
        Flaw::unless(are_sound, "the knots of a covariate are out of order, or too large")
    }

    /// Writes the [`Self::width`] features of a case's `value`.
    pub fn features(&self, value: f64, out: &mut [f32]) {
        let is_gap = self.is_gap(value);
        out.fill(0.0);
        out[self.width() - 1] = f32::from(is_gap);
        match self.kind() {
            CovariateKind::Levels(_) if is_gap => {}
            CovariateKind::Levels(_) => out[value as usize] = 1.0,
            CovariateKind::Number => {
                let ([least, .., greatest], middle) = (self.knots, self.knots[COVARIATE_RAMPS / 2]);
                let value = if is_gap { middle } else { value };
                out[0] = share(value - middle, least, greatest) as f32;
                for (out, ends) in out[1..].iter_mut().zip(self.knots.windows(2)) {
                    *out = share(value - ends[0], ends[0], ends[1]).clamp(0.0, 1.0) as f32;
                }
            }
        }
    }
}

/// A `length` as a finite share of the span from `start` to `end`, or 0 if that is empty.
fn share(length: f64, start: f64, end: f64) -> f64 {
    if end > start { (length / (end - start)).clamp(-1e6, 1e6) } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    const AGE: Covariate =
        Covariate { knots: [20.0, 30.0, 40.0, 40.0, 50.0, 60.0, 70.0, 80.0, 100.0], levels: 0, had_gaps: 1 };
    const SITE: Covariate = Covariate { knots: [0.0; 9], levels: 3, had_gaps: 0 };

    fn features(covariate: Covariate, value: f64) -> Vec<f32> {
        let mut out = vec![f32::NAN; covariate.width()];
        covariate.features(value, &mut out);
        out
    }

    #[test]
    fn a_number_gives_its_value_and_ramps_and_a_gap_sits_at_the_middle() {
        assert_eq!(features(AGE, 55.0), [0.0625, 1.0, 1.0, 0.0, 1.0, 0.5, 0.0, 0.0, 0.0, 0.0]);
        assert_eq!(features(AGE, f64::NAN), [0.0, 1.0, 1.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0]);
        assert!(features(AGE, f64::NEG_INFINITY).iter().all(|feature| feature.is_finite()));
    }

    #[test]
    fn whatever_is_no_level_is_a_gap() {
        assert_eq!(features(SITE, 1.0), [0.0, 1.0, 0.0, 0.0]);
        for value in [f64::NAN, -1.0, 0.5, 3.0, f64::INFINITY] {
            assert_eq!(features(SITE, value), [0.0, 0.0, 0.0, 1.0]);
        }
    }

    #[test]
    fn severity_counts_ranges_outside_and_gaps_that_training_never_had() {
        assert_eq!([100.0, 140.0, -60.0, f64::NAN].map(|age| AGE.severity(age)), [0.0, 0.5, 1.0, 0.0]);
        assert_eq!([2.0, f64::NAN].map(|site| SITE.severity(site)), [0.0, UNSEEN]);
    }
}
