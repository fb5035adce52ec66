//! What would be misread is refused, and the advice in the error works when it is followed.

use path_io::read;

use crate::{assert_refused, folder, instrument, keywords, lines, noise, options, read_as, show};

/// Reads `text`, expects an error that advises `option`, and reads again with the setting that the error spells out.
#[track_caller]
fn follow(text: &str, given: &str, option: &str) -> path_io::Dataset {
    let error = read_as("x.csv", text, &options(given)).map(|data| show(Ok(data))).unwrap_err().to_string();
    let advice = error.split('`').skip(1).step_by(2).find(|advice| advice.starts_with(option));
    let advice = advice.unwrap_or_else(|| panic!("no {option} in: {error}"));
    read_as("x.csv", text, &keywords(given.split_whitespace().chain([advice]).map(String::from))).unwrap()
}

fn row(seed: usize, points: usize) -> String {
    Vec::from_iter((0..points).map(|point| noise(100 * seed + point).to_string())).join(",")
}

#[test]
fn small_tables() {
    for (text, option, expected) in [
        ("id,time,x\na,01/02/2024,1\na,01/03/2024,2", "date_order=m", "a: 0=1 86400=2"),
        ("id,time,x\na,24-03-01,1\na,24-03-02,2", "date_order", "a: 0=1 86400=2"),
        ("id\tt\tx\na\t0\t1,234", "decimal", "a: 0=1.234"),
        ("time,x\n0,1\n1,2", "one_case", "0: 0=1 1=2"),
        ("subject,trial,t,x\n1,1,0,5\n2,1,0,6", "id=", "1/1: 0=5; 2/1: 0=6"),
        ("id,Dauer (s),x\na,0,1\na,5,0", "time", "a: 0=1 5=0"),
        ("id,date,time,x\na,20240301,085959,1\na,20240301,090000,2", "time", "a: 0=1 4041=2"),
        ("id,T,P\na,21.5,1\na,20.5,2\n", "time", "a: 0=2 1=1"),
        ("id,0,1\na,4,3\na,2,1", "layout", "a: 0=4 1=2 | 0=3 1=1"),
        ("id,t,x,label\na,0,1,p\nb,0,1,", "no_labels", "a: 0=1; b: 0=1"),
        ("0,1,2,3\n0.5,0.2,0.3,walk\n", "label", "0 walk: 0=0.5 1=0.2 2=0.3"),
        ("id,t,x\na,0,1\na,1,2\nEnd of data", "skip", "a: 0=1 1=2"),
        ("id,date,x\na,2024-03-01,3\na,2024-03-01,1\na,2024-03-01,2", "drop", "a: 0=3 1=1 2=2"),
        ("id,x\na,3\na,1\nTotal,4", "skip", "a: 0=3 1=1"),
        ("id,t,x,label\na,0,3,p\na,1,1,p\nTotal,1,4,", "skip", "a p: 0=3 1=1"),
        ("kind,0,1\nrye,2,1\nMean,2,1", "skip", "0: 0=2 1=1"),
        ("1\t0.5\t0.2\n2\t0.1\t0.7\nTotal\t0.6\t0.9", "skip", "0 1: 0=0.5 1=0.2; 1 2: 0=0.1 1=0.7"),
        ("id,0,1\nAverage,2,1\na,2,1", "skip", "a: 0=2 1=1"),
    ] {
        assert_eq!(show(Ok(follow(text, "", option))), expected, "{text}");
    }
}

#[test]
fn totals_are_told_by_their_values_too() {
    for header in ["kind,10,20,30\n", ""] {
        let text = format!("{header}p,1.5,0.5,2\nq,1,2,0.5\np,3,1,1\nToate,5.5,3.5,3.5\n");
        assert_eq!(follow(&text, "", "skip").len(), 3);
    }
}

#[test]
fn a_second_axis_is_no_case() {
    let text = std::fs::read_to_string(instrument("two-axis-rows.csv")).unwrap();
    assert_eq!(follow(&text, "", "skip").len(), 4);
    let axis = |value: fn(f64) -> f64| {
        Vec::from_iter((0..8).map(|at| value(1200.0 + 50.0 * f64::from(at)).to_string())).join(",")
    };
    let header = format!("id,{}\ncm-1,{}\neV,{}", axis(|nm| nm), axis(|nm| 1e7 / nm), axis(|nm| 1239.8 / nm));
    assert_eq!(follow(&lines(&header, 5, |case| format!("s{case},{}", row(case, 8))), "", "skip").len(), 5);
}

