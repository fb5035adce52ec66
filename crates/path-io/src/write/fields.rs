//! What both written formats say of a case.

use crate::{Dataset, Stamp, Targets};

/// The shortest text that reads back as the same float.
pub(super) struct Number(pub f64);

impl std::fmt::Display for Number {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if self.0 == 0.0 || (1e-7..1e21).contains(&self.0.abs()) {
            self.0.fmt(out)
        } else {
            write!(out, "{:e}", self.0)
        }
    }
}

/// A case's label or target, or each of several. A gap is empty.
pub(super) fn targets(all: &Targets, case: usize) -> Vec<String> {
    match all {
        Targets::Absent => Vec::new(),
        Targets::Labels(labels) | Targets::Either(labels) => vec![labels[case].clone()],
        Targets::Numbers(numbers) if numbers[case].is_nan() => vec![String::new()],
        Targets::Numbers(numbers) => vec![Number(numbers[case]).to_string()],
        Targets::Several(columns) => columns.iter().flat_map(|(_, column)| targets(column, case)).collect(),
    }
}

pub(super) fn start(data: &Dataset, case: usize) -> Stamp {
    data.starts.as_ref().map_or_else(|| Stamp::from_float(data.paths.get(case).start()), |starts| starts[case])
}
