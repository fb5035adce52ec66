//! A blob's answer for rows as a device has them: on its own clock, and with gaps.

use super::contents::Blob;
use super::predict::{Answer, CaseError};
use crate::case::{Case, Channel, Times};
use crate::cutter::Length;
use crate::matching::{Given, MAX_STEPS, Placing, Timing};
use crate::memory::{Memory, total};
use crate::refusal::Refusal;
use crate::series::{self, collect};

/// Times within this share of a step from even ones are taken as even. That is finer than single precision can tell.
const ROUNDING: f64 = 1e-8;

/// One case, as a table.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rows<'a> {
    /// How many there are.
    pub count: usize,
    /// The values of each channel in turn. NaN is a gap.
    pub values: &'a [f64],
    /// From the start of one channel in `values` to the start of the next. It is `count` or more.
    pub pitch: usize,
    /// The time of each row, all rising or all falling. Values at one time are averaged.
    pub times: Option<&'a [f64]>,
    /// As [`Timing::time_unit`].
    pub time_unit: Option<f64>,
    /// As [`Timing::time_scale`].
    pub time_scale: Option<f64>,
    /// As [`Case::covariates`].
    pub covariates: &'a [f64],
}

/// What is known beforehand of some [`Rows`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The most that there are.
    pub rows: usize,
    /// Whether they may have times, a unit or a scale.
    pub has_times: bool,
    /// Whether they may have gaps.
    pub has_gaps: bool,
}

impl Blob<'_> {
    /// The bytes of memory in which [`Self::answer`] can take any rows of this shape.
    pub fn memory(&self, shape: Shape) -> usize {
        let step = self.expectations.as_ref().and_then(|expects| expects.factor(Timing::default())).unwrap_or(1.0);
        let duration = if shape.has_times { f64::INFINITY } else { shape.rows.saturating_sub(1) as f64 * step };
        self.memory_up_to(shape, duration)
    }

    /// The same, if they last no longer than `duration` on the model's clock.
    pub(crate) fn memory_up_to(&self, shape: Shape, duration: f64) -> usize {
        let (channels, axis) = (self.channels(), self.expectations.as_ref().and_then(|expects| expects.shared_axis()));
        let borrowed = Memory::size_of::<Channel<'_>>(channels);
        let is_copied = shape.has_times || shape.has_gaps;
        let given = if is_copied { total([borrowed, series::size(channels, shape.rows)]) } else { borrowed };
        let placed = match &self.expectations {
            Some(expects) if shape.has_times || expects.has_stamps && (is_copied || expects.descending) => {
                Placing::size(axis, channels, shape.rows)
            }
            _ => borrowed,
        };
        let scratch = Memory::size_of::<f32>(self.room(duration.max(axis.map_or(0.0, |axis| axis.duration))));
        total([given, total([placed, scratch]).max(Memory::size_of::<f64>(shape.rows.min(MAX_STEPS)))])
    }

    /// Brings the rows to the model's times as the command does, and then [predicts](Self::predict).
    pub fn answer(&self, rows: &Rows<'_>, memory: Memory<'_>, out: &mut [f64]) -> Result<Answer, Refusal> {
        self.answer_window(rows, None, memory, out)
    }

    /// The same for rows that a `window` may have cut from a recording.
    pub(crate) fn answer_window(
        &self,
        rows: &Rows<'_>,
        window: Option<Length>,
        mut memory: Memory<'_>,
        out: &mut [f64],
    ) -> Result<Answer, Refusal> {
        let timing = rows.timing()?;
        let mut memory = memory.lend();
        let mut case = rows.given(self.channels(), timing.descending, &mut memory)?;
        if let Some(expects) = &self.expectations {
            let placing = expects.placing(case, timing, window, memory.lend().take(rows.count.min(MAX_STEPS), 0.0)?);
            case = placing.map_err(Refusal::Mismatch)?.apply(case, &mut memory)?;
        } else if timing.time_scale.is_some() {
            return Err(Refusal::Setting);
        }
        let scratch = memory.take(self.room(case.duration), 0.0)?;
        let case = Case { duration: case.duration, channels: case.channels, covariates: rows.covariates };
        self.predict(case, scratch, out).map_err(|error| match error {
            CaseError::Channels | CaseError::Covariates | CaseError::Outputs => Refusal::Count,
            CaseError::Values => Refusal::Value,
            CaseError::Times => Refusal::Time,
            CaseError::Scratch => Refusal::Memory,
            CaseError::Overflow => Refusal::Overflow,
        })
    }
}

impl<'a> Rows<'a> {
    fn timing(&self) -> Result<Timing, Refusal> {
        let times = self.times.unwrap_or_default();
        let (has_stamps, descending) = (self.times.is_some(), times.first() > times.last());
        let is_in_order = |pair: &[f64]| if descending { pair[0] >= pair[1] } else { pair[0] <= pair[1] };
        if has_stamps && times.len() != self.count {
            return Err(Refusal::Count);
        }
        if !times.windows(2).all(is_in_order) {
            return Err(Refusal::Time);
        }
        Timing { has_stamps, descending, time_unit: self.time_unit, time_scale: self.time_scale }.checked()
    }

    /// The rows as a case with so many `channels`. One that is evenly spaced and has no gaps is not copied.
    fn given(&self, channels: usize, descending: bool, memory: &mut Memory<'a>) -> Result<Given<'a>, Refusal> {
        let last = self.count.saturating_sub(1);
        let row = |at: usize| if descending { last - at } else { at };
        let stamp = |at: usize| self.times.and_then(|times| times.get(row(at))).copied().unwrap_or(at as f64);
        let (start, duration) = (stamp(0), stamp(last) - stamp(0));
        if !duration.is_finite() {
            return Err(Refusal::Time);
        }
        let step = if duration > 0.0 { duration / last as f64 } else { 1.0 };
        let is_on_step = |at: usize| (stamp(at) - start - at as f64 * step).abs() <= ROUNDING * step;
        let is_even = self.times.is_none() || !descending && (0..self.count).all(is_on_step);
        let channels = memory.take(channels, Channel::EMPTY)?;
        for (number, channel) in channels.iter_mut().enumerate() {
            let values = self.values.get(number.saturating_mul(self.pitch)..).and_then(|rest| rest.get(..self.count));
            let values = values.ok_or(Refusal::Count)?;
            let is_whole = values.iter().fold(true, |all, value| all & value.is_finite());
            if !is_whole && values.iter().any(|value| value.is_infinite()) {
                return Err(Refusal::Value);
            }
            *channel = if is_whole && is_even {
                Channel { times: Times::Even { step }, values }
            } else {
                collect(
                    self.count,
                    &|at| (if is_even { at as f64 * step } else { stamp(at) - start }, values[row(at)]),
                    memory,
                )?
            };
        }
        Ok(Given { start, duration: if is_even { last as f64 * step } else { duration }, channels })
    }
}
