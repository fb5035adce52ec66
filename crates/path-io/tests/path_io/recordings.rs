//! Windows, intervals, and recordings that are read whole.

use path_io::{Dataset, Error, Extent, Part, ReadOptions, Recordings, Source, Targets, Truth, read};

use crate::{assert_refused, folder, plain, read_as, show};

fn windows(window: &str) -> ReadOptions {
    ReadOptions { window: Some(window.parse().unwrap()), ..plain() }
}

/// A row a second, whose value is its number and whose label is a letter. "." is none.
fn recording(labels: &str) -> String {
    let row = |(row, label): (usize, char)| format!("{row},{},{}\n", row % 7, label.to_string().replace('.', ""));
    format!("time,x,label\n{}", labels.chars().enumerate().map(row).collect::<String>())
}

/// Each window as its first row, its label and its stretch.
fn labelled(data: &Dataset) -> String {
    let windows = data.cuts.iter().flatten().zip(data.targets.labels().unwrap().into_owned());
    Vec::from_iter(windows.map(|(cut, label)| format!("{}{label}{}", cut.first_row, cut.stretch))).join(" ")
}

fn has_note(data: &Dataset, words: &str) -> bool {
    data.notes.iter().any(|note| note.contains(words))
}

fn with_intervals(data: &str, intervals: &str, options: ReadOptions) -> Result<Dataset, Error> {
    let files = folder(&[("x.csv", data), ("intervals.csv", intervals)]);
    read(files.path().join("x.csv"), &ReadOptions { labels: Some(files.path().join("intervals.csv")), ..options })
}

/// The window that an error suggests.
fn suggested(data: Result<Dataset, Error>) -> ReadOptions {
    let message = show(data);
    windows(message.split_once("`window=").expect(&message).1.split_once('`').unwrap().0)
}

#[test]
fn a_duration_counts_in_the_unit_of_the_times() {
    let expected = "0: 0=1 500=2; 2: 0=3 500=4";
    assert_eq!(show(read_as("x.csv", "time_ms,x\n0,1\n500,2\n1000,3\n1500,4\n2000,5", &windows("1s"))), expected);
    let plain_times = read_as("x.csv", "time,x\n0,1\n0.5,2\n1,3\n1.5,4", &windows("1s")).unwrap();
    assert!(plain_times.len() == 2 && has_note(&plain_times, "taken as seconds"));
    let rows = "x,y\n1,0\n3,1\n2,0\n1,0";
    assert_refused(read_as("x.csv", rows, &windows("1s")), &["no times", "`rate`"]);
    let rated = read_as("x.csv", rows, &ReadOptions { rate: Some(2.0), ..windows("1s") });
    assert_eq!(show(rated), "0: 0=1 0.5=3 | 0=0 0.5=1; 2: 0=2 0.5=1 | 0=0 0.5=0");
    assert_refused(read_as("x.csv", "time,x\n0,1\n500,2\n1000,3", &windows("1s")), &["3 rows, from 0 to 1000"]);
    assert_refused(read_as("x.csv", rows, &ReadOptions { window: Some(Extent::Rows(0)), ..plain() }), &["empty"]);
}

#[test]
fn cases_of_any_format_are_cut() {
    let ts = read_as("x.ts", "@classLabel true p q\n@data\n1,2,3,?,5:p\n6,7:q\n8:q", &windows("2")).unwrap();
    assert!(ts.cuts.iter().flatten().map(|cut| cut.recording).eq([0, 0, 1]));
    assert!(ts.groups.is_none() && ts.starts.is_none() && has_note(&ts, "too short"));
    assert_eq!(show(Ok(ts)), "0/0 p: 0=1 1=2; 0/2 p: 0=3; 1/0 q: 0=6 1=7");
    let fully_long = "id,time,channel,value,label\na,0,u,1,p\na,1,v,2,p\na,2,u,3,p\na,3,u,4,p\n";
    assert_eq!(show(read_as("x.csv", fully_long, &windows("2"))), "a/0 p: 0=1 | 1=2; a/2 p: 0=3 1=4 |");
    let files = folder(&[("p/a.csv", "time,u\n0,1\n1,2\n"), ("q/b.csv", "time,u,v\n0,3,5\n1,4,6\n")]);
    assert_eq!(show(read(files.path(), &windows("2"))), "p/a/0 p: 0=1 1=2 |; q/b/0 q: 0=3 1=4 | 0=5 1=6");
}

#[test]
fn a_second_file_labels_recordings_or_their_windows() {
    let data = "id,time,x\na,0,1\na,1,2\nb,0,3\nb,1,4\n";
    assert_eq!(labelled(&with_intervals(data, "id,label\nb,q\na,p\n", windows("1")).unwrap()), "0p0 1p0 0q0 1q0");
    let by_window = "id,label\na/0,p\na/1,q\nb/0,r\nb/1,s\n";
    assert_eq!(labelled(&with_intervals(data, by_window, windows("1")).unwrap()), "0p0 1q0 0r0 1s0");
}

