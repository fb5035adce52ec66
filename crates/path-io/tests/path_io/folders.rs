//! Folders, and the parts of files' names.

use path_io::{Dataset, Error, ReadOptions, read};

use crate::{assert_refused, folder, instrument, options, show};

const ONE: &str = "t,x\n0,1\n";

fn read_files(files: &[(&str, &str)], given: &str) -> Result<Dataset, Error> {
    read(folder(files).path(), &options(given))
}

#[test]
fn parts_of_names_are_labels_groups_and_ids_but_never_channels() {
    let files = [("3_ann_1.csv", ONE), ("5_bob_2.csv", ONE)];
    let data = read_files(&files, "name={label}_{speaker}_{take} group=speaker");
    assert_eq!(data.as_ref().unwrap().groups.as_ref().unwrap(), &["ann", "bob"]);
    assert_eq!(show(data), "3_ann_1 3: 0=1; 5_bob_2 5: 0=1");
    assert_eq!(show(read_files(&files, "name={dose}_{id}_{time} target=dose")), "ann #3: 0=1; bob #5: 0=1");
    assert_eq!(show(read_files(&files, "name={a}_{b}_{c} id=c,b")), "1/ann: 0=1; 2/bob: 0=1");
    assert_eq!(show(read_files(&[("run/s1/a.csv", ONE)], "name={label}/{subject}/{take}")), "run/s1/a run: 0=1");
    assert_eq!(
        show(read(folder(&files).path().join("3_ann_1.csv"), &options("name={label}_{who*}"))),
        "3_ann_1 3: 0=1"
    );
    assert_refused(read_files(&[("a_1.csv", ONE), ("a_2.csv", ONE)], "name={id}_{take}"), &["both be the case \"a\""]);
}

#[test]
fn a_name_that_could_be_divided_two_ways_is_refused_until_a_part_is_marked() {
    let files = [("sit_down_1.csv", ONE), ("walk_2.csv", ONE)];
    assert_refused(read_files(&files, "name={label}_{take}"), &["`name=\"{label*}_{take}\"`"]);
    assert_eq!(show(read_files(&files, "name={label*}_{take}")), "sit_down_1 sit_down: 0=1; walk_2 walk: 0=1");
    assert_refused(read_files(&files, "name={label}-{take}"), &["sit_down_1", "does not fit"]);
}

#[test]
fn a_file_a_channel() {
    let files = [("a_hr.csv", "t,v\n0,60\n4,62\n"), ("a_acc.csv", "t,x,y\n1,5,6\n"), ("b_hr.csv", "t,v\n0,70\n")];
    let data = read_files(&files, "name={subject}_{channel}");
    let channels = data.as_ref().unwrap().channels.clone().unwrap();
    assert_eq!(channels, ["acc_x", "acc_y", "hr"]);
    assert_eq!(show(data), "a: 1=5 | 1=6 | 0=60 4=62; b: | | 0=70");
    assert_eq!(show(read_files(&files, "name={subject}_{channel} drop=acc")), "a: 0=60 4=62; b: 0=70");
    assert_eq!(
        show(read_files(&[("p/x.txt", "3\n1\n"), ("p/y.txt", "4\n2\n")], "name={channel}")),
        "p p: 0=3 1=1 | 0=4 1=2"
    );

    let wide = [("x_train.txt", "3 1\n5 4\n"), ("y_train.txt", "2 0\n7 6\n"), ("x_test.txt", "9 8\n")];
    let data = read_files(&wide, "name={channel}_train layout=wide");
    assert!(data.as_ref().unwrap().notes[0].contains("x_test.txt"));
    assert_eq!(show(data), "0: 0=3 1=1 | 0=2 1=0; 1: 0=5 1=4 | 0=7 1=6");
    let short = [wide[0], ("y_train.txt", "2 0\n")];
    assert_refused(read_files(&short, "name={channel}_train layout=wide"), &["y_train.txt", "1 rows"]);
}

#[test]
fn files_of_several_cases() {
    let files = [("p.csv", "id,t,x\n1,0,5\n1,1,4\n2,0,3\n"), ("q.csv", "id,t,x\n1,0,2\n")];
    assert_refused(read_files(&files, ""), &["`id=id`"]);
    assert_eq!(show(read_files(&files, "id=id name={label}")), "p/1 p: 0=5 1=4; p/2 p: 0=3; q/1 q: 0=2");
    let wide = [("p.csv", "850,852,860\n3,2,1\n6,5,4\n")];
    assert_eq!(show(read_files(&wide, "layout=wide name={label}")), "p/0 p: 0=3 2=2 10=1; p/1 p: 0=6 2=5 10=4");
}

#[test]
fn tables_under_any_extension() {
    let any = [("a.log", ONE), ("b.001", ONE), ("c", ONE), ("notes.csv", "words"), ("plot.png", "")];
    let data = read_files(&any, "");
    assert!(data.as_ref().unwrap().notes[0].contains("notes.csv"));
    assert_eq!(show(data), "a: 0=1; b.001: 0=1; c: 0=1");
    assert_eq!(show(read_files(&[("a.dat", ONE), ("a.hea", "words")], "")), "a: 0=1");
    assert_eq!(show(read_files(&[("a.txt", "words"), ("a.raw", ONE)], "name={id}.raw")), "a: 0=1");
    let units = [("a.csv", "time_s,x\n0,1\n"), ("b.csv", "time_ms,x\n0,1\n")];
    assert_refused(read_files(&units, ""), &["b.csv", "another unit"]);
}

#[test]
fn sound_files_keep_their_rate() {
    let sound = std::fs::read(instrument("sound.wav")).unwrap();
    let files = folder(&[("3_ann.wav", &sound), ("5_bob.wav", &sound)]);
    let data = read(files.path(), &options("name={label}_{speaker} group=speaker")).unwrap();
    let alone = read(instrument("sound.wav"), &options("")).unwrap();
    assert_eq!(data.targets.labels().unwrap()[..], ["3", "5"]);
    assert!(data.paths.select([1]) == alone.paths && data.time_unit == Some(1.0));
}

#[test]
fn the_ids_of_labels_are_found_by_name_or_by_their_values() {
    let files = folder(&[
        ("curves/a.dat", ONE),
        ("curves/b.dat", ONE),
        ("y.csv", "batch,Probe,fat\nk,b.dat,2.5\nm,a.dat,1.5\n"),
    ]);
    let with = |given| {
        let options = ReadOptions { labels: Some(files.path().join("y.csv")), ..options(given) };
        read(files.path().join("curves"), &options)
    };
    for given in ["target=fat", "target=fat id=Probe"] {
        assert_eq!(show(with(given)), "a #1.5: 0=1; b #2.5: 0=1");
    }
    assert_refused(with("target=fat id=invented"), &["\"invented\"", "`id`"]);
}
