//! Tries each member in turn on one aim. A member joins with the share that its held-out scores earn.

use std::ops::Range;

use faer::{Mat, MatRef};
use fitting::committee::{Discriminant, Grower, Panel, Smooth, link};
use fitting::{Goal, Seed, Supervision};
use pathlearn_runtime::committee::{Input, Link, Node, Statistic, View};

use super::members::{Chosen, Member};
use super::purse::Purse;
use crate::Error;

/// The saving in summed log loss that luck could give a member. The linear model seldom helps a classifier, and a
/// network is the best of many.
const COST_OF_TREES: f64 = 0.5;
const COST_OF_LINEAR: f64 = 2.5;
const COST_OF_NETWORK: f64 = 4.0;
/// The discriminant's share is halfway between this and the best one on the held-out cases.
const USUAL_DISCRIMINANT: f64 = 0.8;
/// The trees for each fold in a round. A forest that earns no share after one round is given up.
const TREES: usize = 8;
const ROUNDS: f64 = 3.0;
/// With so many cases, half a round shows that.
const MANY_CASES: usize = 256;
/// Smaller trees are not tried.
const FEWEST_NODES: usize = 12;
/// The functional MLP takes several times as long as all the rest. From this effort on it is tried on up to so many cases.
const NETWORK_EFFORT: f64 = 2.0;
const NETWORK_CASES: usize = 3000;
/// At the default effort it is tried only for a regressor on few cases, where the curves are aligned well enough for
/// the linear member to explain this much of the variance.
const FEW_CASES: usize = 500;
const ALIGNED: f64 = 0.5;
/// A case's held-out votes come from a quarter of the trees, before those had seen all cases, so they undersell the
/// finished forest. A classifier's trees get this many times the odds that those votes earn.
const FINISHED_FOREST: f64 = 2.0;
/// This brings a network's logits to about the scale of the other members' scores.
const LOGITS_TO_SCORES: f64 = 0.1;

/// Which of the statistics a forest reads. Among many, the few that matter are seldom tried.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scope {
    /// The level and the trend of each channel and of its halves.
    Trends,
    /// All statistics of the values, down to quarters.
    Coarse,
    All,
}

impl Scope {
    fn holds(self, input: Input) -> bool {
        let Input::Interval { view, level, statistic, .. } = input else { return true };
        match self {
            Self::Trends => {
                view == View::Values && level < 2 && matches!(statistic, Statistic::Mean | Statistic::Trend)
            }
            Self::Coarse => view == View::Values && level < 3,
            Self::All => true,
        }
    }
}

/// The committee of one aim, while it is being chosen.
pub(super) struct Trial<'a> {
    supervision: &'a Supervision,
    panel: Panel<'a>,
    members: Vec<(f64, Member)>,
    effort: f64,
    seed: Seed,
    purse: Purse,
}

impl<'a> Trial<'a> {
    /// Starts from the readout, whose held-out `scores` are for the first so many cases, and its discriminant.
    pub(super) fn start(
        supervision: &'a Supervision,
        scores: Mat<f64>,
        effort: f64,
        seed: Seed,
        purse: Purse,
    ) -> Result<Self, Error> {
        let (outputs, panel) = (scores.ncols(), Panel::new(supervision, scores));
        let mut trial =
            Self { supervision, panel, members: vec![(1.0, Member::plain_ridge(outputs))], effort, seed, purse };
        // With two classes, the calibration does all that a discriminant could. Where nothing was learnt, it would
        // find only the traces that holding a case out leaves in its scores, and flatter the held-out figures.
        if outputs > 2 && trial.panel.can_judge() && trial.panel.has_learnt() {
            let Discriminant { weights, held_out } = Discriminant::fit(trial.panel.scores(), supervision, seed)?;
            let share = (trial.panel.share(held_out.as_ref(), 0.0) + USUAL_DISCRIMINANT) / 2.0;
            trial.join(share, held_out.as_ref(), Member::Ridge(weights));
        }
        Ok(trial)
    }

