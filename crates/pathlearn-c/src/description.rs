//! What a model takes and gives, and the names of those.

use core::ffi::c_char;

use pathlearn_runtime::blob::Predictor;

use crate::boundary::{guarded, output};
use crate::model::Model;
use crate::status::Status;
use crate::stream::Length;

/// What a model is for.
#[derive(Clone, Copy)]
#[repr(i32)]
#[allow(clippy::enum_variant_names, reason = "C has no scopes")]
pub enum Task {
    /// Its outputs are the probabilities of classes.
    PathlearnClassification,
    /// They are predicted values.
    PathlearnRegression,
    /// Its one output is the novelty.
    PathlearnNovelty,
}

/// What a model takes and gives.
#[repr(C)]
pub struct Info {
    /// The window that it was fitted on, or zeros.
    pub window: Length,
    /// The seconds in one unit of the training times, or 0 if that is not known.
    pub time_unit: f64,
    /// The usual time from one training row to the next, in that unit, or 0.
    pub spacing: f64,
    /// The coverage that the fit was given, or 0.
    pub coverage: f64,
    /// The values in a sample.
    pub channels: usize,
    /// The further numbers that a case has as a whole.
    pub covariates: usize,
    /// The numbers in an answer.
    pub outputs: usize,
    /// The labels or values that those are for. Most models have one.
    pub targets: usize,
    /// What it is for.
    pub task: Task,
    /// Whether the training cases had times.
    pub has_times: bool,
}

/// The channels, in the order of a sample's values. They have no names if those of training had none.
pub const PATHLEARN_CHANNEL: u32 = 0;
/// The outputs: a class's label, a target's name, or "novelty".
pub const PATHLEARN_OUTPUT: u32 = 1;
/// What the `label` of an answer or an event stands for.
pub const PATHLEARN_LABEL: u32 = 2;
/// The targets.
pub const PATHLEARN_TARGET: u32 = 3;
/// The covariates, in the order of a case's.
pub const PATHLEARN_COVARIATE: u32 = 4;
/// The levels of each covariate in turn.
pub const PATHLEARN_LEVEL: u32 = 5;

/// Writes what a model takes and gives.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathlearn_describe(model: *const Model, info: *mut Info) -> Status {
    guarded(|| {
        // SAFETY: the caller vouches for both pointers.
        let (blob, info) = unsafe { (Model::blob(model)?, output(info)?) };
        let expects = blob.expectations.as_ref();
        info.write(Info {
            window: match expects.and_then(|expects| expects.windowing).map(|cut| cut.window) {
                Some(pathlearn_runtime::Length::Rows(rows)) => Length { rows, seconds: 0.0 },
                Some(pathlearn_runtime::Length::Time(seconds)) => Length { rows: 0, seconds },
                None => Length::default(),
            },
            time_unit: expects.and_then(|expects| expects.time_unit).unwrap_or(0.0),
            spacing: expects.and_then(|expects| expects.spacing).unwrap_or(0.0),
            coverage: blob.targets.coverage.unwrap_or(0.0),
            channels: blob.channels(),
            covariates: blob.lift().covariates.len(),
            outputs: blob.outputs(),
            targets: blob.targets.outputs.len(),
            task: match blob.predictor {
                Predictor::Detector(_) => Task::PathlearnNovelty,
                Predictor::Model(_) if blob.has_classes() => Task::PathlearnClassification,
                Predictor::Model(_) => Task::PathlearnRegression,
            },
            has_times: expects.is_none_or(|expects| expects.has_stamps),
        });
        Ok(())
    })
}

/// The name, in UTF-8, of the item at `index` among those of a `kind`, such as `PATHLEARN_LABEL`. It is NULL if there is
/// none, and lasts as long as the blob.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathlearn_name(model: *const Model, kind: u32, index: usize) -> *const c_char {
    // SAFETY: the caller vouches for the model.
    let name = unsafe { Model::blob(model) }.ok().and_then(|blob| {
        let names = match (kind, &blob.predictor) {
            (PATHLEARN_LABEL, Predictor::Detector(_)) => return [c"normal", c"novel"].get(index).copied(),
            (PATHLEARN_LABEL | PATHLEARN_OUTPUT, _) => blob.output_names,
            (PATHLEARN_CHANNEL, _) => blob.channel_names,
            (PATHLEARN_TARGET, _) => blob.targets.names,
            (PATHLEARN_COVARIATE, _) => blob.covariate_names,
            (PATHLEARN_LEVEL, _) => blob.level_names,
            _ => return None,
        };
        names.for_c(index)
    });
    name.map_or(core::ptr::null(), core::ffi::CStr::as_ptr)
}

/// Writes the `first` and the `count` of the outputs of a `PATHLEARN_TARGET`, or of the levels of a
/// `PATHLEARN_COVARIATE`. A covariate that is a number has none. A case counts a level from its covariate's first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathlearn_members(
    model: *const Model,
    kind: u32,
    index: usize,
    first: *mut usize,
    count: *mut usize,
) -> Status {
    guarded(|| {
        // SAFETY: the caller vouches for all three pointers.
        let (blob, first, count) = unsafe { (Model::blob(model)?, output(first)?, output(count)?) };
        let members = match kind {
            PATHLEARN_TARGET => blob.targets.outputs_of(index),
            PATHLEARN_COVARIATE if index < blob.lift().covariates.len() => Some(blob.levels(index)),
            _ => None,
        };
        let members = members.ok_or(Status::PathlearnBadArgument)?;
        first.write(members.start);
        count.write(members.len());
        Ok(())
    })
}
