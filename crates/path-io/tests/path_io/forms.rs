//! The formats other than CSV, and the files in `tests/forms`.

use std::io::Write;

use path_io::{ReadOptions, Targets, limits, read};
use serde_json::{Value, json};

use crate::{assert_refused, folder, form, plain, read_as, show};

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn the_forms_read_as_expected() {
    let expected: Value = serde_json::from_slice(&std::fs::read(form("expected.json")).unwrap()).unwrap();
    for (name, expected) in expected.as_object().unwrap() {
        let data = read(form(name), &plain());
        if let Some(words) = expected["error"].as_array() {
            assert_refused(data, &words.iter().map(|word| word.as_str().unwrap()).collect::<Vec<_>>());
            continue;
        }
        let data = data.unwrap();
        assert_eq!(data.len(), expected.as_array().unwrap().len(), "{name}");
        for (case, path) in data.paths.iter().enumerate() {
            let expected = &expected[case];
            assert_eq!(json!(data.ids.as_ref().map(|ids| &ids[case])), expected["id"], "{name}");
            match &data.targets {
                Targets::Numbers(numbers) => assert_eq!(Some(numbers[case]), expected["label"].as_f64(), "{name}"),
                labels => assert_eq!(labels.labels().unwrap()[case], expected["label"], "{name}"),
            }
            let channels: Vec<Vec<(f64, f64)>> = serde_json::from_value(expected["channels"].clone()).unwrap();
            assert_eq!(
                Vec::from_iter(path.channels().map(|channel| Vec::from_iter(channel.points()))),
                channels,
                "{name}"
            );
        }
    }
}

#[test]
fn every_form_reads_the_same_gzipped() {
    for name in ["untidy_header.ts", "padded.tsv", "spreadsheet_export.csv", "interleaved.parquet", "cases.npy"] {
        let packed = gzip(&std::fs::read(form(name)).unwrap());
        assert_eq!(show(read_as("packed", &packed, &plain())), show(read(form(name), &plain())));
        assert_refused(read_as("packed", &packed[..packed.len() - 12], &plain()), &["cut short"]);
    }
}

#[test]
fn text_formats() {
    let flat = "% it's a remark\n@RELATION r\n@attribute 'a 0' REAL\n@attribute a1 numeric\n";
    let relational = "@relation r\n@attribute x relational\n@attribute a numeric\n@end x\n@attribute c {a}\n@data\n";
    for (text, expected) in [
        ("@classLabel false\n@data\n1,2:3,4\n".into(), "0: 0=1 1=2 | 0=3 1=4"),
        ("@classLabel true a\n@data\n1, 2 :?\n".into(), "0: 0=1 1=2"),
        (
            "@classLabel true a\n@data\n:(2024-03-01T00:00:01Z,-1e1), (2024-03-01 00:00:00,2):a".into(),
            "0 a: | 0=2 1=-10",
        ),
        ("@data\n(1700000000000000003,1),(1700000000000000001,2)".into(), "0: 0=2 2=1"),
        ("   1.0000000e+00   2.5  3\n  -1.0000000e+00   4  5\n".into(), "0 1: 0=2.5 1=3; 1 -1: 0=4 1=5"),
        ("1,5\n2,7,6,NaN\n".into(), "0 1: 0=5; 1 2: 0=7 1=6"),
        ("A trial\t\t\nup\t3\t2\ndown\t1,5\t0\n".into(), "0 up: 0=3 1=2; 1 down: 0=1.5 1=0"),
        (format!("{flat}@attribute c {{'x, y',z}}\n@DATA\n1,?,'x, y'\n?,2,z"), "0 x, y: 0=1; 1 z: 1=2"),
        (format!("{flat}@attribute class numeric\n@data\n1,2,1.0"), "0 1: 0=1 1=2"),
        (format!("{flat}@attribute fat numeric\n@data\n1,2,1.5"), "0 #1.5: 0=1 1=2"),
        (format!("{relational}\"1,2,?\\n3,?,?\",'it\\'s'"), "0 it's: 0=1 1=2 | 0=3"),
    ] {
        assert_eq!(show(read_as("data.txt", &text, &plain())), expected);
    }
    for (text, words) in [
        (format!("{flat}@data\n{{0 1}}"), &[":6:", "sparse"][..]),
        (format!("{flat}@attribute c {{a}}\n@data\n1,a"), &[":7:", "1 values for 2"]),
        ("@classLabel true a\n@data\n1:2:a\n1:a".into(), &[":4:", "expected 2 channels"]),
        ("@classLabel true a\n@data\n1,2:a\n1,2".into(), &[":4:", "no label"]),
        ("@targetLabel true\n@data\n1:0.5\n1:1e999".into(), &[":4:", "1e999"]),
        ("@data\n".into(), &["no cases"]),
        ("2\tinf\t-1\t-2\n1\t3\t2\t1\n".into(), &[":1:", "inf"]),
        ("0.5\t3\t1\n".into(), &["`no_labels`"]),
        ("PK\x03\x04".into(), &["workbook"]),
    ] {
        assert_refused(read_as("data.txt", text, &plain()), words);
    }
    assert_eq!(show(read_as("x.tsv", "1\t2\n", &ReadOptions { no_labels: true, ..plain() })), "0: 0=1 1=2");
    assert_eq!(
        show(read_as("x.csv", "0.5,0,1\n", &ReadOptions { label: Some("last".into()), ..plain() })),
        "0 1: 0=0.5 1=0"
    );
}

