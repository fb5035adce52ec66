//! The files in `tests/instruments`, each read with the flags that `expected.json` gives.

use path_io::{Dataset, read};
use serde_json::{Value, json};

use crate::{assert_refused, instrument, keywords};

/// The command's flags as `name=value`.
fn settings(flags: &Value) -> Vec<String> {
    let mut settings: Vec<String> = Vec::new();
    for word in flags.as_array().unwrap().iter().map(|word| word.as_str().unwrap()) {
        match (word.strip_prefix("--"), settings.last_mut()) {
            (Some(flag), _) => settings.push(flag.replace('-', "_")),
            (None, Some(last)) if last == "labels" => *last += &format!("={}", instrument(word).display()),
            (None, last) => *last.unwrap() += &format!("={word}"),
        }
    }
    settings
}

/// What `expected.json` can say of a file.
fn facts(data: &Dataset) -> Value {
    let durations: Vec<f64> = data.paths.iter().map(|path| path.duration()).collect();
    json!({
        "cases": data.len(),
        "channels": data.paths.channel_count(),
        "points": Vec::from_iter(data.paths.iter().map(|path| path.length())),
        "labels": data.targets.labels(),
        "targets": data.targets.numbers(),
        "ids": data.ids,
        "first_values": data.paths.get(0).channel(0).values[..3],
        "duration": durations[0],
        "longest": durations.iter().copied().reduce(f64::max),
    })
}

/// Equality in which 2 is 2.0.
fn agree(found: &Value, expected: &Value) -> bool {
    match (found, expected) {
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| agree(a, b)),
        (Value::Number(a), Value::Number(b)) => a.as_f64() == b.as_f64(),
        _ => found == expected,
    }
}

#[test]
fn the_files_of_instruments_read_as_expected() {
    let all: Value = serde_json::from_slice(&std::fs::read(instrument("expected.json")).unwrap()).unwrap();
    for (name, expected) in all.as_object().unwrap() {
        let data = read(instrument(name), &keywords(settings(&expected["flags"])));
        if let Some(word) = expected["or_refused"].as_str() {
            assert_refused(data, &[word]);
            continue;
        }
        for (fact, found) in facts(&data.unwrap_or_else(|error| panic!("{error}"))).as_object().unwrap() {
            let is_stated = !expected[fact].is_null() || fact == "labels" && expected["targets"].is_null();
            assert!(!is_stated || agree(found, &expected[fact]), "{name}: {fact} is {found}, not {}", expected[fact]);
        }
    }
}
