//! The unit of time that a file gives.

use path_io::{Column, Dataset, ReadOptions, RowReader, Source, read, write};

use crate::{assert_refused, folder, instrument, options, plain, read_as, show};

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

#[test]
fn dates_in_digits_and_with_short_years() {
    for (name, first, second, seconds) in [
        ("time", "20240131", "20240201", 86_400.0),
        ("day", "20240131.0", "20240201.0", 86_400.0),
        ("month", "202312", "202401", 31.0 * 86_400.0),
        ("time", "2024013123", "2024020100", 3600.0),
        ("time", "202403010859", "202403010900", 60.0),
        ("timestamp", "20240301085959", "20240301090000", 1.0),
        ("timestamp", "20240301085959750", "20240301090000000", 0.25),
        ("when", "20240301T085959.5Z", "20240301_090000", 0.5),
        ("time", "20240229 23:59:59", "20240301 00:00:00", 1.0),
        ("when", "2024-03-01T01:00+01:00[Europe/Paris]", "2024-03-01 00:00:00.125Z", 0.125),
        ("when", "13/03/2024 01:00 +01", "13/03/2024 00:00:00-0030", 1800.0),
        ("when", "1.3.2024 05:30:00+05:30", "2024-03-01 00:01:00 UTC", 60.0),
        ("date", "31 Dec 99", "1 Jan 00", 86_400.0),
        ("date", "31DEC1999", "01JAN2000", 86_400.0),
        ("date", "31 December 99 23:00", "1 January 00 01:00", 7200.0),
        ("Date", "45351", "45352.25", 108_000.0),
        ("time", "45352.3333333333", "45352.3334490741", 10.0),
        ("day", "20 240 131", "2.0240201E+07", 86_400.0),
        ("time", "45351", "45352.25", 1.25),
        ("time_ms", "20240131", "20240201", 70.0),
        ("time", "1700000000", "1700000060", 60.0),
    ] {
        let data = read_as("x.csv", format!("id,{name},x\na,{first},1\na,{second},0\n"), &options(""));
        assert_eq!(show(data), format!("a: 0=1 {seconds}=0"), "{first}");
    }
    for text in ["id,date,time,x\na,20240131,23:00,1\na,20240201,23:00,0\n", "id,20240131,20240201\na,1,0\n"] {
        assert_eq!(show(read_as("x.csv", text, &options(""))), "a: 0=1 86400=0", "{text}");
    }
    let serial = read_as("x.csv", "id,date,x\na,45352,1\n", &options("")).unwrap();
    assert_eq!(serial.starts.unwrap()[0].value(), 1_709_251_200.0, "1 March 2024");
}

#[test]
fn a_row_of_units_is_no_data_and_gives_the_unit_of_time() {
    for units in [",ms,m/s²,", "-,[ms],1/s,-", ",(ms),V,\n,Smp,Avg,"] {
        let data = read_as("x.csv", format!("id,time,x,label\n{units}\na,0,1,p\na,5,2,p\n"), &plain());
        assert_eq!(data.as_ref().unwrap().time_unit, Some(0.001));
        assert_eq!(show(data), "a p: 0=1 5=2");
    }
    assert_refused(read_as("x.csv", "id,x\na,oops\na,1\na,0\n", &plain()), &[":2:", "oops"]);
    for (name, given) in [("labview.lvm", "one_case"), ("scope-units-row.csv", "one_case time=X")] {
        assert_eq!(read(instrument(name), &options(given)).unwrap().paths.channel_count(), 2, "{name}");
    }
}
