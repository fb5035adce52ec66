//! Tables that could be misread without any error.

use path_io::{Dataset, Error, ReadOptions, read};

use crate::{assert_refused, folder, plain, read_as, show};

fn csv(text: &str) -> Result<Dataset, Error> {
    read_as("x.csv", text, &plain())
}

fn names(names: &str) -> Vec<String> {
    names.split(',').map(String::from).collect()
}

fn labelled(data: &str, labels: &str) -> Result<Dataset, Error> {
    let files = folder(&[("x.csv", data), ("y.csv", labels)]);
    read(files.path().join("x.csv"), &ReadOptions { labels: Some(files.path().join("y.csv")), ..plain() })
}

#[test]
fn a_pandas_index_joins_labels_only_to_the_same_ids() {
    let (bare, named) = ("t0,t1\n9,8\n1,0\n", "id,time,a\n1,0,9\n0,0,1\n");
    assert_refused(labelled(bare, ",label\n1,high\n0,low\n"), &["row numbers in another order"]);
    assert_refused(labelled(bare, "id,label\n0,a\n1,b\n2,c\n3,d\n"), &["4 labels for 2 cases"]);
    for labels in [",label\n7,p\n3,q\n", ",label\n0,p\n1,q\n", "id,label\n0,p\n1,q\n"] {
        assert_eq!(show(labelled(bare, labels)), "0 p: 0=9 1=8; 1 q: 0=1 1=0");
    }
    assert_eq!(show(labelled(named, ",label\n0,low\n1,high\n")), "1 high: 0=9; 0 low: 0=1");
    assert_eq!(show(labelled("id,time,a\nb,0,9\na,0,1\n", ",label\n0,p\n1,q\n")), "b p: 0=9; a q: 0=1");
    assert_eq!(show(labelled(bare, "0\n1\n0\n")), "0 1: 0=9 1=8; 1 0: 0=1 1=0");
}

#[test]
fn a_row_index_is_left_out_with_a_note_and_a_measurement_is_not() {
    for index in ["X", "...1", "Unnamed: 0.1", "index"] {
        let data = csv(&format!("{index},id,time,a\n1,p,0,5\n2,p,1,4\n3,q,0,6\n")).unwrap();
        assert!(data.channels.unwrap() == ["a"] && data.notes[0].contains(index), "{index}");
    }
    let data = csv("id,time,X,Index,row\np,0,1,0.7,0.5\np,1,2,0.2,0.1\n").unwrap();
    assert_eq!(data.channels.unwrap(), ["X", "Index", "row"]);
    let data = csv("0,5,4,p\n1,3,2,p\n2,7,1,q\n3,9,8,q\n");
    assert!(data.as_ref().unwrap().notes[0].contains("counts the rows"));
    assert_eq!(show(data), "0 p: 0=5 1=4; 1 p: 0=3 1=2; 2 q: 0=7 1=1; 3 q: 0=9 1=8");
}

#[test]
fn right_values() {
    for (text, expected) in [
        ("level_0,level_1,a,label\n0,0,5,p\n0,2,4,p\n1,0,3,q\n", "0 p: 0=5 2=4; 1 q: 0=3"),
        ("a,__index_level_0__,__index_level_1__\n5,0,0\n4,0,2\n3,1,0\n", "0: 0=5 2=4; 1: 0=3"),
        ("label,0,1\naverage,2,1\naverage,4,3\n", "0 average: 0=2 1=1; 1 average: 0=4 1=3"),
        ("id;1.800;1.796\na;0,5;0,25\n", "a: 0=0.25 4=0.5"),
        ("id\t1,800\t1,796\na\t0.5\t0.25\n", "a: 0=0.25 4=0.5"),
        ("id;t;x\na;1 600 000 000 000 000 001;1\na;1.600.000.000.000.000.003;2\n", "a: 0=1 2=2"),
        ("id,T,P\na,0,7\na,2,5\n", "a: 0=7 2=5"),
        ("id,time,subject,a\np,0,s,1\np,0,s,3\n", "p: 0=2"),
        ("id,time,a\np,23:00,4\np,01:00,2\np,00:00,1\n", "p: 0=1 3600=2 82800=4"),
        ("id,Jul-20,Oct-20,Jan-21,Jul-21,Oct-21\na,5,4,3,2,1\n", "a: 0=5 1=4 2=3 3=2 4=1"),
        ("id,sales_2024-01-30,sales_2024-01-31,sales_2024-02-01\na,3,2,1\n", "a: 0=3 86400=2 172800=1"),
        ("id,t1,t2,t3,cd4,cd8\na,3,2,1,500,300\n", "a: 0=3 1=2 2=1"),
        ("id,t,x,label\na,0,1,1\nb,0,1,1.0\nc,0,1,1.10\nd,0,1,2.0\n", "a 1: 0=1; b 1: 0=1; c 1.10: 0=1; d 2.0: 0=1"),
    ] {
        assert_eq!(show(csv(text)), expected, "{text}");
    }
    assert_eq!(csv("id,pulse_0,pulse_1\na,1,2\n").unwrap().channels.unwrap(), ["pulse"]);
    assert_eq!(csv("id,att1,att2\na,1,2\n").unwrap().channels, None);
}

