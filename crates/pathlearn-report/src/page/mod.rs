//! One page that reports a study. It has no script and loads nothing, and maud escapes all text that goes into it.

mod cases;
mod errors;
mod estimates;
mod groups;
mod markup;
mod matters;
mod reading;

use std::path::Path;

use markup::{note, text};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use pathlearn::{Appraisal, Design, Error, Evaluation, Shares, Study};
pub use reading::Sources;

use crate::words::count;

/// The most of several targets that get sections of their own.
const MOST_TARGETS: usize = 12;
/// Even if some text escaped, the browser would run and fetch nothing.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";

/// A self-contained HTML page. The same study always gives the same page.
#[derive(Clone, Debug)]
pub struct Page(String);

impl Page {
    /// Lays out a study. It loads the few cases that it draws.
    pub fn new(study: &Study<'_>, sources: &Sources) -> Result<Self, Error> {
        let title = title(study, sources);
        let unfamiliar = &study.oddities.unfamiliar;
        let is_alarming = unfamiliar.is_alarming() && !matches!(study.evaluation, Evaluation::Novelty(_));
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (markup::printable(&title)) }
                    style { (PreEscaped(include_str!("style.css"))) }
                }
                body {
                    header {
                        h1 { (text(&title)) }
                        p.lead { (design(study)) }
                        @for caution in &study.cautions { p.caution { (markup::printable(caution)) } }
                        @if is_alarming {
                            p.caution { (unfamiliar.count) " of the cases are unlike those of training. See the end of this page." }
                        }
                    }
                    main {
                        section #figures { h2 { "How well it predicts" } (estimates::section(study)) }
                        section #read { h2 { "What was read" } (reading::section(study, sources)?) }
                        (results(study)?)
                        @if !study.oddities.least_familiar.is_empty() {
                            section #unfamiliar { h2 { "The least familiar cases" } (cases::least_familiar(study)?) }
                        }
                    }
                    footer { "Made by pathlearn " (env!("CARGO_PKG_VERSION")) }
                }
            }
        };
        Ok(Self(page.into_string()))
    }

    /// The document.
    pub fn html(&self) -> &str {
        &self.0
    }

    /// Writes the document, whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        Ok(pathlearn::path_io::write_atomically(path, |out| out.write_all(self.0.as_bytes()))?)
    }
}

fn title(study: &Study<'_>, Sources { data, model, .. }: &Sources) -> String {
    let cases = data.clone().unwrap_or_else(|| count(study.cases.len(), "case"));
    match study.design {
        Design::Folds(_) => format!("Cross-validation of {cases}"),
        Design::Test { .. } => format!("Evaluation of {} on {cases}", model.as_deref().unwrap_or("a model")),
    }
}

/// How the predictions were made, in a sentence.
fn design(Study { design, cases, unit, units, .. }: &Study<'_>) -> String {
    let cases = match unit {
        pathlearn::Unit::Case => count(cases.len(), "case"),
        unit => format!("{} cases in {units} {}", cases.len(), unit.plural()),
    };
    match design {
        Design::Folds(validation) => format!(
            "{cases}, in {} folds. Each was predicted by a model that was fitted without {}.",
            validation.folds.len(),
            if *unit == pathlearn::Unit::Case { "it".into() } else { format!("its {unit}") }
        ),
        Design::Test { training_cases } => {
            format!("{cases}, predicted by a model that was fitted on {training_cases}.")
        }
    }
}

/// Where the model errs and what it depends on, for the only target or for each of several.
fn results(study: &Study<'_>) -> Result<Markup, Error> {
    let shares = study.importance.as_ref().map(|importance| &importance.shares);
    let Evaluation::Several(results) = &study.evaluation else {
        return Ok(html! {
            @for (id, heading, body) in parts(study, &study.evaluation, &study.overall, shares)? {
                section id=(id) { h2 { (heading) } (body) }
            }
        });
    };
    let known = results.targets.iter().zip(&study.by_target).filter(|(target, _)| !target.cases.is_empty());
    let of_targets = study.importance.as_ref().map_or(&[][..], |importance| &importance.by_target);
    Ok(html! {
        section #matters { h2 { "What matters, over all targets" } (matters::section(study, shares)) }
        section #targets {
            h2 { "Each target" }
            @if results.targets.len() > MOST_TARGETS { (note(&format!("These are the first {MOST_TARGETS}."))) }
            @for (at, (target, appraisal)) in known.take(MOST_TARGETS).enumerate() {
                @let shares = of_targets.iter().find(|(name, _)| *name == target.name).map(|(_, shares)| shares);
                details.target open[at == 0] {
                    summary { (text(&target.name)) }
                    (estimates::table(&target.evaluation, appraisal))
                    @for (_, heading, body) in parts(study, &target.evaluation, appraisal, shares)? { h3 { (heading) } (body) }
                }
            }
        }
    })
}

/// The id, the heading and the body of each part of the report on one target.
fn parts(
    study: &Study<'_>,
    evaluation: &Evaluation,
    appraisal: &Appraisal,
    shares: Option<&Shares>,
) -> Result<Vec<(&'static str, String, Markup)>, Error> {
    let mut parts = vec![("errors", "Where it errs".into(), errors::section(evaluation))];
    if !appraisal.groups.is_empty() {
        parts.push(("groups", format!("The error of each {}", study.unit), groups::section(study.unit, appraisal)));
    }
    parts.push(("matters", "What matters".into(), matters::section(study, shares)));
    parts.push(("worst", "The worst cases".into(), cases::worst(study, evaluation, appraisal, shares)?));
    Ok(parts)
}