#[test]
fn parquet_reads_as_csv_does() {
    assert_eq!(show(read(form("interleaved.parquet"), &plain())), show(read(form("interleaved.csv"), &plain())));
    let typed = "1 #0.5: 0=-1.25 | 0=1 172800=0 | 0=4000000000 172800=1 | 0=0.5 172800=2";
    assert_eq!(show(read(form("typed.parquet"), &plain())), typed);
}

#[test]
fn arrays_read_in_either_order_with_labels_from_a_second_file() {
    let files = folder(&[
        ("bare.txt", "grün\nb\n"),
        ("headed.csv", "colour\ngrün\nb\n"),
        ("ids.csv", "id,label\n1,b\n0,grün\n"),
    ]);
    for labels in ["bare.txt", "headed.csv", "ids.csv"]
        .map(|name| files.path().join(name))
        .into_iter()
        .chain([form("labels.npy")])
    {
        for name in ["cases.npy", "cases_in_columns.npy"] {
            let data = read(form(name), &ReadOptions { labels: Some(labels.clone()), ..plain() });
            assert_eq!(show(data), "0 grün: 0=0 1=1 2=2 | 0=3 2=5; 1 b: 0=6 1=7 2=8 | 0=9 1=10 2=11");
        }
    }
}

#[test]
fn a_folder_has_a_file_a_case() {
    let by_folder = [
        ("run/a.csv", "t,x,y\n0,1,2\n3,4,5\n"),
        ("walk/a.CSV", "y;t\n1,5;0\n"),
        ("README.txt", "Hello"),
        (".hidden.csv", ""),
    ];
    assert_eq!(show(read(folder(&by_folder).path(), &plain())), "run/a run: 0=1 3=4 | 0=2 3=5; walk/a walk: | 0=1.5");
    let listed =
        [("a.csv", "pulse\n3\n2\n"), ("b.csv", "pulse\n1\n"), ("labels.csv", "file,label\nb.csv,q\na.csv,p\n")];
    assert_eq!(show(read(folder(&listed).path(), &plain())), "a p: 0=3 1=2; b q: 0=1");
    assert_eq!(show(read(folder(&[("a.csv", "3,2\n1,0\n")]).path(), &plain())), "a: 0=3 1=1 | 0=2 1=0");
    assert_refused(read(folder(&[("a.csv", "t,x\n0,1\n1,oops\n")]).path(), &plain()), &["a.csv:3:", "oops"]);
}

#[test]
fn input_past_a_limit_is_refused() {
    let bomb = gzip(&vec![b'1'; 1 << 20]).repeat(40);
    assert_refused(read_as("bomb.ts.gz", bomb, &plain()), &["limit", "decompress"]);
    assert_refused(read_as("x.ts", format!("@data\n{}", "1:".repeat(limits::CHANNELS)), &plain()), &[":2:", "limit"]);
    let mut array = std::fs::read(form("cases.npy")).unwrap();
    let shape = array.windows(9).position(|text| text == b"(2, 2, 3)").unwrap();
    array[shape..][..21].copy_from_slice(b"(2, 2, 99999999999),}");
    assert_refused(read_as("x.npy", array, &plain()), &["cut short"]);
}
