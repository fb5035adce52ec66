//! Runs the released command as a whole process.

use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::harness::timed;

/// One run of the command.
pub struct Ran {
    pub output: Vec<u8>,
    pub seconds: f64,
    /// The most bytes that it had resident, as Linux last reported before it ended. Zero elsewhere.
    pub peak: f64,
}

/// Runs `pathlearn` with the space-separated `words` and then `files`. The first call builds it.
pub fn pathlearn(words: &str, files: &[&Path]) -> Result<Ran> {
    static BUILT: OnceLock<bool> = OnceLock::new();
    let build = || xtask::run(&mut xtask::cargo("build --release --quiet --workspace --bin pathlearn")).is_ok();
    ensure!(*BUILT.get_or_init(build), "the command does not build");
    let mut command = Command::new(xtask::built("release", "pathlearn"));
    command.args(words.split(' ')).args(files).stdout(Stdio::piped()).stderr(Stdio::piped());
    let (ended, seconds) = timed(|| {
        let child = command.spawn()?;
        let status = format!("/proc/{}/status", child.id());
        let watcher = std::thread::spawn(move || {
            let peaks = std::iter::from_fn(|| peak(&status)).inspect(|_| std::thread::sleep(Duration::from_millis(2)));
            peaks.last().unwrap_or(0.0)
        });
        child.wait_with_output().map(|output| (output, watcher))
    });
    let (output, watcher) = ended?;
    ensure!(output.status.success(), "pathlearn {words}: {}", String::from_utf8_lossy(&output.stderr));
    Ok(Ran { output: output.stdout, seconds, peak: watcher.join().unwrap_or(0.0) })
}

fn peak(status: &str) -> Option<f64> {
    let status = std::fs::read_to_string(status).ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.split_whitespace().next()?;
    Some(1024.0 * kibibytes.parse::<f64>().ok()?)
}
