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
        let points = || {
            columns.unused().filter_map(|at| Some((at, names::point_with(&columns.names[at], &columns.name_notation)?)))
        };
        let mut runs = runs_of(points());
        // "Jan-20" could be a day or a month, so such columns are only counted.
        let (months, others): (Vec<_>, Vec<_>) = runs.iter().partition(|run| names::before_month(&run.0).is_some());
        if months.len() > 1 && others.iter().all(|run| run.1.len() < months.len()) {
            runs = runs_of(
                points().filter_map(|(at, (name, stamp))| Some((at, (names::before_month(&name)?.into(), stamp)))),
            );
            runs.iter_mut().for_each(|run| run.2 = (0..).take(run.1.len()).map(Stamp::from_integer).collect());
        }
        // A few names such as "cd4" and "cd8" beside a longer run, which starts elsewhere, are not a series.
        let (longest, start) =
            runs.iter().max_by_key(|run| run.1.len()).map_or((0, None), |run| (run.1.len(), run.2.first().copied()));
        runs.retain(|run| run.1.len() > 1 && (run.1.len() >= longest.min(4) || run.2.first().copied() == start));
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

/// Gathers the columns and the stamps of each name.
fn runs_of(points: impl Iterator<Item = (usize, (String, Stamp))>) -> Vec<(String, Vec<usize>, Vec<Stamp>)> {
    let (mut runs, mut index) = (Vec::new(), HashMap::new());
    for (column, (name, stamp)) in points {
        let at = *index.entry(name.clone()).or_insert(runs.len());
        if at == runs.len() {
            runs.push((name, Vec::new(), Vec::new()));
        }
        runs[at].1.push(column);
        runs[at].2.push(stamp);
    }
    runs
}
