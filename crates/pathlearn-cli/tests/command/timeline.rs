//! `timeline`, and `stream` with a model that was fitted on windows.

use std::path::Path;

use crate::*;

/// A recording of 50 rows a second in which a knock of 6 rows starts at each of these rows. `stamp` writes a row's time.
fn knocks(rows: usize, starts: &[usize], stamp: impl Fn(usize) -> String) -> String {
    let mut rng = Seed(rows as u64).rng();
    let row = |row: usize| {
        let is_knock = starts.iter().any(|&start| (start..start + 6).contains(&row));
        let value = 0.1 * normal(&mut rng) + if is_knock { [3.0, -3.0][row % 2] } else { 0.0 };
        format!("{}{value:.3},{}\n", stamp(row), if is_knock { "knock" } else { "quiet" })
    };
    (0..rows).map(row).collect()
}

fn seconds(row: usize) -> String {
    format!("{},", row as f64 / 50.0)
}

/// With a model of knocks saved as `model`, and three more of them in `new.csv`.
fn listening() -> Folder {
    let (folder, starts) = (Folder::new(), Vec::from_iter((0..30).map(|at| 70 + 203 * at)));
    folder.write("knocks.csv", format!("time_s,x,label\n{}", knocks(6200, &starts, seconds)));
    folder.run("fit knocks.csv --window 0.8s --stride 0.4s --background quiet --effort 0.2 -o model");
    folder.write("new.csv", format!("time_s,x,label\n{}", knocks(1500, &[200, 703, 1115], seconds)));
    folder
}

#[test]
fn the_manual_leads_from_recordings_to_a_timeline() {
    let (folder, root) = (Folder::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."));
    for part in ["", "recordings"] {
        std::fs::create_dir_all(folder.path(part)).unwrap();
        for entry in
            root.join("examples/walk").join(part).read_dir().unwrap().flatten().filter(|it| it.path().is_file())
        {
            std::fs::copy(entry.path(), folder.path(part).join(entry.file_name())).unwrap();
        }
    }
    let page = std::fs::read_to_string(root.join("docs/timelines.md")).unwrap();
    let (mut output, mut tables) = (String::new(), 0);
    for (language, text) in page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')) {
        if language == "sh" {
            for command in text.lines().filter_map(|line| line.trim_end().strip_prefix("pathlearn ")) {
                output = folder.run(&command.replace('\'', ""));
            }
        } else if language == "csv" {
            // Another machine may round otherwise, and so move a change by a step or two.
            let (shown, printed) = (table(text), table(&output));
            assert_eq!(shown.len(), printed.len(), "{output}");
            for (shown, printed) in shown.concat().iter().zip(printed.concat()) {
                let gap = shown.parse::<f64>().and_then(|shown| Ok((shown - printed.parse::<f64>()?).abs()));
                assert!(gap.map_or(*shown == printed, |gap| gap < 1.3), "{shown} in the manual, and\n{output}");
            }
            tables += 1;
        }
    }
    assert_eq!(tables, 2);
    assert!(folder.read("tuesday.svg").contains("stairs"));
}

#[test]
fn short_events_are_found_and_counted() {
    let folder = listening();
    let rows = table(&folder.run("timeline model new.csv"));
    assert_eq!(rows[0], ["id", "start", "end", "label", "confidence"]);
    let events = Vec::from_iter(rows.iter().filter(|row| row[3] == "knock"));
    assert_eq!((rows.len(), events.len()), (8, 3), "{rows:?}");
    for (row, time) in events.into_iter().zip([4.06, 14.12, 22.36]) {
        let [start, end] = [1, 2].map(|column| row[column].parse::<f64>().unwrap());
        assert!(start < time && time < end && end - start < 0.8, "{row:?}");
    }
    let figures = folder.json("timeline model new.csv");
    assert_eq!([&figures["events"], &figures["false_alarms"], &figures["labelled_rows"]], [3, 0, 1500]);
    assert_eq!(figures["event_recall"], 1.0);

    // Intervals leave the background out. These miss the last knock and add one.
    folder.write("said.csv", "start,end,label\n4,4.12,knock\n9,9.12,knock\n14.06,14.18,knock\n");
    let figures = folder.json("timeline model new.csv --labels said.csv");
    assert_eq!([&figures["events"], &figures["false_alarms"], &figures["labelled_rows"]], [3, 1, 1500]);
    assert_eq!(figures["event_recall"], 2.0 / 3.0);
    assert!((figures["false_alarms_an_hour"].as_f64().unwrap() - 3600.0 / 29.98).abs() < 1e-6);
}

