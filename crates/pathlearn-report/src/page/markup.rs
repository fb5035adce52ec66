//! The small pieces that every section of the page is made of.

use maud::{Markup, PreEscaped, html};

use crate::plot::{Figure, Panel};

/// The width in pixels of a plotting area that fits a phone, and of one that fills the page.
pub(super) const NARROW: f64 = 270.0;
const WIDE: f64 = 900.0;
/// The most characters of a user's name for something, and the most names in a list.
const LONGEST_NAME: usize = 120;
const MOST_NAMES: usize = 16;
/// The rows of a long table that show at first, and the most that it has at all.
const FIRST_ROWS: usize = 12;
const MOST_ROWS: usize = 500;

/// The text, with a visible mark for each character that would hide or reorder its neighbours.
pub(super) fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}'), "\u{fffd}")
}

/// A user's text, cut short if it is very long. Its direction of writing stays inside it.
pub(super) fn text(text: &str) -> Markup {
    let kept: String = text.chars().take(LONGEST_NAME).collect();
    html! { bdi { (printable(&kept)) @if kept.len() < text.len() { "…" } } }
}

/// The first few of some items, with commas between them.
pub(super) fn list(items: impl ExactSizeIterator<Item = Markup>) -> Markup {
    let more = items.len().saturating_sub(MOST_NAMES);
    html! {
        @for (at, item) in items.take(MOST_NAMES).enumerate() { @if at > 0 { ", " } (item) }
        @if more > 0 { " and " (more) " more" }
    }
}

/// How to read what is beside it.
pub(super) fn note(words: &str) -> Markup {
    html! { p.note { (words) } }
}

/// One panel. The plot has escaped its own text.
pub(super) fn drawing(panel: Panel, width: f64, height: f64) -> Markup {
    html! { figure { (PreEscaped(Figure::new("", [panel]).panel_size(width, height).svg())) } }
}

/// Panels above each other across the page. A phone gets a narrow copy, in which the text is as large.
pub(super) fn wide_drawing(panels: Vec<Panel>, height: f64) -> Markup {
    let svg = |width| PreEscaped(Figure::new("", panels.clone()).columns(1).panel_size(width, height).svg());
    html! { figure.wide { (svg(WIDE)) } figure.narrow { (svg(NARROW)) } }
}

/// A bar whose length is `share` of its cell's. One for a negative amount has another colour.
pub(super) fn bar(share: f64) -> Markup {
    let width = if share.is_finite() { 100.0 * share.abs().min(1.0) } else { 0.0 };
    html! { td.bar { span.negative[share < 0.0] style=(format!("width:{width:.1}%")) {} } }
}

/// A table that scrolls sideways if it must. Its first column is of names, and the others of numbers or bars.
pub(super) fn table(header: &[&str], rows: &[Markup]) -> Markup {
    html! {
        .scroll { table {
            thead { tr { @for name in header { th scope="col" { (name) } } } }
            tbody { @for row in rows { tr { (row) } } }
        } }
    }
}

/// As [`table`], with all but the first rows folded away.
pub(super) fn long_table(header: &[&str], rows: impl ExactSizeIterator<Item = Markup>) -> Markup {
    let (count, rows) = (rows.len(), Vec::from_iter(rows.take(MOST_ROWS)));
    // A few more rows take less room than the offer of them.
    let (first, others) = rows.split_at(if count > FIRST_ROWS + 4 { FIRST_ROWS } else { count });
    html! {
        (table(header, first))
        @if !others.is_empty() {
            details {
                summary { (others.len()) " more" @if count > MOST_ROWS { ", of " (count) " in all" } }
                (table(header, others))
            }
        }
    }
}
