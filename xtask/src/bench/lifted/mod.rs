//! The default model beside aeon's MiniRocket, on a folder of archive sets.

pub mod sets;

use std::fmt::Write;

use anyhow::{Context, Result};
use faer::Mat;
use fitting::metrics::{accuracy, auc, best_classes, log_loss, mean, quantile, rmse};
use pathlearn::{Model, Settings, Target, Task};
use pathlearn_report::plot::{Figure, Panel};
use serde_json::{Value, from_value, json};
use sets::{Set, classes};

use super::harness::{Bench, at_least, at_most, number, timed, with_threads};
use super::process::pathlearn;

const SEEDS: u64 = 3;
const FLIPPED: f64 = 0.2;
const EFFORTS: [f64; 5] = [0.1, 0.25, 0.5, 1.0, 4.0];

/// One model on one set: means over the seeds, and the median time of fit plus predict.
#[derive(Clone, Copy)]
struct Outcome {
    accuracy: f64,
    seconds: f64,
}

pub fn run(bench: &Bench) -> Result<()> {
    let Some(folder) = &bench.options.data else {
        println!("skipped: it needs --data DIR");
        return Ok(());
    };
    let (sets, regression): (Vec<Set>, Vec<Set>) =
        sets::read(folder)?.into_iter().partition(|set| set.target.task() == Task::Classification);
    for set in &regression {
        let Target::Values(truth) = &set.truth else { continue };
        let error = mean(fits(set, 1.0, 0.0)?.iter().map(|(values, _)| rmse(truth, values.col_as_slice(0))));
        println!("{:<28} RMSE {error:.5}", set.name);
    }
    if sets.is_empty() { Ok(()) } else { Contest::new(bench, sets)?.run() }
}

/// Each seed's predictions and seconds.
fn fits(set: &Set, effort: f64, flipped: f64) -> Result<Vec<(Mat<f64>, f64)>> {
    let fit = |seed| {
        let (target, settings) =
            (set.flipped(flipped, seed), Settings { seed, effort: Some(effort), ..Settings::default() });
        let (predictions, seconds) = timed(|| Model::fit(&set.train, &target, None, &settings)?.predict(&set.test));
        Ok((predictions.with_context(|| set.name.clone())?.into_matrix(), seconds))
    };
    (0..SEEDS).map(fit).collect()
}

fn outcome(set: &Set, predictions: &[Vec<usize>], seconds: &[f64]) -> Outcome {
    let accuracies = predictions.iter().map(|predicted| accuracy(classes(&set.truth), predicted));
    Outcome { accuracy: mean(accuracies), seconds: quantile(seconds, 0.5) }
}

fn mean_accuracy(outcomes: &[Outcome]) -> f64 {
    mean(outcomes.iter().map(|outcome| outcome.accuracy))
}

fn typical_seconds(outcomes: &[Outcome]) -> f64 {
    mean(outcomes.iter().map(|outcome| outcome.seconds.ln())).exp()
}

struct Contest<'a> {
    bench: &'a Bench,
    sets: Vec<Set>,
    /// Each set as the peer reads it.
    shared: Vec<Value>,
    /// The thread count for measures that are not times.
    threads: usize,
}

impl<'a> Contest<'a> {
    fn new(bench: &'a Bench, sets: Vec<Set>) -> Result<Self> {
        let shared = sets.iter().map(|set| set.share(bench)).collect::<Result<_>>()?;
        Ok(Self { bench, sets, shared, threads: bench.options.threads.iter().copied().max().unwrap_or(1) })
    }

    fn run(&self) -> Result<()> {
        let mut table = String::from("set,threads,accuracy,minirocket_accuracy,seconds,minirocket_seconds\n");
        for (turn, &threads) in self.bench.options.threads.iter().enumerate() {
            let (ours, theirs) = (self.ours(threads, 1.0, 0.0)?, self.theirs(threads, 0.0)?);
            for ((set, a), b) in self.sets.iter().zip(&ours).zip(&theirs) {
                let name = path_io::escape(&set.name);
                writeln!(
                    table,
                    "{name},{threads},{:.4},{:.4},{:.4},{:.4}",
                    a.accuracy, b.accuracy, a.seconds, b.seconds
                )?;
                if turn == 0 {
                    println!(
                        "{name:<28} {:.3} against {:.3}, {:.1} times faster",
                        a.accuracy,
                        b.accuracy,
                        b.seconds / a.seconds
                    );
                }
            }
            if turn == 0 {
                println!("mean accuracy {:.4} against {:.4}", mean_accuracy(&ours), mean_accuracy(&theirs));
                at_least("lead in mean accuracy", mean_accuracy(&ours) - mean_accuracy(&theirs), 0.008);
                self.plot(threads, &ours, &theirs)?;
            }
            let least = ours.iter().zip(&theirs).map(|(a, b)| b.seconds / a.seconds).fold(f64::INFINITY, f64::min);
            at_least(
                &format!("threads {threads}: times faster, geometric mean"),
                typical_seconds(&theirs) / typical_seconds(&ours),
                3.0,
            );
            at_least(&format!("threads {threads}: times faster, least"), least, 1.0);
        }
        std::fs::write(self.bench.folder.join("sets.csv"), table)?;
        let flipped = [self.ours(self.threads, 1.0, FLIPPED)?, self.theirs(self.threads, FLIPPED)?]
            .map(|all| mean_accuracy(&all));
        println!("with a fifth of the training labels flipped, {:.4} against {:.4}", flipped[0], flipped[1]);
        at_least("lead with flipped labels", flipped[0] - flipped[1], 0.01);
        self.probabilities()?;
        if cfg!(target_os = "linux") { self.memory() } else { Ok(()) }
    }

