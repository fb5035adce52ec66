//! Reading and writing, tested from outside the crate.

mod advice;
mod ambiguity;
mod binary;
mod clocks;
mod covariates;
mod folders;
mod forms;
mod instruments;
mod options;
mod output;
mod properties;
mod recordings;
mod several;
mod sources;
mod streams;
mod tables;
mod units;
mod weka;

use std::path::{Path, PathBuf};

use path_io::{Dataset, Error, ReadOptions, Targets, read};

fn form(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/forms").join(name)
}

fn binary(name: &str) -> PathBuf {
    form("../binary").join(name)
}

fn instrument(name: &str) -> PathBuf {
    form("../instruments").join(name)
}

/// A new folder with these files in it.
fn folder(files: &[(&str, impl AsRef<[u8]>)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }
    folder
}

fn read_as(name: &str, content: impl AsRef<[u8]>, options: &ReadOptions) -> Result<Dataset, Error> {
    read(folder(&[(name, content)]).path().join(name), options)
}

/// Reads `data` with a `second` file for `labels`.
fn with_file(data: &str, second: &str, settings: &str) -> Result<Dataset, Error> {
    let folder = folder(&[("data.csv", data), ("second.csv", second)]);
    read(
        folder.path().join("data.csv"),
        &ReadOptions { labels: Some(folder.path().join("second.csv")), ..options(settings) },
    )
}

fn plain() -> ReadOptions {
    ReadOptions::default()
}

/// Options written as in `one_case id=a,b`.
fn options(text: &str) -> ReadOptions {
    keywords(text.split_whitespace().map(String::from))
}

/// Options that are each written as `name=value` or `name`.
fn keywords(settings: impl IntoIterator<Item = String>) -> ReadOptions {
    let keyword = |setting: String| match setting.split_once('=') {
        Some((name, value)) => (name.to_owned(), value.trim_matches('"').into()),
        None => (setting, true.into()),
    };
    serde_json::from_value(serde_json::Value::Object(settings.into_iter().map(keyword).collect())).unwrap()
}

/// A header, and a line for each of the `rows`.
fn lines(header: &str, rows: usize, row: impl Fn(usize) -> String) -> String {
    (0..rows).fold(format!("{header}\n"), |text, at| text + &row(at) + "\n")
}

/// A value from 0 to 1 with four decimals, which follows no pattern in `seed`.
fn noise(seed: usize) -> f64 {
    (((seed as f64 * 12.9898 + 1.0).sin() * 43_758.545_3).abs().fract() * 1e4).round() / 1e4
}

fn show_target(targets: &Targets, case: usize) -> String {
    match targets {
        Targets::Absent => String::new(),
        Targets::Labels(labels) => format!(" {}", labels[case]),
        Targets::Numbers(numbers) => format!(" #{}", numbers[case]),
        Targets::Either(labels) => format!(" ?{}", labels[case]),
        Targets::Several(columns) => {
            columns.iter().map(|(name, it)| format!(" [{name}{}]", show_target(it, case))).collect()
        }
    }
}

/// Cases as `id label: time=value … | time=value …`, joined by "; ". An error is its message.
fn show(data: Result<Dataset, Error>) -> String {
    let data = match data {
        Ok(data) => data,
        Err(error) => return error.to_string(),
    };
    let case = |(case, path): (usize, paths::Path<'_>)| {
        let text = format!("{}{}", data.id(case), show_target(&data.targets, case));
        let points =
            |channel: paths::Channel<'_>| channel.points().map(|(time, value)| format!(" {time}={value}")).collect();
        format!("{text}:{}", path.channels().map(points).collect::<Vec<String>>().join(" |"))
    };
    data.paths.iter().enumerate().map(case).collect::<Vec<_>>().join("; ")
}

#[track_caller]
fn assert_refused(data: Result<Dataset, Error>, words: &[&str]) {
    assert!(data.is_err(), "read as {}", show(data));
    let message = show(data);
    assert!(words.iter().all(|word| message.contains(word)), "{words:?} are not all in: {message}");
}