#[test]
fn an_outage_starts_a_stretch() {
    let data = read_as("x.csv", "time,x,label\n0,1,p\n1,2,p\n2,1,p\n3600,2,p\n3601,1,p\n", &windows("2")).unwrap();
    assert!(labelled(&data) == "0p0 3p1" && has_note(&data, "outage"));
}

#[test]
fn only_a_short_stretch_takes_a_window_that_it_mostly_fills() {
    let data = read_as("x.csv", recording("aaaaaaaaabbbbaaaaaaaa..aaaaaaaaa"), &windows("4")).unwrap();
    assert_eq!(labelled(&data), "0a0 4a0 8b1 16a2 24a3 28a3");
    assert!(has_note(&data, "left out 2") && !has_note(&data, "loses"));
}

#[test]
fn events_keep_their_class_against_a_background_and_are_not_lost_silently_without() {
    let text = recording("nnnnnnnnnennnnnnnnnnnnnffnnnnnnnnnnn");
    let without = read_as("x.csv", &text, &windows("4")).unwrap();
    assert!(has_note(&without, "\"e\" keeps 0 of 1, \"f\" keeps 0 of 2"), "{:?}", without.notes);
    let against =
        |label: &str| read_as("x.csv", &text, &ReadOptions { background: Some(label.into()), ..windows("4") });
    assert_eq!(labelled(&against("n").unwrap()), "0n0 4n0 8e1 12n2 16n2 20f3 24f3 28n4 32n4");
    assert_refused(against("none"), &["\"none\"", "\"n\", \"e\""]);
}

#[test]
fn intervals_label_rows_as_a_column_does() {
    let (text, intervals) =
        (recording("aaaabbbb....aaaa"), "Start (s),End (s),activity\n4,8,b\n0,4,a\n12,15,a\n13,99,a\n");
    let by_column = read_as("x.csv", &text, &windows("2s")).unwrap();
    assert_eq!(labelled(&by_column), "0a0 2a0 4b1 6b1 12a2 14a2");
    assert_eq!(labelled(&with_intervals(&text, intervals, windows("2s")).unwrap()), labelled(&by_column));
    let in_seconds = text.replace("time", "time_s");
    assert_eq!(
        labelled(&with_intervals(&in_seconds, "start_ms,end_ms,label\n2000,6000,a\n", windows("2")).unwrap()),
        "2a0 4a0"
    );
    let against = ReadOptions { background: Some("z".into()), ..windows("4") };
    assert_eq!(labelled(&with_intervals(&text, intervals, against).unwrap()), "0a0 4b1 8z2 12a3");
    let refused = |rows: &str, words| {
        assert_refused(with_intervals(&text, &format!("start,end,label\n{rows}"), windows("2")), words)
    };
    refused("0,5,a\n4,8,b\n", &["intervals.csv:3", "overlaps"]);
    refused("5,5,a\n", &["intervals.csv:2", "holds no time"]);
    refused("4000,8000,a\n", &["from 0 to 15", "from 4000 to 8000"]);
}

#[test]
fn intervals_may_be_dates_and_name_recordings_and_groups() {
    let rows = |id: &str| String::from_iter((0..4).map(|row| format!("{id},2024-03-01 10:00:00.{row},{row}\n")));
    let text = format!("id,time,x\n{}{}", rows("a"), rows("b"));
    let intervals = "id,who,start,end,label\nb,bob,2024-03-01 10:00:00,2024-03-01 10:00:00.2,p\n\
                     a,ann,2024-03-01T11:00:00.2+01:00,2024-03-01T11:01:00+01:00,q\n";
    let data = with_intervals(&text, intervals, ReadOptions { group: Some("who".into()), ..windows("200ms") }).unwrap();
    assert!(labelled(&data) == "2q0 0p0" && data.groups.unwrap() == ["ann", "bob"]);
    assert_refused(with_intervals(&text, "id,start,end,label\nc,0,1,p\n", windows("2")), &["\"a\", \"b\"", "\"c\""]);
    assert_refused(with_intervals(&text, "start,end,label\n0,1,p\n", windows("2")), &["which of the 2"]);
}

