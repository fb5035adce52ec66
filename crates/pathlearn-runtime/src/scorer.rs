//! From cases to their scores, by a readout of either form.

use crate::case::Case;
use crate::familiarity::{Landmarks, as_byte};
use crate::flaw::Flaw;
use crate::lift::Lift;
use crate::parts::MEDIUM;
use crate::readout::Readout;
use crate::rounded::RoundedReadout;

/// A model's readout. A small model's blob has the rounded form.
///
/// Each leaves a row of standardised features for a case: all of them, or only the `compared` ones if it is rounded.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Scorer<'a> {
    Full(Readout<'a>),
    Rounded(RoundedReadout<'a>),
}

impl<'a> Scorer<'a> {
    pub(crate) fn check(&self, width: usize) -> Result<(), Flaw> {
        Flaw::unless(width > 0 && !self.intercepts().is_empty(), "the readout has no features or no outputs")?;
        Flaw::unless(self.intercepts().iter().all(|intercept| intercept.abs() <= 1e20), "an intercept is too large")?;
        match self {
            Self::Full(_) if !MEDIUM => Ok(()),
            Self::Full(readout) => readout.check(width),
            Self::Rounded(readout) => readout.check(width),
        }
    }

    /// One constant an output.
    pub fn intercepts(&self) -> &'a [f64] {
        match self {
            Self::Full(readout) => readout.intercepts,
            Self::Rounded(readout) => readout.intercepts,
        }
    }

    /// The length of a case's row.
    pub(crate) fn row_width(&self, compared: &[u32]) -> usize {
        match self {
            Self::Full(readout) => readout.standardiser.centres.len(),
            Self::Rounded(_) => compared.len().max(1),
        }
    }

    /// The numbers of scratch space that [`Self::score`] takes beside the lift's.
    pub(crate) fn room(&self) -> usize {
        if let Self::Rounded(readout) = self { readout.room() } else { 0 }
    }

    /// Writes each case's row, and its scores.
    pub(crate) fn score(
        &self,
        lift: &Lift<'_>,
        cases: &[Case<'_>],
        (compared, rows): (&[u32], &mut [f32]),
        scratch: &mut [f32],
        out: &mut [f64],
    ) {
        let with_rows = cases.iter().zip(rows.chunks_mut(self.row_width(compared)));
        match self {
            Self::Full(_) if !MEDIUM => {}
            Self::Full(readout) => {
                with_rows.for_each(|(&case, row)| lift.features(case, scratch, row));
                readout.apply(rows, out);
            }
            Self::Rounded(readout) => {
                for ((&case, row), out) in with_rows.zip(out.chunks_mut(readout.intercepts.len())) {
                    readout.score(lift, case, (compared, row), scratch, out);
                }
            }
        }
    }

    /// The bytes of a case's `row` that are compared with `landmarks`. They lie in [`Landmarks::room`] numbers.
    pub(crate) fn compared<'s>(&self, landmarks: &Landmarks<'_>, row: &[f32], room: &'s mut [f32]) -> &'s [i8] {
        match self {
            Self::Full(_) if MEDIUM => landmarks.compared(row, room),
            _ => {
                let bytes = &mut bytemuck::cast_slice_mut(room)[..row.len()];
                bytes.iter_mut().zip(row).for_each(|(byte, &feature)| *byte = as_byte(feature));
                bytes
            }
        }
    }
}
