//! Runs work without the GIL, on the caller's number of threads, until it ends or Ctrl-C is pressed.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use pathlearn::Error;
use pathlearn::fitting::interrupt;
use pyo3::exceptions::{PyMemoryError, PyOSError, PyValueError};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// An `OSError` of the right kind for what the system refused, and a `ValueError` for the rest.
pub fn exception(error: impl Into<Error>) -> PyErr {
    let error = error.into();
    match error.io_kind() {
        Some(io::ErrorKind::OutOfMemory) => PyMemoryError::new_err(error.to_string()),
        Some(kind) => io::Error::new(kind, error.to_string()).into(),
        None => PyValueError::new_err(error.to_string()),
    }
}

/// Each call has its own threads, so nothing is shared with another call, or lost in a fork.
pub fn run<T: Send>(py: Python<'_>, threads: usize, work: impl FnOnce() -> Result<T, Error> + Send) -> PyResult<T> {
    let stop = Arc::new(AtomicBool::new(false));
    let watched = stop.clone();
    let builder =
        ThreadPoolBuilder::new().num_threads(threads).start_handler(move |_| interrupt::watch(watched.clone()));
    let pool = builder.build().map_err(|error| PyOSError::new_err(error.to_string()))?;
    py.detach(|| {
        let (sender, receiver) = mpsc::channel();
        pool.in_place_scope(|scope| {
            scope.spawn(move |_| _ = sender.send(catch_unwind(AssertUnwindSafe(work))));
            loop {
                if let Ok(outcome) = receiver.recv_timeout(Duration::from_millis(50)) {
                    return outcome.unwrap_or_else(|panic| resume_unwind(panic)).map_err(exception);
                }
                Python::attach(|py| py.check_signals()).inspect_err(|_| stop.store(true, Ordering::Relaxed))?;
            }
        })
    })
}

/// As [`run`] for work on this many bytes. A little is done on this thread, in less time than starting another takes.
pub fn run_on<T: Send>(
    py: Python<'_>,
    threads: usize,
    bytes: usize,
    work: impl FnOnce() -> Result<T, Error> + Send,
) -> PyResult<T> {
    thread_local! {
        /// Makes this thread the only member of a pool, so that rayon never starts its global one.
        static ALONE: Option<ThreadPool> = ThreadPoolBuilder::new().num_threads(1).use_current_thread().build().ok();
    }
    if bytes > 1 << 15 {
        return run(py, threads, work);
    }
    ALONE.with(|_| py.detach(work)).map_err(exception)
}

#[pyfunction]
pub fn interrupted() -> bool {
    interrupt::requested()
}
