//! Timing, the peers' scripts, and reporting against a target.

use std::path::PathBuf;
use std::process::Stdio;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use xtask::Python;

use super::Options;

/// Every way in which the peers' libraries are told their thread count.
const THREAD_VARIABLES: [&str; 5] =
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS", "POLARS_MAX_THREADS"];

/// The targets that have been missed so far.
static MISSED: Mutex<Vec<String>> = Mutex::new(Vec::new());

/// What one benchmark is given.
pub struct Bench {
    /// The command line.
    pub options: Options,
    /// `target/bench/<name>`, for its inputs, tables and plots.
    pub folder: PathBuf,
}

impl Bench {
    pub(super) fn new(name: &str, options: &Options) -> Result<Self> {
        let folder = xtask::target().join("bench").join(name);
        std::fs::create_dir_all(&folder)?;
        let data = options.data.as_ref().map(std::path::absolute).transpose()?;
        Ok(Self { options: Options { data, ..options.clone() }, folder })
    }

    /// Writes numbers into the folder for a peer, which reads them with `numpy.fromfile`.
    pub fn share(&self, name: &str, values: &[f64]) -> Result<PathBuf> {
        let path = self.folder.join(name);
        std::fs::write(&path, values.iter().flat_map(|value| value.to_ne_bytes()).collect::<Vec<u8>>())?;
        Ok(path)
    }

    /// Runs `xtask/peers/<script>` on `threads` threads with `request` as its one argument, and returns the JSON on
    /// the last line that it prints.
    pub fn peer(&self, script: &str, threads: usize, request: &Value) -> Result<Value> {
        let mut command = Python::environment("peers")?.command();
        command.arg(xtask::root().join("xtask/peers").join(script)).arg(request.to_string());
        command.envs(THREAD_VARIABLES.map(|name| (name, threads.to_string())));
        let output = command.stderr(Stdio::inherit()).output().with_context(|| format!("cannot start {script}"))?;
        ensure!(output.status.success(), "{script} failed ({})", output.status);
        let printed = String::from_utf8(output.stdout)?;
        serde_json::from_str(printed.lines().last().unwrap_or("")).with_context(|| format!("{script} printed no JSON"))
    }
}

/// The number under `key` in a peer's answer.
pub fn number(answer: &Value, key: &str) -> Result<f64> {
    answer[key].as_f64().with_context(|| format!("the peer's answer has no number `{key}`: {answer}"))
}

/// Runs `work` on a pool of this many threads.
pub fn with_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> Result<T> {
    Ok(rayon::ThreadPoolBuilder::new().num_threads(threads).build()?.install(work))
}

/// The result of one run, and its seconds.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    let result = std::hint::black_box(work());
    (result, start.elapsed().as_secs_f64())
}

/// The result and the seconds of the fastest run, of at least three and of as many as fit in half a second.
pub fn fastest<T>(mut work: impl FnMut() -> T) -> (T, f64) {
    let (start, mut best, mut runs) = (Instant::now(), timed(&mut work), 1);
    while runs < 3 || start.elapsed() < Duration::from_millis(500) {
        let next = timed(&mut work);
        (best, runs) = (if next.1 < best.1 { next } else { best }, runs + 1);
    }
    best
}

/// Prints a figure that must reach `target`.
pub fn at_least(what: &str, measured: f64, target: f64) {
    report(what, measured, "≥", target, measured >= target);
}

/// Prints a figure that must not pass `target`.
pub fn at_most(what: &str, measured: f64, target: f64) {
    report(what, measured, "≤", target, measured <= target);
}

fn report(what: &str, measured: f64, relation: &str, target: f64, met: bool) {
    println!("{what:<64} {measured:>10.4}  target {relation} {target:<7} {}", if met { "met" } else { "MISSED" });
    if !met {
        MISSED.lock().expect("nothing panics while it holds the list").push(what.into());
    }
}

/// Fails if any target was missed.
pub fn check_targets() -> Result<()> {
    let missed = MISSED.lock().expect("nothing panics while it holds the list");
    ensure!(missed.is_empty(), "these targets were missed:\n  {}", missed.join("\n  "));
    Ok(())
}
