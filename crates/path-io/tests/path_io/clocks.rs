//! Second clocks and counters are left out, and measurements that rise are not.

use crate::{lines, noise, options, read, read_as};

const ROWS: usize = 40;

/// Whether a column with these values, by row of the whole table, is read as a channel beside one of noise.
fn is_kept(name: &str, value: &dyn Fn(usize) -> f64, given: &str) -> bool {
    let row = |at: usize| format!("{},{:.2},{},{}", at / ROWS, (at % ROWS) as f64 * 0.02, noise(at), value(at));
    let data = read_as("x.csv", lines(&format!("id,time,a,{name}"), 10 * ROWS, row), &options(given)).unwrap();
    let is_kept = data.channels.unwrap().contains(&name.into());
    assert!(is_kept || data.notes[0].contains(name), "{:?}", data.notes);
    is_kept
}

fn sum(rows: usize, step: impl Fn(f64) -> f64) -> f64 {
    (0..rows).map(|row| step(noise(1000 + row))).sum()
}

#[test]
fn clocks_and_counters_are_told_by_their_values_and_kept_when_named() {
    let clocks: [&dyn Fn(usize) -> f64; 9] = [
        &|at| at as f64,
        &|at| (at % 256) as f64,
        &|at| (at + at / 17) as f64,
        &|at| 7.5 + at as f64 * 0.02,
        &|at| (20.0 * (at % ROWS) as f64 + 4.0 * noise(1000 + at) + 9e4 * noise(at / ROWS)).round(),
        &|at| sum(at, |jitter| (30.0 + 5.0 * jitter).round()),
        &|at| 1.7e9 + sum(at, |delay| delay),
        &|at| at as f64 * 0.0137,
        &|at| (5001 + 3 * (at / ROWS)) as f64,
    ];
    for (number, clock) in clocks.into_iter().enumerate() {
        assert!(!is_kept("qz", clock, "") && is_kept("qz", clock, "channels=a,qz"), "{number}");
    }
    assert!(!is_kept("host_millis", &|at| sum(at, |delay| 50.0 * delay), ""));
}

#[test]
fn measurements_that_rise_are_channels() {
    let measurements: [&dyn Fn(usize) -> f64; 8] = [
        &|at| sum(at, |speed| speed),
        &|at| sum(at, |speed| 0.01 + 0.02 * speed),
        &|at| sum(at, |speed| (1.0 + 9.0 * speed).round()),
        &|at| sum(at, |step| step.round()),
        &|at| (at % ROWS) as f64 * (1.0 + noise(at / ROWS)),
        &|at| ((at % ROWS) as f64).sqrt(),
        &|at| (at % 13) as f64,
        &|at| (100.0 * noise(at / ROWS)).round(),
    ];
    for (number, measurement) in measurements.into_iter().enumerate() {
        assert!(is_kept("qz", measurement, ""), "{number}");
    }
    assert!(is_kept("reaction_time", &|at| noise(1000 + at), "") && is_kept("age", &|at| 40.0 + at as f64 * 0.02, ""));
    let alone = read_as("x.csv", lines("id,time,ramp", ROWS, |at| format!("a,{at},{at}")), &options(""));
    assert_eq!(alone.unwrap().channels.unwrap(), ["ramp"]);
}

#[test]
fn counters_in_other_layouts() {
    let row = |at: usize| {
        format!(
            "{},{},{}",
            at / 20,
            at % 20 / 2,
            if at.is_multiple_of(2) { format!("a,{}", noise(at)) } else { format!("qz,{}", at / 2) }
        )
    };
    for (given, channels) in [("", "a"), ("channels=qz,a", "a qz")] {
        let data = read_as("x.csv", lines("id,time,variable,value", 2 * ROWS, row), &options(given));
        assert_eq!(data.unwrap().channels.unwrap().join(" "), channels);
    }
    let wide = lines("id,qz,low,mid,top", ROWS, |at| format!("s{at},{},{},0,{}", 100 + at, noise(at), noise(99 + at)));
    let data = read_as("x.csv", wide, &options("")).unwrap();
    assert!(data.paths.get(0).length() == 3 && data.notes[0].contains("\"qz\""));
}

#[test]
fn a_counter_that_a_model_needs_is_kept() {
    let text = lines("id,time,a,frame", ROWS, |at| format!("p,{at},{},{at}", noise(at)));
    let needed = path_io::ReadOptions { needed_channels: vec!["frame".into()], ..options("") };
    assert_eq!(read_as("x.csv", text, &needed).unwrap().channels.unwrap(), ["a", "frame"]);
}

#[test]
fn the_first_file_of_a_folder_settles_it_for_all() {
    let file = |rows| lines("time,nr,a", rows, |at| format!("{at}.5,{},{}", 100 * rows + at, noise(at)));
    let files = crate::folder(&[("a.csv", file(20)), ("b.csv", file(2))]);
    assert_eq!(read(files.path(), &options("")).unwrap().channels.unwrap(), ["a"]);
}
