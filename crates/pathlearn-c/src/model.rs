//! Opening a blob.

use core::ffi::c_void;

use pathlearn_runtime::Blob;

use crate::boundary::{Slot, guarded, inputs};
use crate::status::Status;

/// An open model. It points into its blob, and needs no closing.
#[repr(C)]
pub struct Model {
    /// Private.
    aligned: f64,
    /// Private.
    words: [usize; 224],
}

impl Model {
    /// Safety: the pointer is null, or to a model that is zeroed or has been given to `pathlearn_open`.
    pub(crate) unsafe fn blob<'a>(model: *const Self) -> Result<&'a Blob<'a>, Status> {
        // SAFETY: the caller vouches for it.
        unsafe { Slot::get(Slot::within(model)) }
    }
}

/// Checks the `size` bytes of a `blob`, and opens `model` on them. They are read in place, so they may lie in flash.
/// They must start at a multiple of 8 bytes, and stay as they are while the model is used.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pathlearn_open(model: *mut Model, blob: *const c_void, size: usize) -> Status {
    // SAFETY: the caller vouches for both pointers.
    guarded(|| unsafe { Slot::open(Slot::within(model), || Ok(Blob::open(inputs(blob.cast(), size)?)?)) })
}
