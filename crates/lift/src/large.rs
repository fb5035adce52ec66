//! The readout of a fit with too many cases to hold: a pilot on some, then sums over all.

use fitting::folds::Fold;
use fitting::ridge::{self, Design, Keep, Problem};
use fitting::{Blocks, HeldOut, Supervision};

use crate::Error;
use crate::covariates::with_every_level;
use crate::familiar::Solved;
use crate::fit::{Fit, PILOT, SAMPLED};
use crate::model::Lifted;
use crate::pass::{Pass, Totals};
use crate::sampling::with_rare_classes;
use crate::thinning;

/// So many cases on which the pilot errs most are held out too, to find mislabelled ones.
const WORST: usize = 128;
/// The cases that are scored where whole folds are held out.
const SAMPLED_IN_FOLDS: usize = 4096;

impl Fit<'_> {
    pub(crate) fn solve_large<E: From<Error>>(
        &self,
        run: impl FnOnce(&Pass) -> Result<Totals, E>,
    ) -> Result<Solved, E> {
        let pilot = self.pilot();
        let (design, pass) = self.plan_pass(&pilot)?;
        Ok(match &self.folds {
            Some(folds) => self.solve_by_folds(&design, &pass, run(&pass)?, folds)?,
            None => self.solve_in_features(&design, &pass, run(&pass)?, &pilot)?,
        })
    }

    /// The cases that are fitted first.
    pub(crate) fn pilot(&self) -> Vec<usize> {
        let pilot = with_rare_classes(&self.order, &self.supervision.goal, PILOT.min(self.order.len() / 2), 0.5);
        let pilot = pilot.into_iter().map(|(case, _)| case).collect();
        with_every_level(pilot, &self.order, self.store, &self.lift.parts().covariates)
    }

    /// Fits the `pilot` cases, which fixes the standardisation and the features to keep.
    fn plan_pass(&self, pilot: &[usize]) -> Result<(Design, Pass), Error> {
        let keep = if self.folds.is_some() { Keep::EvenSpread } else { Keep::MostUsed };
        let (sets, supervision) = (self.lift.feature_sets(), self.supervision.select(pilot));
        let mut rows = self.features(pilot)?;
        let problem = Problem::of_sample(&mut rows, &sets, self.order.len())?;
        let solution = match self.budget {
            // A small model's features are chosen already.
            Some(_) => problem.weigh(&supervision)?.solve(&vec![true; self.lift.width()])?,
            None => thinning::solve(&self.lift, &problem, &supervision)?,
        };
        let design = Design::new(solution, self.size, keep);
        let pilot = Lifted::new(self.lift.clone(), design.pilot().clone(), self.in_units(), None)?;
        let (pilot, kept) = pilot.without_idle_banks(design.kept())?;
        let part_of =
            self.folds.as_ref().map_or_else(|| vec![0; self.order.len()], |folds| parts(folds, self.order.len()));
        let pass = Pass {
            pilot,
            kept,
            supervision: self.supervision.clone(),
            parts: part_of.iter().fold(self.folds.as_ref().map_or(1, Vec::len), |parts, &part| parts.max(part + 1)),
            part_of,
        };
        Ok((design, pass))
    }

    /// Leaves out the cases on which the pilot errs most, and a sample of those others that it did not see.
    fn solve_in_features(
        &self,
        design: &Design,
        pass: &Pass,
        Totals { mut sums, mut errors }: Totals,
        pilot: &[usize],
    ) -> Result<Solved, Error> {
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
        let rows = pass.rows(self.store, &cases)?;
        let solution = design.solve(sums.remove(0), &rows, &self.sampled(&cases, &counts))?;
        let held_out = HeldOut { cases, outputs: solution.held_out.clone(), counts };
        Ok(Solved { solution, held_out, columns: design.kept().to_vec(), rows: ridge::restore(rows) })
    }

    /// Leaves out each fold, and scores a sample of its cases.
    fn solve_by_folds(&self, design: &Design, pass: &Pass, totals: Totals, folds: &[Fold]) -> Result<Solved, Error> {
        let mut fold_of = vec![0; self.order.len()];
        folds.iter().enumerate().for_each(|(at, fold)| fold.test.iter().for_each(|&case| fold_of[case] = at));
        // Cases at even steps cover every block, and keep a recording's windows in a sequence.
        let step = self.order.len().div_ceil(SAMPLED_IN_FOLDS);
        let mut order: Vec<usize> = (0..self.order.len()).collect();
        order.sort_by_key(|case| case % step);
        let sample = with_rare_classes(&order, &self.supervision.goal, order.len().div_ceil(step), 1.0);
        let (cases, counts): (Vec<_>, Vec<_>) = sample.into_iter().unzip();
        let mut tested = vec![Vec::new(); folds.len()];
        cases.iter().enumerate().for_each(|(row, &case)| tested[fold_of[case]].push(row));
        let rows = pass.rows(self.store, &cases)?;
        let solution = design.solve_by_folds(totals.sums, &tested, &rows, &self.sampled(&cases, &counts))?;
        let mut held_out = HeldOut { cases, outputs: solution.held_out.clone(), counts };
        held_out.restore_shares(&self.supervision, &Blocks::by_key(fold_of));
        Ok(Solved { solution, held_out, columns: design.kept().to_vec(), rows: ridge::restore(rows) })
    }

    /// The supervision of a sample, in which each case's error counts for as many cases as it stands for.
    fn sampled(&self, cases: &[usize], counts: &[f64]) -> Supervision {
        let mut sample = self.supervision.select(cases);
        sample.validation_weights.iter_mut().zip(counts).for_each(|(weight, count)| *weight *= count);
        sample
    }
}

/// The fold that tests each case. A case that borders another fold gets a part after the folds', which none trains on.
fn parts(folds: &[Fold], cases: usize) -> Vec<usize> {
    let (mut part_of, mut trained_on) = (vec![0; cases], vec![0; cases]);
    for (at, fold) in folds.iter().enumerate() {
        fold.test.iter().for_each(|&case| part_of[case] = at);
        fold.train.iter().for_each(|&case| trained_on[case] += 1);
    }
    (0..cases).map(|case| if trained_on[case] + 1 < folds.len() { folds.len() } else { part_of[case] }).collect()
}
