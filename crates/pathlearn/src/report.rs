//! How a fit went.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::Wild;

/// What a fit saw, what it chose and how it ended. The model file keeps it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Report {
    /// The number of training cases with a positive weight.
    pub cases: usize,
    /// The figures of this kind of model, by name. `docs/command.md` lists them.
    pub figures: Map<String, Value>,
    /// The training cases most likely to be mislabelled, worst first.
    pub suspects: Vec<Suspect>,
    /// The values and stamps that were left out for being far from all others, one for each case and channel. A fill code
    /// is named in its first 20 cases.
    pub wild: Vec<Wild>,
}

/// A training case that the other cases contradict.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Suspect {
    /// Its position among the training cases.
    pub case: usize,
    /// Its id.
    pub id: String,
}

/// What one kind's fit has to say. Its cases are those that took part.
#[derive(Default)]
pub(crate) struct Findings {
    pub figures: Map<String, Value>,
    pub suspects: Vec<usize>,
}

impl Findings {
    /// Adds a figure, unless it is `None` or not finite.
    pub fn with(mut self, name: &str, figure: impl Serialize) -> Self {
        let figure = serde_json::json!(figure);
        self.figures.extend((!figure.is_null()).then(|| (name.into(), figure)));
        self
    }

    /// The report, given the caller's positions of the `cases` that took part.
    pub fn report(self, cases: &[usize], id: impl Fn(usize) -> String) -> Report {
        let suspects = self.suspects.iter().map(|&at| cases[at]).map(|case| Suspect { case, id: id(case) });
        Report { cases: cases.len(), suspects: suspects.collect(), figures: self.figures, wild: Vec::new() }
    }
}
