//! The answer for one case.

use core::ffi::c_void;

use pathlearn_runtime::Memory;
use pathlearn_runtime::blob::{Rows, Shape};

use crate::answer::Answer;
use crate::boundary::{given, guarded, input, inputs, output, working_memory};
use crate::model::Model;
use crate::status::Status;

/// For `pathlearn_memory`: cases may have `times`, a `time_unit` or a `time_scale`.
pub const PATHLEARN_TIMES: u32 = 1;
/// For `pathlearn_memory`: cases may have gaps.
pub const PATHLEARN_GAPS: u32 = 2;

/// One case, as a table.
#[repr(C)]
pub struct Case {
    /// How many rows it has.
    pub rows: usize,
    /// All values of the first channel, then all of the second, and so on, as in `double values[channels][rows]`.
    /// NaN is a gap.
    pub values: *const f64,
    /// The time of each row, all rising or all falling. If it is NULL, the rows are spaced as in training.
    pub times: *const f64,
    /// For each of the model's covariates, its value or the index of its level. NaN is a gap, or another level.
    pub covariates: *const f64,
    /// The seconds in one unit of `times`, or between rows if there are none. By default the unit is training's.
    pub time_unit: f64,
    /// The factor that brings `times` to the unit of training. With 1, no spacing is refused.
    pub time_scale: f64,
}

/// Writes the `size` of the memory in which `pathlearn_predict` can take any case of up to so many `rows`. `flags` is
/// 0, or a sum of `PATHLEARN_TIMES` and `PATHLEARN_GAPS`. Most cases with times need far less than the longest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathlearn_memory(model: *const Model, rows: usize, flags: u32, size: *mut usize) -> Status {
    guarded(|| {
        // SAFETY: the caller vouches for both pointers.
        let (blob, size) = unsafe { (Model::blob(model)?, output(size)?) };
        let shape = Shape { rows, has_times: flags & PATHLEARN_TIMES != 0, has_gaps: flags & PATHLEARN_GAPS != 0 };
        size.write(blob.memory(shape).saturating_add(Memory::size_of::<f64>(blob.outputs())));
        Ok(())
    })
}

/// Writes the `answer` for a case, working in `size` bytes of `memory`. The answer's arrays lie in that memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathlearn_predict(
    model: *const Model,
    given_case: *const Case,
    memory: *mut c_void,
    size: usize,
    answer: *mut Answer,
) -> Status {
    guarded(|| {
        // SAFETY: the caller vouches for all four pointers.
        let (blob, case, mut memory, answer) =
            unsafe { (Model::blob(model)?, input(given_case)?, working_memory(memory, size)?, output(answer)?) };
        // SAFETY: the caller vouches that the case's arrays are as long as the header says.
        let rows = unsafe {
            Rows {
                count: case.rows,
                values: inputs(case.values, case.rows.saturating_mul(blob.channels()))?,
                pitch: case.rows,
                times: if case.times.is_null() { None } else { Some(inputs(case.times, case.rows)?) },
                time_unit: given(case.time_unit),
                time_scale: given(case.time_scale),
                covariates: inputs(case.covariates, blob.lift().covariates.len())?,
            }
        };
        let outputs = memory.take(blob.outputs(), 0.0)?;
        let found = blob.answer(&rows, memory, outputs)?;
        answer.write(Answer::new(blob, found, outputs));
        Ok(())
    })
}