#[test]
fn refusals() {
    let hours = "id,date,hour,a\n1,2020-01-01,0,1\n1,2020-01-01,12,9\n1,2020-01-02,0,2\n1,2020-01-02,12,8\n";
    for (text, words) in [
        ("subject,epoch,time,a\n0,0,0,5\n0,0,1,4\n0,1,0,3\n0,1,1,2\n", "`id=subject,epoch`"),
        ("subject,id,time,a\n0,0,0,5\n0,0,1,4\n1,0,0,3\n1,0,1,2\n", "`id=id,subject`"),
        (hours, "\"hour\" tells them apart"),
        ("id,T,P\n1,21.5,1\n1,20.1,2\n", "`time=T`"),
        ("id,time,a\n1,23:59:58,1\n1,23:59:59,2\n1,00:00:00,3\n", "case \"1\" seem to pass midnight"),
        ("id,ch1.0,ch1.1,ch1.10\na,1,2,3\n", "\"ch1.1\", \"ch1.10\" stand for the same time"),
        ("ch1,ch2,ch3,label\n1,2,3,p\n3,2,1,p\n", "`layout=wide`"),
        ("0,1,2,3\n0.5,0.2,0.3,walk\n", "`label=3`"),
        ("id,t,x,label\na,0,1,p\nb,0,1,\n", "case \"b\" has no label"),
    ] {
        assert_refused(csv(text), &[words]);
    }
    let summed = ReadOptions { time: names("date,hour"), ..plain() };
    assert_refused(read_as("x.csv", hours, &summed), &["not a date and a time of day"]);
    assert_eq!(
        show(read_as("x.csv", "id,date,hour,a\n1,2020-01-01,23:00,1\n1,2020-01-02,00:00,2\n", &summed)),
        "1: 0=1 3600=2"
    );
    let error = path_io::write_atomically("-", |_| Err(std::io::Error::other("full"))).unwrap_err();
    assert_eq!(error.to_string(), "<stdout>: full");
}

#[test]
fn a_file_in_a_folder_holds_one_case() {
    let in_folder = |text| read(folder(&[("a.csv", text)]).path(), &plain());
    assert_refused(in_folder("id,time,x\n1,0,5\n1,1,4\n2,0,3\n2,1,2\n"), &["a.csv", "\"id\" names several"]);
    assert_eq!(show(in_folder("id,time,x\n1,0,5\n2,1,4\n3,2,3\n")), "a: 0=5 1=4 2=3");
}

#[test]
fn windows_of_one_recording_know_their_stretch() {
    let cut = |column: &str, label: fn(usize) -> String, stride| {
        let rows: String = (0..16).map(|row| format!("{row},{},{}\n", row % 3, label(row))).collect();
        let options = ReadOptions {
            window: Some(path_io::Extent::Rows(2)),
            stride: Some(path_io::Extent::Rows(stride)),
            ..plain()
        };
        read_as("x.csv", format!("time,a,{column}\n{rows}"), &options)
            .unwrap()
            .cuts
            .unwrap()
            .iter()
            .map(|cut| cut.stretch)
            .collect::<Vec<_>>()
    };
    assert_eq!(cut("label", |row| (row / 4 % 2).to_string(), 2), [0, 0, 1, 1, 2, 2, 3, 3]);
    assert_eq!(cut("target", |row| format!("{row}.5"), 1), [0; 15]);
}
