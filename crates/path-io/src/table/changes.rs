//! Suggests a window for recordings whose labels change, from the lengths of their stretches.

use std::collections::{BTreeMap, HashMap};

use crate::error::quote;
use crate::targets::Kind;

/// More stretches would not change the suggestion.
const ENOUGH: usize = 10_000;
/// A stretch of fewer rows is no basis for a window.
const LEAST_ROWS: usize = 4;

/// The stretches of one label that have been seen since a case first showed two labels.
#[derive(Default)]
pub(super) struct Changes {
    /// The label and the rows of each case's latest stretch.
    open: HashMap<usize, (String, usize)>,
    lengths: BTreeMap<String, Vec<usize>>,
    stretches: usize,
}

impl Changes {
    pub fn add(&mut self, case: usize, label: &str, rows: usize) {
        if self.stretches > ENOUGH {
            return;
        }
        let open = self.open.entry(case).or_default();
        if open.0 != label {
            let (label, rows) = std::mem::replace(open, (label.into(), 0));
            self.lengths.entry(label).or_default().push(rows);
            self.stretches += 1;
        }
        open.1 += rows;
    }

    /// What to do, if the labels change and a window would help.
    ///
    /// A window is at most half the median stretch of the label whose stretches are shortest.
    pub fn remedy(mut self, kind: Kind) -> Option<String> {
        let could_be_numbers = kind != Kind::Labels;
        let cases = self.open.len();
        self.open.into_values().for_each(|(label, rows)| self.lengths.entry(label).or_default().push(rows));
        self.lengths.remove("");
        if self.lengths.len() < 2 {
            return None;
        }
        let rows_a_case = self.lengths.values().flatten().sum::<usize>() / cases.max(1);
        let medians = self.lengths.iter_mut().map(|(label, lengths)| {
            lengths.sort_unstable();
            (lengths[(lengths.len() - 1) / 2], label)
        });
        let window = |rows: usize| 1usize << rows.max(2).ilog2();
        match medians.filter(|(rows, _)| *rows >= LEAST_ROWS).min() {
            Some((rows, label)) if !could_be_numbers || rows > 4 * LEAST_ROWS => {
                let window = window(rows / 2);
                Some(format!("cut it with `window={window}`, as {} lasts about {rows} rows at a time", quote(label)))
            }
            _ if could_be_numbers => {
                let rows = window((rows_a_case / 8).min(128));
                Some(format!("cut it with `window={rows}`, and each window takes the target of its last row"))
            }
            _ => None,
        }
    }
}
