//! Samples one at a time.

use core::ffi::c_void;

use pathlearn_runtime::labeller::Label;
use pathlearn_runtime::{Blob, stream};

use crate::answer::Answer;
use crate::boundary::{Slot, given, guarded, input, inputs, output, working_memory};
use crate::model::Model;
use crate::status::Status;

/// A length along a recording. At most one of these is above 0.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Length {
    /// A number of rows.
    pub rows: usize,
    /// A duration.
    pub seconds: f64,
}

/// How a stream is set up. What is left at 0 comes from the model.
#[repr(C)]
pub struct Options {
    /// What an answer is from. A model that was not fitted on windows needs it.
    pub window: Length,
    /// From one window to the next. By default it is the fit's, or with `changes` a quarter of the window.
    pub stride: Length,
    /// As in a case.
    pub time_unit: f64,
    /// As in a case.
    pub time_scale: f64,
    /// What a change of label costs. Raise it for fewer changes.
    pub change_cost: f64,
    /// As in a case. They are copied, and hold for every window.
    pub covariates: *const f64,
    /// The most samples with times in a window of a duration. By default it is twice as many as in training.
    pub most_rows: usize,
    /// Whether samples come with times. If not, their numbers from 0 stand for their times.
    pub has_times: bool,
    /// Whether `pathlearn_stream_memory` is to count on samples with gaps.
    pub has_gaps: bool,
    /// Whether to smooth the windows as a timeline does, and report where the label changes.
    pub changes: bool,
}

/// An open stream. It points to its model and its memory, which must stay where they are. It needs no closing.
#[repr(C)]
pub struct Stream {
    /// Private.
    aligned: [f64; 32],
    /// Private.
    words: [usize; 64],
}

/// What an event tells.
#[derive(Clone, Copy)]
#[repr(i32)]
#[allow(clippy::enum_variant_names, reason = "C has no scopes")]
pub enum EventKind {
    /// Nothing more is due.
    PathlearnNothing,
    /// A window is complete, and has its `answer`.
    PathlearnWindow,
    /// A window is complete, and `status` says why it has no answer. The stream goes on.
    PathlearnUnscored,
    /// The smoothed `label` has changed.
    PathlearnChange,
}

/// What a stream has to tell. Times are on the samples' clock.
#[repr(C)]
pub struct Event {
    /// Which of the rest count.
    pub kind: EventKind,
    /// Why a window has no answer.
    pub status: Status,
    /// The time of a window's first sample, or that from which a new label holds.
    pub start: f64,
    /// The time of the latest window's last sample.
    pub time: f64,
    /// The new label, or -1 for a stretch that is unlike the training data.
    pub label: i32,
    /// Its arrays last until the next call of `pathlearn_stream_next`.
    pub answer: Answer,
}

impl Length {
    fn given(self) -> Result<Option<pathlearn_runtime::Length>, Status> {
        match (given(self.rows), given(self.seconds)) {
            (Some(_), Some(_)) => Err(Status::PathlearnBadSetting),
            (Some(rows), None) => Ok(Some(pathlearn_runtime::Length::Rows(rows))),
            (None, seconds) => Ok(seconds.map(pathlearn_runtime::Length::Time)),
        }
    }
}

impl Options {
    /// The runtime's form, without the covariates.
    fn translated(&self) -> Result<stream::Options<'static>, Status> {
        Ok(stream::Options {
            window: self.window.given()?,
            stride: self.stride.given()?,
            changes: self.changes,
            change_cost: given(self.change_cost),
            has_times: self.has_times,
            time_unit: given(self.time_unit),
            time_scale: given(self.time_scale),
            has_gaps: self.has_gaps,
            most_rows: given(self.most_rows),
            covariates: &[],
        })
    }
}

impl Stream {
    /// Safety: the pointer is null, or to a stream that is zeroed or has been given to `pathlearn_stream_open`.
    unsafe fn inner<'a>(stream: *mut Self) -> Result<&'a mut stream::Stream<'a>, Status> {
        // SAFETY: the caller vouches for it.
        unsafe { Slot::get_mut(Slot::within(stream)) }
    }
}

