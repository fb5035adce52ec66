//! Stops a long computation from another thread, as Ctrl-C must inside an interpreter that lives on.
//!
//! Threads that [`watch`] a flag unwind from their next [`check`] once it is set. Nothing else is affected.

use std::cell::OnceCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

thread_local! {
    static FLAG: OnceCell<Arc<AtomicBool>> = const { OnceCell::new() };
}

/// Makes this thread obey `flag` for the rest of its life. Call it from a thread pool's start handler.
pub fn watch(flag: Arc<AtomicBool>) {
    FLAG.with(|watched| _ = watched.set(flag));
}

/// Whether this thread's flag is set.
pub fn requested() -> bool {
    FLAG.with(|watched| watched.get().is_some_and(|flag| flag.load(Ordering::Relaxed)))
}

/// Unwinds, with no panic message, if this thread's flag is set. Whoever set it catches that.
pub fn check() {
    if requested() {
        std::panic::resume_unwind(Box::new("interrupted"));
    }
}
