//! Every option on every format: it changes what is read, or it is an error.

use path_io::{ReadOptions, read};

use crate::{assert_refused, folder, form, instrument, keywords, options, read_as, show};

/// A value for each option that none of the files has any use for, or would read the same with.
const ODD: [&str; 32] = [
    "format=arff",
    "layout=fully-long",
    "id=invented",
    "time=invented",
    "channel=invented",
    "value=invented",
    "label=invented",
    "target=invented",
    "group=invented",
    "static=invented",
    "categorical=invented",
    "channels=invented",
    "drop=invented",
    "labels=invented.csv",
    "no_labels",
    "one_case",
    "window=2",
    "stride=2",
    "background=invented",
    "rate=3",
    "columns=in,vented",
    "skip=2-",
    "name=invented_{label}",
    "date_order=month-first",
    "decimal=comma",
    "delimiter=~",
    "encoding=utf-16le",
    "sheet=invented",
    "transpose",
    "channels_last",
    "channels_first",
    "layout=wide",
];

#[test]
fn the_list_has_every_option() {
    let error = serde_json::from_str::<ReadOptions>(r#"{"": 0}"#).unwrap_err().to_string();
    let names: Vec<&str> = error.split('`').skip(3).step_by(2).collect();
    assert!(names.len() > 20, "{error}");
    for name in names {
        assert!(ODD.iter().any(|odd| odd.split('=').next() == Some(name)), "{name}");
    }
}

#[test]
fn every_option_acts_or_is_an_error() {
    let texts = folder(&[
        ("long.csv", "id,time,x,label\na,0,0.5,p\na,1,0.2,p\nb,0,0.7,q\nb,1,0.1,q\n"),
        ("fully-long.csv", "id,channel,time,value,label\na,x,0,0.5,p\na,x,3,0.2,p\n"),
        ("wide.csv", "id,10,20,40,label\na,0.5,0.2,0.9,p\nb,0.7,0.1,0.3,q\n"),
        ("ucr.txt", "1 0.5 0.2 0.9\n2 0.7 0.1 0.3\n"),
        ("x.ts", "@classLabel true p\n@data\n0.5,0.2,0.9:p\n"),
        ("files/p/a.csv", "time,x\n0,0.5\n1,0.2\n2,0.9\n"),
    ]);
    // Each file comes with what it needs, and with the odd values that are in fact true of it.
    let text = |name: &str, true_of_it| (texts.path().join(name), "", true_of_it);
    let files = [
        text("long.csv", ""),
        text("fully-long.csv", "layout=fully-long"),
        text("wide.csv", "layout=wide"),
        text("ucr.txt", "layout=wide"),
        text("x.ts", ""),
        text("files", "one_case"),
        (instrument("remarks.arff"), "", "format=arff"),
        (instrument("sheet.xlsx"), "", "decimal=comma"),
        (instrument("durations.parquet"), "", "no_labels"),
        (instrument("partitioned.d"), "", ""),
        (instrument("arrays.npz"), "", "channels_first"),
        (instrument("vibration.mat"), "one_case", "one_case no_labels"),
        (instrument("sound.wav"), "", "one_case no_labels"),
        (form("cases.npy"), "", "no_labels channels_first"),
    ];
    let mut ignored = Vec::new();
    for (path, needed, true_of_it) in files {
        let usual = show(Ok(read(&path, &options(needed)).unwrap()));
        for odd in ODD.into_iter().filter(|odd| !true_of_it.split(' ').any(|fact| fact == *odd)) {
            let data = read(&path, &keywords(needed.split_whitespace().chain([odd]).map(String::from)));
            if data.is_ok() && (odd.contains("invented") || show(data) == usual) {
                ignored.push(format!("{odd} on {}", path.file_name().unwrap().display()));
            }
        }
    }
    assert_eq!(ignored, [""; 0]);
}

#[test]
fn options_that_contradict_each_other_are_refused_before_any_reading() {
    for given in ["label=a target=b", "no_labels labels=y.csv", "one_case id=a", "stride=2", "rate=0", "time=a drop=A"]
    {
        assert!(read("absent.csv", &options(given)).unwrap_err().is_in_options(), "{given}");
    }
    for skip in ["0", "3-2", "a", "1,,2"] {
        assert!(skip.parse::<path_io::LineRanges>().is_err(), "{skip}");
    }
    for name in ["label", "{a}{b}", "{a}_{A}", "{a", "{}", "{a*}_{b*}"] {
        assert!(name.parse::<path_io::NamePattern>().is_err(), "{name}");
    }
}

#[test]
fn columns_skip_and_transpose() {
    let expected = "a: 0=5 2=3; b: 0=4 2=6";
    for (text, given) in [
        ("a 0 5\na 2 3\nb 0 4\nb 2 6\n", "columns=id,time,x"),
        ("a,0,5;\na,2,3;\nb,0,4,;\nb,2,6;\n", "columns=id,time,x"),
        ("Run seven\nwho,when,what\na,0,5\na,2,3\nb,0,4\nb,2,6\n", "columns=id,time,x"),
        ("a,0,5\na,2,3\nb,0,4\nb,2,6\n", "id=dim_0 time=dim_1"),
        ("a,5,,3\nb,4,,6\n", "columns=id,..."),
        ("\"open\n\nid,t,x\n1,2\na,0,5\na,2,3\nb,0,4\nb,2,6\nend\n1", "skip=9-,1-2,4,2"),
        ("nm,a,b\n850,5,4\n852,3,6\n", "transpose"),
        (",Wavelength,a,b,c\n0,852,3,6,1\n1,850,5,4,2\n", "transpose drop=c"),
        ("a;b;Lage\n5;4;0,5\n3;6;2,5\n", "transpose time=Lage"),
        ("a,b\n5,4\nNA,NA\n3,6\n", "transpose"),
        ("id,a,a,b,b\ntime,0,2,0,2\nx,5,3,4,6\n", "transpose layout=long"),
    ] {
        assert_eq!(show(read_as("x.csv", text, &options(given))), expected, "{text}");
    }
    let labelled = "nm,a,b\nlabel,p,q\n850,5,4\n852,3,6\n";
    assert_eq!(show(read_as("x.csv", labelled, &options("transpose"))), "a p: 0=5 2=3; b q: 0=4 2=6");
    assert_refused(read_as("x.csv", "a,0,5\n", &options("columns=id,x")), &["2 names", "3 cells"]);
    assert_refused(read_as("x.csv", "id,t,x\na,0,5\n", &options("skip=3")), &["ends before line 3"]);
    assert_refused(read_as("x.csv", "nm,a,b\n850,5,4\n852,1,?!\n", &options("transpose")), &["once transposed", "?!"]);
}

#[test]
fn channels_are_chosen_by_name_where_rows_name_them() {
    let text = "id,time,variable,value\na,0,RecordID,7\na,0,x,1\na,0,y,2\n";
    for (given, channels) in [("", "x y"), ("drop=y", "x"), ("channels=y,recordid", "RecordID y")] {
        assert_eq!(read_as("x.csv", text, &options(given)).unwrap().channels.unwrap().join(" "), channels);
    }
}