#[test]
fn segments_are_in_the_time_of_the_recording() {
    let folder = listening();
    let expected = table(&folder.run("timeline model new.csv"));
    let date = |row: usize| format!("2031-05-06 07:08:{:06.3},", row as f64 / 50.0);
    let milliseconds = |row: usize| format!("{},", 1_700_000_000_000 + 20 * row as u64);
    let clocks: [(&str, &dyn Fn(usize) -> String); 3] =
        [("time,", &date), ("time_ms,", &milliseconds), ("", &|_| "".into())];
    for (name, stamp) in clocks {
        folder.write("other.csv", format!("{name}x,label\n{}", knocks(1500, &[200, 703, 1115], stamp)));
        let found = table(&folder.run("timeline model other.csv"));
        assert_eq!(found.len(), expected.len());
        for (found, expected) in found.iter().zip(&expected).skip(1) {
            let row = (50.0 * expected[1].parse::<f64>().unwrap()).round() as usize;
            let start = if name.is_empty() { row.to_string() } else { stamp(row).replace(',', "") };
            assert_eq!([&found[1], &found[3]], [&start, &expected[3]]);
        }
    }
}

#[test]
fn a_stretch_without_values_has_no_label() {
    let folder = listening();
    let dead = with_cells(&folder.read("new.csv"), |cells| {
        if cells[0].parse().is_ok_and(|time: f64| (7.0..11.0).contains(&time)) {
            cells[1].clear();
        }
    });
    folder.write("dead.csv", dead);
    let (_, out, errors) = folder.output("timeline model dead.csv --plot dead.svg");
    let unlabelled = Vec::from_iter(table(&out).into_iter().filter(|row| row[3].is_empty()));
    let [start, end] = [1, 2].map(|column| unlabelled[0][column].parse::<f64>().unwrap());
    assert!(unlabelled.len() == 1 && (start - 7.0).abs() < 0.6 && (end - 11.0).abs() < 0.6, "{out}");
    assert!(errors.contains("unlike the training data") && folder.read("dead.svg").contains("unfamiliar"), "{errors}");
}

#[test]
fn a_stuck_sensor_is_unfamiliar() {
    let folder = listening();
    let stuck = with_cells(&folder.read("new.csv"), |cells| {
        if cells[0].parse().is_ok_and(|time: f64| (7.0..11.0).contains(&time)) {
            cells[1] = "9".into();
        }
    });
    folder.write("stuck.csv", stuck);
    let unlabelled = |job: &str| table(&folder.run(job)).iter().filter(|row| row[3].is_empty()).count();
    assert_eq!(unlabelled("timeline model stuck.csv"), 1);
    assert_eq!(unlabelled("stream model stuck.csv --changes"), 1);
    assert_eq!(unlabelled("timeline model stuck.csv --reject 0"), 0);

    let (_, out, errors) = folder.output("stream model stuck.csv --reject 0.01");
    let rows = table(&out);
    assert_eq!(rows[0], ["id", "time", "prediction", "p_knock", "p_quiet", "familiarity"]);
    for row in &rows[1..] {
        let [time, familiarity] = [1, 5].map(|column| row[column].parse::<f64>().unwrap());
        assert!(
            row[2].is_empty() == (familiarity < 0.01) && (familiarity < 0.01 || !(7.8..11.0).contains(&time)),
            "{row:?}"
        );
    }
    assert!(errors.contains("unfamiliar") && errors.contains("channel x"), "{errors}");
}

