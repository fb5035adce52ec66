//! What was read, and what model it was given to.

use std::path::Path;

use maud::{Markup, html};
use pathlearn::path_io::Dataset;
use pathlearn::{AxisKind, Error, Evaluation, Study, ValueResults};

use super::markup::{list, printable, text};
use crate::words::{axis_name, brief, count};

/// The most cases whose lengths are looked at.
const SAMPLE: usize = 1000;

/// Where a study's cases and model came from. What is not given is left off the page.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    /// The name of the data.
    pub data: Option<String>,
    /// The name of the model.
    pub model: Option<String>,
    /// See [`Dataset::layout`].
    pub layout: String,
    /// Whatever was left out, averaged or doubted.
    pub notes: Vec<String>,
}

impl Sources {
    /// For data that was read from `file`, if any, and a `model` file. Their folders are not named on the page.
    pub fn of<P>(data: &Dataset<P>, file: Option<&Path>, model: Option<&Path>) -> Self {
        let name = |path: Option<&Path>| Some(path?.file_name()?.to_string_lossy().into_owned());
        Self { data: name(file), model: name(model), layout: data.layout.clone(), notes: data.notes.clone() }
    }
}

pub(super) fn section(study: &Study<'_>, sources: &Sources) -> Result<Markup, Error> {
    let Study { cases, channels, .. } = study;
    let sample = study.sample(Vec::from_iter(0..cases.len()), SAMPLE)?;
    let lengths = range(sample.iter().map(|path| path.length() as f64), |length| length.to_string());
    let axis = study
        .importance
        .as_ref()
        .map(|importance| importance.span)
        .filter(|span| matches!(span.kind, AxisKind::Stamps { .. }));
    Ok(html! {
        dl {
            @if let Some(data) = &sources.data { dt { "Data" } dd { (text(data)) } }
            @if !sources.layout.is_empty() { dt { "Read as" } dd { (printable(&sources.layout)) } }
            dt { "Cases" }
            dd {
                (cases.len()) ", of " (lengths) " points"
                @if sample.len() < cases.len() { " (going by " (sample.len()) " of them)" }
                @if let Some(cut) = cases.windowing.filter(|_| sources.layout.is_empty()) { ". They are windows of " (cut.window) ", at a stride of " (cut.stride) }
            }
            @if let Some(span) = axis {
                dt { "Axis" } dd { (span.at(0.0)) " to " (span.at(1.0)) " (" (axis_name(span.kind)) ")" }
            }
            dt { (count(channels.count(), "channel")) } dd { (list((0..channels.count()).map(|at| text(&channels.name(at))))) }
            @if !cases.covariates.is_empty() {
                dt { (count(cases.covariates.len(), "covariate")) } dd { (list(cases.covariates.iter().map(|it| text(&it.name)))) }
            }
            (truth(&study.evaluation))
            dt { "Model" } dd { (model(study)) }
            @if !sources.notes.is_empty() {
                dt { "Notes" } dd { ul { @for note in &sources.notes { li { (printable(note)) } } } }
            }
        }
    })
}

fn truth(evaluation: &Evaluation) -> Markup {
    match evaluation {
        Evaluation::Classes(results) => {
            let (labels, confusion) = (results.labels(), results.confusion());
            let class = |class: usize| html! { (text(&labels[class])) " (" (confusion.support(class)) ")" };
            html! {
                dt { (labels.len()) " classes" } dd { (list((0..labels.len()).map(class))) }
                @if let unknown @ [_, ..] = results.unknown_labels() {
                    dt { "Not in training" } dd { (list(unknown.iter().map(|label| text(label)))) ". These count as errors." }
                }
            }
        }
        Evaluation::Values(ValueResults { truth, .. }) => {
            html! { dt { "Target" } dd { (range(truth.iter().copied(), brief)) } }
        }
        Evaluation::Novelty(results) => {
            let normal = results.is_normal.iter().filter(|&&is_normal| is_normal).count();
            html! { dt { "Truth" } dd { (normal) " normal, " (results.is_normal.len() - normal) " novel" } }
        }
        Evaluation::Several(results) => html! {
            dt { (count(results.targets.len(), "target")) } dd { (list(results.targets.iter().map(|it| text(&it.name)))) }
        },
    }
}

/// The kind, the seed, and every setting that is not the default.
fn model(Study { settings, .. }: &Study<'_>) -> Markup {
    html! {
        (settings.kind)
        @for (name, value) in settings.chosen() { ", " (name.replace('_', " ")) " " (text(&value.to_string())) }
    }
}

fn range(values: impl Iterator<Item = f64> + Clone, spell: impl Fn(f64) -> String) -> String {
    let (least, greatest) = (values.clone().fold(f64::MAX, f64::min), values.fold(f64::MIN, f64::max));
    if least == greatest { spell(least) } else { format!("{} to {}", spell(least), spell(greatest)) }
}
