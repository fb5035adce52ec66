//! The figures, each with its interval and beside a trivial baseline.

use std::cmp::Ordering;

use maud::{Markup, html};
use pathlearn::{Appraisal, Design, Estimate, Evaluation, Study, Unit};

use super::markup::{long_table, note, text};
use crate::words::{figure, rounded};

/// With fewer independent draws than this, the page says that its intervals are rough.
const FEW_UNITS: usize = 8;

pub(super) fn section(study: &Study<'_>) -> Markup {
    let standings = Vec::from_iter(study.overall.estimates.iter().filter_map(Estimate::against_baseline));
    let is_useless = !standings.is_empty() && !standings.contains(&Ordering::Greater);
    html! {
        @if is_useless { p.caution { "These cases do not show that the model is better than the baseline." } }
        (table(&study.evaluation, &study.overall))
        (note(&format!("{} {}", baseline(&study.evaluation), intervals(study))))
        @if let Evaluation::Several(results) = &study.evaluation {
            @let known = results.targets.iter().zip(&study.by_target).filter(|(target, _)| !target.cases.is_empty());
            @let rows = Vec::from_iter(known.map(|(target, appraisal)| of_target(&target.name, appraisal)));
            (long_table(&["Target", "Cases", "Figure", "Value", "95% interval", "Baseline"], rows.into_iter()))
        }
        @if let Design::Folds(validation) = &study.design { (folds(&validation.folds)) }
    }
}

/// A card for each figure that is defined.
pub(super) fn table(evaluation: &Evaluation, appraisal: &Appraisal) -> Markup {
    let level = evaluation.coverage_figures().first().map(|(_, level)| *level);
    html! {
        .estimates {
            @for estimate in appraisal.estimates.iter().filter(|estimate| !estimate.value.is_nan()) {
                .estimate data-figure=(estimate.name) {
                    .name { (name(estimate.name)) }
                    .value { (figure(estimate.value)) }
                    .interval { (interval(estimate)) }
                    .baseline {
                        @if let Some(baseline) = estimate.baseline { "baseline " (figure(baseline)) " " (standing(estimate)) }
                        @else if let Some(level) = level { "of " (rounded(100.0 * level)) "% " (kind_of_cover(evaluation)) }
                    }
                }
            }
        }
    }
}

fn kind_of_cover(evaluation: &Evaluation) -> &'static str {
    match evaluation {
        Evaluation::Several(results) => kind_of_cover(&results.targets[0].evaluation),
        Evaluation::Classes(_) => "label sets",
        Evaluation::Values(_) | Evaluation::Novelty(_) => "intervals",
    }
}

fn of_target(target: &str, Appraisal { cases, estimates, .. }: &Appraisal) -> Markup {
    let estimate = &estimates[0];
    html! {
        th scope="row" { (text(target)) }
        td { (cases.len()) } td { (name(estimate.name)) } td { (figure(estimate.value)) } td { (interval(estimate)) }
        td { (estimate.baseline.map(figure).unwrap_or_default()) " " (standing(estimate)) }
    }
}

fn folds(folds: &[Evaluation]) -> Markup {
    let names = Vec::from_iter(folds[0].figures().into_iter().map(|(figure, _)| name(figure)));
    let header = Vec::from_iter(["Fold", "Cases"].into_iter().chain(names.iter().map(String::as_str)));
    let row = |(at, fold): (usize, &Evaluation)| {
        html! {
            th scope="row" { (at + 1) } td { (fold.cases()) }
            @for (_, value) in fold.figures() { td { (figure(value)) } }
        }
    };
    html! { details { summary { "Each fold" } (long_table(&header, folds.iter().enumerate().map(row))) } }
}

fn name(figure: &str) -> String {
    let words = figure.replace('_', " ").replace("rmse", "RMSE").replace("mae", "mean absolute error");
    let mut words = words.replace("auc", "AUC").replace("r2", "R²");
    words[..1].make_ascii_uppercase();
    words
}

fn interval(estimate: &Estimate) -> String {
    estimate.interval.map_or("no interval".into(), |(low, high)| format!("{} to {}", figure(low), figure(high)))
}

fn standing(estimate: &Estimate) -> Markup {
    match estimate.against_baseline() {
        Some(Ordering::Greater) => html! { span.tag.better { "better" } },
        Some(Ordering::Less) => html! { span.tag.worse { "worse" } },
        Some(Ordering::Equal) => html! { span.tag { "unclear" } },
        None => html! {},
    }
}

fn baseline(evaluation: &Evaluation) -> &'static str {
    match evaluation {
        Evaluation::Several(results) => baseline(&results.targets[0].evaluation),
        Evaluation::Classes(_) => {
            "The baseline always answers with the commonest class, and the share of each as its probability."
        }
        Evaluation::Values(_) => "The baseline always answers with the mean of these cases.",
        Evaluation::Novelty(_) => "The baseline raises as many alarms, at random.",
    }
}

fn intervals(Study { unit, units, design, .. }: &Study<'_>) -> String {
    let mut words = match unit {
        Unit::Case => "Ranges are 95% confidence intervals, which take the cases for independent.".to_string(),
        unit => format!(
            "Ranges are 95% confidence intervals, which count each of the {units} {} as one draw.",
            unit.plural()
        ),
    };
    if *units < FEW_UNITS {
        words += " With so few they are rough.";
    }
    if matches!(design, Design::Folds(_)) {
        words += " They leave out how the model would vary with other training cases.";
    }
    words + " A figure is “better” if its whole interval is."
}
