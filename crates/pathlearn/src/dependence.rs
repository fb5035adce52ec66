//! Which cases depend on one another. Everything that holds cases out takes its blocks from here.

use std::collections::HashMap;
use std::fmt;

use fitting::{Blocks, Goal};
use paths::{Cut, pick};
use serde::{Deserialize, Serialize};

use crate::Cases;
use crate::marks::{self, Mark};

/// How many stretches a fit cuts a single recording into. More would leave each too close to its neighbours.
pub(crate) const STRETCHES: usize = 5;

/// What was held out together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Unit {
    /// A case, with any copies of it.
    Case,
    /// All cases of a group.
    Group,
    /// All windows of a recording.
    Recording,
    /// Consecutive windows of the only recording.
    Stretch,
}

impl Unit {
    /// Its name for several of them.
    pub fn plural(self) -> &'static str {
        match self {
            Self::Case => "cases",
            Self::Group => "groups",
            Self::Recording => "recordings",
            Self::Stretch => "stretches",
        }
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// The facts that tie some cases together.
#[derive(Clone, Debug)]
pub(crate) struct Dependence {
    pub groups: Option<Vec<String>>,
    /// As given, or else as the values show them.
    pub cuts: Option<Vec<Cut>>,
    /// Copies have equal ones.
    pub identities: Vec<Option<u64>>,
}

/// The blocks in which some cases are held out.
pub(crate) struct Division {
    pub blocks: Blocks,
    pub unit: Unit,
    /// Why held-out figures would not hold for new data, if they would not.
    pub obstacle: Option<String>,
}

impl Dependence {
    /// Of those `taken` from `cases`, which have these `marks` and are of these classes, or all of one.
    pub fn new(cases: Cases<'_>, taken: &[usize], marks: &[Mark], strata: &[usize]) -> Self {
        let cuts = cases.cuts.map(|cuts| pick(cuts, taken)).or_else(|| cuts_shown(marks, strata));
        Self { groups: cases.groups.map(|groups| pick(groups, taken)), cuts, identities: marks::identities(marks) }
    }

    /// How many windows a row usually lies in. It is 0 if the cases are not windows in the order of time.
    pub fn overlap(&self) -> usize {
        let pairs = self.cuts.as_deref().unwrap_or_default().windows(2);
        let of_pair = |pair: &[Cut]| match pair[1].first_row.checked_sub(pair[0].first_row) {
            Some(stride @ 1..) if pair[0].recording == pair[1].recording => pair[0].rows as f64 / stride as f64,
            _ => 0.0,
        };
        let overlaps: Vec<f64> = pairs.map(of_pair).collect();
        if overlaps.is_empty() { 0 } else { fitting::metrics::quantile(&overlaps, 0.5).round() as usize }
    }

    /// The widest blocks of which there are several: groups, or else recordings, or else so many `stretches` of the one
    /// recording, or else cases. Copies and overlapping windows in other blocks border them.
    pub fn divide(&self, goal: &Goal, stretches: usize) -> Division {
        let groups = self.groups.as_ref().map(Blocks::by_key);
        let is_one_group = groups.as_ref().is_some_and(|groups| groups.count() == 1);
        let recordings = self.cuts.as_ref().map(|cuts| Blocks::by_key(cuts.iter().map(|cut| cut.recording)));
        let (blocks, unit) = match (groups.filter(|_| !is_one_group), recordings, &self.cuts) {
            (Some(groups), ..) => (groups, Unit::Group),
            (_, Some(recordings), _) if recordings.count() > 1 => (recordings, Unit::Recording),
            (.., Some(cuts)) => (stretches_of(cuts, goal, stretches), Unit::Stretch),
            _ => (self.copies(), Unit::Case),
        };
        let borders = [self.overlaps(&blocks), self.copies_elsewhere(&blocks)].concat();
        let blocks = blocks.with_borders(borders);
        let obstacle = match goal {
            _ if is_one_group => Some("all cases are of one group; add cases of other groups".into()),
            _ if fitting::testable(goal, &blocks).contains(&true) => None,
            _ if goal.classifies() => Some(format!(
                "fewer than two classes occur in more than one {unit}; add a separate {unit} of each class"
            )),
            _ => Some(format!("there is only one {unit}; add more")),
        };
        Division { blocks, unit, obstacle }
    }

