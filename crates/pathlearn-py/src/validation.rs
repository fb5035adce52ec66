//! Cross-validation.

use pathlearn::{Cases, Design, Split, Study};
use pathlearn_report::Page;
use pyo3::prelude::*;
use serde_json::json;

use crate::input::Input;
use crate::model::{Job, Request};
use crate::predictions::by_row;
use crate::study::Reporting;

/// The figures as JSON, the outputs, and each case's fold.
#[pyfunction]
pub fn cross_validate(
    cases: Input<'_>,
    request: Request<'_>,
    folds: usize,
    reporting: Reporting,
) -> PyResult<(String, Vec<f64>, Vec<usize>)> {
    let (threads, report) = (request.threads, reporting.of(&cases));
    let Job { target, groups, settings, memory, .. } = request.job(cases.len())?;
    let validation = cases.fit(threads, |cases| {
        let (cases, split) = (Cases { max_memory: Some(memory), ..cases }, Split { folds, groups: groups.as_deref() });
        let Some((file, sources)) = report else {
            return pathlearn::cross_validate(cases, &target, &settings, split, drop);
        };
        let study = Study::cross_validate(cases, &target, &settings, split, drop)?;
        Page::new(&study, &sources)?.save(file)?;
        let Design::Folds(validation) = study.design else { unreachable!("the study is a cross-validation") };
        Ok(*validation)
    })?;
    let mut figures = json!(validation.pooled);
    (figures["held_out_unit"], figures["folds"]) = (json!(validation.unit), json!(validation.folds));
    Ok((figures.to_string(), by_row(&validation.predictions).collect(), validation.fold_of))
}
