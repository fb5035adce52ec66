//! Beside MiniRocket: accuracy with wrong labels, log loss and memory.

use std::collections::BTreeSet;

use anyhow::Result;
use faer::Mat;
use fitting::metrics::{log_loss, mean};
use serde_json::{Value, from_value};

use super::contest::{Contest, Outcome, SEEDS, fit, given_sets};
use super::sets::{Set, classes};
use crate::bench::harness::{Bench, at_least, at_most, number};
use crate::bench::process::pathlearn;

const FLIPPED: f64 = 0.2;

pub fn run(bench: &Bench) -> Result<()> {
    let Some(contest) = Contest::new(bench, given_sets(bench)?, SEEDS)? else { return Ok(()) };
    let [ours, theirs] =
        [contest.ours(1, 1.0, FLIPPED)?, contest.minirocket(1, FLIPPED)?].map(|all| Outcome::typical(&all).accuracy);
    println!("with a fifth of the training labels flipped, {ours:.4} against {theirs:.4}");
    at_least("lead with flipped labels", ours - theirs, 0.01);
    probabilities(&contest)?;
    if cfg!(target_os = "linux") { memory(&contest) } else { Ok(()) }
}

/// Log loss against MiniRocket with aeon's prevalidated ridge.
fn probabilities(contest: &Contest<'_>) -> Result<()> {
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    let results: Vec<Value> = contest.peer("minirocket.py", "calibrated", 1, 0.0, 0..contest.sets.len())?;
    for (set, mut result) in contest.sets.iter().zip(results) {
        // The peer has a column for each class of the training cases.
        let known: Vec<usize> = BTreeSet::from_iter(classes(&set.target)).into_iter().copied().collect();
        for (rows, seed) in from_value::<Vec<Vec<Vec<f64>>>>(result["probabilities"].take())?.iter().zip(0..) {
            let (truth, probabilities) = (classes(&set.truth), fit(set, seed, 1.0, 0.0)?.0);
            let entry = |case: usize, class| known.binary_search(&class).map_or(0.0, |column| rows[case][column]);
            theirs.push(log_loss(truth, Mat::from_fn(rows.len(), probabilities.ncols(), entry).as_ref()));
            ours.push(log_loss(truth, probabilities.as_ref()));
        }
    }
    at_most("mean log loss, against the calibrated peer's", mean(ours), (1e4 * mean(theirs)).round() / 1e4);
    Ok(())
}

/// The whole command's peak on the three sets with the most training cases, each in a new process.
fn memory(contest: &Contest<'_>) -> Result<()> {
    let threads = contest.bench.options.threads.iter().copied().max().unwrap_or(1);
    let mut largest: Vec<usize> = (0..contest.sets.len()).collect();
    largest.sort_by_key(|&at| std::cmp::Reverse(contest.sets[at].train.len()));
    for &at in largest.iter().take(3) {
        let Set { name, files, .. } = &contest.sets[at];
        let theirs: Value = contest.peer("minirocket.py", "memory", threads, 0.0, at..at + 1)?.remove(0);
        let ours = pathlearn(&format!("fit --threads {threads} --test"), &[&files[1], &files[0]])?.peak;
        let (peak, growth) = (number(&theirs, "peak")?, number(&theirs, "peak")? - number(&theirs, "before")?);
        println!(
            "{name}: {:.0} MB, against {:.0} MB, of which the fit added {:.0}",
            ours / 1e6,
            peak / 1e6,
            growth / 1e6
        );
        at_most(&format!("{name}: our whole peak over what the peer's fit adds"), ours / growth, 1.0);
    }
    Ok(())
}
