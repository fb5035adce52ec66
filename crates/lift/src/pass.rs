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
    /// A model fitted on a sample. Its standardisation is final, and it has every bank that the final model needs.
    pub pilot: Lifted,
    /// The columns of its features that the final model uses.
    pub kept: Vec<usize>,
    /// The goal and weight of each case.
    pub supervision: Supervision,
    /// Cases that are held out together are summed apart from the others. This is the part that each case is added to.
    pub part_of: Vec<usize>,
    /// The number of parts.
    pub parts: usize,
}

/// What the pass gathers.
#[derive(Clone, Debug)]
pub struct Totals {
    /// Those of each part. The sums of disjoint cases add up.
    pub sums: Vec<Sums>,
    /// The pilot's squared error on each case.
    pub errors: Vec<f64>,
}

impl Pass {
    /// Goes over the cases, a chunk at a time.
    pub fn run(&self, store: &dyn Store) -> Result<Totals, Error> {
        let mut totals = Totals { sums: Vec::new(), errors: vec![0.0; store.cases()] };
        for part in 0..self.parts {
            let cases: Vec<usize> = (0..store.cases()).filter(|&case| self.part_of[case] == part).collect();
            let mut sums = Sums::new(self.kept.len(), self.supervision.goal.outputs());
            for chunk in store.chunks(&cases, ChunkSize::FIT) {
                let supervision = self.supervision.select(chunk);
                let (mut rows, errors) = self.reduce(&store.load(chunk)?, &supervision)?;
                sums.add(&mut rows, &supervision)?;
                chunk.iter().zip(errors).for_each(|(&case, error)| totals.errors[case] = error);
            }
            totals.sums.push(sums);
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
            let of_cases = features.chunks(features.len() / cases.len()).zip(&supervision.weights[batch * BATCH..]);
            for ((features, &weight), row) in of_cases.zip(rows.chunks_mut(kept.len())) {
                ridge::reduce(kept, features, weight, row);
            }
            for ((error, scores), case) in errors.iter_mut().zip(scores.chunks(goal.outputs())).zip(batch * BATCH..) {
                *error = goal.squared_error(case, scores.iter().copied());
            }
        })?;
        Ok((rows, errors))
    }
}
