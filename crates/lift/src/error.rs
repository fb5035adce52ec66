/// Why the default model or its lift could not be fitted, loaded or applied.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs)]
pub enum Error {
    #[error("there are no observations to fit on; give at least one case with a value")]
    Empty,
    #[error("the effort is {value}; give a number from 0.1 to 16, where 1 is the default")]
    Effort { value: f64 },
    #[error("expected {expected} channels, as in training, found {found}")]
    Channels { expected: usize, found: usize },
    #[error("{}", .0.0)]
    Flawed(pathlearn_runtime::Flaw),
    #[error(transparent)]
    Fitting(#[from] fitting::Error),
    #[error(transparent)]
    Network(#[from] fmlp::Error),
    #[error(transparent)]
    Paths(#[from] paths::Error),
}
