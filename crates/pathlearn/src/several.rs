//! What a model of several targets knows of each.

use faer::Mat;
use serde::{Deserialize, Serialize};

use crate::classes::Classes;
use crate::{Error, MAX_TARGETS};

/// A model's targets, in the order of its outputs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Several {
    pub names: Vec<String>,
    /// Those of each, if they are labels.
    pub classes: Option<Vec<Classes>>,
}

impl Several {
    /// As [`Classes::arrange`], for each label in turn.
    pub fn arrange(&self, outputs: Mat<f64>, absent: f64) -> Mat<f64> {
        let Some(labels) = &self.classes else { return outputs };
        let mut arranged = Mat::zeros(outputs.nrows(), labels.iter().map(|classes| classes.names.len()).sum());
        let (mut output, mut column) = (0, 0);
        for classes in labels {
            let own = classes.arrange(outputs.subcols(output, classes.of_output.len()), absent);
            arranged.subcols_mut(column, own.ncols()).copy_from(&own);
            (output, column) = (output + classes.of_output.len(), column + own.ncols());
        }
        arranged
    }

    pub fn check(&self) -> Result<(), Error> {
        let has_classes_of_each = self.classes.as_ref().is_none_or(|classes| classes.len() == self.names.len());
        if !(1..=MAX_TARGETS).contains(&self.names.len()) || !has_classes_of_each {
            return Err(Error::damaged("its targets are too many, too few, or lack their classes"));
        }
        Error::check_distinct("target", &self.names)?;
        // A label may never have been on.
        self.classes.iter().flatten().try_for_each(|classes| classes.check(1))
    }
}