#[test]
fn a_regressor_gives_a_curve() {
    let folder = Folder::new();
    let rows = (0..600)
        .map(|row| format!("{row},{},{}\n", f64::from(row) / 100.0 + f64::from(row % 3), f64::from(row) / 100.0));
    folder.write("wear.csv", format!("time,x,target\n{}", String::from_iter(rows)));
    folder.run("fit wear.csv --window 12 --stride 2 --effort 0.2 -o model");
    let rows = table(&folder.run("timeline model wear.csv --plot wear.svg"));
    assert_eq!(rows[0], ["id", "time", "prediction", "familiarity"]);
    assert_eq!((rows.len(), &*rows[1][1], &*rows[2][1]), (296, "11", "13"));
    let error = |row: &Vec<String>| (row[2].parse::<f64>().unwrap() - row[1].parse::<f64>().unwrap() / 100.0).abs();
    let mae = rows[1..].iter().map(error).sum::<f64>() / 295.0;
    assert!(mae < 0.1 && (folder.json("timeline model wear.csv")["mae"].as_f64().unwrap() - mae).abs() < 1e-9, "{mae}");
}

#[test]
fn what_cannot_give_a_timeline_is_refused() {
    Folder::fitted("rnn").refuses("timeline model test.csv", 1, &["--window"]);
    let folder = listening();
    folder.write("short.csv", format!("time_s,x,label\n{}", knocks(20, &[], seconds)));
    folder.refuses("timeline model short.csv", 1, &["short.csv", "as long as a window of"]);
    folder.refuses("timeline model new.csv --stride 5", 2, &["--stride", "duration"]);
    folder.refuses("timeline model new.csv --change-cost nan", 2, &["--change-cost"]);
    folder.refuses("timeline model new.csv --window 3s", 1, &["trained on windows of"]);
    folder.refuses("timeline model new.csv -o new.csv", 1, &["replace an input"]);
}

#[test]
fn a_stream_passes_over_bad_rows_and_counts_them() {
    let (folder, mut lines) = (listening(), Vec::new());
    let clean = folder.read("new.csv");
    for (at, line) in clean.lines().enumerate() {
        lines.push(line);
        let faults = [(100, "0.5,0.1,quiet"), (200, "3.9"), (300, "5.99,0.#1,quiet"), (400, "798,0.1,quiet")];
        lines.extend(faults.iter().filter(|(after, _)| *after == at).map(|(_, fault)| fault));
    }
    folder.write("link.csv", lines.join("\n") + "\n");
    for flags in ["", "--changes"] {
        let (code, out, errors) = folder.output(&format!("stream model link.csv {flags}"));
        assert_eq!((code, out), (Some(0), folder.run(&format!("stream model new.csv {flags}"))));
        let reports = ["link.csv:102: ", "link.csv:203: ", "link.csv:304: ", "time 798", "passed over 4 rows in all"];
        assert!(reports.iter().all(|report| errors.contains(report)), "{errors}");
    }
    let rows = table(&folder.run("stream model new.csv"));
    assert_eq!([&rows[1][1], &rows[2][1]], ["0.78", "1.18"]);
    folder.write("bare.csv", with_cells(&clean, |cells| drop(cells.remove(0))));
    let bare = table(&folder.run("stream model bare.csv"));
    assert!(bare[1][1] == "39" && bare.iter().map(|row| &row[2]).eq(rows.iter().map(|row| &row[2])), "{bare:?}");
}

#[test]
fn times_in_another_unit_are_named_as_the_cause() {
    let folder = listening();
    folder.write("slow.csv", format!("time,x,label\n{}", knocks(1500, &[200], |row| format!("{},", 20 * row))));
    folder.refuses("timeline model slow.csv", 1, &["--time-scale"]);
    let (_, out, errors) = folder.output("stream model slow.csv");
    assert!(out.lines().count() == 1 && errors.contains("--time-scale"), "{errors}");
    for job in ["timeline", "stream --changes"] {
        assert_eq!(folder.run(&format!("{job} model slow.csv --time-scale 0.001")).matches("knock").count(), 1);
    }
}
