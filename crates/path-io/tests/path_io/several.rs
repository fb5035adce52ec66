//! Several labels or targets a case.

use crate::*;

const LONG: &str = "id,time,x,fat,salt\na,0,1,2.5,\na,1,2,2.50,7\nb,0,3,NA,8\nb,1,5,NA,8\n";
const CASES: &str = "a [fat #2.5] [salt #7]: 0=1 1=2; b [fat #NaN] [salt #8]: 0=3 1=5";

#[test]
fn every_layout_gives_the_same_targets() {
    let wide = "id;salt;0;1;fat\na;7;1;2;2,5\nb;8;3;5;\n";
    let rows = "id,time,channel,value,fat,salt\na,0,x,1,2.5,7\na,1,x,2,,\nb,0,x,3,,8\nb,1,x,5,,8\n";
    for text in [LONG, wide, rows] {
        assert_eq!(show(read_as("a.csv", text, &options("target=FAT,salt"))), CASES, "{text}");
    }
    assert_eq!(show(with_file(LONG, "id,salt,fat\nb,8,\na,7,2.5\n", "target=fat,salt")), CASES);

    let known =
        ReadOptions { known_targets: vec!["fat".into(), "salt".into()], numeric_targets: Some(true), ..plain() };
    let (data, folder) = (read_as("a.csv", LONG, &known).unwrap(), tempfile::tempdir().unwrap());
    path_io::write(folder.path().join("again.csv"), &data).unwrap();
    assert_eq!(show(read(folder.path().join("again.csv"), &known)), CASES);
    assert!(path_io::write(folder.path().join("again.ts"), &data).is_err());
}

#[test]
fn na_is_a_gap_among_numbers_and_a_label_among_words() {
    let text = "id,0,1,on,where\na,1,2,1,NA\nb,3,5,NA,EU\nc,3,6,0,\n";
    let expected = "a [on 1] [where NA]: 0=1 1=2; b [on ] [where EU]: 0=3 1=5; c [on 0] [where ]: 0=3 1=6";
    assert_eq!(show(read_as("a.csv", text, &options("label=on,where"))), expected);
}

#[test]
fn a_column_may_have_a_comma_in_its_name() {
    let data = read_as("a.csv", "id,0,1,\"fat,%\"\na,1,2,3.5\n", &options("target=fat,%"));
    assert_eq!(show(data), "a #3.5: 0=1 1=2");
}

#[test]
fn windows_take_the_targets_of_their_last_row_and_the_labels_of_all() {
    let text = "time,x,a,b\n0,1,0,5\n1,2,0,5\n2,3,0,6\n3,4,,7\n4,5,1,7\n5,6,1,7\n";
    let targets = |data: Dataset| Vec::from_iter((0..data.paths.len()).map(|case| show_target(&data.targets, case)));
    let numbers = targets(read_as("a.csv", text, &options("window=2 target=a,b")).unwrap());
    assert_eq!(numbers, [" [a #0] [b #5]", " [a #NaN] [b #7]", " [a #1] [b #7]"]);
    let labels = targets(read_as("a.csv", text, &options("window=2 label=a,b")).unwrap());
    assert_eq!(labels, [" [a 0] [b 5]", " [a 1] [b 7]"]);
    let by_intervals = with_file(text, "start,end,a,b\n0,2,0,5\n4,6,1,7\n", "window=2 label=a,b");
    assert_eq!(targets(by_intervals.unwrap()), labels);
    assert_refused(read_as("a.csv", text, &options("window=2 label=a,b background=0")), &["single label"]);
}

#[test]
fn faults_name_their_column_or_case() {
    let read = |text: &str| read_as("a.csv", text, &options("target=fat,salt"));
    assert_refused(read(&LONG.replace(",8", ",much")), &[":4", "\"salt\"", "\"much\" is not a finite number"]);
    assert_refused(read(&LONG.replace(",8", ",")), &["case \"b\" has no label or target"]);
    assert_refused(read(&LONG.replace("2.50", "3")), &["case \"a\"", "\"3, 7\""]);
    assert_refused(read(&LONG.replace("salt", "sugar")), &["no column \"salt\" for `target`"]);
    assert_refused(read_as("a.csv", LONG, &options("target=fat,salt static=salt")), &["give itself away"]);
}
