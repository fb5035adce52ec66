//! A stream that Python's threads can share.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pathlearn::paths::Extent;
use pathlearn::{Error, Event, EventKind, StreamOptions, Timing};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::sync::MutexExt;

use crate::covariates::{self, Static};
use crate::data::Names;
use crate::run::{exception, run_on};

/// The keywords of Python's `stream`.
#[derive(FromPyObject)]
pub struct Keywords {
    channels: Names,
    window: Option<String>,
    changes: bool,
    change_cost: Option<f64>,
    reject: Option<f64>,
    has_times: bool,
    time_scale: Option<f64>,
    max_ids: Option<usize>,
}

/// The time at which a change is known, its start, and its class.
type Change = (f64, f64, Option<usize>);

#[pyclass(frozen, module = "pathlearn._core")]
pub struct Stream {
    inner: Mutex<pathlearn::Stream>,
    changes: bool,
    has_times: bool,
}

impl Stream {
    pub fn new(model: Arc<pathlearn::Model>, keywords: Keywords) -> PyResult<Self> {
        let Keywords { channels, window, changes, change_cost, reject, has_times, time_scale, max_ids } = keywords;
        let defaults = StreamOptions::default();
        let options = StreamOptions {
            window: window.map(|window| window.parse()).transpose().map_err(exception)?,
            // An answer may be asked for after any row.
            stride: (!changes).then_some(Extent::Rows(1)),
            changes,
            change_cost,
            reject,
            max_ids: max_ids.unwrap_or(defaults.max_ids),
            timing: Timing { time_scale, ..if has_times { Timing::default() } else { Timing::ROWS } },
            ..defaults
        };
        let inner = pathlearn::Stream::with_options(model, channels.as_deref(), &options).map_err(exception)?;
        Ok(Self { inner: Mutex::new(inner), changes, has_times })
    }

    /// For quick work, which keeps the GIL. It is let go only to wait for another thread.
    fn lock(&self, py: Python<'_>) -> MutexGuard<'_, pathlearn::Stream> {
        self.inner.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner)
    }

    /// For work that predicts, which does without the GIL.
    fn work<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut pathlearn::Stream) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        run_on(py, 1, 0, || work(&mut self.inner.lock().unwrap_or_else(PoisonError::into_inner)))
    }
}

#[pymethods]
impl Stream {
    fn push(
        &self,
        py: Python<'_>,
        id: &str,
        time: Option<f64>,
        values: Vec<f64>,
        row: Static,
    ) -> PyResult<(Vec<Change>, bool, Vec<String>)> {
        if time.is_some() != self.has_times {
            return Err(PyValueError::new_err("give each row a time, or give None to a stream with `has_times=False`"));
        }
        let row = covariates::from_python(&row);
        let row = Vec::from_iter(row.iter().filter_map(|it| Some((it.name.as_str(), it.values.first()?.clone()))));
        let push = |stream: &mut pathlearn::Stream| {
            let (time, forgotten) = (time.unwrap_or_else(|| stream.rows(id) as f64), stream.forgotten());
            let noted = stream.notes().len();
            let events = if self.changes {
                stream.feed_with(id, time, &values, &row)
            } else {
                stream.push_with(id, time, &values, &row).map(|()| vec![])
            };
            Ok((changes(id, events?), forgotten == 0 && stream.forgotten() > 0, stream.notes()[noted..].to_vec()))
        };
        if self.changes { self.work(py, push) } else { push(&mut self.lock(py)).map_err(exception) }
    }

    fn is_ready(&self, py: Python<'_>, id: &str) -> bool {
        self.lock(py).is_ready(id)
    }

    fn answer(&self, py: Python<'_>, id: &str) -> PyResult<(Vec<f64>, Option<f64>, bool)> {
        self.work(py, |stream| {
            let answer = stream.answer(id)?;
            let is_rejected = stream.rejects(&answer);
            Ok((answer.outputs, answer.familiarity, is_rejected))
        })
    }

    fn forget(&self, py: Python<'_>, id: &str) -> PyResult<Vec<Change>> {
        if self.changes {
            return Ok(changes(id, self.work(py, |stream| stream.finish(id))?));
        }
        self.lock(py).forget(id);
        Ok(Vec::new())
    }

    fn lag(&self, py: Python<'_>) -> Option<f64> {
        self.lock(py).lag().map(|lag| match lag {
            Extent::Rows(rows) => rows as f64,
            Extent::Seconds(seconds) => seconds,
        })
    }
}

fn changes(id: &str, events: Vec<Event>) -> Vec<Change> {
    let change = |event: Event| match event.kind {
        EventKind::Change { start, class } if event.id == id => Some((event.time, start, class)),
        _ => None,
    };
    events.into_iter().filter_map(change).collect()
}
