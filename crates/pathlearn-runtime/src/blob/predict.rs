//! A blob's answer for one case. Whatever it is given, it does not panic.

use core::fmt;

use super::contents::{Blob, Predictor};
use crate::case::{Case, Channel, Times};
use crate::familiarity::Verdict;
use crate::parts::FULL;

/// What a prediction says beside its numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Answer {
    /// A classifier's most probable class. For a detector, 0 is normal and 1 is novel.
    pub class: Option<usize>,
    /// How like the training cases it is. A model of format version 1 cannot tell.
    pub verdict: Option<Verdict>,
}

/// Why a case got no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum CaseError {
    Channels,
    Covariates,
    Values,
    Times,
    Scratch,
    Outputs,
    Overflow,
}

impl CaseError {
    /// What is wrong and what to do, without any formatting.
    pub fn text(&self) -> &'static str {
        match self {
            Self::Channels => "the case must have as many channels as the model",
            Self::Covariates => "the case must have as many covariates as the model",
            Self::Values => "a value is not finite; leave gaps out of a channel",
            Self::Times => "each value needs a stamp, and stamps must rise from 0 to at most the case's duration",
            Self::Scratch => "the working memory is too small for a case of this duration",
            Self::Outputs => "there must be room for just as many outputs as the model has",
            Self::Overflow => "the case has values too extreme to score; check its units against the training cases",
        }
    }
}

impl fmt::Display for CaseError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.text())
    }
}

impl core::error::Error for CaseError {}

impl Blob<'_> {
    /// The numbers of scratch space that a case of this duration needs. An infinite duration gives the most.
    pub fn room(&self, duration: f64) -> usize {
        let room = match &self.predictor {
            Predictor::Model(model) => model.room(1, duration),
            Predictor::Detector(detector) => detector.room(duration),
        };
        // The outputs wait there, in double precision, while they are put in their places.
        room.max(2 * self.places.len())
    }

    /// Writes the number for each of [`Self::output_names`], working in [`Self::room`] numbers.
    ///
    /// The case's times count from its start, in the unit of the training stamps.
    pub fn predict(&self, case: Case<'_>, scratch: &mut [f32], out: &mut [f64]) -> Result<Answer, CaseError> {
        let require = |holds: bool, error| if holds { Ok(()) } else { Err(error) };
        let is_finite = |numbers: &[f64]| numbers.iter().fold(true, |all, number| all & number.is_finite());
        require(case.channels.len() == self.channels(), CaseError::Channels)?;
        require(case.covariates.len() == self.lift().covariates.len(), CaseError::Covariates)?;
        require(case.channels.iter().all(|channel| is_finite(channel.values)), CaseError::Values)?;
        require(case.duration.is_finite() && case.duration >= 0.0, CaseError::Times)?;
        require(case.channels.iter().all(|channel| lies_within(channel, case.duration)), CaseError::Times)?;
        require(scratch.len() >= self.room(case.duration), CaseError::Scratch)?;
        require(out.len() == self.outputs(), CaseError::Outputs)?;
        let answer = match &self.predictor {
            Predictor::Model(model) => {
                let mut verdicts = [Verdict::default()];
                model.predict(&[case], scratch, &mut out[..self.places.len()], &mut verdicts);
                self.arrange(out, scratch);
                let class = self.targets.best(0, out).filter(|_| self.classifies());
                Answer { class, verdict: model.familiarity.map(|_| verdicts[0]) }
            }
            Predictor::Detector(_) if !FULL => return Err(CaseError::Outputs),
            Predictor::Detector(detector) => {
                let verdict;
                (out[0], verdict) = detector.judge(case, scratch);
                Answer { class: Some(usize::from(verdict.familiarity < self.unfamiliar_below)), verdict: Some(verdict) }
            }
        };
        require(is_finite(out), CaseError::Overflow).map(|()| answer)
    }

    /// Moves the predictor's own outputs, which start `out`, to their places.
    fn arrange(&self, out: &mut [f64], scratch: &mut [f32]) {
        let waiting: &mut [[u8; 8]] = bytemuck::cast_slice_mut(&mut scratch[..2 * self.places.len()]);
        waiting.iter_mut().zip(&*out).for_each(|(bytes, number)| *bytes = number.to_ne_bytes());
        out.fill(0.0);
        self.places
            .iter()
            .zip(waiting)
            .for_each(|(&place, bytes)| out[usize::from(place)] = f64::from_ne_bytes(*bytes));
    }
}

fn lies_within(channel: &Channel<'_>, duration: f64) -> bool {
    let points = channel.values.len();
    let rises = match channel.times {
        Times::Even { step } => step > 0.0 || points < 2,
        Times::At(times) => times.len() == points && times.is_sorted_by(|a, b| a < b),
    };
    // The end of even steps may be off by a rounding.
    rises && (points == 0 || channel.time(0) >= 0.0 && channel.time(points - 1) <= duration * (1.0 + 1e-9))
}
