//! The pass that a large fit makes over all its cases. Parts of it can run anywhere, with the same result.

use fitting::ridge::{self, Sums};
use fitting::teams::Team;
use pathlearn_runtime::BATCH;
use paths::{ChunkSize, Store};
use rayon::prelude::*;

use crate::Error;
use crate::model::Lifted;

/// All that the pass needs beside the cases' paths.
#[derive(Clone, Debug)]
pub struct Pass {
    /// A model fitted on a sample. Its standardisation is final, and it has every bank that the final model needs.
    pub pilot: Lifted,
    /// Each team of aims, with the columns of the pilot's features that its readout uses. One target is one team.
    pub teams: Vec<(Team, Vec<usize>)>,
    /// Cases that are held out together are summed apart from the others. This is the part that each case is added to.
    pub part_of: Vec<usize>,
    /// The number of parts.
    pub parts: usize,
}

/// What the pass gathers.
#[derive(Clone, Debug)]
pub struct Totals {
    /// For each team, those of each part. The sums of disjoint cases add up.
    pub sums: Vec<Vec<Sums>>,
    /// The pilot's squared error on each case.
    pub errors: Vec<f64>,
}

impl Pass {
    /// Goes over the cases, a chunk at a time.
    pub fn run(&self, store: &dyn Store) -> Result<Totals, Error> {
        let blank = |(team, kept): &(Team, Vec<usize>)| vec![Sums::new(kept.len(), team.outputs.len()); self.parts];
        let mut totals = Totals { sums: self.teams.iter().map(blank).collect(), errors: vec![0.0; store.cases()] };
        for part in 0..self.parts {
            let cases: Vec<usize> = (0..store.cases()).filter(|&case| self.part_of[case] == part).collect();
            for chunk in store.chunks(&cases, ChunkSize::FIT) {
                let (rows, errors) = self.reduce(store, chunk)?;
                for (((team, _), sums), mut rows) in self.teams.iter().zip(&mut totals.sums).zip(rows) {
                    sums[part].add(&mut rows, &team.supervision.select(chunk))?;
                }
                chunk.iter().zip(errors).for_each(|(&case, error)| totals.errors[case] = error);
            }
        }
        Ok(totals)
    }

    /// For each team, its kept features of some cases, a row a case.
    pub(crate) fn rows(&self, store: &dyn Store, cases: &[usize]) -> Result<Vec<Vec<f32>>, Error> {
        let mut all = Vec::from_iter(self.teams.iter().map(|(_, kept)| Vec::with_capacity(cases.len() * kept.len())));
        for chunk in store.chunks(cases, ChunkSize::FIT) {
            all.iter_mut().zip(self.reduce(store, chunk)?.0).for_each(|(all, rows)| all.extend(rows));
        }
        Ok(all)
    }

    /// As [`Self::rows`] for one `chunk`, with the pilot's squared error on each case.
    fn reduce(&self, store: &dyn Store, chunk: &[usize]) -> Result<(Vec<Vec<f32>>, Vec<f64>), Error> {
        let (pilot, mut errors) = (self.pilot.view(), vec![0.0; chunk.len()]);
        let mut rows = Vec::from_iter(self.teams.iter().map(|(_, kept)| vec![0.0; chunk.len() * kept.len()]));
        // Each batch gets its own piece of every team's rows.
        let mut pieces = Vec::from_iter(chunk.chunks(BATCH).map(|_| Vec::new()));
        for (rows, (_, kept)) in rows.iter_mut().zip(&self.teams) {
            pieces.iter_mut().zip(rows.chunks_mut(BATCH * kept.len())).for_each(|(all, piece)| all.push(piece));
        }
        let batches = chunk.par_chunks(BATCH).zip(pieces).zip(errors.par_chunks_mut(BATCH));
        self.pilot.each_batch(&store.load(chunk)?, batches, |cases, scratch, ((batch, pieces), errors)| {
            let mut scores = vec![0.0; cases.len() * pilot.outputs()];
            let features = pilot.scores(cases, scratch, &mut scores);
            for ((team, kept), piece) in self.teams.iter().zip(pieces) {
                let of_cases = features.chunks(features.len() / cases.len()).zip(scores.chunks(pilot.outputs()));
                for (at, ((features, scores), row)) in of_cases.zip(piece.chunks_mut(kept.len())).enumerate() {
                    ridge::reduce(kept, features, team.supervision.weights[batch[at]], row);
                    errors[at] += team.squared_error(batch[at], scores);
                }
            }
        })?;
        Ok((rows, errors))
    }
}
