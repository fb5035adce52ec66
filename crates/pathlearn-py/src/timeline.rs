//! Timelines, as the columns from which Python makes its table.

use std::path::PathBuf;

use pathlearn::path_io::{ReadOptions, Recordings};
use pathlearn::{Error, Model, Time, Timeline, TimelineOptions};
use pyo3::prelude::*;

use crate::data::{ColumnInput, borrow_columns, options, parse_memory};
use crate::input::Input;
use crate::run::run;

#[derive(FromPyObject)]
pub enum Recorded<'py> {
    Cases(Input<'py>),
    File(PathBuf),
    Columns(Vec<(String, ColumnInput<'py>)>),
}

/// The keywords of Python's `timeline`. Those for reading are JSON.
#[derive(FromPyObject)]
pub struct Keywords {
    reading: String,
    change_cost: Option<f64>,
    reject: Option<f64>,
    time_scale: Option<f64>,
    allow_missing: bool,
    memory: Option<String>,
    threads: usize,
}

/// A segment is (recording, start, end, class, confidence), and a point (recording, time, value, familiarity).
#[derive(Default, IntoPyObject)]
pub struct Found {
    segments: Vec<(usize, f64, f64, Option<usize>, f64)>,
    points: Vec<(usize, f64, f64, f64)>,
    ids: Vec<String>,
    has_dates: bool,
    figures: Option<String>,
    warnings: Vec<String>,
}

impl Found {
    fn add<T: Time>(&mut self, timeline: &Timeline<T>) {
        for it in timeline.segments() {
            self.segments.push((it.recording, it.start.value(), it.end.value(), it.class, it.confidence));
        }
        for it in timeline.points() {
            self.points.push((it.recording, it.time.value(), it.value, it.familiarity.unwrap_or(f64::NAN)));
        }
    }
}

pub fn timeline(py: Python<'_>, model: &Model, recorded: Recorded<'_>, keywords: Keywords) -> PyResult<Found> {
    let Keywords { reading, change_cost, reject, time_scale, allow_missing, memory, threads } = keywords;
    let (reading, memory) = (options(&reading)?, parse_memory(memory.as_deref())?);
    let ReadOptions { window, stride, background, .. } = reading.clone();
    let options = TimelineOptions { window, stride, change_cost, background, reject, time_scale, allow_missing };
    match recorded {
        Recorded::Cases(cases) => cases.fit(threads, |cases| {
            let (timeline, coverage) = model.timeline(cases, &options)?;
            let ids = (0..cases.len()).map(|case| cases.id(case)).collect();
            let unknown = model.unknown_levels(cases.covariates, true, |case| cases.id(case))?;
            let mut found = Found { ids, warnings: [unknown, coverage.warnings()].concat(), ..Found::default() };
            found.add(&timeline);
            Ok(found)
        }),
        Recorded::File(path) => {
            run(py, threads, || trace(model, options.open(model, &path, &reading, memory)?, &options))
        }
        Recorded::Columns(columns) => {
            let columns = borrow_columns(&columns)?;
            let read = || Ok::<_, Error>(Recordings::from_columns(&columns, &options.reading(model, &reading)?)?);
            run(py, threads, || trace(model, read()?, &options))
        }
    }
}

fn trace(model: &Model, mut recordings: Recordings, options: &TimelineOptions) -> Result<Found, Error> {
    let ids = (0..recordings.len()).map(|recording| recordings.data.id(recording).into_owned()).collect();
    let mut found = Found { ids, has_dates: recordings.has_dates(), ..Found::default() };
    let traced = model.trace::<Error>(&mut recordings, options, |progress| {
        found.add(progress.timeline);
        Ok(())
    })?;
    found.figures = traced.figures.map(|figures| serde_json::json!(figures).to_string());
    found.warnings = [recordings.data.notes, traced.warnings].concat();
    Ok(found)
}
