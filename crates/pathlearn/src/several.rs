//! What a model of several targets knows of each.

use faer::Mat;
use serde::{Deserialize, Serialize};

use crate::classes::Classes;
use crate::{Error, MAX_TARGETS};

/// A model's targets, in the order of its outputs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Several(pub Vec<Named>);

/// One of them. A number has no classes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Named {
    pub name: String,
    pub classes: Option<Classes>,
}

impl Named {
    /// How many outputs it has in the fit inside the model.
    pub fn outputs(&self) -> usize {
        self.classes.as_ref().map_or(1, |classes| classes.of_output.len())
    }
}

impl Several {
    pub fn names(&self) -> Vec<String> {
        self.0.iter().map(|target| target.name.clone()).collect()
    }

    pub fn classifies(&self) -> bool {
        self.0.iter().any(|target| target.classes.is_some())
    }

    /// As [`Classes::arrange`], for each label in turn.
    pub fn arrange(&self, outputs: Mat<f64>, absent: f64) -> Mat<f64> {
        if !self.classifies() {
            return outputs;
        }
        let labels = || self.0.iter().flat_map(|target| &target.classes);
        let mut arranged = Mat::zeros(outputs.nrows(), labels().map(|classes| classes.names.len()).sum());
        let (mut output, mut column) = (0, 0);
        for classes in labels() {
            let own = classes.arrange(outputs.subcols(output, classes.of_output.len()), absent);
            arranged.subcols_mut(column, own.ncols()).copy_from(&own);
            (output, column) = (output + classes.of_output.len(), column + own.ncols());
        }
        arranged
    }

    pub fn check(&self) -> Result<(), Error> {
        let are_alike = self.0.iter().all(|target| target.classes.is_some() == self.0[0].classes.is_some());
        if !(1..=MAX_TARGETS).contains(&self.0.len()) || !are_alike {
            return Err(Error::damaged("its targets are too many, too few, or both labels and numbers"));
        }
        Error::check_distinct("target", &self.names())?;
        // A label may never have been on.
        self.0.iter().flat_map(|target| &target.classes).try_for_each(|classes| classes.check(1))
    }
}
