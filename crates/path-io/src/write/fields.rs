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

pub(super) fn target(data: &Dataset, case: usize) -> Option<String> {
    match &data.targets {
        Targets::Absent => None,
        Targets::Labels(labels) | Targets::Either(labels) => Some(labels[case].clone()),
        Targets::Numbers(numbers) => Some(Number(numbers[case]).to_string()),
    }
}

pub(super) fn start(data: &Dataset, case: usize) -> Stamp {
    data.starts.as_ref().map_or_else(|| Stamp::from_float(data.paths.get(case).start()), |starts| starts[case])
}
