//! Evaluation, and the page of a study.

use std::path::PathBuf;

use pathlearn::{Cases, Model, Study, Target};
use pathlearn_report::{Page, Sources};
use pyo3::prelude::*;
use serde_json::json;

use crate::input::Input;

/// Where to write a page, if anywhere, and the file that the cases came from, if any.
#[derive(FromPyObject)]
pub struct Reporting(Option<PathBuf>, Option<PathBuf>);

impl Reporting {
    /// The page's file and what it says of its sources.
    pub fn of(self, cases: &Input<'_>) -> Option<(PathBuf, Sources)> {
        let sources = match cases {
            Input::Data(data) => Sources::of(&data.get().0, self.1.as_deref(), None),
            Input::Double(_) | Input::Single(_) => Sources::default(),
        };
        Some((self.0?, sources))
    }
}

/// The figures, as JSON.
pub fn evaluate(
    model: &Model,
    cases: &Input<'_>,
    (target, groups): (Target, Option<Vec<String>>),
    reporting: Reporting,
    threads: usize,
) -> PyResult<String> {
    let report = reporting.of(cases);
    cases.fit(threads, |cases| {
        let cases = Cases { groups: groups.as_deref().or(cases.groups), ..cases };
        let Some((file, sources)) = report else { return Ok(json!(model.evaluate(cases, &target)?).to_string()) };
        let study = Study::evaluate(model, cases, &target)?;
        Page::new(&study, &sources)?.save(file)?;
        Ok(json!(study.evaluation).to_string())
    })
}
