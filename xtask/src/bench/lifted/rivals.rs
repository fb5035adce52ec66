//! The plot of accuracy against time, beside the strongest fast peers, on one thread.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use pathlearn_report::plot::{Figure, Panel};
use serde_json::Value;

use super::contest::{Contest, Outcome, Run, SEEDS, given_sets};
use crate::bench::harness::{Bench, at_least};

const EFFORTS: [f64; 5] = [0.1, 0.25, 0.5, 1.0, 4.0];

pub fn run(bench: &Bench) -> Result<()> {
    let Some(contest) = Contest::new(bench, given_sets(bench)?, SEEDS)? else { return Ok(()) };
    let (rivals, minirocket) = (rivals(&contest)?, contest.minirocket(1, 0.0)?);
    let mut overall =
        Panel::new("Mean over the sets", "time to fit and predict, as a share of MiniRocket's", "accuracy").log_x();
    let mut each = Panel::new("Each set, by default", "times faster than MiniRocket", "lead in accuracy");
    let mut curve = Vec::new();
    for effort in EFFORTS {
        let ours = contest.ours(1, effort, 0.0)?;
        let point @ (time, accuracy) = point(&ours, &minirocket);
        println!("effort {effort}: accuracy {accuracy:.4}, {:.1} times faster than MiniRocket", 1.0 / time);
        curve.push(point);
        overall = overall.note(point, if effort == 1.0 { "default".into() } else { format!("effort {effort}") });
        if effort == 1.0 {
            let leads = ours.iter().zip(&minirocket).map(|(a, b)| (b.seconds / a.seconds, a.accuracy - b.accuracy));
            each = each.points("pathlearn", leads);
            let best = rivals.values().map(|&(_, accuracy)| accuracy).fold(0.0, f64::max);
            at_least("lead in mean accuracy over the best rival", accuracy - best, 0.0);
        }
    }
    overall = overall.line("pathlearn", curve.clone()).points("pathlearn", curve);
    for (name, (time, accuracy)) in rivals {
        println!("{name}: accuracy {accuracy:.4}, {time:.2} times MiniRocket's time");
        overall = overall.points(&name, [(time, accuracy)]);
    }
    let file = bench.folder.join("accuracy-time.svg");
    Figure::new(format!("Accuracy against time on {} sets", contest.sets.len()), [overall, each]).save(&file)?;
    println!("wrote {}", file.display());
    Ok(())
}

/// The typical time of some outcomes as a share of MiniRocket's, and their mean accuracy.
fn point(outcomes: &[Outcome], minirocket: &[Outcome]) -> (f64, f64) {
    let typical = Outcome::typical(outcomes);
    (typical.seconds / Outcome::typical(minirocket).seconds, typical.accuracy)
}

/// Each rival's point, from a run of seed 0 beside MiniRocket. Those runs are long and do not depend on our code, so
/// each set's is kept in the benchmark's folder and used again.
fn rivals(contest: &Contest<'_>) -> Result<BTreeMap<String, (f64, f64)>> {
    let file = |at: usize| contest.bench.folder.join(format!("{}.json", contest.sets[at].name));
    let missing: Vec<usize> = (0..contest.sets.len()).filter(|&at| !file(at).exists()).collect();
    if !missing.is_empty() {
        let results: Vec<Value> = contest.peer("rivals.py", "timed", 1, 0.0, missing.iter().copied())?;
        missing.into_iter().zip(results).try_for_each(|(at, result)| std::fs::write(file(at), result.to_string()))?;
    }
    let mut outcomes = BTreeMap::<String, Vec<Outcome>>::new();
    for (at, set) in contest.sets.iter().enumerate() {
        for (name, run) in serde_json::from_slice::<BTreeMap<String, Run>>(&std::fs::read(file(at))?)? {
            outcomes.entry(name).or_default().push(Outcome::of(set, &[run]));
        }
    }
    let minirocket = outcomes.get("MiniRocket").context("the rivals did not run beside MiniRocket")?;
    Ok(outcomes.iter().map(|(name, own)| (name.clone(), point(own, minirocket))).collect())
}
