//! The command, run as users run it.

mod covariates;
mod errors;
mod explanations;
mod jobs;
mod novelty;
mod process;
mod recordings;
mod reports;
mod several;
mod small;
mod timeline;

use std::fmt::Write;
use std::path::PathBuf;
use std::process::{Command, Output};

use pathlearn::fitting::{Seed, normal};
use serde_json::Value;

/// Labels that a spreadsheet would run, a browser would render, and that must stay a number.
const LABELS: [&str; 3] = ["=1+1", "<b>", "-1"];

/// A folder that holds `train.csv` and `test.csv`.
struct Folder(tempfile::TempDir);

/// Long CSV of `cases` walks of 12 rows. A walk's class sets the trend of `x`; `y` is noise.
fn walks(seed: u64, cases: usize) -> String {
    let (mut rng, mut text) = (Seed(seed).rng(), "id,time,x,y,label\n".to_string());
    for (case, time) in (0..cases).flat_map(|case| (0..12).map(move |time| (case, time))) {
        let trend = [f64::from(time) / 3.0 - 2.0, 2.0, 2.0 - f64::from(time) / 3.0][case % 3];
        let (x, y) = (trend + 0.2 * normal(&mut rng), normal(&mut rng));
        writeln!(text, "@{case},{time},{x:.4},{y:.4},{}", LABELS[case % 3]).unwrap();
    }
    text
}

/// The same text with `change` made to the cells of each line, the header included.
fn with_cells(text: &str, change: impl Fn(&mut Vec<String>)) -> String {
    let line = |mut cells: Vec<String>| {
        change(&mut cells);
        cells.join(",") + "\n"
    };
    table(text).into_iter().map(line).collect()
}

fn table(text: &str) -> Vec<Vec<String>> {
    text.lines().map(|line| line.split(',').map(String::from).collect()).collect()
}

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("train.csv", walks(1, 30));
        folder.write("test.csv", walks(2, 21));
        folder
    }

    /// With a model of this kind saved as `model`.
    fn fitted(kind: &str) -> Self {
        let folder = Self::new();
        folder.run(&format!("fit train.csv --model {kind} -o model"));
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn files(&self) -> Vec<PathBuf> {
        let mut files: Vec<_> = self.0.path().read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
        files.sort();
        files
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_pathlearn"));
        command.current_dir(&self.0).args(arguments.split_whitespace());
        command
    }

    /// The exit code, standard output and standard error.
    fn output(&self, arguments: &str) -> (Option<i32>, String, String) {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        (status.code(), String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap())
    }

    /// The standard output of a run that must succeed.
    #[track_caller]
    fn run(&self, arguments: &str) -> String {
        let (code, out, errors) = self.output(arguments);
        assert_eq!(code, Some(0), "{arguments}: {errors}");
        out
    }

    #[track_caller]
    fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{arguments} --json"))).unwrap()
    }

    /// A run must exit with `code`, print no result, and give an error with all of `words`.
    #[track_caller]
    fn refuses(&self, arguments: &str, code: i32, words: &[&str]) {
        let (found, out, errors) = self.output(arguments);
        let error = errors.split_once("error: ").map_or("", |(_, error)| error);
        assert!(found == Some(code) && out.is_empty(), "{arguments}: {found:?}\n{out}\n{errors}");
        assert!(words.iter().all(|word| error.contains(word)), "{arguments}: expected {words:?} in {errors}");
    }
}
