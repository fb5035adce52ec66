//! The parts into which an explanation divides a case, and the orders in which a walk takes them.

use fitting::Rng;
use paths::Path;
use rand::RngExt;
use rand::seq::SliceRandom;

/// The fewest observations that a stretch should hold.
const STRETCH_POINTS: usize = 3;

/// Numbers the parts of a case: the stretches of each channel in turn, then the covariates, and last the duration.
#[derive(Clone, Copy, Debug)]
pub(super) struct Parts {
    pub channels: usize,
    pub stretches: usize,
    pub covariates: usize,
}

/// How many stretches suit a case of this `length`.
pub(super) fn stretches_in(length: usize, most: usize) -> usize {
    (length / STRETCH_POINTS).clamp(1, most)
}

impl Parts {
    pub fn of(path: Path<'_>, stretches: usize) -> Self {
        Self { channels: path.channel_count(), stretches, covariates: path.covariates().len() }
    }

    pub fn stretch(self, channel: usize, stretch: usize) -> usize {
        channel * self.stretches + stretch
    }

    pub fn covariate(self, covariate: usize) -> usize {
        self.channels * self.stretches + covariate
    }

    pub fn duration(self) -> usize {
        self.covariate(self.covariates)
    }

    pub fn count(self) -> usize {
        self.duration() + 1
    }

    /// The inputs in which two cases differ, in a random order, each as a list of its parts. An input is a channel,
    /// a covariate or the duration.
    pub fn shuffled(self, a: Path<'_>, b: Path<'_>, rng: &mut Rng) -> Vec<Vec<usize>> {
        let channels = (0..self.channels).filter(|&channel| a.channel(channel) != b.channel(channel));
        let mut inputs = Vec::from_iter(channels.map(|channel| {
            let mut parts = Vec::from_iter((0..self.stretches).map(|stretch| self.stretch(channel, stretch)));
            shuffle_in_runs(&mut parts, rng);
            parts
        }));
        let differs = |&covariate: &usize| a.covariates()[covariate].to_bits() != b.covariates()[covariate].to_bits();
        inputs.extend((0..self.covariates).filter(differs).map(|covariate| vec![self.covariate(covariate)]));
        if a.duration() != b.duration() {
            inputs.push(vec![self.duration()]);
        }
        inputs.shuffle(rng);
        inputs
    }
}

/// Cuts the stretches in two at a random place, swaps the sides or not, and does the same with each side. Neighbours
/// then tend to be taken together, so a spliced curve has few seams and still looks like a case.
fn shuffle_in_runs(stretches: &mut [usize], rng: &mut Rng) {
    if stretches.len() < 2 {
        return;
    }
    let cut = rng.random_range(1..stretches.len());
    let (early, late) = stretches.split_at_mut(cut);
    shuffle_in_runs(early, rng);
    shuffle_in_runs(late, rng);
    if rng.random() {
        stretches.rotate_left(cut);
    }
}
