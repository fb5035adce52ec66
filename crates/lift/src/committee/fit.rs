//! Choosing the committee of a fitted readout.

use std::collections::BTreeMap;

use faer::Mat;
use fitting::committee::MAX_CASES;
use fitting::{Aim, HeldOut, Seed, Supervision};
use paths::{Store, pick};
use rayon::prelude::*;

use super::members::{MemberKind, assemble};
use super::owned::Committee;
use super::purse::Purse;
use super::sample::Reading;
use super::trial::{Scope, Trial};
use crate::Error;
use crate::lift::Lift;

/// A readout with more outputs stands alone.
const MAX_OUTPUTS: usize = 256;
/// Cases with more inputs than this get no member that reads them.
const MAX_INPUTS: usize = 1 << 14;

/// All that the members are fitted on.
pub(crate) struct Candidates<'a> {
    pub(crate) store: &'a dyn Store,
    pub(crate) supervision: &'a Supervision,
    /// The cases that take part, in random order.
    pub(crate) order: &'a [usize],
    /// The channels that tell of the goal.
    pub(crate) channels: &'a [u32],
    pub(crate) effort: f64,
    pub(crate) seed: Seed,
}

impl Candidates<'_> {
    /// About the most bytes that [`Self::choose`] needs if so many cases are `held_out`.
    pub(crate) fn bytes(&self, lift: &Lift, held_out: usize) -> usize {
        let reading = Reading::new(lift.view(), self.channels);
        let cases = reading.most_cases(self.effort).max(held_out).min(self.order.len());
        let aims_at_once = self.supervision.goal.aims().len().min(rayon::current_num_threads());
        // The rows, an aim's own copy of them, and its trees.
        cases * (4 * reading.width().min(MAX_INPUTS) * (1 + 2 * aims_at_once) + 4096 * aims_at_once)
    }

    /// Tries each member, and turns the readout's `held_out` scores into the committee's. Beside the committee, it
    /// returns the share of each kind of member, as a mean over the aims.
    pub(crate) fn choose(
        &self,
        lift: &Lift,
        held_out: &mut HeldOut,
        purse: Purse,
    ) -> Result<(Committee, Vec<(MemberKind, f64)>), Error> {
        // Each aim knows the bytes of its own members only roughly, so the whole is measured.
        let mut offered = purse;
        loop {
            let mut with_members = held_out.clone();
            let (committee, shares) = self.try_members(lift, &mut with_members, offered)?;
            if committee.view().bytes() <= purse.left {
                *held_out = with_members;
                return Ok((committee, shares));
            }
            offered.left = offered.left / 3 * 2;
        }
    }

    fn try_members(
        &self,
        lift: &Lift,
        held_out: &mut HeldOut,
        purse: Purse,
    ) -> Result<(Committee, Vec<(MemberKind, f64)>), Error> {
        if self.supervision.goal.outputs() > MAX_OUTPUTS {
            return Ok((Committee::default(), vec![(MemberKind::Ridge, 1.0)]));
        }
        let reading = Reading::new(lift.view(), self.channels);
        let cases = reading.choose(self.store, self.order, held_out, self.effort);
        let supervision = self.supervision.of_sample(&cases, &held_out.counts);
        let aims = supervision.goal.aims();
        let of_aims: Vec<Supervision> = aims.iter().map(|aim| supervision.of_aim(aim)).collect();
        let in_sample = HeldOut::new((0..held_out.cases.len()).collect(), held_out.outputs.clone());
        let purse = Purse { left: purse.left / aims.len(), ..purse };
        let start =
            |(aim, own): (&Aim, _)| Trial::start(own, in_sample.of_aim(aim).1.outputs, self.effort, self.seed, purse);
        let mut trials: Vec<Trial<'_>> = aims.par_iter().zip(&of_aims).map(start).collect::<Result<_, _>>()?;

        let mut centres = Vec::new();
        if trials.iter().any(Trial::has_room) && reading.width() <= MAX_INPUTS && cases.len() <= MAX_CASES {
            let rows = reading.rows(self.store, &cases)?;
            let split = rows.chunks(reading.width()).map(|row| row.split_at(reading.statistics()));
            let (statistics, profiles): (Vec<&[f32]>, Vec<&[f32]>) = split.unzip();
            centres = means(&profiles);
            let inputs: Vec<_> = reading.intervals.layout(&reading.lift).collect();
            let scopes: &[Scope] = match supervision.goal.classifies() {
                false => &[Scope::Trends, Scope::Coarse, Scope::All],
                true if lift.parts().covariates.is_empty() => &[Scope::All],
                true => &[Scope::Trends, Scope::All],
            };
            trials.par_iter_mut().zip(&aims).filter(|(trial, _)| trial.has_room()).try_for_each(|(trial, aim)| {
                let known = aim.known();
                let centred = |row: usize, at: usize| f64::from(profiles[known[row]][at] - centres[at]);
                let stretches = centres.len() / reading.profile.channels.len();
                trial.try_curves(Mat::from_fn(known.len(), centres.len(), centred).as_ref(), stretches)?;
                trial.try_trees(&pick(&statistics, &known), &inputs, scopes);
                Ok::<_, Error>(())
            })?;
        }

        let (mut chosen, mut shares) = (Vec::new(), BTreeMap::new());
        for (trial, aim) in trials.into_iter().zip(&aims) {
            let (own, scores) = trial.finish(aim.outputs.clone())?;
            for (row, scores) in aim.known().into_iter().zip(scores.row_iter()) {
                held_out.outputs.as_mut().get_mut(row, aim.outputs.clone()).copy_from(scores);
            }
            for (share, member) in &own.members {
                *shares.entry(member.kind()).or_insert(0.0) += share / aims.len() as f64;
            }
            chosen.push(own);
        }
        Ok((assemble(chosen, &reading, &centres), shares.into_iter().collect()))
    }
}

fn means(rows: &[&[f32]]) -> Vec<f32> {
    let mut sums = vec![0.0; rows[0].len()];
    rows.iter().for_each(|row| sums.iter_mut().zip(*row).for_each(|(sum, &value)| *sum += f64::from(value)));
    sums.iter().map(|sum| (sum / rows.len() as f64) as f32).collect()
}
