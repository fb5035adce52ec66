//! Paths as the runtime takes them.

use pathlearn_runtime::{Case, Channel, Times};
use paths::Path;

/// A path's channels in the runtime's form. No value is copied.
pub(crate) struct Borrowed<'a> {
    duration: f64,
    channels: Vec<Channel<'a>>,
    covariates: &'a [f64],
}

impl<'a> Borrowed<'a> {
    pub(crate) fn new(path: Path<'a>) -> Self {
        let channel = |paths::Channel { times, values }| match times {
            paths::Times::Even { step } => Channel { times: Times::Even { step }, values },
            paths::Times::At(stamps) => Channel { times: Times::At(stamps), values },
        };
        Self {
            duration: path.duration(),
            channels: path.channels().map(channel).collect(),
            covariates: path.covariates(),
        }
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
