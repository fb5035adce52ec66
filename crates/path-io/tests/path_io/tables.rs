//! CSV as people save it.

use path_io::{Column, Dataset, DateOrder, Decimal, Layout, ReadOptions, RowReader, read};

use crate::{assert_refused, folder, plain, read_as, show};

fn csv(text: &str) -> String {
    show(read_as("x.csv", text, &plain()))
}

#[test]
fn untidy_files_give_the_clean_result() {
    for text in [
        "id,time,x,label\na,0,1234.5,p\na,2,-0.25,p\n",
        "\u{feff}ID , Time (s),x,CLASS\r\n a ,0, 1234.5 ,p\r\n\r\n,,,\r\na,2,-2.5e-1,p",
        "id\ttime\tx\tlabel\ra\t0\t1234,5\tp\ra\t2\t-0,25\tp\r",
        "sep=;\nTrial 7, second day;;;\nDate;2024-03-01;;\nid;time;x;label\na;0;1.234,5;p\na;2;−0,25;p\n",
        "id,time,x,label,\na,0,\"1,234.5\",p,\nid,time,x,label,\n# a remark\na,2,-.25,,\n",
        ",id,time,x,label\n7,a,2,-0.25,p\n3,a,0,1234.5,p\n",
        "Unnamed: 0,index,series_id,t,x,activity,subject\n0,0,a,0,1234.5,p,4\n1,1,a,2,-0.25,p,4\n",
        "\"id\" \"time\" \"x\" \"label\"\n\"1\" \"a\" 0 1234.5 \"p\"\n\"2\" \"a\" 2 -0.25 \"p\"\n",
        "# id,time,x,note,label\na,0,1234.5,\"one,\n\"\"two\"\"\",p\na,2,-0.25,a 5\" nail,p\n",
        "id,date,time,x,label\na,13/02/2024,11:59:59 PM,1234.5,p\na,14/02/2024,12:00:01 AM,-0.25,p\n",
        "id,when,x,label\na,2024-03-01T01:00:00+01:00,1234.5,p\na,2024-03-01 00:00:02Z,-0.25,p\n",
        "id,time,x,label\na,01.03.2024 08:00:00,1234.5,p\na,1 Mar 2024 08:00:02,-0.25,p\n",
        "id,time,x,label\na,0 days 00:00:00.5,1234.5,p\na,0 days 00:00:02.5,-0.25,p\n",
        "id,time,x,label\na,1700000000000000001,1234.5,p\na,1700000000000000003,-0.25,p\n",
        "case_id,dim_id,reading_id,value,label\na,0,0,1234.5,p\na,0,2,-0.25,p\n",
        "id,time,sensor,value,label\na,0,x,1234.5,p\na,2,x,-0.25,p\n",
        "id,t0,t1,t2,t3,y\na,1234.5,,-0.25,,p\n",
        "label,850 nm,852 nm,sample\np,1234.5,-0.25,a\n",
        ",X10,X12,label\na,1234.5,-0.25,p\n",
        "id,channel,0,1,2,label\na,x,1234.5,,-0.25,p\n",
    ] {
        assert_eq!(csv(text), "a p: 0=1234.5 2=-0.25", "{text}");
    }
    let utf16: Vec<u8> = "\u{feff}id\tt\tx\nü\t0\t1\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(show(read_as("x.txt", utf16, &plain())), "ü: 0=1");
    let latin = b"id,t,x\n\xfc,0,1\n";
    assert_refused(read_as("x.csv", latin, &plain()), &[":2:", "`encoding="]);
    assert_eq!(show(read_as("x.csv", latin, &ReadOptions { encoding: Some("latin1".into()), ..plain() })), "ü: 0=1");
}