    fn ours(&self, threads: usize, effort: f64, flipped: f64) -> Result<Vec<Outcome>> {
        let of_set = |set| {
            let best = |(predictions, seconds): (Mat<f64>, f64)| (best_classes(predictions.as_ref()), seconds);
            let (predictions, seconds): (Vec<_>, Vec<_>) = fits(set, effort, flipped)?.into_iter().map(best).unzip();
            Ok(outcome(set, &predictions, &seconds))
        };
        with_threads(threads, || self.sets.iter().map(of_set).collect())?
    }

    fn theirs(&self, threads: usize, flipped: f64) -> Result<Vec<Outcome>> {
        let of_set = |(set, mut result): (&Set, Value)| {
            let (predictions, seconds): (Vec<_>, Vec<_>) =
                (from_value(result["predictions"].take())?, from_value(result["seconds"].take())?);
            Ok(outcome(set, &predictions, &seconds))
        };
        self.sets.iter().zip(self.peer("timed", threads, flipped, 0..self.sets.len())?).map(of_set).collect()
    }

    /// The peer's result for each of some sets.
    fn peer(
        &self,
        measure: &str,
        threads: usize,
        flipped: f64,
        sets: impl Iterator<Item = usize>,
    ) -> Result<Vec<Value>> {
        let job = |at: usize| {
            let mut job = self.shared[at].clone();
            job["labels"] = (0..SEEDS).map(|seed| json!(classes(&self.sets[at].flipped(flipped, seed)))).collect();
            job
        };
        let jobs = self.bench.folder.join("jobs.json");
        std::fs::write(&jobs, Value::from_iter(sets.map(job)).to_string())?;
        let mut answer = self.bench.peer("minirocket.py", threads, &json!({"measure": measure, "jobs": jobs}))?;
        Ok(from_value(answer["results"].take())?)
    }

    /// Log loss against MiniRocket with aeon's prevalidated ridge, and the AUC of sets with two classes.
    fn probabilities(&self) -> Result<()> {
        let (mut ours, mut theirs) = (Vec::new(), Vec::new());
        for (set, mut result) in self.sets.iter().zip(self.peer("calibrated", self.threads, 0.0, 0..self.sets.len())?) {
            let (truth, fits) = (classes(&set.truth), fits(set, 1.0, 0.0)?);
            // The peer has a column for each class of the training cases.
            let known: Vec<usize> =
                std::collections::BTreeSet::from_iter(classes(&set.target)).into_iter().copied().collect();
            for (rows, (probabilities, _)) in
                from_value::<Vec<Vec<Vec<f64>>>>(result["probabilities"].take())?.iter().zip(&fits)
            {
                let entry = |case: usize, class| known.binary_search(&class).map_or(0.0, |column| rows[case][column]);
                theirs.push(log_loss(truth, Mat::from_fn(rows.len(), probabilities.ncols(), entry).as_ref()));
                ours.push(log_loss(truth, probabilities.as_ref()));
            }
            if fits[0].0.ncols() == 2 {
                let positive: Vec<bool> = truth.iter().map(|&class| class == 1).collect();
                println!(
                    "{:<28} AUC {:.4}",
                    set.name,
                    mean(fits.iter().map(|fit| auc(&positive, fit.0.col_as_slice(1))))
                );
            }
        }
        at_most("mean log loss, against the calibrated peer's", mean(ours), (1e4 * mean(theirs)).round() / 1e4);
        Ok(())
    }

    /// The whole command's peak on the three sets with the most training cases, each in a new process.
    fn memory(&self) -> Result<()> {
        let mut largest: Vec<usize> = (0..self.sets.len()).collect();
        largest.sort_by_key(|&at| std::cmp::Reverse(self.sets[at].train.len()));
        for &at in largest.iter().take(3) {
            let (Set { name, files, .. }, theirs) =
                (&self.sets[at], &self.peer("memory", self.threads, 0.0, at..at + 1)?[0]);
            let words = format!("fit --threads {} --test", self.threads);
            let ours = pathlearn(&words, &[&files[1], &files[0]])?.peak;
            let (peak, growth) = (number(theirs, "peak")?, number(theirs, "peak")? - number(theirs, "before")?);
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

    fn plot(&self, threads: usize, ours: &[Outcome], theirs: &[Outcome]) -> Result<()> {
        let point =
            |outcomes: &[Outcome]| (typical_seconds(outcomes) / typical_seconds(theirs), mean_accuracy(outcomes));
        let at = |effort| Ok(if effort == 1.0 { point(ours) } else { point(&self.ours(threads, effort, 0.0)?) });
        let curve: Vec<(f64, f64)> = EFFORTS.into_iter().map(at).collect::<Result<_>>()?;
        let mut overall =
            Panel::new("Mean over the sets", "time to fit and predict, as a share of MiniRocket's", "accuracy");
        overall = overall
            .log_x()
            .line("pathlearn", curve.clone())
            .points("pathlearn", curve.clone())
            .points("MiniRocket", [point(theirs)]);
        for (effort, &(time, accuracy)) in EFFORTS.iter().zip(&curve) {
            println!("effort {effort}: accuracy {accuracy:.4}, {:.1} times faster", 1.0 / time);
            overall = overall
                .note((time, accuracy), if *effort == 1.0 { "default".into() } else { format!("effort {effort}") });
        }
        let each = ours.iter().zip(theirs).map(|(a, b)| (b.seconds / a.seconds, a.accuracy - b.accuracy));
        let each = Panel::new("Each set, by default", "times faster than MiniRocket", "lead in accuracy")
            .points("pathlearn", each);
        let file = self.bench.folder.join("accuracy-time.svg");
        Figure::new(format!("Accuracy against time on {} sets", self.sets.len()), [overall, each]).save(&file)?;
        println!("wrote {}", file.display());
        Ok(())
    }
}
