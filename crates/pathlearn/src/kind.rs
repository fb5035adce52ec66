//! The kinds of model, and of task.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A kind of model.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// Sliding functional neurons with a ridge readout: the most accurate in general.
    #[default]
    Lifted,
    /// The stochastic linear RNN, trained by risk minimisation: linear in the path, with guarantees.
    Rnn,
    /// The same network with a support vector machine as its readout.
    Svm,
    /// The functional MLP: for smooth curves such as spectra.
    Fmlp,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// What a model is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// Class labels.
    Classification,
    /// A number.
    Regression,
    /// Telling cases that are unlike the normal ones of training.
    Novelty,
}

impl fmt::Display for Task {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}