    /// Whether any member that reads the cases could earn a share.
    pub(super) fn has_room(&self) -> bool {
        self.purse.left > 0 && self.panel.can_judge() && self.panel.has_room(COST_OF_LINEAR)
    }

    /// Tries the members that read the centred `profiles`, which have a row a case and so many `stretches` a channel.
    pub(super) fn try_curves(&mut self, profiles: MatRef<'_, f64>, stretches: usize) -> Result<(), Error> {
        let held_out = self.try_linear(profiles, |weights| weights)?;
        let (cases, regresses) = (profiles.nrows(), !self.supervision.goal.classifies());
        let suits_network = regresses && cases <= FEW_CASES && self.panel.explained_by(held_out.as_ref()) >= ALIGNED;
        if stretches > 1 && regresses {
            // Slopes put the same linear maps under another penalty, which suits spectra whose baseline wanders.
            let has_next = |at: usize| !(at + 1).is_multiple_of(stretches);
            let slope = |case, at| if has_next(at) { profiles[(case, at + 1)] - profiles[(case, at)] } else { 0.0 };
            self.try_linear(Mat::from_fn(profiles.nrows(), profiles.ncols(), slope).as_ref(), |weights| {
                let of_slope = |at: usize, output| if has_next(at) { weights[(at, output)] } else { 0.0 };
                let of_value = |at: usize, output| {
                    at.checked_sub(1).map_or(0.0, |before| of_slope(before, output)) - of_slope(at, output)
                };
                Mat::from_fn(weights.nrows(), weights.ncols(), of_value)
            })?;
        }
        if (self.effort >= 1.0 && suits_network) || (self.effort >= NETWORK_EFFORT && cases <= NETWORK_CASES) {
            self.try_network(profiles)?;
        }
        Ok(())
    }

    /// Tries a forest of each of the `scopes` on the `statistics` of each case, which are these `inputs`.
    pub(super) fn try_trees(&mut self, statistics: &[&[f32]], inputs: &[Input], scopes: &[Scope]) {
        let (cases, rounds) = (statistics.len(), (ROUNDS * self.effort.sqrt()).round() as usize);
        for &scope in scopes {
            // Where whole trees might not fit, a regressor gets one round of smaller ones. A classifier's leaves must be pure.
            let nodes = self.purse.left / size_of::<Node>() / Grower::trees_in_round(TREES);
            let is_tight = nodes < 2 * cases * rounds && !self.supervision.goal.classifies();
            if nodes < if is_tight { FEWEST_NODES } else { cases / 4 } {
                return;
            }
            let read = inputs.iter().zip(0..).filter(|(input, _)| scope.holds(**input)).map(|(_, at)| at);
            let seed = self.seed.child(scope as u64);
            let Some(mut forest) = Grower::new(statistics, &Vec::from_iter(read), self.supervision, seed) else {
                continue;
            };
            if is_tight {
                forest.aim_at_nodes(nodes);
            }
            let first_trees = if cases >= MANY_CASES && !is_tight { TREES / 2 } else { TREES };
            forest.grow(first_trees);
            if self.panel.share(forest.held_out().as_ref(), COST_OF_TREES) > 0.0 {
                if first_trees < TREES {
                    forest.grow(TREES - first_trees);
                }
                (1..if is_tight { 1 } else { rounds }).for_each(|_| forest.grow(TREES));
                let held_out = forest.held_out();
                let mut share = self.panel.share(held_out.as_ref(), COST_OF_TREES);
                if self.supervision.goal.classifies() {
                    share = FINISHED_FOREST * share / (FINISHED_FOREST * share + 1.0 - share);
                }
                self.join(share, held_out.as_ref(), Member::Trees(forest.into_trees()));
            }
        }
    }

