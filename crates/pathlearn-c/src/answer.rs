//! What a model says of a case or a window.

use pathlearn_runtime::{Blob, blob};

use crate::boundary::{given, guarded, input, inputs, output};
use crate::model::Model;
use crate::status::Status;

/// A model's answer.
#[repr(C)]
pub struct Answer {
    /// A number for each of the model's outputs: the probability of a class, a predicted value, or the novelty.
    pub outputs: *const f64,
    /// The share of ordinary cases that are as unlike the training cases. It is NaN for a model of format 1.
    pub familiarity: f64,
    /// The most probable class, or for a detector 0 for normal and 1 for novel. It is -1 for numbers or several labels.
    pub label: i32,
    /// Whether the familiarity is high enough to rely on the answer.
    pub is_familiar: bool,
}

impl Answer {
    pub(crate) const NONE: Self = Self { outputs: core::ptr::null(), familiarity: 0.0, label: -1, is_familiar: false };

    pub(crate) fn new(blob: &Blob<'_>, answer: blob::Answer, outputs: &[f64]) -> Self {
        Self {
            outputs: outputs.as_ptr(),
            familiarity: answer.verdict.map_or(f64::NAN, |verdict| verdict.familiarity),
            label: answer.class.map_or(-1, |class| class as i32),
            is_familiar: answer.verdict.is_none_or(|verdict| verdict.familiarity >= blob.unfamiliar_below),
        }
    }
}

/// The model, and the outputs and familiarity of one of its answers. Safety: both pointers are as the header says.
unsafe fn unpack<'a>(model: *const Model, answer: *const Answer) -> Result<(&'a Blob<'a>, &'a [f64], f64), Status> {
    // SAFETY: the caller vouches for both, and an answer has a number for each of its model's outputs.
    unsafe {
        let (blob, answer) = (Model::blob(model)?, input(answer)?);
        let familiarity = if answer.familiarity.is_nan() { 1.0 } else { answer.familiarity };
        Ok((blob, inputs(answer.outputs, blob.outputs())?, familiarity))
    }
}

fn level(blob: &Blob<'_>, coverage: f64) -> Result<f64, Status> {
    given(coverage).or(blob.targets.coverage).ok_or(Status::PathlearnNoCoverage)
}

/// Writes the most probable class of one of several labels, as its place among all `outputs`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathlearn_best(
    model: *const Model,
    answer: *const Answer,
    target: usize,
    best: *mut usize,
) -> Status {
    guarded(|| {
        // SAFETY: the caller vouches for all three pointers.
        let ((blob, outputs, _), best) = unsafe { (unpack(model, answer)?, output(best)?) };
        best.write(blob.targets.best(target, outputs).ok_or(Status::PathlearnBadArgument)?);
        Ok(())
    })
}

/// Writes the two `ends` of an interval that holds a regressor's `target` in a share `coverage` of cases. With 0, the
/// share is the one that the fit was given.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathlearn_interval(
    model: *const Model,
    answer: *const Answer,
    target: usize,
    coverage: f64,
    ends: *mut f64,
) -> Status {
    guarded(|| {
        // SAFETY: the caller vouches for all three pointers, and that there is room for two ends.
        let ((blob, outputs, familiarity), ends) =
            unsafe { (unpack(model, answer)?, output(ends.cast::<[f64; 2]>())?) };
        blob.targets.outputs_of(target).filter(|_| !blob.has_classes()).ok_or(Status::PathlearnBadArgument)?;
        let interval = blob.targets.interval(target, level(blob, coverage)?, outputs, familiarity);
        ends.write(interval.ok_or(Status::PathlearnNoCoverage)?.into());
        Ok(())
    })
}

/// As `pathlearn_interval`, for a label. Writes for each of its classes whether it is among the `members` of the set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathlearn_set(
    model: *const Model,
    answer: *const Answer,
    target: usize,
    coverage: f64,
    members: *mut bool,
) -> Status {
    guarded(|| {
        // SAFETY: the caller vouches for both pointers.
        let (blob, outputs, familiarity) = unsafe { unpack(model, answer) }?;
        blob.targets.outputs_of(target).filter(|_| blob.has_classes()).ok_or(Status::PathlearnBadArgument)?;
        let set = blob.targets.set(target, level(blob, coverage)?, outputs, familiarity);
        for (class, is_member) in set.ok_or(Status::PathlearnNoCoverage)?.enumerate() {
            // SAFETY: the caller vouches for room for each class. Null is refused at the first.
            unsafe { output(members.wrapping_add(class)) }?.write(is_member);
        }
        Ok(())
    })
}
