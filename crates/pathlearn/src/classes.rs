//! The labels of a classifier.

use faer::{Mat, MatRef};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::target::check_classes;

/// A model's classes, and how the outputs of the fit inside it map to them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Classes {
    pub names: Vec<String>,
    /// The class of each output. Outputs follow the order in which classes first occur in training, so that the
    /// spelling of the labels cannot change a fit. A class with no training case has no output.
    pub of_output: Vec<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label_type: Option<String>,
}

impl Classes {
    /// A column a class from a column an output, with `absent` for the classes that have none.
    pub fn arrange(&self, outputs: MatRef<'_, f64>, absent: f64) -> Mat<f64> {
        let mut arranged = Mat::full(outputs.nrows(), self.names.len(), absent);
        for (output, &class) in self.of_output.iter().enumerate() {
            arranged.col_mut(class).copy_from(outputs.col(output));
        }
        arranged
    }

    /// It must have at least `fewest` outputs.
    pub fn check(&self, fewest: usize) -> Result<(), Error> {
        check_classes(&self.names)?;
        let mut free = vec![true; self.names.len()];
        let distinct = self.of_output.iter().all(|&class| free.get_mut(class).is_some_and(std::mem::take));
        match self.of_output.len() {
            outputs if outputs < fewest => Err(Error::damaged("it is a classifier of too few classes")),
            _ if !distinct => Err(Error::damaged("an output belongs to no class, or two belong to the same one")),
            _ => Ok(()),
        }
    }
}
