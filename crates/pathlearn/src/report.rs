//! How a fit went.

use fitting::Assessment;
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
    /// What was left out of the covariates or joined in them, as sentences.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub covariate_notes: Vec<String>,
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
    figures: Map<String, Value>,
    /// What the held-out cases showed, and the figures that rest on it.
    pub held_out: Option<Assessment>,
    held_out_figures: Map<String, Value>,
    /// That of each held-out case, if the fit has judged them.
    pub familiarity: Option<Vec<f64>>,
    /// The channels that seemed to be noise.
    pub faint_channels: Vec<usize>,
}

impl Findings {
    pub fn new(held_out: Option<Assessment>) -> Self {
        Self { held_out, ..Self::default() }
    }

    pub fn with_familiarity(self, familiarity: Vec<f64>) -> Self {
        Self { familiarity: Some(familiarity), ..self }
    }

    /// Adds a figure, unless it is `None` or not finite.
    pub fn with(mut self, name: &str, figure: impl Serialize) -> Self {
        add(&mut self.figures, name, figure);
        self
    }

    pub fn with_faint_channels(self, faint_channels: Vec<usize>) -> Self {
        Self { faint_channels, ..self }
    }

    /// As [`Self::with`], for a figure of the held-out cases.
    pub fn with_held_out<T: Serialize>(mut self, name: &str, figure: impl FnOnce(&Assessment) -> T) -> Self {
        add(&mut self.held_out_figures, name, self.held_out.as_ref().map(figure));
        self
    }

    /// Drops all that rests on held-out cases, and says why.
    pub fn without_held_out(self, reason: String) -> Self {
        Self { figures: self.figures, ..Self::default() }.with("nothing_held_out", reason)
    }

    /// The report, given the caller's positions of the `cases` that took part.
    pub fn report(mut self, cases: &[usize], id: impl Fn(usize) -> String) -> Report {
        let suspects = self.held_out.map_or(Vec::new(), |held_out| held_out.renumbered(cases).suspects);
        let suspects = suspects.into_iter().map(|case| Suspect { case, id: id(case) }).collect();
        self.figures.append(&mut self.held_out_figures);
        Report { cases: cases.len(), suspects, figures: self.figures, ..Report::default() }
    }
}

fn add(figures: &mut Map<String, Value>, name: &str, figure: impl Serialize) {
    let figure = serde_json::json!(figure);
    figures.extend((!figure.is_null()).then(|| (name.into(), figure)));
}