    /// A block for each case and its copies.
    pub fn copies(&self) -> Blocks {
        Blocks::by_key(self.identities.iter().enumerate().map(|(case, identity)| identity.ok_or(case)))
    }

    /// Each case with every block that holds a copy of it.
    fn copies_elsewhere(&self, blocks: &Blocks) -> Vec<(usize, usize)> {
        let mut copies = HashMap::<u64, Vec<usize>>::new();
        let identified = self.identities.iter().enumerate().filter_map(|(case, identity)| Some((case, (*identity)?)));
        identified.for_each(|(case, identity)| copies.entry(identity).or_default().push(case));
        let mut borders = Vec::new();
        for cases in copies.into_values().filter(|cases| cases.len() > 1) {
            let mut holders = pick(blocks.of_cases(), &cases);
            holders.sort_unstable();
            holders.dedup();
            borders.extend(cases.iter().flat_map(|&case| holders.iter().map(move |&block| (case, block))));
        }
        borders
    }

    /// Each window with every block whose windows it shares rows with.
    fn overlaps(&self, blocks: &Blocks) -> Vec<(usize, usize)> {
        let Some(cuts) = &self.cuts else { return Vec::new() };
        let (order, end) = (in_time_order(cuts), |case: usize| cuts[case].first_row + cuts[case].rows);
        let mut borders = Vec::new();
        for recording in order.chunk_by(|&a, &b| cuts[a].recording == cuts[b].recording) {
            let mut passed = 0;
            for run in recording.chunk_by(|&a, &b| blocks.of_cases()[a] == blocks.of_cases()[b]) {
                let (first_row, last_end) = (cuts[run[0]].first_row, end(run[run.len() - 1]));
                let before = recording[..passed].iter().rev().take_while(|&&case| end(case) > first_row);
                passed += run.len();
                let after = recording[passed..].iter().take_while(|&&case| cuts[case].first_row < last_end);
                borders.extend(before.chain(after).map(|&case| (case, blocks.of_cases()[run[0]])));
            }
        }
        borders
    }
}

fn in_time_order(cuts: &[Cut]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..cuts.len()).collect();
    order.sort_by_key(|&case| (cuts[case].recording, cuts[case].first_row));
    order
}

/// Cuts one recording into at most `count` stretches of consecutive windows. A run of one label is never divided, as a
/// model could tell its parts by anything that drifts. If such long stretches would leave a class in only one, each
/// run is a stretch.
fn stretches_of(cuts: &[Cut], goal: &Goal, count: usize) -> Blocks {
    let runs = match goal {
        Goal::Classes { labels, .. } => {
            Blocks::by_key(cuts.iter().zip(labels).map(|(cut, label)| (cut.stretch, label)))
        }
        Goal::Several(aims) if goal.classifies() => {
            let labels = |case| Vec::from_iter(aims.iter().map(|aim| aim.output_of(case)));
            Blocks::by_key(cuts.iter().enumerate().map(|(case, cut)| (cut.stretch, labels(case))))
        }
        Goal::Values(_) | Goal::Several(_) => Blocks::independent(cuts.len()),
    };
    let order = in_time_order(cuts);
    let mut stretch_of = vec![0; cuts.len()];
    for (&case, &run) in order.iter().zip(runs.select(&order).of_cases()) {
        stretch_of[case] = run * count / runs.count();
    }
    let long = Blocks::by_key(stretch_of);
    if fitting::testable(goal, &long) == fitting::testable(goal, &runs) { long } else { runs }
}

/// The cuts of cases that overlap the ones before them, as windows made outside pathlearn do.
fn cuts_shown(marks: &[Mark], strata: &[usize]) -> Option<Vec<Cut>> {
    if marks.iter().all(|mark| mark.starts_at.is_none()) {
        return None;
    }
    let mut cuts: Vec<Cut> = Vec::with_capacity(marks.len());
    for (case, &Mark { rows, starts_at, .. }) in marks.iter().enumerate() {
        cuts.push(match (cuts.last(), starts_at) {
            (Some(&before), Some(row)) => {
                let stretch = before.stretch + usize::from(strata[case] != strata[case - 1]);
                Cut { first_row: before.first_row + row, rows, stretch, ..before }
            }
            (before, _) => Cut { recording: before.map_or(0, |cut| cut.recording + 1), first_row: 0, rows, stretch: 0 },
        });
    }
    Some(cuts)
}
