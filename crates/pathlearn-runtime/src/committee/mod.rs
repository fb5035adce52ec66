//! The members that join the ridge readout, where held-out cases showed that they make up for what it misses.
//!
//! A tree's answer jumps at each threshold, and a weight function can magnify rounding. So all that is computed here
//! is summed in a fixed order without fused operations, and has the same bits on every processor.

mod forest;
mod intervals;
mod link;
mod network;
mod shared;
#[cfg(test)]
mod tests;

pub use forest::{Forest, Forests, Node, vote_score};
pub use intervals::{Input, Intervals, MAX_LEVELS, Statistic, View};
pub use link::{KNOTS, Link};
pub use network::{Network, Profile};

use self::shared::{are_moderate, ordered_dot};
use crate::case::Case;
use crate::flaw::Flaw;
use crate::lift::Lift;
use crate::parts::{FULL, MEDIUM};

/// What turns the readout's scores into the model's. The default leaves them as they are.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Committee<'a> {
    /// A row for each output: its weight on each of the readout's scores, and then a constant. It may be empty.
    pub mixing: &'a [f32],
    /// Its outputs are added to those.
    pub network: Option<Network<'a>>,
    /// So are theirs.
    pub forests: Option<Forests<'a>>,
    /// Each sum then goes through its own link, if there are any.
    pub links: &'a [Link],
}

impl Committee<'_> {
    /// Refuses members that are not for this `lift` and so many `outputs`, or whose numbers could overflow.
    pub fn check(&self, lift: &Lift<'_>, outputs: usize) -> Result<(), Flaw> {
        let Self { network, forests, links, .. } = self.built();
        let is_square = outputs.checked_mul(outputs + 1) == Some(self.mixing.len());
        Flaw::unless(self.mixing.is_empty() || is_square, "the committee mixes another number of outputs")?;
        Flaw::unless(are_moderate(self.mixing), "a weight of the committee is too large")?;
        Flaw::unless(links.is_empty() || links.len() == outputs, "some output has no link")?;
        links.iter().try_for_each(Link::check)?;
        network.iter().try_for_each(|network| network.check(&lift.first.grid, outputs))?;
        forests.iter().try_for_each(|forests| forests.check(lift, outputs))
    }

    /// The numbers of scratch space that [`Self::apply`] needs.
    pub fn room(&self, lift: &Lift<'_>, outputs: usize) -> usize {
        let Self { network, forests, .. } = self.built();
        let for_network = network.map_or(0, |network| network.room(&lift.first.grid));
        let for_forests = forests.map_or(0, |forests| forests.room(lift, outputs));
        for_network.max(for_forests).max(outputs)
    }

    /// Turns the readout's `scores` of one case into the committee's.
    pub fn apply(&self, lift: &Lift<'_>, case: Case<'_>, scratch: &mut [f32], scores: &mut [f64]) {
        let Self { network, forests, links, .. } = self.built();
        if !self.mixing.is_empty() {
            let own = &mut scratch[..scores.len()];
            own.iter_mut().zip(&*scores).for_each(|(own, &score)| *own = score as f32);
            for (score, row) in scores.iter_mut().zip(self.mixing.chunks(own.len() + 1)) {
                *score = f64::from(ordered_dot(&row[..own.len()], own) + row[own.len()]);
            }
        }
        if let Some(network) = &network {
            network.add(&lift.first.grid, case, scratch, scores);
        }
        if let Some(forests) = &forests {
            forests.add(lift, case, scratch, scores);
        }
        scores.iter_mut().zip(links).for_each(|(score, link)| *score = link.apply(*score));
    }

    /// Its members. This lets a build leave out the code for some of them.
    #[inline(always)]
    fn built(&self) -> Self {
        let (network, forests) = if FULL { (self.network, self.forests) } else { (None, None) };
        Self { network, forests, links: if MEDIUM { self.links } else { &[] }, ..*self }
    }
}
