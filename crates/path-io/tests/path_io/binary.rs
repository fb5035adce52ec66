//! Binary formats, from the files that `tests/binary/make.py` wrote. Where an error gives advice, it is followed.

use std::fs;

use path_io::{Dataset, Error, ReadOptions, read};
use serde_json::{Value, json};

use crate::{assert_refused, binary, folder, plain, read_as, show};

fn with(options: Value) -> ReadOptions {
    serde_json::from_value(options).unwrap()
}

fn open(name: &str, options: Value) -> Result<Dataset, Error> {
    read(binary(name), &with(options))
}

/// A `.npy` file of the numbers 0, 1, 2, … in the order that they are stored.
fn npy(shape: &[usize], order: &str) -> Vec<u8> {
    let sizes: String = shape.iter().map(|size| format!("{size},")).collect();
    let header = format!("{{'descr': '|u1', 'fortran_order': {order}, 'shape': ({sizes})}}\n");
    let count = shape.iter().product::<usize>().min(200) as u8;
    [b"\x93NUMPY\x01\x00", &[header.len() as u8, 0][..], header.as_bytes(), &Vec::from_iter(0..count)].concat()
}

const SOUND: &str = "0: 0=0.5 0.25=0.25 0.5=-0.5 | 0=-1 0.25=0 0.5=0.75";
const CASES: &str = "0 up: 0=1 1=2 2=3 | 0=4 1=5 2=6; 1 down: 0=7 1=8 2=9 | 0=10 1=11 2=12";

#[test]
fn sound_is_in_seconds_and_shares_of_full_scale() {
    for name in ["pcm_u8", "pcm_16", "pcm_24", "pcm_32", "float", "double", "extensible"] {
        let data = open(&format!("{name}.wav"), json!({})).unwrap();
        assert_eq!((data.time_unit, show(Ok(data))), (Some(1.0), SOUND.into()), "{name}");
    }
    assert_eq!(show(open("float.wav", json!({"drop": "dim_0"}))), "0: 0=-1 0.25=0 0.5=0.75");
    assert_refused(open("float.wav", json!({"rate": 8})), &["`rate`", "its own"]);
    let whole = fs::read(binary("pcm_16.wav")).unwrap();
    assert_refused(read_as("x.wav", &whole[..whole.len() - 4], &plain()), &["cut short"]);
}

#[test]
fn sound_that_was_written_to_a_pipe_has_no_length() {
    let mut bytes = fs::read(binary("pcm_16.wav")).unwrap();
    for at in [4, 40] {
        bytes[at..at + 4].fill(0xff);
    }
    assert_eq!(show(read_as("x.wav", bytes, &plain())), SOUND);
}

#[test]
fn a_wrong_length_of_the_whole_sound_file_is_passed_over() {
    let mut bytes = fs::read(binary("pcm_16.wav")).unwrap();
    bytes[4] -= 8;
    assert_eq!(show(read_as("x.wav", bytes, &plain())), SOUND);
}

#[test]
fn the_axes_of_an_array() {
    let read = |shape: &[usize], order, options| read_as("x.npy", npy(shape, order), &with(options));
    let last = json!({"channels_last": true});
    assert_eq!(show(read(&[1, 3, 2], "False", last.clone())), "0: 0=0 1=2 2=4 | 0=1 1=3 2=5");
    assert_eq!(show(read(&[2, 2, 2], "True", last.clone())), "0: 0=0 1=2 | 0=4 1=6; 1: 0=1 1=3 | 0=5 1=7");
    assert_eq!(show(read(&[3, 2], "False", last.clone())), "0: 0=0 1=2 2=4 | 0=1 1=3 2=5");
    assert_eq!(show(read(&[3, 2], "False", json!({"transpose": true}))), "0: 0=0 1=2 2=4; 1: 0=1 1=3 2=5");
    assert_eq!(show(read(&[1, 2], "False", json!({"rate": 4}))), "0: 0=0 0.25=1");

    assert_refused(read(&[2, 20, 3], "False", json!({})), &["(2, 20, 3)", "`channels_last`", "`channels_first`"]);
    assert_eq!(read(&[2, 20, 3], "False", last).unwrap().paths.channel_count(), 3);
    assert_eq!(read(&[2, 20, 3], "False", json!({"channels_first": true})).unwrap().paths.channel_count(), 20);
    assert_refused(read(&[2, 2, 3], "False", json!({"one_case": true})), &["several cases"]);
    assert_refused(read(&[2, 3], "False", json!({"id": "who"})), &["`id` does not apply"]);
    assert_refused(read(&[100_000_000, 100_000_000], "True", json!({})), &["cut short"]);
}