    /// What was chosen for these `outputs`, and the held-out scores of the whole.
    pub(super) fn finish(self, outputs: Range<usize>) -> Result<(Chosen, Mat<f64>), Error> {
        let may_link =
            self.panel.can_judge() && !self.supervision.goal.classifies() && self.purse.left >= size_of::<Link>();
        let (link, scores) =
            if may_link { link(&self.panel, self.supervision, self.seed)?.unzip() } else { (None, None) };
        Ok((Chosen { outputs, members: self.members, link }, scores.unwrap_or_else(|| self.panel.scores().to_owned())))
    }

    /// Returns its held-out scores. `on_profile` turns weights on these `inputs` into weights on the profile.
    fn try_linear(
        &mut self,
        inputs: MatRef<'_, f64>,
        on_profile: impl Fn(Mat<f64>) -> Mat<f64>,
    ) -> Result<Mat<f64>, Error> {
        let Smooth { weights, offsets, held_out } = Smooth::fit(inputs, self.supervision, self.seed)?;
        let goal = &self.supervision.goal;
        let values = || (0..goal.cases()).map(|case| goal.value(case, 0));
        let (least, greatest) = (values().fold(f64::MAX, f64::min), values().fold(f64::MIN, f64::max));
        // It may go as far beyond the training values as half their range.
        let limits = [least - (greatest - least) / 2.0, greatest + (greatest - least) / 2.0];
        let held_out =
            Mat::from_fn(held_out.nrows(), held_out.ncols(), |i, j| held_out[(i, j)].clamp(limits[0], limits[1]));
        let share = self.panel.share(held_out.as_ref(), COST_OF_LINEAR);
        if share > 0.0 {
            self.join(share, held_out.as_ref(), Member::Linear { weights: on_profile(weights), offsets, limits });
        }
        Ok(held_out)
    }

    fn try_network(&mut self, profiles: MatRef<'_, f64>) -> Result<(), Error> {
        let Supervision { goal, weights, blocks, .. } = self.supervision;
        let estimator = fmlp::Estimator { seed: self.seed, blocks: Some(blocks.clone()), ..fmlp::Estimator::default() };
        let (network, mut held_out, factor) = match goal {
            Goal::Values(values) => {
                let (network, report) = estimator.regress_coordinates(profiles, values.as_ref(), Some(weights))?;
                (network, report.held_out, 1.0)
            }
            _ => {
                let (network, _, report) =
                    estimator.classify_coordinates(profiles, &goal.strata(), goal.outputs(), Some(weights))?;
                (network, report.held_out, LOGITS_TO_SCORES)
            }
        };
        if let Some(calibration) = &held_out.calibration {
            for row in held_out.predictions.outputs.row_iter_mut() {
                for (entry, offset) in row.iter_mut().zip(calibration.offsets()) {
                    *entry = factor * (entry.max(1e-300).ln() - offset) / calibration.slope();
                }
            }
        }
        // A case that the network could not hold out keeps the scores that it has.
        let mut scores = self.panel.scores().to_owned();
        for (&case, row) in held_out.predictions.cases.iter().zip(held_out.predictions.outputs.row_iter()) {
            if case < scores.nrows() {
                scores.row_mut(case).copy_from(row);
            }
        }
        let (outputs, offsets) =
            (faer::Scale(factor) * network.outputs(), network.offsets().iter().map(|c| factor * c));
        let network =
            fmlp::Network::new(network.weights().to_owned(), network.biases().to_vec(), outputs, offsets.collect())?;
        self.join(self.panel.share(scores.as_ref(), COST_OF_NETWORK), scores.as_ref(), Member::Network(network));
        Ok(())
    }

    fn join(&mut self, share: f64, held_out: MatRef<'_, f64>, member: Member) {
        if share > 0.0 && self.purse.pay(member.bytes(), || self.panel.saving(held_out, share)) {
            self.panel.join(held_out, share);
            self.members.iter_mut().for_each(|(earlier, _)| *earlier *= 1.0 - share);
            self.members.push((share, member));
        }
    }
}
