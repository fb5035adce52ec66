//! Confusion and calibration, or residuals, or what a detector finds.

use std::cmp::Reverse;

use maud::{Markup, html};
use pathlearn::fitting::metrics::{Confusion, mean};
use pathlearn::{ClassResults, Evaluation, ValueResults};

use super::markup::{bar, drawing, long_table, note, text};
use crate::figures::results::{calibration, confusion, detection, regression};
use crate::words::{figure, percent};

/// The side of a square plot, in pixels.
const SIDE: f64 = 290.0;
/// The most classes whose confusion is a table of counts, and the most for which it is drawn.
const MOST_COUNTED: usize = 12;
const MOST_DRAWN: usize = 120;
/// The most letters of all labels together that fit above the columns of that table.
const HEADER_LETTERS: usize = 32;
/// The side of a drawn cell, at which every class can be named.
const CELL: f64 = 12.5;

pub(super) fn section(evaluation: &Evaluation) -> Markup {
    match evaluation {
        Evaluation::Classes(results) => classes(results),
        Evaluation::Values(results) => values(results),
        Evaluation::Novelty(results) => html! {
            .row { @for panel in detection(results) { (drawing(panel, SIDE, SIDE)) } }
            (note("A case whose novelty lies above the limit is called novel."))
        },
        Evaluation::Several(_) => html! {},
    }
}

fn values(results: &ValueResults) -> Markup {
    let ValueResults { truth, predicted, covered } = results;
    let bias = mean(predicted.iter().zip(truth).map(|(predicted, truth)| predicted - truth));
    let mut words = format!(
        "On average the predictions lie {} {} the truth.",
        figure(bias.abs()),
        if bias < 0.0 { "below" } else { "above" }
    );
    if let Some(covered) = covered
        && let [low, middle, high] = covered.by_third(predicted)[..]
    {
        let [level, low, middle, high] = [covered.level, low, middle, high].map(percent);
        words += &format!(
            " Intervals made for {level} held the truth for {low} of the lowest third of the predictions, {middle} of \
             the middle third and {high} of the highest."
        );
    }
    html! { .row { @for panel in regression(results) { (drawing(panel, SIDE, SIDE)) } } (note(&words)) }
}

fn classes(results: &ClassResults) -> Markup {
    let (labels, counts, cases) = (results.labels(), results.confusion(), results.truth().len());
    let (stated, right) = results.reliability(1)[0];
    html! {
        .row {
            div {
                @if labels.len() <= MOST_COUNTED { h4 { "Confusion" } (matrix(labels, &counts)) }
                @else { h4 { "The commonest confusions" } (commonest(labels, &counts)) }
            }
            div {
                (drawing(calibration(results, cases), SIDE, SIDE))
                p.note.caption {
                    "On average it gave its answer a probability of " (percent(stated)) ", and " (percent(right))
                    " were right. Below the dashed line it is too sure."
                }
            }
        }
        @if (MOST_COUNTED + 1..=MOST_DRAWN).contains(&labels.len()) {
            @let side = (CELL * labels.len() as f64).max(2.0 * SIDE);
            (drawing(confusion(results), side, side))
            (note("Blue is right and orange is wrong. The stronger the colour, the larger the share of the true class."))
        }
        h4 { "Each class, worst first" }
        (each_class(labels, &counts))
        (note("Recall is the share of a class that was found. Precision is the share of the answers naming it that were right."))
    }
}

/// Columns are numbered as the rows are if the labels would not fit above them.
fn matrix(labels: &[String], counts: &Confusion) -> Markup {
    let are_short = labels.iter().map(|label| label.chars().count()).sum::<usize>() <= HEADER_LETTERS;
    let cell = |truth: usize, given: usize| {
        let cases = counts.row(truth)[given];
        let strength = if cases == 0 { 0.0 } else { 0.1 + 0.5 * cases as f64 / counts.support(truth) as f64 };
        let colour = if truth == given { "0,114,178" } else { "213,94,0" };
        html! { td.none[cases == 0] style=(format!("background:rgba({colour},{strength:.2})")) { (cases) } }
    };
    html! {
        .scroll { table.matrix {
            thead {
                tr { td {} th colspan=(labels.len()) { "predicted class" } }
                tr {
                    th { "true class" }
                    @for (class, label) in labels.iter().enumerate() {
                        th scope="col" { @if are_short { (text(label)) } @else { (class + 1) } }
                    }
                }
            }
            tbody {
                @for (truth, label) in labels.iter().enumerate() {
                    tr {
                        th scope="row" { (text(label)) @if !are_short { span.number { (truth + 1) } } }
                        @for given in 0..labels.len() { (cell(truth, given)) }
                    }
                }
            }
        } }
    }
}

fn commonest(labels: &[String], counts: &Confusion) -> Markup {
    let pairs = (0..labels.len()).flat_map(|truth| (0..labels.len()).map(move |given| (truth, given)));
    let mut errors = Vec::from_iter(pairs.filter(|&(truth, given)| truth != given && counts.row(truth)[given] > 0));
    errors.sort_by_key(|&(truth, given)| Reverse(counts.row(truth)[given]));
    let row = |&(truth, given): &(usize, usize)| {
        html! {
            th scope="row" { (text(&labels[truth])) } td.name { (text(&labels[given])) }
            td { (counts.row(truth)[given]) " of " (counts.support(truth)) }
        }
    };
    html! {
        @if errors.is_empty() { p { "No case was taken for another class." } }
        @else { (long_table(&["True class", "Most often taken for", "Cases"], errors.iter().map(row))) }
    }
}

fn each_class(labels: &[String], counts: &Confusion) -> Markup {
    let mut classes = Vec::from_iter((0..labels.len()).filter(|&class| counts.support(class) > 0));
    classes.sort_by(|&a, &b| counts.recall(a).total_cmp(&counts.recall(b)));
    let row = |class: usize| {
        html! {
            th scope="row" { (text(&labels[class])) } td { (counts.support(class)) }
            td { (percent(counts.precision(class))) } td { (percent(counts.recall(class))) } (bar(counts.recall(class)))
        }
    };
    long_table(&["Class", "Cases", "Precision", "Recall", ""], classes.into_iter().map(row))
}
