//! Which channels, covariates and stretches the predictions depend on.

use maud::{Markup, html};
use pathlearn::path_io::Spelling;
use pathlearn::{Design, Importance, Input, Region, Shares, Study};

use super::markup::{bar, list, long_table, note, text, wide_drawing};
use crate::figures::importance::stretches;
use crate::figures::ruler::plain_spelling;
use crate::words::{axis_name, percent};

/// The most channels that are drawn along the axis, and the most regions that are named.
const MOST_CHANNELS: usize = 4;
const MOST_REGIONS: usize = 4;

pub(super) fn section(study: &Study<'_>, shares: Option<&Shares>) -> Markup {
    let Some((importance, shares)) = study.importance.as_ref().zip(shares) else {
        return html! { p { "Every case got the same prediction, so nothing does." } };
    };
    let (inputs, spelling) = (importance.inputs(shares), plain_spelling(importance.span));
    let row = |input: &Input| {
        html! {
            th scope="row" { (text(&input.name)) } td { (input.kind.name()) }
            td { (percent(input.amount)) } (bar(input.amount / inputs[0].amount.abs()))
        }
    };
    let panels = stretches(importance, shares, &spelling, MOST_CHANNELS);
    let whose = match study.design {
        Design::Folds(_) => "the cases that each fold's model did not see",
        Design::Test { .. } => "these cases",
    };
    html! {
        @if inputs.len() > 1 { (long_table(&["Input", "Kind", "Share", ""], inputs.iter().map(row))) }
        @if shares.by_stretch.ncols() > 1 {
            p { (regions(importance, shares, &spelling)) }
            @let height = if panels.len() > 1 { 90.0 } else { 170.0 };
            (wide_drawing(panels, height))
        }
        (note(&format!(
            "A share is a part of the differences between the predictions for {whose}, found by swapping parts with \
             other real cases. Shares add up to 100%. One below zero offsets others, and one under 2% may be chance. \
             They show what the model uses, which need not be a cause."
        )))
    }
}

fn regions(importance: &Importance, shares: &Shares, spelling: &Spelling) -> Markup {
    let (regions, kind) = (importance.regions(shares), importance.span.kind);
    let region = |Region { channel, from, to, share }: &Region| {
        html! {
            strong { (spelling.write_time(*from)) " to " (spelling.write_time(*to)) }
            @if importance.channels.len() > 1 { " of " (text(&importance.channels[*channel])) }
            " (" (percent(*share)) ")"
        }
    };
    html! {
        @if regions.is_empty() { "No stretch of the axis stands out." }
        @else { "These stretches stand out (" (axis_name(kind)) "): " (list(regions.iter().take(MOST_REGIONS).map(region))) "." }
    }
}
