//! Solves the ridge for several aims. One penalty for all would suit none: an aim that is mere noise wants the highest,
//! and one that can be predicted closely wants the lowest.

use faer::Mat;

use crate::ridge::{Cases, Solution};
use crate::{Aim, Error, Goal, Supervision};

/// Up to this many aims are each solved alone. More are solved in teams that are about equally predictable.
const MOST_ALONE: usize = 4;
/// The shares of their variance that the aims of a team leave unexplained lie between two of these.
const UNEXPLAINED: [f64; 5] = [0.003, 0.02, 0.1, 0.4, 0.85];
/// The weight of a gap. It leaves the case out, and keeps the system solvable.
const GAP: f64 = 1e-12;

/// Some aims with equal weights, which share their gains and their penalty.
#[derive(Clone, Debug, PartialEq)]
pub struct Team {
    /// Their outputs among those of all aims.
    pub outputs: Vec<usize>,
    /// Theirs alone, on all cases. Its goal is never [`Goal::Several`].
    pub supervision: Supervision,
}

impl Team {
    fn new(aims: &[&Aim], whole: &Supervision) -> Self {
        let outputs = Vec::from_iter(aims.iter().flat_map(|aim| aim.outputs.clone()));
        let goal = match aims {
            [only] => only.goal.clone(),
            _ => Goal::Values(Mat::from_fn(whole.goal.cases(), outputs.len(), |case, at| {
                whole.goal.value(case, outputs[at])
            })),
        };
        let weights = whole.weights.iter().zip(&aims[0].weights).map(|(weight, own)| (weight * own).max(GAP)).collect();
        let mut validation_weights = vec![0.0f64; goal.cases()];
        for aim in aims {
            for (case, own) in aim.known().into_iter().zip(whole.of_aim(aim).validation_weights) {
                validation_weights[case] = validation_weights[case].max(own);
            }
        }
        Self { outputs, supervision: Supervision { goal, weights, validation_weights, blocks: whole.blocks.clone() } }
    }

    /// The same team on other cases, whose goal has the same aims.
    pub fn on(&self, whole: &Supervision) -> Self {
        let Goal::Several(aims) = &whole.goal else {
            return Self { outputs: self.outputs.clone(), supervision: whole.clone() };
        };
        Self::new(&Vec::from_iter(aims.iter().filter(|aim| self.outputs.contains(&aim.outputs.start))), whole)
    }

    /// Its part in one case's squared error, from the `scores` of all aims. A gap has none.
    pub fn squared_error(&self, case: usize, scores: &[f64]) -> f64 {
        let own = self.outputs.iter().map(|&output| scores[output]);
        if self.supervision.weights[case] > GAP { self.supervision.goal.squared_error(case, own) } else { 0.0 }
    }
}

/// Divides the goal's outputs into teams, and has `solve` fit each. A goal of one aim is one team.
///
/// The cases may be a sample of those of the `whole` goal. Each team's aims have equal weights on all of those.
pub fn solve(
    supervision: &Supervision,
    whole: &Goal,
    solve: impl Fn(&Supervision) -> Result<Solution, Error>,
) -> Result<Vec<(Team, Solution)>, Error> {
    let solved = |team: Team| solve(&team.supervision).map(|solution| (team, solution));
    let (Goal::Several(aims), Goal::Several(whole)) = (&supervision.goal, whole) else {
        let outputs = (0..supervision.goal.outputs()).collect();
        return Ok(vec![solved(Team { outputs, supervision: supervision.clone() })?]);
    };
    if aims.len() <= MOST_ALONE {
        return aims.iter().map(|aim| solved(Team::new(&[aim], supervision))).collect();
    }
    let mut teams = Vec::new();
    for alike in grouped(whole.iter().map(|aim| &aim.weights).zip(aims)) {
        let (together, first_try) = solved(Team::new(&alike, supervision))?;
        let band = |aim: &Aim| UNEXPLAINED.partition_point(|&edge| edge < unexplained(aim, &together, &first_try));
        let bands = grouped(alike.iter().map(|&aim| (band(aim), aim)));
        if bands.len() == 1 {
            teams.push((together, first_try));
        } else {
            for aims in bands {
                teams.push(solved(Team::new(&aims, supervision))?);
            }
        }
    }
    Ok(teams)
}

/// Solves on all `cases` for each team of a pilot, which was fitted on the first of them.
pub fn solve_after(
    pilots: &[(Team, Solution)],
    cases: &Cases<'_>,
    supervision: &Supervision,
) -> Result<Vec<(Team, Solution)>, Error> {
    let solved = |(team, pilot): &(Team, Solution)| {
        let team = team.on(supervision);
        cases.solve_after(pilot, &team.supervision).map(|solution| (team, solution))
    };
    pilots.iter().map(solved).collect()
}

/// The solutions of all teams as one. They must share their standardiser. Its gains and its penalty are their means.
pub fn join(teams: &[(Team, Solution)]) -> Solution {
    let (first, count) = (&teams[0].1, teams.len() as f64);
    let (outputs, width) = (teams.iter().map(|(team, _)| team.outputs.len()).sum(), first.gains.len());
    let mut whole = first.clone();
    if teams.len() == 1 {
        return whole;
    }
    whole.flattery = None;
    whole.readout.coefficients.resize(outputs * width, 0.0);
    whole.readout.intercepts.resize(outputs, 0.0);
    whole.held_out = Mat::zeros(first.held_out.nrows(), outputs);
    for (team, Solution { readout, held_out, .. }) in teams {
        for ((own, &output), coefficients) in team.outputs.iter().enumerate().zip(readout.coefficients.chunks(width)) {
            whole.readout.coefficients[output * width..][..width].copy_from_slice(coefficients);
            whole.readout.intercepts[output] = readout.intercepts[own];
            whole.held_out.col_mut(output).copy_from(held_out.col(own));
        }
    }
    whole.gains =
        (0..width).map(|column| teams.iter().map(|(_, own)| own.gains[column]).sum::<f64>() / count).collect();
    whole.penalty = teams.iter().map(|(_, own)| own.penalty.powf(1.0 / count)).product();
    whole
}

/// The items that have equal keys, in the order that their keys first occur.
fn grouped<K: PartialEq, T>(keyed: impl Iterator<Item = (K, T)>) -> Vec<Vec<T>> {
    let mut groups = Vec::<(K, Vec<T>)>::new();
    for (key, item) in keyed {
        match groups.iter_mut().find(|(known, _)| *known == key) {
            Some((_, items)) => items.push(item),
            None => groups.push((key, vec![item])),
        }
    }
    groups.into_iter().map(|(_, items)| items).collect()
}

/// The held-out error of one of a team's aims, as a share of its variance.
fn unexplained(aim: &Aim, team: &Team, solution: &Solution) -> f64 {
    let (known, first) = (aim.known(), team.outputs.partition_point(|&output| output < aim.outputs.start));
    let (mut error, mut variance) = (0.0, 0.0);
    for output in 0..aim.outputs.len() {
        let mean = crate::metrics::mean(known.iter().map(|&case| aim.goal.value(case, output)));
        for &case in &known {
            error += (aim.goal.value(case, output) - solution.held_out[(case, first + output)]).powi(2);
            variance += (aim.goal.value(case, output) - mean).powi(2);
        }
    }
    if variance > 0.0 { error / variance } else { 1.0 }
}
