//! The columns that got no role, with the options that could give each one.

use super::roles::Columns;
use crate::error::list;

/// Their names, by what they hold.
#[derive(Default)]
pub(super) struct LeftOut {
    constant_text: Vec<String>,
    constant_numbers: Vec<String>,
    changing_text: Vec<String>,
    changing_numbers: Vec<String>,
}

impl LeftOut {
    /// The unused columns and some `others`. `id` names the cases, unless each row is one.
    pub fn new(columns: &Columns<'_>, others: Vec<usize>, id: Option<&[usize]>) -> Self {
        let mut left_out = Self::default();
        for at in columns.unused().chain(others).filter(|&at| !columns.names[at].is_empty()) {
            let is_constant = id.is_none_or(|id| columns.is_constant_within(at, id));
            let names = match (is_constant, columns.filled(at).any(|cell| cell.number().is_none())) {
                (true, true) => &mut left_out.constant_text,
                (true, false) => &mut left_out.constant_numbers,
                (false, true) => &mut left_out.changing_text,
                (false, false) => &mut left_out.changing_numbers,
            };
            names.push(columns.names[at].clone());
        }
        left_out
    }

    /// What was left out, and only such advice as works for it.
    pub fn notes(&self) -> impl Iterator<Item = String> {
        let advice = [
            (&self.constant_text, "to use a column, name it with `static`, `label` or `group`"),
            (&self.constant_numbers, "to use a column, name it with `static`, `label`, `group` or `channels`"),
            (&self.changing_text, "text that changes within a case can only be the `label` of a `window`"),
            (&self.changing_numbers, "to use a column, name it with `channels`"),
        ];
        let filled = advice.into_iter().filter(|(names, _)| !names.is_empty());
        filled.map(|(names, advice)| format!("left out {}; {advice}", list(names)))
    }
}
