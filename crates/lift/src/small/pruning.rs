//! Fits a readout on all features, and then drops the least useful in a few rounds, with a new fit after each.

use faer::Mat;
use fitting::Supervision;
use fitting::ridge::{Cases, FeatureSet, Pilot, Solution};
use fitting::teams::{self, Team};
use paths::pick;

use super::budget::Budget;
use super::catalogue::Catalogue;
use super::choice::Choice;
use super::refit::Refit;
use crate::Error;

/// A round keeps about this share of the bytes. Smaller steps gain no accuracy.
const KEPT_IN_A_ROUND: f64 = 0.5;
const MOST_ROUNDS: f64 = 4.0;

pub(super) struct Pruning<'a> {
    pub catalogue: &'a Catalogue,
    pub budget: Budget,
}

/// A readout on the chosen features, which is not yet rounded.
pub(super) struct Pruned {
    pub choice: Choice,
    /// Over all features. Its held-out outputs are those from before the choice.
    pub solution: Solution,
    /// The chosen features of each case, standardised.
    pub rows: Vec<f32>,
}

/// The readout of each team on all features.
pub(super) struct Whole {
    teams: Vec<(Team, Solution)>,
    /// All features of each case, standardised.
    rows: Vec<f32>,
}

impl Whole {
    /// `rows` have all features of each case. The first so many are `piloted`.
    pub fn fit(
        mut rows: Vec<f32>,
        piloted: usize,
        sets: &[FeatureSet],
        supervision: &Supervision,
    ) -> Result<Self, Error> {
        let cases = supervision.goal.cases();
        let width = rows.len() / cases;
        let pilot = Pilot::new(&mut rows[..piloted * width], sets)?;
        let mut teams = teams::solve(&supervision.first(piloted), &supervision.goal, |own| pilot.solve(own))?;
        drop(pilot);
        if piloted < cases {
            let standardiser = teams[0].1.readout.standardiser.clone();
            teams = teams::solve_after(&teams, &Cases::new(&mut rows, sets, standardiser, piloted), supervision)?;
        }
        for (_, Solution { readout, gains, .. }) in &mut teams {
            let constant = gains.iter_mut().zip(&readout.standardiser.scales).filter(|(_, scale)| **scale == 0.0);
            constant.for_each(|(gain, _)| *gain = 0.0);
        }
        Ok(Self { teams, rows })
    }

    /// That of all teams together.
    pub fn solution(&self) -> Solution {
        teams::join(&self.teams)
    }
}

impl Pruning<'_> {
    pub fn run(&self, Whole { mut teams, rows }: Whole) -> Result<Pruned, Error> {
        let width = teams[0].1.gains.len();
        let all_bytes = self.catalogue.bytes(&self.catalogue.all()) + width * self.budget.feature_bytes;
        let share = (self.budget.bytes.max(1) as f64 / all_bytes as f64).min(1.0);
        let mut rounds_left = share.log(KEPT_IN_A_ROUND).round().clamp(1.0, MOST_ROUNDS) as usize;
        let step = share.powf(-1.0 / rounds_left as f64);
        loop {
            rounds_left -= 1;
            let bytes = (self.budget.bytes as f64 * step.powi(rounds_left as i32)) as usize;
            let most_features = if rounds_left == 0 { self.budget.most_features } else { usize::MAX };
            let choice = Choice::new(self.catalogue, &worth(&teams), Budget { bytes, most_features, ..self.budget });
            let features = Mat::from_fn(choice.columns.len(), rows.len() / width, |at, case| {
                rows[case * width + choice.columns[at]]
            });
            for (team, solution) in &mut teams {
                let gains = pick(&solution.gains, &choice.columns);
                let refit = Refit::new(features.as_ref(), &gains, solution.penalty, &team.supervision)?;
                replace(solution, &choice.columns, refit);
            }
            if rounds_left == 0 {
                let rows = features.col_iter().flat_map(|case| case.iter().copied()).collect();
                return Ok(Pruned { choice, solution: teams::join(&teams), rows });
            }
        }
    }
}

/// What each feature is worth. Each team has the same say.
fn worth(teams: &[(Team, Solution)]) -> Vec<f64> {
    let mut worth = vec![0.0; teams[0].1.gains.len()];
    for (_, Solution { readout, gains, .. }) in teams {
        let uses = uses(&readout.coefficients, gains);
        fitting::linalg::add_scaled(&mut worth, uses.iter().sum::<f64>().max(1e-300).recip(), &uses);
    }
    worth
}

/// Each feature's part in the penalty: its squared coefficients over its gain.
fn uses(coefficients: &[f32], gains: &[f64]) -> Vec<f64> {
    let squares =
        |column: usize| coefficients[column..].iter().step_by(gains.len()).map(|&entry| f64::from(entry).powi(2));
    let of_column = |(column, &gain): (usize, &f64)| if gain > 0.0 { squares(column).sum::<f64>() / gain } else { 0.0 };
    gains.iter().enumerate().map(of_column).collect()
}

/// Puts a `refit` on some `columns` in the place of a solution's readout.
fn replace(Solution { readout, gains, .. }: &mut Solution, columns: &[usize], refit: Refit) {
    gains.fill(0.0);
    readout.coefficients.fill(0.0);
    readout.intercepts = refit.intercepts;
    for (at, &column) in columns.iter().enumerate() {
        gains[column] = refit.gains[at];
        for (output, row) in readout.coefficients.chunks_mut(gains.len()).enumerate() {
            row[column] = refit.coefficients[(at, output)];
        }
    }
}