#[test]
fn a_suggested_window_works() {
    let alone = recording(&["a".repeat(300), "b".repeat(70), "a".repeat(500), "b".repeat(90)].concat());
    let named = format!("id,{}", alone.trim_end().replace('\n', "\nr,"));
    for text in [&alone, &named] {
        let options = suggested(read_as("x.csv", text, &plain()));
        assert_eq!(options.window, Some(Extent::Rows(32)));
        assert!(!has_note(&read_as("x.csv", text, &options).unwrap(), "loses"));
    }
    let intervals = "id,start,end,label\nr,0,300,a\nr,300,370,b\n";
    let options = suggested(with_intervals(&named, intervals, plain()));
    assert_eq!(labelled(&with_intervals(&named, intervals, options).unwrap()).matches('b').count(), 1);
    let countdown =
        format!("id,time,x,target\n{}", String::from_iter((0..200).map(|at| format!("r,{at},1,{}\n", 200 - at))));
    assert_eq!(read_as("x.csv", &countdown, &suggested(read_as("x.csv", &countdown, &plain()))).unwrap().len(), 12);
}

#[test]
fn whole_numbers_lose_no_window_unless_they_are_classes() {
    let cut = |column: &str, numeric_targets| {
        let text = format!("time,x,{column}\n0,1,5\n1,2,4\n2,1,3\n3,2,3\n");
        read_as("x.csv", text, &ReadOptions { numeric_targets, ..windows("2") }).unwrap()
    };
    let in_doubt = cut("target", None);
    assert!(in_doubt.targets == Targets::Either(vec!["4".into(), "3".into()]) && has_note(&in_doubt, "last row"));
    for column in ["target", "label"] {
        let numbers = cut(column, Some(true));
        assert!(numbers.targets == Targets::Numbers(vec![4.0, 3.0]) && numbers.notes.is_empty());
        assert_eq!(labelled(&cut(column, Some(false))), "232");
    }
}

#[test]
fn shuffled_rows_are_cut_alike_in_any_memory() {
    let text = |step: usize| {
        let rows = (0..20_000).map(|row| row * step % 20_000).map(|at| format!("{at},{},c{}\n", at % 11, at / 3000));
        format!("time,x,label\n{}", String::from_iter(rows))
    };
    let files = folder(&[("x.csv", text(7919))]);
    let spilled = Source::open(files.path().join("x.csv"), &windows("50"), 100_000).unwrap().into_dataset();
    assert_eq!(show(spilled), show(read_as("x.csv", text(1), &windows("50"))));
}

fn parts(text: &str, options: &ReadOptions, bytes: usize) -> (Recordings, Vec<Part>) {
    let files = folder(&[("x.csv", text)]);
    let (mut recordings, mut parts) = (Recordings::open(files.path().join("x.csv"), options, 1 << 16).unwrap(), vec![]);
    let keep = |part| {
        parts.push(part);
        Ok::<(), Error>(())
    };
    recordings.each_part(0, bytes, keep).unwrap();
    (recordings, parts)
}

#[test]
fn a_recording_is_visited_whole_in_small_parts() {
    let labels = "aaa..bbbbbb".repeat(3000);
    let text = recording(&labels) + "90000,1,a\n";
    let (recordings, parts) = parts(&text, &ReadOptions { stride: Some(5.into()), ..windows("10") }, 1 << 16);
    assert!(
        parts.iter().all(|part| part.stamps.len() < 10_000) && parts.iter().filter(|part| part.is_last).count() == 1
    );
    let (mut truth, mut starts) = (String::new(), Vec::new());
    for part in &parts {
        let Truth::Labels(rows) = &part.truth else { panic!("no labels") };
        assert_eq!((part.first_row, part.values.len()), (truth.len(), rows.len()));
        truth.extend(rows.iter().map(|label| label.map_or(".", |label| &recordings.labels()[label])));
        assert_eq!(part.windows.as_ref().map_or(0, |windows| windows.len()), part.spans.len());
        starts.extend(part.spans.iter().map(|span| span.map(|stamp| stamp.value())));
    }
    assert_eq!(truth, labels + "a");
    assert_eq!(starts, Vec::from_iter((0..6599).map(|at| [0.0, 9.0].map(|row| f64::from(5 * at) + row))));
    assert_eq!(Vec::from_iter(parts.iter().flat_map(|part| part.outages.clone())), [33_000]);
}

#[test]
fn stamps_are_written_as_they_were_read() {
    for stamps in [
        ["4.98", "24.64"],
        ["1700000000.02", "1700000001.14"],
        ["2024-03-01", "2024-03-02"],
        ["2024-03-01T23:59:59.950Z", "2024-03-02T00:00:01.000Z"],
        ["2024-03-01 10:00:00+05:30", "2024-03-01 10:00:00.25+05:30"],
        ["31.01.2024 10:00", "01.02.2024 10:00:30"],
        ["1/31/2024 9:05", "2/1/2024 10:00"],
        ["09:59:59", "10:00:00"],
    ] {
        let (recordings, parts) = parts(&format!("time,x\n{},1\n{},2\n", stamps[0], stamps[1]), &windows("2"), 1 << 20);
        assert_eq!(parts[0].spans[0].map(|stamp| recordings.spell(stamp)), stamps);
    }
}
