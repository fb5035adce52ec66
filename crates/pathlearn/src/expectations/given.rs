//! Paths as the runtime matches them.

use pathlearn_runtime::matching::{Given, MAX_STEPS};
use paths::Path;

/// Gives `visit` a path in the runtime's form, and scratch space for its steps.
pub(super) fn with_given<T>(path: Path<'_>, visit: impl FnOnce(Given<'_>, &mut [f64]) -> T) -> T {
    let channels = Vec::from_iter(path.channels());
    let given = Given { start: path.start(), duration: path.duration(), channels: &channels };
    visit(given, &mut [0.0; MAX_STEPS])
}