#[test]
fn layouts_and_targets() {
    for (text, expected) in [
        ("id,x,y,label\na,2,1,p\na,1,1,p\n", "a p: 0=2 1=1 | 0=1 1=1"),
        ("id,x_0,y_0,x_1,y_1\na,1,2,3,4\n", "a: 0=1 1=3 | 0=2 1=4"),
        ("id,T,t\na,20,0\na,19,1\n", "a: 0=20 1=19"),
        ("id,t-2,t-1,t0\na,1,2,3\n", "a: 0=1 1=2 2=3"),
        ("id,jan,feb\na,1,2\nb,3,4\n", "a: 0=1 1=2; b: 0=3 1=4"),
        ("850,852,860\n3,2,1\n", "0: 0=3 2=2 10=1"),
        ("label,0,1,2\np,1,2,3\nq,4\n", "0 p: 0=1 1=2 2=3; 1 q: 0=4"),
        ("id,date,x\na,20240229,1\na,20240301,2\n", "a: 0=1 86400=2"),
        ("id,time,x\na,1700000000.25,1\na,1700000000.251,2\n", "a: 0=1 0.0010000000000000009=2"),
        ("id,time,x,target\na,0,1,1.0\na,1,1,1\nb,0,1,0\n", "a ?1: 0=1 1=1; b ?0: 0=1"),
        ("id,time,x,target\na,0,1,cat\nb,0,1,NA\n", "a cat: 0=1; b NA: 0=1"),
        ("id;time;x;target\na;0;1;0,5\n", "a #0.5: 0=1"),
        ("id,time,x,label\n'=1+1,0,TRUE,-1\n'tis,0,1,u\u{308}\n", "=1+1 -1: 0=1; 'tis ü: 0=1"),
    ] {
        assert_eq!(csv(text), expected, "{text}");
    }
}

#[test]
fn what_is_in_doubt_is_refused_with_the_flag_that_settles_it() {
    let names = |names: &[&str]| names.iter().map(|name| name.to_string()).collect();
    for (text, flag, options, expected) in [
        (
            "id,time,x\na,01/02/2024,1\na,01/03/2024,2",
            "`date_order=",
            ReadOptions { date_order: Some(DateOrder::MonthFirst), ..plain() },
            "a: 0=1 86400=2",
        ),
        ("id\tt\tx\na\t0\t1,234", "`decimal=", ReadOptions { decimal: Some(Decimal::Point), ..plain() }, "a: 0=1234"),
        ("time,x\n0,1\n1,2", "`one_case`", ReadOptions { one_case: true, ..plain() }, "0: 0=1 1=2"),
        (
            "subject,trial,t,x\n1,1,0,5\n2,1,0,6",
            "`id=subject,trial`",
            ReadOptions { id: names(&["Subject", "trial"]), ..plain() },
            "1/1: 0=5; 2/1: 0=6",
        ),
        ("id,Dauer,x\na,0,1\na,5,0", "`time=Dauer`", ReadOptions { time: names(&["Dauer"]), ..plain() }, "a: 0=1 5=0"),
        (
            "id,0,1\na,4,3\na,2,1",
            "`layout=long`",
            ReadOptions { layout: Some(Layout::Long), ..plain() },
            "a: 0=4 1=2 | 0=3 1=1",
        ),
        (
            "id,t,x,label,target\na,0,1,p,2",
            "`target`",
            ReadOptions { target: Some("target".into()), ..plain() },
            "a #2: 0=1",
        ),
        ("id,t,x,label\na,0,1,p\nb,0,1,", "`no_labels`", ReadOptions { no_labels: true, ..plain() }, "a: 0=1; b: 0=1"),
    ] {
        assert_refused(read_as("x.csv", text, &plain()), &[flag]);
        assert_eq!(show(read_as("x.csv", text, &options)), expected);
    }
    for (text, words) in [
        ("id,t,x\na,0,1\n\na,1,12 kg", &["x.csv:4:", "\"x\"", "12 kg"][..]),
        ("id,t,x\na,0,1\na,1", &[":3:", "2 cells"]),
        ("id,t,x\na,0,\"1\na,1,2", &[":2:", "never closed"]),
        ("id,month,day,x\na,1,1,5\na,2,1,6", &["\"month\"", "\"day\"", "`time`"]),
        ("id,t,x\na,0,--1", &["--1"]),
        ("id,t,x,x\na,0,1,2", &["two columns", "\"x\""]),
        ("id,t,x\na,2024-03-01,1\na,2024,2", &[":3:", "2024"]),
        ("id,t,x\na,2023-02-29,1", &[":2:", "2023-02-29"]),
        ("id,t,x,target\na,0,1,0.5\nb,0,1,1.5\nc,0,1,high", &[":4:", "high"]),
    ] {
        assert_refused(read_as("x.csv", text, &plain()), words);
    }
}

