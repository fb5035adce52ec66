//! The readout of a fit with too many cases to hold: a pilot on some, then sums over all.

use fitting::folds::Fold;
use fitting::ridge::{self, Design, Keep, Pilot, Solution, Sums};
use fitting::teams::{self, Team};
use fitting::{Blocks, HeldOut, Supervision};

use crate::Error;
use crate::familiar::Solved;
use crate::fit::{Fit, PILOT, SAMPLED, TEAMS_A_PASS};
use crate::model::Lifted;
use crate::pass::{Pass, Totals};
use crate::sampling::with_rare_classes;
use crate::thinning;

/// So many cases on which the pilot errs most are held out too, to find mislabelled ones.
const WORST: usize = 128;
/// The cases that are scored where whole folds are held out.
const SAMPLED_IN_FOLDS: usize = 4096;

/// The cases that are held out, and how many each stands for.
struct Sample {
    cases: Vec<usize>,
    counts: Vec<f64>,
}

impl Fit<'_> {
    pub(crate) fn solve_large<E: From<Error>>(&self, run: impl Fn(&Pass) -> Result<Totals, E>) -> Result<Solved, E> {
        let pilot = self.pilot();
        let (whole, designs) = self.plan(&pilot)?;
        let (mut sample, mut solutions, mut rows) = (None, Vec::new(), Vec::new());
        for designs in designs.chunks(TEAMS_A_PASS) {
            let pass = self.pass(&whole, designs.iter().map(|(team, design)| (team, design.kept())))?;
            let Totals { sums, errors } = run(&pass)?;
            let sample = sample.get_or_insert_with(|| match self.folds {
                Some(_) => self.sample_at_even_steps(),
                None => self.sample_with_worst(errors, &pilot, &whole),
            });
            rows = pass.rows(self.store, &sample.cases)?;
            for (((team, design), sums), rows) in designs.iter().zip(sums).zip(&rows) {
                solutions.push((team.clone(), self.solve_team(team, design, sums, rows, sample)?));
            }
        }
        let Sample { cases, counts } = sample.expect("a goal has at least one team");
        if designs.len() > 1 {
            rows = self.pass(&whole, [(&designs[0].0, whole.kept())].into_iter())?.rows(self.store, &cases)?;
        }
        let solution = teams::join(&solutions);
        let mut held_out = HeldOut { cases, outputs: solution.held_out.clone(), counts };
        if let Some(folds) = &self.folds {
            held_out.restore_shares(&self.supervision, &Blocks::by_key(fold_of(folds, self.order.len())));
        }
        Ok(Solved { solution, held_out, columns: whole.kept().to_vec(), rows: ridge::restore(rows.swap_remove(0)) })
    }

    /// The cases that are fitted first.
    pub(crate) fn pilot(&self) -> Vec<usize> {
        self.sample(PILOT.min(self.order.len() / 2), 0.5)
    }

    /// Fits the `pilot` cases, which fixes the standardisation and the features to keep. Returns the design for all aims
    /// together, and that of each team.
    fn plan(&self, pilot: &[usize]) -> Result<(Design, Vec<(Team, Design)>), Error> {
        let keep = if self.folds.is_some() { Keep::EvenSpread } else { Keep::MostUsed };
        let (sets, mut rows) = (self.lift.feature_sets(), self.features(pilot)?);
        let problem = Pilot::new(&mut rows, &sets)?;
        let solve = |own: &Supervision| match self.budget {
            // A small model's features are chosen already.
            Some(_) => problem.solve(own),
            None => thinning::solve(&self.lift, &problem, own),
        };
        let mut solved = teams::solve(&self.supervision.select(pilot), &self.supervision.goal, solve)?;
        let whole = Design::new(teams::join(&solved), self.size, keep);
        if self.budget.is_some() && solved.len() > 1 {
            // It has room for only so many features, which its teams must share.
            for column in (0..self.lift.width()).filter(|column| whole.kept().binary_search(column).is_err()) {
                solved.iter_mut().for_each(|(_, solution)| solution.gains[column] = 0.0);
            }
        }
        let design =
            |(team, solution): (Team, Solution)| (team.on(&self.supervision), Design::new(solution, self.size, keep));
        Ok((whole, solved.into_iter().map(design).collect()))
    }

    /// The pass for some `teams`, each with the columns that it keeps.
    fn pass<'t>(
        &self,
        whole: &Design,
        teams: impl Iterator<Item = (&'t Team, &'t [usize])> + Clone,
    ) -> Result<Pass, Error> {
        let pilot = Lifted::new(self.lift.clone(), whole.pilot().clone(), self.in_units(), None)?;
        let (pilot, columns) =
            pilot.without_idle_banks(&Vec::from_iter(teams.clone().flat_map(|(_, kept)| kept).copied()))?;
        let mut columns = columns.into_iter();
        let teams = teams.map(|(team, kept)| (team.clone(), columns.by_ref().take(kept.len()).collect())).collect();
        let part_of =
            self.folds.as_ref().map_or_else(|| vec![0; self.order.len()], |folds| parts(folds, self.order.len()));
        let parts = part_of.iter().fold(self.folds.as_ref().map_or(1, Vec::len), |parts, &part| parts.max(part + 1));
        Ok(Pass { pilot, teams, part_of, parts })
    }

    /// The cases on which the pilot errs most, and a sample of those others that it did not see.
    fn sample_with_worst(&self, mut errors: Vec<f64>, pilot: &[usize], design: &Design) -> Sample {
        let (goal, lone) = (&self.supervision.goal, self.supervision.blocks.lone_cases());
        let mut in_pilot = vec![false; errors.len()];
        for (row, &case) in pilot.iter().enumerate() {
            errors[case] = goal.squared_error(case, design.held_out().row(row).iter().copied());
            in_pilot[case] = true;
        }
        let mut ranked: Vec<usize> = self.order.iter().copied().filter(|&case| lone[case]).collect();
        ranked.sort_by(|&a, &b| errors[b].total_cmp(&errors[a]));
        let mut is_worst = vec![false; errors.len()];
        ranked.iter().take(WORST).for_each(|&case| is_worst[case] = true);
        let mut others: Vec<usize> = self.order.iter().copied().filter(|&case| lone[case] && !is_worst[case]).collect();
        others.sort_by_key(|&case| in_pilot[case]);
        let unseen = others.iter().filter(|&&case| !in_pilot[case]).count();
        let sample = with_rare_classes(&others, goal, SAMPLED.min(unseen), 1.0);
        let (cases, counts): (Vec<_>, Vec<_>) =
            ranked.iter().take(WORST).map(|&case| (case, 1.0)).chain(sample).unzip();
        Sample { cases, counts }
    }

    /// Cases at even steps cover every block, and keep a recording's windows in a sequence.
    fn sample_at_even_steps(&self) -> Sample {
        let step = self.order.len().div_ceil(SAMPLED_IN_FOLDS);
        let mut order: Vec<usize> = (0..self.order.len()).collect();
        order.sort_by_key(|case| case % step);
        let sample = with_rare_classes(&order, &self.supervision.goal, order.len().div_ceil(step), 1.0);
        let (cases, counts): (Vec<_>, Vec<_>) = sample.into_iter().unzip();
        Sample { cases, counts }
    }

    /// Solves from a team's `sums`, leaving out each case of the sample or else each fold. `rows` are the sample's.
    fn solve_team(
        &self,
        team: &Team,
        design: &Design,
        mut sums: Vec<Sums>,
        rows: &[f32],
        sample: &Sample,
    ) -> Result<Solution, Error> {
        let sampled = team.supervision.of_sample(&sample.cases, &sample.counts);
        let Some(folds) = &self.folds else { return Ok(design.solve(sums.remove(0), rows, &sampled)?) };
        let (fold_of, mut tested) = (fold_of(folds, self.order.len()), vec![Vec::new(); folds.len()]);
        sample.cases.iter().enumerate().for_each(|(row, &case)| tested[fold_of[case]].push(row));
        Ok(design.solve_by_folds(sums, &tested, rows, &sampled)?)
    }
}

/// The fold that tests each of so many cases.
fn fold_of(folds: &[Fold], cases: usize) -> Vec<usize> {
    let mut fold_of = vec![0; cases];
    folds.iter().enumerate().for_each(|(at, fold)| fold.test.iter().for_each(|&case| fold_of[case] = at));
    fold_of
}

/// As [`fold_of`], but a case that borders another fold gets a part after the folds', which none trains on.
fn parts(folds: &[Fold], cases: usize) -> Vec<usize> {
    let (part_of, mut trained_on) = (fold_of(folds, cases), vec![0; cases]);
    folds.iter().flat_map(|fold| &fold.train).for_each(|&case| trained_on[case] += 1);
    (0..cases).map(|case| if trained_on[case] + 1 < folds.len() { folds.len() } else { part_of[case] }).collect()
}
