//! The explanation of a case, as JSON.

use pathlearn::{ExplainOptions, InputKind, Model};
use pyo3::prelude::*;
use serde_json::json;

use crate::input::Input;
use crate::predictions::by_row;

/// What is to be explained.
#[derive(FromPyObject)]
pub struct Keywords<'py> {
    case: usize,
    target: Option<String>,
    label: Option<String>,
    reference: Option<Input<'py>>,
    threads: usize,
}

pub fn explain(model: &Model, cases: &Input<'_>, keywords: Keywords<'_>) -> PyResult<String> {
    let Keywords { case, target, label, reference, threads } = &keywords;
    let found = cases.fit_with(reference.as_ref().unwrap_or(cases), *threads, |cases, reference| {
        let options = ExplainOptions { target: target.as_deref(), label: label.as_deref(), reference: Some(reference) };
        model.explain_with(cases, *case, options)
    })?;
    let covariates = found.inputs(model).into_iter().filter(|input| matches!(input.kind, InputKind::Covariate(_)));
    let all = json!({
        "outcome": found.outcome,
        "classes": found.classes,
        "prediction": found.prediction,
        "output": found.output,
        "baseline": found.baseline,
        "by_channel": found.by_channel,
        "by_covariate": Vec::from_iter(covariates.map(|input| (input.name, input.amount))),
        "duration": found.duration,
        "leading": found.leading,
        "axis": found.span.kind.name(),
        "edges": found.edges,
        "contributions": Vec::from_iter(by_row(&found.contributions)),
        "references": found.reference_ids,
        "caution": found.caution(),
    });
    Ok(all.to_string())
}
