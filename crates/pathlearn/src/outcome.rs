//! Where each thing that a model predicts lies among the columns of its predictions.

use std::ops::Range;

use crate::{Error, Model, Predictions, Target, listing};

/// One thing that is predicted: a label or a number.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome<'a> {
    /// Its name, if it is one of several.
    pub name: Option<&'a str>,
    /// The classes of a label.
    pub classes: Option<&'a [String]>,
    /// Its columns in [`Predictions`]: one for each class, or one for the number.
    pub columns: Range<usize>,
}

/// The outcomes with these names and classes, one after the other.
fn in_turn<'a>(targets: impl IntoIterator<Item = (Option<&'a str>, Option<&'a [String]>)>) -> Vec<Outcome<'a>> {
    let mut outcomes = Vec::<Outcome<'a>>::new();
    for (name, classes) in targets {
        let start = outcomes.last().map_or(0, |before| before.columns.end);
        outcomes.push(Outcome { name, classes, columns: start..start + classes.map_or(1, <[String]>::len) });
    }
    outcomes
}

impl Model {
    /// What it predicts. Only a model of [`Target::Several`] has more than one outcome, or names for them.
    pub fn outcomes(&self) -> Vec<Outcome<'_>> {
        let name = |at: usize| self.target_names().map(|names| &names[at][..]);
        in_turn((0..self.target_count()).map(|at| (name(at), self.labels().get(at).map(|classes| &classes.names[..]))))
    }

    /// The names of its targets, if it was fitted on [`Target::Several`].
    pub fn target_names(&self) -> Option<&[String]> {
        self.several.as_ref().map(|several| &several.names[..])
    }

    /// Fails for a model of several targets, which does not offer `what`.
    pub fn refuse_several(&self, what: &'static str) -> Result<(), Error> {
        self.target_names().map_or(Ok(()), |names| Err(Error::NotForSeveral { what, names: listing(names) }))
    }
}

impl Target {
    /// The [`Model::outcomes`] of a model that is fitted on it.
    pub fn outcomes(&self) -> Vec<Outcome<'_>> {
        match self {
            Self::Several(columns) => in_turn(columns.iter().map(|it| (Some(&it.name[..]), it.target.classes()))),
            single => in_turn([(None, single.classes())]),
        }
    }
}

impl Predictions {
    /// The answers for one outcome alone, as a model of only that would give them.
    pub fn of_outcome(&self, outcome: &Outcome<'_>) -> Self {
        self.with_outputs(self.subcols(outcome.columns.start, outcome.columns.len()).to_owned())
    }
}