#[test]
fn a_constant_column_is_a_channel_a_group_or_left_out() {
    let text = "id,time,x,age,label\na,0,1,30,p\na,1,2,30,p\n";
    let data = read_as("x.csv", text, &plain()).unwrap();
    assert!(data.channels.unwrap() == ["x", "age"] && data.notes[0].contains("\"age\""));
    let data = read_as("x.csv", text, &ReadOptions { group: Some("age".into()), ..plain() }).unwrap();
    assert!(data.channels.unwrap() == ["x"] && data.groups.unwrap() == ["30"]);
    assert_eq!(show(read_as("x.csv", text, &ReadOptions { drop: vec!["age".into()], ..plain() })), "a p: 0=1 1=2");
    let wide = ReadOptions { channels: vec!["age".into()], ..plain() };
    assert_eq!(show(read_as("x.csv", "id,age,0,1\na,30,1,2\n", &wide)), "a: 0=1 1=2 | 0=30");
}

#[test]
fn labels_join_by_id() {
    let files = folder(&[
        ("x.csv", "id,t,x\n007,0,1\n7,0,2\n"),
        ("y.csv", "id;site;target\n7;s;1,5\n8;t;0\n007;u;2\n"),
        ("short.csv", "id,label\n7,p\n"),
    ]);
    let with = |name| ReadOptions { labels: Some(files.path().join(name)), ..plain() };
    let data = read(files.path().join("x.csv"), &ReadOptions { group: Some("site".into()), ..with("y.csv") });
    assert_eq!(data.as_ref().unwrap().groups.as_ref().unwrap(), &["u", "s"]);
    assert_eq!(show(data), "007 #2: 0=1; 7 #1.5: 0=2");
    assert_refused(read(files.path().join("x.csv"), &with("short.csv")), &["short.csv", "\"007\""]);
}

#[test]
fn windows_keep_to_one_label() {
    let text = "time,x,label\n1,2,p\n0,1,p\n2,3,p\n3,4,q\n5,5,q\n";
    let data = read_as(
        "x.csv",
        text,
        &ReadOptions { window: Some(path_io::Extent::Rows(2)), stride: Some(path_io::Extent::Rows(1)), ..plain() },
    );
    assert_eq!(show(data), "0 p: 0=1 1=2; 1 p: 0=2 1=3; 3 q: 0=4 2=5");
    let options = ReadOptions { window: Some(path_io::Extent::Rows(2)), ..plain() };
    let text = "subject,x,target\ns,9,0.5\ns,8,1.5\ns,7,0\nt,6,2\nt,5,2.5\n";
    assert_eq!(show(read_as("x.csv", text, &options)), "s/0 #1.5: 0=9 1=8; t/0 #2.5: 0=6 1=5");
}

#[test]
fn columns_in_memory_read_as_csv_does() {
    let columns = [
        ("id".into(), Column::Texts { codes: vec![1, 0, 1].into(), texts: vec!["b".into(), "a".into()] }),
        ("time".into(), Column::Instants { ticks: vec![1500, 0, 1000].into(), per_second: 1000 }),
        ("x".into(), Column::Floats(vec![1.0, f64::NAN, 3.0].into())),
        ("label".into(), Column::Integers(vec![7, 8, 7].into())),
    ];
    assert_eq!(show(Dataset::from_columns(&columns, &plain())), csv("id,time,x,label\na,1.5,1,7\nb,0,,8\na,1,3,7"));
}

#[test]
fn rows_come_one_at_a_time_with_the_times_that_read_gives() {
    let files =
        folder(&[("x.csv", "A title\nid;time;x;label\n\na;1700000000,1;1,5;p\n;;;\na;1700000001,3;;p\na;oops;1;p")]);
    let mut rows = RowReader::open(files.path().join("x.csv"), &plain()).unwrap();
    assert_eq!(rows.channels(), ["x"]);
    let (first, second) = (rows.next_row().unwrap().unwrap(), rows.next_row().unwrap().unwrap());
    assert!(first.id == "a" && first.values == [1.5] && second.line == 6 && second.values[0].is_nan());
    let whole = read_as("x.csv", "id,time,x\na,1700000000.1,1\na,1700000001.3,2", &plain()).unwrap();
    assert_eq!(second.stamp.since(first.stamp), whole.paths.get(0).duration());
    assert!(rows.next_row().unwrap_err().to_string().contains(":7:"));
}
