//! The channels and the grid that a wide table's header spells out.

use std::collections::HashMap;

use super::names;
use super::roles::Columns;
use crate::Stamp;

#[derive(Default)]
pub(super) struct Points {
    /// The columns of each channel in turn.
    pub columns: Vec<usize>,
    /// The name and stamps of each channel. One without stamps counts its columns.
    pub channels: Vec<(String, Option<Vec<Stamp>>)>,
    /// The names are stamps and nothing else, such as "850".
    pub is_headed_by_stamps: bool,
}

impl Points {
    /// Finds the runs of names such as "850", "852" or "x_0", "x_1". With none, the points are the `fallback` columns.
    pub fn new(columns: &Columns<'_>, fallback: &[usize]) -> Self {
        let (mut runs, mut index) = (Vec::<(String, Vec<usize>, Vec<Stamp>)>::new(), HashMap::new());
        for (column, (name, stamp)) in columns.unused().filter_map(|at| Some((at, names::point(&columns.names[at])?))) {
            let at = *index.entry(name.clone()).or_insert(runs.len());
            if at == runs.len() {
                runs.push((name, Vec::new(), Vec::new()));
            }
            runs[at].1.push(column);
            runs[at].2.push(stamp);
        }
        runs.retain(|run| run.1.len() > 1);
        if runs.is_empty() {
            return Self {
                columns: fallback.into(),
                channels: vec![(String::new(), None)],
                is_headed_by_stamps: false,
            };
        }
        let first = runs[0].2[0].value();
        let counts =
            |stamps: &[Stamp]| stamps.iter().zip(0..).all(|(stamp, at)| stamp.value() == first + f64::from(at));
        let counted =
            (first == 0.0 || first == 1.0) && runs.iter().all(|run| run.2.len() == runs[0].2.len() && counts(&run.2));
        Self {
            columns: runs.iter().flat_map(|run| &run.1).copied().collect(),
            is_headed_by_stamps: runs.iter().any(|run| run.0.is_empty()),
            channels: runs.into_iter().map(|(name, _, stamps)| (name, (!counted).then_some(stamps))).collect(),
        }
    }
}
