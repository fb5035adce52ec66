//! The novelty detector beside an isolation forest and the nearest neighbour on MiniRocket's features. Each of a set's
//! largest classes is the normal one in turn, and the test cases of the other classes are novel.

use std::fmt::Write;

use anyhow::{Context, Result};
use fitting::metrics::{auc, mean, quantile};
use pathlearn::{Model, Settings, Target, Task};
use serde_json::{Value, from_value, json};

use super::harness::{Bench, at_least, number, timed, with_threads};
use super::lifted::sets::{self, Set, classes};

const NORMAL_CLASSES: usize = 3;
const PEERS: [&str; 2] = ["forest", "neighbour"];

/// One detector's novelty for each test case, and the time of its fit and prediction.
struct Run {
    scores: Vec<f64>,
    seconds: f64,
}

/// Means over a set's normal classes.
#[derive(Clone, Copy)]
struct Outcome {
    auc: f64,
    seconds: f64,
}

pub fn run(bench: &Bench) -> Result<()> {
    let Some(folder) = &bench.options.data else {
        println!("skipped: it needs --data DIR");
        return Ok(());
    };
    let mut sets = sets::read(folder)?;
    sets.retain(|set| set.target.task() == Task::Classification && !normal_classes(set).is_empty());
    let mut table = String::from("set,threads,auc,forest_auc,neighbour_auc,seconds,forest_seconds,neighbour_seconds\n");
    for &threads in &bench.options.threads {
        let ours: Vec<_> = with_threads(threads, || sets.iter().map(ours).collect::<Result<_>>())??;
        let (ours, false_alarms): (Vec<Outcome>, Vec<f64>) = ours.into_iter().unzip();
        let theirs = theirs(bench, &sets, threads)?;
        for (at, set) in sets.iter().enumerate() {
            let all = [ours[at], theirs[0][at], theirs[1][at]];
            let cells = all.map(|it| it.auc).into_iter().chain(all.map(|it| it.seconds));
            let cells = Vec::from_iter(cells.map(|cell| format!("{cell:.4}"))).join(",");
            writeln!(table, "{},{threads},{cells}", path_io::escape(&set.name))?;
        }
        let mean_auc = |outcomes: &[Outcome]| mean(outcomes.iter().map(|outcome| outcome.auc));
        for (peer, theirs) in PEERS.iter().zip(&theirs) {
            println!("mean AUC {:.4} against {:.4} of the {peer}", mean_auc(&ours), mean_auc(theirs));
            at_least(&format!("lead in mean AUC over the {peer}"), mean_auc(&ours) - mean_auc(theirs), 0.0);
            let faster = mean(ours.iter().zip(theirs).map(|(a, b)| (b.seconds / a.seconds).ln())).exp();
            at_least(&format!("threads {threads}: times faster than the {peer}, geometric mean"), faster, 5.0);
        }
        let (share, median) = (mean(false_alarms.iter().copied()), quantile(&false_alarms, 0.5));
        println!("share of normal test cases that are called novel: mean {share:.4}, median {median:.4}");
    }
    Ok(std::fs::write(bench.folder.join("sets.csv"), table)?)
}

/// The classes with the most training cases, among those that have two of them and a test case.
fn normal_classes(set: &Set) -> Vec<usize> {
    let mut found = Vec::from_iter(0..set.target.classes().unwrap_or_default().len());
    found.retain(|class| training_cases(set, *class).len() > 1 && classes(&set.truth).contains(class));
    found.sort_by_key(|&class| std::cmp::Reverse(training_cases(set, class).len()));
    found.truncate(NORMAL_CLASSES);
    found
}

fn training_cases(set: &Set, class: usize) -> Vec<usize> {
    (0..set.train.len()).filter(|&case| classes(&set.target)[case] == class).collect()
}

/// From a run for each of the normal classes.
fn outcome(set: &Set, runs: &[Run]) -> Outcome {
    let of_run = |(normal, run): (usize, &Run)| {
        auc(&Vec::from_iter(classes(&set.truth).iter().map(|&class| class != normal)), &run.scores)
    };
    let auc = mean(normal_classes(set).into_iter().zip(runs).map(of_run));
    Outcome { auc, seconds: mean(runs.iter().map(|run| run.seconds)) }
}

/// Our outcome, and the share of false alarms.
fn ours(set: &Set) -> Result<(Outcome, f64)> {
    let (mut runs, mut false_alarms) = (Vec::new(), Vec::new());
    for normal in normal_classes(set) {
        let train = set.train.paths.select(training_cases(set, normal));
        let target = Target::all_normal(train.len());
        let (predictions, seconds) =
            timed(|| Model::fit(&train, &target, None, &Settings::default())?.predict(&set.test.paths));
        let scores = predictions.with_context(|| set.name.clone())?.col_as_slice(0).to_vec();
        let limit = pathlearn::runtime::novelty_at(pathlearn::runtime::familiarity::UNFAMILIAR);
        let of_normal = scores.iter().zip(classes(&set.truth)).filter(|(_, class)| **class == normal);
        false_alarms.push(mean(of_normal.map(|(&score, _)| f64::from(score > limit))));
        runs.push(Run { scores, seconds });
    }
    Ok((outcome(set, &runs), mean(false_alarms)))
}

/// Each peer's outcome on each set.
fn theirs(bench: &Bench, sets: &[Set], threads: usize) -> Result<Vec<Vec<Outcome>>> {
    let job = |set: &Set| {
        let mut job = set.share(bench)?;
        job["normal"] = normal_classes(set).into_iter().map(|class| training_cases(set, class)).collect();
        Ok(job)
    };
    let jobs = bench.folder.join("jobs.json");
    std::fs::write(&jobs, sets.iter().map(job).collect::<Result<Value>>()?.to_string())?;
    let results: Vec<Vec<Value>> =
        from_value(bench.peer("novelty.py", threads, &json!({"jobs": jobs}))?["results"].take())?;
    let of_peer = |peer: &str| {
        let of_set = |(set, results): (&Set, &Vec<Value>)| {
            let run = |it: &Value| {
                Ok(Run { scores: from_value(it[peer]["scores"].clone())?, seconds: number(&it[peer], "seconds")? })
            };
            let runs: Vec<Run> = results.iter().map(run).collect::<Result<_>>()?;
            Ok(outcome(set, &runs))
        };
        sets.iter().zip(&results).map(of_set).collect()
    };
    PEERS.into_iter().map(of_peer).collect()
}
