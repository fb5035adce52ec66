//! The arrays of one file, by name.

use super::array::Array;
use crate::error::{Place, list, quote};
use crate::table::LabelTable;
use crate::targets::Kind;
use crate::{Column, Error, ReadOptions};

pub(crate) struct Arrays {
    pub(super) format: &'static str,
    /// Those that have no role yet.
    pub(super) free: Vec<Array>,
    pub(super) names: Vec<String>,
}

impl Arrays {
    pub fn new(format: &'static str, arrays: Vec<Array>) -> Self {
        Self { format, names: arrays.iter().map(|array| array.name.clone()).collect(), free: arrays }
    }

    /// Whether there is just one array, without a name.
    pub(super) fn is_bare(&self) -> bool {
        self.names == [""]
    }

    /// Takes the array that an option names. An exact match comes before one in another letter case.
    pub(super) fn take(&mut self, option: &str, name: &str) -> Result<Array, Error> {
        let similar = || self.free.iter().position(|array| array.name.eq_ignore_ascii_case(name));
        let found = self.free.iter().position(|array| array.name == name).or_else(similar).ok_or_else(|| {
            let problem = format!("there is no array {} for `{option}`", quote(name));
            Error::new(problem, format!("name one of {}, and each only once", list(&self.names)))
        });
        Ok(self.free.remove(found?))
    }

    /// The labels in a second file, which is one vector.
    pub fn into_labels(mut self, options: &ReadOptions) -> Result<LabelTable, Error> {
        let Some(array) = self.free.pop_if(|array| array.is_vector()).filter(|_| self.free.is_empty()) else {
            return Err(Error::new("this is not a vector of labels", "save one label a case, by themselves"));
        };
        let column = array.into_column()?;
        let mut labels = LabelTable::default();
        labels.targets.kind = kind_of(&column).unless_named(options);
        labels.targets.texts =
            (0..column.len()).map(|row| (column.cell(row).name().into(), Place::Row(row as u64 + 1))).collect();
        Ok(labels)
    }
}

/// Texts are classes. Numbers could be classes or amounts.
pub(super) fn kind_of(labels: &Column<'_>) -> Kind {
    if matches!(labels, Column::Texts { .. }) { Kind::Labels } else { Kind::Unknown }
}