#[test]
fn named_arrays_of_cases() {
    let named = open("named.npz", json!({"group": "who"})).unwrap();
    assert_eq!((named.groups.clone().unwrap(), named.time_unit), (vec!["7".into(), "8".into()], Some(1e-3)));
    assert!(show(Ok(named)).ends_with("; 1152921504606846977 down: 0=7 5=8 20=9 | 0=10 5=11 20=12"));
    assert_eq!(show(open("cases.mat", json!({}))), CASES);
    assert_eq!(show(open("cells.mat", json!({}))), "0 #1.5: 0=1 1=2 2=3; 1 #2.5: 0=7 1=8");

    assert_refused(open("split.npz", json!({})), &["\"X_test\"", "`value=X_train`"]);
    assert_refused(open("split.npz", json!({"value": "X_train"})), &["`label=y_train`"]);
    assert_eq!(show(open("split.npz", json!({"value": "X_train", "label": "y_train"}))), CASES);
    assert_refused(open("axes.npz", json!({})), &["`channels`"]);
    assert_eq!(show(open("axes.npz", json!({"channels": ["x", "y"]}))), CASES.replace(" up", "").replace(" down", ""));
    assert_refused(open("columns.mat", json!({})), &["2 values for 3 cases", "`transpose`"]);
    assert_eq!(show(open("columns.mat", json!({"transpose": true}))), "0 up: 0=1 1=2 2=3; 1 down: 0=7 1=8 2=9");
    assert_refused(open("cases.mat", json!({"label": "kind"})), &["no array \"kind\""]);
}

#[test]
fn vectors_are_the_columns_of_a_recording() {
    assert_eq!(show(open("struct.mat", json!({}))), "0 worn: 0=1 2=3 | 0=4 2=6");
    assert_refused(open("vectors.npz", json!({})), &["`drop=bins`", "`channels`"]);
    for options in [json!({"drop": "bins"}), json!({"channels": "x"})] {
        assert_eq!(show(open("vectors.npz", options)), "0: 0=1 0.5=2 2=3");
    }
}

#[test]
fn arrays_that_are_not_read_or_are_past_a_limit() {
    for (name, words) in [
        ("pickled.npz", &["\"y\"", "pickled"][..]),
        ("complex.mat", &["\"z\"", "complex"]),
        ("version4.mat", &["MATLAB 4"]),
        ("deep.mat", &["nested", "limit"]),
        ("bomb.mat", &["250 times"]),
        ("bomb.npz", &["250 times"]),
    ] {
        assert_refused(open(name, json!({})), words);
    }
    assert_eq!(open("pickled.npz", json!({"no_labels": true})).unwrap().len(), 2);
    let whole = fs::read(binary("columns.mat")).unwrap();
    assert_refused(read_as("x.mat", &whole[..whole.len() - 16], &plain()), &["cut short"]);
}

#[test]
fn a_sheet_is_read_as_its_csv_would_be() {
    let sheet = |name: &str| open("sheets.xlsx", json!({"sheet": name}));
    assert_refused(open("sheets.xlsx", json!({})), &["\"Commas\", \"Formula\"", "`sheet=Dates`"]);
    assert_eq!(show(sheet("Dates")), "007 a, \"b\": 0=1.234 86400=2");
    assert_eq!(show(sheet("durations")), "1: 0=1.234 7200=5");
    assert_eq!(show(sheet("Commas")), "1: 0=1.234 1=12.5");
    assert_refused(sheet("Formula"), &["sheets.xlsx:3", "1+1"]);
    assert_refused(sheet("Other"), &["no sheet \"Other\""]);
}

