//! The one pass that a large fit makes over all its cases. Parts of it can run anywhere, with the same result.

use fitting::Supervision;
use fitting::ridge::{self, Sums};
use pathlearn_runtime::BATCH;
use paths::{ChunkSize, Paths, Store};
use rayon::prelude::*;

use crate::Error;
use crate::model::Lifted;

/// All that the pass needs beside the cases' paths.
#[derive(Clone, Debug)]
pub struct Pass {
    /// A model fitted on a sample. Its lift and its standardisation are final.
    pub pilot: Lifted,
    /// The columns of the features that the final model uses.
    pub kept: Vec<usize>,
    /// The goal and weight of each case.
    pub supervision: Supervision,
}

/// What the pass gathers.
#[derive(Clone, Debug)]
pub struct Totals {
    /// Those of disjoint cases add up.
    pub sums: Sums,
    /// The pilot's squared error on each case.
    pub errors: Vec<f64>,
}

impl Pass {
    /// The totals of no cases.
    pub fn nothing(&self) -> Totals {
        Totals { sums: Sums::new(self.kept.len(), self.supervision.goal.outputs()), errors: Vec::new() }
    }

    /// Goes over the cases, a chunk at a time.
    pub fn run(&self, store: &dyn Store) -> Result<Totals, Error> {
        let mut totals = self.nothing();
        for chunk in store.chunks(&Vec::from_iter(0..store.cases()), ChunkSize::FIT) {
            let supervision = self.supervision.select(chunk);
            let (mut rows, errors) = self.reduce(&store.load(chunk)?, &supervision)?;
            totals.sums.add(&mut rows, &supervision)?;
            totals.errors.extend(errors);
        }
        Ok(totals)
    }

    /// The kept features of some cases, a row a case.
    pub(crate) fn rows(&self, store: &dyn Store, cases: &[usize]) -> Result<Vec<f32>, Error> {
        let mut rows = Vec::with_capacity(cases.len() * self.kept.len());
        for chunk in store.chunks(cases, ChunkSize::FIT) {
            rows.extend(self.reduce(&store.load(chunk)?, &self.supervision.select(chunk))?.0);
        }
        Ok(rows)
    }

    /// The kept features of each case, and the pilot's squared error on it.
    fn reduce(&self, paths: &Paths<'_>, supervision: &Supervision) -> Result<(Vec<f32>, Vec<f64>), Error> {
        let (pilot, kept, goal) = (self.pilot.view(), &self.kept, &supervision.goal);
        let (mut rows, mut errors) = (vec![0.0; paths.len() * kept.len()], vec![0.0; paths.len()]);
        let batches = rows.par_chunks_mut(BATCH * kept.len()).zip(errors.par_chunks_mut(BATCH)).enumerate();
        self.pilot.each_batch(paths, batches, |cases, scratch, (batch, (rows, errors))| {
            let mut scores = vec![0.0; cases.len() * goal.outputs()];
            let features = pilot.scores(cases, scratch, &mut scores);
            for (features, row) in features.chunks(features.len() / cases.len()).zip(rows.chunks_mut(kept.len())) {
                ridge::reduce(kept, features, row);
            }
            for ((error, scores), case) in errors.iter_mut().zip(scores.chunks(goal.outputs())).zip(batch * BATCH..) {
                *error = goal.squared_error(case, scores.iter().copied());
            }
        })?;
        Ok((rows, errors))
    }
}
