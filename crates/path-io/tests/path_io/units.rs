//! The unit of time that a file gives.

use path_io::{Column, Dataset, ReadOptions, RowReader, Source, read, write};

use crate::{assert_refused, folder, plain, read_as, show};

#[test]
fn the_unit_comes_from_the_name_of_the_time_column() {
    for (name, unit) in [
        ("time", None),
        ("s", None),
        ("frame", None),
        ("Time (10 ms)", None),
        ("Rate (1/s)", None),
        ("Time (s)", Some(1.0)),
        ("seconds_elapsed", Some(1.0)),
        ("time_ms", Some(0.001)),
        ("Time [mS]", Some(0.001)),
        ("millis", Some(0.001)),
        ("elapsedMicros", Some(1e-6)),
        ("t/min", Some(60.0)),
        ("day", Some(86_400.0)),
    ] {
        let options = ReadOptions { time: vec![name.into()], ..plain() };
        let data = read_as("x.csv", format!("id,{name},x\na,0,1\na,20,0\n"), &options).unwrap();
        assert_eq!((data.time_unit, data.paths.get(0).duration()), (unit, 20.0), "{name}");
    }
}

#[test]
fn dates_and_clocks_count_seconds_whatever_their_name() {
    for (text, unit) in [
        ("id,time_ms,x\na,2024-03-01,1\n", Some(1.0)),
        ("id,time,x\na,08:00:01,1\n", Some(1.0)),
        ("id,2024-03-01,2024-03-02\na,1,2\n", Some(1.0)),
        ("id,10 ms,30 ms\na,1,2\n", Some(0.001)),
        ("id,850 nm,852 nm\na,1,2\n", None),
        ("@data\n(2024-03-01 00:00:00,2)", Some(1.0)),
        ("@data\n(5,2)", None),
    ] {
        assert_eq!(read_as("x.txt", text, &plain()).unwrap().time_unit, unit, "{text}");
    }
    let columns = [
        ("id".into(), Column::Integers(vec![1].into())),
        ("time".into(), Column::Instants { ticks: vec![1500].into(), per_second: 1000 }),
        ("x".into(), Column::Floats(vec![1.0].into())),
    ];
    assert_eq!(Dataset::from_columns(&columns, &plain()).unwrap().time_unit, Some(1.0));
}

#[test]
fn the_unit_is_kept_by_parts_rows_and_written_files() {
    let files = folder(&[("x.csv", "id,time_ms,x\na,0,1\nb,20,0\n")]);
    let (path, copy) = (files.path().join("x.csv"), files.path().join("copy.csv"));
    let source = Source::open(&path, &plain(), 0).unwrap();
    assert!(source.chunks(1, 0).all(|chunk| chunk.unwrap().select(&[0]).time_unit == Some(0.001)));
    assert_eq!(RowReader::open(&path, &plain()).unwrap().time_unit(), Some(0.001));
    write(&copy, &source.into_dataset().unwrap()).unwrap();
    assert_eq!(read(&copy, &plain()).unwrap().time_unit, Some(0.001));
}

#[test]
fn a_rate_gives_seconds_to_cases_without_stamps() {
    let options = ReadOptions { rate: Some(4.0), ..plain() };
    for text in ["id,x\n0,3\n0,1\n0,\n0,2\n", "t0,t1,t2,t3\n3,1,,2\n", "@data\n3,1,?,2"] {
        let data = read_as("x.txt", text, &options);
        assert_eq!(data.as_ref().unwrap().time_unit, Some(1.0));
        assert_eq!(show(data), "0: 0=3 0.25=1 0.75=2");
    }
    assert_refused(read_as("x.csv", "id,time,x\na,0,1\n", &options), &["`rate`", "time stamps"]);
}
