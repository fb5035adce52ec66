//! The cells of several labels or targets. Every reader carries one text for a case's label, so they travel as one.

use std::borrow::Cow;

/// ASCII's separator of fields, which no label has a use for.
pub(crate) const SEPARATOR: &str = "\u{1f}";

/// The text for some cells. That of one cell is the cell, and it is empty if all are.
pub(crate) fn join<'a>(mut cells: impl Iterator<Item = Cow<'a, str>>) -> Cow<'a, str> {
    let first = cells.next().unwrap_or_default();
    let Some(second) = cells.next() else { return first };
    let all = Vec::from_iter([first, second].into_iter().chain(cells));
    if all.iter().all(|cell| cell.is_empty()) { "".into() } else { all.join(SEPARATOR).into() }
}

/// The cells of a text, and after them empty ones without end.
pub(crate) fn cells(text: &str) -> impl Iterator<Item = &str> {
    text.split(SEPARATOR).chain(std::iter::repeat(""))
}

/// Two rows of one case as one, if each cell is empty in one of them or the same in both.
pub(crate) fn merge(known: &str, found: &str, are_same: impl Fn(&str, &str) -> bool) -> Option<String> {
    let merge_cells = |(known, found): (&str, &str)| match (known, found) {
        ("", cell) | (cell, "") => Some(cell.to_string()),
        _ => (known == found || are_same(known, found)).then(|| known.to_string()),
    };
    let merged: Option<Vec<String>> = cells(known).zip(found.split(SEPARATOR)).map(merge_cells).collect();
    Some(merged?.join(SEPARATOR))
}
