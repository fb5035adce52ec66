//! Cases as a walk needs them: one at a time, with the model's answer.

use fitting::Seed;
use pathlearn_runtime::familiarity::trust;
use paths::{ChunkSize, Path, Paths, Store};
use rand::seq::SliceRandom;
use rayon::prelude::*;

use crate::{Cases, Error, Model, Predictions, Task, UNFAMILIAR};

/// The most cases that an explanation looks at.
pub(super) const SAMPLE: usize = 1024;
/// The most bytes of a sample, unless it takes more to have [`FEWEST`] cases.
const SAMPLE_BYTES: usize = 32 << 20;
const FEWEST: usize = 8;

/// One case with the model's channels and times, and its prediction.
#[derive(Clone, Debug)]
pub(super) struct Answered {
    pub id: String,
    pub alone: Paths<'static>,
    pub prediction: Predictions,
    /// See [`Model::evidence`].
    pub evidence: Vec<f64>,
}

impl Answered {
    pub fn path(&self) -> Path<'_> {
        self.alone.get(0)
    }

    pub fn is_familiar(&self) -> bool {
        self.prediction.familiarity(0).is_none_or(|familiarity| familiarity >= UNFAMILIAR)
    }
}

/// At most `most` of the cases at `positions`, drawn at random and put in their order.
pub(crate) fn draw(store: &dyn Store, mut positions: Vec<usize>, most: usize, seed: Seed) -> Vec<usize> {
    positions.shuffle(&mut seed.rng());
    let fitting = store.chunks(&positions, ChunkSize { cases: most, bytes: SAMPLE_BYTES }).next().map_or(0, <[_]>::len);
    positions.truncate(fitting.max(FEWEST));
    positions.sort_unstable();
    positions
}

impl Model {
    /// The cases at `positions`, each with its prediction or the reason why it has none.
    pub(super) fn answered(
        &self,
        cases: Cases<'_>,
        positions: &[usize],
    ) -> Result<Vec<Result<Answered, Error>>, Error> {
        let aligned = self.channels.align(cases)?;
        let paths = aligned.load(positions)?;
        let answer = |(at, &case): (usize, &usize)| {
            self.answered_alone(cases.id(case), self.matched(paths.select([at]), cases, case)?.into_owned())
        };
        Ok(positions.par_iter().enumerate().map(answer).collect())
    }

    pub(super) fn answered_alone(&self, id: String, alone: Paths<'static>) -> Result<Answered, Error> {
        fitting::interrupt::check();
        let prediction = self.answer(&alone, |_| id.clone())?;
        Ok(Answered { evidence: self.evidence(&prediction), id, alone, prediction })
    }

    /// One prediction on the scale on which causes add up: values as they are, and the logarithms of probabilities.
    ///
    /// Splicing makes a case less familiar, which says nothing of its class. So the flattening is undone.
    fn evidence(&self, prediction: &Predictions) -> Vec<f64> {
        let (outputs, trust) = (prediction.of(0), prediction.familiarity(0).map_or(1.0, trust));
        match self.task() {
            Task::Classification => {
                outputs.into_iter().map(|probability| probability.max(f64::MIN_POSITIVE).ln() / trust).collect()
            }
            Task::Regression | Task::Novelty => outputs,
        }
    }
}
