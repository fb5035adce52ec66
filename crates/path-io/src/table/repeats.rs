//! Refuses a long table whose stamps start to repeat only after the rows that its plan was made from.

use crate::Error;
use crate::error::{list, setting};

/// Counts the rows that share their stamp with another of the same case and channel.
#[derive(Default)]
pub(super) struct Repeats {
    /// The columns that could tell such rows apart. With none, nothing is counted.
    pub spare_keys: Vec<String>,
    /// The ids to which one of those would be added.
    pub id: Vec<String>,
    /// The time and channel of each row of the current case.
    case: Vec<(f64, f64)>,
    rows: usize,
    repeated: usize,
}

impl Repeats {
    /// Takes stored rows of this size, which start with their time and, if they `name_channels`, that number.
    pub fn add(&mut self, floats: &[f64], size: usize, name_channels: bool) {
        if !self.spare_keys.is_empty() {
            self.case.extend(floats.chunks(size).map(|row| (row[0], if name_channels { row[1] } else { 0.0 })));
        }
    }

    pub fn end_case(&mut self) {
        self.case.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
        self.rows += self.case.len();
        self.repeated += self.case.windows(2).filter(|pair| pair[0] == pair[1]).count();
        self.case.clear();
    }

    pub fn finish(self) -> Result<(), Error> {
        // A logger may write a few rows twice.
        if 20 * self.repeated <= self.rows {
            return Ok(());
        }
        let (repeated, keys) = (self.repeated, list(&self.spare_keys));
        let problem =
            format!("{repeated} rows repeat the stamp of another in their case, and {keys} may tell them apart");
        let id = setting("id", self.id.iter().chain(&self.spare_keys[..1]));
        let drop = setting("drop", &self.spare_keys);
        Err(Error::new(problem, format!("pass {id} if that divides cases, or {drop} to average")))
    }
}
