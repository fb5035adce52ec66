//! `fit --task novelty`, and what takes such a model.

use crate::*;

fn column(text: &str, name: &str) -> Vec<String> {
    let rows = table(text);
    let place = rows[0].iter().position(|header| header == name).unwrap();
    rows[1..].iter().map(|row| row[place].clone()).collect()
}

#[test]
fn a_detector_learns_one_label_and_calls_the_others_novel() {
    let folder = Folder::new();
    folder.refuses("fit train.csv --task novelty", 1, &["\"-1\"", "--normal", "--no-labels"]);
    let facts = folder.json("fit train.csv --task novelty --normal -1 -o model --test test.csv");
    assert_eq!((&facts["training_cases"], &facts["channels"]), (&10.into(), &2.into()));
    assert_eq!(facts["test"]["auc"], 1.0);
    assert_eq!(folder.json("inspect model")["task"], "novelty");
    assert_eq!(folder.json("evaluate model test.csv --normal <b>,=1+1 --plot plot.svg")["auc"], 0.0);

    let predictions = folder.run("predict model test.csv");
    assert_eq!(table(&predictions)[0], ["id", "prediction", "novelty", "familiarity"]);
    assert_eq!(column(&predictions, "prediction"), ["novel", "novel", "normal"].repeat(7));
    assert_eq!(column(&folder.run("predict model test.csv --reject 0"), "prediction"), ["normal"; 21]);
    assert_eq!(folder.json("explain model test.csv")["channels"][0]["name"], "x");

    assert_eq!(folder.json("fit train.csv --task novelty --no-labels")["channels"], 2);
    folder.refuses("fit train.csv --normal -1", 1, &["--task novelty"]);
    folder.refuses("fit train.csv --reject 0.1", 2, &["--task novelty"]);
    for command in [
        "certify model test.csv",
        "predict model test.csv --coverage 0.5 --calibration test.csv",
        "predict model test.csv --stochastic",
    ] {
        folder.refuses(command, 1, &["a novelty detector does not offer"]);
    }
}

/// A hum, which rattles in the given rows.
fn machine(rows: usize, fault: std::ops::Range<usize>) -> String {
    let (mut rng, mut text) = (Seed(rows as u64).rng(), "x,label\n".to_string());
    for row in 0..rows {
        let (noise, label) = if fault.contains(&row) { (0.8, "rattle") } else { (0.1, "fine") };
        writeln!(text, "{:.3},{label}", (row as f64 / 3.0).sin() + noise * normal(&mut rng)).unwrap();
    }
    text
}

#[test]
fn a_detector_of_windows_finds_when_a_recording_went_wrong() {
    let folder = Folder::new();
    folder.write("healthy.csv", machine(8000, 0..0));
    folder.write("new.csv", machine(2000, 800..1200));
    folder.run("fit healthy.csv --task novelty --window 40 -o model");

    let segments = folder.run("timeline model new.csv --plot plot.svg");
    assert_eq!(column(&segments, "label"), ["normal", "novel", "normal"]);
    assert!(
        column(&segments, "start")[1].parse::<f64>().is_ok_and(|start| (start - 800.0).abs() <= 20.0),
        "{segments}"
    );
    let figures = folder.json("timeline model new.csv");
    assert_eq!((&figures["event_recall"], &figures["false_alarms"]), (&1.0.into(), &0.into()));
    assert_eq!(column(&folder.run("stream model new.csv --changes"), "label"), ["normal", "novel", "normal"]);

    let (streamed, predicted) = (folder.run("stream model new.csv"), folder.run("predict model new.csv"));
    assert_eq!(column(&predicted, "prediction")[20..30], ["novel"; 10]);
    assert_eq!(column(&streamed, "prediction"), column(&predicted, "prediction"));
}