#[test]
fn spectra_in_columns_are_not_read_sideways() {
    let text = std::fs::read_to_string(instrument("samples-in-columns.csv")).unwrap();
    assert_eq!(follow(&text, "", "transpose").len(), 12);
    for header in ["nm,S1,S2,S3", "Lage,S1,S2,S3", "Lage,0,1,2", ",S1,S2,S3", "time,oat,rye,corn"] {
        let text = lines(header, 20, |point| format!("{},{}", 900.5 + 2.0 * point as f64, row(point, 3)));
        let data = follow(&text, "", "transpose");
        assert_eq!((data.len(), data.paths.get(0).duration()), (3, 38.0), "{header}");
    }
    let bare = lines("", 20, |point| format!("{},{}", 900 + 2 * point, row(point, 3)));
    assert_eq!(follow(&bare, "no_labels", "transpose").len(), 3);
    // A date, a dose or a serial number beside a true grid is no axis.
    for header in ["day,0,1,2,3,4,5,6,7", "dose,400,410,420,430,440,450,460,470"] {
        let text = lines(header, 20, |case| format!("{},{}", case + 2, row(case, 8)));
        assert_eq!(read_as("x.csv", text, &options("")).unwrap().len(), 20, "{header}");
    }
}

#[test]
fn a_header_of_numbers_is_no_case_and_a_first_case_is_no_header() {
    let rising =
        |case: usize| Vec::from_iter((0..8).map(|at| format!("{:.2}", at as f64 + noise(8 * case + at)))).join(",");
    for (first, others, cases) in [
        ("kind,1800,1796,1792,1788,1784,1780,1776,1772", format!("rye,{}", row(1, 8)), 3),
        ("kind,400,410,430,420,500,510,520,530", format!("rye,{}", row(1, 8)), 3),
        ("kind,0,1,2,3,4,5,6,7", format!("rye,{}", rising(1)), 3),
        ("fat,2,4,3,1,6,5,8,7", format!("0.5,{}", row(1, 8)), 3),
        (&format!("rye,{}", rising(0)), format!("rye,{}", row(1, 8)), 4),
        (&format!("oat,{}", rising(0)), format!("rye,{}", rising(1)), 4),
    ] {
        assert_eq!(
            read_as("x.csv", lines(first, 3, |_| others.clone()), &options("")).unwrap().len(),
            cases,
            "{first}"
        );
    }
    assert_eq!(read(instrument("falling-header.csv"), &options("")).unwrap().len(), 6);
    assert_refused(read_as("x.csv", "1,0.9,0.2,0.5\n2,0.1,0.7,0.3", &options("format=csv")), &["`columns`"]);
    for name in ["headerless-long.txt", "trailing-semicolon.txt"] {
        assert_refused(read(instrument(name), &options("")), &["`columns`"]);
    }
    assert_eq!(follow(&std::fs::read_to_string(instrument("headerless-long.txt")).unwrap(), "", "format").len(), 18);
    // The first row of a recording may happen to rise.
    assert_eq!(show(read_as("x.csv", "2,4,7\n1,3,2\n", &options("one_case"))), "0: 0=2 1=1 | 0=4 1=3 | 0=7 1=2");
}

#[test]
fn a_long_file_means_what_a_short_one_does() {
    for rows in [30, 60_000] {
        let value = |at: usize, early: &str, late: &str| if at + 1 < rows { early.to_owned() } else { late.to_owned() };
        for (early, late, expected) in [("1.234", "12,5", 1234.0), ("1,234", "0.5", 1234.0), ("7", "12,5", 7.0)] {
            let text = lines("id;time;pressure", rows, |at| format!("case;{at};{}", value(at, early, late)));
            assert_eq!(read_as("x.csv", text, &options("")).unwrap().paths.get(0).channel(0).values[0], expected);
        }
        let (ids, times) = (10, rows / 10);
        let trials = lines("id,trial,time,x", 3 * rows, |at| {
            format!("{},{},{},{}", at / times % ids, at / rows, at % times, noise(at))
        });
        assert_eq!(follow(&trials, "", "id=").len(), 3 * ids);
        assert_eq!(follow(&trials, "window=3", "id=").len(), rows);
    }
    let files = folder(&[("a.csv", "t;x\n0;1.234\n"), ("b.csv", "t;x\n0;12,5\n")]);
    assert_eq!(show(read(files.path(), &options(""))), "a: 0=1234; b: 0=12.5");
}
