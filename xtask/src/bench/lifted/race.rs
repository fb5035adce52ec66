//! Accuracy and time beside MiniRocket.

use std::fmt::Write;

use anyhow::Result;
use fitting::metrics::{mean, rmse};
use pathlearn::Target;

use super::contest::{Contest, Outcome, SEEDS, fit, given_sets};
use crate::bench::harness::{Bench, at_least};

/// The training cases of the subsets of a large set.
const SIZES: [usize; 3] = [1000, 2000, 4000];
/// How many times faster than MiniRocket one thread must be: typically, on every set, and in prediction alone.
const TYPICAL: f64 = 9.0;
const LEAST: f64 = 4.5;
const PREDICTING: f64 = 8.0;

/// Each set on its own split. For a set with numeric targets it prints only our error.
pub fn run(bench: &Bench) -> Result<()> {
    let sets = given_sets(bench)?;
    for set in &sets {
        let Target::Values(truth) = &set.truth else { continue };
        let errors = (0..SEEDS).map(|seed| Ok(rmse(truth, fit(set, seed, 1.0, 0.0)?.0.col_as_slice(0))));
        println!("{:<28} RMSE {:.5}", set.name, mean(errors.collect::<Result<Vec<_>>>()?));
    }
    let Some(contest) = Contest::new(bench, sets, SEEDS)? else { return Ok(()) };
    for &threads in &bench.options.threads {
        let [ours, theirs] = race(&contest, threads)?;
        println!("mean accuracy {:.4} against {:.4}", ours.accuracy, theirs.accuracy);
        let (overall, predicting) = (theirs.seconds / ours.seconds, theirs.predicting / ours.predicting);
        println!("geometric mean {:.1} ms against {:.1} ms", 1e3 * ours.seconds, 1e3 * theirs.seconds);
        at_least(&format!("threads {threads}: times faster, geometric mean"), overall, TYPICAL);
        at_least(&format!("threads {threads}: the same for prediction alone"), predicting, PREDICTING);
    }
    Ok(())
}

/// Each large set whole, and subsets of it with as many test cases as training cases. One seed, and one thread.
pub fn subsets(bench: &Bench) -> Result<()> {
    let mut sets = Vec::new();
    for set in given_sets(bench)?.into_iter().filter(|set| set.train.len() > SIZES[0]) {
        sets.extend(SIZES.into_iter().filter(|&size| size < set.train.len()).map(|size| set.subset(size)));
        sets.push(set);
    }
    Contest::new(bench, sets, 1)?.map_or(Ok(()), |contest| race(&contest, 1).map(drop))
}

/// Prints and saves each set's figures, and returns our typical outcome and the peer's.
fn race(contest: &Contest<'_>, threads: usize) -> Result<[Outcome; 2]> {
    let (ours, theirs) = (contest.ours(threads, 1.0, 0.0)?, contest.minirocket(threads, 0.0)?);
    let mut table = String::from("set,accuracy,minirocket_accuracy,seconds,minirocket_seconds\n");
    let mut least = f64::INFINITY;
    for ((set, a), b) in contest.sets.iter().zip(&ours).zip(&theirs) {
        let (name, ratio) = (path_io::escape(&set.name), b.seconds / a.seconds);
        writeln!(table, "{name},{:.4},{:.4},{:.4},{:.4}", a.accuracy, b.accuracy, a.seconds, b.seconds)?;
        println!("{name:<28} {:.3} against {:.3}, {ratio:.1} times faster", a.accuracy, b.accuracy);
        least = least.min(ratio);
    }
    std::fs::write(contest.bench.folder.join(format!("sets-{threads}.csv")), table)?;
    at_least(&format!("threads {threads}: times faster, least"), least, LEAST);
    Ok([Outcome::typical(&ours), Outcome::typical(&theirs)])
}
