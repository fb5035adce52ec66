//! Calls into the libraries that decode binary formats.

use std::cell::Cell;
use std::fmt::Display;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use crate::Error;

/// Runs a decoder on `what`, as in "WAV file". Decoders panic on some damaged files, where they should return an
/// error. Such a panic becomes one, and is not printed.
pub(super) fn guard<T, E: Display>(what: &str, decode: impl FnOnce() -> Result<T, E>) -> Result<T, Error> {
    thread_local!(static GUARDED: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !GUARDED.get() {
                report(panic);
            }
        }));
    });
    GUARDED.set(true);
    let result = panic::catch_unwind(AssertUnwindSafe(decode));
    GUARDED.set(false);
    let detail = match result {
        Ok(Ok(decoded)) => return Ok(decoded),
        Ok(Err(error)) => error.to_string(),
        Err(_) => "it cannot be decoded".into(),
    };
    // A library's message may quote the file at any length.
    let detail: String = detail.chars().take_while(|letter| !letter.is_control()).take(200).collect();
    let problem = format!("the {what} is damaged, or uses a feature that is not read ({detail})");
    Err(Error::new(problem, "copy it again, or export it with the usual settings"))
}
