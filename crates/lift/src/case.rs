//! Paths as the runtime takes them.

use pathlearn_runtime::{Case, Channel};
use paths::Path;

/// A path's channels in the runtime's form. No value is copied.
pub(crate) struct Borrowed<'a> {
    duration: f64,
    channels: Vec<Channel<'a>>,
    covariates: &'a [f64],
}

impl<'a> Borrowed<'a> {
    pub(crate) fn new(path: Path<'a>) -> Self {
        Self { duration: path.duration(), channels: path.channels().collect(), covariates: path.covariates() }
    }

    pub(crate) fn case(&self) -> Case<'_> {
        Case { duration: self.duration, channels: &self.channels, covariates: self.covariates }
    }
}

/// Makes `scratch` at least `room` long. It is kept from case to case.
pub(crate) fn grown(scratch: &mut Vec<f32>, room: usize) -> &mut [f32] {
    if scratch.len() < room {
        *scratch = vec![0.0; room];
    }
    scratch
}