/// Writes the `size` of the memory in which a stream can answer for every window. It also opens in less, if that holds
/// its samples. A window that needs more is then unscored, with `PATHLEARN_NO_MEMORY`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathlearn_stream_memory(
    model: *const Model,
    options: *const Options,
    size: *mut usize,
) -> Status {
    guarded(|| {
        // SAFETY: the caller vouches for all three pointers.
        let (blob, options, size) = unsafe { (Model::blob(model)?, input(options)?, output(size)?) };
        size.write(stream::Stream::memory(blob, &options.translated()?)?);
        Ok(())
    })
}

/// Opens `stream` on `size` bytes of `memory`, which it keeps.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathlearn_stream_open(
    stream: *mut Stream,
    model: *const Model,
    options: *const Options,
    memory: *mut c_void,
    size: usize,
) -> Status {
    let make = || {
        // SAFETY: the caller vouches for these pointers, and for the one within the options.
        let (blob, options, covariates, memory): (&Blob<'_>, _, _, _) = unsafe {
            let (blob, options) = (Model::blob(model)?, input(options)?);
            (blob, options, inputs(options.covariates, blob.lift().covariates.len())?, working_memory(memory, size)?)
        };
        Ok(stream::Stream::new(blob, &stream::Options { covariates, ..options.translated()? }, memory)?)
    };
    // SAFETY: the caller vouches for the stream.
    guarded(|| unsafe { Slot::open(Slot::within(stream), make) })
}

/// Stores one sample: a value for each channel, or NaN for a gap. Its `time` counts only with `has_times`, and must not
/// be earlier than the one before. A refused sample is left out. Then call `pathlearn_stream_next` until nothing is due.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathlearn_stream_push(stream: *mut Stream, time: f64, values: *const f64) -> Status {
    guarded(|| {
        // SAFETY: the caller vouches for the stream.
        let stream = unsafe { Stream::inner(stream) }?;
        // SAFETY: the caller vouches for a value for each channel.
        let values = unsafe { inputs(values, stream.blob().channels()) }?;
        Ok(stream.push(time, values)?)
    })
}

/// Ends a recording, which may make further events due. Once those are taken, the stream is as new.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathlearn_stream_finish(stream: *mut Stream) -> Status {
    // SAFETY: the caller vouches for the stream.
    guarded(|| unsafe { Stream::inner(stream) }.map(stream::Stream::finish))
}

/// Does the work that the samples so far have made due, up to the next `event`. Returns whether there is one. If the
/// call itself fails, there is none, and the event's `status` says why.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathlearn_stream_next(stream: *mut Stream, event: *mut Event) -> bool {
    // SAFETY: the caller vouches for the event.
    let Ok(event) = (unsafe { output(event) }) else { return false };
    let (kind, status) = (EventKind::PathlearnNothing, Status::PathlearnOk);
    let event = event.write(Event { kind, status, start: 0.0, time: 0.0, label: -1, answer: Answer::NONE });
    event.status = guarded(|| {
        // SAFETY: the caller vouches for the stream.
        let stream = unsafe { Stream::inner(stream) }?;
        match stream.next_event() {
            None => {}
            Some(stream::Event::Window { start, time, answer }) => {
                (event.kind, event.start, event.time) = (EventKind::PathlearnUnscored, start, time);
                event.answer = Answer::new(stream.blob(), answer?, stream.outputs());
                event.kind = EventKind::PathlearnWindow;
            }
            Some(stream::Event::Change { start, time, label }) => {
                (event.kind, event.start, event.time) = (EventKind::PathlearnChange, start, time);
                event.label = if let Label::Class(class) = label { class as i32 } else { -1 };
            }
        }
        Ok(())
    });
    !matches!(event.kind, EventKind::PathlearnNothing)
}
