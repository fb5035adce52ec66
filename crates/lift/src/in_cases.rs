//! The readout of a fit that can hold all its cases. A pilot on some of them weighs the features, and drops the banks
//! that are not worth their time. So the other cases are lifted by only those that stay.

use fitting::ridge::{Cases, Pilot, Solution};
use fitting::teams::{self, Team};
use fitting::{HeldOut, Supervision};
use rayon::prelude::*;

use crate::case::blank_rows;
use crate::familiar::Solved;
use crate::fit::Fit;
use crate::small::catalogue::Catalogue;
use crate::{Error, thinning};

/// That of each team.
type Solutions = Vec<(Team, Solution)>;

impl Fit<'_> {
    pub(crate) fn solve_in_cases(&mut self) -> Result<Solved, Error> {
        let (order, piloted) = self.pilot_first();
        let (sets, supervision) = (self.lift.feature_sets(), self.supervision.select(&order));
        let mut rows = self.features(&order[..piloted])?;
        let pilot = Pilot::new(&mut rows, &sets)?;
        // A value can be predicted so closely that each bank lowers its error.
        let thins = supervision.goal.classifies();
        let solve = |own: &Supervision| if thins { thinning::solve(&self.lift, &pilot, own) } else { pilot.solve(own) };
        let mut teams = teams::solve(&supervision.first(piloted), &supervision.goal, solve)?;
        drop(pilot);
        if piloted < order.len() {
            (teams, rows) = self.solve_after(teams, rows, &order[piloted..], &supervision)?;
        }
        let solution = teams::join(&teams);
        let mut held_out = HeldOut::new(order, solution.held_out.clone());
        held_out.counts.fill(self.store.cases() as f64 / self.order.len() as f64);
        held_out.restore_shares(&self.supervision, &self.supervision.blocks);
        Ok(Solved { solution, held_out, columns: (0..self.lift.width()).collect(), rows })
    }

    /// All cases, starting with those of the pilot, and the number of those.
    pub(crate) fn pilot_first(&self) -> (Vec<usize>, usize) {
        let mut order = self.sample(Pilot::size(&self.supervision.goal, self.order.len()), 1.0);
        let (piloted, mut is_taken) = (order.len(), vec![false; self.store.cases()]);
        order.iter().for_each(|&case| is_taken[case] = true);
        order.extend(self.order.iter().filter(|&&case| !is_taken[case]));
        (order, piloted)
    }

    /// Narrows the lift to the banks that the `pilots` use, and solves on the pilot's cases and the `others`.
    /// Returns the standardised rows of all, as `pilot_rows` has them of the first.
    fn solve_after(
        &mut self,
        pilots: Solutions,
        pilot_rows: Vec<f32>,
        others: &[usize],
        supervision: &Supervision,
    ) -> Result<(Solutions, Vec<f32>), Error> {
        let (catalogue, full_width) = (Catalogue::of(&self.lift), self.lift.width());
        let is_used = |column: usize| pilots.iter().any(|(_, pilot)| pilot.gains[column] > 0.0);
        let staying = catalogue.in_use(&Vec::from_iter((0..full_width).map(is_used)));
        self.lift = staying.of(&self.lift)?;
        let columns = catalogue.sources(&staying, &self.lift);
        let pilots = Vec::from_iter(pilots.into_iter().map(|(team, pilot)| (team, pilot.select(&columns))));

        let (piloted, width) = (pilot_rows.len() / full_width, columns.len());
        let mut rows = blank_rows(piloted + others.len(), width);
        let (of_pilot, of_others) = rows.split_at_mut(piloted * width);
        let runs = Vec::from_iter(columns.chunk_by(|a, b| a + 1 == *b));
        of_pilot.par_chunks_mut(width).zip(pilot_rows.par_chunks(full_width)).for_each(|(mut narrow, full)| {
            for run in &runs {
                narrow.split_off_mut(..run.len()).unwrap_or_default().copy_from_slice(&full[run[0]..][..run.len()]);
            }
        });
        drop(pilot_rows);
        self.lift.write_features(self.store, others, of_others)?;

        let sets = self.lift.feature_sets();
        let cases = Cases::new(&mut rows, &sets, pilots[0].1.readout.standardiser.clone(), piloted);
        Ok((teams::solve_after(&pilots, &cases, supervision)?, rows))
    }
}
