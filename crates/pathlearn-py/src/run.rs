//! Runs work without the GIL, on the caller's number of threads, until it ends or Ctrl-C is pressed.

use std::cell::Cell;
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

/// The threads of one Python thread. They are kept from call to call, with their warm buffers.
struct Workers {
    pool: ThreadPool,
    stop: Arc<AtomicBool>,
    process: u32,
}

thread_local!(static IDLE: Cell<Option<Workers>> = const { Cell::new(None) });

impl Workers {
    fn take(threads: usize) -> PyResult<Self> {
        match IDLE.take() {
            // A fork copies the pool without its threads, so it can be neither used nor shut down.
            Some(workers) if workers.process != std::process::id() => std::mem::forget(workers),
            Some(workers) if workers.pool.current_num_threads() == threads => return Ok(workers),
            _ => {}
        }
        let stop = Arc::new(AtomicBool::new(false));
        let watched = stop.clone();
        let builder =
            ThreadPoolBuilder::new().num_threads(threads).start_handler(move |_| interrupt::watch(watched.clone()));
        let pool = builder.build().map_err(|error| PyOSError::new_err(error.to_string()))?;
        Ok(Self { pool, stop, process: std::process::id() })
    }
}

/// The calling thread only waits, and looks for signals.
pub fn run<T: Send>(py: Python<'_>, threads: usize, work: impl FnOnce() -> Result<T, Error> + Send) -> PyResult<T> {
    let workers = Workers::take(threads)?;
    let outcome = py.detach(|| {
        let (sender, receiver) = mpsc::channel();
        workers.pool.in_place_scope(|scope| {
            scope.spawn(move |_| _ = sender.send(catch_unwind(AssertUnwindSafe(work))));
            loop {
                if let Ok(outcome) = receiver.recv_timeout(Duration::from_millis(50)) {
                    return PyResult::Ok(outcome);
                }
                Python::attach(|py| py.check_signals()).inspect_err(|_| workers.stop.store(true, Ordering::Relaxed))?;
            }
        })
    })?;
    IDLE.set(Some(workers));
    outcome.unwrap_or_else(|panic| resume_unwind(panic)).map_err(exception)
}

/// As [`run`] for work on this many bytes. A little is done on this thread, in less time than waking another takes.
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
