//! Every writer through its reader, and every reader on damaged input.

use path_io::{Dataset, ReadOptions, Targets, escape, read, unescape, write};
use paths::PathsBuilder;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::{binary, folder, form, plain, read_as};

fn value() -> impl Strategy<Value = f64> {
    prop_oneof![3 => -10.0..10.0, 1 => prop::num::f64::NORMAL, 1 => Just(f64::NAN)]
}

/// Trimmed text out of the characters that mean something to a reader or a spreadsheet.
fn text(alphabet: &'static str) -> impl Strategy<Value = String> {
    let characters = vec(select(Vec::from_iter(alphabet.chars())), 1..5);
    characters.prop_map(|text| String::from_iter(text).trim().to_owned()).prop_filter("empty", |text| !text.is_empty())
}

/// Cases without stamps, or with stamps on the given scale.
fn dataset(alphabet: &'static str) -> impl Strategy<Value = Dataset> {
    let case = move |channels| (vec(vec((0..400, value()), 0..6), channels), text(alphabet), -1e3..1e3);
    let cases = (1..4usize).prop_flat_map(move |channels| vec(case(channels), 1..5));
    let clock = prop::option::of(select(vec![(0.0, 1.0), (-7.0, 0.1), (0.3, 1e-3), (1.7e9, 0.25)]));
    (cases, clock, 0..3).prop_map(|(cases, clock, kind)| {
        let mut builder = PathsBuilder::new(cases[0].0.len());
        for (channels, ..) in &cases {
            let (start, step) = clock.unwrap_or_default();
            let stamp = |at: i32| format!("{:.3}", start + step * f64::from(at)).parse::<f64>().unwrap();
            let mut channels: Vec<(Vec<f64>, Vec<f64>)> =
                channels.iter().map(|points| points.iter().map(|&(at, value)| (stamp(at), value)).unzip()).collect();
            channels[0].0.push(stamp(401));
            channels[0].1.push(1.0);
            match clock {
                Some(_) => {
                    builder.push_stamped(&Vec::from_iter(channels.iter().map(|(at, values)| (&at[..], &values[..]))))
                }
                None => builder.push_even(&Vec::from_iter(channels.iter().map(|(_, values)| &values[..]))),
            }
            .unwrap();
        }
        let labels: Vec<String> = cases.iter().map(|case| case.1.clone()).collect();
        let ids = labels.iter().enumerate().map(|(case, label)| format!("{label}.{case}")).collect();
        let targets =
            [Targets::Absent, Targets::Labels(labels), Targets::Numbers(cases.iter().map(|case| case.2).collect())];
        Dataset { ids: Some(ids), targets: targets[kind as usize].clone(), ..Dataset::new(builder.finish()) }
    })
}

fn through(name: &str, data: &Dataset) -> Dataset {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path().join(name), data).unwrap();
    read(folder.path().join(name), &plain()).unwrap()
}

type Points = Vec<(f64, f64)>;

/// The start, duration and channels of each case.
fn points(data: &Dataset) -> Vec<(f64, f64, Vec<Points>)> {
    let channels = |path: paths::Path<'_>| path.channels().map(|channel| channel.points().collect()).collect();
    data.paths.iter().map(|path| (path.start(), path.duration(), channels(path))).collect()
}

fn samples() -> Vec<Vec<u8>> {
    let files = [form(""), binary("")].into_iter().flat_map(|folder| folder.read_dir().unwrap());
    let is_slow = |path: &std::path::PathBuf| path.file_stem().is_some_and(|stem| stem == "bomb" || stem == "make");
    let files = files.map(|entry| entry.unwrap().path()).filter(|path| !is_slow(path));
    let mut samples: Vec<Vec<u8>> = files.map(|path| std::fs::read(path).unwrap()).collect();
    samples.push(b"@relation r\n@attribute x relational\n@end x\n@attribute c {a}\n@data\n'1,2\\n3,?',a\n".into());
    samples.push(b"@relation r\n@attribute a numeric\n@attribute 'b c' {a}\n@data\n1,'a'\n".into());
    samples.sort();
    samples
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn long_csv_round_trips(data in dataset("a1é=+-@'\",;|\t\n #%<"), name in select(vec!["x.csv", "x.csv.gz"])) {
        let back = through(name, &data);
        prop_assert_eq!((points(&back), &back.ids, &back.targets), (points(&data), &data.ids, &data.targets));
    }

    #[test]
    fn ts_round_trips(data in dataset("aA1é=-@',( #"), name in select(vec!["x.ts", "x.ts.gz"])) {
        let back = through(name, &data);
        prop_assert_eq!(&back.targets, &data.targets);
        for (found, (start, duration, channels)) in points(&back).into_iter().zip(points(&data)) {
            // Times that are written as a step come back with other rounding.
            let is_close = |a: f64, b: f64| (a - b).abs() <= 1e-12 * duration.max(1.0);
            prop_assert!(found.0 == start && is_close(found.1, duration), "{found:?}");
            for (found, expected) in found.2.iter().zip(&channels) {
                prop_assert_eq!(found.len(), expected.len());
                prop_assert!(found.iter().zip(expected).all(|(a, b)| is_close(a.0, b.0) && a.1 == b.1), "{found:?}");
            }
        }
        prop_assert_eq!((back.len(), back.paths.channel_count()), (data.len(), data.paths.channel_count()));
        prop_assert!(back.notes.iter().all(|note| !note.contains("header")), "{:?}", back.notes);
    }

    #[test]
    fn the_escape_is_undone_and_leaves_no_formula(text in text("a1=+-@'. ")) {
        let escaped = escape(&text);
        prop_assert_eq!(unescape(&escaped), &text[..]);
        prop_assert_eq!(escaped.starts_with(['=', '+', '-', '@']), text.starts_with(['+', '-']) && text.parse::<f64>().is_ok());
    }

    #[test]
    fn damaged_input_is_read_or_refused(
        edits in vec((any::<Index>(), 0..4, prop_oneof![any::<u8>(), select(b",;:\t\n\"'()?@-.e09 ".to_vec())]), 1..6),
        window in prop::option::weighted(0.2, 1..3usize),
    ) {
        for mut bytes in samples() {
            for (at, kind, byte) in &edits {
                let at = at.index(bytes.len());
                match kind {
                    0 => bytes.insert(at, *byte),
                    1 => bytes.truncate(at + 1),
                    _ => bytes[at] = *byte,
                }
            }
            match read_as("x", &bytes, &ReadOptions { window: window.map(Into::into), ..plain() }) {
                Ok(data) => prop_assert!(points(&data).iter().flat_map(|case| case.2.concat()).all(|(time, value)| time.is_finite() && value.is_finite())),
                Err(error) => prop_assert!(error.to_string().contains("x:") && error.to_string().contains("; "), "{error}"),
            }
        }
    }
}

#[test]
fn stamps_are_written_as_they_were_read() {
    let rows = "id,time,x\na,-0.7,1\na,0.1,2\na,0.3,3\nb,1700000000000000001,1\nb,1700000000000000004,2\nc,1700000000.001,1\nc,1700000003.25,2\n";
    let mut reversed: Vec<&str> = rows.lines().collect();
    reversed.swap(6, 7);
    for text in [rows.into(), reversed.join("\n")] {
        let files = folder(&[("in.csv", text)]);
        write(files.path().join("out.csv"), &read(files.path().join("in.csv"), &plain()).unwrap()).unwrap();
        assert_eq!(std::fs::read_to_string(files.path().join("out.csv")).unwrap(), rows);
    }
}