#[test]
fn parquet_keeps_the_types_of_its_writers() {
    assert_eq!(show(open("polars.parquet", json!({}))), "a: 0=1.25 1.5=-100 | 0=1.5");
    let spark = "18446744073709551615: 0=1 2=2; 18446744073709551614: 0=3 2=-9223372036854776000";
    assert_eq!(show(open("spark.parquet", json!({}))), spark);
    assert_eq!(show(open("range.parquet", json!({}))), "20: 0=1 1=2 2=3; 10: 0=7 1=8 2=9");
    assert_eq!(show(open("index.parquet", json!({}))), "p: 0=1 1=2 2=3; q: 0=7 1=8 2=9");
    assert_eq!(show(open("gaps.parquet", json!({"one_case": true}))), "0: 0=1 2=3");
}

#[test]
fn a_row_of_lists_is_a_case() {
    assert_eq!(show(open("lists.parquet", json!({}))), "0 u: 0=1 3=3 | 0=6 2=7 3=8; 1 v: 0=4 5=5 |");
    assert_refused(open("nested.parquet", json!({})), &["\"grid\"", "lists within lists", "`drop=grid`"]);
    assert_refused(open("nested.parquet", json!({"drop": "grid"})), &["row 1", "\"tags\" has 3", "`channels`"]);
    assert_eq!(show(open("nested.parquet", json!({"channels": "x"}))), "0: 0=1 1=2");
}

#[test]
fn a_partitioned_folder_is_one_table() {
    let [part, other] = ["gaps.parquet", "range.parquet"].map(|name| fs::read(binary(name)).unwrap());
    let mut files = vec![
        ("_SUCCESS", &[][..]),
        ("label=a%2Fb/id=007/9f.parquet", &part),
        ("label=c/id=8/part-0.parquet", &part),
        ("label=c/id=8/part-1.parquet", &part),
    ];
    assert_eq!(show(read(folder(&files).path(), &plain())), "007 a/b: 0=1 2=3; 8 c: 0=1 2=3 3=1 5=3");
    files.push(("label=c/id=9/part-0.parquet", &other));
    assert_refused(read(folder(&files).path(), &plain()), &["one part has the columns"]);
    let named = folder(&[("label=u/ann.parquet", &part), ("label=v/bob.parquet", &part)]);
    assert_eq!(show(read(named.path(), &plain())), "label=u/ann u: 0=1 2=3; label=v/bob v: 0=1 2=3");
}

#[test]
fn a_format_that_is_not_read_is_named() {
    let edf = format!("{:168}31.12.2412.00.00", 0.to_string());
    for (start, name) in [
        (&b"\x89HDF\r\n\x1a\n"[..], "HDF5"),
        (b"MATLAB 7.3 MAT-file", "MATLAB 7.3"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", ".xls"),
        (b"fLaC\0\0", "FLAC"),
        (b"ID3\x04\0", "MP3"),
        (b"\x80\x04\x95", "pickle"),
        (b"ARROW1\0\0", "Feather"),
        (b"TDSm\x0e\0", "TDMS"),
        (b"SQLite format 3\0", "SQLite"),
        (edf.as_bytes(), "EDF"),
        (b"\xfe\x01\x02\x03\x04", "binary file"),
    ] {
        assert_refused(read_as("data", start, &plain()), &[name]);
    }
}

#[test]
fn options_that_would_do_nothing_are_refused() {
    for name in ["float.wav", "cases.mat", "struct.mat", "named.npz", "polars.parquet", "sheets.xlsx"] {
        for option in [json!({"delimiter": ";"}), json!({"encoding": "latin1"})] {
            assert_refused(open(name, option), &["does not apply"]);
        }
    }
    for option in [json!({"sheet": "a"}), json!({"channels_last": true})] {
        assert_refused(read_as("x.csv", "id,time,x\na,0,1\n", &with(option.clone())), &["does not apply"]);
        assert_refused(open("polars.parquet", option), &["does not apply"]);
    }
}
