//! Error codes, and their texts.

use core::ffi::c_char;

use pathlearn_runtime::blob::BlobError;
use pathlearn_runtime::{Mismatch, Refusal};

/// How a call went. `pathlearn_status_text` says what is wrong and what to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(i32)]
#[allow(missing_docs, clippy::enum_variant_names, reason = "the texts below are their docs, and C has no scopes")]
pub enum Status {
    PathlearnOk,
    PathlearnBadArgument,
    PathlearnNotOpen,
    PathlearnNotABlob,
    PathlearnOtherVersion,
    PathlearnCutShort,
    PathlearnMisaligned,
    PathlearnDamaged,
    PathlearnNoMemory,
    PathlearnBadValue,
    PathlearnBadTime,
    PathlearnBadSetting,
    PathlearnOverflow,
    PathlearnEmpty,
    PathlearnOtherPace,
    PathlearnOffAxis,
    PathlearnOtherWindow,
    PathlearnUncut,
    PathlearnNoWindow,
    PathlearnNoLabels,
    PathlearnFull,
    PathlearnNoCoverage,
    PathlearnLeftOut,
    PathlearnDefect,
}

/// The text of each [`Status`] in turn.
const TEXTS: [&core::ffi::CStr; Status::PathlearnDefect as usize + 1] = [
    c"no error",
    c"a pointer is null or misaligned, or an index is too large",
    c"the model or stream is not open",
    c"this is not a blob; make one with pathlearn export",
    c"the blob needs another version of the library; export it again",
    c"the blob is cut short; give its whole size",
    c"the blob must start at a multiple of 8 bytes",
    c"the blob is damaged; copy it again",
    c"the memory is too small; times, gaps and longer cases need more",
    c"a value is infinite; give NaN for a gap",
    c"a time is not finite, or is out of order",
    c"a unit, scale, window, stride or cost is invalid, or time_unit or most_rows is needed",
    c"the values are too extreme to score; check their units",
    c"the case has no values",
    c"the spacing is far from that of training; give time_unit or time_scale",
    c"the case covers too little of the training axis, or needs times to be placed on it",
    c"the window is not the model's; leave it at 0",
    c"the case is longer than the model's window; use a stream",
    c"the model was not fitted on windows; give a window",
    c"only one label can be smoothed; leave changes off",
    c"the stream was full and has finished; take its events after each sample, or raise most_rows",
    c"give a coverage above 0 that the fit held out enough cases for",
    c"the model needs parts that this library lacks; link the full one",
    c"a defect in the library; please report it",
];

/// What a status means. The text is never null, and lasts for ever.
#[unsafe(no_mangle)]
pub extern "C" fn pathlearn_status_text(status: i32) -> *const c_char {
    TEXTS.get(status as usize).unwrap_or(&c"this is no status").as_ptr()
}

impl From<BlobError> for Status {
    fn from(error: BlobError) -> Self {
        match error {
            BlobError::NotABlob => Self::PathlearnNotABlob,
            BlobError::Version(_) => Self::PathlearnOtherVersion,
            BlobError::CutShort => Self::PathlearnCutShort,
            BlobError::Misaligned => Self::PathlearnMisaligned,
            BlobError::LeftOut => Self::PathlearnLeftOut,
            BlobError::Checksum | BlobError::Flawed(_) => Self::PathlearnDamaged,
        }
    }
}

impl From<Refusal> for Status {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Memory => Self::PathlearnNoMemory,
            Refusal::Count => Self::PathlearnBadArgument,
            Refusal::Overflow => Self::PathlearnOverflow,
            Refusal::Value => Self::PathlearnBadValue,
            Refusal::Time => Self::PathlearnBadTime,
            Refusal::Setting => Self::PathlearnBadSetting,
            Refusal::NoWindow => Self::PathlearnNoWindow,
            Refusal::NoLabels => Self::PathlearnNoLabels,
            Refusal::Full => Self::PathlearnFull,
            Refusal::Mismatch(Mismatch::Empty) => Self::PathlearnEmpty,
            Refusal::Mismatch(Mismatch::Pace | Mismatch::Rate) => Self::PathlearnOtherPace,
            Refusal::Mismatch(Mismatch::Axis | Mismatch::Hole(_) | Mismatch::Unplaced) => Self::PathlearnOffAxis,
            Refusal::Mismatch(Mismatch::Window) => Self::PathlearnOtherWindow,
            Refusal::Mismatch(Mismatch::Uncut) => Self::PathlearnUncut,
        }
    }
}
